import es.bsc.cepbatools.extrae.Wrapper;

/** Makes the calls of Nextflow 0.21.3 for four tasks. With the argument "abort" it ends in a shutdown hook. */
public final class NextflowReplay {
  private static final int RUN = 1000;
  private static final int TASK = 1001;
  private static final int PROCESS = 1002;
  private static final int FIRST_METRIC = 1003;
  private static final int METRICS = 7;

  private NextflowReplay() {}

  public static void main(String[] arguments) throws InterruptedException {
    Wrapper.defineEventType(TASK, "Task", 0, null, null);
    Wrapper.resumeVirtualThread(1);
    Wrapper.Event(RUN, 1);
    // Each executor has a polling thread, and its tasks overlap.
    onNewThread(() -> {
      report(1, 1, 1, 0);
      report(2, 2, 2, 0);
      report(1, 0, 0, 100);
      report(2, 0, 0, 5_000_000_000L);
    });
    onNewThread(() -> {
      report(3, 3, 2, 0);
      report(3, 0, 0, 300);
    });
    if (arguments[0].equals("abort")) {
      Runtime.getRuntime().addShutdownHook(new Thread(NextflowReplay::endRun));
      System.exit(1);
    }
    endRun();
  }

  private static void endRun() {
    report(4, 0, 0, 0); // it never started
    Wrapper.resumeVirtualThread(1);
    Wrapper.Event(RUN, 0);
    Wrapper.defineEventType(PROCESS, "Process", 2, new long[] {1, 2}, new String[] {"split", "align"});
  }

  private static void report(long task, long shownTask, long process, long unit) {
    Wrapper.resumeVirtualThread(task + 1);
    Wrapper.Event(TASK, shownTask);
    Wrapper.Event(PROCESS, process);
    for (int metric = 0; metric < METRICS; metric++) {
      Wrapper.Event(FIRST_METRIC + metric, unit * (metric + 1));
    }
    Wrapper.suspendVirtualThread();
  }

  private static void onNewThread(Runnable work) throws InterruptedException {
    Thread thread = new Thread(work);
    thread.start();
    thread.join();
  }
}
