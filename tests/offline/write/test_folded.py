"""Folded stacks, read by the rules of flamegraph.pl."""

import json
import re
from collections import Counter

PCF = """EVENT_TYPE
0 30000000 Sampled function
0 30000001 Sampled function (depth 1)
0 30000002 Sampled function (depth 2)
VALUES
1 leaf(int, char)
2 main

EVENT_TYPE
0 1000 Phase
VALUES
1 setup
"""
PRV = """#Paraver (01/01/2024 at 00:00):100_ns:1(1):1:1(1:1),0
2:0:1:1:1:10:1000:1
2:0:1:1:1:20:30000000:1:30000001:1:30000002:2
2:0:1:1:1:30:30000002:2:30000001:1:30000000:1
2:0:1:1:1:40:30000000:2
2:0:1:1:1:50:1000:0
"""


def stacks_in(path):
    stacks = Counter()
    for line in path.read_text().splitlines():
        stack, weight = re.fullmatch(r"([^#].*) (\d+)", line).groups()
        assert not re.search(r"\s\d+(\.\d*)?$", stack), "it would be read as two weights"
        stacks[tuple(stack.split(";"))] += int(weight)
    return stacks


def test_the_name_chooses_samples_or_regions(sandbox):
    (sandbox / "t.pcf").write_text(PCF)
    (sandbox / "t.prv").write_text(PRV)
    result = sandbox.run("extrae", "convert", "t.prv", "-o", "t.folded", "-o", "t.regions.folded")
    assert stacks_in(sandbox / "t.folded") == {("main", "leaf(int, char)", "leaf(int, char)"): 2, ("main",): 1}
    assert stacks_in(sandbox / "t.regions.folded") == {("setup",): 40}
    assert "the stacks of 3 samples may be cut short" in result.stderr

    sandbox.run("extrae", "filter", "t.prv", "--from", "35ns", "-o", "late.folded")
    assert stacks_in(sandbox / "late.folded") == {("main",): 1}


def test_any_name_stays_one_frame(sandbox):
    names = ["# a;b", "two\nlines", "step 12", "load data"]
    events = [
        {"ph": "X", "pid": 1, "tid": 1, "name": name, "ts": depth, "dur": 10 - 2 * depth}
        for depth, name in enumerate(names)
    ]
    (sandbox / "t.json").write_text(json.dumps(events))
    result = sandbox.run("extrae", "convert", "t.json", "-o", "t.folded", "-o", "t.samples.folded")
    frames = ("_# a:b", "two lines", "step_12", "load data")
    assert stacks_in(sandbox / "t.folded") == {frames[:1]: 2000, frames[:2]: 2000, frames[:3]: 2000, frames: 4000}
    assert (sandbox / "t.samples.folded").read_text() == ""
    assert "t.samples.folded is empty: the trace has no samples" in result.stderr


def test_a_profile_has_the_exclusive_times_of_its_tree(sandbox):
    sandbox.environment["EXTRAE_MODE"] = "profile"
    sandbox.environment["EXTRAE_OUTPUT"] = "t.folded"
    result = sandbox.record("""
        define(1, "Outer", {1: "outer"})
        define(2, "Inner", {1: "inner"})
        for pair in [(1, 1), (2, 1), (2, 0), (1, 0)]:
            event(*pair)
    """)
    assert "will not be written" not in result.stderr
    tree = json.loads(sandbox.run("extrae", "report", ".", "--table", "tree", "--format", "json").stdout)["tree"]
    outer, inner = (row["exclusive_ns"] for row in tree["rows"])
    assert stacks_in(sandbox / "t.folded") == {("outer",): outer, ("outer", "inner"): inner}
