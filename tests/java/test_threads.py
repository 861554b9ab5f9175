"""The ways by which a call reaches the runtime: on a platform thread, and on the track of a virtual thread."""

import re

import otf2_reader
import paraver_reader
import perfetto_reader
import pytest
from jvms import CLASS_PATH, arrows, java


@pytest.mark.parametrize("release", [8, "22+"])
def test_no_record_is_lost_or_changed(sandbox, release):
    result = sandbox.run(*java(release), "-cp", CLASS_PATH, "-Dextrae.output=out.prv", "Busy")
    assert result.stderr == ""
    assert "1920002 events" in sandbox.run("extrae", "merge", ".", "-o", "out.prv").stdout
    assert (sandbox / "out.row").read_text().split()[-2:] == ["main", "first"]
    lines = re.findall(r"(?m)^2:1:1:1:1:\d+:(.*)$", (sandbox / "out.prv").read_text())
    words = [int(word) for line in lines for word in line.split(":")]
    events = [pair for pair in zip(words[::2], words[1::2], strict=True) if not 40000000 <= pair[0] < 50000000]
    steps = [[(60000900, 1), (1000, n), (1001, n), (1002, -n), (1003, 3), (60000900, 0)] for n in range(1, 20001)]
    assert events == [event for step in steps for event in step] + [(60000900, 1), (60000900, 0)]


def fibers(sandbox, name, outputs):
    options = ["-Djdk.virtualThreadScheduler.parallelism=4", f"-Dextrae.output={outputs}"]
    return sandbox.run(*java("21+"), "-cp", CLASS_PATH, *options, "Fibers", name)


@pytest.mark.parametrize(("output", "reader"), [("out.pftrace", perfetto_reader), ("out.otf2", otf2_reader)])
def test_a_region_that_changes_carrier_is_one_interval(sandbox, output, reader):
    assert fibers(sandbox, "changeCarriers", output).stderr == ""
    trace = reader.read(sandbox / output)
    counters = [each for each in trace.counters if each.type == "Type 1000" and each.value != 0]
    assert sorted(each.value for each in counters) == list(range(1, 21))
    for row, _, time, number in counters:
        unnamed = r"Virtual thread #\d+|Virtual threads \d+ \(\d+ in turn\)"
        assert re.fullmatch(unnamed if number % 2 else f"named {number}", trace.threads[row])
        around = [each for each in trace.slices if each.thread == row and each.begin <= time <= each.end]
        assert sorted((each.depth, each.name) for each in around) == [(0, "request"), (1, "wait")]
    assert sum(each.type == "Region" for each in trace.slices) == 40
    assert sorted((each.sender, each.receiver) for each in arrows(trace)) == sorted(
        (0, each.thread) for each in counters
    )


def test_extraes_virtual_threads_follow_a_jdk_virtual_thread(sandbox):
    fibers(sandbox, "extraesOwn", "out.prv")
    trace = paraver_reader.read(sandbox / "out.prv")
    first, second = (trace.threads[each.thread] for each in trace.events if each.type == 1000)
    assert first == "Virtual thread 7"
    assert second.startswith("Virtual thread #")


def test_100000_virtual_threads_alive_at_once(sandbox):
    fibers(sandbox, "allAtOnce", "out.prv")
    trace = paraver_reader.read(sandbox / "out.prv")
    assert len(trace.threads) <= 65535
    assert sum(trace.labels.get((each.type, each.value)) == "wait" for each in trace.events) == 100_000
