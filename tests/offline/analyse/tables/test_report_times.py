"""Regions, the tree, events, states and efficiency, against known answers and a computation of our own."""

import math
import random
from collections import Counter, defaultdict
from itertools import pairwise

import paraver_reader
import pytest
from reports import NOT_CREATED, RUNNING, WAITING, MadeUp, pick, report, rows

PHASE, STEP, CALL, SIZE = 1000, 1001, 60000019, 1003
NAMES = {PHASE: "Phase", STEP: "Step", CALL: "User function"}
LABELS = {event_type: {value: f"{name} v{value}" for value in (1, 2, 3)} for event_type, name in NAMES.items()}
TABLES = ("regions", "tree", "events", "comm", "thread-comm", "states", "efficiency")


def slices_of(trace):
    """For each thread, [type, label, begin, end, has ended] in order of beginning."""
    slices, stacks = defaultdict(list), defaultdict(list)
    for thread, time, event_type, value in trace.events:
        stack = stacks[thread, event_type]
        if stack and (value == 0 or event_type != CALL):
            stack.pop()[3:] = time, True
        if event_type in NAMES and value != 0:
            stack.append([event_type, trace.labels[event_type, value], time, trace.duration, False])
            slices[thread].append(stack[-1])
    return slices


def stretches_of(slices):
    """The thread, the length and the open slices of each stretch in which nothing begins or ends."""
    for thread, own in slices.items():
        times = sorted({time for each in own for time in each[2:4]})
        for begin, end in pairwise(times):
            yield thread, end - begin, [each for each in own if each[2] <= begin and end <= each[3]]


def paths_in(tree):
    path = []
    for row in tree["rows"]:
        path[row["depth"] :] = [row["region"]]
        yield tuple(path), row


def check_regions(trace, tables):
    slices = slices_of(trace)
    calls, durations, on_threads = Counter(), defaultdict(list), defaultdict(Counter)
    exclusive, current, under, at = Counter(), Counter(), Counter(), Counter()
    for thread, own in slices.items():
        for _, label, begin, end, has_ended in own:
            calls[label] += 1
            durations[label] += [end - begin] * has_ended
            on_threads[label][thread] += 0
    for thread, length, stack in stretches_of(slices):
        path = tuple(each[1] for each in stack)
        at[path] += length
        exclusive.update(dict.fromkeys(path[-1:], length))
        under.update({path[: depth + 1]: length for depth in range(len(path))})
        current.update(dict.fromkeys({each[0]: each[1] for each in stack}.values(), length))
        for label in set(path):
            on_threads[label][thread] += length

    assert sorted(row["region"] for row in tables["regions"]["rows"]) == sorted(durations)
    for row in tables["regions"]["rows"]:
        times, threads = sorted(durations[row["region"]]), on_threads[row["region"]]
        assert row["calls"] == calls[row["region"]]
        assert (row["min_ns"], row["max_ns"]) == (min(times, default=None), max(times, default=None))
        assert (row["inclusive_ns"], row["exclusive_ns"]) == (threads.total(), exclusive[row["region"]])
        assert row["mean_ns"] == (pytest.approx(sum(times) / len(times), abs=0.5) if times else None)
        for percent in (50, 90, 99) if times else ():
            assert row[f"p{percent}_ns"] == pytest.approx(times[math.ceil(len(times) * percent / 100) - 1], rel=1 / 64)
        assert row["threads"] == len(threads)
        if len(threads) > 1 and threads.total():
            imbalance = max(threads.values()) * len(threads) / threads.total() - 1
            assert row["imbalance_percent"] == pytest.approx(100 * imbalance)

    tree = dict(paths_in(tables["tree"]))
    assert {path: row["inclusive_ns"] for path, row in tree.items() if row["inclusive_ns"]} == under
    assert all(row["exclusive_ns"] == at[path] for path, row in tree.items())
    assert sum(row["calls"] for row in tree.values()) == calls.total()

    listed = {row["label"]: (row["count"], row["total_ns"]) for row in tables["events"]["rows"] if row["type"] in NAMES}
    assert listed == {label: (count, current[label]) for label, count in calls.items()}


def check_the_rest(trace, tables, ids):
    sizes = [event.value for event in trace.events if event.type == SIZE]
    (row,) = (row for row in tables["events"]["rows"] if row["type"] == SIZE and row["value"] is None)
    assert (row["count"], row["min"], row["max"], row["sum"]) == (len(sizes), min(sizes), max(sizes), sum(sizes))
    assert row["mean"] == pytest.approx(sum(sizes) / len(sizes))

    for name, end in (("thread-comm", ids.__getitem__), ("comm", lambda row: int(ids[row].split(".")[1]))):
        traffic = defaultdict(list)
        for message in trace.messages:
            traffic[end(message.sender), end(message.receiver)].append(message.size)
        expected = [(*pair, len(each), sum(each)) for pair, each in traffic.items()]
        assert sorted(pick(tables[name], "sender", "receiver", "count", "bytes")) == sorted(expected)

    states = Counter()
    for state in trace.states:
        states[ids[state.thread], state.state] += state.end - state.begin
    assert {
        (thread, state): time for thread, state, time in pick(tables["states"], "thread", "state", "total_ns")
    } == +states
    return [states[thread, RUNNING] for thread in ids]


