"""Brings the children of multiprocessing into this process's run. It is imported only once tracing has started."""

import contextlib
import functools
import multiprocessing
import os
import sys
import time
from collections.abc import Callable, Iterable
from multiprocessing.process import BaseProcess
from typing import Any

from . import _exit, _native

_DIRECTORIES = ("dir", "final_dir")
_PATHS = (*_DIRECTORIES, "config_file", "control_file", "functions", "labels")
# How long idle workers get to leave by themselves.
_PATIENCE_SECONDS = 2.0

_chosen_in_code: set[str] = set()
_start_directory = ""  # where the runtime's relative paths start
_wrapped: set[str] = set()


def follow(settings: Iterable[str] = (), *, is_new_run: bool = True) -> None:
    """Call it when tracing has started, with the names of the settings that were given in code."""
    global _start_directory
    if is_new_run:
        _chosen_in_code.clear()
    if is_new_run or not _start_directory:
        with contextlib.suppress(OSError):
            _start_directory = os.getcwd()
    _chosen_in_code.update(settings)
    _run_before(BaseProcess, "start", _prepare_child)
    if is_child():
        _exit.end_before_os_exit()


def is_child() -> bool:
    # A new interpreter imports the main module before it knows its parent.
    is_starting = getattr(multiprocessing.current_process(), "_inheriting", False)
    return is_starting or multiprocessing.parent_process() is not None


def _run_before(owner: type, name: str, action: Callable[[Any], None]) -> None:
    if name in _wrapped:
        return
    _wrapped.add(name)
    method = getattr(owner, name)

    @functools.wraps(method)
    def wrapper(self: object) -> Any:
        if _native.is_started():
            action(self)
        return method(self)

    setattr(owner, name, wrapper)


def _prepare_child(process: BaseProcess) -> None:
    # Under spawn and forkserver the process object is pickled. A forked child has everything already.
    vars(process)["_extrae_run"] = _Invitation()
    if pools := sys.modules.get("multiprocessing.pool"):
        _run_before(pools.Pool, "terminate", _dismiss_idle_workers)


class _Invitation:
    """Unpickling it joins the run. The environment would not do: a fork server keeps the one it started with."""

    def __reduce__(self) -> tuple[Any, ...]:
        names = _chosen_in_code | {"output", "run_id", "program_name", "config_file"}
        if not _native.get_setting("run_dir"):  # `extrae run` chooses them through the environment
            names.update(_DIRECTORIES)
        settings = {name: _native.get_setting(name) for name in names}
        settings |= {"on": "1", "skip_auto_library_initialize": "0"}
        if os.getcwd() != _start_directory:
            settings |= _from_another_directory(settings)
        return _join, (settings, not _native.is_recording())


def _from_another_directory(settings: dict[str, str]) -> dict[str, str]:
    paths = {name: settings[name] for name in _PATHS if settings.get(name)}
    if settings.get("dir") == "":
        # The runtime's default: the working directory, or beside the output if that is read-only.
        first_output = settings["output"].split(",")[0]
        paths["dir"] = "" if os.access(_start_directory, os.W_OK) else os.path.dirname(first_output)
    absolute = {name: os.path.join(_start_directory, path) for name, path in paths.items()}
    # The child would write outputs of its own there.
    return absolute | {"disable_merge": "1", "output": ""}


def _join(settings: dict[str, str], is_paused: bool) -> None:
    for name, value in settings.items():
        if value or name == "output":
            _native.set_setting(name, os.fsencode(value))
    _native.apply_settings()
    follow(settings)
    if is_paused:
        _native.pause()


def _dismiss_idle_workers(pool: Any) -> None:
    """`with Pool()` ends in terminate(), and killed workers would be reported as if they had crashed."""
    with contextlib.suppress(AttributeError):  # these are not Pool's public attributes
        workers = [worker for worker in pool._pool if getattr(worker, "_parent_pid", 0) == os.getpid()]
        if not workers or not all(job.ready() for job in list(pool._cache.values())):
            return
        pool.close()
        deadline = time.monotonic() + _PATIENCE_SECONDS
        for worker in workers:
            worker.join(max(0.0, deadline - time.monotonic()))
