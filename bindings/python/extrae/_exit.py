"""Ends the run where Python leaves without the C library's exit, which is what ends it otherwise."""

import atexit
import os
import sys
from typing import NoReturn

from . import _native

_is_wrapped = False


def watch() -> None:
    atexit.register(_end_if_interrupted)
    os.register_at_fork(after_in_child=end_before_os_exit)


def _end_if_interrupted() -> None:
    """After an unhandled KeyboardInterrupt, Python finishes by killing itself with SIGINT."""
    if isinstance(getattr(sys, "last_value", None), KeyboardInterrupt) and not hasattr(sys, "ps1"):
        _native.end_run()


def end_before_os_exit() -> None:
    """For a child, whose ordinary way out is os._exit. No hook comes later than its last thread and finalizer."""
    global _is_wrapped
    if _is_wrapped or not _native.is_started():
        return
    _is_wrapped = True
    leave = os._exit

    def _exit(status: int) -> NoReturn:
        try:
            _native.end_run()
        finally:
            leave(status)

    os._exit = _exit
