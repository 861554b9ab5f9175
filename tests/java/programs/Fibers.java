import es.bsc.cepbatools.extrae.Wrapper;
import io.extraesdk.Scope;
import io.extraesdk.Tracer;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Programs with the JDK's virtual threads, which Java 8 reaches by reflection. The first argument names one. */
public final class Fibers {
  private Fibers() {}

  public static void main(String[] arguments) throws Exception {
    ExecutorService threads =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    Fibers.class.getMethod(arguments[0], ExecutorService.class).invoke(null, threads);
    threads.shutdown();
    threads.awaitTermination(1, TimeUnit.HOURS);
  }

  public static void changeCarriers(ExecutorService threads) {
    for (int index = 1; index <= 20; index++) {
      int number = index;
      threads.execute(Tracer.wrap("request", () -> {
        Thread.currentThread().setName(number % 2 == 0 ? "named " + number : "");
        try (Scope scope = Tracer.region("wait")) {
          String first = carrier();
          while (carrier().equals(first)) {
            LockSupport.parkNanos(100_000);
          }
          Wrapper.nEvent(new int[] {1000, 1001}, new long[] {number, number});
        }
      }));
    }
  }

  public static void extraesOwn(ExecutorService threads) {
    threads.execute(() -> {
      Wrapper.resumeVirtualThread(7);
      LockSupport.parkNanos(1_000_000);
      Wrapper.Event(1000, 1);
      Wrapper.suspendVirtualThread();
      Wrapper.Event(1000, 2);
    });
  }

  public static void allAtOnce(ExecutorService threads) {
    int count = 100_000;
    CountDownLatch started = new CountDownLatch(count);
    for (int index = 0; index < count; index++) {
      threads.submit(() -> {
        try (Scope scope = Tracer.region("wait")) {
          started.countDown();
          started.await();
        }
        return null;
      });
    }
  }

  private static String carrier() {
    return Thread.currentThread().toString().replaceFirst(".*@", "");
  }
}
