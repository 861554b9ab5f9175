"""`extrae filter` on random traces, against a model that works on whole intervals rather than on a stream."""

import random
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from itertools import pairwise

import otf2_reader
import paraver_reader
import pytest
from made_traces import COLLECTIVE, FUNCTION, LINE, MARK, Prv

PHASE, LEVEL, CYCLES, BYTES, CALLER = 1000, 2000, 42000050, 50100001, 70000001
UNMEASURED = 40000902
LABELS = {
    FUNCTION: ("User function", {1: "main", 2: "solve", 3: "solve_inner", 4: "io"}),
    LINE: ("User function line", {value: f"a.c:{value}" for value in range(1, 5)}),
    PHASE: ("Phase", {1: "setup", 2: "solve phase"}),
    COLLECTIVE: ("MPI", {8: "MPI_Barrier", 10: "MPI_Allreduce"}),
    CALLER: ("Caller", {1: "main"}),
    MARK: ("Mark", {1: "here"}),
}
DURATION = 60  # so short that much happens exactly at the window's edges


@dataclass
class Region:
    thread: int
    type: int
    value: int
    begin: int
    end: int = DURATION
    details: tuple = ()
    is_measured: bool = False


@dataclass
class Content:
    regions: list = field(default_factory=list)
    points: list = field(default_factory=list)
    states: list = field(default_factory=list)
    messages: list = field(default_factory=list)


def fill_thread(draw, prv, content, thread):
    time, stacks = 0, defaultdict(list)
    while (time := time + draw.choice((0, 1, 2, 3))) <= DURATION:
        kind = draw.choice((FUNCTION, FUNCTION, FUNCTION, PHASE, COLLECTIVE, LEVEL, CYCLES, MARK))
        if kind in (LEVEL, CYCLES, MARK):
            content.points.append((thread, time, kind, 1 if kind == MARK else draw.randrange(5)))
            prv.events(thread, time, content.points[-1][2:])
            continue
        stack = stacks[kind]
        value = 0 if stack and draw.random() < 0.5 else draw.choice(list(LABELS[kind][1]))
        if stack and (value == 0 or kind != FUNCTION):
            stack[-1].is_measured = True
            stack.pop().end = time
        details = ((BYTES, draw.randrange(3)), (CALLER, 1)) if kind == COLLECTIVE and value else ()
        prv.events(thread, time, (kind, value), *([(LINE, value)] if kind == FUNCTION else []), *details)
        if value:
            stack.append(Region(thread, kind, value, time, details=details))
            content.regions.append(stack[-1])
    edges = sorted(draw.sample(range(DURATION + 1), 8))
    content.states += [(thread, begin, end, draw.randrange(4)) for begin, end in pairwise(edges)]


def random_trace(draw):
    applications = [[draw.randint(1, 2) for _ in range(draw.randint(1, 3))] for _ in range(draw.randint(1, 2))]
    prv, content = Prv(applications, LABELS), Content()
    for thread in range(len(prv.rows)):
        fill_thread(draw, prv, content, thread)
    for tag in range(20):
        sent = draw.randint(0, DURATION)
        ends = (draw.randrange(len(prv.rows)), draw.randrange(len(prv.rows)))
        content.messages.append((*ends, sent, min(DURATION, sent + draw.randrange(12)), 8, tag))
        prv.message(*content.messages[-1], awaited=draw.randint(0, content.messages[-1][3]))
    for state in content.states:
        prv.state(*state)
    return prv, content


def random_options(draw, content, task_count):
    begin, end = sorted(draw.sample(range(DURATION + 1), 2))
    options = {
        "from": begin,
        "to": end,
        "tasks": sorted(draw.sample(range(1, task_count + 1), draw.randint(1, task_count))),
        "types": draw.sample(sorted({each.type for each in content.regions} | {p[2] for p in content.points}), 3),
        "exclude-types": [draw.choice((FUNCTION, LINE, CALLER, LEVEL, COLLECTIVE))],
        "regions": [draw.choice(("solve*", "*[on]", "MPI_*")), "main"],
        "exclude-regions": [draw.choice(("solve", "s*", "MPI_Barrier"))],
        "min-duration": draw.randint(1, 8),
    }
    return {name: options[name] for name in draw.sample(list(options), draw.randint(1, 5))}


