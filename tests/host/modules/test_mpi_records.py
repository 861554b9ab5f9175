"""What the merger and the exporters make of MPI's raw records. Ranks run one after another, with no MPI."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import otf2
import otf2_reader
import paraver_reader
import perfetto_reader
import pytest

TESTS = Path(__file__).parents[2]
POINT_TO_POINT = 50000001


@pytest.fixture(scope="module")
def table_offsets(tmp_path_factory):
    library = tmp_path_factory.mktemp("offsets") / "offsets.so"
    source = "#include <stddef.h>\n#include <extrae/interface.h>\n" + "".join(
        f"const size_t {name} = offsetof(extrae_interface_t, {name});\n"
        for name in ("write_records", "write_definitions", "define_call")
    )
    includes = [f"-I{TESTS.parent}/include", f"-I{os.environ['TEST_BUILD_DIR']}/include"]
    subprocess.run(["cc", "-shared", "-fPIC", *includes, "-xc", "-", "-o", library], input=source.encode(), check=True)
    return library


@pytest.fixture
def rank(sandbox, table_offsets):
    def run(task, program, ranks=2, launcher=()):
        start = f"claim_task({task}); communicator(WORLD, 1, run_of(0, {ranks}), {ranks})\n"
        text = "import time\nfrom traced_api import *\nfrom mpi_records import *\n" + start + textwrap.dedent(program)
        variables = {"PYTHONPATH": f"{TESTS}/support:{TESTS}/host/modules", "TABLE_OFFSETS": str(table_offsets)}
        command = (*launcher, sys.executable, "-B", "-S", "-c", text)
        return sandbox.run(*command, EXTRAE_ON="1", EXTRAE_RUN_ID="one", **variables).stdout

    return run


def merge(sandbox, *outputs):
    """Returns the Paraver trace and the warnings."""
    options = [word for output in ("t.prv", *outputs) for word in ("-o", output)]
    said = sandbox.run("extrae", "merge", ".", *options).stderr
    return paraver_reader.read(sandbox / "t.prv"), said


def lines(sandbox, kind):
    return [line for line in (sandbox / "t.prv").read_text().splitlines() if line.startswith(kind + ":")]


def times(trace, thread, event_type):
    return [event.time for event in trace.events if (event.thread, event.type) == (thread, event_type)]


def values(trace, thread, event_type):
    return [event.value for event in trace.events if (event.thread, event.type) == (thread, event_type)]


def test_a_call_gives_its_state_also_when_the_merger_closes_it(sandbox, rank):
    rank(
        0,
        """
        outer = lib.Extrae_define_region(b"outer", None, 0)
        whole_call("Send")
        lib.Extrae_enter(outer); write(enter("Recv")); lib.Extrae_leave(outer)
        write(leave("Wait"))
        write(word(8, 5)); write(enter("Wait")); write(word(9)); write(leave("Wait"))
        write(enter("Isend"))
        """,
        ranks=1,
    )
    trace, _ = merge(sandbox)
    edges = times(trace, 0, POINT_TO_POINT)
    states = [state for state in trace.states if state.state in {3, 4, 8, 10}]
    assert [state.state for state in states[:4]] == [4, 3, 8, 10]
    # The last flush interrupts the call that is never left.
    assert {state.state for state in states[3:]} == {10}
    assert [edge for state in states[:3] for edge in (state.begin, state.end)] == edges[:6]
    assert [states[3].begin, states[-1].end] == edges[6:]
    assert [state.state for state in trace.states if state.begin in edges[1:6:2]] == [1, 1, 1]


def test_messages_have_the_four_times_of_extrae(sandbox, rank):
    rank(0, 'whole_call("Send", sent(1, 11, 40)); whole_call("Isend", sent(1, 12, 80)); whole_call("Wait")')
    rank(
        1,
        """
        blocking_receive(0, 11, 40)
        posted = whole_call("Irecv")
        whole_call("Wait", at_exit=[received(0, 12, 80, posted=posted)])
        """,
    )
    trace, said = merge(sandbox)
    send, receive = times(trace, 0, POINT_TO_POINT), times(trace, 1, POINT_TO_POINT)
    assert lines(sandbox, "3") == [
        f"3:1:1:1:1:{send[0]}:{send[1]}:2:1:2:1:{receive[0]}:{receive[1]}:40:11",
        f"3:1:1:1:1:{send[2]}:{send[3]}:2:1:2:1:{receive[3]}:{receive[5]}:80:12",
    ]
    assert said == ""


def test_a_message_departs_no_later_than_it_arrives(sandbox, rank):
    rank(0, 'with call("Send", sent(0, 1, 8)): on_thread(lambda: blocking_receive(0, 1, 8))', ranks=1)
    trace, _ = merge(sandbox)
    fields = lines(sandbox, "3")[0].split(":")
    assert int(fields[6]) == int(fields[12]) == times(trace, 1, POINT_TO_POINT)[1]


def test_ends_pair_in_order_of_posting_without_withdrawn_sends(sandbox, rank):
    rank(
        0,
        """
        posted = [whole_call("Isend", sent(1, 7, size)) for size in (1, 2, 3)]
        whole_call("Wait", at_exit=[withdrawn(1, 7, posted[1]), withdrawn(1, 7, posted[0] - 1)])
        """,
    )
    rank(
        1,
        """
        first, second = whole_call("Irecv"), whole_call("Irecv")
        whole_call("Wait", at_exit=[received(0, 7, 3, posted=second)])
        whole_call("Wait", at_exit=[received(0, 7, 1, posted=first)])
        """,
    )
    trace, said = merge(sandbox, "t.otf2")
    send, receive = times(trace, 0, POINT_TO_POINT), times(trace, 1, POINT_TO_POINT)
    assert trace.messages == [(0, 1, send[0], receive[7], 1, 7), (0, 1, send[4], receive[5], 3, 7)]
    assert sorted(otf2_reader.read(sandbox / "t.otf2").messages) == trace.messages
    assert said == ""


def test_ranks_become_tasks_and_duplicates_keep_their_messages_apart(sandbox, rank):
    rank(
        0,
        """
        communicator(2, 77, run_of(2, 3, -1), 3); communicator(3, 78, [2, 1, 0]); communicator(4, 79, [2, 0])
        whole_call("Send", sent(0, 1, 10, 2)); whole_call("Send", sent(0, 1, 20, 3))
        for number in (1, 2, 4): collective("Barrier", number)
        """,
        ranks=3,
    )
    rank(1, 'communicator(2, 80, [1]); collective("Barrier", 2)', ranks=3)
    rank(
        2,
        """
        communicator(5, 79, [2, 0]); communicator(6, 78, [2, 1, 0])
        communicator(7, 77, [2], 3); communicator(7, 77, [1, 0], 0)
        blocking_receive(2, 1, 20, 6); blocking_receive(2, 1, 10, 7)
        collective("Barrier", 5)
        """,
        ranks=3,
    )
    trace, said = merge(sandbox, "t.otf2")
    assert [(each.sender, each.receiver, each.size) for each in trace.messages] == [(0, 2, 10), (0, 2, 20)]
    assert lines(sandbox, "c") == [
        "c:1:1:3:1:2:3",
        "c:1:2:1:3",
        "c:1:3:1:2",
        "c:1:4:1:1",
        "c:1:5:3:3:2:1",
        "c:1:6:2:3:1",
    ]
    assert [values(trace, thread, 50100004) for thread in range(3)] == [[1, 5, 6], [3], [6]]
    archive = otf2_reader.read(sandbox / "t.otf2")
    assert sorted(archive.messages) == trace.messages
    assert archive.communicators_used == {"Communicator 1", "Communicator 2"}
    assert said == ""


def test_an_intercommunicator_names_ranks_of_the_other_side(sandbox, rank):
    rank(0, 'communicator(2, 9, [0, 2, 1], 1); whole_call("Send", sent(1, 5, 4, 2)); collective("Barrier", 2)', ranks=3)
    rank(1, 'communicator(2, 9, [2, 1, 0], 2); blocking_receive(0, 5, 4, 2); collective("Barrier", 2)', ranks=3)
    rank(2, "communicator(2, 9, [2, 1, 0], 2)", ranks=3)
    trace, said = merge(sandbox, "t.otf2")
    assert [(each.sender, each.receiver) for each in trace.messages] == [(0, 1)]
    assert (lines(sandbox, "c")[-1], lines(sandbox, "i")) == ("c:1:5:2:3:2", ["i:1:6:4:1:5:3"])
    assert values(trace, 0, 50100004) == values(trace, 1, 50100004) == [6]
    assert sorted(otf2_reader.read(sandbox / "t.otf2").messages) == trace.messages
    assert said == ""


def test_a_few_ranks_of_a_large_run_can_be_merged(sandbox, rank):
    rank(5000, 'whole_call("Send", sent(9999, 1, 8)); collective("Bcast", WORLD, 9999)', ranks=10_000)
    rank(9999, 'blocking_receive(5000, 1, 8); collective("Bcast", WORLD, 9999)', ranks=10_000)
    trace, _ = merge(sandbox, "t.otf2")
    assert [(each.sender, each.receiver) for each in trace.messages] == [(0, 1)]
    assert lines(sandbox, "c")[0] == "c:1:1:2:1:2"
    assert [each.root for each in otf2_reader.read(sandbox / "t.otf2").collectives] == [1, 1]


def test_a_long_irregular_list_of_members_spans_records(sandbox, rank):
    define = """
        tasks = [task ^ 1 for task in range(6000)]
        for first in range(0, 6000, 508): communicator(2, 7, tasks[first : first + 508], 0 if first else 6000)
        """
    rank(3, define + 'whole_call("Send", sent(5998, 1, 8, 2)); collective("Bcast", 2, 5998)', ranks=6000)
    rank(5999, define + 'blocking_receive(2, 1, 8, 2); collective("Bcast", 2, 5998)', ranks=6000)
    trace, _ = merge(sandbox, "t.otf2")
    archive = otf2_reader.read(sandbox / "t.otf2")
    assert [(each.sender, each.receiver) for each in trace.messages] == [(0, 1)]
    assert (archive.messages, archive.communicators_used) == (trace.messages, {"Communicator 1"})
    assert [each.root for each in archive.collectives] == [1, 1]


def test_damaged_records_are_counted_and_left_out(sandbox, rank):
    rank(
        0,
        """
        communicator(2, 2, run_of(0, 2**32 - 1), 5); communicator(7, 7, run_of(0, 2**23), 5)
        communicator(3, 3, [0, 0]); communicator(4, 4, [0], 2); communicator(5, 5, [ALL_ONES, 0], 1)
        write_definition(105, b"abc")
        for text in ("1;2;0;2", "9;1;0;0", "1;x;0;0", "1;1,1;0;0,0", ""): cartesian(text)
        whole_call("Send", sent(0, 1, 8, 3), sent(1, 1, 8)); collective("Barrier", 4)
        whole_call("Send", sent(0, 2, 8, posted=2**64 - 1)); whole_call("Recv", at_exit=[received(0, 2, 8, posted=1)])
        whole_call("Send", sent(0, 3, 8))
        communicator(6, 6, [44]); collective("Barrier", 6); transfer("Put", WORLD, 44, (8, 0))
        """,
        ranks=1,
    )
    trace, said = merge(sandbox, "t.otf2", "t.pftrace")
    assert [each.tag for each in trace.messages] == [2]
    assert "left out 9 malformed definitions of MPI communicators" in said
    assert "left out 2 definitions of MPI communicators, past the limit" in said
    assert "left out 3 MPI records whose communicator or rank is not defined" in said
    assert "left out 2 MPI operations" in said
    assert "left out 1 send with no matching receive, such as from task 0 to task 0 with tag 3 in MPI" in said
    otf2_reader.read(sandbox / "t.otf2")


def test_otf2_has_collectives_transfers_and_grids(sandbox, rank):
    for task in range(2):
        rank(
            task,
            f"""
            communicator(2, 5, [1, 0]); cartesian("2;2,1;1,0;{1 - task},0")
            collective("Bcast", 2, 0, {(12, 0) if task == 1 else (0, 12)}); collective("Barrier", WORLD)
            collective("Ibarrier", WORLD); whole_call("Send"); whole_call("Comm_free")
            transfer("Put", 2, {task}, (8, 0)); transfer("Get", 2, {task}, (0, 16))
            transfer("Fetch_and_op", 2, {task}, (4, 4))
            """,
        )
    _, said = merge(sandbox, "t.otf2")
    archive = otf2_reader.read(sandbox / "t.otf2")
    operations = otf2.CollectiveOp
    assert archive.collectives == [
        (0, "MPI_Bcast", operations.BCAST, "Communicator 1", 1, 0, 12),
        (0, "MPI_Barrier", operations.BARRIER, "MPI_COMM_WORLD", None, 0, 0),
        (1, "MPI_Bcast", operations.BCAST, "Communicator 1", 1, 12, 0),
        (1, "MPI_Barrier", operations.BARRIER, "MPI_COMM_WORLD", None, 0, 0),
    ]
    assert archive.transfers == [
        (task, name, "Window 1", 1 - task, *sizes)
        for task in range(2)
        for name, sizes in (("MPI_Put", (8, 0)), ("MPI_Get", (0, 16)), ("MPI_Fetch_and_op", (4, 4)))
    ]
    roles = {
        "Bcast": "COLL_ONE2ALL",
        "Barrier": "BARRIER",
        "Send": "POINT2POINT",
        "Put": "RMA",
        "Comm_free": "FUNCTION",
    }
    for name, role in roles.items():
        region = archive.regions["MPI_" + name]
        assert (region.paradigm, region.region_role) == (otf2.Paradigm.MPI, getattr(otf2.RegionRole, role))
    (grid,) = archive.definitions.cart_topologies
    assert [(each.size, each.cart_periodicity.value) for each in grid.dimensions] == [(2, 1), (1, 0)]
    places = [(each.rank, list(each.coordinates)) for each in archive.definitions.cart_coordinates]
    assert sorted(places) == [(0, [0, 0]), (1, [1, 0])]
    assert said == ""


def test_perfetto_has_all_calls_on_one_track(sandbox, rank):
    rank(0, 'whole_call("Send"); whole_call("Put")\nwith call("Comm_free"): whole_call("Barrier")', ranks=1)
    merge(sandbox, "t.pftrace")
    slices = [each for each in perfetto_reader.read(sandbox / "t.pftrace").slices if each.type == "MPI"]
    assert [(each.name, each.depth) for each in slices] == [
        ("MPI_Send", 0),
        ("MPI_Put", 0),
        ("MPI_Comm_free", 0),
        ("MPI_Barrier", 1),
    ]


# A stamp prints the clock just before and just after it, so the test knows its time however slow it runs.
STAMP = """
def stamp():
    before = time.monotonic_ns(); event(1, 1); print(before, time.monotonic_ns())
