"""The column cpu_ns, on made-up traces whose thread is known to be on or off its processor at each moment."""

import random
from collections import Counter

import pytest
from paraver_reader import CPU_TIME
from reports import MadeUp, rows

REGION = 60000900
MS = 1_000_000


def cpu_times(sandbox, readings, *calls):
    """Times are in ms, and a call is its beginning, its end and its region."""
    trace = MadeUp()
    trace.define(REGION, "Region", {number: f"r{number}" for _, _, number in calls})
    for time, value in readings:
        trace.events(0, time * MS, (CPU_TIME, value * MS))
    for begin, end, number in calls:
        trace.slice(0, begin * MS, end * MS, REGION, number)
    found = rows(sandbox, trace.write(sandbox, 1000 * MS), "regions", "region", "cpu_ns")
    return {name: time and time / MS for name, time in found}


def test_it_is_the_middle_of_what_the_readings_allow(sandbox):
    assert cpu_times(sandbox, [(0, 0), (100, 30)], (0, 4, 1), (4, 100, 2)) == {"r1": None, "r2": 28}


def test_short_calls_have_it_where_the_thread_never_left_its_processor(sandbox):
    assert cpu_times(sandbox, [(0, 0), (10, 10)], (1, 2, 1), (3, 5, 1)) == {"r1": 3}


def test_recursion_counts_once(sandbox):
    readings = [(0, 0), (100, 50), (200, 20), (300, 1)]
    assert cpu_times(sandbox, readings, (0, 300, 1), (100, 200, 1)) == {"r1": 71}


def test_time_that_was_not_measured_is_not_taken_for_idle(sandbox):
    readings = [(100, 70), (200, 50), (300, 0)]
    found = cpu_times(sandbox, readings, (0, 100, 1), (100, 200, 2), (200, 300, 3), (300, 400, 4))
    assert found == {"r1": None, "r2": 50, "r3": None, "r4": None}


def test_a_clock_that_moves_in_coarse_steps_loses_no_time(sandbox):
    readings = [(0, 0), *((time, 7 if time % 4 == 1 else 1) for time in range(1, 101))]
    assert cpu_times(sandbox, readings, (0, 100, 1)) == {"r1": 100}


@pytest.mark.parametrize("seed", range(4))
def test_a_figure_is_within_its_bound(sandbox, seed):
    chance = random.Random(seed)
    trace = MadeUp()
    trace.define(REGION, "Region", {number: str(number) for number in range(1, 9)})
    kinds = {number: (10 ** chance.uniform(4, 7.7), chance.choice([0.01, 0.5, 1, 1])) for number in range(1, 9)}
    kinds[1] = (50 * MS, 0.5)
    truth, stack = Counter(), []
    now = due = unread = 0
    while now < 5000 * MS or stack:
        if now >= due:
            trace.events(0, now, (CPU_TIME, unread))
            due, unread = now + MS, 0
        if stack and (chance.random() < 0.5 or len(stack) == 4 or now >= 5000 * MS):
            stack.pop()
            trace.events(0, now, (REGION, 0))
        else:
            stack.append(chance.choice(list(kinds)))
            trace.events(0, now, (REGION, stack[-1]))
        length, load = kinds[stack[-1]] if stack else (1000, 1)
        length = int(length * chance.uniform(0.5, 1.5))
        now += length
        unread += int(length * load)
        truth.update(dict.fromkeys(stack, int(length * load)))
    found = rows(sandbox, trace.write(sandbox, now), "regions", "region", "cpu_ns", "inclusive_ns")
    shown = {int(name): (cpu_ns, inclusive_ns) for name, cpu_ns, inclusive_ns in found if cpu_ns is not None}
    assert 1 in shown
    for number, (cpu_ns, inclusive_ns) in shown.items():
        assert cpu_ns == pytest.approx(truth[number], abs=inclusive_ns / 20 + 1)
