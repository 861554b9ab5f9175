package io.extraesdk.internal.pure;

import java.util.ArrayList;
import java.util.List;

/**
 * A thread, a virtual thread, a named track or one of {@link SharedRows}: a group of tracks in the viewer. It is
 * written at its first record.
 */
final class Row {
  // The keys of the tracks that show no event type. A type's key is its unsigned number.
  static final long REGIONS = -1;
  static final long TIMED_REGIONS = -2;
  static final long FUNCTIONS = -3;
  static final long MARKS = -4;
  static final long MESSAGES = -5;
  static final long WORK = -6;

  private final boolean isVirtual;
  private final SharedRows pool;
  private String name;
  private long group;
  // A hash table with open addressing, since a map would box the key of every record.
  private long[] keys = new long[2];
  private PerfettoTrack[] tracks = new PerfettoTrack[2];
  private int trackCount;
  // Most records need this one.
  private PerfettoTrack regions;
  private TimedRegions timedRegions;
  private Annotations ofNextMark;
  private long latest;
  private boolean isClosed;
  private int cuts;

  Row(String name, boolean isVirtual) {
    this.name = name;
    this.isVirtual = isVirtual;
    pool = null;
  }

  Row(String name, SharedRows pool) {
    this.name = name;
    this.pool = pool;
    isVirtual = false;
  }

  /** Null unless it is shared. */
  SharedRows pool() {
    return pool;
  }

  /** The time of its latest record, if it is shared. */
  long latest() {
    return latest;
  }

  void advanceTo(long time) {
    latest = Math.max(latest, time);
  }

  /** Null if none has come. */
  Annotations ofNextMark() {
    return ofNextMark;
  }

  void setOfNextMark(Annotations annotations) {
    ofNextMark = annotations;
  }

  /** Whether no later record depends on an earlier one. */
  boolean isIdle() {
    for (PerfettoTrack track : tracks) {
      if (track != null && track.depth() > 0) {
        return false;
      }
    }
    return ofNextMark == null;
  }

  String name() {
    return name;
  }

  /** It has an effect only before the row is written. */
  void rename(String newName) {
    name = newName;
  }

  boolean isVirtual() {
    return isVirtual;
  }

  /** The track that holds its tracks, or 0 before it is written. */
  long group() {
    return group;
  }

  void setGroup(long track) {
    group = track;
  }

  /** Null if it has none yet. */
  PerfettoTrack track(long key) {
    return key == REGIONS ? regions : tracks[slotOf(key)];
  }

  PerfettoTrack put(long key, PerfettoTrack track) {
    if (track(key) == null && 2 * ++trackCount > tracks.length) {
      long[] oldKeys = keys;
      PerfettoTrack[] oldTracks = tracks;
      long[] moreKeys = new long[2 * oldKeys.length];
      tracks = new PerfettoTrack[moreKeys.length];
      keys = moreKeys;
      for (int index = 0; index < oldKeys.length; index++) {
        if (oldTracks[index] != null) {
          store(oldKeys[index], oldTracks[index]);
        }
      }
    }
    store(key, track);
    regions = key == REGIONS ? track : regions;
    return track;
  }

  /** How many cuts of the trace it has followed. */
  int cuts() {
    return cuts;
  }

  /** Forgets the tracks that the latest cut has dropped, so that they are described anew. None has an open slice. */
  void follow(Cut cut, int count) {
    Row fresh = new Row(name, isVirtual);
    for (int index = 0; index < keys.length; index++) {
      if (tracks[index] != null && cut.has(tracks[index].id())) {
        fresh.put(keys[index], tracks[index]);
      }
    }
    if (timedRegions != null) {
      timedRegions.follow(cut);
    }
    group = cut.has(group) ? group : 0;
    keys = fresh.keys;
    tracks = fresh.tracks;
    trackCount = fresh.trackCount;
    regions = fresh.regions;
    cuts = count;
  }

  boolean isOpen(long key) {
    return track(key) != null && track(key).depth() > 0;
  }

  List<PerfettoTrack> openTracks() {
    List<PerfettoTrack> open = new ArrayList<>();
    for (PerfettoTrack track : tracks) {
      if (track != null && track.depth() > 0) {
        open.add(track);
      }
    }
    return open;
  }

  TimedRegions timedRegions() {
    if (timedRegions == null) {
      timedRegions = new TimedRegions();
    }
    return timedRegions;
  }

  boolean isClosed() {
    return isClosed;
  }

  void close() {
    isClosed = true;
  }

  private void store(long key, PerfettoTrack track) {
    int slot = slotOf(key);
    keys[slot] = key;
    tracks[slot] = track;
  }

  private int slotOf(long key) {
    int mask = tracks.length - 1;
    int slot = (int) (key * 0x9E3779B97F4A7C15L >>> 40) & mask;
    while (tracks[slot] != null && keys[slot] != key) {
      slot = slot + 1 & mask;
    }
    return slot;
  }
}
