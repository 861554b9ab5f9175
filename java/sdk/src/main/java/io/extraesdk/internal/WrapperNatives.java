package io.extraesdk.internal;

/** Other names for the functions that serve a program's own copy of Wrapper. Call them only if the shim is loaded. */
public final class WrapperNatives {
  private WrapperNatives() {}

  public static native void Init();

  public static native void Fini();

  public static native void Shutdown();

  public static native void Restart();

  public static native void SetOptions(int options);

  static native void Event(int type, long value);

  public static native void Eventandcounters(int type, long value);

  public static native void nEventandcounters(int[] types, long[] values);

  public static native void defineEventType(int type, String name, long[] values, String[] labels);

  public static native void defineEventType(int type, String name, long count, long[] values, String[] labels);

  public static native int GetPID();

  public static native void SetTaskID(int id);

  public static native int GetTaskID();

  public static native void SetNumTasks(int count);

  public static native int GetNumTasks();

  public static native void SetThreadID(int id);

  public static native int GetThreadID();

  public static native void SetNumThreads(int count);

  public static native int GetNumThreads();

  public static native void resumeVirtualThread(long id);

  public static native void suspendVirtualThread();

  public static native void registerFunctionAddres(long address, String function, String module, int line);
}
