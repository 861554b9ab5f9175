"""`extrae filter` on particular traces: its refusals, filter files, workflows and MPI."""

import re
from collections import Counter

import otf2_reader
import paraver_reader
import perfetto_reader
import pytest
from conftest import Sandbox
from made_traces import FUNCTION, LINE, REGION, Prv, journal
from mpi_jobs import Mpi

NAMES = {1: "main", 2: "shop::buy(int)", 3: "tax", 4: "[odd] name"}
EVERYTHING = "main[shop::buy(int)[tax[] tax[]] tax[] [odd] name[]]"


def shop(sandbox):
    """Two tasks that make the calls of EVERYTHING in 2 s, and are in a phase."""
    prv = Prv([[1, 1]], {FUNCTION: ("User function", NAMES), 1000: ("Phase", {1: "tax"}), 7: ("Load", {})})
    for thread in (0, 1):
        prv.region(thread, 0, 10, 1000, 1)
        for step, value in enumerate((1, 2, 3, 0, 3, 0, 0, 3, 0, 4, 0, 0)):
            prv.events(thread, step * 10**8, (FUNCTION, value), (LINE, value))
        prv.state(thread, 0, 2 * 10**9, 1)
    prv.events(0, 5, (7, 3))
    prv.message(0, 1, 5, 6)
    return prv.write(sandbox, 2 * 10**9)


def cut(sandbox, source, *words):
    result = sandbox.run("extrae", "filter", source, "-o", "out.prv", *words)
    return paraver_reader.read(sandbox / "out.prv"), result.stderr


def calls(trace, thread=0):
    events = [event for event in trace.events if event.type == FUNCTION and event.thread == thread]
    assert [event.value for event in events] == [e.value for e in trace.events if (e.type, e.thread) == (LINE, thread)]
    text = "".join(f" {NAMES[event.value]}[" if event.value else "]" for event in events)
    return text.replace("[ ", "[").strip()


@pytest.mark.parametrize("time", ["0.25s", "250ms", "250000 us", "250000µs", "2.5e8ns", "12.5%"])
def test_spellings_of_a_time(sandbox, time):
    trace, messages = cut(sandbox, shop(sandbox), "--from", time, "--to", "1h")
    assert (trace.duration, calls(trace)) == (1_750_000_000, EVERYTHING)
    assert "time 0 is 0.25 s of the input" in messages
    assert "clipped 6 regions" in messages


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("", 2, "say what to keep"),
        ("--from 1s --to 1s", 2, "the window is empty: it begins at 1 s and ends at 1 s"),
        ("--from 100%", 2, "the trace ends at 2 s"),
        ("--to 0", 2, "the window is empty"),
        ("--from 15", 2, "--from takes a number with ns"),
        ("--to=-1s", 2, "--to takes"),
        ("--to 101%", 2, "--to takes"),
        ("--min-duration nans", 2, "--min-duration takes"),
        ("--tasks 0", 2, "there is no task 0: the trace has 2 tasks, counted from 1"),
        ("--tasks 1-99999999999", 2, "there is no task 99999999999"),
        ("--tasks 2-1", 2, "'2-1' is not a task"),
        ("--types 99", 1, "no event type of the trace matches '99'"),
        ("--regions mian", 1, "matches 'mian'"),
        ("--from 90% --exclude-types states,7", 1, "the filter leaves no event, state or message"),
        ("--rules absent", 2, "absent: No such file"),
        ("--rules in.row", 2, "in.row:1: expected 'NAMES -- LIMIT'"),
        ("--tasks 1 -o ./in.prv", 2, "it would replace in.prv of the input"),
        ("--tasks 1 -o in.prv.gz", 2, "it would replace in.pcf of the input"),
        ("--share 10%", 2, "go together"),
        ("--generate rules --share 10%", 2, "--generate cuts no trace"),
    ],
)
def test_nonsense_is_refused_once_and_nothing_is_written(sandbox, words, status, message):
    command = ("extrae", "filter", shop(sandbox), "-o", "out.prv", "-o", "out.pftrace", *words.split())
    before = {path: path.read_bytes() for path in sandbox.directory.iterdir()}
    assert sandbox.run(*command, status=status).stderr.count(message) == 1
    assert {path: path.read_bytes() for path in sandbox.directory.iterdir()} == before


def test_names_of_regions_and_types(sandbox):
    patterns = ("--regions", "shop::buy", "--regions", "[odd] name", "--regions", "typo")
    trace, messages = cut(sandbox, shop(sandbox), *patterns, "--types", "User*,5-8", "--exclude-types", "messages")
    assert calls(trace) == "shop::buy(int)[] [odd] name[]"
    assert ({event.type for event in trace.events}, trace.messages, len(trace.states)) == ({FUNCTION, LINE, 7}, [], 2)
    assert 1000 not in trace.type_names
    assert re.findall("warning: .* matches (.*)", messages) == ["'typo'"]


