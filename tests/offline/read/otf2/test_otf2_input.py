"""Other tools' archives: what they give, beside what OTF2's Python reader sees in them."""

import json
import random
import sys
from collections import Counter

import _otf2
import otf2
import otf2_reader
import paraver_reader
import perfetto_reader
import pytest
from archives import job
from otf2 import CollectiveOp, GroupType, MetricMode, MetricType, Paradigm, RegionRole, Type, events
from reports import pick, report, rows

ANCHOR = "in/traces.otf2"
NO_ROOT = 2**32 - 1


def converted(sandbox):
    """As we write it again, with what the command said as its `remarks`."""
    result = sandbox.run("extrae", "convert", ANCHOR, "-o", "out/traces.otf2")
    archive = otf2_reader.read(sandbox / "out/traces.otf2")
    archive.remarks = result.stderr
    return archive


def spans(archive):
    return sorted((each.thread, each.name, each.begin, each.end) for each in archive.slices)


def official_spans(sandbox):
    """For archives whose locations are all ranks."""
    found, stacks = [], {}
    with otf2.reader.open(str(sandbox / ANCHOR)) as trace:
        resolution = trace.definitions.clock_properties.timer_resolution
        offset = trace.definitions.clock_properties.global_offset
        for location, event in trace.events:
            rank, time = int(location.group.name.split()[-1]), (event.time - offset) * 10**9 // resolution
            if isinstance(event, events.Enter):
                stacks.setdefault(rank, []).append(time)
            elif isinstance(event, events.Leave):
                found.append((rank, event.region.name, stacks[rank].pop(), time))
    return sorted(found)


def test_regions_have_the_names_and_times_that_the_official_reader_gives(sandbox):
    chance = random.Random(1)
    start = 7 * 10**15
    with job(sandbox, 3, "Score-P 8.4", 2_095_191_439) as made:
        for rank in range(3):
            time, stack = start + 50 * rank, []
            while stack or time < start + 10**6:
                if stack and (chance.random() < 0.5 or time >= start + 10**6):
                    made[rank].leave(time, stack.pop())
                else:
                    stack.append(made.region(chance.choice(["main", "größe", "solve(int)", "MPI_Wait"])))
                    made[rank].enter(time, stack[-1])
                time += chance.randrange(10, 5000)
        # Rank 1 numbers its regions its own way, and its clock drifts.
        local = made[1]._def_handle
        ids = _otf2.IdMap_CreateFromUint64Array([2, 0, 3, 1], False)
        _otf2.DefWriter_WriteMappingTable(local, _otf2.MAPPING_REGION, ids)
        _otf2.DefWriter_WriteClockOffset(local, start, 300, 0.0)
        _otf2.DefWriter_WriteClockOffset(local, start + 10**6, 900, 0.0)
    archive = converted(sandbox)
    assert spans(archive) == official_spans(sandbox)
    assert len(archive.slices) > 500
    assert archive.remarks == ""


def test_processes_are_tasks_in_order_of_rank_on_their_hosts(sandbox):
    with job(sandbox, 3) as made:
        pid = made.definitions.attribute("ProcessId", type=Type.UINT64)
        made[2].program_begin(0, "/opt/bin/solver", [], attributes={pid: 4242})
        made.call(made.thread(0, "OMP thread 1"), "work", 5, 9, source_file="work.c", begin_line_number=12)
        made.call(made.thread(1, "CUDA[0:7]", type=otf2.LocationType.ACCELERATOR_STREAM), "kernel", 6, 8)
    info = json.loads(sandbox.run("extrae", "info", ANCHOR, "--format", "json").stdout)
    assert pick(info["tasks"], "program", "pid", "node") == [
        ("MPI Rank 0", None, "host0"),
        ("MPI Rank 1", None, "host1"),
        ("solver", 4242, "host0"),
    ]
    archive = converted(sandbox)
    assert archive.threads == ["Master thread", "OMP thread 1", "Master thread", "CUDA[0:7]", "Master thread"]
    assert spans(archive) == [(1, "work", 5, 9), (3, "kernel", 6, 8)]
    assert (archive.regions["work"].source_file, archive.regions["work"].begin_line_number) == ("work.c", 12)
    assert {state.thread for state in archive.states} == {1}


