package io.extraesdk.internal.pure;

import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The rings of a run. A live platform thread has its own. Tracks, and so virtual threads, share a few, and each track
 * keeps to one so that its records stay in order.
 */
final class Rings {
  private static final int SHARED_RINGS = 16;
  private static final int CACHED_RINGS = 1024;
  private static final int ARRIVALS_BETWEEN_SWEEPS = 256;

  private final Run run;
  private final Ring[] shared = new Ring[SHARED_RINGS];
  private final long[] sharedEnds = new long[SHARED_RINGS];
  // By thread id. A ThreadLocal would let a pool's threads keep this class loader alive.
  private final Ring[] cache = new Ring[CACHED_RINGS];
  private final Map<Thread, Ring> byThread = new IdentityHashMap<>();
  private final AtomicLong spareWords = new AtomicLong(Memory.shareOfHeap(32 << 20) / Long.BYTES);
  // In order of arrival, which becomes the order of the rows. A slot is filled before the count's store publishes it.
  private volatile Ring[] owned = new Ring[16];
  private volatile int ownedCount;
  private volatile int arrivals;

  Rings(Run run) {
    this.run = run;
    for (int index = 0; index < shared.length; index++) {
      shared[index] = new Ring(this, null);
    }
  }

  /** The calling platform thread's. Null if there is no memory for one. */
  @SuppressWarnings("deprecation") // Java 8 has no threadId
  Ring own() {
    Thread thread = Thread.currentThread();
    int place = (int) thread.getId() & CACHED_RINGS - 1;
    Ring ring = cache[place];
    return ring != null && ring.owner() == thread ? ring : find(thread, place);
  }

  Ring sharedBy(long track) {
    return shared[(int) (track ^ track >>> 32) & SHARED_RINGS - 1];
  }

  /** With {@code sweeps}, or after many new threads, it also drops the rings of threads that have ended. */
  void drainTo(Timeline timeline, boolean sweeps) {
    int count = ownedCount;
    Ring[] rings = owned;
    boolean isDue = sweeps || arrivals >= ARRIVALS_BETWEEN_SWEEPS;
    for (int index = 0; index < count; index++) {
      Ring ring = rings[index];
      boolean hasEnded = isDue && !ring.owner().isAlive();
      ring.drainTo(timeline);
      if (hasEnded) {
        timeline.close(ring.row());
      }
    }
    if (isDue) {
      dropClosed();
    }
    drainShared(timeline);
  }

  boolean canSpare(int words) {
    return spareWords.get() >= words;
  }

  void spend(int words) {
    spareWords.addAndGet(-words);
  }

  void wakeWriter() {
    run.wakeWriter();
  }

  boolean mayWait() {
    return run.mayWait();
  }

  // In order of time, so that a row which one track has left can serve the next.
  private void drainShared(Timeline timeline) {
    for (int index = 0; index < SHARED_RINGS; index++) {
      sharedEnds[index] = shared[index].end();
    }
    while (true) {
      int first = -1;
      long firstTime = Long.MAX_VALUE;
      long secondTime = Long.MAX_VALUE;
      for (int index = 0; index < SHARED_RINGS; index++) {
        long time = shared[index].nextTime(sharedEnds[index]);
        secondTime = Math.min(secondTime, Math.max(time, firstTime));
        first = time < firstTime ? index : first;
        firstTime = Math.min(time, firstTime);
      }
      if (first < 0) {
        return;
      }
      shared[first].drainTo(timeline, sharedEnds[first], secondTime);
    }
  }

  private Ring find(Thread thread, int place) {
    Ring ring;
    synchronized (this) {
      ring = byThread.get(thread);
    }
    try {
      ring = ring != null || !run.isWritable() ? ring : add(thread);
    } catch (OutOfMemoryError full) {
      return null;
    }
    cache[place] = ring;
    return ring;
  }

  private Ring add(Thread thread) {
    // Threads may come and go faster than the writer sweeps, as when the disk stalls.
    if (arrivals >= ARRIVALS_BETWEEN_SWEEPS) {
      run.drain();
    }
    Ring ring = new Ring(this, thread);
    synchronized (this) {
      if (ownedCount == owned.length) {
        owned = Arrays.copyOf(owned, 2 * ownedCount);
      }
      byThread.put(thread, ring);
      owned[ownedCount] = ring;
      ownedCount++;
      arrivals++;
    }
    return ring;
  }

  @SuppressWarnings("deprecation")
  private synchronized void dropClosed() {
    Ring[] rings = owned;
    int kept = 0;
    for (int index = 0; index < ownedCount; index++) {
      Ring ring = rings[index];
      rings[index] = null;
      if (ring.row().isClosed()) {
        byThread.remove(ring.owner());
        cache[(int) ring.owner().getId() & CACHED_RINGS - 1] = null;
        spend(-ring.growth());
      } else {
        rings[kept++] = ring;
      }
    }
    ownedCount = kept;
    arrivals = 0;
  }
}
