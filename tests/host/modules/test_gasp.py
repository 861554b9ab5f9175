"""The GASP adapter, compiled from an install under a driver that plays a UPC runtime."""

import os
import re
import shlex
from collections import Counter
from pathlib import Path

import otf2_reader
import paraver_reader
import perfetto_reader
import pytest
from conftest import Sandbox
from reports import pick, report, rows

DRIVER = Path(__file__).parent / "gasp"
STRICT = ["-std=c99", "-O1", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wno-unknown-pragmas", "-Werror"]
THREADS = 4
LAYOUTS = {"processes": 4, "pthreads": 1, "both": 2}

# Each thread's: line, operation, sender and receiver relative to it, bytes, repetitions.
TRANSFERS = [
    (20, "upc_put", 0, 1, 8, 3),
    (21, "upc_get", -1, 0, 4, 3),
    (30, "upc_memput", 0, 1, 1000, 1),
    (31, "upc_memget", 1, 0, 2000, 1),
    (32, "upc_memcpy", 0, 1, 300, 1),
    (33, "upc_memcpy", 1, 0, 400, 1),
    (34, "upc_memcpy", -1, 0, 500, 1),
    (34, "upc_memcpy", 0, 1, 500, 1),
    (35, "upc_memset", 0, 1, 60, 1),
]
NONBLOCKING = [(40, "upc_put_nb", 0, 1, 16, 1), (41, "upc_get_nb", 1, 0, 32, 1)]
LOCAL = [(22, "upc_put", 0, 0, 2, 3), (36, "upc_memcpy", 0, 0, 70, 1)]
# Line, operation, block, root.
COLLECTIVES = [
    (60, "upc_all_broadcast", 100, 1),
    (61, "upc_all_scatter", 110, 2),
    (62, "upc_all_gather", 120, 3),
    (63, "upc_all_gather_all", 130, None),
    (64, "upc_all_exchange", 140, None),
    (65, "upc_all_permute", 150, None),
    (66, "upc_all_reduce", 160, 1),
    (67, "upc_all_prefix_reduce", 20, None),
]
ALLOCATIONS = [(11, "upc_all_alloc", 256), (12, "upc_global_alloc", 128), (13, "upc_alloc", 48)]
OTHERS = [
    (14, "upc_all_lock_alloc"),
    (15, "upc_global_lock_alloc"),
    (50, "upc_lock"),
    (51, "upc_lock_attempt"),
    (52, "upc_unlock"),
    (53, "upc_lock_free"),
    (54, "upc_free"),
    (99, "upc_collective_exit"),
]


class Ring:
    """What the program of that name does under one numbering."""

    def __init__(self, numbering, extra=()):
        full = numbering == "berkeley"
        own = [*TRANSFERS, *(NONBLOCKING if full else []), *extra]
        self.transfers = [
            (line, name, (thread + sender) % THREADS, (thread + receiver) % THREADS, size)
            for line, name, sender, receiver, size, repetitions in own
            for thread in list(range(THREADS)) * repetitions
        ] + [(71, "upc_put", 1, 3, 5)]
        self.collectives = COLLECTIVES if full else []
        self.barrier = "upc_wait" if full else "upc_barrier"
        others = [*OTHERS, *ALLOCATIONS, *self.collectives, *[(23, self.barrier)] * 3]
        if full:
            others += [(16, "malloc"), (17, "realloc"), (18, "free"), (42, "upc_sync"), *[(23, "upc_notify")] * 3]
        self.calls = Counter((line, name) for line, name, *_ in self.transfers + others * THREADS)

    def traffic(self, key):
        sums = {}
        for transfer in self.transfers:
            count, size = sums.get(key(*transfer), (0, 0))
            sums[key(*transfer)] = (count + 1, size + transfer[-1])
        return sums

    def names(self):
        return Counter(name for _, name in self.calls.elements())

    def check(self, sandbox, source):
        tables = report(sandbox, source, "comm", "sites", "ops", options=("--limit", "0"))
        pairs = self.traffic(lambda _line, _name, sender, receiver, _size: (sender + 1, receiver + 1))
        assert sorted(pick(tables["comm"], "sender", "receiver", "count", "bytes")) == sorted(
            key + sums for key, sums in pairs.items()
        )
        by_line = self.traffic(lambda line, name, *_: (line, name))
        assert sorted(pick(tables["sites"], "site", "operation", "calls", "count", "bytes")) == sorted(
            (f"ring.upc:{line}", name, calls, *by_line.get((line, name), (0, 0)))
            for (line, name), calls in self.calls.items()
        )
        operations = Counter((name, 2, size) for _, name, _, _, size in self.transfers)
        operations.update({(name, THREADS, block): 1 for _, name, block, _ in self.collectives})
        operations[self.barrier, THREADS, 0] = 3
        assert sorted(pick(tables["ops"], "operation", "group_size", "block_bytes", "repetitions")) == sorted(
            (*key, count) for key, count in operations.items()
        )
        return tables


@pytest.fixture(scope="module")
def drivers(prefix, tmp_path_factory):
    place = Sandbox(tmp_path_factory.mktemp("drivers"))
    adapter = prefix / "share/extrae/gasp"
    sources = [*adapter.glob("*.c"), *DRIVER.glob("*.c"), "-x", "c", adapter / "upcalls.upc"]
    library = [f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-lextrae", "-pthread"]
    for numbering in ("gnu", "berkeley"):
        includes = [f"-I{each}" for each in (prefix / "include", DRIVER, DRIVER / numbering)]
        place.run("cc", *STRICT, *includes, *sources, *library, "-o", numbering)
    return place


def trace(sandbox, drivers, program, threads=1, processes=1, **variables):
    command = (drivers / "berkeley", program, threads, processes)
    return sandbox.run(*command, EXTRAE_OUTPUT="t.prv,t.pftrace", **variables), perfetto_reader.read(
        sandbox / "t.pftrace"
    )


def slices(timeline, thread):
    return [each.name for each in timeline.slices if each.thread == thread and each.type in ("UPC", "Region")]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("numbering", ["gnu", "berkeley"])
def test_known_traffic_is_exact_in_every_format(sandbox, drivers, numbering, layout):
    result = sandbox.run(drivers / numbering, "ring", THREADS, LAYOUTS[layout], EXTRAE_OUTPUT="t.prv,t.otf2,t.pftrace")
    assert result.stderr == ""
    assert result.stdout.count("merged") == 1
    ring = Ring(numbering)
    ring.check(sandbox, "TRACE.mpits")
    ring.check(sandbox, "t.prv")

    if checker := os.environ.get("EXTRAE_TEST_CHECKER"):
        sandbox.run(*shlex.split(checker), "t.prv")
    paraver = paraver_reader.read(sandbox / "t.prv")
    assert paraver.threads == [f"UPC thread {thread}" for thread in range(THREADS)]
    calls = [each for each in paraver.events if each.type == 53000000 and each.value != 0]
    assert Counter(paraver.labels[each.type, each.value] for each in calls) == ring.names()

    archive, timeline = otf2_reader.read(sandbox / "t.otf2"), perfetto_reader.read(sandbox / "t.pftrace")
    for each in (archive, timeline):
        assert Counter(one.name for one in each.slices if one.type.startswith("UPC")) == ring.names()
    assert Counter(
        (
            each.call,
            *((each.thread, each.target) if each.sent else (each.target, each.thread)),
            each.sent + each.received,
        )
        for each in archive.transfers
    ) == Counter(transfer[1:] for transfer in ring.transfers)
    roots = {(name, root) for _, name, _, root in ring.collectives} | {(ring.barrier, None)}
    assert {(each.call, each.root) for each in archive.collectives} == roots


def test_functions_loops_and_parameters(sandbox, drivers):
    command = ("extrae", "run", "-o", "t.prv", "-o", "t.pftrace", "--", drivers / "gnu", "ring", THREADS, 2)
    assert "merged" not in sandbox.run(*command).stdout
    timeline = perfetto_reader.read(sandbox / "t.pftrace")
    regions = [(each.name, each.depth) for each in timeline.slices if (each.thread, each.type) == (3, "Region")]
    assert regions == [("main", 0), ("exchange", 1), ("upc_forall at ring.upc:70", 1)]
    assert timeline.sources["exchange"] == ("ring.upc", 19)
    values = [(each.type, each.value) for each in timeline.counters if each.thread == 3 and "UPC" in each.type]
    assert values == [
        ("UPC barrier value", 1),
        ("UPC barrier value", 2),
        ("UPC lock was taken", 1),
        ("UPC exit status", 0),
    ]
    sites = set(rows(sandbox, "t.prv", "sites", "site", "function", "buffer_bytes", options=("--limit", "0")))
    assert sites >= {(f"ring.upc:{line}", "main", THREADS * size) for line, _, size in ALLOCATIONS}
    assert sites >= {("ring.upc:20", "exchange", 0), ("ring.upc:71", "main", 0), ("ring.upc:99", "(unknown)", 0)}


def test_a_filter_leaves_functions_out(sandbox, drivers):
    (sandbox / "rules").write_text("exchange -- 0\n")
    _, timeline = trace(sandbox, drivers, "ring", THREADS, EXTRAE_FILTER="rules")
    assert {"main", "upc_put"} <= set(slices(timeline, 0))
    assert "exchange" not in slices(timeline, 0)


def test_local_accesses_are_recorded_when_asked(sandbox, drivers):
    sandbox.run(drivers / "gnu", "ring", THREADS, 2, EXTRAE_ON="1", EXTRAE_LOCAL_TRANSFERS="1")
    Ring("gnu", LOCAL).check(sandbox, "TRACE.mpits")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_profile_has_the_same_traffic(sandbox, drivers, layout):
    command = (drivers / "berkeley", "ring", THREADS, LAYOUTS[layout])
    assert sandbox.run(*command, EXTRAE_MODE="profile", EXTRAE_OUTPUT="t.html").stderr == ""
    Ring("berkeley").check(sandbox, "TRACE.mpits")


def test_a_second_run_does_not_mix_with_the_first(sandbox, drivers):
    sandbox.run(drivers / "gnu", "late", 6, 3, EXTRAE_ON="1")
    sandbox.run(drivers / "gnu", "ring", THREADS, 4, EXTRAE_ON="1")
    Ring("gnu").check(sandbox, "TRACE.mpits")


def test_the_buffer_size_decides_whether_a_thread_flushes(sandbox, drivers):
    def flushes(size):
        sandbox.run(drivers / "gnu", "many_lines", 2, 1, EXTRAE_OUTPUT="t.prv", EXTRAE_BUFFER_BYTES=size)
        return (sandbox / "t.prv").read_text().count(":40000003:1")

    assert flushes("8M") <= 2 < 20 < flushes("64K")


def test_lines_beyond_the_limit_are_reported(sandbox, drivers):
    result = sandbox.run(drivers / "gnu", "many_lines", 2, 1, EXTRAE_ON="1")
    assert result.stderr == "extrae: there is room for 24576 UPC source lines; events at others have no line\n"
    sites = rows(sandbox, "TRACE.mpits", "sites", "site", "bytes", options=("--limit", "0"))
    assert sum(size for _, size in sites) == 2 * 25000
    assert len({site for site, _ in sites} - {"(unknown)"}) == 24576


def test_control_switches_one_thread(sandbox, drivers):
    result, timeline = trace(sandbox, drivers, "control", 2)
    assert result.stderr == ""
    assert slices(timeline, 0) == ["seen", "upc_put"]
    assert slices(timeline, 1) == ["seen", "upc_put", "begun unseen", "upc_put"]
    disabled = Counter(each.thread for each in timeline.states if each.name == "Tracing Disabled")
    assert disabled[0] > disabled[1] > 0


def test_user_events_and_their_formats(sandbox, drivers):
    result, timeline = trace(sandbox, drivers, "user_events")
    assert slices(timeline, 0) == ["step", "upc_collective_exit"]
    *marks, long = [mark.text for mark in timeline.marks]
    assert marks == [
        "step: number 7 (ring.upc:1)",
        "User event 2",
        "all:    -1|2   |0xff|-1|1|-3|-4|5|1.50|2.5|z|abc|0x10|%",
        "strings: (null) (unreadable) eee",
        "writes: abc%n",
        "prose: 100% sure",
        "star: %*d",
        "wide: %999999999d",
        "cut: 50%",
    ]
    assert long.split() == ["long:", "1"]
    refused = re.findall(r"the description of the UPC event '(\w+)' is not a plain printf format", result.stderr)
    assert refused == ["writes", "prose", "star", "wide", "cut"]


def test_faulty_events_are_reported(sandbox, drivers):
    result, timeline = trace(sandbox, drivers, "faults")
    assert result.stderr.splitlines() == [
        "extrae: the GASP adapter records only UPC, so the events of another model are left out",
        "extrae: UPC events with the unknown tag 77777 are not recorded",
        "extrae: a UPC event ended that had not started, or had ended with one around it",
        "extrae: there is no tag left for UPC events; later ones share one name",
    ]
    expected = ["upc_unlock", *["function at ring.upc:3"] * 100, "(too many events)", "upc_collective_exit"]
    assert slices(timeline, 0) == expected


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_global_exit_keeps_every_threads_events(sandbox, drivers, layout):
    _, timeline = trace(sandbox, drivers, "abrupt", THREADS, LAYOUTS[layout], status=3)
    assert [slices(timeline, thread) for thread in range(THREADS)] == [
        ["upc_put", *(["upc_global_exit"] if thread == 2 else [])] for thread in range(THREADS)
    ]
    assert [each.value for each in timeline.counters if each.type == "UPC exit status"] == [3]


@pytest.mark.parametrize("processes", [1, 8, 96])
def test_many_more_threads_than_cores_sleep_while_they_wait(sandbox, drivers, processes):
    core = min(os.sched_getaffinity(0))
    result = sandbox.run("taskset", "-c", core, drivers / "gnu", "late", 96, processes, EXTRAE_OUTPUT="t.prv")
    assert (result.stderr, result.stdout.count("merged")) == ("", 1)
    waits = [tuple(map(int, each)) for each in re.findall(r"polled (\d+) (\d+)", result.stdout)]
    assert len(waits) == 96
    # Each of its seven waits backs off within 25 polls to one in 10 ms.
    assert all(polls <= 7 * 25 + microseconds / 10_000 for polls, microseconds in waits)
    pairs = rows(sandbox, "t.prv", "comm", "sender", "receiver", "bytes", options=("--limit", "0"))
    assert sorted(pairs) == [(thread + 1, (thread + 1) % 96 + 1, 8) for thread in range(96)]


def test_with_tracing_off_the_program_only_runs(sandbox, drivers):
    result = sandbox.run(drivers / "berkeley", "ring", THREADS, 2, EXTRAE_ON="0")
    assert (result.stderr, result.stdout.count("polled 0 ")) == ("", THREADS)
    assert not list(sandbox.directory.iterdir())


def test_it_compiles_with_every_tag_and_with_none(sandbox, prefix):
    adapter = prefix / "share/extrae/gasp"
    tags = re.findall(r"#ifdef (\w+)", (adapter / "events.c").read_text())
    for header in ("", "".join(f"#define {tag} {number}\n" for number, tag in enumerate(tags))):
        (sandbox / "gasp_upc.h").write_text(header)
        includes = [f"-I{each}" for each in (prefix / "include", DRIVER, ".")]
        sandbox.run("cc", *STRICT, *includes, "-fsyntax-only", adapter / "events.c", adapter / "user_events.c")
