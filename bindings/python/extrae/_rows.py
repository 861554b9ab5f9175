"""The rows of threads and asyncio tasks. The extension calls these functions."""

import sys
import threading
import weakref
from typing import Any

from . import _native

_rows: "weakref.WeakKeyDictionary[object, object]" = weakref.WeakKeyDictionary()


def name_of_thread() -> str:
    """Called once for each thread and recording."""
    thread = threading.current_thread()
    if type(thread).__name__ == "_DummyThread":  # Python did not start it
        # Linux has /proc/thread-self only from 3.17 on.
        path = f"/proc/self/task/{threading.get_native_id()}/comm"
        with open(path, encoding="utf-8", errors="replace") as system_name:
            return system_name.read().rstrip("\n")
    processes = sys.modules.get("multiprocessing.process")
    if thread is threading.main_thread() and processes is not None and processes.parent_process() is not None:
        return str(processes.current_process().name)
    return thread.name


def row_of_task(task: Any) -> object:
    row = _rows.get(task)
    if row is None:
        row = _rows[task] = _native.new_row(task.get_name())
    return row
