package io.extraesdk.internal.pure;

import io.extraesdk.internal.Backend;
import io.extraesdk.internal.Definitions;
import io.extraesdk.internal.Stderr;
import io.extraesdk.internal.Texts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Turns records into packets. It keeps only what is open. Its times are nanoseconds since 1970, which leaves room for a
 * track's times before the run. The run's lock guards it.
 *
 * <p>A record that finds the heap full is taken again later, so each step allocates before it changes anything.
 */
final class Timeline {
  static final int WRITE_BYTES = 128 * 1024;

  private static final long FARTHEST_NANOS = TimeUnit.DAYS.toNanos(366);
  private static final int MOST_TYPES = 16_384;
  private static final int MOST_HELD = 8192;
  private static final int ANY_TASK = -2;
  private static final int THIS_TASK = -1;
  // What a user function's slice is ended by.
  private static final long FUNCTION_CALL = 1;

  private final Definitions definitions;
  private final Keys keys;
  private final Packets packets;
  private final Runnable write;
  private final Names names;
  private final Tracks tracks;
  private final Events events;
  private final Arrows arrows;
  private final TrackRows trackRows;
  private final Map<Integer, TypeUse> uses = new HashMap<>();
  private final List<Held> held = new ArrayList<>();
  private final long wallOfNanoTimeZero;
  private Cut lastCut;
  private int cuts;

  /** A span or a labelled value with a time of its own. Those that come together are sorted, the outer span first. */
  private static final class Held implements Comparable<Held> {
    private final Row row;
    private final int kind;
    private final int operand;
    private final long time;
    private final long value;

    Held(Row row, int kind, int operand, long time, long value) {
      this.row = row;
      this.kind = kind;
      this.operand = operand;
      this.time = time;
      this.value = value;
    }

    @Override
    public int compareTo(Held other) {
      if (time != other.time || kind != other.kind) {
        return time != other.time ? Long.compare(time, other.time) : kind - other.kind;
      }
      if (kind != Records.SPAN) {
        return 0;
      }
      return value != other.value ? Long.compare(other.value, value) : operand - other.operand;
    }
  }

  /** {@code write} runs between two records, when there are enough packets. */
  Timeline(Definitions definitions, Keys keys, Packets packets, Runnable write) {
    this.definitions = definitions;
    this.keys = keys;
    this.packets = packets;
    this.write = write;
    names = new Names(packets);
    tracks = new Tracks(packets, definitions);
    events = new Events(packets, names);
    arrows = new Arrows(events, this);
    trackRows = new TrackRows(definitions, this);
    Instant.now(); // loads its classes, which would otherwise come between the two readings
    long nanoTime = System.nanoTime();
    Instant wall = Instant.now();
    wallOfNanoTimeZero = TimeUnit.SECONDS.toNanos(wall.getEpochSecond()) + wall.getNano() - nanoTime;
  }

  long now() {
    return System.nanoTime() + wallOfNanoTimeZero;
  }

  Events events() {
    return events;
  }

  /** Makes the packets that follow independent of the names in earlier ones. */
  void clearNames() {
    names.clear();
  }

  /** Null before the first. */
  Cut lastCut() {
    return lastCut;
  }

  /** The trace is now what that has kept. Each row follows it at its next record. */
  void follow(Cut cut) {
    lastCut = cut;
    cuts++;
  }

  /** False if a cut has dropped that track of Perfetto's. */
  boolean has(long track) {
    return lastCut == null || lastCut.has(track);
  }

  /**
   * Takes the records between two positions of the source's words, up to one that was made after {@code latest}, and
   * tells it how far it came in any case.
   */
  void addAll(Ring source, long[] ring, long first, long end, long latest) {
    long position = first;
    try {
      while (position < end && (latest == Long.MAX_VALUE || Ring.timeAt(ring, position) <= latest)) {
        position += add(source, ring, position);
        if (packets.size() >= WRITE_BYTES) {
          write.run();
        }
      }
    } finally {
      source.consumeTo(position);
    }
  }

