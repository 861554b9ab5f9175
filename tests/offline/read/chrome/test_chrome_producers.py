"""What clang, Node and VizTracer write, in every output, against a reading of the same JSON in Python."""

import importlib.util
import shutil
import sys
from collections import Counter

import otf2_reader
import paraver_reader
import perfetto_reader
import pytest
from chrome_traces import OUTPUTS, counted, load, slices_of, table


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def check_everything(sandbox, source, events):
    """Returns the Perfetto trace."""
    expected = slices_of(events)
    said = sandbox.run("extrae", "convert", source, *(word for name in OUTPUTS for word in ("-o", name))).stderr
    assert "warning" not in said
    trace = perfetto_reader.read(sandbox / "out.pftrace")
    assert counted(trace.slices) == expected
    assert counted(otf2_reader.read(sandbox / "out.otf2").slices) == expected
    assert paraver_reader.read(sandbox / "out.prv").threads == trace.threads

    calls = Counter()
    for row in table(sandbox, "regions", source):
        calls[row["region"]] += row["calls"]
    assert calls == Counter(name for name, _, _ in expected.elements())
    for name in ("regions", "tree"):
        assert table(sandbox, name, "out.prv") == table(sandbox, name, source)
    assert sandbox.run("extrae", "check", source).stdout.startswith("sound: 1 task")
    return trace


@needs("clang-22")
def test_clang(sandbox):
    (sandbox / "a.cpp").write_text("#include <vector>\nint f() { return std::vector<int>(3)[1]; }\n")
    sandbox.run("clang-22", "-c", "-O1", "-ftime-trace", "-ftime-trace-granularity=20", "a.cpp")
    everything = load(sandbox / "a.json")["traceEvents"]
    events = [each for each in everything if not each["name"].startswith("Total ")]
    trace = check_everything(sandbox, "a.json", events)
    assert trace.threads[1:] == ["Async 1"]

    # Clang's own sums leave out recursive calls, as ours do. It adds nanoseconds, and cuts the slices' to microseconds.
    totals = {each["name"].removeprefix("Total "): each["dur"] for each in everything if each not in events}
    regions = {row["region"]: row for row in table(sandbox, "regions", "a.json")}
    for name in ("ExecuteCompiler", "Frontend", "Backend"):
        assert regions[name]["inclusive_ns"] / 1000 == pytest.approx(totals[name], abs=regions[name]["calls"] + 1)

    origin = min(each["ts"] for each in events if each["ph"] != "M")
    sources = [each for each in events if each["name"] == "Source"]
    assert {
        (trace.arguments[index]["detail"], each.begin // 1000 + origin, each.end // 1000 + origin)
        for index, each in enumerate(trace.slices)
        if each.name == "Source"
    } == {(b["args"]["detail"], b["ts"], e["ts"]) for b, e in zip(sources[::2], sources[1::2], strict=True)}


@needs("node")
def test_node(sandbox):
    (sandbox / "a.js").write_text("""
        const fs = require('fs');
        console.time('all');
        for (let i = 0; i < 3; i++) setTimeout(() => fs.readFile(__filename, () => console.count('read')), 5);
        fs.readFileSync(__filename);
        console.timeEnd('all');
    """)
    sandbox.run("node", "--trace-event-categories", "v8,node,node.async_hooks,node.fs.sync,node.console", "a.js")
    events = load(sandbox / "node_trace.1.log")["traceEvents"]
    trace = check_everything(sandbox, "node_trace.1.log", events)
    assert trace.threads[0] == "JavaScriptMainThread"
    assert len({each.thread for each in trace.slices if each.name == "Timeout"}) == 3
    assert [each.value for each in trace.counters if each.type.startswith("count::read")] == [1, 2, 3]
    assert Counter(mark.text for mark in trace.marks) == Counter(e["name"] for e in events if e["ph"] in "Iin")
    assert any("data.triggerAsyncId" in arguments for arguments in trace.arguments.values())


@pytest.mark.skipif(not importlib.util.find_spec("viztracer"), reason="the package viztracer is not installed")
def test_viztracer(sandbox):
    (sandbox / "a.py").write_text("""if True:
        import threading
        from viztracer import get_tracer
        def fib(n):
            return 1 if n < 2 else fib(n - 1) + fib(n - 2)
        thread = threading.Thread(target=fib, args=[5], name="helper")
        thread.start()
        fib(8)
        thread.join()
        get_tracer().log_instant("done")
        get_tracer().add_counter("load", {"now": 0.25})
    """)
    viztracer = [sys.executable, "-m", "viztracer", "--log_func_args"]
    sandbox.run(*viztracer, "-o", "a.json.gz", "a.py")
    sandbox.run("gunzip", "--keep", "a.json.gz")
    trace = check_everything(sandbox, "a.json.gz", load(sandbox / "a.json")["traceEvents"])
    assert trace.threads == ["MainThread", "helper"]
    calls = {index: each for index, each in enumerate(trace.slices) if each.name.startswith("fib ")}
    assert len(calls) == 67 + 15
    assert Counter(trace.arguments[index]["func_args.n"] for index in calls)["8"] == 1
    assert [mark.text for mark in trace.marks] == ["done"]
    assert [(each.type, each.value) for each in trace.counters] == [("load now", 0.25)]

    sandbox.run(*viztracer, "--tracer_entries", 20, "-o", "full.json", "a.py")
    assert "lost the oldest events" in sandbox.run("extrae", "check", "full.json").stderr
