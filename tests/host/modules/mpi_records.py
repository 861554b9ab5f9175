"""Writes MPI's raw records through the modules' interface, for the programs of test_mpi_records.py."""

import os
import struct
from contextlib import contextmanager
from ctypes import CDLL, CFUNCTYPE, POINTER, c_char_p, c_int, c_int64, c_size_t, c_uint, c_uint64, c_void_p, cast

from traced_api import lib

ALL_ONES = 2**32 - 1
WORLD = 1
# Type, value and state.
CALLS = {
    "Send": (50000001, 1, 4),
    "Recv": (50000001, 2, 3),
    "Isend": (50000001, 3, 10),
    "Irecv": (50000001, 4, 11),
    "Wait": (50000001, 5, 8),
    "Bcast": (50000002, 7, 13),
    "Barrier": (50000002, 8, 13),
    "Reduce": (50000002, 9, 13),
    "Ibarrier": (50000002, 156, 13),
    "Comm_free": (50000003, 25, 15),
    "Put": (50000004, 65, 17),
    "Get": (50000004, 66, 17),
    "Fetch_and_op": (50000004, 184, 17),
}


def _entry(name, result, *arguments):
    """The test compiles a library of offsets, since only a compiler knows the table's layout."""
    offset = c_size_t.in_dll(CDLL(os.environ["TABLE_OFFSETS"]), name).value
    lib.Extrae_get_interface.restype = c_void_p
    return CFUNCTYPE(result, *arguments)(cast(lib.Extrae_get_interface() + offset, POINTER(c_void_p))[0])


_write_records = _entry("write_records", c_uint64, c_char_p, c_size_t, c_uint)
_write_definitions = _entry("write_definitions", None, c_char_p, c_size_t, c_int)
_define_call = _entry("define_call", c_uint, c_uint, c_int64, c_uint, c_char_p, c_char_p)


def word(tag, operand=0):
    return struct.pack("<II", tag, operand)


def record(tag, payload):
    return word(tag, len(payload)) + payload + bytes(-len(payload) % 8)


def write(*records):
    words = b"".join(records)
    return _write_records(words, len(words) // 8, 0)


def write_definition(tag, payload):
    words = record(tag, payload)
    _write_definitions(words, len(words) // 8, 0)


def _region(name):
    return _define_call(*CALLS[name], f"MPI_{name}".encode(), b"MPI")


def enter(name):
    return word(10, _region(name))


def leave(name):
    return word(11, _region(name))


@contextmanager
def call(name, *at_entry):
    """Yields the tick of the entry, and a list for the records of the exit."""
    at_exit = []
    yield write(enter(name), *at_entry), at_exit
    write(*at_exit, leave(name))


def whole_call(name, *at_entry, at_exit=()):
    with call(name, *at_entry) as (entry, records):
        records.extend(at_exit)
    return entry


def parameter(event_type, value):
    return word(32, event_type) + struct.pack("<Q", value)


def sent(partner, tag, size, communicator=WORLD, posted=0):
    return record(64, struct.pack("<IIQQII", partner, tag, size, posted, communicator, 0))


def received(partner, tag, size, communicator=WORLD, posted=0):
    return record(65, struct.pack("<IIQQII", partner, tag, size, posted, communicator, 0))


def withdrawn(partner, tag, posted):
    return sent(partner, tag, 2**64 - 1, posted=posted)


def blocking_receive(*message):
    with call("Recv") as (entry, at_exit):
        at_exit.append(received(*message, posted=entry))


def collective(name, communicator, root=ALL_ONES, sizes=(0, 0)):
    fields = struct.pack("<IIIIQQQ", CALLS[name][1], communicator, root, 0, 0, *sizes)
    whole_call(name, parameter(50100004, communicator), at_exit=[record(67, fields)])


def transfer(name, communicator, target, sizes):
    whole_call(name, at_exit=[record(68, struct.pack("<IIIIQQ", CALLS[name][1], communicator, target, 1, *sizes))])


def run_of(first, count, stride=1):
    return [ALL_ONES, first, count, stride % 2**32]


def communicator(number, global_id, tasks, local_size=None):
    local_size = len(tasks) if local_size is None else local_size
    write_definition(105, struct.pack(f"<QII{len(tasks)}I", global_id, number, local_size, *tasks))


def cartesian(text):
    write_definition(108, b"cartesian\0" + text.encode())


def clock_offset(offset, error=100, reference=0):
    write_definition(109, struct.pack("<qQI", offset, error, reference))
