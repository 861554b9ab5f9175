"""Which threads efficiency counts, and what of their time, in made-up traces."""

import pytest
from reports import RUNNING, WAITING, MadeUp, pick, report, rows

MPI_OTHER, COLLECTIVE, INIT, FINALIZE, BARRIER = 50000003, 50000002, 31, 32, 8
OPENMP_BODY, IO_CALL, CPU_TIME, FAILED_TEST_TIME = 60000018, 40000004, 40000905, 50000305
IDLE, IO, PAUSED = 0, 12, 14
FIGURES = ("threads", "threads_left_out", "runtime_ns", "mean_useful_ns", "max_useful_ns")


def rank(made, row, work):
    """It has MPI from 200 to 1000, works first, and then waits in a barrier."""
    made.slice(row, 100, 200, MPI_OTHER, INIT)
    made.slice(row, 200 + work, 1000, COLLECTIVE, BARRIER)
    made.slice(row, 1000, 1100, MPI_OTHER, FINALIZE)
    made.state(row, 100, 200, WAITING)
    made.state(row, 200, 200 + work, RUNNING)
    made.state(row, 200 + work, 1100, WAITING)


def plain_thread(made, row, begin, end, cpu_time):
    made.state(row, begin, end, RUNNING)
    made.events(row, begin, (CPU_TIME, 0))
    made.events(row, end, (CPU_TIME, cpu_time))


def test_launchers_and_sleeping_threads_are_left_out(sandbox):
    made = MadeUp(tasks=3, threads=2)
    rank(made, 0, 600)
    rank(made, 2, 200)
    plain_thread(made, 1, 100, 1100, 10)
    plain_thread(made, 3, 120, 130, 10)  # busy, but only for a moment
    plain_thread(made, 4, 0, 2000, 2000)
    table = report(sandbox, made.write(sandbox, 2000), "efficiency")["efficiency"]
    assert pick(table, *FIGURES) == [(2, 3, 1000, 400, 600), (2, 3, 800, 400, 600)]
    assert pick(table, "parallel_efficiency_percent", "mpi_efficiency_percent")[1] == (50, None)
    assert table["notes"] == ["It leaves out 3 threads with no part in the parallel work."]


def test_hybrid_factors(sandbox):
    made = MadeUp(tasks=2, threads=2)
    for row, work, share in ((0, 800, 400), (2, 400, 200)):
        rank(made, row, work)
        made.slice(row + 1, 200, 200 + share, OPENMP_BODY, 1)
        made.state(row + 1, 200, 200 + share, RUNNING)
        made.state(row + 1, 200 + share, 1100, IDLE)
    columns = ("parallel", "mpi", "openmp")
    found = rows(sandbox, made.write(sandbox, 1100), "efficiency", *(f"{name}_efficiency_percent" for name in columns))
    assert found[1] == (56.25, 75, 75)
    assert rows(sandbox, "t.prv", "efficiency", "mpi_load_balance_percent", "mpi_communication_percent")[1] == (75, 100)
    stretch = rows(sandbox, "t.prv", "efficiency", "scope", *FIGURES, options=["--from", "500ns", "--to", "700ns"])
    assert stretch == [("stretch", 4, 0, 200, 100, 200)]


def test_own_input_is_useful_and_failed_polls_and_the_input_of_mpi_are_not(sandbox):
    made = MadeUp()
    made.slice(0, 100, 300, IO_CALL, 4)
    made.slice(0, 500, 900, COLLECTIVE, BARRIER, (FAILED_TEST_TIME, 50))
    made.slice(0, 600, 700, IO_CALL, 4)
    for state in ((0, 100, RUNNING), (100, 300, IO), (300, 500, RUNNING), (500, 600, WAITING), (600, 700, IO)):
        made.state(0, *state)
    assert rows(sandbox, made.write(sandbox, 900), "efficiency", "max_useful_ns") == [(450,)]


def test_a_pause_is_no_part_of_the_runtime(sandbox):
    made = MadeUp()
    made.state(0, 0, 600, PAUSED)
    made.state(0, 600, 900, RUNNING)
    made.slice(0, 900, 1000, COLLECTIVE, BARRIER)
    assert rows(sandbox, made.write(sandbox, 1000), "efficiency", "parallel_efficiency_percent") == [(75,)]


def test_plain_threads_have_their_cpu_time_and_those_that_follow_each_other_count_as_one(sandbox):
    made = MadeUp(threads=101)
    plain_thread(made, 0, 0, 5000, 20)
    for step in range(50):
        plain_thread(made, 2 * step + 1, 100 * step, 100 * step + 100, 100)
        plain_thread(made, 2 * step + 2, 100 * step + 1, 100 * step + 100, 50)
    table = report(sandbox, made.write(sandbox, 5000), "efficiency")["efficiency"]
    assert pick(table, *FIGURES) == [(2, 1, 5000, pytest.approx(3750, abs=25), 5000)]
    assert "100 threads count as 2, since no more were alive at once." in table["notes"]


def test_running_alone_gives_no_figure(sandbox):
    made = MadeUp(threads=2)
    for row in (0, 1):
        made.state(row, 0, 100, RUNNING)
    table = report(sandbox, made.write(sandbox, 100), "efficiency")["efficiency"]
    assert table["rows"] == []
    assert "No thread is known to have worked" in table["notes"][0]


def test_time_after_the_last_reading_is_not_taken_for_idle(sandbox):
    made = MadeUp(threads=2)
    plain_thread(made, 0, 0, 1000, 1000)
    plain_thread(made, 1, 0, 100, 100)
    made.state(1, 100, 1000, RUNNING)
    table = report(sandbox, made.write(sandbox, 1000), "efficiency")["efficiency"]
    assert table["rows"] == []
    assert "the CPU time of 900 ns of the threads' time is not known" in table["notes"][0]


def test_a_stretch_gets_no_cpu_time_that_may_lie_outside_it(sandbox):
    made = MadeUp()
    plain_thread(made, 0, 0, 1000, 500)
    assert rows(sandbox, made.write(sandbox, 1000), "efficiency", "max_useful_ns") == [(500,)]
    assert rows(sandbox, "t.prv", "efficiency", "max_useful_ns", options=["--from", "60%"]) == []


def test_a_thread_that_only_listens_is_left_out(sandbox):
    made = MadeUp(threads=2)
    rank(made, 0, 800)
    made.state(1, 200, 210, RUNNING)
    made.slice(1, 210, 1000, 50000001, 2)
    assert rows(sandbox, made.write(sandbox, 1100), "efficiency", *FIGURES)[1] == (1, 1, 800, 800, 800)


@pytest.mark.parametrize(("routine", "barrier", "threads"), [(1, False, 2), (2, True, 2), (2, False, 1)])
def test_a_worker_with_little_work_counts_if_it_belongs_to_the_team(sandbox, routine, barrier, threads):
    made = MadeUp(threads=2)
    for row, own, cpu_time in ((0, 1, 1000), (1, routine, 10)):
        plain_thread(made, row, 0, 1000, cpu_time)
        made.slice(row, 0, 1000, 60000020, own)
        if barrier:
            made.slice(row, 990, 995, 61000000, 13)
    assert rows(sandbox, made.write(sandbox, 1000), "efficiency", "threads") == [(threads,)]
