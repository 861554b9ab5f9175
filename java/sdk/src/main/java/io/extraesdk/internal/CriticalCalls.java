package io.extraesdk.internal;

/**
 * From JDK 21 on, the runtime's fast paths can be called without JNI's change of thread state, which costs as much
 * as reading the clock. Linking them takes tens of milliseconds, so a short-lived thread does it once a program has
 * shown that it records a lot. Each method returns false if it recorded nothing.
 */
final class CriticalCalls {
  private static final int CALLS_BEFORE_LINKING = 1_000_000;

  // Races only lose some counts.
  private static int callsLeft = CALLS_BEFORE_LINKING;
  private static boolean isLinked;

  private CriticalCalls() {}

  static boolean event(int type, long value) {
    return isLinked ? Downcalls.event(type, value) : count();
  }

  static boolean events(int count, int type1, long value1, int type2, long value2, int type3, long value3, int type4,
      long value4) {
    return isLinked ? Downcalls.events(count, type1, value1, type2, value2, type3, value3, type4, value4) : count();
  }

  static boolean enter(int region) {
    return isLinked ? Downcalls.enter(region) : count();
  }

  static boolean leave(int region) {
    return isLinked ? Downcalls.leave(region) : count();
  }

  private static boolean count() {
    int left = callsLeft;
    if (left > 0) {
      callsLeft = left - 1;
      if (left == 1) {
        startLinking();
      }
    }
    return false;
  }

  private static void startLinking() {
    try {
      if (!hasNativeAccess()) {
        return;
      }
      Thread linker = new Thread(CriticalCalls::link, "extrae-linker");
      linker.setDaemon(true);
      linker.start();
    } catch (ReflectiveOperationException | RuntimeException | OutOfMemoryError unavailable) {
      isLinked = false; // JNI serves
    }
  }

  // Without it the JVM would print a warning. From JDK 24 on, loading the shim has already earned or needed it.
  private static boolean hasNativeAccess() throws ReflectiveOperationException {
    Object module = Class.class.getMethod("getModule").invoke(CriticalCalls.class);
    return (Boolean) module.getClass().getMethod("isNativeAccessEnabled").invoke(module);
  }

  // A call with no events spares the program's threads most of the first call's delay.
  private static void link() {
    try {
      Downcalls.events(0, 0, 0, 0, 0, 0, 0, 0, 0);
      isLinked = true;
    } catch (LinkageError unavailable) {
      isLinked = false; // JNI serves
    }
  }
}
