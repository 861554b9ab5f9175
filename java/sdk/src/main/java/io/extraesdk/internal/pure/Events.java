package io.extraesdk.internal.pure;

import io.extraesdk.internal.Stderr;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes the events of a sequence, and knows which tracks have open slices. A name is a number from {@link Names}. */
final class Events {
  private final Packets packets;
  private final Names names;
  // Every track with an open slice, and some whose slices have ended since.
  private final List<PerfettoTrack> listed = new ArrayList<>();
  private int listedLimit = 64;
  // Idle tracks whose ends are among the lasting packets, and not listed: from where to where in the file those are.
  private final Map<PerfettoTrack, long[]> settled = new HashMap<>();
  private final List<long[]> staleEnds = new ArrayList<>();
  private final int mostAnnotationBytes = Memory.shareOfHeap(Integer.MAX_VALUE);
  private long annotationBytes;

  Events(Packets packets, Names names) {
    this.packets = packets;
    this.names = names;
  }

  /** Any event with at most a name. On a {@link PerfettoTrack}, call {@link #list} before it. */
  void add(int type, long track, long time, int name) {
    packets.addPlainEvent(time, type, track, name);
  }

  /** The same with attributes, which may be null. */
  void add(int type, long track, long time, int name, Annotations annotations) {
    if (annotations == null) {
      add(type, track, time, name);
      return;
    }
    int event = packets.beginEvent(time, type, track);
    if (name != 0) {
      packets.number(Schema.EVENT_NAME, Math.abs(name));
    }
    if (name < 0) {
      packets.number(Schema.EVENT_SOURCE, -name);
    }
    annotations.write(packets);
    packets.endEvent(event);
  }

  /** Ends the track's innermost slice. */
  void end(PerfettoTrack track, long time) {
    list(track);
    add(Schema.SLICE_END, track.id(), time, 0, track.annotationsAt(track.depth() - 1));
    pop(track);
  }

  /** Keeps an attribute for the end of the open slice at that level. */
  void annotate(PerfettoTrack track, int level, int name, Object value) {
    list(track);
    Annotations annotations = track.makeAnnotationsAt(level);
    annotationBytes -= annotations.bytesInTheHeap();
    try {
      annotations.put(name, value);
    } finally {
      annotationBytes += annotations.bytesInTheHeap();
    }
  }

  boolean hasRoomForAnnotations() {
    return annotationBytes < mostAnnotationBytes;
  }

  /** Ends the track's innermost slices, which no record has ended. */
  void cut(PerfettoTrack track, long time, int count) {
    for (int done = 0; done < count; done++) {
      list(track);
      endUnmeasured(track, track.depth() - 1, time);
      pop(track);
    }
  }

  /** From this time on, the track's type has that value. */
  void set(PerfettoTrack track, long time, long value) {
    if (track.isCounter()) {
      packets.addPlainEvent(time, Schema.COUNTER, track.id(), value);
    } else if (time < track.latest()) {
      Stderr.warn("a value of \"" + track.use().name() + "\" came after later ones, and is shown as a moment");
      writeValue(Schema.INSTANT, track, time, value);
    } else {
      track.advanceTo(time);
      if (track.depth() > 0) {
        end(track, time);
      }
      if (value != 0) {
        list(track);
        writeValue(Schema.SLICE_BEGIN, track, time, value);
        track.push();
      }
    }
  }

  void setReal(PerfettoTrack track, long time, double value) {
    if (!track.isCounter()) {
      set(track, time, Math.round(value));
      return;
    }
    int event = packets.beginEvent(time, Schema.COUNTER, track.id());
    packets.fixed64(Schema.EVENT_REAL_COUNTER_VALUE, Double.doubleToRawLongBits(value));
    packets.endEvent(event);
  }

  /** Counts a beginning or an end that is written by other means. */
  void follow(PerfettoTrack track, long time, boolean isBeginning) {
    list(track);
    track.advanceTo(time);
    if (isBeginning) {
      track.push();
    } else {
      track.pop();
    }
  }

