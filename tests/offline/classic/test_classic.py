"""What classic events mean in the model, and that our own .prv keeps that meaning."""

import random

import otf2
import otf2_reader
import paraver_reader
import perfetto_reader
import pytest
from made_traces import COLLECTIVE, Prv
from reports import report, rows

CALLER, CALLER_LINE, BYTES = 70000001, 80000001, 50100001
IO_SUBJECTS = {40000013, 40000059}
TABLES = ("regions", "tree", "events", "comm", "thread-comm", "sites", "ops", "efficiency", "states", "critical-path")


def arguments_of(trace, name):
    return [trace.arguments.get(index) for index, each in enumerate(trace.slices) if each.name == name]


@pytest.mark.parametrize("seed", range(4))
def test_our_prv_gives_the_tables_of_its_raw_files(sandbox, seed):
    draw = random.Random(seed)
    events = [(draw.randint(1, 5), draw.choice((0, 0, 1, 2, 3))) for _ in range(200)]
    sandbox.record(f"""
        define(1, "Flat", {{1: "Begin", 2: "b"}})
        define(2, "Stacked (really)", {{1: "outer", 2: "inner"}})
        lib.Extrae_register_stacked_type(2)
        lib.Extrae_register_stacked_type(3)
        for event_type, value in {events}:
            event(event_type, value)
    """)
    sandbox.run("extrae", "merge", ".", "-o", "t.prv")
    sandbox.run("extrae", "convert", "t.prv", "-o", "again.prv")
    assert paraver_reader.read(sandbox / "t.prv").notes[2] == "nested"
    raw = report(sandbox, ".", *TABLES)
    assert max(row["depth"] for row in raw["tree"]["rows"]) > 2
    assert report(sandbox, "t.prv", *TABLES) == raw
    for extension in ("prv", "pcf", "row"):
        assert (sandbox / f"again.{extension}").read_text() == (sandbox / f"t.{extension}").read_text()


def test_a_prv_names_the_programs_that_ran_after_an_exec(sandbox):
    sandbox.run("extrae", "run", "--with", "io", "-o", "t.prv", "--", "sh", "-c", "seq 1000 | gzip > out")
    listing = sandbox.run("extrae", "info", "t.prv").stdout.split()
    assert {"sh", "seq", "gzip"} <= set(listing)


@pytest.mark.parametrize("name", ["Pipeline stage", "Line", "Task", "Region, track 2 of the row"])
def test_a_types_name_does_not_change_what_its_slices_are(sandbox, name):
    sandbox.record(f"""
        define(1, "{name}", {{1: "load", 2: "fetch db:5432", 3: "a.c:7"}})
        for value in 1, 2, 3, 0:
            event(1, value)
    """)
    sandbox.run("extrae", "merge", ".", "-o", "t.prv")
    for source in (".", "t.prv"):
        assert sorted(rows(sandbox, source, "regions", "region")) == [("a.c:7",), ("fetch db:5432",), ("load",)]


def test_callers_in_a_second_record_belong_to_their_call(sandbox):
    labels = {
        COLLECTIVE: ("MPI", {10: "MPI_Allreduce"}),
        CALLER: ("Caller", {1: "solve"}),
        CALLER_LINE: ("Caller line", {1: "7 (a.c, app)"}),
    }
    prv = Prv([[1]], labels)
    prv.events(0, 10, (COLLECTIVE, 10), (BYTES, 8), (CALLER, 1), (CALLER_LINE, 1))
    prv.events(0, 20, (COLLECTIVE, 0))
    prv.events(0, 30, (COLLECTIVE, 10), (BYTES, 8))
    prv.events(0, 30, (CALLER, 1), (CALLER_LINE, 1))
    prv.events(0, 40, (COLLECTIVE, 0))
    source = prv.write(sandbox, 50)
    sandbox.run("extrae", "convert", source, "-o", "t.pftrace", "-o", "t.otf2")
    expected = [{"bytes_sent": 8, "Caller": "solve", "Caller line": "a.c:7"}] * 2
    assert arguments_of(perfetto_reader.read(sandbox / "t.pftrace"), "MPI_Allreduce") == expected
    assert arguments_of(otf2_reader.read(sandbox / "t.otf2"), "MPI_Allreduce") == expected
    assert rows(sandbox, source, "sites", "site", "function", "calls") == [("a.c:7", "solve", 2)]


