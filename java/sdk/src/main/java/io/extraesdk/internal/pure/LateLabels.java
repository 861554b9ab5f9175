package io.extraesdk.internal.pure;

import io.extraesdk.internal.Definitions;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Copies a trace of ours, and writes anew the tracks of types that were named or labelled after their events. Programs
 * for Extrae often define them last. The new events are a sequence of their own, so all other packets stay as they are.
 */
final class LateLabels {
  private static final int BYTES_OF_A_TRACK = 128;

  private final Packets packets;
  private final Events events;
  private final Map<String, TypeUse> byDescription = new HashMap<>();
  private final Map<Long, PerfettoTrack> tracks = new HashMap<>();
  private final int mostTracks = Memory.shareOfHeap(64 << 20) / BYTES_OF_A_TRACK;
  private final byte[] page = new byte[Packets.PAGE];
  // Where the last number that was read ends.
  private int position;

  LateLabels(int sequence, List<TypeUse> outdated, Definitions definitions) {
    packets = new Packets(sequence, 0);
    events = new Events(packets, new Names(packets));
    for (TypeUse use : outdated) {
      byDescription.put(descriptionOf(use), new TypeUse(use.number(), definitions.type(use.number())));
    }
  }

  /** How the type is written in the copy. */
  TypeUse rewritten(TypeUse outdated) {
    return byDescription.get(descriptionOf(outdated));
  }

  /** The slices of those types that are still open end at {@code now}. */
  void copy(TraceFile from, TraceFile to, long now) throws IOException {
    for (long offset = 0; offset < from.size(); offset += page.length) {
      int size = (int) Math.min(page.length, from.size() - offset);
      from.read(offset, page, size);
      for (int packet = 0, end; packet < size; packet = end) {
        end = endOf(packet + 1);
        if (!rewrite(packet + 1) && !isPadding(packet + 1)) {
          packets.copy(page, packet, end - packet);
        }
      }
      to.append(packets, packets.size());
    }
    events.cutAll(now);
    to.append(packets, packets.size());
  }

  private static String descriptionOf(TypeUse use) {
    return Tracks.TYPE_DESCRIPTION + Integer.toUnsignedString(use.number());
  }

  private boolean isPadding(int packet) {
    return find(packet, Schema.TIMESTAMP) < 0 && find(packet, Schema.SEQUENCE_FLAGS) < 0
        && find(packet, Schema.TRACK_DESCRIPTOR) < 0;
  }

  // Returns whether it has written something in the packet's place.
  private boolean rewrite(int packet) {
    int event = find(packet, Schema.TRACK_EVENT);
    if (event >= 0) {
      PerfettoTrack track = tracks.get(numberAt(find(event, Schema.EVENT_TRACK)));
      return track != null && rewriteEvent(track, event, numberAt(find(packet, Schema.TIMESTAMP)));
    }
    int descriptor = find(packet, Schema.TRACK_DESCRIPTOR);
    int description = descriptor >= 0 ? find(descriptor, Schema.TRACK_DESCRIPTION) : -1;
    if (description < 0 || tracks.size() == mostTracks) {
      return false;
    }
    int length = (int) numberAt(description);
    TypeUse use = byDescription.get(new String(page, position, length, StandardCharsets.ISO_8859_1));
    if (use != null) {
      long track = numberAt(find(descriptor, Schema.TRACK_UUID));
      int group = (int) numberAt(find(descriptor, Schema.TRACK_PARENT));
      tracks.put(track, Tracks.describe(packets, (int) track, group, use));
    }
    return use != null;
  }

  private boolean rewriteEvent(PerfettoTrack track, int event, long time) {
    long type = numberAt(find(event, Schema.EVENT_TYPE));
    int annotation = find(event, Schema.EVENT_ANNOTATION);
    if (track.isCounter() || type == Schema.INSTANT) {
      return false;
    }
    if (type == Schema.COUNTER) {
      int integer = find(event, Schema.EVENT_COUNTER_VALUE);
      long value = integer >= 0 ? numberAt(integer) : roundedAt(find(event, Schema.EVENT_REAL_COUNTER_VALUE));
      events.set(track, time, value);
      return true;
    }
    if (type == Schema.SLICE_BEGIN && annotation >= 0) {
      events.set(track, time, numberAt(find(annotation, Schema.ANNOTATION_INTEGER)));
      return true;
    }
    events.follow(track, time, type == Schema.SLICE_BEGIN);
    return false;
  }

  // A message is known by the place of its length. Returns the place of the field's value, or -1.
  private int find(int message, int field) {
    int end = endOf(message);
    for (int at = position; at < end;) {
      long key = numberAt(at);
      at = position;
      if (key >>> 3 == field) {
        return at;
      }
      long number = numberAt(at);
      int wireType = (int) key & 7;
      at = wireType == Packets.FIXED64 ? at + Long.BYTES : position + (wireType == Packets.VARINT ? 0 : (int) number);
    }
    return -1;
  }

  private int endOf(int message) {
    int length = (int) numberAt(message);
    return position + length;
  }

  private long numberAt(int start) {
    long number = 0;
    position = start;
    for (int shift = 0; position < page.length; shift += 7) {
      number |= (page[position] & 0x7FL) << shift;
      if (page[position++] >= 0) {
        break;
      }
    }
    return number;
  }

  private long roundedAt(int start) {
    long bits = 0;
    for (int index = Long.BYTES - 1; index >= 0; index--) {
      bits = bits << Byte.SIZE | page[start + index] & 0xFF;
    }
    return Math.round(Double.longBitsToDouble(bits));
  }
}
