"""Reads an archive with OTF2's own tools, and checks the rules that they leave to the writer."""

import re
import subprocess
from collections import defaultdict, namedtuple

import otf2
from otf2 import events

Slice = namedtuple("Slice", "thread type name begin end depth")
Counter = namedtuple("Counter", "thread type time value")
Message = namedtuple("Message", "sender receiver sent received size tag")
Mark = namedtuple("Mark", "thread time text")
State = namedtuple("State", "thread name begin end")
# A call is the name of the enclosing region, and a root or target is a thread.
Collective = namedtuple("Collective", "thread call operation communicator root sent received")
Transfer = namedtuple("Transfer", "thread call window target sent received")

STATE_PARAMETER = "Thread state"
NO_ROOT = 2**32 - 1


def type_of(region):
    return region.description.rpartition(" [Event type ")[0]


class Archive:
    """Slices, states and messages are in no particular order. Times are nanoseconds."""

    def __init__(self, trace):
        self.definitions = trace.definitions
        locations = list(self.definitions.locations)
        threads = [location for location in locations if location.type == otf2.LocationType.CPU_THREAD]
        self.threads = [location.name for location in threads]
        self.regions = {region.name: region for region in self.definitions.regions}
        assert len(self.regions) == len(self.definitions.regions), "two regions have one name"
        self.parameters = {parameter.name for parameter in self.definitions.parameters} - {STATE_PARAMETER}
        self.slices, self.counters, self.messages, self.states = [], [], [], []
        self.marks, self.collectives, self.transfers = [], [], []
        self.arguments = {}  # by the index of a slice that has any
        self._in_collective = set()
        self.communicators_used = set()
        clock = self.definitions.clock_properties
        assert (clock.timer_resolution, clock.global_offset) == (10**9, 0)
        self.duration = clock.trace_length

        self._locations = locations
        self._row = {location: row for row, location in enumerate(locations)}
        self._stacks = defaultdict(list)
        self._open = defaultdict(list)
        self._state = {}
        self._sends, self._receives = defaultdict(list), defaultdict(list)
        counts, latest = [0] * len(locations), [0] * len(locations)
        for location, event in trace.events:
            row = self._row[location]
            assert latest[row] <= event.time <= self.duration, f"out of order: {event}"
            latest[row] = event.time
            counts[row] += 1
            thread = location._ref % len(threads)
            assert isinstance(event, events.Metric) == (row >= len(threads)), "counters have locations of their own"
            assert location.group is threads[thread].group
            self._add(thread, event)
        assert counts == [location.number_of_events for location in locations]
        assert not any(self._open.values()), "a slice never ends"
        assert not self._state, "a state never ends"
        assert not self._in_collective, "a collective never ends"
        self._pair_messages()

    def _add(self, thread, event):
        attributes = {attribute.name: value for attribute, value in (event.attributes or {}).items()}
        match event:
            case events.Enter(region=region):
                self._stacks[thread].append(region)
                self._begin(thread, type_of(region), region.canonical_name, event.time, attributes)
            case events.Leave(region=region):
                assert self._stacks[thread].pop() is region, f"not the innermost region: {event}"
                self._end(thread, type_of(region), event.time, attributes)
            case events.ParameterString(parameter=parameter) if parameter.name == STATE_PARAMETER:
                self._change_state(thread, event.string, event.time)
            case events.ParameterString(parameter=parameter) if re.fullmatch(
                "Mark|Instants|.* instants", parameter.name
            ):
                self.marks.append(Mark(thread, event.time, event.string))
            case events.ParameterString(parameter=parameter) if parameter.name.startswith("Caller "):
                pass  # a moment, which nothing ends
            case events.ParameterString(string=""):
                self._end(thread, event.parameter.name, event.time, attributes)
            case events.ParameterString():
                self._begin(thread, event.parameter.name, event.string, event.time, attributes)
            case events.Metric(member=member):
                value = event.value / 10**-member.exponent if member.exponent else event.value
                self.counters.append(Counter(thread, member.name, event.time, value))
            case events.MpiSend():
                self._add_message_end(self._sends, thread, self._peer(thread, event, event.receiver), event, attributes)
            case events.MpiRecv():
                sender = self._peer(thread, event, event.sender)
                self._add_message_end(self._receives, sender, thread, event, attributes)
            case _:
                self._add_mpi_operation(thread, event)

    def _add_mpi_operation(self, thread, event):
        call = self._stacks[thread][-1].name if self._stacks[thread] else None
        match event:
            case events.MpiCollectiveBegin() | events.RmaCollectiveBegin():
                assert thread not in self._in_collective, "collectives overlap"
                self._in_collective.add(thread)
            case events.MpiCollectiveEnd(communicator=communicator):
                self._end_collective(thread, call, event, communicator, (event.size_sent, event.size_received))
            case events.RmaCollectiveEnd(win=window):
                self._end_collective(thread, call, event, window.comm, (event.bytes_sent, event.bytes_received))
            case events.RmaPut():
                self._add_transfer(thread, call, event, event.bytes, 0)
            case events.RmaGet():
                self._add_transfer(thread, call, event, 0, event.bytes)
            case events.RmaAtomic():
                self._add_transfer(thread, call, event, event.bytes_sent, event.bytes_received)
            case _:
                raise AssertionError(f"unexpected: {event}")

    def _end_collective(self, thread, call, event, communicator, sizes):
        self._in_collective.remove(thread)
        root = self._member(thread, communicator, event.root)
        self.collectives.append(Collective(thread, call, event.collective_op, communicator.name, root, *sizes))

    def _add_transfer(self, thread, call, event, *sizes):
        target = self._member(thread, event.win.comm, event.remote)
        self.transfers.append(Transfer(thread, call, event.win.name, target, *sizes))

    def _member(self, thread, communicator, rank):
        members = communicator.group.members
        assert self._locations[thread].group in [each.group for each in members], "not a member of its communicator"
        return self._row[members[rank]] if rank != NO_ROOT else None

    def _begin(self, thread, type_name, label, time, attributes):
        name = f"{label} {attributes.pop('Value')}" if "Value" in attributes else label
        self._open[thread, type_name].append((name, time, attributes))

    def _end(self, thread, type_name, time, later):
        still_open = self._open[thread, type_name]
        name, begin, attributes = still_open.pop()
        if attributes or later:
            self.arguments[len(self.slices)] = attributes | later
        self.slices.append(Slice(thread, type_name, name, begin, time, len(still_open)))

    def _change_state(self, thread, name, time):
        if thread in self._state:
            self.states.append(State(thread, *self._state.pop(thread), time))
        if name:
            self._state[thread] = (name, time)

    def _peer(self, thread, event, rank):
        members = [self._row[location] for location in event.communicator.group.members]
        assert thread in members, f"not a member of its communicator: {event}"
        self.communicators_used.add(event.communicator.name)
        return members[rank]

    @staticmethod
    def _add_message_end(ends, sender, receiver, event, attributes):
        channel = (sender, receiver, event.communicator, event.msg_tag)
        ends[channel].append((event.time, event.msg_length, attributes.get("Tag", event.msg_tag)))

    def _pair_messages(self):
        """In order within a channel, as every OTF2 tool does."""
        assert self._sends.keys() == self._receives.keys(), "a message has only one end"
        for channel, sends in self._sends.items():
            for (sent, *content), (received, *echo) in zip(sends, self._receives[channel], strict=True):
                assert content == echo, "the ends of a message differ"
                self.messages.append(Message(*channel[:2], sent, received, *content))


def validate(path):
    result = subprocess.run(["otf2-print", "--silent", "-Werror", path], capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr) == (0, ""), result.stdout + result.stderr


def read(path):
    validate(path)
    with otf2.reader.open(str(path)) as trace:
        return Archive(trace)
