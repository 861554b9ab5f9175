"""What each kind of event becomes."""

import json
import random
from collections import Counter

import paraver_reader
import perfetto_reader
import pytest
from chrome_traces import OUTPUTS, convert, counted, drawn, event, save, slices_of, table

pytest_plugins = ["pages"]

MAIN = "Thread 1"


def test_categories_share_a_stack_and_the_figures_are_exact(sandbox):
    events = [event("B", 101, "inner", cat="io"), event("E", 103.5, ""), event("X", 100, "outer", dur=10, cat="app")]
    trace = convert(sandbox, events)
    assert drawn(trace) == [(MAIN, "inner", 1, 3.5, 1), (MAIN, "outer", 0, 10, 0)]
    rows = {row["region"]: (row["inclusive_ns"], row["exclusive_ns"]) for row in table(sandbox, "regions")}
    assert rows == {"outer": (10_000, 7500), "inner": (2500, 2500)}
    sandbox.run("extrae", "convert", "in.json", "-o", "out.prv")
    assert convert(sandbox, "out.prv").slices == trace.slices


def test_times_since_1970_keep_their_nanoseconds(sandbox):
    (sandbox / "in.json").write_text("""[{"ph": "X", "ts": 1700000000000000.001, "dur": 1e-3, "name": "a"},
        {"ph": "X", "ts": "1700000000000001.0026", "dur": 0.999, "name": "b"}]""")
    assert [(s.begin, s.end) for s in convert(sandbox, "in.json").slices] == [(0, 1), (1002, 2001)]
    sandbox.run("extrae", "convert", "in.json", "-o", "out.prv", TZ="UTC")
    assert (sandbox / "out.prv").read_text().startswith("#Paraver (14/11/2023 at 22:13)")


def test_times_may_be_negative(sandbox):
    assert drawn(convert(sandbox, [event("X", -1.5, dur=1), event("X", -0.25, dur=1)])) == [
        (MAIN, "a", 0, 1, 0),
        (MAIN, "a", 1.25, 2.25, 0),
    ]


@pytest.mark.parametrize("phases", ["BE", "be"])
def test_pairs_nest_as_the_file_says_even_with_a_coarse_clock(sandbox, phases):
    generator, events, stack, paths, time = random.Random(1), [], [], Counter(), 0
    while len(events) < 4000 or stack:
        time += generator.random() < 0.3
        if stack and (len(events) >= 4000 or len(stack) > 4 or generator.random() < 0.5):
            events.append(event(phases[1], time, stack.pop(), id=1))
        else:
            stack.append(generator.choice("abc"))
            paths[tuple(stack)] += 1
            events.append(event(phases[0], time, stack[-1], id=1))
    save(sandbox, events)
    found, path = Counter(), []
    for row in table(sandbox, "tree"):
        path[row["depth"] :] = [row["region"]]
        found[tuple(path)] = row["calls"]
    assert found == paths


@pytest.mark.parametrize("children_first", [False, True])
def test_the_writers_habit_tells_which_of_two_equal_slices_is_outside(sandbox, children_first):
    events = [event("X", 0, "all", dur=9), event("X", 1, "outer", dur=2), event("X", 1, "inner", dur=2)]
    trace = convert(sandbox, events[::-1] if children_first else events)
    assert [each.name for each in sorted(trace.slices, key=lambda each: each.depth)] == ["all", "outer", "inner"]


def test_any_order_gives_the_same_slices(sandbox):
    generator, events = random.Random(2), []
    for index in range(1000):
        begin, tid = index * 10, index % 3
        events += [event("B", begin, "pair", tid=tid), event("E", begin + 25, "", tid=tid)]
        events += [event("X", begin + 1, "whole", tid=tid, dur=generator.randrange(60))]
        events += [event(phase, begin + step, "job", id=index % 9, cat="c") for phase, step in (("b", 2), ("e", 77))]
    expected = slices_of(events)
    generator.shuffle(events)
    assert counted(convert(sandbox, events).slices) == expected


def test_slices_that_do_not_nest_get_further_rows(sandbox):
    trace = convert(sandbox, [event("X", 0, dur=5), event("X", 3, "b", dur=5), event("X", 9, "c", dur=1)])
    assert drawn(trace) == [(MAIN, "a", 0, 5, 0), (MAIN, "c", 9, 10, 0), (f"{MAIN}, overlap 1", "b", 3, 8, 0)]
    assert "1 slice that would not nest" in trace.said


