"""Traces whose calls have attributes: made up as Chrome's JSON, or recorded with spans."""

import json
import textwrap

US = 1000


def call(name, begin, end, /, thread=1, **attributes):
    """Times are in microseconds."""
    return {"ph": "X", "name": name, "ts": begin, "dur": end - begin, "pid": 1, "tid": thread, "args": attributes}


def mark(name, time, /, **attributes):
    return {"ph": "i", "name": name, "ts": time, "pid": 1, "tid": 1, "args": attributes}


def save(sandbox, *events):
    (sandbox / "in.json").write_text(json.dumps({"traceEvents": events}))
    return "in.json"


PRELUDE = """
import contextlib, ctypes, threading, time

class Attribute(ctypes.Structure):
    _fields_ = (("key", c_uint), ("type", c_int), ("value", c_longlong), ("size", ctypes.c_size_t))

class Work(ctypes.Structure):
    _fields_ = (("span", c_ulonglong), ("outer", c_ulonglong), ("scope", c_ulonglong))

lib.Extrae_begin_span.restype = lib.Extrae_current_span.restype = c_ulonglong
lib.Extrae_enter_span.restype = Work
QUEUED_KEY = 2

def region_id(name):
    return lib.Extrae_define_region_in(None, name.encode(), None, 0)

def attribute(key, value):
    key = QUEUED_KEY if key == "queued_ns" else lib.Extrae_define_key(key.encode())
    if isinstance(value, str):
        lib.Extrae_text_attribute(key, value.encode())
    elif isinstance(value, float):
        lib.Extrae_real_attribute(key, ctypes.c_double(value))
    else:
        lib.Extrae_integer_attribute(key, c_longlong(value))

@contextlib.contextmanager
def region(name, **attributes):
    lib.Extrae_enter(region_id(name))
    for key, value in attributes.items():
        attribute(key, value)
    yield
    lib.Extrae_leave(region_id(name))

class Span:
    def __init__(self, name, **integers):
        self.id = c_ulonglong(lib.Extrae_begin_span(region_id(name), c_ulonglong(lib.Extrae_current_span()), None, 0))
        self.describe(**integers)

    def describe(self, **integers):
        for key, value in integers.items():
            lib.Extrae_span_attributes(self.id, byref(Attribute(lib.Extrae_define_key(key.encode()), 0, value)), 1)

    @contextlib.contextmanager
    def work(self):
        work = lib.Extrae_enter_span(self.id)
        yield
        lib.Extrae_leave_span(work)

    def query(self, sql, seconds=0):
        with self.work(), region("query", sql=sql):
            time.sleep(seconds)

    def end(self):
        lib.Extrae_end_span(self.id)
"""


def record(sandbox, program, status=0):
    sandbox.record(PRELUDE + textwrap.dedent(program), status=status)
    return "."
