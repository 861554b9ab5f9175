"""The cost of calls from Python, as ratios to time.perf_counter_ns() in the same run."""

import statistics
import sys
import tempfile
import time
import timeit

import extrae

CALLS = 200_000
ROUNDS = 15
STATEMENTS = {
    "time.perf_counter_ns()": "now()",
    "extrae.event": "event(1000, 7)",
    "Counter.set": "counter.set(7)",
    "with a Region": "with kept: pass",
    "with extrae.region(name)": "with region('parse'): pass",
    "a call of an empty @traced function": "empty()",
}


@extrae.traced
def empty() -> None:
    pass


def measure(names: dict[str, object]) -> tuple[float, list[float]]:
    """The unit in nanoseconds, and each statement in units. The empty loop is taken off."""
    timers = [timeit.Timer(statement, globals=names) for statement in ("pass", *STATEMENTS.values())]
    rounds = [[timer.timeit(CALLS) for timer in timers] for _ in range(ROUNDS)]
    loop, *times = (statistics.median(column) for column in zip(*rounds, strict=True))
    unit = times[0] - loop
    return unit / CALLS * 1e9, [(each - loop) / unit for each in times]


def main() -> None:
    names = {
        "now": time.perf_counter_ns,
        "event": extrae.event,
        "region": extrae.region,
        "kept": extrae.Region("parse"),
        "counter": extrae.Counter("Size"),
        "empty": empty,
    }
    _, off = measure(names)
    with tempfile.TemporaryDirectory(dir=".") as directory, extrae.Session(dir=directory):
        unit, on = measure(names)
    print(f"Python {sys.version.split()[0]}, in calls of perf_counter_ns ({unit:.0f} ns): recording, off")
    for name, recording, idle in zip(STATEMENTS, on, off, strict=True):
        print(f"{name:40}{recording:6.2f}{idle:6.2f}")


if __name__ == "__main__":
    main()
