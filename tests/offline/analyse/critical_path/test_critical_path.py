"""The `critical-path` table, on traces and programs whose path is known in advance."""

import csv
import io
import random
import re
from itertools import pairwise

import pytest
import threads_support
from conftest import BUILD, SUPPORT
from made_traces import COLLECTIVE, COMMUNICATOR, POINT_TO_POINT, REGION, Prv, journal
from mpi_jobs import Mpi

SEND, RECEIVE, WAIT, BCAST, ALLREDUCE, PROBE, TEST, OTHER = 1, 2, 5, 7, 10, 61, 39, 50000003
LABELS = {
    POINT_TO_POINT: ("MPI", {SEND: "MPI_Send", RECEIVE: "MPI_Recv", WAIT: "MPI_Wait", PROBE: "MPI_Probe"}),
    COLLECTIVE: ("MPI", {BCAST: "MPI_Bcast", ALLREDUCE: "MPI_Allreduce"}),
    OTHER: ("MPI", {TEST: "MPI_Test"}),
    REGION: ("Region", {1: "first", 2: "second"}),
}


def table(sandbox, source):
    """The rows, and the notes with any warning. It asserts that each row begins where the last ended."""
    result = sandbox.run("extrae", "report", source, "--table", "critical-path", "--format", "csv", timeout=60)
    rows = [
        {name: int(cell) if cell.isdigit() else cell for name, cell in row.items()}
        for row in csv.DictReader(io.StringIO(result.stdout))
    ]
    assert all(row["duration_ns"] == row["end_ns"] - row["begin_ns"] for row in rows)
    assert all("task" in one or one["end_ns"] == other["begin_ns"] for one, other in pairwise(rows))
    return rows, result.stderr


def steps(sandbox, prv, duration):
    rows, _ = table(sandbox, prv.write(sandbox, duration))
    return [(row["thread"], row["begin_ns"], row["end_ns"], row["what"]) for row in rows]


def two_tasks():
    prv = Prv([[1, 1]], LABELS)
    prv.region(0, 0, 100, REGION, 1)
    prv.events(1, 0, (1, 1))
    return prv


def test_a_late_sender(sandbox):
    prv = two_tasks()
    prv.region(0, 100, 102, POINT_TO_POINT, SEND)
    prv.region(1, 10, 110, POINT_TO_POINT, RECEIVE)
    prv.message(0, 1, 100, 110, size=64, tag=7, awaited=10)
    prv.region(1, 110, 200, REGION, 2)
    assert steps(sandbox, prv, 200) == [
        ("1.1.1", 0, 100, "first"),
        ("1.2.1", 100, 110, "MPI_Recv: message from 1.1.1, 64 B, tag 7"),
        ("1.2.1", 110, 200, "second"),
    ]
    assert "work 190 ns (95%), communication and waiting 10 ns (5%)" in table(sandbox, "in.prv")[1]


@pytest.mark.parametrize(
    ("calls", "threads"),
    [
        ([(105, 110, POINT_TO_POINT, WAIT)], ["1.2.1"]),
        ([(50, 104, POINT_TO_POINT, PROBE), (105, 110, POINT_TO_POINT, RECEIVE)], ["1.1.1", "1.2.1", "1.2.1"]),
        ([(110, 110, OTHER, TEST)], ["1.2.1"]),
        ([(110, 110, OTHER, TEST, (50000304, 900))], ["1.1.1", "1.2.1", "1.2.1"]),
    ],
    ids=["it was there already", "probed", "tested once", "polled"],
)
def test_only_a_message_that_was_waited_for_counts(sandbox, calls, threads):
    prv = two_tasks()
    prv.region(0, 100, 102, POINT_TO_POINT, SEND)
    for call in calls:
        prv.region(1, *call)
    prv.message(0, 1, 100, 110, awaited=10)
    prv.region(1, 110, 200, REGION, 2)
    assert [step[0] for step in steps(sandbox, prv, 200)] == threads


@pytest.mark.parametrize(("size", "first"), [(10**6, "1.1.1"), (8, "1.2.1")])
def test_a_large_nonblocking_send_waits_for_its_receiver(sandbox, size, first):
    prv = two_tasks()
    prv.region(0, 100, 120, POINT_TO_POINT, RECEIVE)
    prv.message(1, 0, 5, 120, size=size, awaited=100)
    prv.region(1, 10, 118, POINT_TO_POINT, WAIT)
    prv.region(1, 118, 200, REGION, 2)
    assert steps(sandbox, prv, 200)[0][0] == first


