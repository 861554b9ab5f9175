package io.extraesdk.internal.pure;

import io.extraesdk.internal.Stderr;
import java.util.ArrayList;
import java.util.List;

/** Writes the events of a sequence, and knows which tracks have open slices. A name is a number from {@link Names}. */
final class Events {
  private final Packets packets;
  private final Names names;
  // Every track with an open slice, and some whose slices have ended since.
  private final List<PerfettoTrack> listed = new ArrayList<>();
  private int listedLimit = 64;

  Events(Packets packets, Names names) {
    this.packets = packets;
    this.names = names;
  }

  /** Call it after the track has counted the slice. */
  void begin(PerfettoTrack track, long time, int name) {
    list(track);
    begin(track.id(), time, name);
  }

  void begin(int track, long time, int name) {
    packets.addPlainEvent(time, Schema.SLICE_BEGIN, track, name);
  }

  void end(int track, long time) {
    packets.addPlainEvent(time, Schema.SLICE_END, track, 0);
  }

  /** Ends the track's innermost slices, which no record has ended. */
  void cut(PerfettoTrack track, long time, int count) {
    for (int done = 0; done < count; done++) {
      endUnmeasured(track, time);
      track.pop();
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
        track.pop();
        end(track.id(), time);
      }
      if (value != 0) {
        track.push();
        list(track);
        writeValue(Schema.SLICE_BEGIN, track, time, value);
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
    track.advanceTo(time);
    if (isBeginning) {
      track.push();
      list(track);
    } else {
      track.pop();
    }
  }

  /** Begins a moment or a slice, to which the caller may add before it calls {@link #finish}. */
  int start(int type, int track, long time, String text) {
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

  /** Writes an end for each open slice, though it stays open. */
  void writeEnds(long time) {
    for (PerfettoTrack track : listed) {
      for (int count = track.depth(); count > 0; count--) {
        endUnmeasured(track, time);
      }
    }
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
      begin(track.id(), time, names.of(label));
      return;
    }
    int event = start(type, track.id(), time, label != null ? label : track.use().name() + " " + value);
    annotate(Names.VALUE, value);
    finish(event);
  }

  private void endUnmeasured(PerfettoTrack track, long time) {
    int event = packets.beginEvent(Math.max(time, track.latest()), Schema.SLICE_END, track.id());
    annotate(Names.UNMEASURED, 1);
    packets.endEvent(event);
  }

  private void list(PerfettoTrack track) {
    if (!track.isListed()) {
      if (listed.size() >= listedLimit) {
        prune();
      }
      track.setListed(true);
      listed.add(track);
    }
  }

  private void prune() {
    int kept = 0;
    for (int index = 0; index < listed.size(); index++) {
      PerfettoTrack track = listed.get(index);
      track.setListed(track.depth() > 0);
      if (track.isListed()) {
        listed.set(kept++, track);
      }
    }
    listed.subList(kept, listed.size()).clear();
    listedLimit = 2 * kept + 64;
  }
}
