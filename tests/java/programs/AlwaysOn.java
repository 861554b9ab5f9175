import io.extraesdk.Counter;
import io.extraesdk.EventType;
import io.extraesdk.Options;
import io.extraesdk.Region;
import io.extraesdk.Scope;
import io.extraesdk.Span;
import io.extraesdk.Tracer;
import io.extraesdk.Track;
import java.io.File;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Programs for test_always_on.py. The first argument names one. */
@SuppressWarnings("try")
public final class AlwaysOn {
  private static final int COUNT = Integer.getInteger("count", 1);
  private static final String PADDING = String.join("", Collections.nCopies(200, "x"));

  private AlwaysOn() {}

  public static void main(String[] arguments) throws Exception {
    AlwaysOn.class.getMethod(arguments[0]).invoke(null);
  }

  private static ExecutorService newVirtualThreads() throws Exception {
    return (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
  }

  private static void print(Object... results) {
    for (Object result : results) {
      System.out.print(result + " ");
    }
  }

  public static void snapshots() throws Exception {
    print(Tracer.snapshot("off.pftrace"));
    Tracer tracer = Tracer.start();
    try (Scope scope = Tracer.region("open").attribute("id", 7)) {
      Tracer.mark("early");
      Tracer.mark("late");
      Tracer.pause();
      Thread.sleep(2);
      print(Tracer.snapshot("none.pftrace", Duration.ZERO), Tracer.snapshot("hour.pftrace", Duration.ofHours(1)));
      Tracer.resume();
      Thread.currentThread().interrupt();
      print(Tracer.snapshot("all-%%.pftrace", Duration.ofSeconds(Long.MAX_VALUE)), Thread.interrupted());
      print(Tracer.snapshot("/dev/null/bad.pftrace"), Tracer.snapshot(null));
    }
    tracer.stop();
  }

  // Each class loader has a thread, and all of them save at once.
  public static void snapshotsOfLoaders() throws Exception {
    Tracer.mark("first");
    ExecutorService threads = Executors.newFixedThreadPool(3);
    List<Callable<Object>> tasks = new ArrayList<>();
    for (int index = 0; index < 3; index++) {
      String output = index + ".pftrace";
      Class<?> copy = Loading.newLoader().loadClass(Tracer.class.getName());
      tasks.add(() -> copy.getMethod("snapshot", String.class).invoke(null, output));
    }
    for (Future<Object> result : threads.invokeAll(tasks)) {
      print(result.get());
    }
    threads.shutdown();
  }

  // The test's command does not end before "done" exists. Another virtual thread makes that, after a collection.
  public static void snapshotOnTheOnlyCarrier() throws Exception {
    Tracer.mark("first");
    ExecutorService threads = newVirtualThreads();
    Future<Boolean> saving = threads.submit(() -> Tracer.snapshot("out.pftrace"));
    while (!new File("started").exists() && !saving.isDone()) {
      Thread.sleep(5);
    }
    threads.submit(() -> {
      Tracer.mark("meanwhile");
      System.gc();
      return new File("done").createNewFile();
    });
    print(saving.get());
  }

  private static void fill(int from, int to) {
    for (int id = from; id < to; id++) {
      Tracer.region("filler").attribute("id", id).attribute("padding", PADDING).close();
    }
  }

  // So many names come first that the later ones have no lasting place.
  public static void longLivedNames() throws Exception {
    Tracer tracer = Tracer.start(new Options().output("out.pftrace").maxSize(Long.getLong("bound")));
    for (int index = 0; index < 3000; index++) {
      Track.named(index + PADDING);
    }
    Track device = Track.named("device");
    CountDownLatch entered = new CountDownLatch(2);
    CountDownLatch filled = new CountDownLatch(1);
    ExecutorService threads = newVirtualThreads();
    for (String name : new String[] {"marks", "only leaves"}) {
      threads.submit(() -> {
        Thread.currentThread().setName(name);
        try (Scope scope = Tracer.region("waits")) {
          entered.countDown();
          filled.await();
          if (name.equals("marks")) {
            Tracer.mark("woken");
          }
        }
        return null;
      });
    }
    device.mark("first", System.nanoTime());
    entered.await();
    fill(0, COUNT);
    filled.countDown();
    ((AutoCloseable) threads).close();
    device.mark("last", System.nanoTime());
    print(tracer.stop());
  }

  private static long usedHeap() {
    Tracer.flush();
    System.gc();
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }

  // It prints by how many bytes the heap has grown in the second half.
  public static void everNewNames() throws Exception {
    ExecutorService threads = newVirtualThreads();
    EventType type = EventType.named("File");
    long halfway = 0;
    for (int index = 0; index < COUNT; index++) {
      String name = index + PADDING;
      long value = index;
      halfway = index == COUNT / 2 ? usedHeap() : halfway;
      Runnable work = () -> {
        Thread.currentThread().setName(name);
        try (Span span = Tracer.span(name); Scope scope = Region.named(name, name).enter()) {
          scope.attribute(name, name);
          Tracer.mark(name);
          type.label(value, name);
          Counter.named(name);
          Track.named(name).mark(name, System.nanoTime());
        }
      };
      if (index % 200 == 0) {
        Thread thread = new Thread(work);
        thread.start();
        thread.join();
      } else if (index % 20 == 0) {
        threads.submit(work).get();
      } else {
        work.run();
      }
    }
    print(usedHeap() - halfway);
  }

  // It prints the most bytes that its files took, and then waits for its input to end.
  public static void outlivesItsBound() throws Exception {
    AtomicLong most = new AtomicLong();
    Thread watcher = new Thread(() -> {
      while (true) {
        long trace = new File("out.pftrace").length();
        long next = new File("out.pftrace.new.pftrace").length();
        most.accumulateAndGet(trace + next, Math::max);
        LockSupport.parkNanos(100_000);
      }
    });
    watcher.setDaemon(true);
    watcher.start();
    Track device = Track.named("device");
    Thread rare = new Thread(() -> Tracer.mark("early"), "ended early");
    rare.start();
    rare.join();
    long time = System.nanoTime();
    device.span(Region.named("copy"), time, time + 1);
    long flow = device.beginFlow(time);
    Span span = Tracer.span("lifelong").attribute("id", "span");
    try (Scope scope = Region.named("outer", "AlwaysOn.java", 1).enter().attribute("id", "outer")) {
      for (int first = 0; first < COUNT; first += 100) {
        int from = first;
        Thread thread = new Thread(Tracer.wrap("task", () -> fill(from, from + 100)), "worker " + first);
        thread.start();
        thread.join();
        Tracer.flush();
        Tracer.event(1000, 1 + first / 100 % 2);
      }
      time = System.nanoTime();
      device.span(Region.named("copy"), time, time + 1);
      Tracer.endFlow(flow);
      span.end();
      Tracer.flush();
      System.out.println(most.get());
      System.in.read();
      EventType.numbered(1000, "Late").label(1, "a").label(2, "b");
    }
  }

  public static void outlivesItsAge() throws Exception {
    try (Scope scope = Tracer.region("outer")) {
      Tracer.mark("too old");
      Tracer.flush();
      File trace = new File("out.pftrace");
      while (new String(Files.readAllBytes(trace.toPath()), "ISO-8859-1").contains("too old")) {
        Thread.sleep(20);
      }
      Runtime.getRuntime().halt(0);
    }
  }
}
