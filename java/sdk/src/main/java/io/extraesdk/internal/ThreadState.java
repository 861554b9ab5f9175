package io.extraesdk.internal;

/**
 * What a thread, virtual or not, keeps between its calls. All copies of the SDK share it, and a pool's threads
 * outlive them, so it is an array and no class of ours. Use it only once a back end is loaded.
 */
public final class ThreadState {
  /** 1 while the innermost region is one that is not recorded. Whoever changes it puts the old value back. */
  public static final int IS_SKIPPING = 0;
  /** Its value while no region is open inside the work for a span, so that attributes go to that span. */
  public static final int IN_SPAN = 2;
  /** For which recording and name a virtual thread has named its track. */
  static final int NAMING = 1;

  private static final ThreadLocal<long[]> STATES = shared(0);

  private ThreadState() {}

  public static long[] current() {
    long[] state = STATES.get();
    return state != null ? state : add();
  }

  /** The variable of this class (0) or of {@link CurrentSpan} (1). */
  @SuppressWarnings("unchecked")
  static <T> ThreadLocal<T> shared(int index) {
    ThreadLocal<?>[] offered = {new ThreadLocal<>(), new ThreadLocal<>()};
    return (ThreadLocal<T>) Backends.get().shareThreadLocals(offered)[index];
  }

  private static long[] add() {
    long[] state = new long[2];
    STATES.set(state);
    return state;
  }
}
