import es.bsc.cepbatools.extrae.Wrapper;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The traced programs of wrapper_test.cpp. The first argument names the method to run. */
public final class Scenarios {
  private Scenarios() {}

  public static void main(String[] arguments) throws Exception {
    Scenarios.class.getDeclaredMethod(arguments[0]).invoke(null);
  }

  private static void onThread(String name, Runnable work) throws InterruptedException {
    Thread thread = new Thread(work, name);
    thread.start();
    thread.join();
  }

  static void everything() throws InterruptedException {
    Wrapper.Init();
    Wrapper.SetOptions(Wrapper.EXTRAE_ENABLE_ALL_OPTIONS & ~Wrapper.EXTRAE_PTHREAD_OPTION);
    Wrapper.defineEventType(1000, "Phase", new long[] {1, -5}, new String[] {"Work 😀", "a\0b \uD800"});
    Wrapper.defineEventType(1001, "Counted", 1, new long[] {1, 2}, new String[] {"é€", "beyond"});
    Wrapper.defineEventType(1002, "Bare", 0, null, null);
    Wrapper.Event(1000, 1);
    Wrapper.Eventandcounters(1000, -5);
    Wrapper.Event(-5, Long.MIN_VALUE);
    Wrapper.nEvent(new int[] {1001, 1002}, new long[] {1, 2});
    Wrapper.nEventandcounters(new int[1000], new long[1000]);
    Wrapper.Shutdown();
    Wrapper.Event(1000, 9);
    Wrapper.Restart();
    Wrapper.registerFunctionAddres(77, "solve", "Solver.java", 12);
    Wrapper.functionEventFromAddress(77);
    Wrapper.Comm(true, 7, 64, -1, 1L << 40);
    onThread("a worker with a long name", () -> {
      Wrapper.resumeVirtualThread(1L << 40);
      Wrapper.Comm(false, 7, 64, 0, 1L << 40);
      Wrapper.suspendVirtualThread();
    });
    System.out.print(Wrapper.GetPID());
    Wrapper.Fini();
    Wrapper.SetOptions(Wrapper.EXTRAE_DISABLE_ALL_OPTIONS);
  }

  static void manyLabels() {
    long[] values = new long[1000];
    String[] labels = new String[values.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = i;
      labels[i] = String.format("%0200d", i);
    }
    Wrapper.defineEventType(1000, "Many", values, labels);
  }

  private static void printIds() {
    System.out.printf("%d/%d %d/%d,", Wrapper.GetTaskID(), Wrapper.GetNumTasks(), Wrapper.GetThreadID(),
        Wrapper.GetNumThreads());
  }

  static void identities() throws InterruptedException {
    printIds();
    Wrapper.Event(1000, 1);
    Wrapper.SetTaskID(1);
    Wrapper.SetNumTasks(2);
    Wrapper.SetNumThreads(3);
    onThread("chooser", () -> {
      Wrapper.SetThreadID(2);
      Wrapper.Event(1000, 2);
      printIds();
    });
    Wrapper.Event(1000, 3);
    printIds();
  }

  static void badArguments() {
    Wrapper.nEvent(null, null);
    Wrapper.nEvent(new int[] {1, 2}, null);
    Wrapper.nEvent(new int[] {1, 2, 3}, new long[] {1});
    Wrapper.defineEventType(1000, "Lengths differ", new long[] {1, 2}, new String[] {"one"});
    Wrapper.defineEventType(1001, null, new long[] {1, 2}, new String[] {null, "two"});
    Wrapper.defineEventType(1002, "Too many", 5, new long[] {1}, new String[] {"one"});
    Wrapper.defineEventType(1003, "Negative", -1, null, null);
    Wrapper.registerFunctionAddres(1, null, null, 0);
    Wrapper.SetThreadID(-1);
    Wrapper.SetTaskID(-1);
    Wrapper.Event(1000, 1);
  }

  static void waitForKill() throws InterruptedException {
    Wrapper.defineEventType(1000, "Count", null, null);
    ExecutorService pool = Executors.newFixedThreadPool(4);
    for (int worker = 0; worker < 4; worker++) {
      pool.execute(() -> {
        for (int value = 1; value <= 50_000; value++) {
          Wrapper.Event(1000, value);
        }
        System.out.println("done");
      });
    }
    Thread.sleep(Long.MAX_VALUE);
  }

  static void exitWithHook() {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> Wrapper.Event(1000, 2), "hook"));
    Wrapper.Event(1000, 1);
    System.exit(3);
  }
}
