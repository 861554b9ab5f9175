import es.bsc.cepbatools.extrae.Wrapper;
import io.extraesdk.Region;
import io.extraesdk.Scope;
import io.extraesdk.Tracer;

/** Records long enough for its calls to be compiled. */
public final class Busy {
  private static final Region STEP = Region.named("step");

  private Busy() {}

  public static void main(String[] arguments) throws Exception {
    Thread first = new Thread(() -> steps(300_000), "first");
    first.start();
    first.join();
    steps(20_000);
    try (Scope across = STEP.enter()) {
      Tracer.pause();
      steps(20_000);
    }
  }

  private static void steps(int count) {
    for (int step = 1; step <= count; step++) {
      try (Scope scope = STEP.enter()) {
        Wrapper.Event(1000, step);
        Wrapper.nEvent(new int[] {1001, 1002, 1003}, new long[] {step, -step, 3});
      }
    }
  }
}
