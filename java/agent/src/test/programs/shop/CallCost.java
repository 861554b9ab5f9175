package shop;

import java.util.concurrent.CompletableFuture;

/**
 * Prints the nanoseconds that a call takes. Run it with and without {@code include=shop.CallCost.step}, or with the
 * argument {@code future} and {@code annotation=shop.CallCost.Followed}.
 */
public final class CallCost {
  private static final int CALLS = 1_000_000;

  @interface Followed {}

  private CallCost() {}

  static long step(long state) {
    return state * 31 + 7;
  }

  @Followed
  static CompletableFuture<String> promise() {
    return new CompletableFuture<>();
  }

  private static long steps(long first) {
    long state = first;
    for (int call = 0; call < CALLS; call++) {
      state = step(state);
    }
    return state;
  }

  private static long promises(long first) {
    long state = first;
    for (int call = 0; call < CALLS; call++) {
      state += promise().complete("") ? 1 : 0;
    }
    return state;
  }

  public static void main(String[] arguments) {
    boolean isFuture = arguments.length > 0 && arguments[0].equals("future");
    long state = 0;
    long best = Long.MAX_VALUE;
    for (int round = 0; round < (isFuture ? 5 : 15); round++) {
      long start = System.nanoTime();
      state = isFuture ? promises(state) : steps(state);
      best = Math.min(best, System.nanoTime() - start);
    }
    System.out.printf("%.1f ns (state %x)%n", (double) best / CALLS, state);
  }
}
