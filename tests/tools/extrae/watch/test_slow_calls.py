"""EXTRAE_SNAPSHOT_ON: what is saved and kept, and that the program does not notice the watcher."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from conftest import BUILD, Sandbox
from slow_snapshots import ids_of, slowest_calls, snapshots, wait_until, watched, watchers

HERE = Path(__file__).parent
KILLED = -signal.SIGKILL
bounded_or_not = pytest.mark.parametrize("size", ["", "4M"], ids=["unbounded", "bounded"])


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    place = Sandbox(tmp_path_factory.mktemp("program"))
    flags = [f"-I{HERE.parents[3]}/include", f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-lextrae", "-pthread"]
    place.run("c++", "-std=c++20", HERE / "slow_steps.cpp", *flags, "-o", "steps")
    return place / "steps"


@pytest.fixture
def box(sandbox):
    yield watched(sandbox)
    wait_until(lambda: not watchers(sandbox))
    assert not list(sandbox.directory.glob(".extrae-partial-*"))


def start(box, *command, **variables):
    """Returns once the program has come to its step `read`."""
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    environment = box.environment | variables
    process = subprocess.Popen(command, cwd=box.directory, env=environment, text=True, start_new_session=True, **pipes)
    assert process.stdout.readline() == "ready\n"
    return process


def kinds(box):
    return [(region, is_unfinished) for _, region, is_unfinished, _ in snapshots(box.directory)]


def lengths(box):
    return [milliseconds for milliseconds, *_ in snapshots(box.directory)]


def far_apart(*milliseconds):
    """Calls of exactly those lengths, which share no snapshot."""
    steps = [f"placed|request|{300 * index}|{1000 * each}" for index, each in enumerate(milliseconds)]
    return ["placed|-|0|0", f"sleep|{300 * len(steps) - 200}", *steps]


def can(*probe):
    if subprocess.run(probe, check=False, capture_output=True).returncode != 0:
        pytest.skip(f"cannot run {' '.join(probe)}")


@bounded_or_not
@pytest.mark.parametrize("step", ["call", "span"])
def test_a_snapshot_has_the_slow_call_and_what_all_threads_did_around_it(box, program, step, size):
    slow = f"{step}|request|42|60"
    steps = ["call|early|1|1", "sleep|1100", "other|before|2|1", slow, "await|request", "call|late|4|1"]
    assert box.run(program, *steps, EXTRAE_MAX_SIZE=size).stderr == ""
    ((milliseconds, region, is_unfinished, path),) = snapshots(box.directory)
    assert (region, is_unfinished) == ("request", False)
    calls = {row["region"]: row for row in slowest_calls(box, path)}
    assert calls["request"]["attributes"] == "id=42"
    assert calls["request"]["duration_ns"] / 1e6 == pytest.approx(milliseconds, rel=0.002)
    assert calls.keys() - {"before"} == {"request"}


def test_close_calls_share_one_that_exists_before_the_raw_files_are_deleted(box, program):
    steps = ["call|request|1|30", "other|beside|2|1", "call|request|3|400", "call|request|4|30"]
    assert box.run(program, *steps, EXTRAE_OUTPUT="t.prv", EXTRAE_KEEP_MPITS="0").stderr == ""
    assert not (box / "set-0").exists()
    path = snapshots(box.directory)[0][3]
    assert sorted(ids_of(box, path, "request")) == [1, 3, 4]
    assert ids_of(box, path, "beside") == [2]


@pytest.mark.parametrize(
    ("rules", "name", "expected"),
    [
        (" other > 1s , req* > 2 ms ", "request", "request"),
        ("map<int, vector<int>>::find>1ms,other>1s", "map<int, vector<int>>::find", "map_int_vector_int_find"),
        ("*>0.004s", "GET ../\x1b[2Jé", "GET_2J"),
        ("solve>1ms", "solve(int, char)", "solve_int_char"),
        ("request>5.001ms", "request", None),
        ("request>1s,*>1ms", "request", None),
        ("reques>1ms", "request", None),
    ],
)
def test_rules(box, program, rules, name, expected):
    assert box.run(program, "placed|-|0|0", "sleep|6", f"placed|{name}|0|5000", EXTRAE_SNAPSHOT_ON=rules).stderr == ""
    assert [each[:2] for each in snapshots(box.directory)] == ([(5.0, expected)] if expected else [])


@pytest.mark.parametrize("rule", ["request", "request>50", ">5ms", "request<5ms", "request>-1ms", "request>fast"])
def test_a_bad_rule_is_said_once_and_the_others_hold(box, program, rule):
    said = box.run(program, *far_apart(30), "start", EXTRAE_SNAPSHOT_ON=f"req*>1ms,{rule}").stderr
    advice = "a rule is a name and a time with its unit, such as request>50ms"
    assert said == f"extrae: EXTRAE_SNAPSHOT_ON: ignoring '{rule}'; {advice}\n"
    assert lengths(box) == [30]


def test_profile_mode_and_a_missing_command_are_said(box, program):
    before = "extrae: no snapshots of slow calls are saved: "
    assert box.run(program, *far_apart(30), EXTRAE_MODE="profile").stderr == f"{before}a profile keeps no timeline\n"
    shutil.copy(BUILD / "lib/libextrae.so.1", box.directory)
    said = box.run(program, *far_apart(30), PATH="/nowhere", LD_LIBRARY_PATH=str(box.directory)).stderr
    assert said == f"{before}cannot start the extrae command (put it on PATH, or set EXTRAE_HOME)\n"
    assert not lengths(box)


def test_the_slowest_are_kept_across_restarts_and_other_files_are_left(box, program):
    box.environment["EXTRAE_SNAPSHOT_COUNT"] = "3"
    box.run(program, *far_apart(30, 70, 21, 50, 40))
    assert lengths(box) == [70, 50, 40]
    least = snapshots(box.directory)[-1][3]
    others = [least.with_suffix(".keep.extrae"), least.with_stem(f"{least.stem}-copy"), box / "snapshot-1.extrae"]
    for other in others:
        shutil.copy(least, other)
    box.run(program, *far_apart(60, 35))
    assert lengths(box) == [70, 60, 50]
    assert all(other.exists() for other in others)


def test_a_storm_is_saved_at_a_limited_rate_and_its_slowest_are_kept(box, program):
    box.environment["EXTRAE_SNAPSHOT_COUNT"] = "3"
    storm = [f"placed|request|{index % 4 * 300}|{21000 + index}" for index in range(2000)]
    process = start(box, program, *far_apart(40, 70, 50, 60), *storm, "read")
    wait_until(lambda: len(lengths(box)) > 1)
    first, second = (path.stat().st_mtime for *_, path in snapshots(box.directory)[:2])
    assert abs(second - first) > 0.95
    assert process.communicate("\n") == ("", "")
    assert lengths(box) == [70, 60, 50]


def test_a_call_that_waits_its_turn_is_saved_before_it_is_overwritten(box, program):
    steps = ["call|first|1|30", "await|first", "call|second|2|30", "await|second|64", "fill|1000"]
    box.run(program, *steps, EXTRAE_SNAPSHOT_ON="*>20ms", EXTRAE_MAX_SIZE="8M")
    (path,) = box.directory.glob("*second.extrae")
    assert ids_of(box, path, "second") == [2]


@bounded_or_not
def test_a_kill_leaves_what_was_pending_and_what_was_open(box, program, size):
    steps = ["call|request|1|30", "span|job|2", "enter|request|3", "sleep|100", "enter|young|4", "kill"]
    box.run(program, *steps, status=KILLED, EXTRAE_SNAPSHOT_ON="young>1H,*>20ms", EXTRAE_MAX_SIZE=size)
    wait_until(lambda: not watchers(box))
    paths = {(region, is_unfinished): path for _, region, is_unfinished, path in snapshots(box.directory)}
    assert paths.keys() == {("request", False), ("job", True)}
    assert 1 in ids_of(box, paths["request", False], "request")
    assert ids_of(box, paths["job", True], "job") == [2]
    assert 3 in ids_of(box, paths["job", True], "request")


def test_a_hanging_call_is_saved_and_then_replaced_by_all_of_it(box, program):
    process = start(box, program, "enter|request|7", "await|over-", "read", "leave|request")
    assert kinds(box) == [("request", True)]
    assert ids_of(box, snapshots(box.directory)[0][3], "request") == [7]
    assert process.communicate("\n") == ("", "")
    assert kinds(box) == [("request", False)]


def test_a_hanging_call_is_saved_before_its_beginning_is_overwritten(box, program):
    steps = [
        "enter|request|7",
        "sleep|30",
        "fill|3000",
        "await|over-",
        "read",
        "fill|4000",
        "sleep|700",
        "leave|request",
    ]
    process = start(box, program, *steps, EXTRAE_MAX_SIZE="8M")
    (so_far,) = lengths(box)
    assert so_far < 2020
    assert process.communicate("\n") == ("", "")
    ((milliseconds, _, is_unfinished, path),) = snapshots(box.directory)
    assert is_unfinished
    assert milliseconds > so_far + 700
    assert ids_of(box, path, "request") == [7]


def test_calls_that_never_end_take_at_most_half_of_the_places(box, program):
    for second in range(4):
        (box / f"snapshot-20200101T00000{second}.000Z-over-900{second}.000ms-leak.extrae").touch()
    box.run(program, *far_apart(30, 40, 50), EXTRAE_SNAPSHOT_COUNT="4")
    assert lengths(box) == [9003, 9002, 50, 40]


@pytest.mark.parametrize(("end", "status"), [("idle", 0), ("kill", 137)])
def test_extrae_run_leaves_them_beside_its_output(box, program, end, status):
    said = box.run("extrae", "run", "-o", "out/t.prv", "--", program, "call|request|5|30", end, status=status).stderr
    assert "kept 1 snapshot of slow calls" in said
    assert "left processes" not in said
    assert not list((box / "out").glob("*.raw-*"))
    assert ids_of(box, snapshots(box / "out")[0][3], "request") == [5]


def test_forks_execs_and_sessions(box, program):
    steps = ["fork|2", "call|child|1|30", "kill", "call|parent|2|30", "exec", "sleep|1300", "call|after|3|30", "idle"]
    assert box.run(program, *steps, EXTRAE_SNAPSHOT_ON="*>20ms").stderr == ""
    for region, expected in (("child", 1), ("parent", 2), ("after", 3)):
        assert any(ids_of(box, path, region) == [expected] for *_, path in snapshots(box.directory))
    steps = ["start|one>1ms", "call|one|4|5", "stop", "await|one", "start|two>1ms", "call|two|5|5", "stop", "kill"]
    box.run(program, *steps, status=KILLED, EXTRAE_ON="", EXTRAE_SNAPSHOT_ON="")
    assert {("one", False), ("two", False)} <= set(kinds(box))


def test_one_watcher_serves_a_directory_and_holds_nothing_of_the_programs(box, program):
    processes = [
        start(box, program, "fill|1", "read", f"call|request|{each}|30", EXTRAE_RUN_ID="job") for each in range(8)
    ]
    (watcher,) = watchers(box)
    wait_until(lambda: (watcher / "cwd").readlink() == Path("/"))
    assert b"EXTRAE" not in (watcher / "environ").read_bytes()
    assert not any(str(each.readlink()).startswith("pipe:") for each in (watcher / "fd").iterdir())
    os.killpg(processes[0].pid, signal.SIGKILL)
    os.kill(int(watcher.name), signal.SIGTERM)
    assert [each.communicate("\n") for each in processes] == [("", "")] * 8
    assert {each for *_, path in snapshots(box.directory) for each in ids_of(box, path, "request")} == set(range(1, 8))


@pytest.mark.parametrize("role", ["ordinary", "subreaper", "process 1"])
def test_the_program_gets_no_child_and_no_signal(box, program, role):
    wrapper = ["unshare", "-rpf", "--mount-proc"] if role == "process 1" else []
    can(*wrapper, "true")
    session = ["start|request>1ms", "call|request|1|5", "children", "stop", "sleep|100", "children"]
    result = box.run(*wrapper, program, *["reap"][: role == "subreaper"], *session, *session, EXTRAE_ON="")
    assert (result.stdout, result.stderr) == ("0 signals, no child\n" * 4, "")
    assert len(lengths(box)) == 2


def test_process_1_waits_for_the_slow_calls_from_before_its_exec(box, program):
    wrapper = ["unshare", "-rpf", "--mount-proc"]
    can(*wrapper, "true")
    box.run(*wrapper, program, "call|request|1|300", "exec", "fill|1", EXTRAE_SNAPSHOT_ON="request>200ms")
    assert kinds(box) == [("request", False)]


def test_a_watcher_that_was_overtaken_or_killed_says_so(box, program):
    steps = ["enter|request|1", "fill|300", "sleep|200", "read", "leave|request", "fill|9000", "read"]
    process = start(box, program, *steps, EXTRAE_MAX_SIZE="2M", EXTRAE_SNAPSHOT_ON="request>1H")
    (watcher,) = watchers(box)
    wait_until(lambda: any(each.readlink().suffix == ".live" for each in (watcher / "fd").iterdir()))
    os.kill(int(watcher.name), signal.SIGSTOP)
    print(file=process.stdin, flush=True)
    assert process.stdout.readline() == "ready\n"
    os.kill(int(watcher.name), signal.SIGCONT)
    problem = "slow calls may have been missed: steps"
    assert process.communicate("\n")[1].startswith(f"extrae: {problem}")
    assert problem in (box / "snapshots.log").read_text()

    wait_until(lambda: not watchers(box))
    process = start(box, program, "fill|1", "read")
    os.kill(int(watchers(box)[0].name), signal.SIGKILL)
    assert "their watcher was killed" in process.communicate("\n")[1]


def test_a_full_disk_is_said_at_the_end(box, program):
    can("unshare", "-rm", "true")
    script = """
        fill_disk() { until [[ -s ../said ]]; do sleep 0.01; done; cat /dev/zero >full 2>../refusal || echo; }
        mount -t tmpfs -o size=4M none disk
        cd disk
        fill_disk | "$0" 'fill|1' read 'call|request|1|30' 'await|.log' >../said
    """
    (box / "disk").mkdir()
    said = box.run("unshare", "-rm", "bash", "-ec", script, program).stderr
    assert "extrae: a snapshot of a slow call was not saved: snapshot-" in said
    assert "No space left on device" in said