  /** Begins a moment or a slice, to which the caller may add before it calls {@link #finish}. */
  int start(int type, long track, long time, String text) {
    int name = names.of(text);
    int event = packets.beginEvent(time, type, track);
    packets.number(Schema.EVENT_NAME, name);
    return event;
  }

  void annotate(int name, long value) {
    int annotation = packets.begin(Schema.EVENT_ANNOTATION);
    packets.number(Schema.ANNOTATION_NAME, name);
    packets.number(Schema.ANNOTATION_INTEGER, value);
    packets.end(annotation);
  }

  void link(boolean isBeginning, long flow) {
    packets.fixed64(isBeginning ? Schema.EVENT_FLOW : Schema.EVENT_TERMINATING_FLOW, flow);
  }

  void finish(int event) {
    packets.endEvent(event);
  }

  int openSlices() {
    prune();
    int count = 0;
    for (PerfettoTrack track : listed) {
      count += track.depth();
    }
    return count;
  }

  /** Writes an end for each open slice, though it stays open. Those of the given types are left out. */
  void writeEnds(long time, List<TypeUse> except) {
    for (PerfettoTrack track : listed) {
      if (!except.contains(track.use())) {
        writeEnds(track, time);
      }
    }
  }

  /** The same for the tracks that have been idle since then, with ends that last until the track changes. */
  void settle(long time, long idleSince) {
    for (PerfettoTrack track : listed) {
      if (track.depth() > 0 && track.latest() < idleSince) {
        long[] ends = {packets.offset(), 0};
        settled.put(track, ends);
        writeEnds(track, time);
        ends[1] = packets.offset();
        track.setListed(false);
      }
    }
    prune();
  }

  void unsettleAll() {
    for (PerfettoTrack track : new ArrayList<>(settled.keySet())) {
      list(track);
    }
  }

  /** The stretches of the file with ends that no longer hold. The caller pads them, and empties the list. */
  List<long[]> staleEnds() {
    return staleEnds;
  }

  void cutAll(long time) {
    for (PerfettoTrack track : listed) {
      cut(track, time, track.depth());
    }
  }

  // LateLabels reads the annotation.
  private void writeValue(int type, PerfettoTrack track, long time, long value) {
    String label = track.use().label(value);
    if (label != null && type == Schema.SLICE_BEGIN) {
      add(type, track.id(), time, names.of(label));
      return;
    }
    int event = start(type, track.id(), time, label != null ? label : track.use().name() + " " + value);
    annotate(Names.VALUE, value);
    finish(event);
  }

  private void writeEnds(PerfettoTrack track, long time) {
    for (int level = track.depth() - 1; level >= 0; level--) {
      endUnmeasured(track, level, time);
    }
  }

  private void endUnmeasured(PerfettoTrack track, int level, long time) {
    int event = packets.beginEvent(Math.max(time, track.latest()), Schema.SLICE_END, track.id());
    if (track.annotationsAt(level) != null) {
      track.annotationsAt(level).write(packets);
    }
    annotate(Names.UNMEASURED, 1);
    packets.endEvent(event);
  }

  private void pop(PerfettoTrack track) {
    Annotations annotations = track.annotationsAt(track.depth() - 1);
    annotationBytes -= annotations != null ? annotations.bytesInTheHeap() : 0;
    track.pop();
  }

  /** Call it before the track's open slices change. */
  void list(PerfettoTrack track) {
    if (!track.isListed()) {
      if (listed.size() >= listedLimit) {
        prune();
      }
      if (settled.containsKey(track)) {
        staleEnds.add(settled.get(track));
        settled.remove(track);
      }
      listed.add(track);
      track.setListed(true);
    }
  }

  private void prune() {
    int kept = 0;
    for (int index = 0; index < listed.size(); index++) {
      PerfettoTrack track = listed.get(index);
      track.setListed(track.isListed() && track.depth() > 0);
      if (track.isListed()) {
        listed.set(kept++, track);
      }
    }
    while (listed.size() > kept) {
      listed.remove(listed.size() - 1);
    }
    listedLimit = 2 * kept + 64;
  }
}
