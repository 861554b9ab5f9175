import io.extraesdk.Tracer;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Collects garbage while the file system of the raw files, which the argument names, is frozen. */
public final class Stalls {
  private static final AtomicLong RECORDED = new AtomicLong();

  private Stalls() {}

  public static void main(String[] arguments) throws Exception {
    Thread writer = new Thread(Stalls::record);
    writer.setDaemon(true);
    writer.start();
    while (RECORDED.get() < 2_000_000) {
      Thread.sleep(10);
    }
    Thread.sleep(500);
    fsfreeze("--freeze", arguments[0]);
    long before;
    int triesLeft = 100;
    do {
      before = RECORDED.get();
      Thread.sleep(100);
    } while (RECORDED.get() != before && --triesLeft > 0);
    for (int collection = 0; collection < 3; collection++) {
      System.gc();
    }
    System.out.print(RECORDED.get() == before ? "collected while the writer waited" : "the writer did not wait");
    fsfreeze("--unfreeze", arguments[0]);
  }

  // After a start at full speed it slows down, so that what meets the frozen disk is a store and not a flush.
  private static void record() {
    while (true) {
      Tracer.event(1000, 1);
      if (RECORDED.incrementAndGet() > 2_000_000) {
        LockSupport.parkNanos(5_000);
      }
    }
  }

  private static void fsfreeze(String action, String directory) throws Exception {
    new ProcessBuilder("fsfreeze", action, directory).inheritIO().start().waitFor();
  }
}
