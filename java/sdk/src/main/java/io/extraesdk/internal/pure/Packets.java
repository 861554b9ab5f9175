package io.extraesdk.internal.pure;

import io.extraesdk.internal.Texts;
import java.util.Arrays;

/**
 * Encodes one sequence of Perfetto's packets. No packet crosses a page of the file, since a kill can cut a write short
 * there, and what is left must still be whole packets.
 */
final class Packets {
  /** A packet with such a text and a few numbers fits in a page. */
  static final int MOST_TEXT_BYTES = 4000;
  static final int PAGE = 4096;

  static final int VARINT = 0;
  static final int FIXED64 = 1;
  private static final int LENGTH_FIRST = 2;
  private static final int LEAST_PADDING = 5;

  private final int sequence;
  private byte[] bytes = new byte[16 * PAGE];
  private int size;
  private long fileOffset;
  private int packetStart;

  Packets(int sequence) {
    this.sequence = sequence;
  }

  byte[] bytes() {
    return bytes;
  }

  int size() {
    return size;
  }

  /** Empties it. What follows goes to that place in the file. */
  void restartAt(long offset) {
    fileOffset = offset;
    size = 0;
  }

  void beginPacket() {
    reserve();
    packetStart = size;
    begin(Schema.PACKET);
    number(Schema.SEQUENCE_ID, sequence);
  }

  void endPacket() {
    end(packetStart + 3);
    keepWithinPage();
  }

  /** Begins a packet with an event, and returns what {@link #endEvent} needs. Most of a trace is written here. */
  int beginEvent(long time, int type, int track, boolean usesNames) {
    beginPacket();
    byte[] out = bytes;
    int at = size;
    out[at++] = Schema.TIMESTAMP << 3;
    for (int shift = 0; shift < 56; shift += 7) {
      out[at++] = (byte) (time >>> shift | 0x80);
    }
    out[at++] = (byte) (time >>> 56);
    if (usesNames) {
      out[at++] = Schema.SEQUENCE_FLAGS << 3;
      out[at++] = Schema.NEEDS_INTERNED_DATA;
    }
    out[at] = Schema.TRACK_EVENT << 3 | LENGTH_FIRST;
    out[at + 3] = Schema.EVENT_TYPE << 3;
    out[at + 4] = (byte) type;
    out[at + 5] = Schema.EVENT_TRACK << 3;
    size = at + 6;
    varint(track);
    return at + 3;
  }

  void endEvent(int event) {
    end(event);
    endPacket();
  }

  /** Begins a nested message, and returns what {@link #end} needs. */
  int begin(int field) {
    varint(field << 3 | LENGTH_FIRST);
    size += 2;
    return size;
  }

  // The length always takes two bytes, so that nothing has to move once it is known.
  void end(int start) {
    int length = size - start;
    bytes[start - 2] = (byte) (length | 0x80);
    bytes[start - 1] = (byte) (length >>> 7);
  }

  void number(int field, long value) {
    varint(field << 3 | VARINT);
    varint(value);
  }

  void fixed64(int field, long value) {
    varint(field << 3 | FIXED64);
    for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
      bytes[size++] = (byte) (value >>> shift);
    }
  }

  /** It is cut to {@code mostBytes}, between two characters. */
  void text(int field, String text, int mostBytes) {
    byte[] utf8 = Texts.utf8(text.length() > mostBytes ? text.substring(0, mostBytes + 1) : text);
    int length = Math.min(utf8.length, mostBytes);
    while (length < utf8.length && (utf8[length] & 0xC0) == 0x80) {
      length--;
    }
    int start = begin(field);
    System.arraycopy(utf8, 0, bytes, size, length);
    size += length;
    end(start);
  }

  /** Adds a whole packet of any sequence. */
  void copy(byte[] packet, int start, int length) {
    reserve();
    packetStart = size;
    System.arraycopy(packet, start, bytes, size, length);
    size += length;
    keepWithinPage();
  }

  /** Pads up to at least that place in the file, to cover what was written there before. */
  void padTo(long offset) {
    while (fileOffset + size < offset) {
      reserve();
      int room = roomAfter(size);
      pad(size, room);
      size += room;
    }
  }

  private void keepWithinPage() {
    int room = roomAfter(packetStart);
    int length = size - packetStart;
    if (length + LEAST_PADDING > room) {
      System.arraycopy(bytes, packetStart, bytes, packetStart + room, length);
      pad(packetStart, room);
      size += room;
    }
  }

  private int roomAfter(int position) {
    return PAGE - ((int) (fileOffset + position) & PAGE - 1);
  }

  // A packet that only repeats the id of its sequence, of which one copy may take a byte more.
  private void pad(int start, int length) {
    int saved = size;
    size = start;
    int content = begin(Schema.PACKET);
    if (length % 2 == 0) {
      number(Schema.SEQUENCE_ID, 0x81);
      bytes[size - 1] = 0;
    }
    while (size < start + length) {
      number(Schema.SEQUENCE_ID, 1);
    }
    end(content);
    size = saved;
  }

  // For a packet, and the padding before it.
  private void reserve() {
    if (size + 2 * PAGE > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * bytes.length);
    }
  }

  private void varint(long value) {
    byte[] out = bytes;
    int at = size;
    long rest = value;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      out[at++] = (byte) (rest | 0x80);
    }
    out[at] = (byte) rest;
    size = at + 1;
  }
}
