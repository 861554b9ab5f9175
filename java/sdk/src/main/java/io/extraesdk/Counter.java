package io.extraesdk;

import io.extraesdk.internal.Backend;
import io.extraesdk.internal.Backends;
import io.extraesdk.internal.Calls;
import io.extraesdk.internal.VirtualThreads;

/**
 * A quantity, drawn as a graph on the row of each thread that sets it. For one graph that all threads share, set it
 * on a {@link Track}.
 */
public final class Counter {
  private final int number;

  private Counter(int number) {
    this.number = number;
  }

  /** The counter of that name. */
  public static Counter named(String name) {
    return named(name, null);
  }

  /** The same, with a unit such as "bytes". */
  public static Counter named(String name, String unit) {
    return new Counter(Backends.definer().defineCounter(name, unit));
  }

  /** Its value from now on. */
  public void set(long value) {
    Calls.event(number, value);
  }

  /** Its value from now on. Paraver has no fractions, and shows it to a fixed number of decimals. */
  public void set(double value) {
    if (Backends.isOpen()) {
      Backends.get().real(VirtualThreads.track(), Backend.NOW, 0, number, value);
    }
  }

  /** Its event type in the trace. */
  public int number() {
    return number;
  }
}
