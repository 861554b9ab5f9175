package io.extraesdk.internal.pure;

import io.extraesdk.internal.Stderr;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Pairs the ends of flows, and of messages within the process. They come through different rings, and so in either
 * order. An end waits here for the other, since half an arrow is not drawn. If a cut drops its track
 * meanwhile, the arrow is left out.
 */
final class Arrows {
  private static final int BYTES_OF_AN_END = 256;
  // Flows count from 1.
  private static final long FIRST_MESSAGE = 1L << 62;

  private final Events events;
  private final Timeline timeline;
  private final int mostWaiting = Memory.shareOfHeap(32 << 20) / BYTES_OF_AN_END;
  private final Map<Long, End> flows = new LinkedHashMap<>();
  // By tag and id.
  private final Map<List<Long>, ArrayDeque<End>> messages = new LinkedHashMap<>();
  private int waitingMessages;
  private long lastMessage = FIRST_MESSAGE;
  // The beginnings of flows up to this one are written, or never will be.
  private long lastFlowWrittenAlone;

  private static final class End {
    private final boolean isBeginning;
    private final long track;
    private final long time;
    private final long size;

    End(boolean isBeginning, long track, long time, long size) {
      this.isBeginning = isBeginning;
      this.track = track;
      this.time = time;
      this.size = size;
    }
  }

  Arrows(Events events, Timeline timeline) {
    this.events = events;
    this.timeline = timeline;
  }

  void addFlowEnd(boolean isBeginning, long track, long time, long flow) {
    End end = new End(isBeginning, track, time, 0);
    End other = flows.remove(flow);
    if (other != null && !timeline.has(other.track)) {
      return;
    }
    if (other != null && other.isBeginning != isBeginning) {
      End first = isBeginning ? end : other;
      writeFlowEnd(first, first.time, flow);
      End second = isBeginning ? other : end;
      writeFlowEnd(second, Math.max(first.time, second.time), flow);
    } else if (flow <= lastFlowWrittenAlone) {
      writeFlowEnd(end, time, flow);
    } else {
      flows.put(flow, end);
    }
    if (flows.size() > mostWaiting) {
      // A long queue of tasks still gets its arrows, since the viewer pairs the ends by their id.
      Map.Entry<Long, End> eldest = TrackRows.removeEldest(flows);
      if (timeline.has(eldest.getValue().track)) {
        writeFlowEnd(eldest.getValue(), eldest.getValue().time, eldest.getKey());
      }
      lastFlowWrittenAlone = Math.max(lastFlowWrittenAlone, eldest.getKey());
    }
  }

  void addMessageEnd(boolean isSend, long track, long time, int tag, long id, long size) {
    End end = new End(isSend, track, time, size);
    List<Long> key = Arrays.asList((long) tag, id);
    ArrayDeque<End> queue = messages.get(key);
    if (queue != null && queue.getFirst().isBeginning != isSend) {
      End other = takeFirst(key);
      if (!timeline.has(other.track)) {
        return;
      }
      End send = isSend ? end : other;
      lastMessage++;
      writeMessageEnd(send, send, tag);
      writeMessageEnd(isSend ? other : end, send, tag);
      return;
    }
    queue = queue != null ? queue : new ArrayDeque<End>(2);
    queue.addLast(end);
    messages.put(key, queue);
    if (++waitingMessages > mostWaiting) {
      takeFirst(messages.keySet().iterator().next());
      Stderr.warn("too many messages wait for their other ends, so the oldest are left out");
    }
  }

  private End takeFirst(List<Long> key) {
    ArrayDeque<End> queue = messages.get(key);
    if (queue.size() == 1) {
      messages.remove(key);
    }
    waitingMessages--;
    return queue.removeFirst();
  }

  private void writeFlowEnd(End end, long time, long flow) {
    int event = events.start(Schema.INSTANT, end.track, time, end.isBeginning ? "Flow begins" : "Flow ends");
    events.link(end.isBeginning, flow);
    events.finish(event);
  }

  // Perfetto drops an arrow whose end comes before its start.
  private void writeMessageEnd(End end, End send, int tag) {
    long time = Math.max(send.time, end.time);
    int event = events.start(Schema.INSTANT, end.track, time, end == send ? "Send" : "Receive");
    events.link(end == send, lastMessage);
    events.annotate(Names.SIZE, send.size);
    events.annotate(Names.TAG, tag);
    events.finish(event);
  }
}