@pytest.mark.parametrize(
    ("rules", "first", "second"),
    [
        ("SCOREP_REGION_NAMES_BEGIN EXCLUDE * INCLUDE shop::* SCOREP_REGION_NAMES_END", "shop::buy(int)[]", None),
        ("tax -- 1\n?odd* -- 0", "main[shop::buy(int)[tax[]]]", None),
        ("shop::buy -- 0 R", "main[tax[] [odd] name[]]", None),
        ("* -- -1 S:2", "main[shop::buy(int)[] tax[] [odd] name[]]", None),
        ("main;tax -- 0 C", "main[shop::buy(int)[tax[] tax[]] [odd] name[]]", None),
        ("@ 1\nmain -- 0 R", EVERYTHING, ""),
        ("@ 0 -- OFF", "", EVERYTHING),
    ],
)
def test_a_filter_file_touches_only_functions_and_regions(sandbox, rules, first, second):
    (sandbox / "rules").write_text(rules)
    trace, messages = cut(sandbox, shop(sandbox), "--rules", "rules")
    assert (calls(trace, 0), calls(trace, 1), messages) == (first, first if second is None else second, "")
    assert sum(event.type == 1000 for event in trace.events) == 4


def test_rules_that_a_trace_cannot_follow_are_warned_of(sandbox):
    (sandbox / "rules").write_text(
        "SCOREP_FILE_NAMES_BEGIN EXCLUDE *.c SCOREP_FILE_NAMES_END\n"
        "SCOREP_REGION_NAMES_BEGIN EXCLUDE MANGLED _ZN4shop* SCOREP_REGION_NAMES_END"
    )
    messages = cut(sandbox, shop(sandbox), "--rules", "rules")[1]
    assert "no mangled names" in messages
    assert "rules for file names are ignored" in messages


def test_an_empty_filter_file_draws_a_warning(sandbox):
    (sandbox / "rules").write_text("")
    assert "rules has no rule that leaves anything out" in cut(sandbox, shop(sandbox), "--rules", "rules")[1]


def test_communicators_follow_the_tasks(sandbox):
    prv = Prv([[1], [1, 1, 1, 1]])
    prv.communicators = ["c:1:1:1:1", "c:2:1:4:1:2:3:4", "c:2:2:2:2:1", "c:2:3:2:3:4", "c:2:4:1:3"]
    prv.communicators += ["i:2:5:2:2:3:3", "i:2:6:2:2:4:3"]
    prv.message(2, 4, 1, 2)
    trace, _ = cut(sandbox, prv.write(sandbox, 5), "--tasks", "3,5")
    listed = re.findall("^[ci]:.*", (sandbox / "out.prv").read_text(), re.MULTILINE)
    assert listed == ["c:1:1:2:1:2", "c:1:2:1:1", "c:1:3:1:2", "i:1:5:2:1:3:2"]
    assert (trace.threads, trace.messages) == (["row 2", "row 4"], [(0, 1, 1, 2, 8, 1)])


def test_a_task_of_a_workflow_keeps_its_figures_and_takes_them_along(sandbox):
    tasks = [("ALIGN (1)", 0, 10, 50, []), ("SORT (1)", 50, 55, 90, [0]), ("ALIGN (2)", 60, 60, 100, [])]
    words = ("--from", "20ms", "--to", "80ms", "--regions", "ALIGN")
    sandbox.run("extrae", "filter", journal(sandbox, tasks), "-o", "out.pftrace", "-o", "out.prv", *words)
    trace = perfetto_reader.read(sandbox / "out.pftrace")
    found = {
        trace.slices[index].name: (
            trace.slices[index].begin,
            trace.slices[index].end,
            figures["Task id"],
            figures["Exit code"],
        )
        for index, figures in trace.arguments.items()
        if figures != {"unmeasured": 1}
    }
    assert found == {"ALIGN (1)": (0, 30 * 10**6, 1, 0), "ALIGN (2)": (40 * 10**6, 60 * 10**6, 3, 0)}
    events = paraver_reader.read(sandbox / "out.prv").events
    assert Counter(event.value for event in events if event.type == 68000010) == {1: 1, 3: 1, 0: 2}
    assert Counter(event.value for event in events if event.type == 68000001) == {1: 2, 0: 2}


def test_a_real_counter_is_repeated_at_the_start_of_the_window(sandbox):
    sandbox.record(
        """
        import time
        lib.Extrae_real_event(7, ctypes.c_double(0.25)), lib.Extrae_real_event(8, ctypes.c_double(0.5))
        time.sleep(0.05)
        event(9, 1)
        """
    )
    sandbox.run("extrae", "merge", ".", "-o", "all.prv")
    last = next(event.time for event in paraver_reader.read(sandbox / "all.prv").events if event.type == 9)
    trace, _ = cut(sandbox, ".", "--from", f"{last - 10}ns", "--types", "7,9")
    assert trace.events == [(0, 0, 7, 25), (0, 10, 9, 1)]


