package io.extraesdk.internal.pure;

import java.io.IOException;
import java.nio.charset.StandardCharsets;

/** Reads a trace of ours a page at a time, which holds whole packets. A message is known by the place of its length. */
final class Page {
  /** Above the number of every field that we write. */
  static final int FIELDS = 64;

  private static final int PAGES_OF_A_READ = 16;

  private final byte[] pages = new byte[PAGES_OF_A_READ * Packets.PAGE];
  private final byte[] bytes = new byte[Packets.PAGE];
  private final int[] packets = new int[Packets.PAGE / 2];
  private long firstRead = -1;
  private int count;
  // Where the last number that was read ends.
  private int position;

  /** The page that begins at that offset, without the file's tail. It must always be given the same file. */
  void load(TraceFile file, long offset) throws IOException {
    int size = (int) Math.min(bytes.length, file.size() - offset);
    if (firstRead != (offset & -pages.length)) {
      firstRead = offset & -pages.length;
      file.read(firstRead, pages, (int) Math.min(pages.length, file.size() - firstRead));
    }
    System.arraycopy(pages, (int) (offset - firstRead), bytes, 0, size);
    count = 0;
    for (int start = 0; start < size; start = endOf(start + 1)) {
      packets[count++] = start + 1;
    }
  }

  int packetCount() {
    return count;
  }

  int packet(int index) {
    return packets[index];
  }

  int sizeOf(int packet) {
    return endOf(packet) - packet + 1;
  }

  void copy(int packet, Packets to) {
    to.copy(bytes, packet - 1, sizeOf(packet));
  }

  /** Returns the place of the field's first value, or -1. */
  int find(int message, int field) {
    return findFrom(message, startOf(message), field);
  }

  /** The same for the value after that one, of a field whose values are messages. */
  int findNext(int message, int field, int earlier) {
    return findFrom(message, endOf(earlier), field);
  }

  /** Finds all fields at once. Returns a bit for each, and stores the place of its last value. */
  long findAll(int message, int[] places) {
    long found = 0;
    for (int end = endOf(message), at = position; at < end;) {
      int key = (int) numberAt(at);
      found |= 1L << (key >>> 3);
      places[key >>> 3] = position;
      at = endOfValue(key, position);
    }
    return found;
  }

  /** 0 if the message lacks the field. */
  long number(int message, int field) {
    int at = find(message, field);
    return at >= 0 ? numberAt(at) : 0;
  }

  long numberAt(int start) {
    if (bytes[start] >= 0) {
      position = start + 1;
      return bytes[start];
    }
    long number = 0;
    position = start;
    for (int shift = 0; position < bytes.length; shift += 7) {
      number |= (bytes[position] & 0x7FL) << shift;
      if (bytes[position++] >= 0) {
        break;
      }
    }
    return number;
  }

  long fixed64At(int start) {
    long bits = 0;
    for (int index = Long.BYTES - 1; index >= 0; index--) {
      bits = bits << Byte.SIZE | bytes[start + index] & 0xFF;
    }
    return bits;
  }

  String asciiAt(int start) {
    int length = (int) numberAt(start);
    return new String(bytes, position, length, StandardCharsets.ISO_8859_1);
  }

  private int findFrom(int message, int first, int field) {
    for (int at = first, end = endOf(message); at < end;) {
      long key = numberAt(at);
      at = position;
      if (key >>> 3 == field) {
        return at;
      }
      at = endOfValue((int) key, at);
    }
    return -1;
  }

  private int endOfValue(int key, int start) {
    if ((key & 7) != Packets.VARINT) {
      return (key & 7) == Packets.FIXED64 ? start + Long.BYTES : endOf(start);
    }
    int last = start;
    while (bytes[last] < 0) {
      last++;
    }
    return last + 1;
  }

  private int startOf(int message) {
    numberAt(message);
    return position;
  }

  private int endOf(int message) {
    int length = (int) numberAt(message);
    return position + length;
  }
}
