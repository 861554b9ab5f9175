"""extrae report --from and --to."""

import itertools
import json
import random
import sys
from collections import Counter

import pytest
from conftest import SUPPORT
from made_traces import COLLECTIVE, COMMUNICATOR, POINT_TO_POINT, REGION, journal
from reports import RUNNING, WAITING, MadeUp, pick, report

MS = 10**6
COUNTER, CYCLES, BYTES_SENT = 7, 42000059, 50100002


def stretch(sandbox, source, begin, end, *names):
    return report(sandbox, source, *names, options=("--from", f"{begin}ns", "--to", f"{end}ns"))


def test_a_call_that_an_edge_cuts_gives_its_part_of_the_time_and_no_duration(sandbox):
    trace = MadeUp()
    trace.define(REGION, "Region", {1: "work"})
    trace.state(0, 0, 1000, RUNNING)
    for begin, end in ((0, 100), (150, 250), (300, 330), (400, 450), (500, 900)):
        trace.slice(0, begin, end, REGION, 1)
    tables = stretch(sandbox, trace.write(sandbox, 1000), 200, 600, "summary", "regions", "tree", "events", "states")
    assert pick(tables["regions"], "calls", "inclusive_ns", "min_ns", "max_ns") == [(4, 230, 30, 50)]
    assert pick(tables["regions"], "share_percent") == pick(tables["tree"], "share_percent") == [(100 * (230 / 400),)]
    assert pick(tables["events"], "label", "count", "total_ns") == [("work", 3, 230)]
    assert pick(tables["states"], "total_ns", "share_percent") == [(400, 100)]
    assert pick(tables["summary"], "duration_ns", "events") == [(400, 6)]
    assert all(table["notes"][0].startswith("This is from 0.0000002 s to 0.0000006 s") for table in tables.values())


def test_the_sums_of_adjacent_stretches_are_those_of_the_whole(sandbox):
    chance = random.Random(1)
    trace = MadeUp(tasks=2)
    trace.define(REGION, "Region", {1: "a", 2: "b"})
    trace.define(POINT_TO_POINT, "MPI", {1: "MPI_Send"})
    trace.define(COUNTER, "Level")
    trace.define(CYCLES, "Cycles")
    for row, begin in itertools.product((0, 1), range(0, 1000, 50)):
        trace.slice(row, begin, begin + chance.randrange(35, 50), REGION, chance.choice([1, 2]))
        trace.slice(row, begin + 5, begin + 30, POINT_TO_POINT, 1)
        trace.message(row, 1 - row, begin + 5, begin + 5, min(begin + 90, 1000), chance.randrange(100))
        trace.events(row, begin + 2, (COUNTER, chance.randrange(5)), (CYCLES, chance.randrange(99)))
        trace.state(row, begin, begin + 50, chance.choice([RUNNING, WAITING]))
    source = trace.write(sandbox, 1000)
    sums = {
        "summary": ((), ("duration_ns", "events", "messages", "bytes")),
        "regions": (("region",), ("inclusive_ns", "exclusive_ns")),
        "events": (("type", "value"), ("count", "total_ns", "sum")),
        "comm": (("sender",), ("count", "bytes")),
        "thread-comm": (("sender",), ("count", "bytes")),
        "sites": (("operation",), ("count", "bytes", "total_ns")),
        "states": (("thread", "state"), ("total_ns",)),
        "counters": (("counter",), ("count", "sum")),
    }

    def add_up(*edges):
        found = Counter()
        for begin, end in itertools.pairwise(edges):
            tables = stretch(sandbox, source, begin, end, *(name for name in sums if name != "counters"))
            tables["counters"] = tables["summary"]["parts"].get("counters", {"rows": []})
            for name, (keys, columns) in sums.items():
                for row, column in itertools.product(tables[name]["rows"], columns):
                    found[name, tuple(row[key] for key in keys), column] += row[column] or 0
        return +found

    whole = add_up(0, 1000)
    assert {key[0] for key in whole} == set(sums)
    assert add_up(0, 110, 111, 305, 500, 777, 1000) == whole


