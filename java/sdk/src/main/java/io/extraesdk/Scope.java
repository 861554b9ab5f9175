package io.extraesdk;

import io.extraesdk.internal.Backends;
import io.extraesdk.internal.StackReserve;
import io.extraesdk.internal.VirtualThreads;
import java.lang.ref.WeakReference;

/**
 * One entry into a {@link Region}, for try-with-resources. Once it is closed, the object may stand for a later entry
 * of the same thread.
 */
public final class Scope implements AutoCloseable {
  static final Scope NOT_RECORDED = new Scope(0, null);
  // Beyond so many open entries of one region on one thread, each is a new object.
  private static final int MOST_REUSED = 16;

  private final int region;
  private final WeakReference<Thread> thread;
  // Only that thread opens it, so these need no synchronization.
  private long call; // 0 while it is closed
  private long track;
  private Scope next;

  Scope(int region, WeakReference<Thread> thread) {
    this.region = region;
    this.thread = thread;
  }

  boolean belongsTo(Thread current) {
    return thread.get() == current;
  }

  /** Opens this scope, or a later one of its thread if it is open. */
  Scope open() {
    Scope scope = call == 0 ? this : laterClosedOne();
    scope.track = VirtualThreads.track();
    scope.call = StackReserve.begin(scope.track, region);
    return scope.call != 0 ? scope : NOT_RECORDED;
  }

  private Scope laterClosedOne() {
    Scope scope = this;
    for (int count = 1; count < MOST_REUSED; count++) {
      if (scope.next == null) {
        scope.next = new Scope(region, thread);
      }
      scope = scope.next;
      if (scope.call == 0) {
        return scope;
      }
    }
    return new Scope(region, thread);
  }

  /** Leaves the region. */
  @Override
  public void close() {
    long ending = call;
    if (ending != 0) {
      long where = track;
      call = 0;
      Backends.get().endScope(where, region, ending);
    }
  }
}
