"""The MPI module, under each MPI that is installed."""

import json
import os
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
under_mpi_4 = pytest.mark.parametrize("mpi", ["mpich"], indirect=True)


@pytest.fixture(scope="module", params=LAUNCHERS)
def mpi(request):
    return Mpi(request.param).require()


@pytest.fixture(scope="module")
def scenarios(mpi, tmp_path_factory):
    place = Sandbox(tmp_path_factory.mktemp("mpi"))
    return mpi.compile(place, PROGRAMS / "scenarios.c", *WITH_RUNTIME, "-w", "-lextrae", "-pthread")


@pytest.fixture(scope="module")
def newer_calls(mpi, tmp_path_factory):
    return mpi.compile(Sandbox(tmp_path_factory.mktemp("mpi")), PROGRAMS / "newer_calls.c", "-w")


def host_of_plugin(sandbox, mpi, mode, *options):
    """The command of a program that has no MPI until it opens a plugin."""
    (sandbox / "late.c").write_text("#include <mpi.h>\nvoid go(void) { MPI_Init(0, 0); MPI_Finalize(); }")
    plugin = mpi.compile(sandbox, sandbox / "late.c", "-shared", "-fPIC", *options)
    opening = f'dlopen("{plugin}", RTLD_NOW | {mode})'
    (sandbox / "host.c").write_text(f'#include <dlfcn.h>\nint main() {{ ((void (*)())dlsym({opening}, "go"))(); }}')
    sandbox.run("cc", "host.c", "-o", "host", "-ldl")
    return sandbox / "host"


def table(sandbox, name, source="out.prv"):
    return json.loads(sandbox.run("extrae", "report", source, "--table", name, "--format", "json").stdout)[name]["rows"]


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


def test_a_message_in_flight_across_a_pause_shifts_no_arrow(sandbox, mpi, scenarios):
    # Ends of different sizes would also be a warning.
    trace = traced(sandbox, mpi, scenarios, "pause_in_flight")
    assert arrows(trace) == {(0, 1, 1, size): 1 for size in (1, 8, 11, 12, 14)}


@under_one_mpi
def test_nor_does_one_in_flight_when_a_range_of_collectives_begins(sandbox, mpi, scenarios):
    trace = traced(sandbox, mpi, scenarios, "in_flight", EXTRAE_CONTROL_GLOPS="2-5")
    assert arrows(trace) == {(0, 1, 1, size): 1 for size in (3, 4)}


@under_one_mpi
def test_nor_do_ends_that_a_circular_buffer_lost(sandbox, mpi, scenarios):
    variables = {"EXTRAE_CIRCULAR_BUFFER": "1", "EXTRAE_BUFFER_BYTES": "64K"}
    run = ("extrae", "run", "--with", "mpi", "-o", "out.prv", "--", *mpi.launcher(2), scenarios, "many")
    assert "differ in size" not in sandbox.run(*run, **variables).stderr
    sizes = [message.size for message in paraver_reader.read(sandbox / "out.prv").messages]
    assert 100 < len(sizes) < 9000
    assert sizes == [1 + step % 251 for step in range(9000 - len(sizes), 9000)]


@under_one_mpi
def test_messages_whose_first_and_last_ends_are_both_lost_get_no_arrows(sandbox, mpi, scenarios):
    variables = {"EXTRAE_CIRCULAR_BUFFER": "1", "EXTRAE_BUFFER_BYTES": "64K"}
    run = ("extrae", "run", "--with", "mpi", "-o", "out.prv", "--", *mpi.launcher(2), scenarios, "many_and_die")
    assert "cannot be paired" in sandbox.run(*run, status=3, **variables).stderr
    assert paraver_reader.read(sandbox / "out.prv").messages == []


