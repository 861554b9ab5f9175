"""A cut says nothing of what lies outside it, and passes no clipped slice off as a call."""

import paraver_reader
from reports import MadeUp, rows

REGION, MARK, PHASE = 60000900, 60000901, 1000


def cut(sandbox, trace):
    sandbox.run("extrae", "filter", trace.write(sandbox, 1000), "-o", "cut.prv", "--from", "400ns", "--to", "600ns")
    return paraver_reader.read(sandbox / "cut.prv")


def test_only_the_labels_of_its_own_values_are_kept(sandbox):
    trace = MadeUp()
    for event_type in (REGION, MARK, PHASE):
        trace.define(event_type, f"Type {event_type}", {1: "text before", 2: "text inside", 3: "text after"})
    for value, time in ((1, 100), (2, 450), (3, 800)):
        trace.events(0, time, (MARK, value))
        trace.slice(0, time, time + 10, REGION, value)
        trace.slice(0, time, time + 10, PHASE, value)
    assert cut(sandbox, trace).labels == {(event_type, 2): "text inside" for event_type in (REGION, MARK, PHASE)}


def test_a_type_that_loses_all_its_labels_is_still_slices(sandbox):
    trace = MadeUp()
    trace.define(PHASE, "Phase", {1: "before"})
    trace.slice(0, 100, 110, PHASE, 1)
    trace.slice(0, 450, 460, PHASE, 7)
    assert "before" not in cut(sandbox, trace).labels.values()
    assert rows(sandbox, "cut.prv", "regions", "region", "max_ns") == [("Phase 7", 10)]


def test_clipped_calls_add_time_but_no_duration(sandbox):
    trace = MadeUp()
    trace.define(REGION, "Region", {1: "request"})
    for begin, end in ((300, 405), (450, 490), (599, 900)):
        trace.slice(0, begin, end, REGION, 1)
    cut(sandbox, trace)
    assert rows(sandbox, "cut.prv", "regions", "calls", "inclusive_ns", "min_ns", "max_ns") == [(3, 46, 40, 40)]


def test_an_operation_that_is_clipped_is_left_out(sandbox):
    file_io, file_size, write = 50000005, 50000110, 145
    trace = MadeUp()
    trace.define(file_io, "MPI I/O", {write: "MPI_File_write"})
    for begin, end in ((300, 405), (450, 490), (599, 900)):
        trace.slice(0, begin, end, file_io, write, (file_size, 64))
    cut(sandbox, trace)
    assert rows(sandbox, "cut.prv", "ops", "repetitions", "min_ns", "max_ns") == [(1, 40, 40)]
