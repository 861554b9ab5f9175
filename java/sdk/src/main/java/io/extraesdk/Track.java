package io.extraesdk;

import io.extraesdk.internal.Backend;
import io.extraesdk.internal.Backends;
import io.extraesdk.internal.Calls;

/**
 * A row that belongs to no thread, for what happened elsewhere or earlier: a device, a queue, a job on a cluster.
 * Any thread may write to it. The caller gives the times, in any order and up to a year from the run.
 *
 * <pre>{@code
 * Track jobs = Track.named("cluster", Track.Clock.EPOCH_MILLIS);
 * jobs.span(Region.named("align"), job.startMillis(), job.endMillis());
 * }</pre>
 */
public final class Track {
  /** What a track's times are. */
  public enum Clock {
    /** Results of {@link System#nanoTime}. */
    NANO_TIME,
    /** Nanoseconds since 1970. */
    EPOCH_NANOS,
    /** Milliseconds since 1970, as from {@link System#currentTimeMillis}. */
    EPOCH_MILLIS
  }

  private static final long NANOS_IN_A_MILLI = 1_000_000;

  private final long id;
  private final String name;
  private final int clock;
  private final long nanosInAUnit;
  // In which it last gave its name. Threads may race to set it, since naming it twice is harmless.
  private int epoch;

  private Track(String name, Clock clock) {
    this.name = name != null ? name : "";
    epoch = Backends.isOpen() ? Backends.get().epoch() : 0;
    id = Backends.definer().defineTrack(name);
    this.clock = clock == Clock.EPOCH_NANOS || clock == Clock.EPOCH_MILLIS ? Backend.WALL : Backend.MONOTONIC;
    this.nanosInAUnit = clock == Clock.EPOCH_MILLIS ? NANOS_IN_A_MILLI : 1;
  }

  /** The track of that name, whose times are results of {@link System#nanoTime}. */
  public static Track named(String name) {
    return named(name, Clock.NANO_TIME);
  }

  /** The track of that name, with times on that clock. */
  public static Track named(String name, Clock clock) {
    return new Track(name, clock);
  }

  /** A whole region. Spans nest rightly in whatever order they are recorded, so prefer this to separate ends. */
  public void span(Region region, long begin, long end) {
    if (isUsable(region) && region.isRecording()) {
      Backends.get().span(namedId(), clock, nanos(begin), region.number(), nanos(end));
    }
  }

  /** The start of a region whose end is not known yet. Returns whether it was recorded. */
  public boolean enter(Region region, long time) {
    return isUsable(region) && region.isRecording()
        && Backends.get().enter(namedId(), clock, nanos(time), region.number());
  }

  /** Its end. Call it if {@link #enter} returned true; it is recorded even during a pause. */
  public void leave(Region region, long time) {
    if (Backends.isLoaded() && isGiven(region)) {
      Backends.get().leave(namedId(), clock, nanos(time), region.number());
    }
  }

  /** From that time on {@code type} has {@code value} on this track. */
  public void event(int type, long value, long time) {
    if (Backends.isOpen()) {
      Backends.get().event(namedId(), clock, nanos(time), type, value);
    }
  }

  /** The counter's value from that time on. */
  public void set(Counter counter, long value, long time) {
    if (isUsable(counter)) {
      event(counter.number(), value, time);
    }
  }

  /** The counter's value from that time on. */
  public void set(Counter counter, double value, long time) {
    if (isUsable(counter)) {
      Backends.get().real(namedId(), clock, nanos(time), counter.number(), value);
    }
  }

  /** A moment with a text. */
  public void mark(String text, long time) {
    if (Backends.isOpen()) {
      Backends.get().mark(namedId(), clock, nanos(time), text);
    }
  }

  /** As {@link Tracer#send}. */
  public void send(int partner, int tag, long size, long messageId, long time) {
    if (Backends.isOpen()) {
      Backends.get().message(namedId(), clock, nanos(time), true, partner, tag, size, messageId);
    }
  }

  /** As {@link Tracer#receive}. */
  public void receive(int partner, int tag, long size, long messageId, long time) {
    if (Backends.isOpen()) {
      Backends.get().message(namedId(), clock, nanos(time), false, partner, tag, size, messageId);
    }
  }

  /** As {@link Tracer#beginFlow}. A flow may end on a thread or on any track. */
  public long beginFlow(long time) {
    return Backends.isOpen() ? Backends.get().beginFlow(namedId(), clock, nanos(time)) : 0;
  }

  /** As {@link Tracer#endFlow}. */
  public void endFlow(long flow, long time) {
    if (flow != 0 && Backends.isLoaded()) {
      Backends.get().endFlow(namedId(), clock, nanos(time), flow);
    }
  }

  // A bounded recording may drop the name with the records of its time.
  private long namedId() {
    int now = Backends.get().epoch();
    if (epoch != now && Backends.isOpen()) {
      Backends.get().nameTrack(id, name);
      epoch = now;
    }
    return id;
  }

  // A time in the wrong unit must stay out of range rather than wrap into it.
  private long nanos(long time) {
    return Math.max(Long.MIN_VALUE / nanosInAUnit, Math.min(time, Long.MAX_VALUE / nanosInAUnit)) * nanosInAUnit;
  }

  private static boolean isUsable(Object regionOrCounter) {
    return Backends.isOpen() && isGiven(regionOrCounter);
  }

  private static boolean isGiven(Object regionOrCounter) {
    if (regionOrCounter == null) {
      Calls.refuse("a track was given null for a region or a counter; such calls are dropped and counted");
    }
    return regionOrCounter != null;
  }
}
