package io.extraesdk.internal;

import java.lang.invoke.MethodHandle;
import java.lang.reflect.Array;
import java.lang.reflect.Method;

/** The fast paths through {@code java.lang.foreign}, which is reached by reflection to keep the jar at Java 8. */
final class Downcalls {
  private static final String FOREIGN = "java.lang.foreign.";
  private static final long[] ADDRESSES = Native.fastPaths();
  private static final MethodHandle EVENT = link(ADDRESSES[0], "IJ");
  private static final MethodHandle EVENTS = link(ADDRESSES[1], "IIJIJIJIJ");
  private static final MethodHandle ENTER = link(ADDRESSES[2], "I");
  private static final MethodHandle LEAVE = link(ADDRESSES[3], "I");

  private Downcalls() {}

  static boolean event(int type, long value) {
    try {
      return (int) EVENT.invokeExact(type, value) != 0;
    } catch (Throwable thrown) {
      throw unchecked(thrown);
    }
  }

  static boolean events(int count, int type1, long value1, int type2, long value2, int type3, long value3, int type4,
      long value4) {
    try {
      return (int) EVENTS.invokeExact(count, type1, value1, type2, value2, type3, value3, type4, value4) != 0;
    } catch (Throwable thrown) {
      throw unchecked(thrown);
    }
  }

  static boolean enter(int region) {
    try {
      return (int) ENTER.invokeExact(region) != 0;
    } catch (Throwable thrown) {
      throw unchecked(thrown);
    }
  }

  static boolean leave(int region) {
    try {
      return (int) LEAVE.invokeExact(region) != 0;
    } catch (Throwable thrown) {
      throw unchecked(thrown);
    }
  }

  // The functions throw nothing. What comes here is the JVM's, such as a stack overflow, and is the program's due.
  private static Error unchecked(Throwable thrown) {
    return thrown instanceof Error ? (Error) thrown : new AssertionError(thrown);
  }

  // `parameters` has I for an int and J for a long. The result is an int.
  private static MethodHandle link(long address, String parameters) {
    try {
      Class<?> linker = Class.forName(FOREIGN + "Linker");
      Class<?> segment = Class.forName(FOREIGN + "MemorySegment");
      Object descriptor = describe(parameters);
      Object options = withoutTransition();
      Method downcallHandle = linker.getMethod("downcallHandle", segment, Class.forName(FOREIGN + "FunctionDescriptor"),
          options.getClass());
      return (MethodHandle) downcallHandle.invoke(linker.getMethod("nativeLinker").invoke(null),
          segment.getMethod("ofAddress", long.class).invoke(null, address), descriptor, options);
    } catch (ReflectiveOperationException unavailable) {
      throw new LinkageError("cannot link the runtime's fast paths", unavailable);
    }
  }

  private static Object describe(String parameters) throws ReflectiveOperationException {
    Class<?> layout = Class.forName(FOREIGN + "MemoryLayout");
    Object intLayout = Class.forName(FOREIGN + "ValueLayout").getField("JAVA_INT").get(null);
    Object longLayout = Class.forName(FOREIGN + "ValueLayout").getField("JAVA_LONG").get(null);
    Object layouts = Array.newInstance(layout, parameters.length());
    for (int index = 0; index < parameters.length(); index++) {
      Array.set(layouts, index, parameters.charAt(index) == 'I' ? intLayout : longLayout);
    }
    return Class.forName(FOREIGN + "FunctionDescriptor").getMethod("of", layout, layouts.getClass())
        .invoke(null, intLayout, layouts);
  }

  private static Object withoutTransition() throws ReflectiveOperationException {
    Class<?> option = Class.forName(FOREIGN + "Linker$Option");
    Object options = Array.newInstance(option, 1);
    try {
      Array.set(options, 0, option.getMethod("critical", boolean.class).invoke(null, false));
    } catch (NoSuchMethodException jdk21) {
      Array.set(options, 0, option.getMethod("isTrivial").invoke(null));
    }
    return options;
  }
}
