"""Raw files that a release wrote open whole. What is expected follows from the programs that were traced."""

import re
import shutil
from collections import Counter
from pathlib import Path

import otf2_reader
import paraver_reader
import perfetto_reader
import pytest
from mpi_jobs import arrows, calls, values
from reports import report, rows

STORED = Path(__file__).parent / "stored"
PHASE, WIDE, SEQUENCE, CLOCK, STACKED, PAUSED, CHILD = range(1000, 1007)
INNER = 'inner "é"'


@pytest.fixture(params=sorted(path.name for path in STORED.iterdir() if path.is_dir()))
def stored(request, sandbox):
    """A copy, far from where they were written."""
    return shutil.copytree(STORED / request.param, sandbox / "some where", copy_function=shutil.copyfile)


def merged(sandbox, source, *options):
    sandbox.run("extrae", "merge", source, "-o", "out.prv", *options)
    return paraver_reader.read(sandbox / "out.prv")


def test_a_circular_buffer_of_each_thread(sandbox):
    said = sandbox.run("extrae", "merge", STORED / "1/circular", "-o", "out.prv").stderr
    assert "overwrote its 4068 oldest records" in said
    trace = paraver_reader.read(sandbox / "out.prv")
    assert (values(trace, 0, 40000901), values(trace, 0, 1000)) == ([4068], list(range(4069, 6201)))


def test_a_killed_bounded_recording_of_version_2(sandbox):
    """Made by stored/record_bounded.c under EXTRAE_MAX_SIZE=1M."""
    sandbox.run("tar", "-xf", STORED / "version-2-bounded.tar.xz")
    assert sandbox.run("extrae", "check", "bounded").stdout.startswith("sound")
    sandbox.run("extrae", "merge", "bounded", "-o", "out.prv")
    trace = paraver_reader.read(sandbox / "out.prv")
    (key,) = (number for number, name in trace.type_names.items() if name == "id")
    ids = [value for value in values(trace, 0, key) if value != 0]
    assert ids == list(range(100_001 - len(ids), 100_001))
    assert len(ids) >= 23_976
    assert rows(sandbox, "bounded", "regions", "region", "calls") == [("request", 23_977)]


def test_this_build_writes_a_stored_version(sandbox):
    sandbox.record("event(1, 1)")
    (file,) = sandbox.directory.glob("set-0/*.mpit")
    assert (STORED / str(int.from_bytes(file.read_bytes()[8:12], "little"))).is_dir(), "store it with stored/record.sh"


@pytest.mark.parametrize("name", ["trace", "trace/TRACE.mpits"])
def test_events_labels_and_messages(sandbox, stored, name):
    trace = merged(sandbox, stored / name)
    assert sorted(trace.threads) == ["Device", "Killed", "Main", "Virtual thread #9", "Worker"]
    main, worker, killed = map(trace.threads.index, ("Main", "Worker", "Killed"))
    assert trace.type_names[PHASE] == "Phase"
    assert values(trace, main, PHASE) == [1, 2, 0]
    assert [trace.labels[PHASE, 1], trace.labels[PHASE, 2], trace.labels[CHILD, 3]] == ["Load", "Solve", "Late label"]
    assert values(trace, main, WIDE) == [5_000_000_000, -7]
    assert values(trace, main, PAUSED) == []
    assert values(trace, main, STACKED) == values(trace, worker, STACKED) == [4, 0]
    assert values(trace, killed, SEQUENCE) == list(range(1, 101))
    assert values(trace, killed, CHILD) == [3]
    assert arrows(trace) == Counter([(main, worker, 0, 0), (main, killed, 5, 64), (killed, main, 6, 128)])


def test_times_are_those_that_the_program_read(sandbox, stored):
    notes = [event for event in merged(sandbox, stored / "trace").events if event.type == CLOCK]
    assert len(notes) == 3
    assert notes[-1].value - notes[0].value > 50_000_000
    offsets = [note.value - note.time for note in notes]
    assert max(offsets) - min(offsets) < 5_000


def test_the_virtual_thread_has_one_slice_across_two_threads(sandbox, stored):
    events = [event for event in merged(sandbox, stored / "trace", "--task-view").events if event.type == STACKED]
    assert [event.value for event in events] == [4, 0]
    assert events[0].thread == events[1].thread


