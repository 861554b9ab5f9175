package io.extraesdk.internal.pure;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Places a track's regions, whose times come in any order. Perfetto sorts events by time and keeps the file's order
 * among equal times, so a span goes on the first of the row's tracks where that gives it its own end.
 */
final class TimedRegions {
  private static final int MOST_LEVELS = 1024;
  private static final int MOST_EARLY_LEAVES = 1024;

  private final List<Level> levels = new ArrayList<>();
  private final ArrayDeque<Long> earlyLeaves = new ArrayDeque<>();
  private int nextReplaced;

  /** One of those tracks. It remembers its newest spans, and of the others only the stretch that they lie in. */
  private static final class Level {
    private static final int MOST_TIMES = 2 * 64;

    private final long track;
    private long[] times = new long[2];
    private int count;
    private long latestEnd;
    private long forgottenBegin = Long.MAX_VALUE;
    private long forgottenEnd;

    Level(long track) {
      this.track = track;
    }

    boolean accepts(long begin, long end) {
      if (begin >= latestEnd) {
        return true;
      }
      if (forgottenEnd != 0 && !isAround(begin, end, forgottenBegin, forgottenEnd)) {
        return false;
      }
      for (int index = 0; index < count; index += 2) {
        boolean isInside = begin >= times[index] && end <= times[index + 1];
        if (!isInside && !isAround(begin, end, times[index], times[index + 1])) {
          return false;
        }
      }
      return true;
    }

    void add(long begin, long end) {
      if (count == MOST_TIMES) {
        forgottenBegin = Math.min(forgottenBegin, times[0]);
        forgottenEnd = Math.max(forgottenEnd, times[1]);
        count -= 2;
        System.arraycopy(times, 2, times, 0, count);
      } else if (count == times.length) {
        times = Arrays.copyOf(times, 2 * count);
      }
      times[count++] = begin;
      times[count++] = end;
      latestEnd = Math.max(latestEnd, end);
    }

    // Whether the new span lies after, before or around an earlier one, without a tie that would be sorted wrongly.
    private static boolean isAround(long begin, long end, long otherBegin, long otherEnd) {
      return begin >= otherEnd || end < otherBegin || begin < otherBegin && end >= otherEnd;
    }
  }

  /** Returns the track for a span. */
  long place(long begin, long end, Row row, Tracks tracks) {
    for (Level level : levels) {
      if (level.accepts(begin, end)) {
        level.add(begin, end);
        return level.track;
      }
    }
    Level level = new Level(tracks.add(row, Row.TIMED_REGIONS));
    level.add(begin, end);
    if (levels.size() < MOST_LEVELS) {
      levels.add(level);
    } else {
      levels.set(nextReplaced, level);
      nextReplaced = (nextReplaced + 1) % MOST_LEVELS;
    }
    return level.track;
  }

  /** Forgets the tracks that it has dropped. */
  void follow(Cut cut) {
    for (int index = levels.size() - 1; index >= 0; index--) {
      if (!cut.has(levels.get(index).track)) {
        levels.remove(index);
      }
    }
  }

  /** Keeps a leave that came while nothing was open, since its enter may follow. */
  void keepLeave(long time) {
    if (earlyLeaves.size() == MOST_EARLY_LEAVES) {
      earlyLeaves.removeFirst();
    }
    earlyLeaves.addLast(time);
  }

  /** Takes the earliest kept leave that is not before the time, or returns -1. */
  long takeLeave(long time) {
    long found = -1;
    for (long leave : earlyLeaves) {
      if (leave >= time && (found < 0 || leave < found)) {
        found = leave;
      }
    }
    earlyLeaves.remove(found);
    return found;
  }
}
