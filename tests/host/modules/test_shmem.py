"""Real OpenSHMEM programs under Open MPI's oshrun, on shared memory and loopback only."""

import csv
import re
import shutil
from collections import Counter
from pathlib import Path

import otf2
import otf2_reader
import paraver_reader
import perfetto_reader
import pytest
from conftest import Sandbox
from mpi_jobs import BUILD, SOURCE, values

pytestmark = pytest.mark.skipif(not shutil.which("oshcc"), reason="Open MPI's oshcc is not installed")

MODULE = BUILD / "lib/libextrae-shmem.so"
SWEEP = SOURCE / "samples/shmem_sweep/shmem_sweep.c"
# With its memory patcher, Open MPI 4.1 crashes in shmem_finalize, also when nothing traces it.
LAUNCHER = (
    "oshrun --allow-run-as-root --oversubscribe --bind-to none --mca btl self,vader --mca oob_tcp_if_include lo"
    " --mca mpi_yield_when_idle 1 --mca memory ^patcher -x UCX_TLS=self,sm -np"
)
# What access_pe does: the call, the bytes sent and the bytes received.
ACCESSES = [
    ("put", 32, 0),
    ("put_nbi", 16, 0),
    ("iput", 24, 0),
    ("p", 8, 0),
    ("p", 16, 0),
    ("g", 0, 8),
    ("g", 0, 16),
    ("iget", 0, 24),
    ("get", 0, 0),
    ("get_nbi", 0, 16),
    ("atomic_set", 8, 0),
    ("atomic_inc", 8, 0),
    ("atomic_fetch_add", 8, 8),
    ("atomic_compare_swap", 16, 8),
    ("atomic_fetch", 0, 8),
]
EVERY_KIND_TRAFFIC = {(1, 3): (9, 136), (3, 1): (8, 88)}
TWO_PUTS = {(1, 2): (1, 8), (2, 1): (1, 16)}


def launcher(pes):
    return [*LAUNCHER.split(), pes]


def table(place, trace, name):
    return list(
        csv.DictReader(place.run("extrae", "report", trace, "--table", name, "--format", "csv").stdout.splitlines())
    )


def traffic(place, trace):
    rows = table(place, trace, "comm")
    return {(int(row["sender"]), int(row["receiver"])): (int(row["count"]), int(row["bytes"])) for row in rows}


def operations(place, trace):
    rows = table(place, trace, "ops")
    return {
        (row["operation"], int(row["group_size"]), int(row["block_bytes"])): int(row["repetitions"]) for row in rows
    }


def calls(trace, thread):
    return [trace.labels[52000000, value].removeprefix("shmem_") for value in values(trace, thread, 52000000) if value]


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    place = Sandbox(tmp_path_factory.mktemp("shmem"))
    place.run("oshcc", "-g", Path(__file__).parent / "shmem/scenarios.c", "-o", "program")
    return place / "program"


@pytest.fixture(scope="module")
def run(program, tmp_path_factory):
    place = Sandbox(tmp_path_factory.mktemp("every_kind"))
    place.run(*launcher(4), "env", f"LD_PRELOAD={MODULE}", "EXTRAE_ON=1", program, "every_kind")
    outputs = [word for extension in ("prv", "otf2", "pftrace", "html") for word in ("-o", f"t.{extension}")]
    assert place.run("extrae", "merge", "TRACE.mpits", *outputs).stderr == ""
    return place


