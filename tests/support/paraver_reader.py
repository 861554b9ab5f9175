"""A strict reader of the Paraver traces that we write. It shares nothing with the writer or the importer."""

import gzip
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

NOTES = 40000903
CPU_TIME = 40000905


class Event(NamedTuple):
    thread: int
    time: int
    type: int
    value: int


class State(NamedTuple):
    thread: int
    begin: int
    end: int
    state: int


class Message(NamedTuple):
    sender: int
    receiver: int
    sent: int  # the logical send
    received: int  # the physical receive
    size: int
    tag: int


@dataclass
class Trace:
    """Records are in the file's order, and a thread is its row's index from 0."""

    duration: int = 0
    events: list = field(default_factory=list)
    cpu_times: list = field(default_factory=list)  # apart from the other events, since their number depends on timing
    states: list = field(default_factory=list)
    messages: list = field(default_factory=list)
    threads: list = field(default_factory=list)
    type_names: dict = field(default_factory=dict)
    labels: dict = field(default_factory=dict)
    notes: dict = field(default_factory=dict)  # on how to read each type


def read(path):
    """Reads NAME.prv or NAME.prv.gz with NAME.pcf and NAME.row, and asserts that they are well formed."""
    path = Path(path)
    stem = str(path).removesuffix(".gz").removesuffix(".prv")
    trace = Trace()
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="ascii") as lines:
        rows = _read_header(lines, trace)
        _read_records(lines, rows, trace)
    _read_pcf(_lines_of(stem + ".pcf"), trace)
    trace.type_names.pop(NOTES, None)
    trace.type_names.pop(CPU_TIME, None)
    trace.notes = {key[1]: trace.labels.pop(key) for key in list(trace.labels) if key[0] == NOTES}
    names = _lines_of(stem + ".row")
    first = names.index(f"LEVEL THREAD SIZE {len(rows)}") + 1
    trace.threads = names[first : first + len(rows)]
    return trace


def _lines_of(path):
    return Path(path).read_text(encoding="utf-8").split("\n")


def _read_header(lines, trace):
    header = re.fullmatch(r"#Paraver \(.*?\):(\d+)_ns:\d+(?:\([\d,]+\))?:\d+:(.*),(\d+)\n", next(lines))
    assert header
    trace.duration = int(header[1])
    rows = {}
    for application, tasks in enumerate(re.findall(r"\((.*?)\)", header[2]), 1):
        for task, threads in enumerate(re.findall(r"(\d+):\d+", tasks), 1):
            for thread in range(1, int(threads) + 1):
                rows[application, task, thread] = len(rows)
    for _ in range(int(header[3])):
        assert next(lines).startswith(("c:", "i:"))
    return rows


def _read_records(lines, rows, trace):
    now = 0
    for line in lines:
        kind, _cpu, application, task, thread, time, *rest = map(int, line.split(":"))
        row = rows[application, task, thread]
        if kind == 1:
            trace.states.append(State(row, time, *rest))
        elif kind == 2:
            for event_type, value in zip(rest[::2], rest[1::2], strict=True):
                events = trace.cpu_times if event_type == CPU_TIME else trace.events
                events.append(Event(row, time, event_type, _signed(value)))
        else:
            assert kind == 3, line
            departed, _cpu, *receiver, _awaited, received, size, tag = rest
            trace.messages.append(Message(row, rows[tuple(receiver)], time, received, size, tag))
            time = departed
        assert now <= time <= trace.duration, line
        now = time


def _signed(value):
    return value - 2**64 if value >= 2**63 else value


def _read_pcf(lines, trace):
    block, types = "", []
    for line in lines:
        if re.fullmatch(r"[A-Z_]+", line):
            block, types = line, types if line == "VALUES" else []
        elif not line or line.startswith("PRECISION"):
            continue
        elif block == "EVENT_TYPE":
            _gradient, number, name = line.split(maxsplit=2)
            types.append(int(number))
            trace.type_names[int(number)] = name
        elif block == "VALUES":
            value, text = line.split(maxsplit=1)
            trace.labels.update({(number, _signed(int(value))): text for number in types})