"""
AHEAD = 1000 * 10**9


@pytest.fixture
def other_host():
    launcher = ("unshare", "-r", "-T", "--monotonic", str(AHEAD // 10**9))
    if subprocess.run([*launcher, "true"], capture_output=True, check=False).returncode != 0:
        pytest.skip("time namespaces are not allowed here")
    return launcher


def assert_stamps(trace, reference, others, to_reference, slack):
    """Every stamp of task 1 lies where `to_reference` puts it, measured from the one stamp of task 0."""
    early, late = map(int, reference.split())
    stamps = [tuple(map(int, line.split())) for line in others.splitlines()]
    for (before, after), time in zip(stamps, times(trace, 1, 1), strict=True):
        distance = time - times(trace, 0, 1)[0]
        assert to_reference(before) - late - slack <= distance <= to_reference(after) - early + slack


def test_a_measured_offset_outranks_the_wall_clock(sandbox, rank, other_host):
    offset = -AHEAD + 5 * 10**9  # the wall clocks would say -AHEAD
    reference = rank(0, STAMP + "clock_offset(0); stamp(); clock_offset(0)")
    others = rank(1, STAMP + f"clock_offset({offset + 10**9}, 10**9); stamp(); clock_offset({offset})", 2, other_host)
    assert_stamps(merge(sandbox)[0], reference, others, lambda time: time + offset, 10_000)
    sandbox.run("mpi2prv", "-no-syn", "-f", "TRACE.mpits", "-o", "wall.prv")
    assert_stamps(paraver_reader.read(sandbox / "wall.prv"), reference, others, lambda time: time - AHEAD, 10**7)


def test_drift_is_interpolated(sandbox, rank, other_host):
    reference = rank(0, STAMP + "stamp()")
    program = f"""
start = time.monotonic_ns()
def measure():
    before = time.monotonic_ns()
    clock_offset({-AHEAD} + (before - start) // 20)
    return time.monotonic_ns() - before
delay = measure()
for _ in range(4): time.sleep(0.05); stamp()
delay += measure()
print(start, delay)
"""
    *others, last = rank(1, STAMP + program, launcher=other_host).splitlines()
    start, delay = map(int, last.split())
    trace, said = merge(sandbox)
    assert_stamps(trace, reference, "\n".join(others), lambda t: t - AHEAD + (t - start) // 20, delay // 20 + 10_000)
    assert said == ""


def test_offsets_are_ignored_within_a_host_and_refused_when_absurd(sandbox, rank, other_host):
    reference = rank(0, STAMP + "stamp()", 3)
    others = rank(1, STAMP + "clock_offset(10**10); stamp()", 3)
    rank(2, f"clock_offset({-AHEAD}); event(1, 1); clock_offset(2**63 - 1)", 3, other_host)
    trace, said = merge(sandbox)
    assert_stamps(trace, reference, others, lambda time: time, 10_000)
    assert "so only the first is used" in said
    assert trace.duration < AHEAD // 2
