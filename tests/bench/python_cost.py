"""The cost of calls from Python, as ratios to time.perf_counter_ns() in the same run."""

import asyncio
import sys
import tempfile
import time
import timeit

import extrae

CALLS = 1_000
ROUNDS = 100
STATEMENTS = {
    "time.perf_counter_ns()": "now()",
    "extrae.event": "event(1000, 7)",
    "Counter.set": "counter.set(7)",
    "with a Region": "with kept: pass",
    "with a Region whose category is off": "with switched_off: pass",
    "with extrae.region(name)": "with region('parse'): pass",
    "  with an integer": "with region('parse', line=7): pass",
    "  with a text of 32 bytes": "with region('parse', sql=sql): pass",
    "  and extrae.attribute in it": "with region('parse'): attribute('line', 7)",
    "  as all of a function, with its call": "parse()",
    "a call of an empty function": "plain()",
    "a call of an empty @traced function": "empty()",
    "  with three arguments": "with_arguments(1, 2, third=3)",
}
# Once a span has been recorded, each region looks for one. So these come last.
WITH_SPANS = {
    "with extrae.span(name, id=7)": "with span('request', id=7): pass",
    "with extrae.region(name), after a span": "with region('parse'): pass",
}


def plain() -> None:
    pass


@extrae.traced
def empty() -> None:
    pass


@extrae.traced
def with_arguments(first: int, second: int, *, third: int = 0) -> None:
    pass


def parse() -> None:
    with extrae.region("parse"):
        pass


NAMES = {
    "now": time.perf_counter_ns,
    "kept": extrae.Region("parse"),
    "switched_off": extrae.Region("flush", category="io"),
    "counter": extrae.Counter("Size"),
    "sql": "select * from orders where id=?;",
    **{each.__name__: each for each in (plain, empty, with_arguments, parse)},
    **{each.__name__: each for each in (extrae.event, extrae.region, extrae.attribute, extrae.span)},
}


def measure(statements: dict[str, str]) -> tuple[float, dict[str, float]]:
    """The unit in nanoseconds, and each statement in units, from the fastest rounds. The empty loop is taken off."""
    timers = [timeit.Timer(statement, globals=NAMES) for statement in ("pass", "now()", *statements.values())]
    rounds = [[timer.timeit(CALLS) for timer in timers] for _ in range(ROUNDS)]
    loop, clock, *times = map(min, zip(*rounds, strict=True))
    unit = clock - loop
    return unit / CALLS * 1e9, {name: (each - loop) / unit for name, each in zip(statements, times, strict=True)}


async def measure_in_task(statements: dict[str, str]) -> dict[str, float]:
    return measure(statements)[1]


def main() -> None:
    extrae.enable("io", False)
    off = measure(STATEMENTS | WITH_SPANS)[1]
    with tempfile.TemporaryDirectory(dir=".") as directory, extrae.Session(dir=directory):
        unit, on = measure(STATEMENTS)
        in_task = asyncio.run(measure_in_task(STATEMENTS))
        on |= measure(WITH_SPANS)[1]
        in_task |= asyncio.run(measure_in_task(WITH_SPANS))
    print(f"Python {sys.version.split()[0]}, in calls of perf_counter_ns ({unit:.0f} ns): recording, off, in a task")
    for name, recording in on.items():
        print(f"{name:40}{recording:6.2f}{off[name]:6.2f}{in_task[name]:6.2f}")


if __name__ == "__main__":
    main()