  // Returns the record's length.
  private int add(Ring source, long[] ring, long position) {
    int mask = ring.length - 1;
    int at = (int) position;
    long head = ring[at & mask];
    long track = ring[at + Records.TRACK & mask];
    long value = ring[at + Records.VALUE & mask];
    boolean isAttribute = Records.isAttribute(head);
    long time = isAttribute ? 0 : timeOf(Records.clock(head), ring[at + Records.TIME & mask]);
    int kind = Records.kind(head);
    int operand = Records.operand(head);
    Row row = track == 0 ? source.row() : trackRows.of(track, isAttribute ? Long.MAX_VALUE : time);
    followCuts(row);
    if (kind == Records.BEGIN_SCOPE) {
      enter(track, row, time, operand, source.idOf(position));
    } else if (kind == Records.END_SCOPE) {
      endScope(row.track(Row.REGIONS), time, operand, value);
    } else if (kind == Records.EVENT && time >= 0) {
      event(row, time, operand, value, Records.clock(head) != Backend.NOW);
    } else if (kind == Records.MARK && time >= 0) {
      mark(track, row, time, value != 0,
          operand > 0 ? names.ofMark(ring, at + Records.REST, operand) : names.of("(no text)"));
    } else if (isAttribute) {
      attribute(row, (int) ring[at + Records.TIME & mask], value, valueOfAttribute(ring, at));
    } else if (kind == Records.ENTER_SPAN) {
      enterSpan(row, time, value, source.idOf(position));
    } else if (time >= 0) {
      addRarer(ring, at, row, time);
    }
    if (row.pool() != null) {
      trackRows.afterRecord(track, row, time);
    }
    return Records.words(head);
  }

  /** Writes what was held back to be sorted. */
  void release() {
    Collections.sort(held);
    Collections.reverse(held);
    for (int last = held.size() - 1; last >= 0; held.remove(last--)) {
      if (packets.size() >= WRITE_BYTES) {
        write.run();
      }
      Held record = held.get(last);
      followCuts(record.row);
      if (record.kind == Records.SPAN) {
        long track = record.row.timedRegions().place(record.time, record.value, record.row, tracks);
        events.add(Schema.SLICE_BEGIN, track, record.time, names.ofRegion(record.operand, definitions));
        events.add(Schema.SLICE_END, track, record.value, 0);
      } else {
        events.set(trackOf(record.row, record.operand), record.time, record.value);
      }
    }
  }

  /** Nothing more will come for the row. Returns whether it had open slices. */
  boolean close(Row row) {
    List<PerfettoTrack> open = row.openTracks();
    for (PerfettoTrack track : open) {
      events.cut(track, now(), track.depth());
    }
    row.close();
    return !open.isEmpty();
  }

  /** The types whose names or labels came after their events were written. */
  List<TypeUse> outdatedTypes() {
    List<TypeUse> outdated = new ArrayList<>();
    for (TypeUse use : uses.values()) {
      if (use.isOutdated()) {
        outdated.add(use);
      }
    }
    return outdated;
  }

  /** The type's tracks have been rewritten. Later events get new tracks. */
  void replace(TypeUse outdated, TypeUse rewritten) {
    outdated.retire();
    uses.put(rewritten.number(), rewritten);
  }

  private void followCuts(Row row) {
    if (row.cuts() != cuts) {
      row.follow(lastCut, cuts);
    }
  }

  private void addRarer(long[] ring, int at, Row row, long time) {
    int mask = ring.length - 1;
    long head = ring[at & mask];
    long track = ring[at + Records.TRACK & mask];
    long value = ring[at + Records.VALUE & mask];
    int kind = Records.kind(head);
    int clock = Records.clock(head);
    int operand = Records.operand(head);
    switch (kind) {
      case Records.ENTER:
        if (clock == Backend.NOW) {
          enter(track, row, time, operand, -operand);
        } else {
          enterAt(row, time, operand);
        }
        break;
      case Records.LEAVE:
        if (clock == Backend.NOW) {
          leave(row.track(Row.REGIONS), time, operand, -operand);
        } else {
          leaveAt(row, time);
        }
        break;
      case Records.LEAVE_SPAN:
        endScope(row.track(Row.WORK), time, operand, value);
        break;
      case Records.SPAN:
        span(row, time, operand, timeOf(clock, value));
        break;
      case Records.REAL:
        real(row, time, operand, Double.longBitsToDouble(value));
        break;
      case Records.TRACK_NAME:
        trackRows.rename(track, row, Ring.textAt(ring, at + Records.REST, operand));
        break;
      case Records.SEND: case Records.RECEIVE:
        message(row, time, kind == Records.SEND, operand, value, ring[at + Records.REST & mask],
            (int) ring[at + Records.REST + 1 & mask]);
        break;
      default:
        arrows.addFlowEnd(kind == Records.BEGIN_FLOW, tracks.of(row, Row.MESSAGES).id(), time, value);
        break;
    }
  }

