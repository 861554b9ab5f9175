"""Reads a .pftrace with Perfetto's own schema, and asserts the rules that its viewer relies on.

A thread is the index of its row, a type is its name, and times are in nanoseconds.
"""

from collections import defaultdict, namedtuple
from pathlib import Path

from google.protobuf.unknown_fields import UnknownFieldSet
from perfetto.protos.perfetto.trace.perfetto_trace_pb2 import Trace, TracePacket, TrackEvent

Slice = namedtuple("Slice", "thread type name begin end depth")
Counter = namedtuple("Counter", "thread type time value")
Message = namedtuple("Message", "sender receiver sent received size tag")
Mark = namedtuple("Mark", "thread time text")
Flow = namedtuple("Flow", "sender receiver sent received")
State = namedtuple("State", "thread name begin end")
Track = namedtuple("Track", "thread name role descriptor")

_Event = namedtuple("_Event", "time track name source annotations fields")


def reject_unknown_fields(message):
    """A field of the wrong wire type, and a number that an enum lacks, count as unknown too."""
    unknown = [field.field_number for field in UnknownFieldSet(message)]
    assert not unknown, f"{message.DESCRIPTOR.name} has unknown fields {unknown}"
    for field, value in message.ListFields():
        if field.message_type:
            for part in value if field.is_repeated else [value]:
                reject_unknown_fields(part)
        elif field.type == field.TYPE_STRING and not field.is_repeated:
            assert isinstance(value, str), f"{field.name} is not UTF-8"


class _InternedNames:
    """The names that one sequence of packets has defined so far."""

    def __init__(self):
        self.tables = None

    def update(self, packet):
        if packet.sequence_flags & TracePacket.SEQ_INCREMENTAL_STATE_CLEARED:
            self.tables = defaultdict(dict)
        for field, entries in packet.interned_data.ListFields():
            assert self.tables is not None, "names on a sequence that was never started"
            for entry in entries:
                assert entry.iid, "a name has no id"
                assert entry.iid not in self.tables[field.name], "two names have one id"
                self.tables[field.name][entry.iid] = getattr(entry, "name", entry)

    def look_up(self, packet, table, name_id):
        assert packet.sequence_flags & TracePacket.SEQ_NEEDS_INCREMENTAL_STATE, "a name is used without the flag"
        assert name_id in self.tables[table], f"name {name_id} is not defined"
        return self.tables[table][name_id]

    def value_of(self, packet, annotation):
        if annotation.HasField("string_value_iid"):
            return self.look_up(packet, "debug_annotation_string_values", annotation.string_value_iid).str.decode()
        return getattr(annotation, annotation.WhichOneof("value"))