def test_an_attribute_without_a_slice_is_not_lost(sandbox):
    prv = Prv([[1]], {BYTES: ("Sent", {})})
    prv.events(0, 10, (BYTES, 8))
    sandbox.run("extrae", "convert", prv.write(sandbox, 50), "-o", "t.pftrace")
    assert perfetto_reader.read(sandbox / "t.pftrace").counters == [(0, "Sent", 10, 8)]


@pytest.mark.parametrize(
    ("counter", "is_increase", "is_listed"),
    [
        (42000050, True, True),  # a preset
        (43000050, False, True),  # its running total
        (44224275, True, True),  # a native counter
        (45224275, False, True),
        (46096880, True, True),  # an uncore counter
        (47096880, False, True),
        (45000001, True, False),  # system time
        (46000004, False, False),  # the heap
    ],
)
def test_a_counter_means_the_same_everywhere(sandbox, counter, is_increase, is_listed):
    prv = Prv([[1]], {counter: ("Mine", {})})
    prv.events(0, 10, (counter, 5))
    prv.events(0, 30, (counter, 7))
    source = prv.write(sandbox, 50)
    sandbox.run("extrae", "filter", source, "--from", "20ns", "-o", "cut.prv", "-o", "cut.otf2")
    repeated = [] if is_increase else [5]
    assert [event.value for event in paraver_reader.read(sandbox / "cut.prv").events] == [*repeated, 7]
    (member,) = otf2_reader.read(sandbox / "cut.otf2").definitions.metric_members
    assert (member.metric_mode == otf2.MetricMode.ACCUMULATED_LAST) == is_increase
    assert ("counters" in report(sandbox, source, "summary")["summary"]["parts"]) == is_listed


def test_every_format_says_that_a_clipped_slice_is_unmeasured(sandbox):
    prv = Prv([[1]], {1: ("Phase", {1: "clipped", 2: "whole"})})
    for time, value in (10, 1), (30, 2), (40, 0):
        prv.events(0, time, (1, value))
    sandbox.run("extrae", "filter", prv.write(sandbox, 50), "--from", "20ns", "-o", "t.pftrace", "-o", "t.otf2")
    for trace in (perfetto_reader.read(sandbox / "t.pftrace"), otf2_reader.read(sandbox / "t.otf2")):
        assert arguments_of(trace, "clipped") + arguments_of(trace, "whole") == [{"unmeasured": 1}, None]


def test_begin_is_a_name_unless_it_is_the_only_label(sandbox):
    prv = Prv([[1]], {1: ("Phase", {1: "Begin", 2: "Middle"}), 2: ("Flush", {0: "End", 1: "Begin"})})
    for time, event in enumerate([(1, 1), (1, 2), (1, 0), (2, 1), (2, 0)]):
        prv.events(0, time, event)
    found = report(sandbox, prv.write(sandbox, 5), "regions")["regions"]["rows"]
    assert {row["region"] for row in found} == {"Begin", "Middle", "Flush"}


def test_a_filter_that_keeps_all_keeps_the_ends_of_a_files_name(sandbox):
    sandbox.run("extrae", "run", "--with", "io", "-o", "in.prv", "--", "dd", "if=/dev/zero", "of=zeros", "count=2")
    sandbox.run("extrae", "filter", "in.prv", "--from", "0%", "-o", "out.prv")
    before, after = (
        [(each.type, each.value) for each in paraver_reader.read(sandbox / name).events if each.type in IO_SUBJECTS]
        for name in ("in.prv", "out.prv")
    )
    assert after == before
    assert {kind for kind, value in before if value == 0} == IO_SUBJECTS
