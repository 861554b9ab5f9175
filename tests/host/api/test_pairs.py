"""An end that was recorded is kept, and one that was not gives no duration."""

import paraver_reader
import pytest
from c_programs import compiled
from reports import pick, report, rows

REGION, FUNCTION, LOST, UNMEASURED = 60000900, 60000019, 40000900, 40000902
DURATIONS = ("min_ns", "mean_ns", "max_ns")


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return compiled("pairs", tmp_path_factory)


def check_timeouts(sandbox, program, how):
    assert sandbox.run(program, "timeouts", how, EXTRAE_OUTPUT="t.prv").stderr == ""
    table = rows(sandbox, "t.prv", "events", "type", "value", "count", "min", "max")
    counters = {row[0]: row[2:] for row in table if row[1] is None}
    assert counters[2000] == (100, 1, 100)
    assert [number for number in range(3000, 3500) if counters[number][1:] != (number, number)] == []


@pytest.mark.parametrize("how", ["plain", "nodefer", "onstack"])
def test_recording_goes_on_after_a_handler_leaves_a_call_by_longjmp(sandbox, program, how):
    check_timeouts(sandbox, program, how)


def test_the_same_in_code_without_unwind_tables(sandbox, tmp_path_factory):
    check_timeouts(sandbox, compiled("pairs", tmp_path_factory, "-fno-asynchronous-unwind-tables"), "plain")


def test_a_user_function_ends_exactly_if_it_began_outside_a_pause(sandbox, program):
    sandbox.run(program, "pauses", EXTRAE_OUTPUT="t.prv")
    trace = paraver_reader.read(sandbox / "t.prv")
    calls = [trace.labels[FUNCTION, event.value] for event in trace.events if event.type == FUNCTION]
    assert calls == ["outer", "ends paused", "End", "inner", "End", "inner", "End", "End"]


def slices_of(trace, event_type=REGION):
    """Each one's name, its length, and whether that was measured."""
    found, stacks = [], {}
    for previous, event in zip([None, *trace.events], trace.events, strict=False):
        stack = stacks.setdefault(event.thread, [])
        if event.type == event_type and event.value != 0:
            stack.append(event)
        elif event.type == event_type:
            begin = stack.pop()
            found.append((trace.labels[event_type, begin.value], event.time - begin.time, previous.type != UNMEASURED))
    return found


def test_only_calls_with_both_ends_have_durations(sandbox, program):
    sandbox.run(program, "unfinished", EXTRAE_ON="1")
    sandbox.run("extrae", "merge", ".", "-o", "t.prv")
    slices = slices_of(paraver_reader.read(sandbox / "t.prv"))
    measured = [length for name, length, is_measured in slices if name == "request" and is_measured]
    assert len(measured) == 2
    for source in (".", "t.prv"):
        table = report(sandbox, source, "regions")["regions"]
        by_name = {row[0]: row[1:] for row in pick(table, "region", "calls", *DURATIONS)}
        assert by_name["request"] == (4, min(measured), (sum(measured) + 1) // 2, max(measured))
        assert by_name["never left"] == (1, None, None, None)
        assert any("leave out 3 calls" in note for note in table["notes"])


def test_the_same_in_a_profile(sandbox, program):
    sandbox.run(program, "unfinished", EXTRAE_ON="1", EXTRAE_MODE="profile")
    by_name = {row[0]: row[1:] for row in rows(sandbox, ".", "regions", "region", "calls", *DURATIONS)}
    calls, least, mean, most = by_name["request"]
    assert (calls, mean) == (4, pytest.approx((least + most) / 2, abs=2))
    assert by_name["never left"] == (1, None, None, None)


@pytest.mark.parametrize(
    ("arguments", "jobs"),
    [
        (["lost_end", "fiber"], 2),
        (["lost_end", "track"], 2),
        (["lost_end", "fiber", "and a second job"], 2),
        (["lost_end", "track", "and a second job"], 2),
        (["lost_between"], 1),
    ],
)
def test_a_slice_whose_end_was_lost_is_not_stretched(sandbox, program, arguments, jobs):
    sandbox.run(program, *arguments, EXTRAE_ON="1")
    sandbox.run("extrae", "merge", ".", "-o", "t.prv")
    gap_end = next(event.time for event in paraver_reader.read(sandbox / "t.prv").events if event.type == LOST)
    for source in (".", "t.prv"):
        table = rows(sandbox, source, "regions", "region", "calls", "max_ns", "inclusive_ns")
        assert sorted(row[:3] for row in table) == [("job", jobs, None), ("phase", 1, None)]
        # The program sleeps for 100 ms after the ends, and before the first record that is kept.
        assert max(row[3] for row in table) < gap_end - 100_000_000
