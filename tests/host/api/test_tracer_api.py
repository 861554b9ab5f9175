"""What extrae/tracer.h records, as each format's outside reader returns it."""

import random
import textwrap

import otf2_reader
import paraver_reader
import perfetto_reader

PRELUDE = """
from ctypes import Structure, c_double, c_int64, c_uint64

class Place(Structure):
    _fields_ = (("track", c_uint64), ("time_ns", c_int64), ("clock", c_int))

for function in (lib.Extrae_define_track, lib.Extrae_begin_flow, lib.Extrae_begin_flow_at):
    function.restype = c_uint64

def region(name, file=None, line=0):
    return lib.Extrae_define_region(name.encode(), file, line)

def now(track):
    return byref(Place(track, 0, 0))

def wall(track, time_ns):
    return byref(Place(track, time_ns, 2))

lib.Extrae_init()
"""


def convert(sandbox, program):
    sandbox.record(PRELUDE + textwrap.dedent(program))
    said = sandbox.run("extrae", "merge", ".", "-o", "t.prv", "-o", "t.otf2", "-o", "t.pftrace").stderr
    paraver = paraver_reader.read(sandbox / "t.prv")
    return paraver, otf2_reader.read(sandbox / "t.otf2"), perfetto_reader.read(sandbox / "t.pftrace"), said


def regions_in(trace):
    return [each for each in trace.slices if each.type == "Region"]


def test_regions_are_repaired_alike_and_keep_their_source(sandbox):
    _, otf2, perfetto, said = convert(
        sandbox,
        """
        outer, inner = region("Begin", b"solver.c", 42), region("inner")
        lib.Extrae_leave(inner)
        lib.Extrae_enter(outer); lib.Extrae_enter(inner); lib.Extrae_leave(outer)
        lib.Extrae_resume_virtual_thread(3); lib.Extrae_enter(inner)
        """,
    )
    found = [(each.thread, each.name, each.depth) for each in regions_in(perfetto)]
    assert found == [(0, "Begin", 0), (0, "inner", 1), (1, "inner", 0)]
    assert sorted(regions_in(otf2)) == sorted(regions_in(perfetto))
    assert perfetto.sources == {"Begin": ("solver.c", 42)}
    assert (otf2.regions["Begin"].source_file, otf2.regions["Begin"].begin_line_number) == ("solver.c", 42)
    assert len(said.splitlines()) == 3, said


def test_counters_have_exact_values_and_their_unit(sandbox):
    paraver, otf2, perfetto, said = convert(
        sandbox,
        """
        load = lib.Extrae_define_counter(b"Load", b"kW")
        lib.Extrae_define_value(load, c_uint64(7), b"seven")
        event(load, 7)
        for value in (0.1, float("nan"), -1 / 3, 1e300, float("-inf")):
            lib.Extrae_real_event(load, c_double(value))
        count = lib.Extrae_define_counter(b"Count", None)
        lib.Extrae_define_value(count, c_uint64(1), b"one")
        event(count, 2**60 + 1)
        """,
    )
    for trace in (otf2, perfetto):
        assert [each.value for each in trace.counters if each.type == "Load"] == [7, 0.1, -1 / 3, 1e300]
        assert [each.value for each in trace.counters if each.type == "Count"] == [2**60 + 1]
    assert {member.name: member.unit for member in otf2.definitions.metric_members}["Load"] == "kW"
    assert [track.descriptor.counter.unit_name for track in perfetto.tracks.values() if track.name == "Load"] == ["kW"]
    assert "Load (kW)" in paraver.type_names.values()
    assert "left out 2 values of NaN or infinity" in said


