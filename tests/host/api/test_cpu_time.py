"""A region's CPU time, against what the program itself measured."""

from collections import Counter

import paraver_reader
import pytest
from c_programs import compiled
from reports import rows

# What the program measures around a call includes opening the files, for its first.
SLACK_NS = 3_000_000


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return compiled("cpu_times", tmp_path_factory)


def record(sandbox, program, scene, status=0, **variables):
    truth = Counter()
    for line in sandbox.run(program, scene, status=status, EXTRAE_ON="1", **variables).stdout.splitlines():
        name, time = line.rsplit(maxsplit=1)
        truth[name] += int(time)
    return truth


def cpu_times(sandbox, source):
    return {name: times for name, *times in rows(sandbox, source, "regions", "region", "cpu_ns", "inclusive_ns")}


def check(found, truth):
    assert truth
    for name, true_ns in truth.items():
        cpu_ns, inclusive_ns = found[name]
        assert cpu_ns is not None or not name.startswith("long"), name
        if cpu_ns is not None:
            assert cpu_ns == pytest.approx(true_ns, abs=inclusive_ns / 20 + SLACK_NS), name


@pytest.mark.parametrize(
    ("scene", "variables"),
    [
        ("mixed", {}),
        ("mixed", {"EXTRAE_CLOCK": "system"}),
        ("starved", {}),
        ("forked", {}),
        ("paused", {}),
        ("overwritten", {"EXTRAE_CIRCULAR_BUFFER": "1", "EXTRAE_BUFFER_SIZE": "5000"}),
        ("crowded", {}),
    ],
)
def test_a_long_region_has_its_cpu_time_and_no_region_a_wrong_one(sandbox, program, scene, variables):
    truth = record(sandbox, program, scene, **variables)
    found = cpu_times(sandbox, ".")
    check(found, truth)
    sandbox.run("extrae", "merge", ".", "-o", "t.prv")
    assert cpu_times(sandbox, "t.prv") == found


@pytest.mark.parametrize("scene", ["mixed", "starved", "forked", "paused", "crowded", "elsewhere"])
def test_a_profile_has_it_too(sandbox, program, scene):
    truth = record(sandbox, program, scene, EXTRAE_MODE="profile")
    check(cpu_times(sandbox, "."), truth)


@pytest.mark.parametrize("mode", ["trace", "profile"])
def test_what_was_open_at_a_kill_has_none(sandbox, program, mode):
    truth = record(sandbox, program, "killed", status=-9, EXTRAE_MODE=mode)
    found = cpu_times(sandbox, ".")
    check(found, truth)
    assert found["open"][0] is None


def test_tracks_and_virtual_threads_have_none(sandbox, program):
    truth = record(sandbox, program, "elsewhere")
    sandbox.run("extrae", "merge", ".", "-o", "t.prv")
    for source in (".", "t.prv"):
        found = cpu_times(sandbox, source)
        check(found, truth)
        assert found["on track"][0] is found["on virtual thread"][0] is None


def test_a_filtered_trace_keeps_it(sandbox, program):
    record(sandbox, program, "mixed")
    sandbox.run("extrae", "filter", ".", "--regions", "long*", "-o", "t.prv")
    assert cpu_times(sandbox, "t.prv") == {k: v for k, v in cpu_times(sandbox, ".").items() if k.startswith("long")}


def test_every_thread_that_records_has_its_total(sandbox, program):
    truth = record(sandbox, program, "totals")
    sandbox.run("extrae", "merge", ".", "-o", "t.prv")
    readings = paraver_reader.read(sandbox / "t.prv").cpu_times
    for thread, name in enumerate(["main", "ends", "stays"]):
        first, *later = (each.value for each in readings if each.thread == thread)
        assert first == 0
        assert truth[name] <= sum(later) < truth[name] + 15_000_000


def test_the_setting_turns_it_off(sandbox, program):
    record(sandbox, program, "paused", EXTRAE_CPU_TIME="0")
    sandbox.run("extrae", "merge", ".", "-o", "t.prv")
    assert paraver_reader.read(sandbox / "t.prv").cpu_times == []
    assert cpu_times(sandbox, "t.prv")["long pause"][0] is None