def test_collectives_pair_up_in_a_trace_that_begins_inside_one(sandbox):
    prv = two_tasks()
    prv.region(1, 0, 2, COLLECTIVE, ALLREDUCE, (COMMUNICATOR, 1))  # which the first task has left
    prv.region(1, 10, 110, COLLECTIVE, ALLREDUCE, (COMMUNICATOR, 1))
    prv.region(0, 100, 101, COLLECTIVE, ALLREDUCE, (COMMUNICATOR, 1))
    prv.region(0, 105, 106, COLLECTIVE, ALLREDUCE, (COMMUNICATOR, 1))
    prv.region(1, 110, 200, REGION, 2)
    assert steps(sandbox, prv, 200)[1] == ("1.2.1", 100, 110, "MPI_Allreduce: last arrival by 1.1.1")


def simulate(draw, prv, operations):
    """Runs a random program forwards. Each task carries the chain of (task, begin, end) that led to its clock."""
    tasks = range(len(prv.rows))
    chains = [((task, 0, 0),) for task in tasks]
    used = set()

    def work(task):
        *earlier, (_, begin, end) = chains[task]
        while (end := end + draw.randint(10, 2000)) // 10 in used:
            pass
        used.add(end // 10)  # so that no arrival falls within the 1 to 3 ns that a call takes
        used.update((end // 10 - 1, end // 10 + 1))
        chains[task] = (*earlier, (task, begin, end))
        return end

    def call(task, event, cause):
        *earlier, (_, begin, now) = chains[task]
        ready = cause[-1][2]
        end = max(now, ready) + draw.randint(1, 3)
        prv.region(task, now, end, *event)
        chains[task] = (*cause, (task, ready, end), (task, end, end)) if ready > now else (*earlier, (task, begin, end))
        return end

    for task in tasks:
        prv.events(task, 0, (1, 1))
    for tag in range(operations):
        kind, (one, other) = draw.choice((SEND, SEND, SEND, BCAST, ALLREDUCE)), draw.sample(tasks, 2)
        if kind == SEND:
            sent, awaited, cause = work(one), work(other), chains[one]
            call(one, (POINT_TO_POINT, SEND), cause)
            prv.message(one, other, sent, call(other, (POINT_TO_POINT, RECEIVE), cause), tag=tag + 1, awaited=awaited)
            continue
        communicator, members = draw.choice(((1, tasks), (2, tasks[::2]), (3, tasks[1::2])))
        last = max([(work(task), task) for task in members])[1]
        cause = chains[draw.choice(members) if kind == BCAST else last]
        for task in members:
            call(task, (COLLECTIVE, kind, (COMMUNICATOR, communicator)), cause)
    for task in tasks:
        prv.events(task, work(task), (1, 2))
    return max(chains, key=lambda chain: chain[-1][2])


@pytest.mark.parametrize("seed", range(20))
def test_the_path_backwards_is_the_one_that_a_simulation_took_forwards(sandbox, seed):
    prv = Prv([[1] * 5], LABELS)
    chain = simulate(random.Random(seed), prv, 24)
    assert len(chain) > 1
    found = [step[:3] for step in steps(sandbox, prv, chain[-1][2])]
    assert found == [(f"1.{task + 1}.1", begin, end) for task, begin, end in chain]


def test_a_long_path_fits_a_screen_and_keeps_its_long_step(sandbox):
    prv, count = Prv([[1, 1]], LABELS), 90_000  # more than any of its lists keeps in memory
    prv.region(0, 0, 10**6, REGION, 1)
    for index in range(count):
        sent = 10**6 + 10 * index
        prv.message(index % 2, 1 - index % 2, sent, sent + 4)
    rows, notes = table(sandbox, prv.write(sandbox, 10**6 + 10 * count))
    assert 10 < len(rows) <= 50
    assert (rows[0]["duration_ns"], rows[0]["what"]) == (10**6, "first")
    assert sum(row["steps"] for row in rows) == 2 * count
    assert sum(row["duration_ns"] - row["work_ns"] for row in rows) == 4 * count
    assert f"It changes thread {count} times" in notes


@pytest.mark.parametrize("seed", range(10))
def test_nonsense_with_a_coarse_clock_gives_a_whole_path(sandbox, seed):
    draw, prv = random.Random(seed), Prv([[2, 1], [2]], LABELS)
    types = (POINT_TO_POINT, COLLECTIVE, OTHER, 60000001, 60000005, 60000018, 60000020, 60000023, 61000000, 40000037)
    for _ in range(300):
        one, other, time = draw.randrange(5), draw.randrange(5), draw.randrange(30)
        prv.events(one, time, (draw.choice(types), draw.choice((0, 0, 0, 1, 2, 3, 8, 10, 31, -1))))
        prv.message(one, other, time, max(0, time + draw.randint(-1, 1)), size=5000, awaited=draw.randrange(30))
        prv.state(other, time, time + draw.randrange(2), draw.randrange(10))
    rows, messages = table(sandbox, prv.write(sandbox, 30))
    assert rows[-1]["end_ns"] == 30
    assert all(row["work_ns"] <= row["duration_ns"] for row in rows)
    assert re.search(r"warning: the critical path ignores \d+ messages received before being sent", messages)


@pytest.mark.parametrize(("blocked_at", "first"), [(905, "1.1.1"), (100, "1.1.2")])
def test_a_holders_sleep_is_on_the_path_only_if_it_was_waited_for(sandbox, blocked_at, first):
    call, address, error = 61000000, 61000900, 61000904
    prv = Prv([[2]], LABELS)
    prv.region(0, 0, blocked_at, REGION, 1)
    prv.events(1, 0, (call, 12), (address, 1))
    prv.events(1, 900, (error, 110), (call, 0))
    prv.region(0, blocked_at, 920, call, 8, (address, 2))
    prv.region(1, 915, 916, call, 9, (address, 2))
    prv.region(0, 920, 1000, REGION, 2)
    found = steps(sandbox, prv, 1000)
    assert found[0][:2] == (first, 0)
    assert found[0][2] >= 900


def test_a_chain_within_one_instant_is_followed(sandbox):
    prv = Prv([[1, 1, 1]], LABELS)
    prv.region(2, 0, 50, REGION, 1)
    prv.message(2, 0, 50, 50)
    prv.message(0, 1, 50, 50)
    prv.region(1, 50, 90, REGION, 2)
    assert [step[0] for step in steps(sandbox, prv, 90)] == ["1.3.1", "1.1.1", "1.2.1", "1.2.1"]


# Whoever is to wait says so first, and the other then takes its time, so the path holds on a busy machine.
TURNS = """
#include <extrae/extrae.h>
#include <stdio.h>
#include <unistd.h>
static void before_waiting_for(const char* name) { fclose(fopen(name, "w")); }
static void take_time(const char* name) {
  const extrae_region_t region = Extrae_define_region(name, 0, 0);
  Extrae_enter(region);
  while (access(name, F_OK) != 0) usleep(1000);
  usleep(100000);
  Extrae_leave(region);
}
"""


def assert_path(rows, *patterns):
    """Each of them fits a row, in this order."""
    texts = [f"{row['thread']} {row['what']}" for row in rows]
    rest = iter(texts)
    assert all(any(re.match(pattern, text) for text in rest) for pattern in patterns), texts


def test_mpi_from_raw_files_and_from_their_prv(sandbox):
    mpi = Mpi("openmpi").require()
    (sandbox / "main.c").write_text(
        TURNS
        + """#include <mpi.h>
        int main() {
          int rank, value = 0;
          MPI_Init(0, 0);
          MPI_Comm_rank(MPI_COMM_WORLD, &rank);
          if (rank == 0) take_time("produce"), MPI_Send(&value, 1, MPI_INT, 1, 5, MPI_COMM_WORLD);
          if (rank == 1) before_waiting_for("produce"), MPI_Recv(&value, 1, MPI_INT, 0, 5, MPI_COMM_WORLD, 0);
          if (rank == 1) take_time("transform");
          if (rank == 2) before_waiting_for("transform");
          MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
          if (rank == 2) take_time("dawdle"), MPI_Recv(&value, 1, MPI_INT, 0, 6, MPI_COMM_WORLD, 0);
          if (rank == 0) before_waiting_for("dawdle"), MPI_Ssend(&value, 1, MPI_INT, 2, 6, MPI_COMM_WORLD);
          if (rank == 0) before_waiting_for("write"), take_time("write");
          MPI_Finalize();
        }"""
    )
    library = (f"-I{SUPPORT.parents[1]}/include", f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-lextrae")
    program = mpi.compile(sandbox, sandbox / "main.c", *library)
    sandbox.run("extrae", "run", "--keep-raw", "--with", "mpi", "-o", "t.prv", "--", *mpi.launcher(3), program)
    rows, _ = table(sandbox, next(sandbox.directory.glob("*.raw-*")))
    assert_path(
        rows,
        "1.2.1 MPI_Recv: message from 1.1.1, 4 B, tag 5",
        "1.2.1 transform",
        "1.3.1 MPI_Allreduce: last arrival by 1.2.1",
        "1.3.1 dawdle",
        "1.1.1 MPI_Ssend: late receiver 1.3.1, 4 B, tag 6",
    )
    assert [row | {"thread_name": ""} for row in rows] == [
        row | {"thread_name": ""} for row in table(sandbox, "t.prv")[0]
    ]


def test_threads_and_flows(sandbox):
    program = """
    static extrae_flow_t flow;
    static void* consume(void* none) {
      before_waiting_for("produce");
      while (__atomic_load_n(&flow, __ATOMIC_ACQUIRE) == 0) usleep(1000);
      Extrae_end_flow(flow);
      take_time("consume");
      return none;
    }
    static void* produce(void* none) {
      take_time("produce");
      __atomic_store_n(&flow, Extrae_begin_flow(), __ATOMIC_RELEASE);
      return none;
    }
    int main() {
      pthread_t consumer, producer;
      pthread_create(&consumer, 0, consume, 0);
      while (access("produce", F_OK) != 0) usleep(1000);
      pthread_create(&producer, 0, produce, 0);
      pthread_join(producer, 0);
      before_waiting_for("consume");
      pthread_join(consumer, 0);
    }"""
    threads_support.build(sandbox, TURNS + program)
    threads_support.traced(sandbox, "pthread")
    path = ("1.1.3 start by 1.1.1", "1.1.3 produce", "1.1.2 flow from 1.1.3", "1.1.2 consume")
    assert_path(table(sandbox, "t.prv")[0], *path, "1.1.1 pthread_join: woken by 1.1.2")


def test_openmp(sandbox):
    if not (BUILD / "lib/libextrae-openmp.so").exists():
        pytest.skip("the openmp module was not built")
    program = """#include <omp.h>
    int main() {
      #pragma omp parallel num_threads(2)
      {
        if (omp_get_thread_num() == 0) take_time("one"); else before_waiting_for("one");
        #pragma omp barrier
        if (omp_get_thread_num() == 1) take_time("two"); else before_waiting_for("two");
      }
      #pragma omp parallel num_threads(2)
      if (omp_get_thread_num() == 1) take_time("three"); else before_waiting_for("three");
    }"""
    threads_support.build(sandbox, TURNS + program, "-fopenmp")
    threads_support.traced(sandbox, "openmp", OMP_WAIT_POLICY="passive")
    path = ("1.1.2 OpenMP barrier: last arrival by 1.1.1", "1.1.2 two", "1.1.1 Join: woken by 1.1.2")
    assert_path(table(sandbox, "t.prv")[0], *path, "1.1.2 .*woken by 1.1.1", "1.1.2 three", "1.1.1 Join: woken")


TASKS = [
    ("FETCH (1)", 0, 5, 100, []),
    ("INDEX (1)", 0, 10, 300, []),
    ("OTHER (1)", 10, 20, 305, []),
    ("ALIGN (1)", 310, 350, 600, [0, 1]),
    ("STATS (1)", 100, 110, 500, [0]),
    ("REPORT (1)", 598, 610, 700, [3, 4]),  # submitted before its producer is stamped complete
]


def tasks_on_path(rows):
    return [(row["task"], *(row[f"{name}_ns"] // 10**6 for name in ("gap", "queued", "running"))) for row in rows]


def test_a_workflow_follows_its_arrows(sandbox):
    sandbox.run("extrae", "convert", journal(sandbox, TASKS), "-o", "out.prv")
    for source in ("journal", "out.prv"):
        rows, notes = table(sandbox, source)
        assert tasks_on_path(rows) == [("INDEX (1)", 0, 10, 290), ("ALIGN (1)", 10, 40, 250), ("REPORT (1)", 0, 12, 90)]
        assert "in 3 tasks: running 630 ms (90%), queued 60.0 ms (9%), gaps 10.0 ms (1%)" in notes
        assert "guess" not in notes


def test_a_workflow_without_arrows_is_a_guess_and_says_so(sandbox):
    rows, notes = table(sandbox, journal(sandbox, [(*task[:4], []) for task in TASKS]))
    assert [row["task"] for row in rows] == ["FETCH (1)", "STATS (1)", "REPORT (1)"]
    assert "no dependencies, so this is a guess" in notes


def test_tasks_that_read_each_others_files_are_on_the_path_once(sandbox):
    rows, _ = table(sandbox, journal(sandbox, [("A", 0, 5, 100, [1]), ("B", 1, 5, 90, [0])]))
    assert [row["task"] for row in rows] == ["B", "A"]
