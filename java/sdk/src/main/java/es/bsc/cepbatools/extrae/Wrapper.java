package es.bsc.cepbatools.extrae;

import io.extraesdk.internal.Backend;
import io.extraesdk.internal.Backends;
import io.extraesdk.internal.Calls;
import io.extraesdk.internal.ProcessFacts;
import io.extraesdk.internal.Settings;
import io.extraesdk.internal.VirtualThreads;

/**
 * Extrae's Java API, with the methods of both its older and its newer class.
 *
 * <p>Every method may be called from any thread at any time, and does nothing while tracing is off. None
 * throws: a call with null or mismatched arguments is reported once on stderr.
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

  private static volatile int threadCount = 1;

  static {
    // Makes tracing start when this class loads.
    Backends.isLoaded();
  }

  /** Not needed, since all methods are static. Extrae's class has it. */
  public Wrapper() {}

  /** Starts tracing if the settings ask for it. Optional: tracing also starts when this class loads. */
  public static void Init() {
    if (Backends.loadIfWanted()) {
      Backends.get().init();
    } else {
      Settings.explainThatTracingIsOff();
    }
  }

  /** Stops tracing and writes {@code extrae.output}. Optional: it also runs when the JVM exits. */
  public static void Fini() {
    if (Backends.isLoaded()) {
      Backends.get().fini();
    }
  }

  /** Pauses recording in the whole process. */
  public static void Shutdown() {
    if (Backends.isLoaded()) {
      Backends.get().pause();
    }
  }

  /** Resumes recording. */
  public static void Restart() {
    if (Backends.isLoaded()) {
      Backends.get().resume();
    }
  }

  /** Replaces the mask of option bits, which never affects the program's own events. */
  public static void SetOptions(int options) {
    Backends.definer().setOptions(options);
  }

  /** From now on {@code type} has {@code value} on this thread. By convention 0 means "ended". */
  public static void Event(int type, long value) {
    Calls.event(type, value);
  }

  /** Several events with one timestamp. The arrays must be equally long. */
  public static void nEvent(int[] types, long[] values) {
    Calls.events(types, values);
  }

  /** As {@link #Event}, with the counters that {@code extrae.counters} names. */
  public static void Eventandcounters(int type, long value) {
    if (VirtualThreads.isCurrent()) {
      Calls.event(type, value);
    } else if (Backends.isOpen()) {
      Backends.get().eventWithCounters(type, value);
    }
  }

  /** As {@link #nEvent}, with the counters that {@code extrae.counters} names. */
  public static void nEventandcounters(int[] types, long[] values) {
    Calls.events(types, values);
  }

  /** Names a type and its values, before or after their use. Both arrays may be null. */
  public static void defineEventType(int type, String name, long[] values, String[] labels) {
    Backends.definer().labelType(type, name, values, labels);
  }

  /** The same, for the first {@code count} entries of the arrays. */
  public static void defineEventType(int type, String name, long count, long[] values, String[] labels) {
    Backends.definer().labelTypeUpTo(type, name, count, values, labels);
  }

  /**
   * One end of a message. Two ends become an arrow when their tasks, tag and id agree. The partner is a task
   * id, or -1 for this task. Record a send before the data leaves, and a receive after it has come.
   */
  public static void Comm(boolean send, int tag, int size, int partner, long id) {
    Calls.message(send, partner, tag, Integer.toUnsignedLong(size), id);
  }

  /** Returns the id of this process. */
  public static int GetPID() {
    return ProcessFacts.id();
  }

  /** Sets this process's task id, from 0. */
  public static void SetTaskID(int id) {
    Backends.definer().setTask(id);
  }

  /** Returns the task id that was set, or 0. */
  public static int GetTaskID() {
    return Backends.definer().task();
  }

  /** Declares how many tasks the run has, so that the merger can tell when one is missing. */
  public static void SetNumTasks(int count) {
    Backends.definer().setTaskCount(count);
  }

  /** Returns the number of tasks that was set, or 1. */
  public static int GetNumTasks() {
    return Backends.definer().taskCount();
  }

  /** Sends the calling thread's later records to this row of its task, from 0. */
  public static void SetThreadID(int id) {
    if (VirtualThreads.isCurrent()) {
      Calls.refuse("Wrapper.SetThreadID is ignored on a JDK virtual thread, which has a row of its own");
    } else {
      Backends.definer().setRow(id);
    }
  }

  /** Returns the row that the calling thread chose, or 0. */
  public static int GetThreadID() {
    return VirtualThreads.isCurrent() ? 0 : Backends.definer().row();
  }

  /** Only stores the number, since rows are made on demand. */
  public static void SetNumThreads(int count) {
    if (count < 0) {
      Calls.refuse(Calls.NEGATIVE_NUMBER);
    } else {
      threadCount = count;
    }
  }

  /** Returns the number of threads that was set, or 1. */
  public static int GetNumThreads() {
    return threadCount;
  }

  /** The calling thread now works for this timeline of its task. JDK virtual threads have one without it. */
  public static void resumeVirtualThread(long id) {
    if (VirtualThreads.isCurrent()) {
      VirtualThreads.choose(Backends.definer().defineTrack("Virtual thread " + id));
    } else if (Backends.isLoaded()) {
      Backends.get().resumeVirtualThread(id);
    }
  }

  /** The calling thread stops working for its virtual thread. */
  public static void suspendVirtualThread() {
    if (VirtualThreads.isCurrent()) {
      VirtualThreads.choose(0);
    } else if (Backends.isLoaded()) {
      Backends.get().suspendVirtualThread();
    }
  }

  /** Names an address, which may be made up. The spelling is Extrae's. */
  public static void registerFunctionAddres(long address, String function, String module, int line) {
    Backends.definer().defineFunction(address, function, module, line);
  }

  /** Enters the function at a registered address, or leaves with 0. */
  public static void functionEventFromAddress(long address) {
    Calls.events(2, Backend.USER_FUNCTION, address, Backend.USER_FUNCTION_LINE, address, 0, 0, 0, 0);
  }
}
