"""Starting, saving and stopping in code."""

import os

from . import _native

Setting = str | os.PathLike[str] | int


class Session:
    """Records from its creation until stop() or the end of `with`, whatever the environment says.

    The outputs are traces to write at the end; an extension picks the format. Keywords are settings, named like the
    variables without EXTRAE_: Session("run.pftrace", dir="raw"). If a run is going on, the session joins it.
    """

    def __init__(self, *outputs: str | os.PathLike[str], **settings: Setting) -> None:
        from . import _children  # it imports multiprocessing, which an untraced program need not wait for

        if any(b"," in os.fsencode(output) for output in outputs):
            _native.warn("a comma in an output's name separates two outputs")
        if outputs:
            settings["output"] = ",".join(map(os.fsdecode, outputs))
        words = [word for name, value in settings.items() for word in (name.encode(), _encoded(value))]
        is_new_run = not _native.is_started()
        self._id = _native.start(words)
        self._has_succeeded = self._id != 0
        if self._has_succeeded:
            _children.follow(settings, is_new_run=is_new_run)

    def stop(self) -> bool:
        """Writes the outputs. Returns False if nothing could be recorded, or an output could not be written."""
        session, self._id = self._id, 0
        if session != 0:
            self._has_succeeded = _native.stop(session)
        return self._has_succeeded

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


def _encoded(value: Setting) -> bytes:
    return b"%d" % value if isinstance(value, int) else os.fsencode(value)


def snapshot(output: str | os.PathLike[str], seconds: float | None = None) -> bool:
    """Writes the newest seconds of the run, or all that is kept, while recording goes on.

    Only the calling thread waits; on an event loop, use asyncio.to_thread. Returns False if tracing is off, or the
    output could not be written.
    """
    last_ns = 0 if seconds is None else int(max(1.0, min(seconds * 1e9, 9e18)))
    return _native.snapshot(os.fsencode(output), last_ns)


def enable(category: str, is_enabled: bool = True) -> None:
    """Switches a category's regions on or off, for all threads and over EXTRAE_CATEGORIES."""
    _native.enable(category, bool(is_enabled))


def set_task(task: int, count: int = 0) -> None:
    """Gives this process its task id, from 0, which orders the rows and addresses messages. `count` is of all tasks."""
    _native.set_task(task, count)
