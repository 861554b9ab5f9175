import io.extraesdk.Scope;
import io.extraesdk.Span;
import io.extraesdk.Tracer;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** For test_slow_requests.py: requests on virtual threads, of which one is slow. With an argument it awaits a kill. */
public final class SlowRequests {
  private SlowRequests() {}

  public static void main(String[] arguments) throws Exception {
    ExecutorService threads =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    for (int id = 0; id < 200; id++) {
      int number = id;
      Span span = Tracer.span("request").attribute("id", id);
      threads.submit(() -> handle(number, span)).get();
      span.end();
    }
    if (arguments.length > 0) {
      System.out.println("ready");
      Thread.sleep(Long.MAX_VALUE);
    }
  }

  private static Void handle(int id, Span span) throws InterruptedException {
    try (Scope work = span.enter(); Scope scope = Tracer.region("handler").attribute("id", id)) {
      // It may go on on another carrier each time.
      for (int part = 0; part < (id == 150 ? 10 : 0); part++) {
        Thread.sleep(60);
      }
    }
    return null;
  }
}