@pytest.mark.parametrize(("output", "reader"), [("out.pftrace", perfetto_reader), ("out.otf2", otf2_reader)])
def test_regions_counters_and_tracks(sandbox, stored, output, reader):
    sandbox.run("extrae", "merge", stored / "trace", "-o", output)
    trace = reader.read(sandbox / output)
    regions = [each for each in trace.slices if each.type == "Region"]
    assert Counter((trace.threads[each.thread], each.name) for each in regions) == {
        ("Main", "outer"): 1,
        ("Main", INNER): 3,
        ("Device", "kernel"): 1,
        ("Killed", "never left"): 1,
    }
    assert [each.end - each.begin for each in regions if each.name == "kernel"] == [1_500_000]
    assert [each.value for each in trace.counters if each.type == "Residual"] == [0.25, -1.5]
    marks = {(trace.threads[each.thread], each.text) for each in trace.marks}
    assert marks == {("Main", "converged"), ("Virtual thread #9", "on a fiber")}


def test_the_killed_process_needs_its_live_file(sandbox, stored):
    (live,) = stored.glob("trace/set-0/*.live")
    live.unlink()
    assert [event.value for event in merged(sandbox, stored / "trace").events if event.type == SEQUENCE] == [
        *range(1, 61)
    ]


@pytest.mark.parametrize("name", ["trace", "profile"])
def test_totals(sandbox, stored, name):
    tree = rows(sandbox, stored / name, "tree", "region", "depth", "calls")
    assert tree[tree.index(("outer", 0, 1)) + 1] == (INNER, 1, 3)
    times = dict(rows(sandbox, stored / name, "regions", "region", "inclusive_ns"))
    assert times["kernel"] == 1_500_000
    assert {"Load", "Solve", "Late label", "never left"} <= set(times)
    events = rows(sandbox, stored / name, "events", "type", "label", "count", "min", "max")
    assert {(SEQUENCE, None, 100, 1, 100), (WIDE, None, 2, -7, 5_000_000_000)} <= set(events)
    assert {("converged", 1, None, None), ("on a fiber", 1, None, None), (None, 2, -1.5, 0.25)} <= {
        e[1:] for e in events
    }
    traffic = rows(sandbox, stored / name, "comm", "sender", "receiver", "count", "bytes")
    assert sorted(traffic) == [(1, 1, 1, 0), (1, 2, 1, 64), (2, 1, 1, 128)]


def test_a_profile_without_buckets_has_empty_percentiles(sandbox, stored):
    found = rows(sandbox, stored / "profile", "regions", "region", "p50_ns", "p99_ns", "max_ns")
    assert ("kernel", None, None, 1_500_000) in found


def test_mpi_calls_messages_and_collectives(sandbox, stored):
    trace = merged(sandbox, stored / "mpi")
    expected = ["Init", "Comm_rank", "Comm_size", "Sendrecv_replace", "Sendrecv_replace", "Reduce", "Finalize"]
    assert calls(trace, 0) == calls(trace, 1) == expected
    assert arrows(trace) == Counter((rank, 1 - rank, tag, 4) for rank in (0, 1) for tag in (0, 1))
    assert [values(trace, rank, 50100003) for rank in (0, 1)] == [[1], []]
    assert ("MPI_Reduce", 2, 4, 1) in rows(
        sandbox, stored / "mpi", "ops", "operation", "group_size", "block_bytes", "repetitions"
    )


@pytest.mark.parametrize("name", ["trace", "profile", "mpi"])
def test_nothing_is_damaged_or_unknown(sandbox, stored, name):
    warnings = re.findall(r"warning: .*", sandbox.run("extrae", "check", stored / name).stderr)
    assert [line for line in warnings if "did not end normally" not in line] == []


def test_the_plugins_journal(sandbox):
    """Of Nextflow 24.10.0, in which one task gathers the files of two."""
    journal = STORED / "version-1.journal"
    processes = rows(sandbox, journal, "processes", "process", "tasks", "failed", "running_ns")
    assert sorted(processes) == [("gather", 1, 0, 868_000_000), ("make", 2, 0, 2_044_000_000)]
    trace = merged(sandbox, journal)
    assert {"make (1)", "make (2)", "gather"} <= set(trace.labels.values())
    assert len(trace.messages) == 2


@pytest.mark.parametrize("name", ["trace", "profile", "mpi"])
def test_run_files_have_the_content_of_their_raw_files(sandbox, name):
    """Made from stored/1 with `extrae merge NAME -o version-1-NAME.extrae`."""
    tables = ("regions", "tree", "events", "comm", "ops", "states")
    run_file = STORED / f"version-1-{name}.extrae"
    assert report(sandbox, run_file, *tables) == report(sandbox, STORED / "1" / name, *tables)
