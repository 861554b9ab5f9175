"""Java's slices keep their names and their ends."""

import jvms
import paraver_reader
import pytest
from conftest import BUILD
from reports import rows

AGENT = BUILD / "share/java/extrae-agent.jar"
FUNCTION = 60000019


def run(sandbox, release, *words):
    return sandbox.run(*jvms.java(release), "-Dextrae.output=t.prv", "-cp", jvms.CLASS_PATH, *words)


@pytest.mark.parametrize("release", [8, "11+"])
@pytest.mark.parametrize("compilers", ["-Xmixed", "-Xbatch", "-Xint"])
def test_a_stack_overflow_loses_no_end(sandbox, release, compilers):
    assert run(sandbox, release, compilers, "-Xss256k", "Pairs", "overflow").stderr == ""
    tree = rows(sandbox, "t.prv", "tree", "region", "depth", "calls")
    assert [row for row in tree if row[0] == "later"] == [("later", 0, 30)]


@pytest.mark.parametrize(("release", "scene"), [(8, "overlap"), ("21+", "overlap-virtual")])
def test_scopes_that_are_closed_out_of_order_get_no_others_time(sandbox, release, scene):
    assert 'calls of "request" overlap' in run(sandbox, release, "Pairs", scene).stderr
    found = rows(sandbox, "t.prv", "regions", "region", "calls", "max_ns")
    assert sorted((name, calls, longest is None) for name, calls, longest in found) == [
        ("parse", 100, False),
        ("request", 100, True),
    ]


def test_enums_whose_names_have_one_hash_code_are_two_types(sandbox):
    run(sandbox, "11+", "Pairs", "enums")
    assert sorted(rows(sandbox, "t.prv", "regions", "type", "region")) == [("Aa", "FIRST"), ("BB", "SECOND")]


def test_a_renamed_virtual_thread_has_its_last_name(sandbox):
    run(sandbox, "21+", "Pairs", "rename")
    assert paraver_reader.read(sandbox / "t.prv").threads[-1] == "busy"


@pytest.mark.skipif(not AGENT.exists(), reason="the agent was not built, which needs Maven")
def test_a_listed_method_ends_exactly_if_it_began_outside_a_pause(sandbox):
    (sandbox / "list").write_text("Pairs.listed*")
    run(sandbox, "11+", f"-javaagent:{AGENT}=list=list", "Pairs", "pause")
    trace = paraver_reader.read(sandbox / "t.prv")
    calls = [trace.labels[FUNCTION, event.value] for event in trace.events if event.type == FUNCTION]
    assert calls == ["Pairs.listedPause", "End", "Pairs.listedAfter", "End"]
