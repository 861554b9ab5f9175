"""Writes Chrome's JSON, converts it, and works out what should come of it."""

import json
from collections import Counter, defaultdict
from decimal import Decimal

import perfetto_reader

OUTPUTS = ["out.prv", "out.pftrace", "out.html", "out.otf2"]


def event(phase, time, name="a", **fields):
    return {"ph": phase, "ts": time, "name": name, "pid": 1, "tid": 1} | fields


def save(sandbox, events, name="in.json", **facts):
    (sandbox / name).write_text(json.dumps({"traceEvents": events} | facts))
    return name


def convert(sandbox, source):
    """Takes a file's name or events. The trace's `said` is what the command told the user."""
    name = source if isinstance(source, str) else save(sandbox, source)
    said = sandbox.run("extrae", "convert", name, "-o", "out.pftrace").stderr
    trace = perfetto_reader.read(sandbox / "out.pftrace")
    trace.said = said
    return trace


def drawn(trace):
    """Each slice as its row, name, microseconds and depth."""
    return sorted((trace.threads[s.thread], s.name, s.begin / 1000, s.end / 1000, s.depth) for s in trace.slices)


def table(sandbox, name, source="in.json"):
    result = sandbox.run("extrae", "report", source, "--table", name, "--format", "json", "--limit", 0)
    return json.loads(result.stdout)[name]["rows"]


def load(path):
    """Times keep all their digits."""
    return json.loads(path.read_text(), parse_float=Decimal)


def slices_of(events):
    """Counts each name, beginning and end, in nanoseconds from the first event. Pairs must be in the file's order."""
    timed = [each for each in events if each["ph"] != "M"]
    origin = min(each["ts"] for each in timed)
    last = max(each["ts"] + each.get("dur", 0) for each in timed)
    found, stacks = [], defaultdict(list)
    for each in timed:
        stack = stacks[each["pid"], (each["cat"], each["id"], each["name"]) if each["ph"] in "be" else each["tid"]]
        if each["ph"] == "X":
            found.append((each["name"], each["ts"], each["ts"] + each["dur"]))
        elif each["ph"] in "Bb":
            stack.append(each)
        elif each["ph"] in "Ee" and stack:
            begin = stack.pop()
            found.append((begin["name"], begin["ts"], each["ts"]))
    found += [(begin["name"], begin["ts"], last) for stack in stacks.values() for begin in stack]
    return Counter((name, round((begin - origin) * 1000), round((end - origin) * 1000)) for name, begin, end in found)


def counted(slices):
    return Counter((each.name, each.begin, each.end) for each in slices)