def test_attributes_and_parameters_keep_their_types(sandbox):
    with job(sandbox) as made:
        define = made.definitions
        given = {
            define.attribute("level", type=Type.INT8): -3,
            define.attribute("rows", type=Type.UINT32): 4_000_000_000,
            define.attribute("dt", type=Type.FLOAT): 0.5,
            define.attribute("undefined", type=Type.DOUBLE): float("nan"),
            define.attribute("sql", type=Type.STRING): "select 1",
        }
        made[0].parameter_string(0, define.parameter("phase", parameter_type=otf2.ParameterType.STRING), "start")
        made[0].enter(1, made.region("query"), attributes=given)
        made[0].parameter_int(2, define.parameter("size", parameter_type=otf2.ParameterType.INT64), -7)
        made[0].leave(3, made.region("query"), attributes={define.attribute("cost", type=Type.DOUBLE): 2.25})
    sandbox.run("extrae", "convert", ANCHOR, "-o", "out/traces.otf2")
    with otf2.reader.open(str(sandbox / "out/traces.otf2")) as trace:
        written = [event for _, event in trace.events]
        found = {key.name: value for event in written for key, value in (event.attributes or {}).items()}
        assert ("phase", "start") in [(e.parameter.name, e.string) for e in written if hasattr(e, "parameter")]
    assert found == {"level": -3, "rows": 4_000_000_000, "dt": 0.5, "sql": "select 1", "size": -7, "cost": 2.25}


def test_only_counts_since_the_start_become_increases(sandbox):
    with job(sandbox, 2) as made:
        member = made.definitions.metric_member
        total = MetricMode.ACCUMULATED_START
        members = [
            member("PAPI_TOT_CYC", metric_type=MetricType.PAPI, metric_mode=total, value_type=Type.UINT64, unit="#"),
            member("energy", metric_mode=total, value_type=Type.UINT64, exponent=-3, unit="J"),
            member("retries", metric_mode=MetricMode.ACCUMULATED_LAST, value_type=Type.INT64),
            member(
                "heap", metric_mode=MetricMode.ABSOLUTE_NEXT, value_type=Type.UINT64, base=otf2.Base.BINARY, exponent=10
            ),
            member("residual", metric_mode=MetricMode.ABSOLUTE_POINT, value_type=Type.DOUBLE),
        ]
        metric = made.definitions.metric_class(members)
        for rank in 0, 1:
            made[rank].metric(0, metric, [100, 1500, 2, 1, 0.25])
            made[rank].metric(9, metric, [130, 2500, 3, 2, float("inf")])
    archive = converted(sandbox)
    seen = {}
    for counter in archive.counters:
        seen.setdefault(counter.type, [[], []])[counter.thread].append(counter.value)
    expected = {
        "PAPI_TOT_CYC": [100, 30],
        "energy": [1.5, 2.5],
        "retries": [2, 3],
        "heap": [1024, 2048],
        "residual": [0.25],
    }
    assert seen == {name: [values, values] for name, values in expected.items()}
    increases = {
        each.name for each in archive.definitions.metric_members if each.metric_mode == MetricMode.ACCUMULATED_LAST
    }
    assert increases == {"PAPI_TOT_CYC", "retries"}