def check_efficiency(trace, tables, useful):
    (row,) = tables["efficiency"]["rows"]
    assert row["load_balance_percent"] == pytest.approx(100 * sum(useful) / len(useful) / max(useful))
    assert row["communication_efficiency_percent"] == pytest.approx(100 * max(useful) / trace.duration)
    assert row["parallel_efficiency_percent"] == pytest.approx(100 * sum(useful) / len(useful) / trace.duration)


def random_events(generator, types):
    events = [(SIZE, 1)]
    for event_type in generator.choices([*types, SIZE], k=generator.randrange(20, 120)):
        is_size = event_type == SIZE
        events.append(
            (event_type, generator.randrange(-(2**40), 2**40) if is_size else generator.choice([0, 0, 1, 2, 3]))
        )
    return events


@pytest.mark.parametrize("seed", range(12))
def test_random_traces(sandbox, seed):
    """Slices cross, recurse, take no time, lack a beginning and stay open."""
    generator = random.Random(seed)
    made = MadeUp(tasks=generator.randrange(1, 4), threads=2)
    for event_type, name in NAMES.items():
        made.define(event_type, name, LABELS[event_type])
    count, end = made.tasks * 2, 0
    for row in range(count):
        time = 1
        made.state(row, 0, 1, RUNNING)
        for event in random_events(generator, NAMES):
            made.events(row, time, event)
            step = generator.choice([0, 1, 50, 10**6]) * generator.randrange(100)
            made.state(row, time, time + step, generator.choice([RUNNING, WAITING]))
            made.message(row, generator.randrange(count), time, time, time + step, generator.randrange(10**6))
            time += step
        end = max(end, time)
    tables = report(sandbox, made.write(sandbox, end + 5), *TABLES)
    trace = paraver_reader.read(sandbox / "t.prv")
    check_regions(trace, tables)
    running = check_the_rest(trace, tables, [f"1.{row // 2 + 1}.{row % 2 + 1}" for row in range(count)])
    check_efficiency(trace, tables, running)


@pytest.mark.parametrize("seed", range(3))
def test_raw_files_of_random_programs(sandbox, seed):
    generator = random.Random(seed)
    for task in range(2):
        lines = [f"claim_task({task})", *(f"define({t}, {NAMES[t]!r}, {LABELS[t]})" for t in (PHASE, STEP))]
        lines += [f"[event(*pair) for pair in {random_events(generator, [PHASE, STEP])}]"]
        lines += [f"on_thread(lambda: [event(*pair) for pair in {random_events(generator, [PHASE, STEP])}])"]
        lines += [f"{'receive(0' if task else 'send(1'}, {size}, {size})" for size in (8, 100)]
        sandbox.record("\n".join(lines))
    sandbox.run("extrae", "merge", ".", "-o", "t.prv")
    trace = paraver_reader.read(sandbox / "t.prv")
    assert len(trace.messages) == 2
    for source in (".", "t.prv"):
        tables = report(sandbox, source, *TABLES)
        check_regions(trace, tables)
        check_the_rest(trace, tables, ["1.1.1", "1.1.2", "1.2.1", "1.2.2"])


def test_a_call_is_the_child_of_what_is_open_and_attributes_are_no_regions(sandbox):
    made = MadeUp()
    made.define(CALL, "User function", {1: "solve"})
    made.define(60000119, "User function line", {1: "a.c:3"})
    made.define(3001, "Task line", {1: "b.c:7 [src/b.c:7, app]"})
    made.define(50000001, "MPI Point-to-point", {1: "MPI_Send"})
    made.define(40000003, "Flushing Traces", {1: "Begin"})
    made.define(PHASE, "Phase", {1: "late"})
    made.events(0, 100, (CALL, 1), (60000119, 1), (3001, 1))
    made.slice(0, 110, 130, 50000001, 1)
    made.slice(0, 140, 150, 40000003, 1)
    made.slice(0, 190, 250, PHASE, 1)
    made.events(0, 200, (CALL, 0), (60000119, 0), (3001, 0))
    made.state(0, 0, 400, RUNNING)
    columns = ("depth", "region", "calls", "inclusive_ns", "exclusive_ns", "share_percent")
    assert rows(sandbox, made.write(sandbox, 400), "tree", *columns) == [
        (0, "solve", 1, 100, 70, 25),
        (1, "MPI_Send", 1, 20, 20, 5),
        (1, "late", 1, 10, 10, 2.5),
        (0, "late", 0, 50, 50, 12.5),
    ]
    assert rows(sandbox, "t.prv", "tree", "region", "depth", options=["--limit", 2]) == [("solve", 0), ("late", 0)]


