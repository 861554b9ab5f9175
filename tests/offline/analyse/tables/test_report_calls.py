"""Traffic, sites and operations: of made-up traces, and of real MPI jobs from raw files and from their .prv."""

from pathlib import Path

import pytest
from mpi_jobs import BUILD, SOURCE, Mpi
from reports import MadeUp, pick, report, rows

POINT_TO_POINT, COLLECTIVE, ONE_SIDED = 50000001, 50000002, 50000004
SENT, RECEIVED, GROUP, SIZE, TARGET = 50100001, 50100002, 50100004, 50001000, 50001001
SEND, RECV, ISEND, BCAST, ALLTOALL, GATHERV, ALLGATHER, PUT = 1, 2, 3, 7, 11, 14, 17, 65
FUNCTION, LINE = 70000001, 80000001


def with_mpi(tasks):
    made = MadeUp(tasks)
    made.define(POINT_TO_POINT, "Point-to-point", {SEND: "Send", RECV: "Recv", ISEND: "Isend"})
    made.define(
        COLLECTIVE, "Collective", {BCAST: "Bcast", ALLTOALL: "Alltoall", GATHERV: "Gatherv", ALLGATHER: "Allgather"}
    )
    made.group(1, range(tasks))
    return made


def test_bandwidth_has_the_factor_of_its_operation(sandbox):
    made = with_mpi(4)
    for task in range(4):
        end = 1000 - task * 100
        bcast = (1000, 0) if task == 0 else (0, 1000)
        for start, call, sizes in ((0, BCAST, bcast), (2000, ALLTOALL, (4000, 4000)), (4000, ALLGATHER, (1000, 4000))):
            made.slice(task, start, start + end, COLLECTIVE, call, (SENT, sizes[0]), (RECEIVED, sizes[1]), (GROUP, 1))
    columns = ("operation", "group_size", "block_bytes", "repetitions", "min_ns", "factor", "bandwidth_mb_per_s")
    assert sorted(rows(sandbox, made.write(sandbox, 5000), "ops", *columns)) == [
        ("Allgather", 4, 1000, 1, 1000, 20, 20000),
        ("Alltoall", 4, 1000, 1, 1000, 16, 16000),
        ("Bcast", 4, 1000, 1, 1000, 4, 4000),
    ]


def test_a_collective_takes_as_long_as_its_longest_call(sandbox):
    made = with_mpi(3)
    made.group(2, [0, 2])
    # The root is through all of its calls before the other begins, and the last call has no partner.
    for task, start, lengths in ((0, 0, (5, 40, 7, 9)), (2, 1000, (10, 20, 70))):
        for turn, length in enumerate(lengths):
            begin = start + 100 * turn
            made.slice(task, begin, begin + length, COLLECTIVE, BCAST, (RECEIVED if task else SENT, 8), (GROUP, 2))
    for task in range(3):
        made.slice(task, 2000, 2010, COLLECTIVE, GATHERV, (SENT, 10 * task), (RECEIVED, 0 if task else 30), (GROUP, 1))
    table = report(sandbox, made.write(sandbox, 3000), "ops")["ops"]
    assert pick(table, "operation", "group_size", "block_bytes", "repetitions", "min_ns", "max_ns", "mean_ns") == [
        ("Bcast", 2, 8, 4, 9, 70, 32),
        ("Gatherv", 3, 10, 1, 10, 10, 10),
    ]
    assert "missing from 1 collective" in table["notes"][1]


def test_messages_find_their_calls_where_calls_touch(sandbox):
    made = with_mpi(2)
    made.define(FUNCTION, "Caller", {2: "main"})
    made.define(LINE, "Caller line", {2: "a.c:5 [src/a.c:5, app]", 3: "a.c:5 [src/a.c:5, app]", 4: "9 (b.f90, app)"})
    made.define(LINE + 1, "Caller line at level 2", {2: "start.c:1"})
    for turn, (call, line) in enumerate([(SEND, 2), (SEND, 3), (ISEND, 4)] * 3):
        begin, size = 10 * turn, 2**turn
        made.slice(0, begin, begin + 10, POINT_TO_POINT, call, (LINE + 1, 2), (FUNCTION, 2), (LINE, line))
        made.slice(1, begin, begin + 10, POINT_TO_POINT, RECV)
        made.message(0, 1, begin, begin + 10, begin + 10, size)
    made.message(0, 1, 200, 200, 210, 1000)
    tables = report(sandbox, made.write(sandbox, 300), "sites", "ops")
    assert pick(tables["sites"], "site", "function", "operation", "count", "bytes", "calls", "total_ns") == [
        ("(unknown)", None, "Recv", 0, 0, 9, 90),
        ("a.c:5", "main", "Send", 6, 3 + 24 + 192, 6, 60),
        ("b.f90:9", "main", "Isend", 3, 4 + 32 + 256, 3, 30),
        ("(unknown)", None, None, 1, 1000, 0, 0),
    ]
    sizes = {"Recv": [2**turn for turn in range(9)], "Send": [1, 2, 8, 16, 64, 128], "Isend": [4, 32, 256]}
    assert pick(tables["ops"], "operation", "block_bytes") == [(name, size) for name in sizes for size in sizes[name]]