def expected(content, tasks_of_threads, options):
    """The content that must be left, and how many messages the window cuts."""
    start, stop = options.get("from", 0), options.get("to", DURATION)
    threads = [row for row, task in enumerate(tasks_of_threads) if task in options.get("tasks", [task])]
    row = {old: new for new, old in enumerate(threads)}
    banned = options.get("exclude-types", [])

    def is_chosen(event_type):
        return event_type in options.get("types", [event_type]) and event_type not in banned

    def is_inside(time):
        return start <= time and (time < stop or stop == DURATION)

    def clipped(begin, end):
        return max(begin, start) - start, min(end, stop) - start

    def has_name(region, option, default):
        name = LABELS[region.type][1][region.value]
        return any(fnmatchcase(name, pattern) for pattern in options[option]) if option in options else default

    left = Content()
    for each in content.regions:
        meets_window = (each.end > start or start == 0) and is_inside(max(each.begin, start))
        is_named = has_name(each, "regions", True) and not has_name(each, "exclude-regions", False)
        is_long = each.end - each.begin >= options.get("min-duration", 0)
        if each.thread in row and is_chosen(each.type) and meets_window and is_named and is_long:
            details = tuple(detail for detail in each.details if detail[0] not in banned)
            span = clipped(each.begin, each.end)
            is_measured = each.is_measured and is_inside(each.begin) and is_inside(each.end)
            left.regions.append(Region(row[each.thread], each.type, each.value, *span, details, is_measured))
            if each.type == FUNCTION and LINE not in banned:
                left.regions.append(Region(row[each.thread], LINE, each.value, *span))
    points = [point for point in content.points if point[0] in row and is_chosen(point[2])]
    left.points = [(row[thread], time - start, *event) for thread, time, *event in points if is_inside(time)]
    levels = {thread: (time, value) for thread, time, kind, value in points if kind == LEVEL and time <= start}
    left.points += [(row[thread], 0, LEVEL, value) for thread, (time, value) in levels.items() if time < start]
    left.states = [
        (row[thread], *clipped(begin, end), state)
        for thread, begin, end, state in content.states
        if thread in row and end > start and begin < stop
    ]
    cut = 0
    for sender, receiver, sent, received, *rest in content.messages:
        if sender in row and receiver in row and is_inside(sent) and is_inside(received):
            left.messages.append((row[sender], row[receiver], sent - start, received - start, *rest))
        elif sender in row and receiver in row:
            cut += any(map(is_inside, range(sent, received + 1)))
    return left, [f"row {thread}" for thread in threads], cut


def content_of(trace):
    """It asserts that the slices are balanced."""
    found, stacks = Content(states=trace.states, messages=trace.messages), defaultdict(list)
    for previous, (thread, time, kind, value) in pairwise([None, *trace.events]):
        stack = stacks[thread, kind]
        if kind in (LEVEL, CYCLES, MARK):
            found.points.append((thread, time, kind, value))
        elif kind in (BYTES, CALLER):
            assert stacks[thread, COLLECTIVE][-1].begin == time
            stacks[thread, COLLECTIVE][-1].details += ((kind, value),)
        elif kind != UNMEASURED:
            if value == 0 or (stack and kind not in (FUNCTION, LINE)):
                stack[-1].is_measured = kind != LINE and previous.type != UNMEASURED
                stack.pop().end = time
            if value:
                stack.append(Region(thread, kind, value, time))
                found.regions.append(stack[-1])
    assert not any(stacks.values())
    return found


def unordered(content):
    regions = (tuple(vars(region).values()) for region in content.regions)
    return [Counter(map(tuple, records)) for records in (regions, content.points, content.states, content.messages)]


@pytest.mark.parametrize("seed", range(10))
def test_what_is_left_is_what_the_model_leaves(sandbox, seed):
    draw = random.Random(seed)
    for attempt in range(25):
        prv, content = random_trace(draw)
        sizes = [threads for tasks in prv.applications for threads in tasks]
        options = random_options(draw, content, len(sizes))
        words = [
            f"--{name}={item}{'' if isinstance(value, list) else 'ns'}"
            for name, value in options.items()
            for item in (value if isinstance(value, list) else [value])
        ]
        tasks_of_threads = [task for task, threads in enumerate(sizes, 1) for _ in range(threads)]
        left, names, cut = expected(content, tasks_of_threads, options)
        outputs = ("-o", "out.prv", *(("-o", "out.otf2") if attempt == 0 else ()))
        if not left.regions:
            continue  # which may be a refusal
        result = sandbox.run("extrae", "filter", prv.write(sandbox, DURATION), *outputs, *words)
        trace = paraver_reader.read(sandbox / "out.prv")
        assert unordered(content_of(trace)) == unordered(left), words
        assert (trace.threads, trace.duration) == (names, options.get("to", DURATION) - options.get("from", 0))
        counts = re.search(r"(\d+) events?, (\d+) messages?.*\nkept \1 of", result.stdout)
        events = [event for event in trace.events if event.type != UNMEASURED]
        assert tuple(map(int, counts.groups())) == (len(events), len(trace.messages))
        assert re.findall(r"dropped (\d+) messages? under way", result.stderr) == [str(cut)] * (cut > 0)
        if attempt == 0:
            otf2_reader.validate(sandbox / "out.otf2")
