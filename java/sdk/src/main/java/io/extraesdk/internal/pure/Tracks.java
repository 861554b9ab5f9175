package io.extraesdk.internal.pure;

import io.extraesdk.internal.Backend;
import io.extraesdk.internal.Definitions;
import io.extraesdk.internal.ProcessFacts;

/** Describes Perfetto's tracks as the command does: a process, a group for each row, and the row's tracks in that. */
final class Tracks {
  /** What the description of a type's track starts with, before the number. */
  static final String TYPE_DESCRIPTION = "Event type ";

  /** The id of the process's track. */
  static final long PROCESS = 1;

  // Extrae's numbers, which the command shows too.
  private static final int REGION_TYPE = 60000900;
  private static final int MARK_TYPE = 60000901;
  private static final int WORK_TYPE = 60000910;
  private static final int PID = 1;
  private static final int MESSAGE_RANK = 1;
  // A descriptor has two texts, and must fit in a page.
  private static final int MOST_NAME_BYTES = 1900;

  private final Packets packets;
  private final Definitions definitions;
  private final String process = process();
  private boolean hasProcess;
  private long lastTrack;
  private long rowCount;

  Tracks(Packets packets, Definitions definitions) {
    this.packets = packets;
    this.definitions = definitions;
  }

  /** The row's track with one of the keys that {@link Row} names. */
  PerfettoTrack of(Row row, long key) {
    PerfettoTrack track = row.track(key);
    return track != null ? track : row.put(key, new PerfettoTrack(add(row, key), null, false));
  }

  /** A new track for such a key. Those of a row's regions are drawn as one. */
  long add(Row row, long key) {
    long group = groupOf(row);
    int descriptor = beginDescriptor(packets, ++lastTrack);
    if (key == Row.MESSAGES) {
      describeChild(packets, group, "Messages", MESSAGE_RANK);
    } else if (key == Row.FUNCTIONS) {
      describeType(packets, group, "User function", Backend.USER_FUNCTION);
    } else if (key == Row.WORK) {
      describeType(packets, group, "Work for span", WORK_TYPE);
    } else {
      describeType(packets, group, key == Row.MARKS ? "Mark" : "Region", key == Row.MARKS ? MARK_TYPE : REGION_TYPE);
    }
    endDescriptor(packets, descriptor);
    return lastTrack;
  }

  PerfettoTrack add(Row row, TypeUse use) {
    long group = groupOf(row);
    return describe(packets, ++lastTrack, group, use);
  }

  static PerfettoTrack describe(Packets packets, long id, long group, TypeUse use) {
    PerfettoTrack track = new PerfettoTrack(id, use, use.chooseCounter());
    int descriptor = beginDescriptor(packets, id);
    describeType(packets, group, use.name(), use.number());
    if (track.isCounter()) {
      int counter = packets.begin(Schema.TRACK_COUNTER);
      if (!use.unit().isEmpty()) {
        packets.text(Schema.UNIT_NAME, use.unit(), MOST_NAME_BYTES);
      }
      packets.end(counter);
    } else {
      packets.number(Schema.TRACK_MERGING, Schema.NEVER_MERGE);
    }
    endDescriptor(packets, descriptor);
    return track;
  }

  private long groupOf(Row row) {
    if (row.group() != 0) {
      return row.group();
    }
    if (!hasProcess) {
      describeProcess();
    }
    String name = row.name().isEmpty() ? "Thread " + (rowCount + 1) : row.name();
    int descriptor = beginDescriptor(packets, ++lastTrack);
    int thread = packets.begin(Schema.TRACK_THREAD);
    packets.number(Schema.PID, PID);
    packets.number(Schema.TID, rowCount % Integer.MAX_VALUE + 1);
    packets.text(Schema.THREAD_NAME, name, MOST_NAME_BYTES);
    packets.end(thread);
    endDescriptor(packets, descriptor);
    rowCount++;

    // Perfetto draws a thread's own children beside it, mixed with those of other threads. A group keeps them together.
    descriptor = beginDescriptor(packets, ++lastTrack);
    describeChild(packets, lastTrack - 1, name, 0);
    if (row.isVirtual()) {
      packets.text(Schema.TRACK_DESCRIPTION, "A virtual thread", MOST_NAME_BYTES);
    }
    packets.number(Schema.TRACK_CHILD_ORDERING, Schema.ORDER_BY_RANK);
    endDescriptor(packets, descriptor);
    row.setGroup(lastTrack);
    return lastTrack;
  }

  private static String process() {
    String host = ProcessFacts.knownHost();
    return "java (pid " + ProcessFacts.id() + (host.isEmpty() ? "" : " on " + host) + ")";
  }

  private void describeProcess() {
    int descriptor = beginDescriptor(packets, ++lastTrack);
    int message = packets.begin(Schema.TRACK_PROCESS);
    packets.number(Schema.PID, PID);
    packets.text(Schema.PROCESS_NAME, "Task " + (definitions.task() + 1L) + ": " + process, MOST_NAME_BYTES);
    packets.end(message);
    endDescriptor(packets, descriptor);
    hasProcess = true;
  }

  private static void describeType(Packets packets, long group, String name, int type) {
    long number = Integer.toUnsignedLong(type);
    describeChild(packets, group, name, (int) Math.min(number + MESSAGE_RANK + 1, Integer.MAX_VALUE));
    packets.text(Schema.TRACK_DESCRIPTION, TYPE_DESCRIPTION + number, MOST_NAME_BYTES);
  }

  private static void describeChild(Packets packets, long parent, String name, int rank) {
    packets.number(Schema.TRACK_PARENT, parent);
    packets.text(Schema.TRACK_NAME, name, MOST_NAME_BYTES);
    packets.number(Schema.TRACK_RANK, rank);
  }

  private static int beginDescriptor(Packets packets, long track) {
    packets.beginPacket();
    int descriptor = packets.begin(Schema.TRACK_DESCRIPTOR);
    packets.number(Schema.TRACK_UUID, track);
    return descriptor;
  }

  private static void endDescriptor(Packets packets, int descriptor) {
    packets.end(descriptor);
    packets.endPacket();
  }
}