@pytest.mark.parametrize("pes", [2, 4])
def test_the_sweeps_traffic_is_exactly_in_the_report(sandbox, pes):
    sandbox.run("oshcc", "-g", SWEEP, "-o", "sweep")
    result = sandbox.run("extrae", "run", "--with", "shmem", "-o", "t.prv", "--", *launcher(pes), "./sweep", 16, 2)
    assert "warning" not in result.stderr
    paraver_reader.read(sandbox / "t.prv")
    sizes = (4, 8, 16)
    expected = Counter()
    for pe in range(pes):
        expected.update([(pe + 1, (pe + 1) % pes + 1), ((pe + 1) % pes + 1, pe + 1)])
    assert traffic(sandbox, "t.prv") == {pair: (6 * ways, 56 * ways) for pair, ways in expected.items()}
    assert operations(sandbox, "t.prv") == {
        ("shmem_barrier_all", pes, 0): 36,
        **{(f"shmem_{call}", 2, size): 2 * pes for call in ("put", "get") for size in sizes},
        **{
            (f"shmem_{call}", pes, size): 2
            for call in ("broadcast", "fcollect", "alltoall", "sum_to_all")
            for size in sizes
        },
    }
    line = next(number for number, text in enumerate(SWEEP.read_text().splitlines(), 1) if "shmem_putmem" in text)
    (put,) = [row for row in table(sandbox, "t.prv", "sites") if row["operation"] == "shmem_put"]
    assert (put["site"], put["function"], int(put["bytes"])) == (f"shmem_sweep.c:{line}", "perform", 56 * pes)
    scopes = [(row["scope"], int(row["threads"])) for row in table(sandbox, "t.prv", "efficiency")]
    assert scopes == [("whole run", pes), ("shmem_init to shmem_finalize", pes)]


@pytest.mark.parametrize("trace", ["TRACE.mpits", "t.prv"])
def test_atomics_count_each_way_and_active_sets_are_groups(run, trace):
    assert traffic(run, trace) == EVERY_KIND_TRAFFIC
    assert operations(run, trace) == {
        **{(f"shmem_{call}", 2, received or sent): 1 for call, sent, received in ACCESSES},
        ("shmem_barrier_all", 4, 0): 3,
        ("shmem_broadcast", 2, 24): 1,
        ("shmem_max_to_all", 3, 16): 1,
        ("shmem_collect", 4, 16): 1,
    }


def test_a_profile_has_the_tables_of_a_trace(sandbox, program, run):
    settings = (f"LD_PRELOAD={MODULE}", "EXTRAE_ON=1", "EXTRAE_MODE=profile")
    sandbox.run(*launcher(4), "env", *settings, program, "every_kind")
    assert traffic(sandbox, ".") == EVERY_KIND_TRAFFIC
    # In a profile each size of a collect's blocks has a row.
    expected = operations(run, "t.prv") | {("shmem_collect", 4, 8): 1, ("shmem_collect", 4, 24): 1}
    del expected["shmem_collect", 4, 16]
    assert operations(sandbox, ".") == expected
    for name, columns in {
        "summary": ("tasks", "events", "messages", "bytes"),
        "sites": ("site", "function", "operation", "count", "bytes", "buffer_bytes", "calls"),
        "efficiency": ("scope", "threads"),
    }.items():
        profile, raw, paraver = (
            sorted([row[column] for column in columns] for row in table(place, trace, name))
            for place, trace in ((sandbox, "."), (run, "TRACE.mpits"), (run, "t.prv"))
        )
        assert profile == raw == paraver


@pytest.mark.parametrize("trace", ["TRACE.mpits", "t.prv"])
def test_a_cut_to_some_pes_keeps_the_traffic_among_them(run, trace):
    run.run("extrae", "filter", trace, "--tasks", "1,3,4", "-o", "cut.prv")
    assert traffic(run, "cut.prv") == {(1, 2): EVERY_KIND_TRAFFIC[1, 3], (2, 1): EVERY_KIND_TRAFFIC[3, 1]}
    said = run.run("extrae", "filter", trace, "--tasks", "1,2,4", "-o", "cut.prv").stderr
    assert "dropped 15 one-sided transfers with other tasks" in said
    assert traffic(run, "cut.prv") == {}


def test_only_the_programs_own_calls_are_recorded(run):
    trace = paraver_reader.read(run / "t.prv")
    collectives = "barrier_all broadcast barrier_all max_to_all barrier_all collect finalize"
    assert " ".join(calls(trace, 1)) == f"init test wait_until set_lock clear_lock {collectives}"
    assert values(trace, 1, 50000304) == [3]
    assert len(values(trace, 1, 50100002)) == len(values(trace, 1, 50100001)) - 1  # a collect's is not known
    assert "put" not in calls(trace, 3)
    states = {row["label"] for row in table(run, "t.prv", "states")}
    assert states >= {"Remote memory access", "Atomic memory operation", "Distributed locking", "Synchronization"}


