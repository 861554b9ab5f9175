"""extrae snapshot, on a program that goes on running."""

import subprocess
from contextlib import contextmanager
from pathlib import Path

import paraver_reader
import pytest
from conftest import Sandbox
from profiles import WITH_RUNTIME
from reports import pick, report


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    place = Sandbox(tmp_path_factory.mktemp("server"))
    place.run("cc", Path(__file__).with_name("server.c"), *WITH_RUNTIME, "-o", "server")
    return place / "server"


@contextmanager
def running(sandbox, *command, **variables):
    environment = sandbox.environment | {"EXTRAE_ON": "1"} | variables
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=sandbox.directory, env=environment, **pipes) as process:
        assert process.stdout.readline() == b"ready\n"
        yield
    assert process.returncode == 0


def regions(sandbox, source):
    return {row["region"]: row for row in report(sandbox, source, "regions")["regions"]["rows"]}


@pytest.mark.parametrize("bound", [{}, {"EXTRAE_MAX_SIZE": "1M"}])
def test_the_last_moments_have_what_is_open_and_nothing_earlier(sandbox, server, bound):
    with running(sandbox, server, **bound):
        result = sandbox.run("extrae", "snapshot", ".", "--last", "100ms")
        (own,) = sandbox.directory.glob("set-0/*.mpit")
        sandbox.run("extrae", "snapshot", own, "-o", "all.extrae")
    assert [line.split(": ")[2] for line in result.stderr.splitlines()] == ["this is a stretch of the run"]
    (saved,) = sandbox.directory.glob("snapshot-*.extrae")
    assert "first call" in regions(sandbox, "all.extrae")

    found = regions(sandbox, saved)
    assert set(found) - {"serve"} == {"request", "stuck"}
    for name in ("request", "stuck"):
        assert (found[name]["calls"], found[name]["max_ns"]) == (1, None)
        assert found[name]["inclusive_ns"] == pytest.approx(100e6, rel=0.001)
    by_id = report(sandbox, saved, "regions", options=["--by", "id"])["regions"]
    assert {("request", 7), ("stuck", 7)} <= set(pick(by_id, "region", "id"))

    assert "warning" not in sandbox.run("extrae", "merge", saved, "-o", "t.prv").stderr
    trace = paraver_reader.read(sandbox / "t.prv")
    assert [(each.time, each.value) for each in trace.events if trace.type_names[each.type] == "queue"] == [(0, 42)]
    assert len(trace.threads) == 4
    # Only the calls of "serve" have their ends in it.
    calls = found.get("serve", {"calls": 0})["calls"]
    assert 2 * calls - 2 <= report(sandbox, saved, "summary")["summary"]["rows"][0]["events"] <= 2 * calls
    assert "early" in sandbox.run("extrae", "dump", "all.extrae").stdout
    assert "early" not in sandbox.run("extrae", "dump", saved).stdout


def test_no_cpu_time_is_charged_from_outside(sandbox):
    sandbox.record("""
        import time
        region = lib.Extrae_define_region(b"compute", None, 0)
        lib.Extrae_enter(region)
        start = time.thread_time()
        while time.thread_time() < start + 0.1: pass
        lib.Extrae_leave(region)
        region = lib.Extrae_define_region(b"sleep", None, 0)
        lib.Extrae_enter(region)
        time.sleep(0.4)
        lib.Extrae_leave(region)
        event(1, 1)
    """)
    (end,) = (start + length for name, start, length in slowest(sandbox) if name == "sleep")
    sandbox.run(
        "extrae", "snapshot", ".", "--from", f"{end - 300_000_000}ns", "--to", f"{end - 10**8}ns", "-o", "t.extrae"
    )
    assert regions(sandbox, "t.extrae")["sleep"]["cpu_ns"] < 5e6


def slowest(sandbox):
    return pick(report(sandbox, ".", "slowest")["slowest"], "region", "start_ns", "duration_ns")


def test_times_by_the_wall_clock_follow_its_steps(sandbox, server):
    with running(sandbox, server, "set the clock"):
        pass
    moment = (sandbox / "later").read_text()
    sandbox.run("extrae", "snapshot", ".", "--from", f"@{moment}", "-o", "late.extrae")
    slow = pick(report(sandbox, "late.extrae", "slowest")["slowest"], "region", "duration_ns")
    assert dict(slow)["later"] is not None
    # The snapshot itself begins at that time.
    sandbox.run("extrae", "report", "late.extrae", "--from", f"@{float(moment) + 0.0005:.6f}")
    sandbox.run("extrae", "report", "late.extrae", "--from", f"@{float(moment) - 1:.6f}", status=2)


def test_a_profile_has_its_totals_so_far_and_no_stretch(sandbox, server):
    with running(sandbox, server, EXTRAE_MODE="profile"):
        assert sandbox.run("extrae", "snapshot", ".", "-o", "totals.extrae").stderr.count("running") == 0
        refusal = sandbox.run("extrae", "snapshot", ".", "--last", "1s", "-o", "t.extrae", status=2)
    assert regions(sandbox, "totals.extrae")["first call"]["calls"] == 1
    assert "keeps totals and no timeline" in refusal.stderr
