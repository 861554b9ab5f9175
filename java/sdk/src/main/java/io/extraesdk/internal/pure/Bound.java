package io.extraesdk.internal.pure;

import java.io.IOException;
import java.util.concurrent.TimeUnit;

/**
 * Says when and where a trace is cut, for {@code max_size} and {@code max_age}. The file may take half of the size,
 * since it is rewritten beside itself, and twice the age. A cut keeps the newer half of that.
 */
final class Bound {
  static final long LEAST_BYTES = 1 << 20;

  // For the write that fills the file.
  private static final long RESERVE = Timeline.WRITE_BYTES + 8 * Packets.PAGE;
  private static final long LEAST_PERIOD_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final long mostFileBytes;
  private final long ageNanos;
  private final long start = System.nanoTime();
  private long lastCut = start;

  /** The largest number is no limit. */
  Bound(long bytes, long ageNanos) {
    mostFileBytes = bytes / 2 - RESERVE;
    this.ageNanos = ageNanos;
  }

  /** A trace that is saved has nothing older than the age. */
  boolean isDue(TraceFile file, boolean isSaved) {
    long now = System.nanoTime();
    return isExceededBy(file.sizeWithTail())
        || (isSaved ? now - start > ageNanos : now - lastCut > Math.max(ageNanos, LEAST_PERIOD_NANOS));
  }

  /** One that is not after that place in the file. */
  Cut chooseCut(TraceFile file, long latest, Timeline timeline) throws IOException {
    lastCut = System.nanoTime();
    long now = timeline.now();
    long bySize = isExceededBy(file.sizeWithTail()) ? Math.max(0, file.size() - mostFileBytes / 2) : 0;
    long byAge = lastCut - start > ageNanos ? Cut.placeOf(file, now - ageNanos, now) : 0;
    // The names and tracks that the newer part needs may be larger than it is.
    for (long kept = Math.max(0, latest - Math.max(bySize, byAge));; kept /= 2) {
      Cut cut = new Cut(file, latest - kept, timeline.lastCut());
      if (!isExceededBy(cut.size() + file.sizeWithTail() - file.size())) {
        return cut;
      }
      if (kept == 0) {
        throw new IOException("max_size has no room for its open slices and their names");
      }
    }
  }

  private boolean isExceededBy(long fileBytes) {
    return fileBytes > mostFileBytes;
  }
}
