import es.bsc.cepbatools.extrae.Wrapper;

/** Makes the calls of one node of COMPSs 3.3: host 0 is the master, 1 and 2 are workers. It never calls Init. */
public final class CompssReplay {
  private static final int TASK = 8_000_000;
  private static final int SYNC = 8_000_666;
  private static final int THREAD_KIND = 8_001_003;
  private static final int EXECUTOR = 8_001_006;
  private static final int EXECUTOR_KIND = 8;
  private static final int TRANSFER_ID = 121;
  private static final int DEPENDENCY_ID = 123;
  private static final int NO_NEW_THREADS = Wrapper.EXTRAE_ENABLE_ALL_OPTIONS & ~Wrapper.EXTRAE_PTHREAD_OPTION;

  private CompssReplay() {}

  public static void main(String[] arguments) throws InterruptedException {
    int host = Integer.parseInt(arguments[0]);
    Wrapper.SetTaskID(host);
    Wrapper.SetNumTasks(host + 1);
    Wrapper.Event(SYNC, 1);
    if (host == 0) {
      onTracedThread(() -> {
        Wrapper.Comm(true, 77, 0, 1, TRANSFER_ID);
        Wrapper.Comm(true, 77, 0, 2, TRANSFER_ID);
      });
    } else {
      Wrapper.Comm(false, 77, 1000 * host, 0, TRANSFER_ID);
      onTracedThread(() -> execute(0, 10 * host, 0, 2));
      onTracedThread(() -> {
        execute(1, 10 * host + 1, 10 * host, 0);
        execute(1, 10 * host + 2, 10 * host, 0);
      });
    }
    // Made while the bit is clear, it must get no row.
    Thread helper = new Thread();
    helper.start();
    helper.join();
    Wrapper.Event(SYNC, 0);
    Wrapper.Event(SYNC, System.currentTimeMillis());

    Wrapper.defineEventType(TASK, "Task", new long[] {0, 10, 20}, new String[] {"End", "split", "count"});
    Wrapper.SetOptions(NO_NEW_THREADS);
    Wrapper.Fini();
    Wrapper.SetOptions(Wrapper.EXTRAE_DISABLE_ALL_OPTIONS);
  }

  // A dependency names partner 1 wherever its other end runs, and has the producer for its tag.
  private static void execute(int executor, int task, int producer, int successors) {
    Wrapper.Event(THREAD_KIND, EXECUTOR_KIND);
    Wrapper.Event(EXECUTOR, executor);
    if (producer != 0) {
      Wrapper.Comm(false, producer, 0, 1, DEPENDENCY_ID);
    }
    Wrapper.Eventandcounters(TASK, task);
    Wrapper.Eventandcounters(TASK, 0);
    for (int sent = 0; sent < successors; sent++) {
      Wrapper.Comm(true, task, 0, 1, DEPENDENCY_ID);
    }
  }

  private static void onTracedThread(Runnable work) throws InterruptedException {
    Thread thread = new Thread(work);
    Wrapper.SetOptions(Wrapper.EXTRAE_ENABLE_ALL_OPTIONS);
    thread.start();
    Wrapper.SetOptions(NO_NEW_THREADS);
    thread.join();
  }
}
