package io.extraesdk.internal.pure;

import io.extraesdk.internal.Definitions;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The rows of tracks and virtual threads. Nothing says when a virtual thread ends, so only the most recently used rows
 * are kept, and one that comes back after that gets a new row. Rows with open slices are kept longer.
 */
final class TrackRows {
  private static final int BYTES_OF_A_ROW = 512;

  private final Definitions definitions;
  private final Timeline timeline;
  private final int mostRows = Memory.shareOfHeap(64 << 20) / BYTES_OF_A_ROW;
  private final Map<Long, Row> recent = new LinkedHashMap<>(16, 0.75f, true);
  private final Map<Long, Row> waiting = new LinkedHashMap<>();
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
    Row row = waiting.remove(track);
    if (row == null) {
      String name = track < 0 ? "Virtual thread #" + (track & Long.MAX_VALUE) : definitions.trackName(track);
      row = new Row(name != null ? name : "", track < 0);
    }
    if (recent.size() >= mostRows) {
      Map.Entry<Long, Row> eldest = removeEldest(recent);
      if (!eldest.getValue().isVirtual() || !eldest.getValue().openTracks().isEmpty()) {
        waiting.put(eldest.getKey(), eldest.getValue());
      }
    }
    if (waiting.size() > mostRows) {
      timeline.close(removeEldest(waiting).getValue());
    }
    recent.put(track, row);
    return row;
  }

  static <K, V> Map.Entry<K, V> removeEldest(Map<K, V> map) {
    Iterator<Map.Entry<K, V>> entries = map.entrySet().iterator();
    Map.Entry<K, V> eldest = entries.next();
    entries.remove();
    return eldest;
  }
}
