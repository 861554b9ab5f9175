package shop;

/** Prints the nanoseconds that a call takes. Run it with and without {@code include=shop.CallCost.step}. */
public final class CallCost {
  private static final int CALLS = 1_000_000;

  private CallCost() {}

  static long step(long state) {
    return state * 31 + 7;
  }

  public static void main(String[] arguments) {
    long state = 0;
    long best = Long.MAX_VALUE;
    for (int round = 0; round < 15; round++) {
      long start = System.nanoTime();
      for (int call = 0; call < CALLS; call++) {
        state = step(state);
      }
      best = Math.min(best, System.nanoTime() - start);
    }
    System.out.printf("%.1f ns (state %x)%n", (double) best / CALLS, state);
  }
}