def test_persistent_collectives_and_one_sided_requests_carry_sizes(sandbox, mpi, newer_calls):
    trace = traced(sandbox, mpi, newer_calls, "requests")
    assert " ".join(calls(trace, 0)[2:-1]) == (
        "Allreduce_init Bcast_init Start Wait Startall Waitall Request_free Request_free"
        " Win_allocate Win_lock_all Rput Rget Raccumulate Rget_accumulate Waitall Win_unlock_all Win_free"
    )
    assert [values(trace, rank, 50100001) for rank in (0, 1)] == [[8, 8], [8, 20]]
    assert [values(trace, rank, 50100002) for rank in (0, 1)] == [[8, 20], [8, 8]]
    assert values(trace, 0, 50001000) == [4, 8, 12, 16]
    assert table(sandbox, "summary")[0]["bytes"] == 2 * (4 + 8 + 12 + 2 * 16)


@under_mpi_4
def test_large_counts_exchanges_and_partitions_get_arrows(sandbox, mpi, newer_calls):
    trace = traced(sandbox, mpi, newer_calls, "messages")
    both_ways = [(rank, 1 - rank, *rest) for rank in (0, 1) for rest in ((1, 20), (1, 8 + 4 * rank), (2, 16))]
    assert arrows(trace) == Counter(both_ways + [(0, 1, 3, size) for size in (4, 32, 64)] * 2)
    assert [values(trace, 1, number) for number in (50100001, 50100002)] == [[12, 5_000_000_000], [16, 0]]
    last_ready = {event.time for event in trace.events if (event.type, event.value) == (50000003, 306)}
    assert {message.sent for message in trace.messages if message.size >= 32} == last_ready


@under_mpi_4
def test_an_exchange_with_wildcards_gets_the_message_that_it_took(sandbox, mpi, newer_calls):
    messages = sorted(traced(sandbox, mpi, newer_calls, "wildcards").messages, key=lambda message: message.received)
    assert [(each.tag, each.size) for each in messages if each.sender == 0] == [(5, 4), (6, 8), (5, 12), (5, 16)]


@under_mpi_4
def test_a_profile_has_the_same_traffic(sandbox, mpi, newer_calls):
    run = ("extrae", "run", "--with", "mpi", "--", *mpi.launcher(2), newer_calls, "messages")
    sandbox.run(*run, EXTRAE_MODE="profile", EXTRAE_DIR="raw")
    assert [table(sandbox, "summary", "raw")[0][column] for column in ("messages", "bytes")] == [12, 292]


@under_mpi_4
def test_a_program_that_only_opens_a_session_is_traced(sandbox, mpi, newer_calls):
    trace = traced(sandbox, mpi, newer_calls, "session")
    assert (
        " ".join(calls(trace, 1)) == "Session_init Comm_create_from_group Comm_rank Sendrecv Comm_free Session_finalize"
    )
    assert arrows(trace) == {(0, 1, 1, 4): 1, (1, 0, 1, 8): 1}


def test_mpi4py_is_traced_and_finds_only_the_functions_that_its_mpi_has(sandbox, mpi):
    pytest.importorskip("mpi4py")
    run = ("extrae", "run", "--with", "mpi", "-o", "out.prv", "--", *mpi.launcher(2))
    # The wheel asks for MPICH by its usual name, which Debian changes.
    (sandbox / "libmpi.so.12").symlink_to(sandbox.run("cc", "-print-file-name=libmpich.so").stdout.strip())
    variables = {"MPI4PY_MPIABI": mpi.name, "LD_LIBRARY_PATH": str(sandbox.directory)}
    result = sandbox.run(*run, sys.executable, PROGRAMS / "half_busy.py", **variables)
    assert "warning" not in result.stderr
    assert result.stdout.count("there is no MPI_Isendrecv_replace") == (2 if mpi.name == "openmpi" else 0)
    trace = paraver_reader.read(sandbox / "out.prv")
    exchanged = [] if mpi.name == "openmpi" else [(0, 1, 9, 8), (1, 0, 9, 8)]
    assert arrows(trace) == Counter([(turn % 2, 1 - turn % 2, turn, 400) for turn in range(4)] + exchanged)
    assert values(trace, 0, 50100001) == [8]
    # It is 50% on an idle machine. A busy one adds waiting, and a little work.
    assert 25 < table(sandbox, "efficiency")[1]["parallel_efficiency_percent"] < 65


