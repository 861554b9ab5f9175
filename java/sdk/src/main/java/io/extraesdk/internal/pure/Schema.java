package io.extraesdk.internal.pure;

/** The numbers that we use from Perfetto's protobuf schema, grouped by its messages. */
final class Schema {
  // Trace
  static final int PACKET = 1;

  // TracePacket
  static final int TIMESTAMP = 8;
  static final int SEQUENCE_ID = 10;
  static final int TRACK_EVENT = 11;
  static final int INTERNED_DATA = 12;
  static final int SEQUENCE_FLAGS = 13;
  static final int TRACK_DESCRIPTOR = 60;
  static final int CLEARS_INTERNED_DATA = 1;
  static final int NEEDS_INTERNED_DATA = 2;

  // TrackDescriptor
  static final int TRACK_UUID = 1;
  static final int TRACK_NAME = 2;
  static final int TRACK_PROCESS = 3;
  static final int TRACK_THREAD = 4;
  static final int TRACK_PARENT = 5;
  static final int TRACK_COUNTER = 8;
  static final int TRACK_CHILD_ORDERING = 11;
  static final int TRACK_RANK = 12;
  static final int TRACK_DESCRIPTION = 14;
  static final int TRACK_MERGING = 15;
  static final int ORDER_BY_RANK = 3;
  static final int NEVER_MERGE = 2;

  // ProcessDescriptor, ThreadDescriptor and CounterDescriptor
  static final int PID = 1;
  static final int PROCESS_NAME = 6;
  static final int TID = 2;
  static final int THREAD_NAME = 5;
  static final int UNIT_NAME = 6;

  // TrackEvent
  static final int EVENT_ANNOTATION = 4;
  static final int EVENT_TYPE = 9;
  static final int EVENT_NAME = 10;
  static final int EVENT_TRACK = 11;
  static final int EVENT_COUNTER_VALUE = 30;
  static final int EVENT_SOURCE = 34;
  static final int EVENT_REAL_COUNTER_VALUE = 44;
  static final int EVENT_FLOW = 47;
  static final int EVENT_TERMINATING_FLOW = 48;
  static final int SLICE_BEGIN = 1;
  static final int SLICE_END = 2;
  static final int INSTANT = 3;
  static final int COUNTER = 4;

  // DebugAnnotation
  static final int ANNOTATION_NAME = 1;
  static final int ANNOTATION_INTEGER = 4;
  static final int ANNOTATION_REAL = 5;
  static final int ANNOTATION_TEXT = 6;

  // InternedData, and its entries
  static final int EVENT_NAMES = 2;
  static final int ANNOTATION_NAMES = 3;
  static final int SOURCES = 4;
  static final int INTERNED_ID = 1;
  static final int INTERNED_TEXT = 2;
  static final int SOURCE_LINE = 4;

  private Schema() {}
}
