"""The C API for the small programs that the tests trace."""

import ctypes
import os
import threading
from ctypes import byref, c_char_p, c_int, c_longlong, c_uint, c_ulonglong, c_void_p

lib = ctypes.CDLL(os.environ["TEST_BUILD_DIR"] + "/lib/libextrae.so")
_callbacks = []


class _MessageEnd(ctypes.Structure):
    _fields_ = (("type", c_int), ("tag", c_uint), ("size", c_uint), ("partner", c_uint), ("id", c_longlong))


class _Combined(ctypes.Structure):
    _fields_ = (
        ("flags", c_int * 3),
        ("event_count", c_uint),
        ("arrays", c_void_p * 2),
        ("end_count", c_uint),
        ("ends", ctypes.POINTER(_MessageEnd)),
    )


def event(event_type, value):
    lib.Extrae_event(c_uint(event_type), c_ulonglong(value))


def nevent(*pairs):
    types, values = zip(*pairs, strict=True)
    lib.Extrae_nevent(len(pairs), (c_uint * len(pairs))(*types), (c_ulonglong * len(pairs))(*values))


def define(event_type, name, labels=None):
    labels = labels or {}
    values = (c_ulonglong * len(labels))(*labels)
    texts = (c_char_p * len(labels))(*(text.encode() for text in labels.values()))
    lib.Extrae_define_event_type(byref(c_uint(event_type)), name.encode(), byref(c_uint(len(labels))), values, texts)


def claim_task(task):
    _callbacks.append(ctypes.CFUNCTYPE(c_uint)(lambda: task))
    lib.Extrae_set_taskid_function(_callbacks[-1])
    lib.Extrae_init()


def _communicate(end):
    lib.Extrae_emit_CombinedEvents(byref(_Combined(flags=(0, 0, -1), end_count=1, ends=ctypes.pointer(end))))


def send(partner, tag, size, message_id=0):
    _communicate(_MessageEnd(0, tag, size, partner, message_id))


def receive(partner, tag, size, message_id=0):
    _communicate(_MessageEnd(1, tag, size, partner, message_id))


def on_thread(work):
    thread = threading.Thread(target=work)
    thread.start()
    thread.join()
