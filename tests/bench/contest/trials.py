"""The contest's measurements. Each runs a contender once, in an empty directory, and gives its figures by name."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tracers import Tracer

Figures = dict[str, float]

CALLS = 4_000_000
IDLE_THREADS = 20  # BSC's Extrae takes over 100 MB for each
CALLS_BEFORE_IDLING = 1_000


class TrialError(Exception):
    pass


def execute(command: list[str], directory: Path, variables: dict[str, str]) -> str:
    result = subprocess.run(command, cwd=directory, env=os.environ | variables, capture_output=True, text=True)
    if result.returncode != 0:
        raise TrialError(f"{' '.join(command)} ended with {result.returncode}:\n{result.stdout}{result.stderr}")
    return result.stdout


@contextmanager
def recording(tracer: Tracer, call: str, mode: str, threads: int, count: int) -> Iterator[tuple[Figures, Path]]:
    with tempfile.TemporaryDirectory(dir=".") as name:
        directory = Path(name).resolve()
        variables = {} if call.endswith("off") else tracer.variables
        command = [*tracer.launcher, *tracer.command, call, mode, str(threads), str(count)]
        with tracer.session(directory):
            began = time.perf_counter()
            output = execute(command, directory, variables)
            milliseconds = (time.perf_counter() - began) * 1e3
        figures = json.loads(next(line for line in output.splitlines() if line.startswith("{")))
        yield figures | {"process_ms": milliseconds}, directory


def sustained(tracer: Tracer, call: str, threads: int) -> Figures:
    with recording(tracer, call, "sustained", threads, CALLS) as (figures, directory):
        written = figures.get("bytes", -1)
        if written < 0:
            written = sum(file.stat().st_size for file in directory.rglob("*") if file.is_file())
    each = written / figures.get("events", CALLS * threads)
    if tracer.writes and not call.endswith(("off", "paused", "disabled")) and each < 4:
        raise TrialError(f"{tracer.name} wrote {each:.1f} bytes for each of its calls, so it did not record them")
    return {"ns": figures["ns"], "reads": figures["ns"] / figures["unit"], "bytes": each}


def stalls(tracer: Tracer) -> Figures:
    with recording(tracer, tracer.calls[0], "each", 1, CALLS) as (figures, _):
        return {"rare_us": figures["rare_ns"] / 1e3, "longest_us": figures["longest_ns"] / 1e3}


def extra_over(bare: Tracer, tracer: Tracer, figure: str, threads: int, count: int) -> float:
    """Against a program that has no tracer, and is launched in the same way."""
    twin = Tracer(bare.name, bare.command, bare.calls, launcher=tracer.launcher)
    results = []
    for each in (twin, tracer):
        with recording(each, each.calls[0], "idle", threads, count) as (figures, _):
            results.append(figures[figure])
    return results[1] - results[0]


def start_and_stop(tracer: Tracer, bare: Tracer) -> Figures:
    return {"start_ms": extra_over(bare, tracer, "process_ms", 1, 1)}


def idle_memory(tracer: Tracer, bare: Tracer) -> Figures:
    return {"idle_kib": extra_over(bare, tracer, "kib", IDLE_THREADS + 1, CALLS_BEFORE_IDLING)}


def merge(tracer: Tracer, events: int) -> Figures:
    with recording(tracer, "regular", "sustained", 2, events // 2) as (figures, directory):
        # A child of Python would start with Python's peak of memory.
        began = time.perf_counter()
        execute(["time", "-f", "%M", "-o", "peak", *(tracer.merge or [])], directory, {})
        nanoseconds = (time.perf_counter() - began) * 1e9
        if sum(file.stat().st_size for file in directory.rglob("*.prv")) < 10 * events:
            raise TrialError(f"the .prv of {tracer.name} is too small to have its {events} events")
        peak_mb = int((directory / "peak").read_text()) / 1024
    return {"reads": nanoseconds / events / figures["unit"], "mb": peak_mb}