def test_each_format_keeps_its_own_rows_and_a_crash_still_shows(sandbox):
    sandbox.record(
        """
        kept, dropped = (lib.Extrae_define_region(name, None, 0) for name in (b"kept", b"dropped"))
        lib.Extrae_resume_virtual_thread(1)
        lib.Extrae_enter(dropped), lib.Extrae_enter(kept), lib.Extrae_leave(kept), lib.Extrae_leave(dropped)
        os.kill(os.getpid(), 9)
        """,
        status=-9,
    )
    sandbox.run("extrae", "merge", ".", "-o", "all.prv", "-o", "all.otf2")
    sandbox.run("extrae", "filter", ".", "-o", "out.prv", "-o", "out.otf2", "--exclude-regions", "dropped")
    trace, archive = paraver_reader.read(sandbox / "out.prv"), otf2_reader.read(sandbox / "out.otf2")
    assert trace.threads == paraver_reader.read(sandbox / "all.prv").threads
    assert archive.threads == otf2_reader.read(sandbox / "all.otf2").threads
    assert len(archive.threads) > len(trace.threads)
    assert [trace.labels[REGION, event.value] for event in trace.events if event.type == REGION] == ["kept", "End"]
    assert [each.name for each in archive.slices if each.type == "Region"] == ["kept"]
    assert [event.value for event in trace.events if event.type == 40000001] == [1]


RING = """#include <mpi.h>
#include <unistd.h>
int main() {
  int rank, value = 0, sizes[] = {3}, periods[] = {1};
  MPI_Comm grid, half;
  MPI_Init(0, 0);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Cart_create(MPI_COMM_WORLD, 1, sizes, periods, 0, &grid);
  MPI_Comm_split(MPI_COMM_WORLD, rank == 0, -rank, &half);
  for (int round = 0; round < 6; ++round) {
    MPI_Sendrecv_replace(&value, 1, MPI_INT, (rank + 1) % 3, round, (rank + 2) % 3, round, grid, MPI_STATUS_IGNORE);
    MPI_Barrier(half);
    usleep(1000 * rank);
    MPI_Bcast(&value, 1, MPI_INT, round % 3, MPI_COMM_WORLD);
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  }
  MPI_Finalize();
}
"""


@pytest.fixture(scope="module")
def ring(tmp_path_factory):
    """The directory of its raw files, and its trace."""
    mpi, place = Mpi("openmpi").require(), Sandbox(tmp_path_factory.mktemp("ring"))
    (place / "ring.c").write_text(RING)
    run = ("extrae", "run", "--keep-raw", "--with", "mpi", "-o", "all.otf2", "--")
    place.run(*run, *mpi.launcher(3), mpi.compile(place, place / "ring.c"))
    return next(place.directory.glob("*.raw-*")), otf2_reader.read(place / "all.otf2")


def collectives(sandbox, ring, *words):
    sandbox.run("extrae", "filter", ring[0], "-o", "out.otf2", *words)
    archive = otf2_reader.read(sandbox / "out.otf2")
    return archive, [[(each.call, each.root) for each in archive.collectives if each.thread == row] for row in range(3)]


def test_mpi_ranks_follow_the_tasks(sandbox, ring):
    archive, found = collectives(sandbox, ring, "--tasks", "2-3")
    assert [(message.sender, message.receiver) for message in archive.messages] == [(0, 1)] * 6
    assert found[0] == found[1]
    assert Counter(found[0]) == {
        ("MPI_Barrier", None): 6,
        ("MPI_Allreduce", None): 6,
        ("MPI_Bcast", 0): 2,
        ("MPI_Bcast", 1): 2,
    }


def test_a_collective_goes_for_all_ranks_or_for_none(sandbox, ring):
    def on_world(parts):
        return [part for part in parts if part[0] != "MPI_Barrier"]

    third = [
        sorted(s.begin for s in ring[1].slices if (s.thread, s.name) == (row, "MPI_Allreduce"))[2] for row in range(3)
    ]
    _, found = collectives(sandbox, ring, "--from", f"{min(third) + 1}ns")
    assert all(on_world(parts).count(("MPI_Allreduce", None)) == 3 for parts in found)
    assert on_world(found[0]) == on_world(found[1]) == on_world(found[2])
    _, found = collectives(sandbox, ring, "--min-duration", "500us")
    assert on_world(found[0]) == on_world(found[1]) == on_world(found[2])
    _, found = collectives(sandbox, ring, "--exclude-regions", "MPI_[AB][lc]*")
    assert found == [[("MPI_Barrier", None)] * 6] * 3
