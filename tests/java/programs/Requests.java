import io.extraesdk.Options;
import io.extraesdk.Region;
import io.extraesdk.Scope;
import io.extraesdk.Span;
import io.extraesdk.Tracer;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Programs for test_requests.py. The first argument names one. */
public final class Requests {
  private Requests() {}

  public static void main(String[] arguments) throws Exception {
    Requests.class.getMethod(arguments[0]).invoke(null);
  }

  // Each request has a virtual thread, and at most 8 are open at once.
  public static void onVirtualThreads() throws Exception {
    ExecutorService threads = Tracer.wrap("handler", newVirtualThreads());
    Semaphore room = new Semaphore(8);
    for (int id = 0; id < 500; id++) {
      int number = id;
      room.acquire();
      Span span = Tracer.span("request").attribute("id", id);
      CompletableFuture<Void> done;
      try (Scope scope = span.enter()) {
        done = CompletableFuture.runAsync(() -> query(number), threads);
      }
      span.endWith(done);
      done.thenRun(() -> {
        span.end();
        room.release();
      });
    }
    threads.shutdown();
    threads.awaitTermination(1, TimeUnit.HOURS);
  }

  public static void twoCopies() throws Exception {
    Class<?> other = Loading.newLoader().loadClass("Requests");
    Callable<Void> code = () -> {
      Span span = Tracer.span("request");
      try (Scope work = span.enter(); Scope scope = Tracer.region("outer")) {
        other.getMethod("inOtherCopy").invoke(null);
        try (Scope off = Tracer.region("io", "off")) {
          other.getMethod("lose").invoke(null);
        }
      }
      span.end();
      return null;
    };
    code.call();
    newVirtualThreads().submit(code).get();
  }

  public static void inOtherCopy() {
    Tracer.enable("io", false);
    Span.current().attribute("from", "other");
    Tracer.span("part").end();
    Tracer.region("db", "inner").attribute("n", 1).close();
    Tracer.attribute("bare", 2);
  }

  public static void lose() {
    Tracer.attribute("lost", 1);
  }

  public static void definesEarly() {
    Region[] regions = {Region.named("io", "off"), Region.named("net", "on"), Region.named("db", "unlisted")};
    Tracer.enable("io", false);
    Tracer.enable("net", true);
    try (Tracer tracer = Tracer.start(new Options().output("out.pftrace"))) {
      for (Region region : regions) {
        region.enter().close();
      }
    }
  }

  public static void filtered() {
    try (Scope outer = Tracer.region("outer"); Scope inner = Tracer.region("excluded")) {
      lose();
      outer.attribute("kept", 1);
    }
  }

  public static void halts() {
    Tracer.span("request").attribute("id", 7).enter();
    Tracer.region("query").attribute("sql", "select 1");
    if ("java".equals(System.getProperty("extrae.backend"))) {
      Tracer.flush();
    }
    Runtime.getRuntime().halt(0);
  }

  public static void neverEnds() {
    StringBuilder text = new StringBuilder(new String(new char[1000]).replace('\0', 'x'));
    for (int id = 0; id < 20_000; id++) {
      text.setLength(1000);
      Tracer.span("request").attribute("text", text.append(id));
    }
    Tracer.flush();
    System.out.print(Tracer.isRecording());
  }

  public static void unloads() throws Exception {
    Loading.printWhetherUnloaded("Requests", "leavesASpanOpen");
  }

  public static void leavesASpanOpen() {
    try (Tracer tracer = Tracer.start(new Options().output("out.pftrace"));
        Scope work = Tracer.span("request").enter()) {
      Tracer.region("query").attribute("sql", new StringBuilder("select 1")).close();
    }
  }

  private static void query(int id) {
    try (Scope outer = Tracer.region("query"); Scope off = Tracer.region("io", "wait")) {
      LockSupport.parkNanos(100_000);
      lose();
      outer.attribute("sql", "select " + id);
      Span.current().attribute("rows", 2 * id);
    }
    Tracer.attribute("id", id);
  }

  private static ExecutorService newVirtualThreads() throws Exception {
    return (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
  }
}
