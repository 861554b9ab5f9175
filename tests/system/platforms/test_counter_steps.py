"""Times stay true when the CPU counter steps, as over a suspend."""

import json
import platform
import signal

import paraver_reader
import pytest
from workloads import compile_program

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="the step is emulated by trapping rdtsc")

# A reading that traps takes microseconds, and the first rate after the step rests on such readings.
TOLERANCE_NS = 300_000
HOUR, TENTH_OF_A_SECOND = 10**13, 3 * 10**8
TRACING = {"EXTRAE_ON": "1", "EXTRAE_CLOCK": "counter"}


def true_times(printed):
    return [[int(word) for word in line.split()] for line in printed.splitlines()]


def check_events(sandbox, calls):
    assert "clock" not in sandbox.run("extrae", "merge", ".", "-o", "t.prv").stderr
    events = [event for event in paraver_reader.read(sandbox / "t.prv").events if event.type == 1000]
    assert [event.value for event in events] == list(range(1, 13)) * (len(calls) // 12)
    for event, (before, after, *_) in zip(events, calls, strict=True):
        assert before - calls[0][1] - TOLERANCE_NS <= event.time - events[0].time <= after - calls[0][0] + TOLERANCE_NS


@pytest.mark.parametrize(
    ("step", "after", "ending"),
    [
        ("reset", 6, "exit"),
        (HOUR, 11, "kill"),
        (-HOUR, 1, "kill"),
        (TENTH_OF_A_SECOND, 5, "exit"),
        (-TENTH_OF_A_SECOND, 5, "exit"),
        (HOUR, 0, "exit"),
        ("reset", 0, "kill"),
    ],
)
def test_events_keep_their_times(sandbox, step, after, ending):
    status = -signal.SIGKILL if ending == "kill" else 0
    run = sandbox.run(compile_program(sandbox, "counter_steps.c"), step, after, ending, status=status, **TRACING)
    check_events(sandbox, true_times(run.stdout))


def test_a_process_that_met_a_step_shares_a_timeline_with_others(sandbox):
    program = compile_program(sandbox, "counter_steps.c")
    script = f"{program} 0 99 exit; {program} {HOUR} 6 exit; {program} 0 99 exit"
    check_events(sandbox, true_times(sandbox.run("sh", "-ec", script, EXTRAE_RUN_ID="one", **TRACING).stdout))


@pytest.mark.parametrize("step", ["reset", HOUR])
def test_a_profile_keeps_its_durations(sandbox, step):
    program = compile_program(sandbox, "counter_steps.c")
    calls = true_times(sandbox.run(program, step, 6, "exit", EXTRAE_MODE="profile", **TRACING).stdout)
    (region,) = json.loads(sandbox.run("extrae", "report", ".", "--table=regions", "--format=json").stdout)["regions"][
        "rows"
    ]
    least = sum(before_leave - after_enter for _, after_enter, before_leave, _ in calls)
    most = sum(after_leave - before_enter for before_enter, _, _, after_leave in calls)
    assert least - TOLERANCE_NS <= region["inclusive_ns"] <= most + TOLERANCE_NS