def test_otf2_has_rma_records_of_the_right_paradigm(run):
    archive = otf2_reader.read(run / "t.otf2")
    assert archive.transfers == [(0, f"shmem_{call}", "OpenSHMEM world", 2, *sizes) for call, *sizes in ACCESSES]
    assert {window.comm.group.paradigm for window in archive.definitions.rma_wins} == {otf2.Paradigm.SHMEM}
    region = archive.regions["shmem_put"]
    assert (region.paradigm, region.region_role) == (otf2.Paradigm.SHMEM, otf2.RegionRole.RMA)
    broadcasts = [each for each in archive.collectives if each.call == "shmem_broadcast"]
    assert sorted((each.thread, each.root, each.sent, each.received) for each in broadcasts) == [
        (1, 3, 0, 24),
        (3, 3, 24, 0),
    ]
    kinds = Counter(re.findall(r"^RMA_(PUT|GET|ATOMIC) ", run.run("otf2-print", "t.otf2").stdout, re.MULTILINE))
    assert kinds == {"PUT": 5, "GET": 5, "ATOMIC": 5}


def test_perfetto_has_target_and_size(run):
    trace = perfetto_reader.read(run / "t.pftrace")
    (index,) = [index for index, each in enumerate(trace.slices) if each.name == "shmem_iput"]
    assert trace.slices[index].type == "OpenSHMEM"
    assert trace.arguments[index].items() >= {"bytes": 24, "target": 2}.items()


def test_a_filtered_recording_keeps_its_transfers(run):
    run.run("extrae", "filter", "TRACE.mpits", "--tasks", "1,3", "-o", "cut.otf2")
    assert [each.call for each in otf2_reader.read(run / "cut.otf2").transfers] == [
        f"shmem_{each[0]}" for each in ACCESSES
    ]


def test_the_pes_write_one_trace_with_local_transfers_when_asked(sandbox, program):
    settings = (f"LD_PRELOAD={MODULE}", "EXTRAE_OUTPUT=t.prv", "EXTRAE_LOCAL_TRANSFERS=1")
    sandbox.run(*launcher(2), "env", *settings, program, "no_finalize")
    assert traffic(sandbox, "t.prv") == TWO_PUTS | {(1, 1): (1, 40), (2, 2): (1, 40)}


@pytest.mark.parametrize("scenario", ["failure", "global_exit"])
def test_a_pe_that_fails_ends_the_job_and_leaves_a_trace(sandbox, program, scenario):
    command = ("extrae", "run", "--with", "shmem", "-o", "t.prv", "--", *launcher(2), program, scenario)
    sandbox.run(*command, status=3, timeout=60)
    assert traffic(sandbox, "t.prv") == TWO_PUTS


@pytest.mark.parametrize("scenario", ["with_mpi", "with_mpi_unstarted"])
def test_it_combines_with_mpi(sandbox, program, scenario):
    command = ("extrae", "run", "--with", "mpi,shmem", "-o", "t.prv", "-o", "t.otf2", "--", *launcher(2), program)
    assert "warning" not in sandbox.run(*command, scenario).stderr
    assert traffic(sandbox, "t.prv") == {(1, 2): (2, 32), (2, 1): (1, 16)}
    archive = otf2_reader.read(sandbox / "t.otf2")
    assert (len(archive.messages), len(archive.transfers)) == (1, 2)
    assert {each.call for each in archive.collectives} == {"shmem_barrier_all", "MPI_Barrier"}


def test_every_function_of_the_library_that_communicates_is_wrapped(sandbox, program):
    def exported(library, prefix=""):
        return set(
            re.findall(
                rf" {prefix}(shmem_\w+)$", sandbox.run("nm", "-D", "--defined-only", library).stdout, re.MULTILINE
            )
        )

    library = re.search(r"=> (\S+liboshmem\S+)", sandbox.run("ldd", program).stdout)[1]
    queries = r"shmem_(my_pe|n_pes|ptr|query_thread|info_\w+|\w+_accessible|\w+_cache_\w*inv|udcflush\w*)"
    theirs = {name for name in exported(library, "p") if not re.fullmatch(queries + r"|\w+_f|\w+_", name)}
    assert len(theirs) > 700
    assert theirs - exported(MODULE) == set()