def test_async_slices_nest_only_within_their_id(sandbox):
    spans = [("a", 1, 0, 9), ("step", 1, 1, 2), ("b", 2, 3, 4), ("c", 3, 4, 12)]
    events = [event("b", begin, name, id=key) for name, key, begin, _ in spans]
    events += [event("e", end, name, id=key, tid=2) for name, key, _, end in spans]
    assert drawn(convert(sandbox, events)) == [
        ("Async 1", "a", 0, 9, 0),
        ("Async 1", "step", 1, 2, 1),
        ("Async 2", "b", 3, 4, 0),
        ("Async 2", "c", 4, 12, 0),
    ]


def test_an_id_is_looked_for_in_its_own_process_first(sandbox):
    steps = [("b", 1), ("b", 2), ("e", 1), ("e", 3)]
    trace = convert(sandbox, [event(phase, time, id=1, pid=pid) for time, (phase, pid) in enumerate(steps)])
    assert [(each.thread, each.begin, each.end) for each in trace.slices] == [(0, 0, 2000), (1, 1000, 3000)]
    local = [event(phase, time, id2={"local": 1}, pid=pid) for time, (phase, pid) in enumerate(steps)]
    assert "1 end with no beginning" in convert(sandbox, local).said


def test_a_slice_without_an_end_is_not_measured(sandbox):
    trace = convert(sandbox, [event("E", 0), event("B", 1, "open"), event("X", 2, "open"), event("X", 3, dur=4)])
    assert drawn(trace) == [(MAIN, "a", 3, 7, 2), (MAIN, "open", 1, 7, 0), (MAIN, "open", 2, 7, 1)]
    assert "1 end with no beginning" in trace.said
    rows = {row["region"]: (row["calls"], row["max_ns"]) for row in table(sandbox, "regions")}
    assert rows == {"open": (2, None), "a": (1, 4000)}


def test_arguments_are_flat_and_a_key_has_one_type(sandbox):
    first = {"n": 1, "x": 2, "t": 3, "o": {"p": {"q": -4}, "none": None}, "list": [1.5, {"k": "v"}], "big": 2**64 - 1}
    events = [event("B", 0, args=first | {"ok": False}), event("E", 1, args={"ok": True, "rows": 7})]
    trace = convert(sandbox, [*events, event("X", 2, dur=1, args={"x": 0.5, "t": "é𝄞"})])
    texts = {"t": "3", "list": '[1.5,{"k":"v"}]', "big": str(2**64 - 1), "ok": "true"}
    assert trace.arguments == {0: {"n": 1, "x": 2.0, "o.p.q": -4, "rows": 7} | texts, 1: {"x": 0.5, "t": "é𝄞"}}
    assert isinstance(trace.arguments[0]["x"], float)


def test_each_series_of_a_counter_is_a_metric_of_the_process(sandbox):
    values = [{"used": 1, "free": 2**60 + 1}, {"used": 1.5, "free": "3"}, {"used": float("nan")}]
    trace = convert(sandbox, [event("C", time, "heap", tid=time, args=args) for time, args in enumerate(values)])
    assert trace.threads == ["Counters"]
    assert sorted(each[1:] for each in trace.counters) == [
        ("heap free", 0, 2**60 + 1),
        ("heap free", 1000, 3),
        ("heap used", 0, 1.0),
        ("heap used", 1000, 1.5),
    ]
    assert "1 counter value" in trace.said


def test_flows_are_arrows(sandbox):
    events = [event("f", 5, id=1, tid=3), event("t", 2, id=1, tid=2), event("s", 0, id=1), event("s", 1, id=2)]
    events += [event("f", 6, id=3, tid=2), event("s", 6, id=3)]
    events += [event("X", 7, dur=1, bind_id=1, flow_out=True), event("X", 9, dur=1, tid=2, bind_id=1, flow_in=True)]
    trace = convert(sandbox, events)
    assert trace.flows == [(0, 1, 0, 2000), (1, 2, 2000, 5000), (0, 1, 6000, 6000), (0, 1, 7000, 9000)]
    assert "1 flow event with no other end" in trace.said
    assert [(row["count"], row["bytes"]) for row in table(sandbox, "comm")] == [(4, 0)]


