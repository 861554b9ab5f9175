"""The MPI module, under each MPI that is installed."""

import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import paraver_reader
import pytest
from conftest import Sandbox
from mpi_jobs import BUILD, LAUNCHERS, SOURCE, Mpi, arrows, calls, values

PROGRAMS = Path(__file__).parent / "mpi"
MODULE = BUILD / "lib/libextrae-mpi.so"
WITH_RUNTIME = (f"-I{SOURCE}/include", f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib")
under_one_mpi = pytest.mark.parametrize("mpi", ["openmpi"], indirect=True)


@pytest.fixture(scope="module", params=LAUNCHERS)
def mpi(request):
    return Mpi(request.param).require()


@pytest.fixture(scope="module")
def scenarios(mpi, tmp_path_factory):
    place = Sandbox(tmp_path_factory.mktemp("mpi"))
    return mpi.compile(place, PROGRAMS / "scenarios.c", *WITH_RUNTIME, "-w", "-lextrae", "-pthread")


def traced(sandbox, mpi, *command, **variables):
    run = ("extrae", "run", "--with", "mpi", "-o", "out.prv", "--")
    result = sandbox.run(*run, *mpi.launcher(2), *command, **variables)
    assert re.findall(r"^extrae: (?!info).*", result.stderr, re.MULTILINE) == []
    return paraver_reader.read(sandbox / "out.prv")


def test_every_kind_of_message_gets_its_arrow(sandbox, mpi, scenarios):
    trace = traced(sandbox, mpi, scenarios, "messages")
    sizes = {1: [1], 3: [1, 2], 4: [1, 2], 5: [5], 6: [6], 7: [7, 8] * 2, 8: [1, 2], 10: [1, 2, 3], 11: [11], 12: [12]}
    sizes[9] = range(1, 61)
    assert arrows(trace) == Counter([(0, 1, tag, size) for tag in sizes for size in sizes[tag]] + [(1, 0, 12, 12)])
    for tag in (3, 4, 8):
        first, second = sorted((message for message in trace.messages if message.tag == tag), key=lambda m: m.sent)
        assert (first.size, second.size) == (1, 2)
        assert second.received < first.received


def test_a_receive_that_is_only_asked_about_counts_once_and_a_failed_send_never(sandbox, mpi, scenarios):
    assert arrows(traced(sandbox, mpi, scenarios, "peek")) == {(0, 1, 1, size): 1 for size in (1, 2, 3)}


@under_one_mpi
def test_ends_that_cannot_belong_together_are_reported(sandbox, mpi, scenarios):
    run = ("extrae", "run", "--with", "mpi", "--", *mpi.launcher(2), scenarios, "in_flight")
    assert "3 MPI messages whose two ends differ in size" in sandbox.run(*run, EXTRAE_CONTROL_GLOPS="2-5").stderr


def test_run_refuses_to_be_a_rank(sandbox, mpi, scenarios):
    result = sandbox.run(*mpi.launcher(2), "extrae", "run", "--with", "mpi", "--", scenarios, "steps", status=2)
    assert "put the launcher inside" in result.stderr
    assert list(sandbox.directory.iterdir()) == []


def test_collectives_windows_and_files_carry_sizes(sandbox, mpi, scenarios):
    trace = traced(sandbox, mpi, scenarios, "sizes")
    assert [values(trace, rank, 50100001) for rank in (0, 1)] == [[8, 0, 0, 4, 8, 4], [8, 12, 16, 12, 8, 4]]
    assert [values(trace, rank, 50100002) for rank in (0, 1)] == [[8, 12, 16, 16, 16, 8], [8, 0, 0, 0, 16, 8]]
    assert [values(trace, rank, 50100003) for rank in (0, 1)] == [[1, 1], [1]]
    assert [values(trace, 0, number) for number in (50001000, 50001001, 50001003, 50000110)] == [[20], [1], [2], [24]]
    # What MPI calls for its own file access is left out.
    assert calls(trace, 0)[-5:] == ["Win_free", "File_open", "File_write_at_all", "File_close", "Finalize"]


def test_failed_polls_are_counted(sandbox, mpi, scenarios):
    trace = traced(sandbox, mpi, scenarios, "polls")
    assert calls(trace, 0) == ["Init", "Comm_rank", "Irecv", "Barrier", "Send", "Wait", "Finalize"]
    assert (values(trace, 0, 50000304), values(trace, 0, 50000300)) == ([500], [300])


def test_threads_call_at_once(sandbox, mpi, scenarios):
    trace = traced(sandbox, mpi, scenarios, "threads")
    expected = {(tag, size): 2 for tag in range(3) for size in range(1, 26)}
    assert Counter((message.tag, message.size) for message in trace.messages) == expected
    assert len({(message.sender, message.receiver) for message in trace.messages}) == 6


@pytest.mark.parametrize("binding", [77, 90, 8])
def test_fortran_calls_are_recorded_once(sandbox, mpi, binding):
    if not shutil.which("gfortran"):
        pytest.skip("there is no gfortran")
    program = mpi.compile(sandbox, PROGRAMS / "exchange.F90", f"-DBINDING={binding}")
    trace = traced(sandbox, mpi, program)
    assert calls(trace, 1) == ["Init", "Comm_rank", "Irecv", "Isend", "Waitall", "Allgatherv", "Finalize"]
    assert arrows(trace) == {(0, 1, 7, 12): 1, (1, 0, 7, 12): 1}


@under_one_mpi
def test_the_bits_switch_calls_callers_and_counters(sandbox, mpi, scenarios):
    variables = {"EXTRAE_MPI_CALLER": "1", "EXTRAE_MPI_COUNTERS_ON": "1", "EXTRAE_MPI_COMM_CALLS": "0"}
    trace = traced(sandbox, mpi, scenarios, "options", **variables)
    assert sorted(message.tag for message in trace.messages) == [1, 1, 2, 2]
    assert calls(trace, 0) == ["Init", "Sendrecv", "Sendrecv", "Finalize"]
    events = [event for event in trace.events if event.thread == 0 and event.value != 0]
    for companion in (70000001, 2000):
        times = {event.time for event in events if event.type == companion}
        assert [event.time in times for event in events if event.type == 50000001] == [False, True]


@under_one_mpi
def test_burst_mode_keeps_long_computations_and_totals(sandbox, mpi, scenarios):
    trace = traced(sandbox, mpi, scenarios, "bursts", EXTRAE_MPI_STATISTICS="1")
    assert calls(trace, 0) == ["Init", "Comm_rank", "Sendrecv", "Finalize"]
    assert arrows(trace) == {(0, 1, 2, 10): 1, (1, 0, 2, 10): 1}
    assert [sum(values(trace, 0, 54000000 + index)) for index in range(4)] == [40, 200, 200, 1]
    times = [event.time for event in trace.events if (event.thread, event.type) == (0, 40000015)]
    bursts = list(zip(times[::2], times[1::2], strict=True))
    assert max(end - begin for begin, end in bursts) >= 149_000_000
    assert (0, *bursts[-1], 1) in trace.states


@under_one_mpi
def test_recording_can_be_limited_to_some_collectives_or_tasks(sandbox, mpi, scenarios):
    trace = traced(sandbox, mpi, scenarios, "steps", EXTRAE_CONTROL_GLOPS="1-3")
    assert sorted(message.tag for message in trace.messages) == [1, 1, 2, 2]
    trace = traced(sandbox, mpi, scenarios, "one_task")
    assert ["Barrier" in calls(trace, rank) for rank in (0, 1)] == [False, True]


def test_preloaded_ranks_are_one_run_and_write_one_trace(sandbox, mpi, scenarios):
    variables = {"EXTRAE_OUTPUT": "out.prv", "EXTRAE_OVERWRITE": "0", "EXTRAE_SKIP_AUTO_LIBRARY_INITIALIZE": "1"}
    sandbox.run(*mpi.launcher(2), "env", f"LD_PRELOAD={MODULE}", scenarios, "steps", **variables)
    assert [path.name for path in sandbox.directory.glob("*.prv")] == ["out.prv"]
    trace = paraver_reader.read(sandbox / "out.prv")
    assert len(trace.messages) == 10
    assert [values(trace, rank, 1000) for rank in (0, 1)] == [[2], [2]]
    assert sandbox.run("extrae", "dump", ".").stdout.count("clock_offset") == 4


@under_one_mpi
def test_the_live_log_agrees_with_libompitrace(sandbox, mpi, scenarios):
    def lines(library):
        command = (*mpi.launcher(2), "env", f"LD_PRELOAD={library}", scenarios, "sizes")
        log = sandbox.run(*command, EXTRAE_MPI_LOG="1", EXTRAE_ON="0").stderr
        found = re.findall(r"^MPI_(?:ALLREDUCE|BCAST|REDUCE)\[.*", log, re.MULTILINE)
        return sorted(re.sub(r"(buf|buffer) [0-9a-f]+", r"\1", line) for line in found)

    theirs = lines(sandbox.run("mpicc.openmpi", "-print-file-name=libompitrace.so").stdout.strip())
    assert len(theirs) == 6
    assert lines(MODULE) == theirs


def test_an_mpi_that_is_opened_late_and_privately_is_traced(sandbox, mpi):
    (sandbox / "late.c").write_text("#include <mpi.h>\nvoid go(void) { MPI_Init(0, 0); MPI_Finalize(); }")
    plugin = mpi.compile(sandbox, sandbox / "late.c", "-shared", "-fPIC")
    trace = traced(sandbox, mpi, sys.executable, "-c", f"import ctypes; ctypes.CDLL('{plugin}').go()")
    assert calls(trace, 1) == ["Init", "Finalize"]


@under_one_mpi
def test_an_unknown_mpi_runs_on_with_one_warning(sandbox, mpi):
    (sandbox / "stub.c").write_text("int MPI_Init() { return 0; } int MPI_Barrier(int comm) { return comm + 1; }")
    (sandbox / "main.c").write_text(
        "int MPI_Init(), MPI_Barrier(int); int main() { MPI_Init(); return MPI_Barrier(6); }"
    )
    sandbox.run("cc", "-shared", "-fPIC", "stub.c", "-o", "stub.so")
    sandbox.run("cc", "main.c", "./stub.so")
    result = sandbox.run("./a.out", status=7, LD_PRELOAD=str(MODULE), EXTRAE_ON="1")
    assert len(result.stderr.splitlines()) == 1
    assert "neither Open MPI nor MPICH" in result.stderr


@under_one_mpi
def test_other_programs_load_no_mpi_and_record_nothing(sandbox, mpi):
    maps = sandbox.run("cat", "/proc/self/maps", LD_PRELOAD=str(MODULE), EXTRAE_ON="1").stdout
    assert "libextrae-mpi" in maps
    assert "/libmpi" not in maps
    assert list(sandbox.directory.iterdir()) == []


def test_the_table_agrees_with_the_header(sandbox, mpi):
    """Arguments are found by position, so no compiler checks this."""
    (sandbox / "header.c").write_text("#include <mpi.h>")
    header = sandbox.run(f"mpicc.{mpi.name}", "-E", "header.c").stdout
    prototypes = dict(re.findall(r"\bint\s+MPI_(\w+)\s*\(([^)]*)\)", header))
    rows = re.findall(r'^  X\((\w+), .*"(.*)"\)', (SOURCE / "src/modules/mpi/call_table.h").read_text(), re.MULTILINE)
    assert len(rows) > 140
    types = {
        r"(send|recv|origin_|result_|out)?counts?|dest|source|root|(send)?tag|target_rank|flag|index|indices": "int",
        r".*(send|recv|data)types?": "MPI_Datatype",
        r"(new)?comm": "MPI_Comm",
        r"(new)?win": "MPI_Win",
        r"requests?": "MPI_Request",
        r"status(es)?": "MPI_Status",
        r"message": "MPI_Message",
        r"op": "MPI_Op",
        r".*buf|.*_addr": "void",
    }
    for name, parameters in rows:
        declared = [text for text in prototypes[name].split(",") if text.strip() != "void"]
        for parameter, declaration in zip(parameters.split(), declared, strict=True):
            expected = [kind for pattern, kind in types.items() if re.fullmatch(pattern, parameter)]
            assert all(re.search(rf"\b{kind}\b", declaration) for kind in expected), (name, parameter)


@under_one_mpi
def test_a_real_clock_offset_is_measured(sandbox, mpi, scenarios):
    shifted = ("unshare", "--time", "--monotonic", "1000", "--fork")
    if subprocess.run([*shifted, "true"], capture_output=True, check=False).returncode != 0:
        pytest.skip("time namespaces are not allowed here")
    rank = ("env", "EXTRAE_ON=1", f"LD_PRELOAD={MODULE}", scenarios, "steps")
    sandbox.run(*mpi.launcher(1), *rank, ":", "-np", 1, *shifted, *rank)
    found = re.findall(r"offset_ns=(-?\d+) error_ns=([1-9]\d*)", sandbox.run("extrae", "dump", ".").stdout)
    assert [abs(int(offset) + 10**12) <= int(error) for offset, error in found] == [True, True]
