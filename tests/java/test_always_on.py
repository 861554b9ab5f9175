"""Snapshots from Java, and what a JVM keeps under a bound: with the native runtime, and in Java alone."""

import re
import shutil
import subprocess

import perfetto_reader
import pytest
from conftest import BUILD
from jvms import JAR, PROGRAMS, java

AGENT = BUILD / "share/java/extrae-agent.jar"
ALONE = "-Dextrae.backend=java"
both = pytest.mark.parametrize("backend", ["", "java"], ids=["native", "alone"])


def command(name, *options, release=17, jar=JAR):
    quick = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
    return [*java(release), *quick, "-cp", f"{jar}:{PROGRAMS}", *options, "AlwaysOn", name]


def read(path):
    return perfetto_reader.read(path, lacks_rows=True)


def marks(path):
    return [each.text for each in read(path).marks]


def calls(trace, name):
    return [(each, trace.arguments.get(index, {})) for index, each in enumerate(trace.slices) if each.name == name]


@both
def test_snapshots_need_only_the_jar(sandbox, backend):
    sandbox.environment = {"PATH": "/nowhere"}
    jar = shutil.copy(JAR, sandbox.directory)
    result = sandbox.run(*command("snapshots", f"-Dextrae.backend={backend}", jar=jar))
    assert result.stdout.split() == ["false", "true", "true", "true", "true", "false", "false"]
    assert "/dev/null" in result.stderr
    assert not (sandbox / "off.pftrace").exists()
    for name, expected in ("none", []), ("hour", ["early", "late"]), ("all-%", ["early", "late"]):
        assert marks(sandbox / f"{name}.pftrace") == expected
        assert [given["id"] for _, given in calls(read(sandbox / f"{name}.pftrace"), "open")] == [7]


@both
def test_class_loaders_save_at_once(sandbox, backend):
    result = sandbox.run(*command("snapshotsOfLoaders", f"-Dextrae.backend={backend}", "-Dextrae.on=1"))
    assert result.stdout.split() == 3 * ["true"]
    assert [marks(sandbox / f"{index}.pftrace") for index in range(3)] == 3 * [["first"]]


def test_a_snapshot_holds_up_neither_its_carrier_nor_a_collection(sandbox):
    for folder in "bin", "lib":
        (sandbox / folder).mkdir()
    for name in "libextrae.so.1", "libjavaseqtrace.so":
        shutil.copy(BUILD / "lib" / name, sandbox / "lib")
    (sandbox / "bin/extrae").write_text(
        f'#!/bin/sh\n: >started\nuntil [ -e done ]; do /bin/sleep 0.01; done\nexec "{BUILD}/bin/extrae" "$@"\n'
    )
    (sandbox / "bin/extrae").chmod(0o755)
    one_carrier = ["-Djdk.virtualThreadScheduler.parallelism=1", "-Djdk.virtualThreadScheduler.maxPoolSize=1"]
    words = command("snapshotOnTheOnlyCarrier", "-Dextrae.on=1", "-Dextrae.native.dir=lib", *one_carrier, release="21+")
    assert sandbox.run(*words).stdout == "true "
    assert marks(sandbox / "out.pftrace") == ["first", "meanwhile"]


def test_long_lived_virtual_threads_and_tracks_keep_their_names(sandbox):
    result = sandbox.run(*command("longLivedNames", f"-Dbound={2 << 20}", "-Dcount=60000", release="21+"))
    assert result.stdout == "true "
    trace = read(sandbox / "out.pftrace")
    assert calls(trace, "filler")[0][1]["id"] > 50000
    assert [(trace.threads[each.thread], each.text) for each in trace.marks] == [("marks", "woken"), ("device", "last")]
    assert "only leaves" in trace.threads


@pytest.mark.parametrize("options", [[], ["-Dextrae.on=1"], ["-Dextrae.on=1", ALONE]], ids=["off", "native", "alone"])
def test_ever_new_names_do_not_grow_the_heap(sandbox, options):
    words = command("everNewNames", "-Xmx64m", "-Dcount=34000", "-Dextrae.max_size=4M", *options, release="21+")
    assert int(sandbox.run(*words).stdout) < 3 << 20


@pytest.mark.parametrize("is_killed", [False, True], ids=["ended", "killed"])
def test_java_alone_keeps_the_newest_part_within_the_size(sandbox, is_killed):
    words = command(
        "outlivesItsBound", ALONE, "-Dextrae.output=out.pftrace", "-Dextrae.max_size=1024K", "-Dcount=20000"
    )
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(words, cwd=sandbox.directory, env={}, **pipes) as jvm:
        assert 1 << 18 < int(jvm.stdout.readline()) <= 1 << 20
        if is_killed:
            jvm.kill()
        assert jvm.communicate()[1] == b""
    assert [path.name for path in sandbox.directory.iterdir()] == ["out.pftrace"]
    trace = read(sandbox / "out.pftrace")
    fillers = calls(trace, "filler")
    assert len(fillers) > 500
    assert [given["id"] for _, given in fillers] == list(range(20000 - len(fillers), 20000))
    assert all(trace.threads[each.thread] == f"worker {given['id'] // 100 * 100}" for each, given in fillers)
    assert "ended early" not in trace.threads
    assert [trace.threads[each.thread] for each, _ in calls(trace, "copy")] == ["device"]
    ((outer, given),) = calls(trace, "outer")
    assert (given["id"], "unmeasured" in given) == ("outer", is_killed)
    assert trace.sources["outer"] == ("AlwaysOn.java", 1)
    ((span, given),) = calls(trace, "lifelong")
    assert given["id"] == "span"
    assert span.begin <= outer.begin < fillers[0][0].begin
    assert {each.name for each in trace.slices if each.type == "Late"} == (set() if is_killed else {"a", "b"})


def test_java_alone_drops_what_is_older_than_the_age(sandbox):
    words = command("outlivesItsAge", ALONE, "-Dextrae.output=out.pftrace", "-Dextrae.max_age=0.002m")
    assert sandbox.run(*words).stderr == ""
    trace = read(sandbox / "out.pftrace")
    assert ([each.name for each in trace.slices], trace.marks) == (["outer"], [])


@pytest.mark.skipif(not AGENT.exists(), reason="the agent was not built, which needs Maven")
def test_java_alone_says_once_what_it_cannot_follow_of_the_agents_options(sandbox):
    agent = (
        f"-javaagent:{AGENT}=output=out.pftrace,max_size=9M,max_size=4K,max_age=soon,snapshot_on=a>1s,snapshot_count=2"
    )
    (said,) = sandbox.run(*command("snapshotsOfLoaders", ALONE, agent)).stderr.splitlines()
    assert re.search(r"snapshot_on is ignored, since it needs the native library; max_size is raised .* 1M; ", said)
    assert said.endswith("using 10m for max_age=soon: it must be a time such as 500us, 20ms, 3s or 10M")