  // Returns -1 for a time that is out of range.
  private long timeOf(int clock, long given) {
    long time = clock == Backend.WALL ? given : given + wallOfNanoTimeZero;
    if (clock == Backend.NOW) {
      return time;
    }
    long now = now();
    if (time >= Math.max(1, now - FARTHEST_NANOS) && time <= now + FARTHEST_NANOS) {
      return time;
    }
    Stderr.warn("records placed more than 366 days from the run are left out; are the times on the track's clock?");
    return -1;
  }

  // A scope is ended by the id of its first record, and any other call by its region, negated.
  private void enter(long track, Row row, long time, int region, long call) {
    PerfettoTrack regions = tracks.of(row, Row.REGIONS);
    Annotations owner = row.pool() != null && regions.depth() == 0 ? ownerOf(track) : null;
    begin(regions, time, names.ofRegion(region, definitions), call, owner);
  }

  private void enterSpan(Row row, long time, long span, long call) {
    Annotations number = single(Keys.FOR_SPAN, SpanIds.number(span));
    begin(tracks.of(row, Row.WORK), time, names.ofRegion(SpanIds.region(span), definitions), call, number);
  }

  // Says whose turn it is on a shared row.
  private Annotations ownerOf(long track) {
    return SpanIds.isSpan(track) ? single(Keys.SPAN, SpanIds.number(track))
        : single(Keys.FIBER, trackRows.fiberOf(track));
  }

  private Annotations single(int key, Object value) {
    Annotations annotations = new Annotations();
    annotations.put(names.ofKey(key, keys), value);
    return annotations;
  }

  private void attribute(Row row, int key, long subject, Object value) {
    if (key == 0) {
      return;
    }
    if (subject == Records.NEXT_MARK) {
      annotateNextMark(row, key, value);
    } else if (key < Keys.FIRST_OF_THE_PROGRAM || events.hasRoomForAnnotations()) {
      annotate(row.track(Row.REGIONS), subject, key, value);
    } else {
      Stderr.warn("the attributes of open calls are too large for this heap, so later ones are left out");
    }
  }

  private void annotate(PerfettoTrack track, long call, int key, Object value) {
    int level = track != null ? track.levelOf(call) : -1;
    if (level >= 0) {
      events.annotate(track, level, names.ofKey(key, keys), value);
    }
  }

  private void annotateNextMark(Row row, int key, Object value) {
    if (row.ofNextMark() == null) {
      row.setOfNextMark(new Annotations());
    }
    row.ofNextMark().put(names.ofKey(key, keys), value);
  }

  private static Object valueOfAttribute(long[] ring, int at) {
    long head = ring[at & ring.length - 1];
    if (Records.kind(head) == Records.TEXT_ATTRIBUTE) {
      return Texts.valueUtf8(Ring.textAt(ring, at + Records.REST, Records.operand(head)));
    }
    long bits = ring[at + Records.REST & ring.length - 1];
    double real = Double.longBitsToDouble(bits);
    if (Records.kind(head) == Records.INTEGER_ATTRIBUTE) {
      return bits;
    }
    return Double.isFinite(real) ? (Object) real : Texts.utf8(Double.isNaN(real) ? "NaN" : real > 0 ? "inf" : "-inf");
  }

  private void mark(long track, Row row, long time, boolean hasAttributes, int name) {
    if (!hasAttributes) {
      row.setOfNextMark(null); // they are of a mark that found no room
    }
    if (row.pool() != null && !row.isOpen(Row.REGIONS)) {
      annotateNextMark(row, Keys.FIBER, trackRows.fiberOf(track));
    }
    events.add(Schema.INSTANT, tracks.of(row, Row.MARKS).id(), time, name, row.ofNextMark());
    row.setOfNextMark(null);
  }

  private void endScope(PerfettoTrack track, long time, int region, long scope) {
    if (track != null && !end(track, time, region, scope)) {
      track.popTooDeep();
    }
  }

  private void leave(PerfettoTrack track, long time, int region, long call) {
    if (track != null && !track.popTooDeep()) {
      end(track, time, region, call);
    }
  }

