package io.extraesdk.internal.pure;

import io.extraesdk.internal.Stderr;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The attributes of an open slice, or of the mark that comes next. They are written with the slice's end, since one may
 * come or be replaced until then, and all must fit in that one packet.
 */
final class Annotations {
  private static final int MOST = 100;
  // Beside its text, an attribute takes at most this in a packet.
  private static final int BYTES_IN_A_PACKET = 18;
  private static final int BYTES_IN_THE_HEAP = 100;

  // By the number of the name. A value is a Long, a Double, or a text as UTF-8.
  private final Map<Integer, Object> values = new LinkedHashMap<>(4);
  private int bytesInTheHeap;

  void put(int name, Object value) {
    if (values.size() == MOST && !values.containsKey(name)) {
      Stderr.warn("in Java alone a call has room for " + MOST + " attributes; later ones are left out");
      return;
    }
    Object replaced = values.put(name, value);
    bytesInTheHeap += lengthOf(value) + (replaced != null ? -lengthOf(replaced) : BYTES_IN_THE_HEAP);
  }

  int bytesInTheHeap() {
    return bytesInTheHeap;
  }

  /** Adds them to the event that is being written. */
  void write(Packets packets) {
    int mostBytes = longestText();
    for (Map.Entry<Integer, Object> entry : values.entrySet()) {
      int annotation = packets.begin(Schema.EVENT_ANNOTATION);
      packets.number(Schema.ANNOTATION_NAME, entry.getKey());
      Object value = entry.getValue();
      if (value instanceof Long) {
        packets.number(Schema.ANNOTATION_INTEGER, (Long) value);
      } else if (value instanceof Double) {
        packets.fixed64(Schema.ANNOTATION_REAL, Double.doubleToRawLongBits((Double) value));
      } else {
        packets.text(Schema.ANNOTATION_TEXT, (byte[]) value, mostBytes);
      }
      packets.end(annotation);
    }
  }

  // The longest texts are cut to one length, so that the short ones stay whole.
  private int longestText() {
    int most = Packets.MOST_TEXT_BYTES;
    while (bytesInTheHeap > Packets.MOST_TEXT_BYTES && bytesInAPacket(most) > Packets.MOST_TEXT_BYTES) {
      most -= 1 + most / 64;
    }
    return most;
  }

  private int bytesInAPacket(int longestText) {
    int sum = 0;
    for (Object value : values.values()) {
      sum += BYTES_IN_A_PACKET + Math.min(lengthOf(value), longestText);
    }
    return sum;
  }

  private static int lengthOf(Object value) {
    return value instanceof byte[] ? ((byte[]) value).length : 0;
  }
}
