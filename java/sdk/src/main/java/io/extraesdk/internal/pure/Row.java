package io.extraesdk.internal.pure;

import java.util.ArrayList;
import java.util.List;

/** A thread, a virtual thread or a named track: a group of lanes in the viewer. It is written at its first record. */
final class Row {
  // The keys of the lanes that show no event type. A type's key is its unsigned number.
  static final long REGIONS = -1;
  static final long TIMED_REGIONS = -2;
  static final long FUNCTIONS = -3;
  static final long MARKS = -4;
  static final long MESSAGES = -5;

  private final boolean isVirtual;
  private String name;
  private int group;
  // A hash table with open addressing, since a map would box the key of every record.
  private long[] keys = new long[2];
  private Lane[] lanes = new Lane[2];
  private int laneCount;
  private TimedRegions timedRegions;
  private boolean isClosed;

  Row(String name, boolean isVirtual) {
    this.name = name;
    this.isVirtual = isVirtual;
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

  /** The track that holds its lanes, or 0 before it is written. */
  int group() {
    return group;
  }

  void setGroup(int track) {
    group = track;
  }

  /** Null if it has none yet. */
  Lane lane(long key) {
    return lanes[slotOf(key)];
  }

  Lane put(long key, Lane lane) {
    if (lane(key) == null && 2 * ++laneCount > lanes.length) {
      long[] oldKeys = keys;
      Lane[] oldLanes = lanes;
      keys = new long[2 * oldKeys.length];
      lanes = new Lane[keys.length];
      for (int index = 0; index < oldKeys.length; index++) {
        if (oldLanes[index] != null) {
          store(oldKeys[index], oldLanes[index]);
        }
      }
    }
    store(key, lane);
    return lane;
  }

  List<Lane> openLanes() {
    List<Lane> open = new ArrayList<>();
    for (Lane lane : lanes) {
      if (lane != null && lane.depth() > 0) {
        open.add(lane);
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

  private void store(long key, Lane lane) {
    int slot = slotOf(key);
    keys[slot] = key;
    lanes[slot] = lane;
  }

  private int slotOf(long key) {
    int mask = lanes.length - 1;
    int slot = (int) (key * 0x9E3779B97F4A7C15L >>> 40) & mask;
    while (lanes[slot] != null && keys[slot] != key) {
      slot = slot + 1 & mask;
    }
    return slot;
  }
}