class PerfettoTrace:
    """`slices`, `states` and `messages` are in order of beginning, and `counters` in order of time."""

    def __init__(self, trace, lacks_rows=False):
        reject_unknown_fields(trace)
        self._lacks_rows = lacks_rows
        self._last_tid = 0
        self.processes = {}  # names by pid
        self.threads = []  # names
        self.pid_of_thread = []
        self.tracks = {}  # by uuid
        self.slices, self.states, self.counters, self.messages = [], [], [], []
        self.marks, self.mark_arguments, self.flows = [], [], []
        self.sources = {}  # file and line, by the name of a slice
        self.arguments = {}  # by the index of a slice that has any
        self._open_slices = defaultdict(list)
        self._sends = {}

        # Like Perfetto, keep the order of the file among events of one time.
        for event in sorted(self._read_packets(trace.packet), key=lambda event: event.time):
            self._add_event(event)
        assert not any(self._open_slices.values()), "a slice never ends"
        assert not self._sends, "a flow never ends"

    def _read_packets(self, packets):
        sequences = defaultdict(_InternedNames)
        for packet in packets:
            assert packet.trusted_packet_sequence_id, "a packet has no sequence"
            names = sequences[packet.trusted_packet_sequence_id]
            names.update(packet)
            if packet.HasField("track_descriptor"):
                self._add_track(packet.track_descriptor)
            elif packet.HasField("track_event"):
                yield self._resolve_event(packet, names)

    def _add_track(self, descriptor):
        assert descriptor.uuid, "a track has no uuid"
        assert descriptor.uuid not in self.tracks, "a track is described twice"
        thread = None
        if descriptor.HasField("process"):
            role = "process"
            assert descriptor.process.pid > 0, "a process has no pid"
            assert descriptor.process.pid not in self.processes, "two processes have one pid"
            self.processes[descriptor.process.pid] = descriptor.process.process_name
        elif descriptor.HasField("thread"):
            role, thread = "thread", len(self.threads)
            assert descriptor.thread.pid in self.processes, "a thread comes before its process"
            assert descriptor.thread.tid > self._last_tid, "tids do not rise"
            assert descriptor.thread.tid == thread + 1 or self._lacks_rows, "a tid is not its row's number"
            self._last_tid = descriptor.thread.tid
            self.threads.append(descriptor.thread.thread_name)
            self.pid_of_thread.append(descriptor.thread.pid)
        else:
            assert descriptor.parent_uuid in self.tracks, "a track comes before its parent"
            parent = self.tracks[descriptor.parent_uuid]
            role, thread = _role_of(descriptor, parent), parent.thread
        self.tracks[descriptor.uuid] = Track(thread, descriptor.name, role, descriptor)

    def _resolve_event(self, packet, names):
        fields = packet.track_event
        assert packet.HasField("timestamp"), "an event has no time"
        assert packet.timestamp < 2**63, "an event's time is negative"
        assert fields.track_uuid in self.tracks, "an event comes before its track"
        is_named = fields.type in (TrackEvent.TYPE_SLICE_BEGIN, TrackEvent.TYPE_INSTANT)
        name = names.look_up(packet, "event_names", fields.name_iid) if is_named else None
        annotations = {
            names.look_up(packet, "debug_annotation_names", each.name_iid): names.value_of(packet, each)
            for each in fields.debug_annotations
        }
        has_source = fields.HasField("source_location_iid")
        source = names.look_up(packet, "source_locations", fields.source_location_iid) if has_source else None
        return _Event(packet.timestamp, self.tracks[fields.track_uuid], name, source, annotations, fields)

    def _add_event(self, event):
        add, roles = {
            TrackEvent.TYPE_SLICE_BEGIN: (self._begin_slice, ("slices", "states")),
            TrackEvent.TYPE_SLICE_END: (self._end_slice, ("slices", "states")),
            TrackEvent.TYPE_COUNTER: (self._add_counter, ("counter",)),
            TrackEvent.TYPE_INSTANT: (self._add_instant, ("messages", "slices")),
        }[event.fields.type]
        assert event.track.role in roles, f"an event is on a track of the wrong kind, {event.track.role}"
        add(event)

    def _begin_slice(self, event):
        track, stack = event.track, self._open_slices[event.fields.track_uuid]
        if track.role == "states":
            assert not stack, "states overlap on one track"
            items, item = self.states, State(track.thread, event.name, event.time, None)
        else:
            items, item = self.slices, Slice(track.thread, track.name, event.name, event.time, None, len(stack))
        if event.annotations:
            self.arguments[len(items)] = event.annotations
        stack.append((items, len(items)))
        items.append(item)
        if event.source is not None:
            self.sources[event.name] = (event.source.file_name, event.source.line_number)

    def _end_slice(self, event):
        stack = self._open_slices[event.fields.track_uuid]
        assert stack, "a slice ends that never began"
        items, index = stack.pop()
        items[index] = items[index]._replace(end=event.time)
        if event.annotations:
            self.arguments.setdefault(index, {}).update(event.annotations)

    def _add_counter(self, event):
        value = getattr(event.fields, event.fields.WhichOneof("counter_value_field"))
        self.counters.append(Counter(event.track.thread, event.track.name, event.time, value))

    def _add_instant(self, event):
        if event.track.role == "slices":
            self.mark_arguments.append(event.annotations)
            self.marks.append(Mark(event.track.thread, event.time, event.name))
        elif event.name == "Flow begins":
            (flow,) = event.fields.flow_ids
            assert flow not in self._sends, "two flows have one id"
            self._sends[flow] = event
        elif event.name == "Flow ends":
            (flow,) = event.fields.terminating_flow_ids
            begin = self._sends.pop(flow)
            self.flows.append(Flow(begin.track.thread, event.track.thread, begin.time, event.time))
        else:
            self._add_message_end(event)

    def _add_message_end(self, event):
        if event.name == "Send":
            (flow,) = event.fields.flow_ids
            assert flow not in self._sends, "two flows have one id"
            self._sends[flow] = (len(self.messages), event.annotations)
            self.messages.append(Message(event.track.thread, None, event.time, None, **event.annotations))
        else:
            (flow,) = event.fields.terminating_flow_ids
            assert flow in self._sends, "a flow ends before it starts"
            index, annotations = self._sends.pop(flow)
            assert (event.name, event.annotations) == ("Receive", annotations), "a message's ends disagree"
            self.messages[index] = self.messages[index]._replace(receiver=event.track.thread, received=event.time)


def _role_of(descriptor, parent):
    if parent.role == "thread":
        return "group"
    assert parent.role == "group", "a track is outside its thread's group"
    # The description tells a type from our own tracks, whatever the user has called it.
    if descriptor.description.startswith("Event type "):
        return "counter" if descriptor.HasField("counter") else "slices"
    if descriptor.name in ("MPI", "OpenSHMEM", "UPC"):
        return "slices"
    return {"State": "states", "Messages": "messages"}[descriptor.name]


def read(path, *, lacks_rows=False):
    """A trace that Java alone has cut may lack the rows of earlier threads."""
    return PerfettoTrace(Trace.FromString(Path(path).read_bytes()), lacks_rows)
