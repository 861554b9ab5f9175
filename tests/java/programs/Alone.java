import es.bsc.cepbatools.extrae.Wrapper;
import io.extraesdk.Counter;
import io.extraesdk.EventType;
import io.extraesdk.Options;
import io.extraesdk.Region;
import io.extraesdk.Scope;
import io.extraesdk.Tracer;
import io.extraesdk.Track;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;

/** Programs for the back end that records in Java alone. The first argument names one. */
@SuppressWarnings("try")
public final class Alone {
  private static final int COUNT = Integer.getInteger("count", 1);

  private Alone() {}

  public static void main(String[] arguments) throws Exception {
    Alone.class.getMethod(arguments[0]).invoke(null);
  }

  private static void onThread(String name, Runnable work) throws InterruptedException {
    Thread thread = new Thread(work, name);
    thread.start();
    thread.join();
  }

  public static void everything() throws Exception {
    try (Scope outer = Region.named("outer é", "Alone.java", 12).enter()) {
      EventType phase = EventType.named("Phase").label(1, "load").label(2, "solve");
      phase.set(1);
      Counter.named("Heap", "bytes").set(-5);
      Counter.named("Load").set(0.25);
      Tracer.mark("a mark");
      Tracer.send(Tracer.THIS_TASK, 7, 64, 1);
      onThread("worker", Tracer.wrap("job", () -> Tracer.receive(Tracer.THIS_TASK, 7, 64, 1)));
      phase.set(2);
      phase.set(3);
      phase.end();
      Wrapper.Event(1000, 4);
      Wrapper.resumeVirtualThread(9);
      Tracer.region("moved").close();
      Wrapper.suspendVirtualThread();
      long now = System.nanoTime();
      Track.named("device").span(Region.named("copy"), now, now + 1000);
    }
  }

  public static void count() {
    for (int value = 1; value <= COUNT; value++) {
      Wrapper.Event(1000, value);
    }
    System.out.print("counted " + Tracer.isRecording());
  }

  public static void interrupted() {
    Thread.currentThread().interrupt();
    Tracer tracer = Tracer.start(new Options().output("out.pftrace"));
    Thread.getAllStackTraces().keySet().stream().filter(each -> each.getName().startsWith("extrae"))
        .forEach(Thread::interrupt);
    count();
    System.out.print(" " + tracer.stop() + " " + Thread.interrupted());
  }

  // It says when the file has its records, which nothing but time puts there.
  public static void waitsForInput() throws Exception {
    try (Scope scope = Tracer.region("open")) {
      for (int value = 1; value <= COUNT; value++) {
        Wrapper.Event(1000, value);
      }
      Tracer.mark("the last");
      System.out.println("recorded");
      System.in.read();
    }
  }

  private static void afterOurHook(Callable<?> work) {
    Runtime.getRuntime().addShutdownHook(new Thread(new FutureTask<>(() -> {
      do {
        Tracer.flush();
        Thread.yield();
      } while (Thread.getAllStackTraces().keySet().stream().anyMatch(each -> each.getName().equals("extrae-exit")));
      return work.call();
    }), "hook"));
  }

  public static void hook() {
    afterOurHook(() -> {
      try (Scope scope = Tracer.region("closing")) {
        Wrapper.Event(1000, 2);
      }
      Wrapper.defineEventType(1000, "Phase", new long[] {1, 2}, new String[] {"run", "close"});
      Tracer.mark("closed");
      return null;
    });
    Tracer.region("never left");
    Wrapper.Event(1000, 1);
    System.exit(3);
  }

  private static Callable<Void> waitInRegion(String name, CountDownLatch entered, CountDownLatch leave) {
    return () -> {
      try (Scope scope = Tracer.region(name)) {
        entered.countDown();
        leave.await();
      }
      return null;
    };
  }

  private static long bytesWritten() throws Exception {
    return Long.parseLong(Files.readAllLines(Paths.get("/proc/self/io")).get(1).replace("wchar: ", ""));
  }

  // Prints the bytes that are written for each region of the hook.
  public static void hookAmongIdleThreads() throws Exception {
    CountDownLatch entered = new CountDownLatch(COUNT + 1);
    CountDownLatch leave = new CountDownLatch(1);
    Thread last = null;
    for (int index = COUNT; index >= 0; index--) {
      last = new Thread(new FutureTask<>(
          index > 0 ? waitInRegion("idle", entered, new CountDownLatch(1)) : waitInRegion("woken", entered, leave)));
      last.setDaemon(true);
      last.start();
    }
    entered.await();
    Thread woken = last;
    afterOurHook(() -> {
      Thread.sleep(5);
      long before = bytesWritten();
      for (int index = 0; index < 1000; index++) {
        Tracer.region("closing").close();
      }
      System.out.print((bytesWritten() - before) / 1000);
      leave.countDown();
      woken.join();
      return null;
    });
  }

  public static void virtualThreadsWait() throws Exception {
    CountDownLatch entered = new CountDownLatch(COUNT);
    CountDownLatch leave = new CountDownLatch(1);
    ExecutorService threads = newVirtualThreads();
    for (int index = 0; index < COUNT; index++) {
      threads.submit(waitInRegion("waiting", entered, leave));
    }
    entered.await();
    leave.countDown();
    ((AutoCloseable) threads).close();
  }

