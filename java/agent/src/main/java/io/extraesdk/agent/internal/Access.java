package io.extraesdk.agent.internal;

import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.Map;
import java.util.Set;

/**
 * Adds a class to {@code java.lang}, and reaches private fields. It is all reflection, since the agent is compiled for
 * Java 8.
 */
final class Access {
  private Access() {}

  static Class<?> define(byte[] classFile, Instrumentation instrumentation) throws ReflectiveOperationException {
    if (!open(Object.class, instrumentation)) {
      return defineOnJava8(classFile);
    }
    Object lookup = MethodHandles.class.getMethod("privateLookupIn", Class.class, MethodHandles.Lookup.class)
        .invoke(null, Object.class, MethodHandles.lookup());
    return (Class<?>) MethodHandles.Lookup.class.getMethod("defineClass", byte[].class).invoke(lookup, classFile);
  }

  /** A private field of any class, ready for use. */
  static Field field(Class<?> type, String name, Instrumentation instrumentation) throws ReflectiveOperationException {
    Field field = type.getDeclaredField(name);
    open(type, instrumentation);
    field.setAccessible(true);
    return field;
  }

  /** Takes what {@link #field} returned. */
  static Object read(Field field, Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  static void write(Field field, Object owner, Object value) {
    try {
      field.set(owner, value);
    } catch (IllegalAccessException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  /** Opens the type's package to the agent's private class loader alone. Returns false before there were modules. */
  private static boolean open(Class<?> type, Instrumentation instrumentation) throws ReflectiveOperationException {
    Class<?> module;
    try {
      module = Class.forName("java.lang.Module");
    } catch (ClassNotFoundException java8) {
      return false;
    }
    Object theirs = Class.class.getMethod("getModule").invoke(type);
    Object own = Class.class.getMethod("getModule").invoke(Access.class);
    String name = type.getName().substring(0, type.getName().lastIndexOf('.'));
    Instrumentation.class.getMethod("redefineModule", module, Set.class, Map.class, Map.class, Set.class, Map.class)
        .invoke(instrumentation, theirs, Collections.emptySet(), Collections.emptyMap(),
            Collections.singletonMap(name, Collections.singleton(own)), Collections.emptySet(), Collections.emptyMap());
    return true;
  }

  private static Class<?> defineOnJava8(byte[] classFile) throws ReflectiveOperationException {
    Class<?> unsafe = Class.forName("sun.misc.Unsafe");
    Field instance = unsafe.getDeclaredField("theUnsafe");
    instance.setAccessible(true);
    return (Class<?>) unsafe.getMethod("defineClass", String.class, byte[].class, int.class, int.class,
        ClassLoader.class, ProtectionDomain.class)
        .invoke(instance.get(null), null, classFile, 0, classFile.length, null, null);
  }
}