def test_messages_pair_in_the_order_in_which_they_were_posted(sandbox):
    with job(sandbox, 3) as made:
        reverse = made.communicator("reverse", [2, 1, 0])
        alone = made.communicator("MPI_COMM_SELF", [], GroupType.COMM_SELF)
        with made.inside(0, "MPI_Isend", 0, 4) as sender:
            sender.mpi_isend(1, 0, reverse, 5, 999, 1)
        with made.inside(0, "MPI_Cancel", 5, 6):
            sender.mpi_request_cancelled(5, 1)
        for begin, size in (10, 100), (20, 200):
            with made.inside(0, "MPI_Send", begin, begin + 5):
                sender.mpi_send(begin + 1, 0, reverse, 5, size)
        for request in 1, 2:
            with made.inside(2, "MPI_Irecv", 2 * request, 2 * request + 1) as receiver:
                receiver.mpi_irecv_request(2 * request, request)
        for begin, request in (30, 2), (40, 1):
            with made.inside(2, "MPI_Wait", begin, begin + 5):
                receiver.mpi_irecv(begin + 4, 2, reverse, 5, 100 * request, request)
        with made.inside(1, "MPI_Sendrecv", 50, 60) as both:
            both.mpi_send(51, 0, alone, 1, 8)
            both.mpi_recv(59, 0, alone, 1, 8)
        # Another thread of the process receives for its rank.
        made[1].mpi_send(70, 0, made.world, 2, 16)
        made.thread(0, "helper").mpi_recv(80, 1, made.world, 2, 16)
        made[1].mpi_send(90, 2, made.world, 3, 1)
        made[1].mpi_send(91, 7, made.world, 3, 1)
    archive = converted(sandbox)
    assert sorted(archive.messages) == [
        (0, 3, 10, 45, 100, 5),
        (0, 3, 20, 35, 200, 5),
        (2, 1, 70, 80, 16, 2),
        (2, 2, 50, 60, 8, 1),
    ]
    assert "left out 1 message whose other end" in archive.remarks
    assert "left out 1 event of communication" in archive.remarks


def write_mpi_job(sandbox, creator="Score-P 7.1", name="{}"):
    """Rank 0 computes for 600 ns and rank 1 for 200. Then 0 sends to 1, which computes for 100 more."""
    with job(sandbox, 2, creator) as made:
        for rank in 0, 1:
            made.call(rank, name.format("MPI_Init"), 0, 100)
            made.call(rank, "compile", 100, 300 if rank else 700, paradigm=Paradigm.MPI)
        with made.inside(0, name.format("MPI_Send"), 700, 720) as sender:
            sender.mpi_send(705, 1, made.world, 0, 64)
        with made.inside(1, name.format("MPI_Recv"), 300, 750) as receiver:
            receiver.mpi_recv(745, 0, made.world, 0, 64)
        made.call(0, name.format("MPI_Barrier"), 720, 900)
        made.call(1, name.format("MPI_Barrier"), 850, 900)
        for rank in 0, 1:
            made.call(rank, name.format("MPI_Finalize"), 900, 1000)


@pytest.mark.parametrize(("creator", "name"), [("Score-P 7.1", "{}"), ("TAU", "{}() C")])
def test_states_and_the_tables_of_mpi_follow_from_the_calls(sandbox, creator, name):
    write_mpi_job(sandbox, creator, name)
    tables = report(sandbox, ANCHOR, "efficiency", "comm", "ops", "sites", "critical-path")
    assert pick(tables["efficiency"], "load_balance_percent", "parallel_efficiency_percent")[-1] == (75, 56.25)
    assert pick(tables["comm"], "sender", "receiver", "count", "bytes") == [(1, 2, 1, 64)]
    assert sorted(pick(tables["ops"], "operation", "block_bytes", "max_ns")) == [
        ("MPI_Barrier", 0, 180),
        ("MPI_Recv", 64, 450),
        ("MPI_Send", 64, 20),
    ]
    assert ("MPI_Send", 64) in pick(tables["sites"], "operation", "bytes")
    assert pick(tables["critical-path"], "thread", "end_ns", "work_ns") == [
        ("1.1.1", 700, 600),
        ("1.2.1", 750, 0),
        ("1.2.1", 850, 100),
        ("1.1.1", 900, 0),
        ("1.1.1", 1000, 0),
    ]
    sandbox.run("extrae", "convert", ANCHOR, "-o", "t.prv")
    paraver = paraver_reader.read(sandbox / "t.prv")
    assert [(event.type, event.value) for event in paraver.events if event.thread == 0 and event.value] == [
        (50000003, 31),
        (60000900, 1),
        (50000001, 1),
        (50000002, 8),
        (50000003, 32),
    ]
    assert report(sandbox, "t.prv", *tables) == tables


