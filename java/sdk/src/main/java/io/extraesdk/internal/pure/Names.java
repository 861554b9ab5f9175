package io.extraesdk.internal.pure;

import io.extraesdk.internal.Definitions;
import io.extraesdk.internal.Texts;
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

  // Encoded now, so that starting afresh needs no memory.
  private static final byte[][] ANNOTATIONS =
      {Texts.utf8("size"), Texts.utf8("tag"), Texts.utf8("value"), Texts.utf8("unmeasured")};
  private static final int WORDS_OF_A_MARK = 16;
  private static final int BYTES_OF_AN_ENTRY = 100;

  private final Packets packets;
  private final int mostBytes = Memory.shareOfHeap(2 << 20);
  private final Map<String, Integer> texts = new HashMap<>();
  // By region. Negative if the region has a source, which has the same number.
  private int[] regions = new int[64];
  // Recent short marks by a hash: the length and the number in one word, and then the text as a ring has it.
  private final long[] marks = new long[256 * WORDS_OF_A_MARK];
  // By key, those that were used. They stay known, since the ends of open slices may need them at any time.
  private byte[][] keys = new byte[16][];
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
    write(Schema.EVENT_NAMES, ++last, Texts.utf8(text), 0);
    texts.put(text, last);
    return last;
  }

  /** The same for a text in a ring, which is not empty. A text that came before costs no string. */
  int ofMark(long[] ring, int at, int length) {
    int count = (length + 3) / 4;
    if (count >= WORDS_OF_A_MARK) {
      return of(Ring.textAt(ring, at, length));
    }
    int mask = ring.length - 1;
    long hash = ring[at & mask] + 31 * ring[at + count / 2 & mask] + 961 * ring[at + count - 1 & mask];
    int entry = (int) (hash * 0x9E3779B97F4A7C15L >>> 56) * WORDS_OF_A_MARK;
    long difference = marks[entry] >>> 32 ^ length;
    for (int index = 0; index < count; index++) {
      difference |= marks[entry + 1 + index] ^ ring[at + index & mask];
    }
    if (difference != 0) {
      int name = of(Ring.textAt(ring, at, length));
      marks[entry] = (long) length << 32 | name;
      for (int index = 0; index < count; index++) {
        marks[entry + 1 + index] = ring[at + index & mask];
      }
    }
    return (int) marks[entry];
  }

  /** Negative if the source has the same number. */
  int ofRegion(int region, Definitions definitions) {
    if (region >= regions.length) {
      regions = Arrays.copyOf(regions, 2 * region);
    }
    if (regions[region] == 0) {
      Definitions.Code code = definitions.region(region);
      write(Schema.EVENT_NAMES, ++last, Texts.utf8(code.name()), 0);
      if (!code.file().isEmpty()) {
        write(Schema.SOURCES, last, Texts.utf8(code.file()), code.line());
      }
      regions[region] = code.file().isEmpty() ? last : -last;
    }
    return regions[region];
  }

  /** The number of an attribute's name. It lasts. */
  int ofKey(int key, Keys defined) {
    if (key >= keys.length) {
      keys = Arrays.copyOf(keys, 2 * key);
    }
    if (keys[key] == null) {
      byte[] name = Texts.utf8(defined.name(key));
      write(Schema.ANNOTATION_NAMES, ANNOTATIONS.length + key, name, 0);
      keys[key] = name;
    }
    return ANNOTATIONS.length + key;
  }

  /** From here on, no packet needs an earlier one for its names. */
  void clear() {
    texts.clear();
    Arrays.fill(regions, 0);
    Arrays.fill(marks, 0);
    bytes = 0;
    last = 0;
    packets.beginPacket();
    packets.number(Schema.SEQUENCE_FLAGS, Schema.CLEARS_INTERNED_DATA);
    packets.endPacket();
    for (int index = 0; index < ANNOTATIONS.length; index++) {
      write(Schema.ANNOTATION_NAMES, index + 1, ANNOTATIONS[index], 0);
    }
    for (int key = 0; key < keys.length; key++) {
      if (keys[key] != null) {
        write(Schema.ANNOTATION_NAMES, ANNOTATIONS.length + key, keys[key], 0);
      }
    }
  }

  private void write(int table, int id, byte[] text, int line) {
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
