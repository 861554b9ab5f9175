"""Brings the children of multiprocessing into this process's run. It is imported only once tracing has started."""

import contextlib
import functools
import multiprocessing
import os
from collections.abc import Iterable
from multiprocessing.process import BaseProcess
from typing import Any

from . import _exit, _native

# The runtime finds the other relative paths through "parent_run".
_INPUTS = ("config_file", "functions", "filter")

_chosen_in_code: set[str] = set()
_start_directory = ""  # where the runtime's relative paths start
_is_wrapped = False


def follow(settings: Iterable[str] = (), *, is_new_run: bool = True) -> None:
    """Call it when tracing has started, with the names of the settings that were given in code."""
    global _start_directory
    if is_new_run:
        _chosen_in_code.clear()
    if is_new_run or not _start_directory:
        with contextlib.suppress(OSError):
            _start_directory = os.getcwd()
    _chosen_in_code.update(settings)
    _wrap_start()
    if is_child():
        _exit.end_before_os_exit()


def export_run() -> None:
    """os.environ is older than the runtime's variable, and programs build their children's environments from it."""
    os.environ["EXTRAE_PARENT_RUN"] = _native.get_setting("parent_run")


def is_child() -> bool:
    # A new interpreter imports the main module before it knows its parent.
    is_starting = getattr(multiprocessing.current_process(), "_inheriting", False)
    return is_starting or multiprocessing.parent_process() is not None


def _wrap_start() -> None:
    global _is_wrapped
    if _is_wrapped:
        return
    _is_wrapped = True
    original = BaseProcess.start

    @functools.wraps(original)
    def start(process: BaseProcess) -> None:
        if _native.is_started():
            # Under spawn and forkserver the process object is pickled. A forked child has everything already.
            vars(process)["_extrae_run"] = _Invitation()
        original(process)

    BaseProcess.start = start  # type: ignore[method-assign, assignment]


class _Invitation:
    """Unpickling it joins the run. The environment would not do: a fork server keeps the one it started with."""

    def __reduce__(self) -> tuple[Any, ...]:
        names = _chosen_in_code | {"parent_run", "output", "run_id", "program_name", "config_file"}
        if not _native.get_setting("run_dir"):  # `extrae run` chooses them through the environment
            names.update(("dir", "final_dir"))
        settings = {name: _native.get_setting(name) for name in names}
        settings |= {name: os.path.join(_start_directory, settings[name]) for name in _INPUTS if settings.get(name)}
        settings |= {"on": "1", "skip_auto_library_initialize": "0"}
        return _join, (settings, not _native.is_recording())


def _join(settings: dict[str, str], is_paused: bool) -> None:
    for name, value in settings.items():
        if value or name == "output":
            _native.set_setting(name, os.fsencode(value))
    _native.apply_settings()
    follow(settings)
    if is_paused:
        _native.pause()