def test_metadata_names_and_orders_the_rows(sandbox):
    def about(name, pid, tid, /, **args):
        return {"ph": "M", "name": name, "pid": pid, "tid": tid, "args": args}

    events = [event("i", 0, pid=pid, tid=tid) for pid, tid in [(7, 10), (7, 9), (7, 11), (8, 1), ("Spans", "stream")]]
    events += [about("process_name", 7, 0, name="app"), about("process_labels", 7, 0, labels="CPU")]
    events += [about("thread_name", 7, 11, name="main"), about("thread_sort_index", 7, 11, sort_index=-1)]
    events += [about("process_sort_index", 8, 0, sort_index=5), about("thread_name", 7, 12, name="idle")]
    trace = convert(sandbox, events)
    assert trace.threads == ["main", "Thread 9", "Thread 10", "stream", "Thread 1"]
    assert list(trace.processes.values()) == ["Task 1: app (CPU) (pid 7)", "Task 2: Spans", "Task 3 (pid 8)"]
    assert "app (CPU)" in sandbox.run("extrae", "info", "in.json").stdout


def test_events_that_are_not_read_are_counted(sandbox):
    said = convert(sandbox, [event("i", 0), {}, event("P", 1), event("P", 2), {"ph": "X", "name": "timeless"}]).said
    assert "2 events of phase 'P'" in said
    assert f"offset {(sandbox / 'in.json').read_text().rindex('{')}: left out 1 event without" in said


def test_every_table_and_the_filter(sandbox):
    events = [event("X", 0, "all", dur=100), event("C", 5, args={"v": 0.5}), event("i", 6, args={"n": 1})]
    events += [event("X", time, "step", dur=5, cat="c", args={"n": time}) for time in range(10, 90, 10)]
    save(sandbox, [*events, event("s", 11, id=1), event("f", 21, id=1, tid=2)])
    tables = "summary,regions,tree,events,comm,thread-comm,sites,ops,efficiency,states,processes,critical-path"
    report = json.loads(sandbox.run("extrae", "report", "in.json", "--table", tables, "--format", "json").stdout)
    assert report["summary"]["rows"][0]["duration_ns"] == 100_000
    assert report["efficiency"]["rows"] == report["states"]["rows"] == []
    outputs = [word for name in OUTPUTS for word in ("-o", name)]
    sandbox.run("extrae", "filter", "in.json", "--from", "30us", "--to", "48us", "--regions", "step", *outputs)
    part = perfetto_reader.read(sandbox / "out.pftrace")
    assert drawn(part) == [(MAIN, "step", 0, 5, 0), (MAIN, "step", 10, 15, 0)]
    assert part.arguments == {0: {"n": 30}, 1: {"n": 40}}


def test_labels_beside_the_input_are_replaced(sandbox):
    for name in ("old", "new"):
        sandbox.run("extrae", "convert", save(sandbox, [event("X", 0, name, dur=1)]), "-o", "in.prv")
    assert "new" in paraver_reader.read(sandbox / "in.prv").labels.values()


def test_the_page_has_the_heaviest_rows_of_long_tables(sandbox, open_page):
    events = [event("X", n * 3000, f"call {n}", dur=n, args={"text": f"text {n}"}) for n in range(1, 2501)]
    sandbox.run("extrae", "convert", save(sandbox, events), "-o", "out.html")
    viewer = open_page(sandbox / "out.html")
    for tab, rows in (("Regions", "2,500"), ("Call tree", "2,500"), ("Events", "5,000")):
        viewer.open_tab(tab)
        text = viewer.page.inner_text("body")
        assert "call 2500" in text
        assert rows in text


def test_arguments_as_classic_events(sandbox):
    save(sandbox, [event("X", 0, dur=5, args={"real": 1.5, "empty": ""})])
    figures = {row["type_name"]: (row["count"], row["min"]) for row in table(sandbox, "events") if not row["label"]}
    assert figures["real"] == (1, 1.5)
    sandbox.run("extrae", "convert", "in.json", "-o", "out.prv")
    assert list(convert(sandbox, "out.prv").arguments.values()) == [{"real": 1.5}]
