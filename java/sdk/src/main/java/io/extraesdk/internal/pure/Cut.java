package io.extraesdk.internal.pure;

import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * The newest part of a trace of ours, as a trace of its own: the packets from one place on, and those earlier ones that
 * they need. It reads the file backwards, and so meets each use of a name, a track or an arrow before its definition.
 */
final class Cut {
  // What a packet may need beside an entry of Schema's tables of names.
  private static final int TRACK = 5;
  private static final int FLOW = 6;
  private static final int START_OF_NAMES = 7;
  private static final int[] TABLES = {Schema.EVENT_NAMES, Schema.ANNOTATION_NAMES, Schema.SOURCES};

  private final TraceFile file;
  private final long first;
  private final Page page = new Page();
  private final Set<Long> needed = new HashSet<>();
  // Some of those, by a hash. Most events need what the ones before them did.
  private final long[] lastNeeded = new long[1024];
  // The fields of the event that is being looked at.
  private final int[] places = new int[Page.FIELDS];
  private long fields;
  // By track, the ends that are left out, and whose beginnings are still to come.
  private final Map<Long, Integer> droppedEnds = new HashMap<>();
  // That of the latest track is apart, since its events mostly follow each other.
  private long latestTrack;
  private int itsDroppedEnds;
  // The places of the packets that are kept, up to the first page that is kept whole.
  private final Set<Long> kept = new TreeSet<>();
  // Tracks are described in the order of their ids. Up to the last one before the cut, only these are kept.
  private final Set<Long> keptTracks = new HashSet<>();
  private long lastCutTrack;
  private long keptBytes;

  /** {@code earlier} is the cut that the file came from, or null. */
  Cut(TraceFile file, long first, Cut earlier) throws IOException {
    this.file = file;
    this.first = first;
    lastCutTrack = earlier != null ? earlier.lastCutTrack : 0;
    need(keyOf(TRACK, 0, Tracks.PROCESS));
    for (long offset = file.size() - 1 & -Packets.PAGE; offset >= 0; offset -= Packets.PAGE) {
      page.load(file, offset);
      for (int index = page.packetCount() - 1; index >= 0; index--) {
        int packet = page.packet(index);
        if (keeps(packet, offset + packet > first) && offset < Packets.endOfPage(first)) {
          kept.add(offset + packet);
          keptBytes += page.sizeOf(packet);
        }
      }
    }
  }

  /** The place of the first event between those times, or else of the file's end. */
  static long placeOf(TraceFile file, long from, long to) throws IOException {
    Page page = new Page();
    for (long offset = 0; offset < file.size(); offset += Packets.PAGE) {
      page.load(file, offset);
      for (int index = 0; index < page.packetCount(); index++) {
        long time = page.number(page.packet(index), Schema.TIMESTAMP);
        if (time != 0 && time >= from && time <= to) {
          return offset + page.packet(index) - 1;
        }
      }
    }
    return file.size();
  }

  /** About how large a copy is. */
  long size() {
    return keptBytes + file.size() - first;
  }

  /** Whether the copy describes that track, or will if it is a later one. */
  boolean has(long track) {
    return track > lastCutTrack || keptTracks.contains(track);
  }

  /** The slices that are open stay so. */
  void copyTo(TraceFile to) throws IOException {
    Packets packets = new Packets(1, 0);
    long loaded = -1;
    for (long place : kept) {
      if ((place & -Packets.PAGE) != loaded) {
        loaded = place & -Packets.PAGE;
        to.append(packets, packets.size());
        page.load(file, loaded);
      }
      page.copy((int) (place - loaded), packets);
    }
    packets.padTo(Packets.endOfPage(packets.offset()));
    to.append(packets, packets.size());
    to.appendFrom(file, Packets.endOfPage(first));
  }