  private static ExecutorService newVirtualThreads() throws Exception {
    return (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
  }

  // The writer needs memory for the name of a mark, and more events come meanwhile than a ring holds.
  public static void fullHeap() throws Exception {
    Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> Runtime.getRuntime().halt(9));
    String[] texts = {"before", "during", "after"};
    Tracer.mark(texts[0]);
    Tracer.event(1000, 1);
    Tracer.flush();
    List<Object> ballast = new LinkedList<>();
    for (int size = 1 << 16; size > 0; size /= 16) {
      try {
        while (true) {
          ballast.add(new byte[size]);
        }
      } catch (OutOfMemoryError full) {
        continue;
      }
    }
    Tracer.mark(texts[1]);
    for (int count = 0; count < 200; count++) {
      Tracer.event(1000, 2);
    }
    ballast.clear();
    Tracer.flush();
    Tracer.mark(texts[2]);
  }

  public static void marks() {
    for (int index = 0; index < 3000; index++) {
      Tracer.mark(String.join("", Collections.nCopies(index % 70, "x")) + index % 1000);
    }
  }

  private static void call(ClassLoader loader, String method, Object... arguments) throws Exception {
    loader.loadClass("Alone").getMethod(method, String.class, Runnable.class).invoke(null, arguments);
  }

  public static void inRegion(String name, Runnable work) {
    try (Scope scope = Tracer.region(name)) {
      work.run();
    }
  }

  public static void inSession(String name, Runnable work) {
    try (Tracer tracer = Tracer.start(new Options().output(name + ".pftrace"))) {
      inRegion(name, work);
    }
  }

  // Each starts a session in which all so far record. The first is alone in its own, and has numbered its regions.
  public static void loadersTakeTurns() throws Exception {
    List<ClassLoader> loaders = new ArrayList<>();
    Callable<Void> all = () -> {
      for (int index = 0; index < loaders.size(); index++) {
        call(loaders.get(index), "inRegion", "loader " + index, new Thread());
      }
      return null;
    };
    int session = 0;
    for (int turn : new int[] {0, 0, 1, 0, 2}) {
      if (turn == loaders.size()) {
        loaders.add(Loading.newLoader());
      }
      call(loaders.get(turn), "inSession", "session" + session++, new FutureTask<>(all));
    }
  }

  public static void loaderAfterFini() throws Exception {
    Wrapper.Init();
    Wrapper.Event(1000, 7);
    Wrapper.Fini();
    call(Loading.newLoader(), "inRegion", "late", new Thread());
  }

  public static void labelsAtTheEnd() {
    for (int value = 0; value < COUNT; value++) {
      Tracer.event(1000, 1 + value % 2);
    }
    Tracer.flush();
    Wrapper.defineEventType(1000, "Late", new long[] {1, 2}, new String[] {"a", "b"});
  }

  public static void lateLabels() {
    EventType known = EventType.numbered(2000, "Known").label(1, "one");
    for (int value = 1; value <= 3000; value++) {
      Tracer.event(1000, value % 3, 2000, value % 3);
      Tracer.event(3000, value);
    }
    Tracer.flush();
    Wrapper.defineEventType(1000, "Late", new long[] {1, 2}, new String[] {"a", "b"});
    Wrapper.defineEventType(3000, "Level", null, null);
    known.label(2, "two");
  }

  public static void spans() {
    List<long[]> spans = new ArrayList<>();
    Random random = new Random(1);
    for (int index = 0; index < 2000; index++) {
      long begin = random.nextInt(3000);
      spans.add(new long[] {begin, begin + random.nextInt(index % 20 == 0 ? 500 : 4)});
    }
    spans.add(new long[] {0, 4000});
    Collections.shuffle(spans, random);
    long start = System.currentTimeMillis() - 60_000;
    Track jobs = Track.named("jobs", Track.Clock.EPOCH_MILLIS);
    spans.forEach(span -> jobs.span(Region.named(span[0] + "-" + span[1]), start + span[0], start + span[1]));
  }

  public static void sessions() {
    Tracer first = Tracer.start(new Options().output("first.pftrace"));
    Tracer.mark("one");
    Tracer second = Tracer.start(new Options().output("second.pftrace").output("third.pftrace"));
    try (Scope scope = Tracer.region("across")) {
      System.out.print(first.stop() + " " + new File("first.pftrace").renameTo(new File("moved.pftrace")));
      Tracer.mark("two");
    }
    System.out.print(" " + second.stop() + " " + Tracer.isRecording());
  }

  public static void unloads() throws Exception {
    Loading.printWhetherUnloaded("Loading", "startsLate");
  }

  public static void churn() throws Exception {
    EventType phase = EventType.named("Phase").label(1, "never ended");
    String padding = String.join("", Collections.nCopies(1000, "é"));
    for (int index = 0; index < COUNT / 10; index++) {
      String text = index + padding;
      onThread("short-lived", () -> Tracer.mark(text));
    }
    ExecutorService threads = newVirtualThreads();
    Semaphore room = new Semaphore(100);
    for (int index = 0; index < COUNT; index++) {
      room.acquire();
      Tracer.beginFlow();
      threads.submit((Callable<Void>) () -> {
        phase.set(1);
        room.release();
        return null;
      });
    }
    room.acquire(100);
    Tracer.flush();
    System.out.print(Tracer.isRecording());
  }
}