def test_every_output_and_the_filter_take_an_archive(sandbox):
    write_mpi_job(sandbox)
    assert sandbox.run("extrae", "check", ANCHOR).stdout.startswith("sound: 2 tasks, 2 threads, 20 events, 1 message")
    assert sandbox.run("extrae", "convert", ANCHOR, "-o", "t.pftrace", "-o", "t.html").stderr.endswith(
        "of 2 collective calls, so the tables assume all tasks and 0 bytes\n"
    )
    assert spans(perfetto_reader.read(sandbox / "t.pftrace")) == official_spans(sandbox)
    sandbox.run("extrae", "filter", ANCHOR, "--tasks", "2", "--from", "300ns", "--to", "800ns", "-o", "cut/traces.otf2")
    assert (0, "MPI_Recv", 0, 450) in spans(otf2_reader.read(sandbox / "cut/traces.otf2"))
    assert "would replace" in sandbox.run("extrae", "convert", ANCHOR, "-o", ANCHOR, status=2).stderr


def test_the_bytes_of_a_collective_count_once(sandbox):
    # By rank, as Score-P counts blocks of 8 bytes among three members with the second as the root.
    recorded = {
        "MPI_Bcast": [(0, 8), (24, 8), (0, 8)],
        "MPI_Reduce": [(8, 0), (8, 24), (8, 0)],
        "MPI_Gather": [(8, 0), (8, 24), (8, 0)],
        "MPI_Allreduce": [(24, 24)] * 3,
        "MPI_Allgather": [(24, 24)] * 3,
        "MPI_Alltoall": [(24, 24)] * 3,
        "MPI_Reduce_scatter": [(24, 24)] * 3,
        "MPI_Scan": [(24, 8), (16, 16), (8, 24)],
        "MPI_Exscan": [(16, 0), (8, 8), (0, 16)],
    }
    with job(sandbox, 4, "Score-P 8.4") as made:
        members = [3, 0, 2]
        three = made.communicator("three", members)
        for rank, task in enumerate(members):
            for turn, (name, sizes) in enumerate(recorded.items()):
                root = 1 if name in ("MPI_Bcast", "MPI_Reduce", "MPI_Gather") else NO_ROOT
                with made.inside(task, name, 10 * turn, 10 * turn + 5) as writer:
                    writer.mpi_collective_begin(10 * turn)
                    writer.mpi_collective_end(
                        10 * turn + 4, getattr(CollectiveOp, name[4:].upper()), three, root, *sizes[rank]
                    )
            with made.inside(task, "MPI_Iallreduce", 100, 101):
                writer.non_blocking_collective_request(100, 9)
            with made.inside(task, "MPI_Wait", 102, 110):
                writer.non_blocking_collective_complete(109, CollectiveOp.ALLREDUCE, three, NO_ROOT, 24, 24, 9)
    assert set(rows(sandbox, ANCHOR, "ops", "operation", "group_size", "block_bytes", "repetitions")) == {
        (name, 3, 8, 1) for name in [*recorded, "MPI_Iallreduce"]
    }
    assert {each.root for each in converted(sandbox).collectives} == {0, None}