def test_a_target_without_a_group_is_taken_as_a_rank_of_the_world(sandbox):
    made = with_mpi(3)
    made.slice(0, 0, 10, ONE_SIDED, PUT, (SIZE, 64), (TARGET, 2))
    made.slice(0, 20, 30, ONE_SIDED, PUT, (SIZE, 64), (TARGET, 7))
    table = report(sandbox, made.write(sandbox, 30), "comm")["comm"]
    assert pick(table, "sender", "receiver", "count", "bytes", "one_sided_bytes") == [(1, 3, 1, 64, 64)]
    assert "ranks of the world" in table["notes"][0]
    assert "Left out 1 one-sided call" in table["notes"][1]


def record_job(sandbox, source, ranks, *arguments):
    mpi = Mpi("openmpi").require()
    command = ("env", f"LD_PRELOAD={BUILD / 'lib/libextrae-mpi.so'}", mpi.compile(sandbox, source), *arguments)
    sandbox.run(*mpi.launcher(ranks), *command, EXTRAE_ON="1", EXTRAE_MPI_CALLER="1-2")


def tables_of_both_forms(sandbox):
    sandbox.run("extrae", "merge", ".", "-o", "t.prv")
    names = ("comm", "sites", "ops", "regions", "efficiency")
    raw, paraver = (report(sandbox, each, *names) for each in (".", "t.prv"))
    assert raw == paraver
    return raw


@pytest.mark.parametrize("arguments", [[], ["reordered world"]])
def test_one_sided_transfers_go_the_way_of_their_data(sandbox, arguments):
    source = Path(__file__).parent / "windows.c"
    record_job(sandbox, source, 4, *arguments)
    tables = tables_of_both_forms(sandbox)
    assert tables["comm"]["notes"] == []
    assert pick(tables["comm"], "sender", "receiver", "count", "bytes", "one_sided_count", "one_sided_bytes") == [
        (2, 4, 2, 28, 1, 20),
        (3, 2, 1, 12, 1, 12),
        (3, 4, 1, 8, 1, 8),
        (4, 3, 1, 4, 1, 4),
    ]

    sandbox.run("extrae", "filter", "t.prv", "--tasks", "2,3", "-o", "cut.prv")
    assert rows(sandbox, "cut.prv", "comm", "sender", "receiver", "count", "bytes") == [(2, 1, 1, 12)]

    def line_of(call):
        lines = source.read_text().split("\n")
        return f"windows.c:{next(number for number, line in enumerate(lines, 1) if call + '(' in line)}"

    traffic = {"MPI_Put": (1, 20), "MPI_Get": (1, 12), "MPI_Send": (1, 8), "MPI_Compare_and_swap": (2, 12)}
    found = [row for row in pick(tables["sites"], "site", "function", "operation", "count", "bytes") if row[3]]
    assert sorted(found) == sorted((line_of(call), "main", call, *figures) for call, figures in traffic.items())


def test_the_size_sweep_fills_the_table(sandbox):
    record_job(sandbox, SOURCE / "samples/size_sweep/size_sweep.c", 3, 16, 2)
    tables = tables_of_both_forms(sandbox)
    shapes = dict.fromkeys(["Send", "Recv", "Put", "Get"], (2, 1)) | dict.fromkeys(
        ["Bcast", "Scatter", "Gather"], (3, 3)
    )
    shapes |= {"Allgather": (3, 12), "Alltoall": (3, 9), "Reduce": (3, 1), "Allreduce": (3, 1)}
    expected = [(f"MPI_{name}", *shape, size, 2) for name, shape in shapes.items() for size in (4, 8, 16)]
    found = pick(tables["ops"], "operation", "group_size", "factor", "block_bytes", "repetitions")
    assert sorted(found) == sorted([*expected, ("MPI_Barrier", 3, 1, 0, 10 * 3 * 2)])
    for row in tables["ops"]["rows"]:
        if row["block_bytes"]:
            assert row["bandwidth_mb_per_s"] == pytest.approx(row["factor"] * row["block_bytes"] / row["min_ns"] * 1000)
    assert pick(tables["efficiency"], "scope", "threads") == [("whole run", 3), ("MPI_Init to MPI_Finalize", 3)]
