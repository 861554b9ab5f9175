package io.extraesdk.internal.pure;

import io.extraesdk.internal.Definitions;
import io.extraesdk.internal.Stderr;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The rows of tracks and virtual threads. Nothing says when a virtual thread ends, so only the most recently used rows
 * are kept, and one that comes back after that gets a new row. Rows with open slices are kept longer. One with
 * an open call has a live thread, which is larger than the row, so those may take eight shares of the heap.
 */
final class TrackRows {
  private static final int BYTES_OF_A_ROW = 512;

  private final Definitions definitions;
  private final Timeline timeline;
  private final int mostRows = Memory.shareOfHeap(64 << 20) / BYTES_OF_A_ROW;
  private final Map<Long, Row> recent = new LinkedHashMap<>(16, 0.75f, true);
  private final Map<Long, Row> waiting = new LinkedHashMap<>();
  private final Map<Long, Row> inCalls = new LinkedHashMap<>();
  private final long mostInCalls = 8L * Memory.shareOfHeap(Integer.MAX_VALUE) / BYTES_OF_A_ROW;
  private long lastTrack;
  private Row lastRow;

  TrackRows(Definitions definitions, Timeline timeline) {
    this.definitions = definitions;
    this.timeline = timeline;
  }

  Row of(long track) {
    if (track != lastTrack) {
      Row row = recent.get(track);
      lastRow = row != null ? row : add(track);
      lastTrack = track;
    }
    return lastRow;
  }

  private Row add(long track) {
    Row row = waiting.getOrDefault(track, inCalls.get(track));
    if (row == null) {
      String name = track < 0 ? "Virtual thread #" + (track & Long.MAX_VALUE) : definitions.trackName(track);
      row = new Row(name != null ? name : "", track < 0);
    }
    recent.put(track, row);
    waiting.remove(track);
    inCalls.remove(track);
    if (recent.size() > mostRows) {
      Map.Entry<Long, Row> eldest = recent.entrySet().iterator().next();
      Row idle = eldest.getValue();
      if (idle.isOpen(Row.REGIONS) || idle.isOpen(Row.FUNCTIONS)) {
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
      Stderr.warn("too many virtual threads or tracks have open slices for this heap, so the oldest are ended early,"
          + " marked as unmeasured");
    }
  }

  static <K, V> Map.Entry<K, V> removeEldest(Map<K, V> map) {
    Iterator<Map.Entry<K, V>> entries = map.entrySet().iterator();
    Map.Entry<K, V> eldest = entries.next();
    entries.remove();
    return eldest;
  }
}
