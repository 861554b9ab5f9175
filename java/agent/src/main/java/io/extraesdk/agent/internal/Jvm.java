package io.extraesdk.agent.internal;

/** The agent's part of the JNI shim, which the SDK must have loaded. */
final class Jvm {
  private Jvm() {}

  /** Starts recording collections and threads' lives. False if the JVM refused any of it. */
  static native boolean watch(boolean collections, boolean threads, Runnable atExit);

  static native Class<?> defineBootClass(byte[] classFile);

  static native void defineExceptionType();

  static native void defineFunction(long address, String name, String file, int line);

  /** Enters a user function, and returns whether that was recorded. Address 0 leaves it, even during a pause. */
  static native boolean setFunction(long track, long address);

  /** It is recorded even during a pause. */
  static native void setException(long track, long value);

  static native void pushOthersState();

  static native void popState();
}