def test_marks_are_instants_also_from_a_paraver_trace(sandbox):
    paraver, otf2, perfetto, _ = convert(
        sandbox,
        """
        for text in ("Begin", "café", "", "café"):
            lib.Extrae_mark(text.encode())
        lib.Extrae_mark_at(now(lib.Extrae_define_track(b"GPU")), b"done")
        """,
    )
    marks = [(e.thread, e.time, paraver.labels[e.type, e.value]) for e in paraver.events if e.type == 60000901]
    assert [(row, text) for row, _, text in marks] == [
        (0, "Begin"),
        (0, "café"),
        (0, "(no text)"),
        (0, "café"),
        (1, "done"),
    ]
    sandbox.run("extrae", "convert", "t.prv", "-o", "again.pftrace")
    assert otf2.marks == perfetto.marks == perfetto_reader.read(sandbox / "again.pftrace").marks == marks


def test_flows_that_overtake_each_other_keep_their_ends(sandbox):
    paraver, otf2, perfetto, said = convert(
        sandbox,
        """
        flows = [lib.Extrae_begin_flow() for _ in range(101)]
        on_thread(lambda: [lib.Extrae_end_flow(c_uint64(flow)) for flow in reversed(flows[1:])])
        """,
    )
    arrows = sorted(message[:4] for message in paraver.messages)
    assert len(arrows) == 100
    assert sorted(perfetto.flows) == sorted(message[:4] for message in otf2.messages) == arrows
    assert otf2.communicators_used == {"Flows"}
    assert "1 flow that never ended" in said
    assert "warning" not in said


def test_a_fiber_has_one_interval_across_threads(sandbox):
    paraver, otf2, perfetto, said = convert(
        sandbox,
        """
        fiber, work = now(2**63 + 21), region("work")
        on_thread(lambda: lib.Extrae_enter_at(fiber, work))
        lib.Extrae_leave_at(fiber, work)
        """,
    )
    begin, end = (event.time for event in paraver.events if event.type == 60000900)
    for trace in (otf2, perfetto):
        assert trace.threads[2] == "Virtual thread #21"
        assert regions_in(trace) == [(2, "Region", "work", begin, end, 0)]
        assert {state.thread for state in trace.states} == {0, 1}
    assert said == ""


def test_no_span_is_lost_however_they_overlap(sandbox):
    generator = random.Random(1)
    starts = [0] + [generator.randrange(40) for _ in range(300)]
    spans = [(f"job {generator.randrange(5)}", start, start + generator.randrange(8)) for start in starts]
    _, otf2, perfetto, said = convert(
        sandbox,
        f"""
        import time
        track, yesterday = lib.Extrae_define_track(b"Jobs"), time.time_ns() - 86400 * 10**9
        for name, begin, end in {spans}:
            lib.Extrae_span_at(wall(track, yesterday + begin * 10**6), region(name), c_int64(yesterday + end * 10**6))
        """,
    )
    for trace in (otf2, perfetto):
        assert sorted((each.name, each.begin / 1e6, each.end / 1e6) for each in regions_in(trace)) == sorted(spans)
        assert trace.threads[1:3] == ["Jobs", "Jobs (2)"]
    assert said == ""


def test_many_fibers_share_locations_in_otf2_only(sandbox):
    sandbox.record(
        PRELUDE
        + textwrap.dedent("""
        work = region("work")
        for call in (lib.Extrae_enter_at, lib.Extrae_leave_at):
            for fiber in range(10_001):
                call(now(2**63 + fiber), work)
        """)
    )
    said = sandbox.run("extrae", "merge", ".", "-o", "t.pftrace", "-o", "t.otf2", "-o", "t.prv").stderr
    assert "10001 tracks share 5001 rows" in said
    perfetto = perfetto_reader.read(sandbox / "t.pftrace")
    assert len(perfetto.threads) == len(paraver_reader.read(sandbox / "t.prv").threads) == 10_002
    # One location, since reading all would take more descriptors than a test can count on.
    printed = sandbox.run("otf2-print", "-Werror", "-L", "1", "t.otf2").stdout.splitlines()
    events = [(words[0], int(words[2])) for words in map(str.split, printed) if words[1:2] == ["1"]]
    first, second = regions_in(perfetto)[:2]
    assert events == [
        ("ENTER", first.begin),
        ("PARAMETER_STRING", second.begin),
        ("LEAVE", first.end),
        ("PARAMETER_STRING", second.end),
    ]
