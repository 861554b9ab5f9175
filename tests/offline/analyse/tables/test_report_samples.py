"""The samples table, and the sites of calls, from traces whose answers are known."""

from reports import MadeUp, pick, report, rows

SAMPLE, WHOLE = 30000000, 30000200
COLUMNS = ("function", "self_samples", "self_percent", "total_samples", "total_percent")


def sampled(sandbox, stacks, whole=True):
    """Stacks run from the innermost. Each depth numbers the functions in its own way."""
    prv = MadeUp()
    names = sorted({name for stack in stacks for name in stack})
    for depth in range(max(map(len, stacks))):
        prv.define(SAMPLE + depth, f"Depth {depth}", dict(enumerate(names, 1 + depth)))
    for time, stack in enumerate(stacks, 1):
        frames = [(SAMPLE + depth, names.index(name) + 1 + depth) for depth, name in enumerate(stack)]
        prv.events(0, time, *frames, *[(WHOLE, 1)] * whole)
    prv.events(0, 99, (SAMPLE, 0))
    return prv.write(sandbox, 100)


def test_recursion_counts_once_in_a_total(sandbox):
    stacks = [["walk", "walk", "walk", "main"], ["walk", "main"], ["leaf", "walk", "walk", "main"], ["walk", "main"]]
    tables = report(sandbox, sampled(sandbox, stacks), "samples", "summary")
    expected = [("walk", 3, 75, 4, 100), ("leaf", 1, 25, 1, 25), ("main", 0, 0, 4, 100)]
    assert pick(tables["samples"], *COLUMNS) == pick(tables["summary"]["parts"]["samples"], *COLUMNS) == expected
    assert tables["samples"]["notes"] == []


def test_totals_are_noted_or_left_out_where_callers_are_missing(sandbox):
    cut = report(sandbox, sampled(sandbox, [["a", "b"], ["b"]], whole=False), "samples")["samples"]
    assert pick(cut, "function", "total_samples") == [("b", 2), ("a", 1)]
    assert "The stacks of 2 of 2 samples may be cut short" in cut["notes"][0]

    flat = report(sandbox, sampled(sandbox, [["a"], ["a"]], whole=False), "samples")["samples"]
    assert pick(flat, *COLUMNS) == [("a", 2, 100, None, None)]
    assert "no callers" in flat["notes"][0]


def test_extraes_shortened_names_are_whole(sandbox):
    long = "Domain::..ndexSets [Domain::CreateRegionIndexSets]"
    clone = "log(char const*, ...) [clone .cold]"
    trace = sampled(sandbox, [[long, clone], [long, long]])
    expected = [("Domain::CreateRegionIndexSets", 2), (clone, 1)]
    assert rows(sandbox, trace, "samples", "function", "total_samples") == expected


def test_a_site_in_extraes_trace_is_outside_the_system_libraries(sandbox):
    prv = MadeUp()
    for level in (1, 2):
        prv.define(70000000 + level, "Caller", {1: "operator new", 2: "fill"})
        prv.define(80000000 + level, "Caller line", {1: "0 (., libstdc++.so.6)", 2: "7 (a.cc, app)"})
    prv.define(40000040, "Heap", {1: "malloc"})
    prv.slice(0, 10, 30, 40000040, 1, (70000001, 1), (80000001, 1), (70000002, 2), (80000002, 2))
    prv.slice(0, 40, 50, 40000040, 1, (70000001, 1), (80000001, 1))
    sites = report(sandbox, prv.write(sandbox, 100), "sites")["sites"]
    assert pick(sites, "site", "function") == [("a.cc:7", "fill"), (".:0", "operator new")]
    assert "no caller in the program's own code for 1 call," in sites["notes"][0]