  private boolean end(PerfettoTrack track, long time, int region, long call) {
    int inside = track.depthInside(call);
    if (inside < 0) {
      return false;
    }
    if (inside > 0) {
      Stderr.warn("a call of \"" + definitions.region(region).name() + "\" ended before others that began inside it;"
          + " those end with it, marked as unmeasured. A span times work that overlaps");
      events.cut(track, time, inside);
    }
    events.end(track, track.advanceTo(time));
    return true;
  }

  private void begin(PerfettoTrack track, long time, int name, long call, Annotations annotations) {
    events.list(track);
    if (track.push(call)) {
      events.add(Schema.SLICE_BEGIN, track.id(), track.advanceTo(time), name, annotations);
    } else {
      Stderr.warn("slices nested deeper than Perfetto's " + PerfettoTrack.MOST_DEPTH + " levels are left out");
    }
  }

  // Perfetto pairs these by their times, so they are only counted.
  private void enterAt(Row row, long time, int region) {
    PerfettoTrack track = tracks.of(row, Row.TIMED_REGIONS);
    int name = names.ofRegion(region, definitions);
    long leave = row.timedRegions().takeLeave(time);
    events.follow(track, time, true);
    events.add(Schema.SLICE_BEGIN, track.id(), time, name);
    if (leave >= 0) {
      leaveAt(row, leave);
    }
  }

  private void leaveAt(Row row, long time) {
    PerfettoTrack track = row.track(Row.TIMED_REGIONS);
    if (track == null || track.depth() == 0) {
      row.timedRegions().keepLeave(time);
    } else {
      track.advanceTo(time);
      events.end(track, time);
    }
  }

  private void span(Row row, long begin, int region, long end) {
    if (end >= 0) {
      hold(new Held(row, Records.SPAN, region, begin, end));
    }
  }

  private void hold(Held record) {
    if (held.size() == MOST_HELD) {
      release();
    }
    held.add(record);
  }

  private void event(Row row, long time, int type, long value, boolean isTimed) {
    if (type == Backend.USER_FUNCTION) {
      function(tracks.of(row, Row.FUNCTIONS), time, value);
      return;
    }
    PerfettoTrack track = type != Backend.USER_FUNCTION_LINE ? trackOf(row, type) : null;
    if (track == null) {
      return;
    }
    if (track.isCounter()) {
      events.set(track, time, value);
    } else if (!isTimed) {
      events.set(track, Math.max(time, track.latest()), value);
    } else {
      hold(new Held(row, Records.EVENT, type, time, value));
    }
  }

  private void real(Row row, long time, int type, double value) {
    if (!Double.isFinite(value)) {
      Stderr.warn("values of counters that are NaN or infinite are left out");
      return;
    }
    PerfettoTrack track = trackOf(row, type);
    if (track != null) {
      events.setReal(track, time, value);
    }
  }

  private void function(PerfettoTrack track, long time, long address) {
    if (address == 0) {
      leave(track, time, 0, FUNCTION_CALL);
    } else {
      Definitions.Code code = definitions.function(address);
      begin(track, time, names.of(code != null ? code.name() : "0x" + Long.toHexString(address)), FUNCTION_CALL, null);
    }
  }

  // The other end of a message to another process is in another trace, so this one is a mark.
  private void message(Row row, long time, boolean isSend, int tag, long id, long size, int partner) {
    if (partner == THIS_TASK || partner == ANY_TASK || partner == definitions.task()) {
      arrows.addMessageEnd(isSend, tracks.of(row, Row.MESSAGES).id(), time, tag, id, size);
      return;
    }
    String text = (isSend ? "Send to task " : "Receive from task ") + (Integer.toUnsignedLong(partner) + 1);
    int event = events.start(Schema.INSTANT, tracks.of(row, Row.MARKS).id(), time, text);
    events.annotate(Names.SIZE, size);
    events.annotate(Names.TAG, tag);
    events.finish(event);
  }

  // Null if there are too many types.
  private PerfettoTrack trackOf(Row row, int type) {
    long key = Integer.toUnsignedLong(type);
    PerfettoTrack track = row.track(key);
    if (track != null && !track.isRetired()) {
      return track;
    }
    TypeUse use = uses.get(type);
    if (use == null && uses.size() == MOST_TYPES) {
      Stderr.warn("there is room for " + MOST_TYPES + " event types; the events of later ones are left out");
      return null;
    }
    if (use == null) {
      use = new TypeUse(type, definitions.type(type));
      uses.put(type, use);
    }
    return row.put(key, tracks.add(row, use));
  }
}
