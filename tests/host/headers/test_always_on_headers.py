"""Snapshots from C++, and the names of tracks and fibers under a bound."""

import re
from pathlib import Path

import perfetto_reader
import pytest
from conftest import Sandbox
from profiles import SOURCE, WITH_RUNTIME

COMPILE = (
    *("c++", "-std=c++17", "-Wall", "-Wextra", "-Wconversion", "-Werror", "-DTRACY_ENABLE", "-DTRACY_FIBERS"),
    *(f"-I{SOURCE}/include/extrae/compat", Path(__file__).parent / "tracy/always_on.cpp", "-o", "app"),
)


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    place = Sandbox(tmp_path_factory.mktemp("app"))
    place.run(*COMPILE, *WITH_RUNTIME)
    return place / "app"


def marks(path):
    return [each.text for each in perfetto_reader.read(path).marks]


def test_snapshots(sandbox, app):
    (sandbox / "elsewhere").mkdir()
    result = sandbox.run(app)
    assert result.stdout == "011111101"
    (said,) = result.stderr.splitlines()
    assert "wrong.extension" in said
    found = {path.stem: marks(path) for path in sandbox.directory.glob("*.pftrace")}
    assert found == {"none": []} | {name: ["one"] for name in ("paused", "0", "1", "2")}
    trace = perfetto_reader.read(sandbox / "none.pftrace")
    assert [trace.arguments[index]["id"] for index, each in enumerate(trace.slices) if each.name == "open"] == [7]
    (of_child,) = (sandbox / "elsewhere").iterdir()
    pid = re.fullmatch(r"-(\d+)-%p\.pftrace", of_child.name)[1]
    trace = perfetto_reader.read(of_child)
    (mark,) = [each for each in trace.marks if each.text == "child"]
    assert f"pid {pid} " in trace.processes[trace.pid_of_thread[mark.thread]]


def test_a_disabled_snapshot_is_false_and_needs_no_library(sandbox):
    sandbox.run(*COMPILE, "-DEXTRAE_DISABLE", f"-I{SOURCE}/include", "-pthread")
    assert sandbox.run(sandbox / "app").stdout == "000000001"


def test_long_lived_tracks_and_fibers_keep_their_names(sandbox, app):
    sandbox.run(app, "outlive", EXTRAE_OUTPUT="out.pftrace", EXTRAE_MAX_SIZE="2M")
    trace = perfetto_reader.read(sandbox / "out.pftrace")
    found = [(trace.threads[each.thread], each.text) for each in trace.marks]
    assert found == [("fiber", "still there"), ("device", "last")]
