package io.extraesdk.internal;

/** Other names for the functions that serve a program's own copy of Wrapper. Call them only if the shim is loaded. */
final class WrapperNatives {
  private WrapperNatives() {}

  static native void Init();

  static native void Fini();

  static native void Shutdown();

  static native void Restart();

  static native void SetOptions(int options);

  static native void Event(int type, long value);

  static native void Eventandcounters(int type, long value);

  static native void defineEventType(int type, String name, long[] values, String[] labels);

  static native void defineEventType(int type, String name, long count, long[] values, String[] labels);

  static native void SetTaskID(int id);

  static native int GetTaskID();

  static native void SetNumTasks(int count);

  static native int GetNumTasks();

  static native void SetThreadID(int id);

  static native int GetThreadID();

  static native void resumeVirtualThread(long id);

  static native void suspendVirtualThread();

  static native void registerFunctionAddres(long address, String function, String module, int line);
}
