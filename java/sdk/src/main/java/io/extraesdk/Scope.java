package io.extraesdk;

import io.extraesdk.internal.Attributes;
import io.extraesdk.internal.Backend;
import io.extraesdk.internal.Backends;
import io.extraesdk.internal.StackReserve;
import io.extraesdk.internal.ThreadState;
import io.extraesdk.internal.VirtualThreads;
import java.util.function.Supplier;

/**
 * One entry into a {@link Region} or a {@link Span}, for try-with-resources. Once it is closed, the object may stand
 * for a later entry of the same thread.
 *
 * <p>Its attributes go to its own call of the region, whatever is open inside that, or to its span.
 */
public final class Scope implements AutoCloseable {
  static final Scope NOT_RECORDED = new Scope(null);
  // Beyond so many open entries of one region on one thread, each is a new object.
  private static final int MOST_REUSED = 16;

  private final long[] thread;
  private final Span.Work work;
  // Only that thread opens it, so these need no synchronization.
  private boolean isOpen;
  private long wasSkipping;
  private int region;
  private long call; // 0 unless it is open and recorded
  private long track;
  private Scope next;

  /** {@code thread} is a {@link ThreadState}. */
  Scope(long[] thread) {
    this.thread = thread;
    work = null;
  }

  /** A span is a track with one call, which region 0 stands for. */
  Scope(Span.Work work, long span) {
    this.work = work;
    thread = null;
    track = span;
    call = span;
  }

  /** Stores an integer with this call, and returns this scope. A key that is given again replaces its value. */
  public Scope attribute(String key, long value) {
    if (takesNumbers()) {
      Attributes.put(track, region, call, key, value);
    }
    return this;
  }

  /** The same for a real number. */
  public Scope attribute(String key, double value) {
    if (takesNumbers()) {
      Attributes.put(track, region, call, key, value);
    }
    return this;
  }

  /** The same for 1 or 0. */
  public Scope attribute(String key, boolean value) {
    return attribute(key, value ? 1 : 0);
  }

  /** The same for the shortest decimal that is this float, so that 0.1f reads 0.1. */
  public Scope attribute(String key, float value) {
    return isRecording() ? attribute(key, Attributes.widen(value)) : this;
  }

  /** The same for a text of one character. */
  public Scope attribute(String key, char value) {
    return isRecording() ? attribute(key, (Object) value) : this;
  }

  /**
   * The same for a text, which is copied, for a boxed value, or else for the object's {@code toString}, which is called
   * only if it is needed. Null records nothing.
   */
  public Scope attribute(String key, Object value) {
    if (isRecording()) {
      Attributes.put(track, region, call, key, value);
    }
    return this;
  }

  /**
   * The same for a value that is computed only if it will be recorded. It is no overload, since the compiler would
   * choose that for the result of any generic method.
   */
  public Scope lazyAttribute(String key, Supplier<?> value) {
    return attribute(key, value);
  }

  /** Leaves the region, or stops working for the span. */
  @Override
  public void close() {
    if (isOpen) {
      long ending = call;
      long where = track;
      thread[ThreadState.IS_SKIPPING] = wasSkipping;
      call = 0;
      isOpen = false;
      if (ending != 0) {
        Backends.get().endScope(where, region, ending);
        if (where != 0) {
          VirtualThreads.track(thread); // a bounded recording may have dropped its name meanwhile
        }
      }
    } else if (work != null) {
      call = 0;
      work.leave();
    }
  }

  boolean belongsTo(long[] current) {
    return thread == current;
  }

  /** This scope, or a later one of its thread if it is open. */
  Scope closedOne() {
    return isOpen ? laterClosedOne() : this;
  }

  Scope open(int number) {
    region = number;
    track = VirtualThreads.track(thread);
    call = StackReserve.begin(track, number);
    // No call follows, so a StackOverflowError cannot lose a scope that has begun.
    wasSkipping = thread[ThreadState.IS_SKIPPING];
    thread[ThreadState.IS_SKIPPING] = call != 0 ? 0 : 1;
    isOpen = true;
    return this;
  }

  /** Opens it without a record, so that {@link Tracer#attribute} spares the region around it. */
  Scope skip() {
    wasSkipping = thread[ThreadState.IS_SKIPPING];
    thread[ThreadState.IS_SKIPPING] = 1;
    isOpen = true;
    return this;
  }

  void setQueuedTime(long nanos) {
    if (takesNumbers()) {
      Backends.get().integerAttribute(track, region, call, Backend.QUEUED_KEY, nanos);
    }
  }

  // A number needs no preparing, so the back end may be the one to notice a pause.
  private boolean takesNumbers() {
    return call != 0 && (work == null || work.span().isRecording());
  }

  private boolean isRecording() {
    return takesNumbers() && Backends.get().isOpen();
  }

  private Scope laterClosedOne() {
    Scope scope = this;
    for (int count = 1; count < MOST_REUSED; count++) {
      if (scope.next == null) {
        scope.next = new Scope(thread);
      }
      scope = scope.next;
      if (!scope.isOpen) {
        return scope;
      }
    }
    return new Scope(thread);
  }
}
