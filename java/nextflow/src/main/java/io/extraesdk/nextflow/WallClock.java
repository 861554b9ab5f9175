package io.extraesdk.nextflow;

import java.util.function.LongConsumer;
import java.util.function.LongSupplier;

/**
 * Reads the wall clock, and tells when it has been set back. A leap forwards cannot be told from a sleep of the
 * machine. One thread at a time may call it.
 */
final class WallClock {
  private static final long LEAST_STEP_MILLIS = 500;

  private final LongSupplier wallMillis;
  private final LongSupplier steadyMillis;
  // The wall clock was at least this far ahead of the steady one at the last reading.
  private Long leastLead;

  WallClock() {
    this(System::currentTimeMillis, () -> System.nanoTime() / 1_000_000);
  }

  WallClock(LongSupplier wallMillis, LongSupplier steadyMillis) {
    this.wallMillis = wallMillis;
    this.steadyMillis = steadyMillis;
  }

  /** The steady clock is read on both sides, so that a pause of this thread is not taken for a step. */
  long read(LongConsumer stepsBack) {
    long before = steadyMillis.getAsLong();
    long now = wallMillis.getAsLong();
    long after = steadyMillis.getAsLong();
    if (leastLead != null && leastLead - (now - before) >= LEAST_STEP_MILLIS) {
      stepsBack.accept(leastLead - (now - before));
    }
    leastLead = now - after;
    return now;
  }
}