def test_a_note_says_how_far_back_the_first_increase_reaches(sandbox):
    trace = MadeUp()
    trace.define(CYCLES, "Cycles")
    for time in (100, 500, 900):
        trace.events(0, time * MS, (CYCLES, time))
    result = sandbox.run(
        "extrae", "report", trace.write(sandbox, 1000 * MS), "--from", "0.4s", "--to", "60%", "--format", "json"
    )
    assert pick(json.loads(result.stdout)["summary"]["parts"]["counters"], "count", "sum") == [(1, 500)]
    assert "up to 0.3 s from before" in result.stderr


def test_collectives_are_paired_as_in_the_whole_trace(sandbox):
    trace = MadeUp(tasks=2)
    trace.define(COLLECTIVE, "MPI", {7: "MPI_Bcast"})
    trace.group(1, [0, 1])
    # The root leaves each before the other member comes, so the stretch begins with another call for each.
    for begin, size in ((0, 8), (100, 16), (200, 32), (300, 64)):
        trace.slice(0, begin, begin + 10, COLLECTIVE, 7, (BYTES_SENT, size), (COMMUNICATOR, 1))
        trace.slice(1, begin + 20, begin + 20 + size, COLLECTIVE, 7, (COMMUNICATOR, 1))
    table = stretch(sandbox, trace.write(sandbox, 400), 15, 350, "ops")["ops"]
    assert pick(table, "block_bytes", "repetitions", "max_ns") == [(16, 1, 16), (32, 1, 32)]
    assert any("Left out 2 operations" in note for note in table["notes"])


def test_the_processes_of_a_stretch(sandbox):
    tasks = [
        ("P (1)", 0, 10, 300, []),
        ("P (2)", 220, 250, 400, []),
        ("P (3)", 450, 550, 900, []),
        ("Q", 600, 610, 700, []),
    ]
    table = stretch(sandbox, journal(sandbox, tasks), 200 * MS, 500 * MS, "processes")["processes"]
    assert pick(table, "process", "tasks", "running_ns", "queued_ns", "min_ns", "max_ns", "longest_task") == [
        ("P", 3, 250 * MS, 80 * MS, 150 * MS, 150 * MS, "P (2)")
    ]


def test_a_stretch_with_nothing_in_it_gives_empty_tables(sandbox):
    trace = MadeUp()
    trace.define(REGION, "Region", {1: "work"})
    trace.slice(0, 0, 100, REGION, 1)
    tables = stretch(sandbox, trace.write(sandbox, 1000), 200, 300, "regions", "events")
    assert [table["rows"] for table in tables.values()] == [[], []]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--from", "2s"], "it begins at 2 s, and the trace ends at 1 s"),
        (["--from", "60%", "--to", "0.5s"], "it begins at 0.6 s and ends at 0.5 s"),
        (["--to", "5"], "--to takes a number with ns"),
    ],
)
def test_a_stretch_that_cannot_be_meant_is_refused(sandbox, options, message):
    trace = MadeUp()
    trace.state(0, 0, 10**9, RUNNING)
    assert message in sandbox.run("extrae", "report", trace.write(sandbox, 10**9), *options, status=2).stderr


def test_raw_files_give_the_stretch_of_their_prv_and_a_profile_refuses(sandbox):
    program = """
from traced_api import *
lib.Extrae_init()
define(1, "Step", {1: "one", 2: "two"})
for step in range(3000):
    event(1, step % 3)
lib.Extrae_fini()
"""
    for mode in ("trace", "profile"):
        (sandbox / mode).mkdir()
        variables = {"EXTRAE_ON": "1", "EXTRAE_DIR": mode, "EXTRAE_MODE": mode, "PYTHONPATH": str(SUPPORT)}
        sandbox.run(sys.executable, "-B", "-c", program, **variables)
    sandbox.run("extrae", "merge", "trace", "-o", "t.prv")
    names, options = ("regions", "tree", "events", "states", "critical-path"), ("--from", "10%", "--to", "99%")
    assert report(sandbox, "trace", *names, options=options) == report(sandbox, "t.prv", *names, options=options)
    assert "a profile keeps totals" in sandbox.run("extrae", "report", "profile", *options, status=2).stderr
