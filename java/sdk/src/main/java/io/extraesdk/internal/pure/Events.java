package io.extraesdk.internal.pure;

import io.extraesdk.internal.Stderr;
import java.util.ArrayList;
import java.util.List;

/** Writes the events of a sequence, and knows which lanes have open slices. A name is a number from {@link Names}. */
final class Events {
  private final Packets packets;
  private final Names names;
  // Every lane with an open slice, and some whose slices have ended since.
  private final List<Lane> listed = new ArrayList<>();
  private int listedLimit = 64;

  Events(Packets packets, Names names) {
    this.packets = packets;
    this.names = names;
  }

  /** Call it after the lane has counted the slice. */
  void begin(Lane lane, long time, int name) {
    list(lane);
    begin(lane.id(), time, name);
  }

  void begin(int track, long time, int name) {
    packets.addPlainEvent(time, Schema.SLICE_BEGIN, track, name);
  }

  void end(int track, long time) {
    packets.addPlainEvent(time, Schema.SLICE_END, track, 0);
  }

  /** Ends the lane's innermost slices, which no record has ended. */
  void cut(Lane lane, long time, int count) {
    for (int done = 0; done < count; done++) {
      endUnmeasured(lane, time);
      lane.pop();
    }
  }

  /** From this time on, the lane's type has that value. */
  void set(Lane lane, long time, long value) {
    if (lane.isCounter()) {
      packets.addPlainEvent(time, Schema.COUNTER, lane.id(), value);
    } else if (time < lane.latest()) {
      Stderr.warn("a value of \"" + lane.use().name() + "\" came after later ones, and is shown as a moment");
      writeValue(Schema.INSTANT, lane, time, value);
    } else {
      lane.advanceTo(time);
      if (lane.depth() > 0) {
        lane.pop();
        end(lane.id(), time);
      }
      if (value != 0) {
        lane.push();
        list(lane);
        writeValue(Schema.SLICE_BEGIN, lane, time, value);
      }
    }
  }

  void setReal(Lane lane, long time, double value) {
    if (!lane.isCounter()) {
      set(lane, time, Math.round(value));
      return;
    }
    int event = packets.beginEvent(time, Schema.COUNTER, lane.id());
    packets.fixed64(Schema.EVENT_REAL_COUNTER_VALUE, Double.doubleToRawLongBits(value));
    packets.endEvent(event);
  }

  /** Counts a beginning or an end that is written by other means. */
  void follow(Lane lane, long time, boolean isBeginning) {
    lane.advanceTo(time);
    if (isBeginning) {
      lane.push();
      list(lane);
    } else {
      lane.pop();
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
    for (Lane lane : listed) {
      count += lane.depth();
    }
    return count;
  }

  /** Writes an end for each open slice, though it stays open. */
  void writeEnds(long time) {
    for (Lane lane : listed) {
      for (int count = lane.depth(); count > 0; count--) {
        endUnmeasured(lane, time);
      }
    }
  }

  void cutAll(long time) {
    for (Lane lane : listed) {
      cut(lane, time, lane.depth());
    }
  }

  // LateLabels reads the annotation.
  private void writeValue(int type, Lane lane, long time, long value) {
    String label = lane.use().label(value);
    if (label != null && type == Schema.SLICE_BEGIN) {
      begin(lane.id(), time, names.of(label));
      return;
    }
    int event = start(type, lane.id(), time, label != null ? label : lane.use().name() + " " + value);
    annotate(Names.VALUE, value);
    finish(event);
  }

  private void endUnmeasured(Lane lane, long time) {
    int event = packets.beginEvent(Math.max(time, lane.latest()), Schema.SLICE_END, lane.id());
    annotate(Names.UNMEASURED, 1);
    packets.endEvent(event);
  }

  private void list(Lane lane) {
    if (!lane.isListed()) {
      if (listed.size() >= listedLimit) {
        prune();
      }
      lane.setListed(true);
      listed.add(lane);
    }
  }

  private void prune() {
    int kept = 0;
    for (int index = 0; index < listed.size(); index++) {
      Lane lane = listed.get(index);
      lane.setListed(lane.depth() > 0);
      if (lane.isListed()) {
        listed.set(kept++, lane);
      }
    }
    listed.subList(kept, listed.size()).clear();
    listedLimit = 2 * kept + 64;
  }
}