def test_one_sided_transfers_are_traffic_with_their_targets(sandbox):
    with job(sandbox, 3) as made:
        window = made.definitions.rma_win("window", comm=made.communicator("pair", [2, 1]))
        with made.inside(1, "MPI_Put", 0, 5) as origin:
            origin.rma_put(1, window, 0, 32, 1)
        with made.inside(1, "MPI_Get", 10, 15):
            origin.rma_get(11, window, 0, 8, 2)
        with made.inside(2, "shmem_long_fadd", 20, 25, paradigm=Paradigm.SHMEM) as origin:
            origin.rma_atomic(21, window, 1, otf2.RmaAtomicType.FETCH_AND_ADD, 8, 8, 1)
    assert sorted(rows(sandbox, ANCHOR, "comm", "sender", "receiver", "count", "bytes")) == [
        (2, 3, 2, 40),
        (3, 2, 2, 16),
    ]
    assert [(each.call, each.target) for each in converted(sandbox).transfers] == [
        ("MPI_Put", 2),
        ("MPI_Get", 2),
        ("shmem_atomic_fetch_add", 1),
    ]


def test_threads_of_openmp_are_idle_outside_their_regions(sandbox):
    with job(sandbox) as made:
        worker = made.thread(0, "OMP thread 1")
        with made.inside(0, "main", 0, 200):
            for start in 10, 110:
                made[0].thread_fork(start, Paradigm.OPENMP, 2)
                for thread, done in (made[0], 20), (worker, 40):
                    with made.inside(thread, "!$omp parallel", start + 5, start + 50, region_role=RegionRole.PARALLEL):
                        barrier = {"region_role": RegionRole.IMPLICIT_BARRIER, "paradigm": Paradigm.OPENMP}
                        made.call(thread, "!$omp implicit barrier", start + done, start + 50, **barrier)
                made[0].thread_join(start + 50, Paradigm.OPENMP)
            made[0].buffer_flush(170, 180)
    lengths = Counter()
    for state in converted(sandbox).states:
        lengths[state.thread, state.name] += state.end - state.begin
    assert lengths == {
        (0, "Running"): 130,
        (0, "Synchronization"): 60,
        (0, "I/O"): 10,
        (1, "Not created"): 15,
        (1, "Running"): 70,
        (1, "Synchronization"): 20,
        (1, "Idle"): 55,
    }


def test_calling_contexts_are_regions_and_samples(sandbox):
    with job(sandbox) as made:
        main = made.definitions.calling_context(made.region("main"), None, None)
        leaf = made.definitions.calling_context(made.region("leaf"), None, main)
        timer = made.definitions.interrupt_generator("timer", period=1)
        made[0].calling_context_enter(0, main, 1)
        made[0].calling_context_sample(5, leaf, 2, timer)
        made[0].calling_context_leave(9, main)
    sandbox.run("extrae", "convert", ANCHOR, "-o", "t.prv")
    paraver = paraver_reader.read(sandbox / "t.prv")
    assert [(event.type, paraver.labels[event.type, event.value]) for event in paraver.events] == [
        (60000900, "main"),
        (30000000, "leaf"),
        (30000001, "main"),
        (60000900, "End"),
    ]


def test_regions_that_do_not_nest_are_repaired_and_not_measured(sandbox):
    with job(sandbox) as made:
        made[0].leave(0, made.region("stray"))
        with made.inside(0, "outer", 1, 5) as writer:
            writer.enter(2, made.region("abandoned"))
        writer.enter(7, made.region("last"))
    archive = converted(sandbox)
    assert spans(archive) == [(0, "abandoned", 2, 5), (0, "last", 7, 7), (0, "outer", 1, 5)]
    assert "left out 1 end with no beginning" in archive.remarks
    assert dict(rows(sandbox, ANCHOR, "regions", "region", "max_ns")) == {"outer": 4, "abandoned": None, "last": None}


def test_text_that_is_not_utf8_is_escaped(sandbox):
    with job(sandbox) as made:
        made.call(0, "caf?", 0, 1)
    definitions = sandbox / "in/traces.def"
    definitions.write_bytes(definitions.read_bytes().replace(b"caf?", b"caf\xe9"))
    assert rows(sandbox, ANCHOR, "regions", "region") == [("caf\\xe9",)]