@under_one_mpi
def test_a_function_that_the_mpi_lacks_is_absent_before_the_first_call(sandbox, mpi):
    (sandbox / "ask.c").write_text(
        """#define _GNU_SOURCE
        #include <dlfcn.h>
        #include <mpi.h>
        int MPI_Send_c() __attribute__((weak));
        int main(int count, char** words) {
          if (count > 1) MPI_Init(0, 0);
          return !!MPI_Send_c + 2 * !!dlsym(RTLD_DEFAULT, "MPI_Recv_c") + 4 * !dlsym(RTLD_DEFAULT, "MPI_Recv");
        }"""
    )
    sandbox.run(mpi.compile(sandbox, sandbox / "ask.c"), LD_PRELOAD=str(MODULE))


@pytest.mark.parametrize("place", ["preloaded first", "preloaded last", "linked", "linked and hidden"])
def test_another_tool_sees_the_calls_too(sandbox, mpi, scenarios, place):
    preload = str(MODULE)
    if place.startswith("linked"):
        (sandbox / "hide").write_text("{ local: *; };")
        hiding = ["-Wl,--version-script=hide"] if place.endswith("hidden") else []
        options = (PROGRAMS / "tool.c", *WITH_RUNTIME, "-w", "-lextrae", "-pthread", *hiding)
        scenarios = mpi.compile(sandbox, PROGRAMS / "scenarios.c", *options)
    else:
        tool = mpi.compile(sandbox, PROGRAMS / "tool.c", "-O2", "-shared", "-fPIC")
        preload = f"{tool}:{MODULE}" if place.endswith("first") else f"{MODULE}:{tool}"
    rank = ("env", f"LD_PRELOAD={preload}", scenarios, "in_flight")
    result = sandbox.run("extrae", "run", "-o", "out.prv", "--", *mpi.launcher(2), *rank)
    assert sorted(result.stdout.splitlines()) == ["0 sends, 6 receives", "6 sends, 0 receives"]
    trace = paraver_reader.read(sandbox / "out.prv")
    assert arrows(trace) == {(0, 1, 1, size): 1 for size in range(1, 7)}
    assert calls(trace, 0) == ["Init", "Comm_rank", *["Send", "Barrier"] * 6, "Finalize"]


@under_one_mpi
def test_a_tool_that_only_a_plugin_links_sees_the_calls_too(sandbox, mpi):
    tool = mpi.compile(sandbox, PROGRAMS / "tool.c", "-shared", "-fPIC").rename(sandbox / "tool.so")
    run = ("extrae", "run", "--with", "mpi", "-o", "out.prv", "--", *mpi.launcher(1))
    assert sandbox.run(*run, host_of_plugin(sandbox, mpi, 0, tool)).stdout == "0 sends, 0 receives\n"
    assert calls(paraver_reader.read(sandbox / "out.prv"), 0) == ["Init", "Finalize"]


@under_one_mpi
def test_a_plugin_that_binds_deeply_is_named_with_a_remedy_that_works(sandbox, mpi):
    run = ("extrae", "run", "--with", "mpi", "--", *mpi.launcher(1))
    said = sandbox.run(*run, host_of_plugin(sandbox, mpi, os.RTLD_DEEPBIND)).stderr
    assert re.search(f"calls of {sandbox / 'program'} are not recorded.*RTLD_DEEPBIND", said)
    remedy = re.search("link it with (.*) ahead", said)[1].split()
    trace = traced(sandbox, mpi, host_of_plugin(sandbox, mpi, os.RTLD_DEEPBIND, *WITH_RUNTIME, *remedy))
    assert calls(trace, 1) == ["Init", "Finalize"]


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


