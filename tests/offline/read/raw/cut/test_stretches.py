"""A stretch of a run has the figures of that part of the whole."""

import json
import random
import re
from collections import Counter
from pathlib import Path

import otf2_reader
import paraver_reader
import perfetto_reader
import pytest
from conftest import Sandbox
from mpi_jobs import Mpi
from profiles import WITH_RUNTIME
from reports import NOT_CREATED, pick, report

HERE = Path(__file__).parent
LEVEL = 102
MARK = 60000901
# Its ticks are nanoseconds, so a cut loses nothing with the anchors that it drops.
EXACT = {"EXTRAE_ON": "1", "EXTRAE_CLOCK": "system"}
REGION_COLUMNS = ("calls", "inclusive_ns", "exclusive_ns", "min_ns", "max_ns")


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    place = Sandbox(tmp_path_factory.mktemp("program"))
    place.run("cc", HERE / "random_program.c", *WITH_RUNTIME, "-o", "program")
    return place / "program"


def assert_one_note(result):
    assert "this is a stretch of the run" in result.stderr
    assert len(result.stderr.splitlines()) == 1, result.stderr


def times_of(sandbox, *shares):
    duration = report(sandbox, ".", "summary")["summary"]["rows"][0]["duration_ns"]
    begin, end = (int(share * duration) for share in shares)
    return ["--from", f"{begin}ns", "--to", f"{end}ns"]


def figures(sandbox, source, times=()):
    tables = report(sandbox, source, "regions", "states", "events", options=times)
    by_id = report(sandbox, source, "regions", options=["--by", "id", *times])["regions"]
    states = Counter()
    for state, time in pick(tables["states"], "label", "total_ns"):
        states[state] += time if state != "Not created" else 0
    return {
        "regions": set(pick(tables["regions"], "region", *REGION_COLUMNS)),
        "by id": set(pick(by_id, "region", "id", *REGION_COLUMNS)),
        "states": +states,
        "marks": [count for kind, count in pick(tables["events"], "type", "count") if kind == MARK],
    }


def assert_paired(trace):
    """An arrow has the size that its receive gives, and the n-th send has the size n."""
    sizes = [message.size for message in sorted(trace.messages, key=lambda each: each.sent) if message.tag == 1]
    assert sizes == list(range(sizes[0], sizes[0] + len(sizes)))
    return sizes


@pytest.mark.parametrize("seed", range(6))
def test_a_snapshot_agrees_with_a_report_on_the_same_stretch(sandbox, program, seed):
    sandbox.run(program, seed, 3000, *["pauses"] * (seed % 2), **EXACT)
    choices = random.Random(seed)
    for shares in ([0, 0.5], [0.5, 1], [choices.uniform(0.2, 0.4), choices.uniform(0.6, 0.8)]):
        times = times_of(sandbox, *shares)
        assert_one_note(sandbox.run("extrae", "snapshot", ".", *times, "-o", "cut.extrae", "-o", "cut.prv"))
        assert figures(sandbox, "cut.extrae") == figures(sandbox, ".", times)

        sandbox.run("extrae", "filter", ".", *times, "-o", "filtered.prv")
        cut, filtered = (paraver_reader.read(sandbox / name) for name in ("cut.prv", "filtered.prv"))
        assert cut.duration == filtered.duration
        assert sorted(each[2:] for each in cut.messages) == sorted(each[2:] for each in filtered.messages)
        levels = [{(each.time, each.value) for each in trace.events if each.type == LEVEL} for trace in (cut, filtered)]
        # A filter also repeats those of the threads that have ended.
        assert levels[0] <= levels[1]
        assert all(time == 0 for time, _ in levels[1] - levels[0])


def test_cutting_again_changes_nothing_and_can_narrow(sandbox, program):
    sandbox.run(program, 7, 3000, **EXACT)
    times = times_of(sandbox, 0.3, 0.8)
    sandbox.run("extrae", "snapshot", ".", *times, "-o", "once.extrae", "-o", "once.prv")
    sandbox.run("extrae", "snapshot", "once.extrae", "-o", "twice.extrae")
    others = [word for name in ("twice.prv", "t.pftrace", "t.html", "t.folded") for word in ("-o", name)]
    assert_one_note(sandbox.run("extrae", "merge", "twice.extrae", *others))
    assert (sandbox / "once.prv").read_text() == (sandbox / "twice.prv").read_text()
    perfetto_reader.read(sandbox / "t.pftrace")
    assert "warning" not in sandbox.run("extrae", "merge", "twice.extrae", "-o", "t.otf2").stderr
    otf2_reader.validate(sandbox / "t.otf2")

    sandbox.run("extrae", "snapshot", "once.extrae", "--last", "40%", "-o", "end.extrae")
    assert figures(sandbox, "end.extrae") == figures(sandbox, "once.extrae", ["--last", "40%"])