def test_many_locations_need_few_descriptors(sandbox):
    sandbox.run(
        "bash",
        "-c",
        f"""(echo '#Paraver (01/01/2026 at 00:00):9_ns:0:1:1(1500:0)'
        for thread in $(seq 1500); do echo 1:0:1:1:$thread:0:9:1; done) >t.prv; extrae convert t.prv -o {ANCHOR}""",
    )
    assert "1500 threads" in sandbox.run("bash", "-c", f"ulimit -n 20; extrae check {ANCHOR}").stdout


def write_long_job(sandbox, calls):
    """Rank 1 is location 0."""
    with job(sandbox, 2, "Score-P 8.4") as made:
        made.call(0, "whole", 0, 10 * calls)
        for turn in range(calls):
            made.call(1, "step", 10 * turn, 10 * turn + 3)


@pytest.mark.parametrize(("calls", "sizes"), [(4, range(1, 110)), (25_000, (2**18 - 3, 2**18, 2**18 + 9, 530_001))])
def test_a_cut_file_gives_the_events_before_the_cut(sandbox, calls, sizes):
    write_long_job(sandbox, calls)
    path = sandbox / "in/traces/0.evt"
    whole = path.read_bytes()
    for size in sizes:
        path.write_bytes(whole[:size])
        result = sandbox.run("extrae", "report", ANCHOR, "--table", "regions", "--format", "json")
        assert "in/traces/0.evt" in result.stderr
        assert all(line.startswith("extrae: ") for line in result.stderr.splitlines())
        found = {row["region"]: row for row in json.loads(result.stdout)["regions"]["rows"]}
        assert found.pop("whole")["max_ns"] == 10 * calls
        step = found.pop("step", {"calls": 0, "max_ns": None})
        assert not found
        assert step["max_ns"] in (3, None)
        assert abs(step["calls"] - calls * size / len(whole)) <= 2
    assert sandbox.run("extrae", "check", ANCHOR, status=1).stdout.startswith("damaged")


@pytest.mark.parametrize("damage", ["missing", "empty", "half", "overwritten"])
@pytest.mark.parametrize("name", ["traces.otf2", "traces.def", "traces/0.def", "traces/0.evt"])
def test_damage_names_its_file(sandbox, name, damage):
    write_long_job(sandbox, 20)
    path = sandbox / "in" / name
    whole = path.read_bytes()
    path.unlink()
    if damage != "missing":
        path.write_bytes(
            {"empty": b"", "half": whole[: len(whole) // 2], "overwritten": b"\x7f" * 9 + whole[9:]}[damage]
        )
    result = sandbox.run("extrae", "check", ANCHOR, status=1)
    assert f"in/{name}" in result.stderr
    assert all(line.startswith("extrae: ") for line in result.stderr.splitlines())
    if "/" in name:
        assert ("whole", 200) in rows(sandbox, ANCHOR, "regions", "region", "max_ns")


def test_a_wrong_time_ends_its_location(sandbox):
    write_long_job(sandbox, 20)
    path = sandbox / "in/traces/0.evt"
    whole = path.read_bytes()
    for wrong in 7, 2**50:
        path.write_bytes(
            whole.replace(b"\5" + (100).to_bytes(8, sys.byteorder), b"\5" + wrong.to_bytes(8, sys.byteorder))
        )
        assert "in/traces/0.evt" in sandbox.run("extrae", "check", ANCHOR, status=1).stderr
        assert rows(sandbox, ANCHOR, "regions", "region", "calls") == [("whole", 1), ("step", 10)]


def test_a_users_region_with_the_name_of_a_call_stays_a_region(sandbox):
    names = ["MPI_Send", "mpi_init", "shmem_setup"]
    with job(sandbox, 1, "Score-P 8.4") as made:
        for index, name in enumerate(names):
            made.call(0, name, 10 * index, 10 * index + 5, paradigm=Paradigm.USER)
    found = report(sandbox, ANCHOR, "regions")["regions"]["rows"]
    assert {row["region"]: row["type"] for row in found} == dict.fromkeys(names, "Region")
    assert "are ignored" in sandbox.run("extrae", "report", ANCHOR, "--counters", "1").stderr
