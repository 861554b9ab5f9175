"""Calls that overlap on one thread are not given each other's times."""

import re
from collections import defaultdict

import pytest
from c_programs import compiled
from profiles import WITH_RUNTIME, report

# Ticks become nanoseconds at a rate that is itself measured.
SLACK_NS = 100_000


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return compiled("overlaps", tmp_path_factory)


def regions(sandbox, source):
    """The rows by name, and the regions that are said to overlap."""
    tables, said = report(sandbox, source, tables="regions")
    warnings = "".join(line for line in said.splitlines() if "warning" in line and "overlap" in line)
    return {row["region"]: row for row in tables["regions"]["rows"]}, re.findall(r'"(\w+)"', warnings)


def record(sandbox, *command, **variables):
    calls = defaultdict(list)
    for line in sandbox.run(*command, EXTRAE_ON="1", **variables).stdout.splitlines():
        name, least, most = line.split()
        calls[name].append(range(int(least) - SLACK_NS, int(most) + SLACK_NS))
    return calls


def is_true(row, calls):
    return all(
        row[column] is not None and any(row[column] in call for call in calls) for column in ("min_ns", "max_ns")
    )


@pytest.mark.parametrize("mode", ["trace", "profile"])
@pytest.mark.parametrize("scene", ["queue", "on_track", "crossed", "handed_over", "switched"])
def test_overlapping_calls_are_counted_and_named_and_have_no_duration(sandbox, program, scene, mode):
    calls = record(sandbox, program, scene, EXTRAE_MODE=mode)
    found, named = regions(sandbox, ".")
    assert named == ["request"]
    assert {name: row["calls"] for name, row in found.items()} == {name: len(each) for name, each in calls.items()}
    assert found["request"]["max_ns"] is None
    assert all(is_true(row, calls[name]) for name, row in found.items() if name != "request")


def test_a_paraver_trace_has_the_same_table(sandbox, program):
    record(sandbox, program, "queue")
    assert '"request" overlap' in sandbox.run("extrae", "merge", ".", "-o", "t.prv").stderr
    assert regions(sandbox, "t.prv")[0] == regions(sandbox, ".")[0]


@pytest.mark.parametrize("variables", [{}, {"EXTRAE_CLOCK": "system"}, {"EXTRAE_MODE": "profile"}])
def test_recursion_is_no_overlap(sandbox, program, variables):
    calls = record(sandbox, program, "recursive", **variables)
    found, named = regions(sandbox, ".")
    assert named == []
    assert found["request"]["min_ns"] in calls["request"][0]
    assert found["request"]["max_ns"] in calls["request"][1]


def test_scopes_that_cpp_keeps_outside_the_stack(sandbox):
    (sandbox / "held.cpp").write_text("""
        #include <extrae/extrae.hpp>
        int main() {
          const extrae::Region request("request");
          auto *first = new extrae::Scope(request), *second = new extrae::Scope(request);
          delete first;
          delete second;
        }""")
    sandbox.run("c++", "-std=c++17", "held.cpp", "-o", "held", *WITH_RUNTIME)
    record(sandbox, sandbox / "held")
    found, named = regions(sandbox, ".")
    assert (named, found["request"]["calls"], found["request"]["max_ns"]) == (["request"], 2, None)
