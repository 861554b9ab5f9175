import io.extraesdk.Tracer;
import java.util.concurrent.atomic.AtomicLong;

/** Collects garbage while the file system of the raw files, which the argument names, is frozen. */
public final class Stalls {
  private static final AtomicLong RECORDED = new AtomicLong();

  private Stalls() {}

  public static void main(String[] arguments) throws Exception {
    Thread writer = new Thread(Stalls::record);
    writer.setDaemon(true);
    writer.start();
    // By then the JVM has optimised the calls as far as it will.
    while (RECORDED.get() < 50_000_000) {
      Thread.sleep(10);
    }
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

  private static void record() {
    while (true) {
      Tracer.event(1000, 1);
      RECORDED.incrementAndGet();
    }
  }

  private static void fsfreeze(String action, String directory) throws Exception {
    new ProcessBuilder("fsfreeze", action, directory).inheritIO().start().waitFor();
  }
}
