"""Our archives in Pipit. Its package on PyPI is empty, so put a checkout of it and pandas on PYTHONPATH."""

import perfetto_reader
import pytest

PROGRAM = """
    import time
    define(1, "Function", {1: "main", 2: "step", 3: "solve", 4: "helper"})
    define(2, "Residual")

    def call(function, *callees):
        event(1, function)
        time.sleep(0.002)
        for callee in callees:
            callee()
        event(1, 0)

    def step():
        call(2, lambda: call(3), lambda: event(2, 40))

    call(1, step, step, lambda: on_thread(lambda: call(4)))
"""
CALLERS = {"main": None, "step": "main", "solve": "step", "helper": None}


def test_pipit_finds_the_calls_with_their_callers_and_times(sandbox):
    pipit = pytest.importorskip("pipit", reason="Pipit is not on PYTHONPATH")
    sandbox.record(PROGRAM)
    sandbox.run("extrae", "convert", ".", "--nested", "1", "-o", "out/traces.otf2", "-o", "t.pftrace")
    trace = pipit.Trace.from_otf2(str(sandbox / "out"), num_processes=1)
    trace.calc_exc_metrics()
    events = trace.events
    calls = events[(events["Event Type"] == "Enter") & events["Name"].isin(CALLERS)]

    assert list(calls["Name"]) == ["main", "step", "solve", "step", "solve", "helper"]
    # Around the first thread's calls lie the tracer's own regions.
    names = dict(calls["Name"])
    assert [names.get(parent) for parent in calls["_parent"]] == [CALLERS[name] for name in calls["Name"]]
    found = calls[["Thread", "Name", "Timestamp (ns)", "_matching_timestamp"]].itertuples(index=False, name=None)
    slices = perfetto_reader.read(sandbox / "t.pftrace").slices
    assert sorted(found) == sorted((s.thread, s.name, s.begin, s.end) for s in slices if s.name in CALLERS)
    assert calls["time.exc"].min() >= 2_000_000
    on_first_thread = calls[calls["Thread"] == 0]
    assert on_first_thread["time.exc"].sum() == on_first_thread["time.inc"].max()