def test_a_threads_routine_is_no_region(sandbox):
    routine, call = 60000020, 61000000
    made = MadeUp(threads=2)
    made.define(routine, "pthread function", {2: "parent", 3: "child"})
    made.define(call, "pthread call", {2: "create"})
    made.slice(0, 0, 100, routine, 2)
    made.events(0, 10, (routine, 3), (60000120, 3), (call, 2))
    made.events(0, 30, (routine, 0), (60000120, 0), (call, 0))
    made.slice(1, 20, 90, routine, 3)
    found = rows(sandbox, made.write(sandbox, 200), "tree", "depth", "region", "calls", "inclusive_ns")
    assert found == [(0, "create", 1, 20)]


def test_what_a_type_is_decides_its_rows(sandbox):
    made = MadeUp()
    made.define(60000901, "Mark", {1: "here"})
    made.types.append("EVENT_TYPE\n0 3 Load\nPRECISION 2\n")
    for time in range(20):
        made.events(0, time * 10, (1, time % 2 + 1), (2, time), (3, 150), (4, 2**63 - 1), (60000901, 1))
    columns = ("type", "value", "label", "count", "total_ns", "max", "sum")
    assert rows(sandbox, made.write(sandbox, 205), "events", *columns) == [
        (1, None, None, 20, None, 2, 30),
        (1, 2, None, 10, 105, None, None),
        (1, 1, None, 10, 100, None, None),
        (2, None, None, 20, None, 19, 190),
        (3, None, None, 20, None, 1.5, 30),
        (4, None, None, 20, None, 2**63 - 1, pytest.approx(20 * 2**63)),
        (4, 2**63 - 1, None, 20, 205, None, None),
        (60000901, 1, "here", 20, None, None, None),
    ]
    assert rows(sandbox, "t.prv", "regions", "region") == []
    chosen = rows(sandbox, "t.prv", "regions", "region", "exclusive_ns", options=["--slices", "1"])
    assert chosen == [("Type 1 2", 105), ("Type 1 1", 100)]


def test_real_counters_and_named_regions(sandbox):
    sandbox.record("""
        from ctypes import c_double
        lib.Extrae_init()
        outer, inner = (lib.Extrae_define_region(name, None, 0) for name in (b"outer", b"inner"))
        lib.Extrae_enter(outer)
        for value in (0.25, -1.5, 4.25):
            lib.Extrae_enter(inner)
            lib.Extrae_real_event(7, c_double(value))
            lib.Extrae_leave(inner)
        """)
    sandbox.run("extrae", "merge", ".", "-o", "t.prv")
    for source in (".", "t.prv"):
        assert rows(sandbox, source, "tree", "region", "depth", "calls") == [("outer", 0, 1), ("inner", 1, 3)]
        assert rows(sandbox, source, "events", "type", "min", "mean", "max", "sum")[0] == (7, -1.5, 1, 4.25, 3)


def test_of_overlapping_states_the_latest_stands(sandbox):
    made = MadeUp()
    made.state(0, 0, 100, RUNNING)
    made.state(0, 0, 0, NOT_CREATED)
    made.state(0, 60, 90, WAITING)
    assert rows(sandbox, made.write(sandbox, 100), "states", "state", "total_ns") == [(RUNNING, 60), (WAITING, 30)]


def test_beyond_the_limits_rows_fold_and_say_so(sandbox):
    made, count = MadeUp(), 250_010
    for first in range(0, count, 1000):
        made.events(0, first, *((PHASE, value + 1) for value in range(first, min(first + 1000, count))))
    tables = report(sandbox, made.write(sandbox, count), "regions", "events", options=["--slices", PHASE, "--limit", 3])
    assert pick(tables["regions"], "region", "calls")[0] == ("(other)", count - 65_536)
    assert "after the first 65536" in tables["regions"]["notes"][0]
    assert "after the first 250000" in tables["events"]["notes"][0]


def test_very_deep_stacks(sandbox):
    made, depth = MadeUp(), 100_005
    for level in range(depth):
        made.slice(0, level, 2 * depth - level, CALL, 1)
    tables = report(sandbox, made.write(sandbox, 2 * depth), "regions", "tree")
    whole = 2 * depth
    assert pick(tables["regions"], "calls", "inclusive_ns", "exclusive_ns", "min_ns") == [(100_000, whole, whole, 12)]
    assert (
        "left out 5 slices nested deeper than 100000"
        in sandbox.run("extrae", "report", made.write(sandbox, whole)).stderr
    )
    assert pick(tables["tree"], "depth", "exclusive_ns")[-1] == (255, whole - 2 * 255)
    assert "256 levels" in tables["tree"]["notes"][0]


def test_a_region_that_ends_inside_the_tracers_own_slice_has_no_time_after_its_end(sandbox):
    trace = MadeUp()
    trace.define(1000, "Phase", {1: "solve"})
    trace.define(40000003, "Flushing Traces", {1: "Begin"})
    trace.slice(0, 0, 10, 1000, 1)
    trace.slice(0, 5, 20, 40000003, 1)
    trace.slice(0, 25, 30, 1000, 1)
    trace.write(sandbox, 30)
    assert rows(sandbox, "t.prv", "tree", "region", "exclusive_ns") == [("solve", 15)]