@pytest.mark.parametrize("seed", range(3))
def test_a_bounded_run_has_the_calls_that_the_program_made(sandbox, program, seed):
    *lines, steps = sandbox.run(program, seed, 60_000, **EXACT, EXTRAE_MAX_SIZE="1M").stdout.splitlines()
    calls = [(name, int(first), int(last)) for name, first, last in (line.rsplit(" ", 2) for line in lines)]
    result = sandbox.run("extrae", "report", ".", "--table", "regions", "--table", "events", "--format", "json")
    assert "warning" not in result.stderr
    tables = json.loads(result.stdout)
    marks = sum(count for kind, count in pick(tables["events"], "type", "count") if kind == MARK)
    assert 1000 < marks < int(steps) * 0.9

    # The stretch may begin between a step's mark and its call.
    regions = {row["region"]: row for row in tables["regions"]["rows"] if row["type"] == "Region"}
    found = {name: row["calls"] for name, row in regions.items() if name != "kernel"}
    first_steps = (int(steps) - marks, int(steps) - marks + 1)
    assert found in [Counter(name for name, _, last in calls if last >= first) for first in first_steps]

    duration = report(sandbox, ".", "summary")["summary"]["rows"][0]["duration_ns"]
    for name in ("long life", "session"):
        assert regions[name]["max_ns"] is None
        assert duration / 2 < regions[name]["inclusive_ns"] <= duration

    assert "warning" not in sandbox.run("extrae", "merge", ".", "-o", "t.prv", "-o", "t.extrae").stderr
    assert len(assert_paired(paraver_reader.read(sandbox / "t.prv"))) > 50
    assert figures(sandbox, "t.extrae") == figures(sandbox, ".")


def test_processes_are_compared_only_where_all_have_kept_their_records(sandbox):
    sandbox.run("cc", HERE / "two_paces.c", *WITH_RUNTIME, "-o", "two_paces")
    said = sandbox.run("extrae", "run", "-o", "t.extrae", "-o", "t.prv", "./two_paces", EXTRAE_MAX_SIZE="1M").stderr
    states = paraver_reader.read(sandbox / "t.prv").states
    complete = max(state.end for state in states if state.begin == 0 and state.state == NOT_CREATED)
    assert 0 <= float(re.search(r"all are complete from (\S+) s on", said)[1]) * 1e9 - complete <= 1e6

    whole = report(sandbox, "t.extrae", "efficiency", "regions")
    common = report(sandbox, "t.extrae", "efficiency", "regions", options=["--from", f"{complete}ns"])
    # On a busy machine neither has a row, since too much of the CPU time at the edge is unknown.
    assert whole["efficiency"]["rows"] == common["efficiency"]["rows"]
    assert whole["efficiency"]["notes"][0].startswith("It counts from ")
    assert pick(whole["regions"], "threads", "imbalance_percent") == [(2, None)]
    assert common["regions"]["rows"][0]["imbalance_percent"] is not None
    early = report(sandbox, "t.extrae", "efficiency", options=["--to", f"{complete}ns"])["efficiency"]
    assert early["rows"] == []
    sandbox.run("extrae", "merge", "t.extrae", "-o", "t.otf2")
    for output in ("t.prv", "t.otf2"):
        stored = report(sandbox, output, "efficiency", "regions")
        assert stored["efficiency"]["notes"][0] == whole["efficiency"]["notes"][0]
        assert pick(stored["regions"], "imbalance_percent") == [(None,)]
    assert report(sandbox, "t.prv", "efficiency")["efficiency"] == whole["efficiency"]


def test_undefined_keys_beyond_a_program_s_count_as_one(sandbox):
    (sandbox / "keys.c").write_text(
        """#include <extrae/attributes.h>
        #include <extrae/extrae.h>
        #include <unistd.h>
        int main(void) {
          Extrae_init();
          Extrae_enter(Extrae_define_region("open", NULL, 0));
          for (int key = 5001; key <= 15000; ++key) Extrae_integer_attribute(key, key);
          usleep(20000);
        }"""
    )
    sandbox.run("cc", "keys.c", *WITH_RUNTIME, "-o", "keys")
    sandbox.run("./keys", **EXACT)
    sandbox.run("extrae", "snapshot", ".", "--last", "10ms", "-o", "end.extrae")
    for source in (".", "end.extrae"):
        (call,) = report(sandbox, source, "slowest")["slowest"]["rows"]
        assert re.findall(r"=(\d+)", call["attributes"]) == ["15000"]


def test_messages_and_collectives_keep_their_partners(sandbox):
    mpi = Mpi("openmpi").require()
    ranks = mpi.compile(sandbox, HERE / "ranks.c")
    run = ("extrae", "run", "--with", "mpi", "-o", "whole.extrae", "--")
    sandbox.run(*run, *mpi.launcher(2), ranks, EXTRAE_CLOCK="system")
    sandbox.run("extrae", "merge", "whole.extrae", "-o", "whole.prv")
    messages = sorted(paraver_reader.read(sandbox / "whole.prv").messages, key=lambda each: each.size)
    times = ["--from", f"{messages[34].received + 1}ns", "--to", f"{messages[154].received + 1}ns"]
    outputs = ("-o", "cut.extrae", "-o", "cut.prv", "-o", "cut.otf2")
    assert_one_note(sandbox.run("extrae", "snapshot", "whole.extrae", *times, *outputs))

    begin = messages[34].received + 1
    expected = [(each.sent - begin, each.size) for each in messages[:155] if each.sent >= begin]
    assert sorted((each.sent, each.size) for each in paraver_reader.read(sandbox / "cut.prv").messages) == expected
    otf2_reader.validate(sandbox / "cut.otf2")

    def collectives(source, options=()):
        table = report(sandbox, source, "ops", options=options)["ops"]
        return [row for row in table["rows"] if row["operation"] in ("MPI_Bcast", "MPI_Barrier")]

    assert collectives("cut.extrae") == collectives("whole.extrae", times) != []

    sandbox.run(*mpi.launcher(2), "extrae", "merge", "--parallel", "cut.extrae", "-o", "shared.prv")
    assert (sandbox / "shared.prv").read_text() == (sandbox / "cut.prv").read_text()
