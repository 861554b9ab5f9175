"""Each choice of EXTRAE_CLOCK on this machine, and the way back from a counter that cannot be used."""

import platform
import signal

import paraver_reader
import pytest
from workloads import check_workload, compile_program, info

TOLERANCE_NS = 20_000


@pytest.mark.parametrize("ending", ["exit", "kill"])
@pytest.mark.parametrize(
    ("choice", "clock"), [("counter", "counter"), ("monotonic", "system"), ("monotonic_raw", "monotonic_raw")]
)
def test_every_clock_agrees_with_the_system(sandbox, choice, clock, ending):
    status = -signal.SIGKILL if ending == "kill" else 0
    run = sandbox.run(compile_program(sandbox), ending, status=status, EXTRAE_ON="1", EXTRAE_CLOCK=choice)
    check_workload(sandbox, run.stdout, clock, TOLERANCE_NS)


def test_processes_with_different_clocks_share_a_timeline(sandbox):
    program = compile_program(sandbox)
    script = f"for clock in counter monotonic_raw system counter; do EXTRAE_CLOCK=$clock {program}; done"
    sandbox.run("extrae", "run", "-o", "t.prv", "--", "sh", "-ec", script)
    trace = paraver_reader.read(sandbox / "t.prv")
    pauses = [event for event in trace.events if event.type == 1000]
    assert [event.value for event in pauses] == [1, 0] * 4
    assert [event.thread for event in pauses] == sorted(event.thread for event in pauses)
    assert 400e6 < trace.duration < 240e9


@pytest.mark.skipif(platform.machine() != "x86_64", reason="not every kernel for this processor has PR_SET_TSC")
@pytest.mark.parametrize("choice", ["auto", "counter", "system"])
def test_a_counter_that_traps_is_never_read(sandbox, choice):
    variables = {"EXTRAE_ON": "1", "EXTRAE_SKIP_AUTO_LIBRARY_INITIALIZE": "1", "EXTRAE_CLOCK": choice}
    run = sandbox.run(compile_program(sandbox), "trap", **variables)
    assert ("PR_SET_TSC" in run.stderr) == (choice == "counter")
    check_workload(sandbox, run.stdout, "system", TOLERANCE_NS)


@pytest.mark.parametrize("choice", ["counter", "monotonic", "monotonic_raw"])
def test_info_measures_the_timers_and_marks_the_chosen_one(sandbox, choice):
    timers = info(sandbox, EXTRAE_CLOCK=choice)["timers"]["rows"]
    assert [timer["name"] for timer in timers if timer["state"] == "in use"] == [choice]
    assert len(timers) == 3
    for timer in timers:
        assert timer["cost_ns"] > 0
        assert timer["resolution_ns"] >= 1000 / timer["rate_mhz"]


def test_the_rate_in_info_is_that_of_a_recording(sandbox):
    sandbox.run(compile_program(sandbox), EXTRAE_ON="1", EXTRAE_CLOCK="counter")
    lines = [line for line in sandbox.run("extrae", "dump", ".").stdout.splitlines() if "clock_anchor" in line]
    anchors = sorted(tuple(int(field.split("=")[1]) for field in line.split()[2:4]) for line in lines)
    (first_ticks, first_ns), (last_ticks, last_ns) = anchors[0], anchors[-1]
    rate_mhz = 1000 * (last_ticks - first_ticks) / (last_ns - first_ns)
    assert info(sandbox)["timers"]["rows"][0]["rate_mhz"] == pytest.approx(rate_mhz, rel=0.005, abs=0.1)
