"""The back end that records in Java alone, as on macOS and Windows."""

import re
import socket
import subprocess
import time
from collections import Counter

import perfetto_reader
import pytest
from conftest import BUILD
from jvms import CLASS_PATH, java
from perfetto.protos.perfetto.trace.perfetto_trace_pb2 import Trace
from test_loading import with_mounts


def command(name, *options, release=17, program="Alone"):
    settings = ["-Dextrae.backend=java", "-Dextrae.output=out.pftrace"]
    return [*java(release), "-cp", CLASS_PATH, *settings, *options, program, name]


def read(sandbox, name="out.pftrace"):
    return perfetto_reader.read(sandbox / name)


def values(trace):
    return [each.value for each in trace.counters]


def start(sandbox, *options):
    """A JVM that has recorded, and waits for its input to end."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    jvm = subprocess.Popen(command("waitsForInput", *options), cwd=sandbox.directory, env={}, **pipes)
    assert jvm.stdout.readline() == b"recorded\n"
    return jvm


def without_times(trace):
    """What the program recorded, without what only the runtime adds."""
    rows = trace.threads
    tracks = {
        (rows[track.thread], track.name, track.role, track.descriptor.description, track.descriptor.counter.unit_name)
        for track in trace.tracks.values()
        if track.role in ("slices", "counter", "messages") and not re.search(r" 4\d{7}$", track.descriptor.description)
    }
    types = {track[1] for track in tracks}
    return {
        "tracks": tracks,
        "slices": [
            (rows[each.thread], each.type, each.name, each.depth) for each in trace.slices if each.type in types
        ],
        "counters": [(rows[each.thread], each.type, each.value) for each in trace.counters if each.type in types],
        "marks": [(rows[each.thread], each.text) for each in trace.marks],
        "messages": [(rows[each.sender], rows[each.receiver], each.size, each.tag) for each in trace.messages],
        "flows": [(rows[each.sender], rows[each.receiver]) for each in trace.flows],
        "sources": trace.sources,
    }


@pytest.mark.parametrize("release", [8, "21+"])
def test_the_trace_is_the_one_that_the_command_writes(sandbox, release):
    assert sandbox.run(*command("everything", release=release)).stderr == ""
    assert [path.name for path in sandbox.directory.iterdir()] == ["out.pftrace"]
    sandbox.run(*command("everything", "-Dextrae.backend=", "-Dextrae.output=native.pftrace", release=release))
    ours = without_times(read(sandbox))
    assert all(ours.values())
    assert ours == without_times(read(sandbox, "native.pftrace"))


def test_a_virtual_threads_regions_stay_together(sandbox):
    options = ["-Djdk.virtualThreadScheduler.parallelism=4"]
    assert sandbox.run(*command("changeCarriers", *options, release="21+", program="Fibers")).stderr == ""
    trace = read(sandbox)
    rows = Counter(each.thread for each in trace.counters if each.type == "Type 1000")
    assert rows.total() == 20
    for row, turns in rows.items():
        regions = [(each.depth, each.name) for each in trace.slices if each.thread == row]
        assert regions == turns * [(0, "request"), (1, "wait")]
    assert len({given["fiber"] for given in trace.arguments.values()}) == 20
    assert {(each.sender, each.receiver) for each in trace.flows} == {(0, row) for row in rows}


def test_a_kill_leaves_a_whole_trace_without_any_flush(sandbox):
    with start(sandbox, "-Dcount=5000") as jvm:
        deadline = time.monotonic() + 60
        while b"the last" not in (sandbox / "out.pftrace").read_bytes():
            assert time.monotonic() < deadline
            time.sleep(0.02)
        jvm.kill()
    trace = read(sandbox)
    assert values(trace) == list(range(1, 5001))
    assert (trace.slices[0].name, trace.arguments) == ("open", {0: {"unmeasured": 1}})
    # A kill can cut a write short at any page.
    content = (sandbox / "out.pftrace").read_bytes()
    assert all(Trace.FromString(content[:size]).packet for size in range(4096, len(content), 4096))


def test_two_jvms_with_one_output_write_two_traces(sandbox):
    with start(sandbox, "-Dcount=3"):
        said = sandbox.run(*command("count", "-Dcount=2")).stderr
    assert re.fullmatch(r"extrae: .* by another run, so this one goes to out\.0001\.pftrace\n", said)
    assert values(read(sandbox)) == [1, 2, 3]
    assert values(read(sandbox, "out.0001.pftrace")) == [1, 2]


@pytest.mark.parametrize("release", [8, "21+"])
def test_two_class_loaders_write_one_trace(sandbox, release):
    assert sandbox.run(*command("twoLoaders", release=release, program="Loading")).stderr == ""
    assert values(read(sandbox)) == [1, 2]


@pytest.mark.parametrize("release", [8, "21+"])
def test_a_class_loader_can_go_once_its_session_has_ended(sandbox, release):
    assert sandbox.run(*command("unloads", "-Dextrae.output=", release=release)).stdout == "true"


@pytest.mark.parametrize("release", [8, "21+"])
def test_class_loaders_share_the_sessions_that_they_start_in_turn(sandbox, release):
    assert sandbox.run(*command("loadersTakeTurns", "-Dextrae.output=", release=release)).stderr == ""
    for session, loaders in enumerate([1, 1, 2, 2, 3]):
        names = [each.name for each in read(sandbox, f"session{session}.pftrace").slices]
        assert names == [f"session{session}", *(f"loader {index}" for index in range(loaders))]


def test_a_later_class_loader_leaves_a_finished_trace_alone(sandbox):
    sandbox.run(*command("loaderAfterFini"))
    assert values(read(sandbox)) == [7]


def test_a_full_heap_only_interrupts_the_recording(sandbox):
    result = sandbox.run(*command("fullHeap", "-Xmx8m", "-XX:+UseSerialGC"))
    assert re.fullmatch(r"extrae: the heap was full .*\n", result.stderr)
    assert [each.text for each in read(sandbox).marks] == ["before", "during", "after"]


def test_marks_keep_their_texts(sandbox):
    sandbox.run(*command("marks"))
    assert [each.text for each in read(sandbox).marks] == ["x" * (at % 70) + str(at % 1000) for at in range(3000)]


def test_a_hook_does_not_write_the_open_slices_of_idle_threads_again(sandbox):
    result = sandbox.run(*command("hookAmongIdleThreads", "-Dcount=500", "-Dextrae.output=out.pftrace,copy.pftrace"))
    assert int(result.stdout) < 1000
    trace = read(sandbox)
    assert Counter(each.name for each in trace.slices) == {"idle": 500, "woken": 1, "closing": 1000}
    assert Counter(trace.slices[index].name for index in trace.arguments) == {"idle": 500}
    assert (sandbox / "copy.pftrace").read_bytes() == (sandbox / "out.pftrace").read_bytes()


def test_waiting_virtual_threads_keep_their_regions(sandbox):
    assert sandbox.run(*command("virtualThreadsWait", "-Xmx24m", "-Dcount=4000", release="21+")).stderr == ""
    trace = read(sandbox)
    assert (len(trace.slices), len(trace.threads)) == (4000, 4000)
    assert all(list(given) == ["fiber"] for given in trace.arguments.values())


def test_a_late_shutdown_hook_is_recorded_in_every_output(sandbox):
    assert sandbox.run(*command("hook", "-Dextrae.output=out.pftrace,copy.pftrace"), status=3).stderr == ""
    assert (sandbox / "copy.pftrace").read_bytes() == (sandbox / "out.pftrace").read_bytes()
    trace = read(sandbox)
    assert [(trace.threads[each.thread], each.name) for each in trace.slices] == [
        ("main", "never left"),
        ("main", "run"),
        ("hook", "closing"),
        ("hook", "close"),
    ]
    assert [each.text for each in trace.marks] == ["closed"]


def test_interrupts_lose_nothing_and_stay_set(sandbox):
    result = sandbox.run(*command("interrupted", "-Dextrae.output=", "-Dcount=20000"))
    assert (result.stdout, result.stderr) == ("counted true true true", "")
    assert values(read(sandbox)) == list(range(1, 20001))


def test_labels_may_come_after_their_events_are_written(sandbox):
    assert sandbox.run(*command("lateLabels")).stderr == ""
    trace = read(sandbox)
    names = [("Late", "a"), ("Late", "b"), ("Known", "one"), ("Known", "two")]
    assert Counter((each.type, each.name) for each in trace.slices) == dict.fromkeys(names, 1000)
    assert {each.type for each in trace.counters} == {"Level"}
    assert values(trace) == list(range(1, 3001))
    assert [path.name for path in sandbox.directory.iterdir()] == ["out.pftrace"]


def test_late_labels_never_overwrite_what_was_recorded(sandbox):
    (sandbox / "out.pftrace").touch(mode=0o600)
    (sandbox / "recorded").hardlink_to(sandbox / "out.pftrace")
    sandbox.run(*command("labelsAtTheEnd", "-Dcount=2000"))
    assert values(read(sandbox, "recorded")) == [1, 2] * 1000
    assert [each.name for each in read(sandbox).slices] == ["a", "b"] * 1000
    assert (sandbox / "out.pftrace").stat().st_mode & 0o777 == 0o600


def test_late_labels_that_find_the_disk_full_cost_no_event(sandbox):
    (sandbox / "disk").mkdir()
    words = command("labelsAtTheEnd", "-Dcount=6000", "-Dextrae.output=disk/out.pftrace")
    script = ["/bin/sh", "-c", '"$@" && /bin/cp disk/* .', "sh", *words]
    (said,) = with_mounts(sandbox, "mount -t tmpfs -o size=200k none disk", script).stderr.splitlines()
    assert "lacks the labels" in said
    assert [path.name for path in sandbox.directory.glob("*.pftrace")] == ["out.pftrace"]
    assert values(read(sandbox)) == [1, 2] * 3000


def test_spans_keep_their_times_in_any_order(sandbox):
    sandbox.run(*command("spans"))
    slices = read(sandbox).slices
    assert len(slices) == 2001
    for each in slices:
        assert each.name == "-".join(str((end - slices[0].begin) // 10**6) for end in (each.begin, each.end))


def test_scopes_that_overlap_get_no_others_time(sandbox):
    assert '"request" ended before others' in sandbox.run(*command("overlap", program="Pairs")).stderr
    trace = read(sandbox)
    assert Counter(each.name for each in trace.slices) == {"request": 100, "parse": 100}
    assert Counter(trace.slices[index].name for index in trace.arguments) == {"request": 95}


def test_a_stack_overflow_loses_no_end(sandbox):
    sandbox.run(*command("overflow", "-Xss256k", program="Pairs"))
    trace = read(sandbox)
    assert [each.depth for each in trace.slices if each.name == "later"] == [0] * 30
    assert not trace.arguments


def test_each_session_gets_the_run_so_far(sandbox):
    result = sandbox.run(*command("sessions", "-Dextrae.output="))
    assert (result.stdout, result.stderr) == ("true true true false", "")
    for name, marks in ("moved", ["one"]), ("second", ["one", "two"]), ("third", ["one", "two"]):
        trace = read(sandbox, f"{name}.pftrace")
        assert [each.text for each in trace.marks] == marks
        assert bool(trace.arguments) == (name == "moved")


def test_memory_is_bounded_whatever_comes_and_goes(sandbox):
    result = sandbox.run(*command("churn", "-Xmx10m", "-XX:+UseSerialGC", "-Dcount=30000", release="21+"))
    assert result.stdout == "true"
    assert re.fullmatch(r"extrae: too many spans, virtual threads or tracks have open slices .*\n", result.stderr)
    assert (sandbox / "out.pftrace").read_bytes().count(b"Virtual threads ") == 2 * 30000


def test_other_formats_and_settings_get_one_line(sandbox):
    options = ["-Dextrae.output=n=1,5/a.prv.gz,%h-%%-%p-%t.html,n=1,5/a.otf2", "-Dextrae.mode=profile"]
    (said,) = sandbox.run(*command("count", *options), EXTRAE_COUNTERS="PAPI_TOT_CYC").stderr.splitlines()
    assert "n=1,5/a.prv.gz is written as n=1,5/a.pftrace" in said
    assert said.endswith("ignoring EXTRAE_COUNTERS, extrae.mode")
    (other,) = sandbox.directory.glob("*.pftrace")
    trace = read(sandbox, "n=1,5/a.pftrace")
    pid = re.search(r"pid (\d+)", trace.processes[1])[1]
    assert re.fullmatch(rf"{re.escape(socket.gethostname())}-%-{pid}-\d{{8}}-\d{{6}}-\d{{3}}", other.stem)
    assert values(trace) == values(perfetto_reader.read(other)) == [1]


@pytest.mark.parametrize("switch", [{"EXTRAE_ON": "1"}, {"EXTRAE_CONFIG_FILE": "extrae.xml"}])
def test_without_an_output_the_trace_takes_the_place_of_the_raw_files(sandbox, switch):
    (sandbox / "extrae.xml").write_text('<!-- <trace enabled="no"> -->\n<trace\n  enabled="yes"/>')
    variables = switch | {"EXTRAE_DIR": "raw", "EXTRAE_PROGRAM_NAME": "app"}
    said = sandbox.run(*command("count", "-Dextrae.output="), **variables).stderr
    assert "raw/app.pftrace" in said
    assert "ignoring" not in said
    assert values(read(sandbox, "raw/app.pftrace")) == [1]


def test_a_switch_with_another_value_gets_the_runtimes_warning(sandbox):
    said = sandbox.run(*command("count", "-Dextrae.output="), EXTRAE_ON="on").stderr
    assert said == sandbox.run(*command("count", "-Dextrae.output=", "-Dextrae.backend="), EXTRAE_ON="on").stderr != ""


def test_under_extrae_run_the_line_names_the_trace(sandbox):
    words = command("count", "-Dextrae.output=")
    said = sandbox.run(BUILD / "bin/extrae", "run", "-o", "r.pftrace", "--", *words).stderr
    assert f"so open {sandbox / 'TRACE.pftrace'} instead" in said
    assert values(read(sandbox, "TRACE.pftrace")) == [1]


def assert_ends_early(sandbox, result, reason, name="out.pftrace"):
    assert result.stdout == "counted false"
    (said,) = result.stderr.splitlines()
    assert reason in said
    found = values(read(sandbox, name))
    assert found == list(range(1, max(len(found), 1000) + 1))


def test_the_size_limit_ends_the_recording(sandbox):
    result = sandbox.run(*command("count", "-Dcount=500000"), EXTRAE_FILE_SIZE="1")
    assert_ends_early(sandbox, result, "size limit of 1 MiB")
    assert 1 <= (sandbox / "out.pftrace").stat().st_size / 2**20 < 1.2


def test_a_full_disk_leaves_a_whole_trace(sandbox):
    (sandbox / "disk").mkdir()
    words = command("count", "-Dcount=500000", "-Dextrae.output=disk/out.pftrace")
    script = ["/bin/sh", "-c", '"$@" && /bin/cp disk/out.pftrace .', "sh", *words]
    assert_ends_early(sandbox, with_mounts(sandbox, "mount -t tmpfs -o size=200k none disk", script), "No space left")


def test_an_unwritable_output_costs_one_line(sandbox):
    (sandbox / "out.pftrace").mkdir()
    result = sandbox.run(*command("count"))
    assert result.stdout == "counted false"
    assert re.fullmatch(r"extrae: tracing is off, because .*out\.pftrace cannot be written: .*\n", result.stderr)
