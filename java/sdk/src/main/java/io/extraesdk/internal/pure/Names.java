package io.extraesdk.internal.pure;

import io.extraesdk.internal.Definitions;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * Gives each text a number, and writes it once. When too many are known the sequence starts afresh, so use a number
 * before asking for the next, and never ask inside a packet.
 */
final class Names {
  // The names of annotations, which are always known.
  static final int SIZE = 1;
  static final int TAG = 2;
  static final int VALUE = 3;
  static final int UNMEASURED = 4;

  private static final String[] ANNOTATIONS = {"size", "tag", "value", "unmeasured"};
  private static final int BYTES_OF_AN_ENTRY = 100;

  private final Packets packets;
  private final int mostBytes = Memory.shareOfHeap(2 << 20);
  private final Map<String, Integer> texts = new HashMap<>();
  // By region. Negative if the region has a source, which has the same number.
  private int[] regions = new int[64];
  private int bytes;
  private int last;

  Names(Packets packets) {
    this.packets = packets;
    clear();
  }

  int of(String text) {
    Integer known = texts.get(text);
    if (known != null) {
      return known;
    }
    bytes += BYTES_OF_AN_ENTRY + 2 * text.length();
    if (bytes > mostBytes) {
      clear();
    }
    write(Schema.EVENT_NAMES, ++last, text, 0);
    texts.put(text, last);
    return last;
  }

  /** Negative if the source has the same number. */
  int ofRegion(int region, Definitions definitions) {
    if (region >= regions.length) {
      regions = Arrays.copyOf(regions, 2 * region);
    }
    if (regions[region] == 0) {
      Definitions.Code code = definitions.region(region);
      write(Schema.EVENT_NAMES, ++last, code.name(), 0);
      if (!code.file().isEmpty()) {
        write(Schema.SOURCES, last, code.file(), code.line());
      }
      regions[region] = code.file().isEmpty() ? last : -last;
    }
    return regions[region];
  }

  private void clear() {
    texts.clear();
    Arrays.fill(regions, 0);
    bytes = 0;
    last = 0;
    packets.beginPacket();
    packets.number(Schema.SEQUENCE_FLAGS, Schema.CLEARS_INTERNED_DATA);
    packets.endPacket();
    for (int index = 0; index < ANNOTATIONS.length; index++) {
      write(Schema.ANNOTATION_NAMES, index + 1, ANNOTATIONS[index], 0);
    }
  }

  private void write(int table, int id, String text, int line) {
    packets.beginPacket();
    packets.number(Schema.SEQUENCE_FLAGS, Schema.NEEDS_INTERNED_DATA);
    int data = packets.begin(Schema.INTERNED_DATA);
    int entry = packets.begin(table);
    packets.number(Schema.INTERNED_ID, id);
    packets.text(Schema.INTERNED_TEXT, text, Packets.MOST_TEXT_BYTES);
    if (line > 0) {
      packets.number(Schema.SOURCE_LINE, line);
    }
    packets.end(entry);
    packets.end(data);
    packets.endPacket();
  }
}
