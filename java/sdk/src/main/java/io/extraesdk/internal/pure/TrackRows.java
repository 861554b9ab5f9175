package io.extraesdk.internal.pure;

import io.extraesdk.internal.Definitions;
import io.extraesdk.internal.Stderr;
import io.extraesdk.internal.Texts;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The rows of tracks, spans and virtual threads. Nothing says when a virtual thread ends, so only the first few with
 * names get rows of their own, and the others take turns as spans do. The most recently used rows are kept, and those
 * with open slices longer. One with an open call has a live thread or request, which is larger than the row, so those
 * may take eight shares of the heap.
 */
final class TrackRows {
  private static final int BYTES_OF_A_ROW = 512;
  private static final int MOST_OWN_ROWS = 64;
  private static final int MOST_NAME_LENGTH = 200;

  private final Definitions definitions;
  private final Timeline timeline;
  private final int mostRows = Memory.shareOfHeap(64 << 20) / BYTES_OF_A_ROW;
  private final Map<Long, Row> recent = new LinkedHashMap<>(16, 0.75f, true);
  private final Map<Long, Row> waiting = new LinkedHashMap<>();
  private final Map<Long, Row> inCalls = new LinkedHashMap<>();
  private final long mostInCalls = 8L * Memory.shareOfHeap(Integer.MAX_VALUE) / BYTES_OF_A_ROW;
  private final SharedRows ofSpans = new SharedRows("Spans", mostRows);
  private final SharedRows ofFibers = new SharedRows("Virtual threads", mostRows);
  // Of the virtual threads that share rows, and were used last.
  private final Map<Long, String> names = new LinkedHashMap<>(16, 0.75f, true);
  private int ownRows;
  private long lastTrack;
  private Row lastRow;

  TrackRows(Definitions definitions, Timeline timeline) {
    this.definitions = definitions;
    this.timeline = timeline;
  }

  /** A shared row that it takes now is free from that time on. Call {@link #afterRecord} for it. */
  Row of(long track, long time) {
    if (track != lastTrack) {
      Row row = recent.get(track);
      lastRow = row != null ? row : add(track, time);
      lastTrack = track;
    }
    return lastRow;
  }

  /** Frees the track's shared row, unless the track still needs it. */
  void afterRecord(long track, Row row, long time) {
    row.advanceTo(time);
    if (row.isIdle()) {
      Long key = track;
      row.pool().giveBack(row);
      recent.remove(key, row);
      lastTrack = 0;
    }
  }

  void rename(long track, Row row, String name) {
    if (row.pool() == null) {
      row.rename(name);
    } else if (ownRows < MOST_OWN_ROWS && row.isIdle()) {
      recent.put(track, new Row(name, true));
      ownRows++;
    } else {
      names.put(track, name.substring(0, Math.min(name.length(), MOST_NAME_LENGTH)));
      if (names.size() > mostRows) {
        removeEldest(names);
      }
    }
  }

  /** The name of a virtual thread on a shared row, as an attribute's value, or else its id. */
  Object fiberOf(long track) {
    String name = names.get(track);
    return name != null ? Texts.utf8(name) : (Object) (track & Long.MAX_VALUE);
  }

  private Row newRow(long track, long time) {
    if (track > 0) {
      String name = definitions.trackName(track);
      return new Row(name != null ? name : "", false);
    }
    return (SpanIds.isSpan(track) ? ofSpans : ofFibers).take(time);
  }

  private Row add(long track, long time) {
    Row row = waiting.getOrDefault(track, inCalls.get(track));
    if (row == null) {
      row = newRow(track, time);
    }
    recent.put(track, row);
    waiting.remove(track);
    inCalls.remove(track);
    if (recent.size() > mostRows) {
      Map.Entry<Long, Row> eldest = recent.entrySet().iterator().next();
      Row idle = eldest.getValue();
      if (idle.isOpen(Row.REGIONS) || idle.isOpen(Row.FUNCTIONS) || idle.isOpen(Row.WORK)) {
        keep(eldest, inCalls, mostInCalls);
      } else if (!idle.isVirtual() || !idle.openTracks().isEmpty()) {
        keep(eldest, waiting, mostRows);
      }
      recent.remove(eldest.getKey());
    }
    return row;
  }

  private void keep(Map.Entry<Long, Row> row, Map<Long, Row> rows, long most) {
    rows.put(row.getKey(), row.getValue());
    if (rows.size() > most && timeline.close(removeEldest(rows).getValue())) {
      Stderr.warn("too many spans, virtual threads or tracks have open slices for this heap, so the oldest are ended"
          + " early, marked as unmeasured");
    }
  }

  static <K, V> Map.Entry<K, V> removeEldest(Map<K, V> map) {
    Iterator<Map.Entry<K, V>> entries = map.entrySet().iterator();
    Map.Entry<K, V> eldest = entries.next();
    entries.remove();
    return eldest;
  }
}
