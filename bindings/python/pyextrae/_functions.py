"""Records the calls of the functions that the user-functions list names."""

import os
import sys
import threading
from types import FrameType
from typing import Any

from extrae import _native

_TYPE = 60000100


def trace_listed() -> None:
    path = _native.get_setting("functions")
    if not path:
        return
    names = (_native.read_function_list(os.fsencode(path)) or "").splitlines()
    if not names:
        return
    if sys.getprofile() is not None:
        _native.warn(f"another profiler is running, so the Python functions in {path} are not traced")
        return
    _native.name_type(_TYPE, "Python function")
    _native.stack_type(_TYPE)
    for value, name in enumerate(["End", *names]):
        _native.name_value(_TYPE, value, name)
    _watch({name: value for value, name in reversed(list(enumerate(names, 1)))})


class _OpenCalls(threading.local):
    def __init__(self) -> None:
        # A call that began before we looked, or during a pause, must not record an end.
        self.frames: list[tuple[FrameType, bool]] = []


def _watch(values: dict[str, int]) -> None:
    has_c_calls = os.environ.get("EXTRAE_PY_CEVENTS", "0").lower() not in ("", "0", "no", "false")
    open_calls = _OpenCalls()

    def on_call(frame: FrameType, what: str, argument: Any) -> None:
        is_c = what.startswith("c_")
        if is_c and not has_c_calls:
            return
        name = getattr(argument, "__name__", "") if is_c else frame.f_code.co_name
        if name not in values:
            return
        frames = open_calls.frames
        if what.endswith("call"):
            if _native.is_recording():
                frames.append((frame, is_c))
                _native.write_event(_TYPE, values[name])
        elif frames and frames[-1] == (frame, is_c):
            frames.pop()
            _native.write_event(_TYPE, 0)

    os.register_at_fork(after_in_child=lambda: open_calls.frames.clear())
    threading.setprofile(on_call)
    sys.setprofile(on_call)
