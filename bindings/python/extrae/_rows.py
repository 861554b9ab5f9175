"""The rows of threads and asyncio tasks. The extension calls these functions."""

import itertools
import sys
import threading
import weakref

from . import _native

# Fiber tracks, in a range that the ids of Java's virtual threads do not reach.
_new_tracks = itertools.count(0xC000_0000_0000_0000)
_tracks: "weakref.WeakKeyDictionary[object, int]" = weakref.WeakKeyDictionary()


class _Named(threading.local):
    def __init__(self) -> None:
        self.tracks: weakref.WeakKeyDictionary[object, int] = weakref.WeakKeyDictionary()


# The tasks of this thread that have given their names to this recording.
_named = _Named()


def name_of_thread() -> str:
    """Called once for each thread and recording."""
    _named.tracks.clear()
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


def track_of_task() -> int:
    """Called while an event loop is running. Its callbacks belong to no task, and get 0."""
    task = sys.modules["asyncio"].current_task()
    if task is None:
        return 0
    track = _named.tracks.get(task)
    if track is None:
        track = _named.tracks[task] = _tracks.setdefault(task, next(_new_tracks))
        _native.name_track(track, task.get_name())
    return track