  private boolean keeps(int packet, boolean isNew) {
    int event = page.find(packet, Schema.TRACK_EVENT);
    if (event >= 0) {
      fields = page.findAll(event, places);
      boolean isKept = isNew || keepsOld();
      if (isKept) {
        noteNeeds(event, page.number(packet, Schema.SEQUENCE_ID));
      }
      return isKept;
    }
    long sequence = page.number(packet, Schema.SEQUENCE_ID);
    int descriptor = page.find(packet, Schema.TRACK_DESCRIPTOR);
    if (descriptor >= 0) {
      return keepsTrack(descriptor, isNew);
    }
    int names = page.find(packet, Schema.INTERNED_DATA);
    if (names < 0) {
      boolean clears = page.number(packet, Schema.SEQUENCE_FLAGS) == Schema.CLEARS_INTERNED_DATA;
      return clears && (meet(keyOf(START_OF_NAMES, sequence, 0)) || isNew);
    }
    boolean isKept = isNew;
    for (int table : TABLES) {
      int entry = page.find(names, table);
      isKept |= entry >= 0 && meet(keyOf(table, sequence, page.number(entry, Schema.INTERNED_ID)));
    }
    if (isKept) {
      need(keyOf(START_OF_NAMES, sequence, 0));
    }
    return isKept;
  }

  // A slice that is open at the cut keeps its beginning, and an arrow its start.
  private boolean keepsOld() {
    long type = number(Schema.EVENT_TYPE);
    if (type != Schema.SLICE_BEGIN && type != Schema.SLICE_END) {
      return isGiven(Schema.EVENT_FLOW) && needed.contains(keyOfFlow(Schema.EVENT_FLOW));
    }
    long track = number(Schema.EVENT_TRACK);
    if (track != latestTrack) {
      if (itsDroppedEnds > 0) {
        droppedEnds.put(latestTrack, itsDroppedEnds);
      }
      Integer known = droppedEnds.remove(track);
      itsDroppedEnds = known != null ? known : 0;
      latestTrack = track;
    }
    if (type == Schema.SLICE_BEGIN && itsDroppedEnds == 0) {
      return true;
    }
    itsDroppedEnds += type == Schema.SLICE_END ? 1 : -1;
    return false;
  }

  private void noteNeeds(int event, long sequence) {
    need(keyOf(TRACK, 0, number(Schema.EVENT_TRACK)));
    need(keyOf(Schema.EVENT_NAMES, sequence, number(Schema.EVENT_NAME)));
    need(keyOf(Schema.SOURCES, sequence, number(Schema.EVENT_SOURCE)));
    int annotation = isGiven(Schema.EVENT_ANNOTATION) ? page.find(event, Schema.EVENT_ANNOTATION) : -1;
    for (; annotation >= 0; annotation = page.findNext(event, Schema.EVENT_ANNOTATION, annotation)) {
      need(keyOf(Schema.ANNOTATION_NAMES, sequence, page.number(annotation, Schema.ANNOTATION_NAME)));
    }
    if (isGiven(Schema.EVENT_FLOW)) {
      meet(keyOfFlow(Schema.EVENT_FLOW));
    } else if (isGiven(Schema.EVENT_TERMINATING_FLOW)) {
      need(keyOfFlow(Schema.EVENT_TERMINATING_FLOW));
    }
  }

  private boolean keepsTrack(int descriptor, boolean isNew) {
    long track = page.number(descriptor, Schema.TRACK_UUID);
    lastCutTrack = isNew ? lastCutTrack : Math.max(lastCutTrack, track);
    if (!meet(keyOf(TRACK, 0, track)) && !isNew) {
      return false;
    }
    need(keyOf(TRACK, 0, page.number(descriptor, Schema.TRACK_PARENT)));
    if (track <= lastCutTrack) {
      keptTracks.add(track);
    }
    return true;
  }

  private void need(long key) {
    if (lastNeeded[slotOf(key)] != key) {
      lastNeeded[slotOf(key)] = key;
      needed.add(key);
    }
  }

  // Returns whether that was needed.
  private boolean meet(long key) {
    lastNeeded[slotOf(key)] = 0;
    return needed.remove(key);
  }

  private boolean isGiven(int field) {
    return (fields >>> field & 1) != 0;
  }

  private long number(int field) {
    return isGiven(field) ? page.numberAt(places[field]) : 0;
  }

  private long keyOfFlow(int field) {
    return keyOf(FLOW, 0, page.fixed64At(places[field]));
  }

  private static int slotOf(long key) {
    return (int) (key * 0x9E3779B97F4A7C15L >>> 54);
  }

  // The rotation keeps the bit that tells a message's id from a flow's.
  private static long keyOf(int kind, long sequence, long id) {
    return (Long.rotateLeft(id, 2) << Byte.SIZE | sequence) << 3 | kind;
  }
}
