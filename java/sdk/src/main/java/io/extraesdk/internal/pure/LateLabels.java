package io.extraesdk.internal.pure;

import io.extraesdk.internal.Definitions;
import java.io.IOException;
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
  private final Page page = new Page();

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
    for (long offset = 0; offset < from.size(); offset += Packets.PAGE) {
      page.load(from, offset);
      for (int index = 0; index < page.packetCount(); index++) {
        int packet = page.packet(index);
        if (!rewrite(packet) && !isPadding(packet)) {
          page.copy(packet, packets);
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
    return page.find(packet, Schema.TIMESTAMP) < 0 && page.find(packet, Schema.SEQUENCE_FLAGS) < 0
        && page.find(packet, Schema.TRACK_DESCRIPTOR) < 0;
  }

  // Returns whether it has written something in the packet's place.
  private boolean rewrite(int packet) {
    int event = page.find(packet, Schema.TRACK_EVENT);
    if (event >= 0) {
      PerfettoTrack track = tracks.get(page.number(event, Schema.EVENT_TRACK));
      return track != null && rewriteEvent(track, event, page.number(packet, Schema.TIMESTAMP));
    }
    int descriptor = page.find(packet, Schema.TRACK_DESCRIPTOR);
    int description = descriptor >= 0 ? page.find(descriptor, Schema.TRACK_DESCRIPTION) : -1;
    if (description < 0 || tracks.size() == mostTracks) {
      return false;
    }
    TypeUse use = byDescription.get(page.asciiAt(description));
    if (use != null) {
      long track = page.number(descriptor, Schema.TRACK_UUID);
      long group = page.number(descriptor, Schema.TRACK_PARENT);
      tracks.put(track, Tracks.describe(packets, track, group, use));
    }
    return use != null;
  }

  private boolean rewriteEvent(PerfettoTrack track, int event, long time) {
    long type = page.number(event, Schema.EVENT_TYPE);
    int annotation = page.find(event, Schema.EVENT_ANNOTATION);
    if (track.isCounter() || type == Schema.INSTANT) {
      return false;
    }
    if (type == Schema.COUNTER) {
      int integer = page.find(event, Schema.EVENT_COUNTER_VALUE);
      long value = integer >= 0 ? page.numberAt(integer)
          : Math.round(Double.longBitsToDouble(page.fixed64At(page.find(event, Schema.EVENT_REAL_COUNTER_VALUE))));
      events.set(track, time, value);
      return true;
    }
    if (type == Schema.SLICE_BEGIN && annotation >= 0) {
      events.set(track, time, page.number(annotation, Schema.ANNOTATION_INTEGER));
      return true;
    }
    events.follow(track, time, type == Schema.SLICE_BEGIN);
    return false;
  }
}
