package io.extraesdk.internal.pure;

import io.extraesdk.internal.Texts;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Encodes one sequence of Perfetto's packets. No packet crosses a page of the file, since a kill can cut a write short
 * there, and what is left must still be whole packets.
 */
@SuppressWarnings("unused")
final class Packets {
  /** A packet with such a text and a few numbers fits in a page. */
  static final int MOST_TEXT_BYTES = 4000;
  static final int PAGE = 4096;
  static final int LEAST_PADDING = 5;
  static final int LAST_SEQUENCE = 127;

  static final int VARINT = 0;
  static final int FIXED64 = 1;
  private static final int LENGTH_FIRST = 2;
  private static final int MOST_PLAIN_BYTES = 44 + LEAST_PADDING;
  // After the time: the event's key, room for its length, the type's key, room for the type, and the track's key.
  private static final long PLAIN_MIDDLE = (Schema.TRACK_EVENT << 3 | LENGTH_FIRST) << 8 | Schema.EVENT_TYPE << 3 << 24
      | (long) Schema.EVENT_TRACK << 3 << 40;

  private final int sequence;
  // The packet's key, room for its length, the sequence, and the time's key.
  private final long plainStart;
  private byte[] bytes = new byte[3 * PAGE];
  private ByteBuffer words = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  // The unused fields keep the size, which every record changes, off the cache lines that recording threads read.
  private int a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15;
  private int size;
  private int b0, b1, b2, b3, b4, b5, b6, b7, b8, b9, b10, b11, b12, b13, b14, b15;
  private long fileOffset;
  // Negative between packets.
  private int packetStart = -1;

  /** The sequence's id is from 1 to {@link #LAST_SEQUENCE}. The packets go to that place in the file. */
  Packets(int sequence, long offset) {
    this.sequence = sequence;
    fileOffset = offset;
    plainStart = Schema.PACKET << 3 | LENGTH_FIRST | Schema.SEQUENCE_ID << 3 << 16 | sequence << 24
        | (long) Schema.TIMESTAMP << 3 << 32;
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
    takeBack(0);
  }

  /** Takes back a packet that a full heap has left unfinished, and all from {@code most} bytes on. */
  void takeBack(int most) {
    size = Math.min(most, packetStart >= 0 ? packetStart : size);
    packetStart = -1;
  }

  /** The place in the file of what comes next. */
  long offset() {
    return fileOffset + size;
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

  /**
   * Adds a packet with an event that has nothing but the value of a counter, the name of a slice or a moment as
   * {@link Names} numbers it, or neither. Most of a trace is these, so they are put together from whole words.
   */
  void addPlainEvent(long time, int type, long track, long value) {
    int start = size;
    if (start + MOST_PLAIN_BYTES > bytes.length || roomAfter(start) < MOST_PLAIN_BYTES) {
      start = startPlainEventSlowly();
    }
    byte[] out = bytes;
    ByteBuffer whole = words;
    int at = putVarint(out, start + 19, track);
    if (type == Schema.COUNTER) {
      at = putVarint(out, putTwoByteKey(out, at, Schema.EVENT_COUNTER_VALUE), value);
    } else if (type != Schema.SLICE_END) {
      out[at] = Schema.EVENT_NAME << 3;
      at = putVarint(out, at + 1, Math.abs(value));
      at = value < 0 ? putVarint(out, putTwoByteKey(out, at, Schema.EVENT_SOURCE), -value) : at;
    }
    long middle = time >>> 56 | PLAIN_MIDDLE | at - start - 16 << 16 | (long) type << 32;
    if (type == Schema.SLICE_BEGIN || type == Schema.INSTANT) {
      out[at++] = Schema.SEQUENCE_FLAGS << 3;
      out[at++] = Schema.NEEDS_INTERNED_DATA;
    }
    long spread = lowBytesOfVarint(time);
    size = at;
    whole.putLong(start, plainStart | at - start - 2 << 8 | spread << 40);
    whole.putLong(start + 5, spread);
    whole.putLong(start + 11, spread >>> 48 | middle << 16);
  }

  /** Begins a packet with any other event, and returns what {@link #endEvent} needs. */
  int beginEvent(long time, int type, long track) {
    beginPacket();
    number(Schema.TIMESTAMP, time);
    number(Schema.SEQUENCE_FLAGS, Schema.NEEDS_INTERNED_DATA);
    int event = begin(Schema.TRACK_EVENT);
    number(Schema.EVENT_TYPE, type);
    number(Schema.EVENT_TRACK, track);
    return event;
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
    text(field, Texts.utf8(text.length() > mostBytes ? text.substring(0, mostBytes + 1) : text), mostBytes);
  }

  void text(int field, byte[] utf8, int mostBytes) {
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

  /** Pads up to that place in the file. In each page that must be at least {@link #LEAST_PADDING} bytes. */
  void padTo(long end) {
    while (offset() < end) {
      reserve();
      int room = (int) Math.min(roomAfter(size), end - offset());
      pad(size, room);
      size += room;
    }
  }

  static long endOfPage(long offset) {
    return offset + PAGE - 1 & -PAGE;
  }

  private int startPlainEventSlowly() {
    reserve();
    if (roomAfter(size) < MOST_PLAIN_BYTES) {
      padTo(endOfPage(offset()));
    }
    return size;
  }

  private void keepWithinPage() {
    int room = roomAfter(packetStart);
    int length = size - packetStart;
    if (length + LEAST_PADDING > room) {
      System.arraycopy(bytes, packetStart, bytes, packetStart + room, length);
      pad(packetStart, room);
      size += room;
    }
    packetStart = -1;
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
      words = ByteBuffer.wrap(Arrays.copyOf(bytes, 2 * bytes.length)).order(ByteOrder.LITTLE_ENDIAN);
      bytes = words.array();
    }
  }

  private void varint(long value) {
    size = putVarint(bytes, size, value);
  }

  private static int putVarint(byte[] out, int start, long value) {
    if ((value & ~0x7FL) == 0) {
      out[start] = (byte) value;
      return start + 1;
    }
    int at = start;
    long rest = value;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      out[at++] = (byte) (rest | 0x80);
    }
    out[at] = (byte) rest;
    return at + 1;
  }

  private static int putTwoByteKey(byte[] out, int at, int field) {
    out[at] = (byte) (field << 3 | 0x80);
    out[at + 1] = (byte) (field >>> 4);
    return at + 2;
  }

  // Spreads the low 56 bits over eight bytes, each of which says that another follows.
  private static long lowBytesOfVarint(long value) {
    long spread = value & 0xFFFFFFFL | (value & 0xFFFFFFF0000000L) << 4;
    spread = spread & 0x00003FFF00003FFFL | (spread & 0x0FFFC0000FFFC000L) << 2;
    return spread & 0x007F007F007F007FL | (spread & 0x3F803F803F803F80L) << 1 | 0x8080808080808080L;
  }
}