@under_one_mpi
def test_recording_goes_on_after_an_error_handler_jumps_out_of_a_call(sandbox, mpi, scenarios):
    trace = traced(sandbox, mpi, scenarios, "jump")
    assert calls(trace, 0) == ["Init", "Comm_rank", "Send", "Barrier", "Sendrecv", "Finalize"]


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
def test_fortran_routines_under_other_names_are_recorded(sandbox, mpi):
    if not shutil.which("gfortran"):
        pytest.skip("there is no gfortran")
    program = mpi.compile(sandbox, PROGRAMS / "exchange.F90", "-DBINDING=77", "-fsecond-underscore")
    assert arrows(traced(sandbox, mpi, program)) == {(0, 1, 7, 12): 1, (1, 0, 7, 12): 1}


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


@pytest.mark.parametrize("keeps_raw", ["1", "0"])
def test_what_any_rank_records_after_finalize_is_in_the_trace(sandbox, mpi, scenarios, keeps_raw):
    variables = {"EXTRAE_OUTPUT": "out.prv", "EXTRAE_KEEP_MPITS": keeps_raw}
    job = sandbox.run(*mpi.launcher(2), "env", f"LD_PRELOAD={MODULE}", scenarios, "late", **variables)
    assert "extrae" not in job.stderr
    trace = paraver_reader.read(sandbox / "out.prv")
    assert [values(trace, rank, 1000)[1:] for rank in (0, 1)] == [[9], [9]]
    assert (sandbox / "set-0").exists() == (keeps_raw == "1")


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
    trace = traced(sandbox, mpi, host_of_plugin(sandbox, mpi, 0))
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
    (sandbox / "header.c").write_text("#include <mpi.h>\n#ifdef OPEN_MPI\n#include <mpi-ext.h>\n#endif")
    header = sandbox.run(f"mpicc.{mpi.name}", "-E", "header.c").stdout
    prototypes = dict(re.findall(r"\bint\s+(MPIX?_\w+)\s*\(([^)]*)\)", header))
    text = (SOURCE / "src/shared/format/mpi_calls.h").read_text()
    rows = dict(re.findall(r'^  X\((\w+), .*"(.*)"\)', text, re.MULTILINE))
    exported = set(sandbox.run("nm", "--dynamic", "--defined-only", MODULE).stdout.split())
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
    checked = 0
    for function, prototype in prototypes.items():
        name = function.split("_", 1)[1].removesuffix("_c")
        if name not in rows:
            # Whatever else takes a buffer and a communicator, window or file only packs or describes data.
            has_both = re.search(r"void\s*\*", prototype) and re.search(r"MPI_(Comm|Win|File)\b", prototype)
            assert not has_both or re.search("[Pp]ack|[Aa]ttr|keyval|(at|de)tach|shared_query", name), function
            continue
        assert function in exported
        checked += 1
        declared = [text for text in prototype.split(",") if text.strip() != "void"]
        for parameter, declaration in zip(rows[name].split(), declared, strict=True):
            expected = [kind for pattern, kind in types.items() if re.fullmatch(pattern, parameter)]
            if re.search("counts?$", parameter) and (function.endswith("_c") or "partitions count" in rows[name]):
                expected = ["MPI_Count"]
            assert all(re.search(rf"\b{kind}\b", declaration) for kind in expected), (function, parameter)
    assert checked > 200


@under_one_mpi
def test_a_real_clock_offset_is_measured(sandbox, mpi, scenarios):
    shifted = ("unshare", "--time", "--monotonic", "1000", "--fork")
    if subprocess.run([*shifted, "true"], capture_output=True, check=False).returncode != 0:
        pytest.skip("time namespaces are not allowed here")
    rank = ("env", "EXTRAE_ON=1", f"LD_PRELOAD={MODULE}", scenarios, "steps")
    sandbox.run(*mpi.launcher(1), *rank, ":", "-np", 1, *shifted, *rank)
    found = re.findall(r"offset_ns=(-?\d+) error_ns=([1-9]\d*)", sandbox.run("extrae", "dump", ".").stdout)
    assert [abs(int(offset) + 10**12) <= int(error) for offset, error in found] == [True, True]
