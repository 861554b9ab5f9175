package io.extraesdk.agent.internal;

/** The agent's part of the JNI shim, which only the native back end has. */
final class Jvm {
  private Jvm() {}

  /** Starts recording collections and threads' lives. False if the JVM refused any of it. */
  static native boolean watch(boolean collections, boolean threads, Runnable atExit);

  static native void defineExceptionType();

  /** It is recorded even during a pause. */
  static native void setException(long track, long value);

  static native void pushOthersState();

  static native void popState();
}
