"""The released jars on a Windows JVM under Wine, where they record in Java alone."""

import os
import re
import shutil
import subprocess
import time
from pathlib import Path

import perfetto_reader
import pytest

SOURCE = Path(__file__).parents[3]
DIST, JDK = os.environ.get("TEST_DIST_DIR"), os.environ.get("TEST_WINDOWS_JDK")

pytestmark = pytest.mark.skipif(
    not (DIST and JDK and shutil.which("wine")), reason="it needs TEST_DIST_DIR, TEST_WINDOWS_JDK and Wine"
)


def released(artifact):
    return next(path for path in Path(DIST).rglob("*.jar") if re.fullmatch(rf"{artifact}-[\d.]+", path.stem))


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Holds the jars, the programs and Wine's files."""
    directory = tmp_path_factory.mktemp("windows")
    shutil.copy(released("extrae-sdk"), directory / "sdk.jar")
    shutil.copy(released("extrae-agent"), directory / "agent.jar")
    programs = [SOURCE / "tests/java/programs" / name for name in ("Alone.java", "Fibers.java", "Loading.java")]
    programs.append(SOURCE / "java/agent/src/test/programs/shop/Shop.java")
    subprocess.run(
        ["javac", "-encoding", "UTF-8", "-cp", "sdk.jar", "-d", "classes", *programs], cwd=directory, check=True
    )
    yield directory
    subprocess.run(["wineserver", "--wait"], env=os.environ | {"WINEPREFIX": str(directory / "wine")}, check=True)


@pytest.fixture
def java(sandbox, home):
    """The words that start the JVM. Wine lacks a call that it warns of."""
    sandbox.environment = {"PATH": os.environ["PATH"], "WINEPREFIX": str(home / "wine"), "WINEDEBUG": "-all"}
    executable = next(path for path in Path(JDK).rglob("java.exe") if (path.parent / "server").is_dir())
    return ["wine", executable, "-XX:-PrintWarnings", "-cp", f"Z:{home}/sdk.jar;Z:{home}/classes"]


def our_lines(result):
    return [line for line in result.stderr.splitlines() if not line.startswith("wine: ")]


def values(path):
    return [each.value for each in perfetto_reader.read(path).counters]


def test_every_kind_of_record_reaches_the_trace(sandbox, java):
    result = sandbox.run(*java, "Alone", "everything", EXTRAE_OUTPUT=r"new folder\run.prv")
    (said,) = our_lines(result)
    assert re.search(r"no native library for windows.*run\.prv is written as new folder\\run\.pftrace", said)
    trace = perfetto_reader.read(sandbox / "new folder/run.pftrace")
    assert sorted(trace.threads) == ["Virtual thread 9", "device", "main", "worker"]
    assert {each.name for each in trace.slices} == {"outer é", "load", "solve", "Phase 3", "job", "moved", "copy"}
    assert [each.value for each in trace.counters] == [-5, 0.25, 4]
    assert (len(trace.marks), len(trace.messages), len(trace.flows)) == (1, 1, 1)


def test_virtual_threads_have_their_own_rows(sandbox, java):
    options = ["-Djdk.virtualThreadScheduler.parallelism=4", "-Dextrae.output=out.pftrace"]
    assert our_lines(sandbox.run(*java, *options, "Fibers", "changeCarriers")) == []
    trace = perfetto_reader.read(sandbox / "out.pftrace")
    assert len({each.thread for each in trace.slices if (each.depth, each.name) == (1, "wait")}) == 20


def test_sessions_late_labels_and_hooks_work_with_windows_files(sandbox, java):
    assert sandbox.run(*java, "Alone", "sessions").stdout == "true true true false"
    assert [each.text for each in perfetto_reader.read(sandbox / "third.pftrace").marks] == ["one", "two"]
    assert our_lines(sandbox.run(*java, "-Dextrae.output=out.pftrace", "Alone", "hook", status=3)) == []
    names = [each.name for each in perfetto_reader.read(sandbox / "out.pftrace").slices]
    assert names == ["never left", "run", "closing", "close"]


def test_a_killed_jvm_leaves_its_trace_and_a_second_one_keeps_out_of_it(sandbox, java):
    words = [*java, "-Dextrae.output=out.pftrace", "-Dcount=5000", "Alone"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    sandbox.run(*java, "-version")
    with subprocess.Popen([*words, "waitsForInput"], cwd=sandbox.directory, env=sandbox.environment, **pipes) as jvm:
        assert jvm.stdout.readline().strip() == b"recorded"
        assert "goes to out.0001.pftrace" in sandbox.run(*words, "count").stderr
        deadline = time.monotonic() + 60
        while b"the last" not in (sandbox / "out.pftrace").read_bytes():
            assert time.monotonic() < deadline
            time.sleep(0.02)
        jvm.kill()
    assert values(sandbox / "out.pftrace") == values(sandbox / "out.0001.pftrace") == list(range(1, 5001))
    assert perfetto_reader.read(sandbox / "out.pftrace").arguments == {0: {"unmeasured": 1}}


def test_the_agent_traces_an_unchanged_program(sandbox, java, home):
    agent = f"-javaagent:Z:{home}/agent.jar=include=shop.*,output=out.pftrace"
    assert our_lines(sandbox.run(*java, agent, "shop.Shop")) == []
    names = {each.name for each in perfetto_reader.read(sandbox / "out.pftrace").slices}
    assert {"shop.Shop.main", "shop.Shop.ship", "new java.lang.IllegalStateException"} < names


def test_the_jar_says_that_it_has_no_command(sandbox, java, home):
    (said,) = our_lines(sandbox.run(*java, "-jar", f"Z:{home}/sdk.jar", "report", "out.pftrace", status=1))
    assert "the command runs only on Linux" in said
