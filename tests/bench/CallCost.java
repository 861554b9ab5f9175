import es.bsc.cepbatools.extrae.Wrapper;
import java.io.File;
import java.util.Arrays;
import java.util.function.IntConsumer;

/** What a Java call costs, sustained and with its share of the writes. Run it in an empty directory. */
public final class CallCost {
  private static final int CALLS = 4_000_000;
  private static final int ROUNDS = 15;
  private static final int WARM_UP_ROUNDS = 3;
  private static volatile long sink;

  private CallCost() {}

  private static native double counterReadNanos(int reads);

  private static void nanoTimes(int calls) {
    long sum = 0;
    for (int i = 0; i < calls; i++) {
      sum += System.nanoTime();
    }
    sink = sum;
  }

  private static void events(int calls) {
    for (int i = 0; i < calls; i++) {
      Wrapper.Event(1000 + (i & 3), i);
    }
  }

  private static void eventsOfFour(int calls) {
    int[] types = {1000, 1001, 1002, 1003};
    long[] values = new long[types.length];
    for (int i = 0; i < calls; i++) {
      values[0] = i;
      Wrapper.nEvent(types, values);
    }
  }

  // Each round is divided by a reading of the unit taken just before it.
  private static void measure(String name, boolean isTracing, IntConsumer loop) {
    double[] nanos = new double[ROUNDS];
    double[] ratios = new double[ROUNDS];
    for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
      if (isTracing) {
        Wrapper.Init();
      }
      double unit = counterReadNanos(CALLS);
      long began = System.nanoTime();
      loop.accept(CALLS);
      Wrapper.Fini();
      if (round >= 0) {
        nanos[round] = (System.nanoTime() - began) / (double) CALLS;
        ratios[round] = nanos[round] / unit;
      }
      File[] rawFiles = new File("set-0").listFiles();
      if (rawFiles != null) {
        Arrays.stream(rawFiles).forEach(File::delete);
      }
    }
    Arrays.sort(nanos);
    Arrays.sort(ratios);
    System.out.printf("%-38s %8.1f %14.2f %.2f-%.2f%n", name, nanos[ROUNDS / 2], ratios[ROUNDS / 2],
        ratios[ROUNDS / 4], ratios[ROUNDS * 3 / 4]);
  }

  public static void main(String[] arguments) {
    System.load(arguments[0]);
    System.setProperty("extrae.on", "1");
    System.out.printf("%-38s %8s %14s %s%n", "Java " + System.getProperty("java.version"), "ns", "counter reads",
        "quartiles");
    measure("System.nanoTime", false, CallCost::nanoTimes);
    measure("Wrapper.Event", true, CallCost::events);
    measure("Wrapper.Event, off", false, CallCost::events);
    measure("Wrapper.nEvent of 4", true, CallCost::eventsOfFour);
  }
}
