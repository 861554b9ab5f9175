package es.bsc.cepbatools.extrae;

/**
 * Extrae's Java API, with the methods of both its older and its newer class.
 *
 * <p>Every method may be called from any thread at any time, and does nothing while tracing is off. None
 * throws: a call with null or mismatched arguments is reported once on stderr, and counted in the raw files.
 */
public class Wrapper {
  // Not final, as in Extrae: programs compiled against it read these fields at run time.
  public static int EXTRAE_DISABLE_ALL_OPTIONS = 0;
  public static int EXTRAE_CALLER_OPTION = 1;
  public static int EXTRAE_HWC_OPTION = 2;
  public static int EXTRAE_MPI_HWC_OPTION = 4;
  public static int EXTRAE_MPI_OPTION = 8;
  public static int EXTRAE_OMP_OPTION = 16;
  public static int EXTRAE_OMP_HWC_OPTION = 32;
  public static int EXTRAE_UF_HWC_OPTION = 64;
  public static int EXTRAE_PTHREAD_OPTION = 128;
  public static int EXTRAE_PTHREAD_HWC_OPTION = 256;
  public static int EXTRAE_SAMPLING_OPTION = 512;
  public static int EXTRAE_ENABLE_ALL_OPTIONS = 1023;

  static {
    NativeLibrary.load();
  }

  /** Not needed, since all methods are static. Extrae's class has it. */
  public Wrapper() {}

  /** Starts tracing if the settings ask for it. Optional: tracing also starts when this class loads. */
  public static native void Init();

  /** Stops tracing and writes {@code extrae.output}. Optional: it also runs when the JVM exits. */
  public static native void Fini();

  /** Pauses recording in the whole process. */
  public static native void Shutdown();

  /** Resumes recording. */
  public static native void Restart();

  /** Replaces the mask of option bits, which never affects the program's own events. */
  public static native void SetOptions(int options);

  /** From now on {@code type} has {@code value} on this thread. By convention 0 means "ended". */
  public static native void Event(int type, long value);

  /** Several events with one timestamp. The arrays must be equally long. */
  public static native void nEvent(int[] types, long[] values);

  /** As {@link #Event}; this release reads no counters. */
  public static native void Eventandcounters(int type, long value);

  /** As {@link #nEvent}; this release reads no counters. */
  public static native void nEventandcounters(int[] types, long[] values);

  /** Names a type and its values, before or after their use. Both arrays may be null. */
  public static native void defineEventType(int type, String name, long[] values, String[] labels);

  /** The same, for the first {@code count} entries of the arrays. */
  public static native void defineEventType(int type, String name, long count, long[] values, String[] labels);

  /**
   * One end of a message. Two ends become an arrow when their tasks, tag and id agree. The partner is a task
   * id, or -1 for this task. Record a send before the data leaves, and a receive after it has come.
   */
  public static native void Comm(boolean send, int tag, int size, int partner, long id);

  /** Returns the id of this process. */
  public static native int GetPID();

  /** Sets this process's task id, from 0. */
  public static native void SetTaskID(int id);

  /** Returns the task id that was set, or 0. */
  public static native int GetTaskID();

  /** Declares how many tasks the run has, so that the merger can tell when one is missing. */
  public static native void SetNumTasks(int count);

  /** Returns the number of tasks that was set, or 1. */
  public static native int GetNumTasks();

  /** Sends the calling thread's later records to this row of its task, from 0. */
  public static native void SetThreadID(int id);

  /** Returns the row that the calling thread chose, or 0. */
  public static native int GetThreadID();

  /** Only stores the number, since rows are made on demand. */
  public static native void SetNumThreads(int count);

  /** Returns the number of threads that was set, or 1. */
  public static native int GetNumThreads();

  /** The calling thread now works for this timeline of its task. It is unrelated to the JDK's virtual threads. */
  public static native void resumeVirtualThread(long id);

  /** The calling thread stops working for its virtual thread. */
  public static native void suspendVirtualThread();

  /** Names an address, which may be made up. The spelling is Extrae's. */
  public static native void registerFunctionAddres(long address, String function, String module, int line);

  /** Enters the function at a registered address, or leaves with 0. */
  public static native void functionEventFromAddress(long address);
}
