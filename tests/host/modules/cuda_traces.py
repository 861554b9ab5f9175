"""Reads CUDA's slices back from a .prv."""

from collections import defaultdict, namedtuple

CALL, BYTES, KERNEL, MEMORY = 63000001, 63000002, 63000019, 63000900
Slice = namedtuple("Slice", "row name begin end attributes")


def slices(trace, event_type):
    """In order of beginning. Attributes are the events that follow the beginning, by name."""
    found, stacks, latest = [], defaultdict(list), {}
    for event in trace.events:
        if event.type == event_type and event.value:
            stacks[event.thread].append(len(found))
            found.append(Slice(event.thread, trace.labels[event.type, event.value], event.time, None, {}))
            latest[event.thread] = found[-1]
        elif event.type == event_type:
            index = stacks[event.thread].pop()
            found[index] = found[index]._replace(end=event.time)
        elif event.value and event.thread in latest and latest[event.thread].begin == event.time:
            latest[event.thread].attributes[trace.type_names[event.type]] = event.value
    assert not any(stacks.values())
    return found


def launched(trace):
    """The call and the work at the two ends of each arrow."""
    calls = {(call.row, call.begin): call for call in slices(trace, CALL)}
    work = {(each.row, each.begin): each for each in slices(trace, KERNEL) + slices(trace, MEMORY)}
    # An arrow that would go back in time is drawn level, and then meets no work.
    return [(calls[arrow.sender, arrow.sent], work.get((arrow.receiver, arrow.received))) for arrow in trace.messages]
