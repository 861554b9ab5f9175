"""This SDK beside other tracers, and against its targets. scripts/bench runs it in an empty directory."""

import argparse
import random
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import trials
from tracers import CLOCKS, EVENTS, SDK, Tracer, java_tracers, lttng_daemon, native_tracers

SHORT, LONG = 2_000_000, 20_000_000
Key = tuple[str | int, ...]
Trial = tuple[Key, Callable[[], trials.Figures]]


class Results:
    def __init__(self) -> None:
        self.samples: dict[Key, list[float]] = defaultdict(list)

    def add(self, key: Key, figures: trials.Figures) -> None:
        for name, value in figures.items():
            self.samples[(*key, name)].append(value)

    def median(self, *key: str | int) -> float:
        return statistics.median(self.samples[key])

    def text(self, *key: str | int, digits: int = 1, spread: bool = False) -> str:
        if key not in self.samples:
            return ""
        text = f"{self.median(*key):.{digits}f}"
        if spread and len(self.samples[key]) > 1:
            low, _, high = statistics.quantiles(self.samples[key], method="inclusive")
            text += f" ({low:.{digits}f}-{high:.{digits}f})"
        return text


def trials_of(tracer: Tracer, bare: Tracer, is_full_round: bool) -> Iterator[Trial]:
    """JVMs and merges take long, so they are in every third round."""
    if tracer.is_java and not is_full_round:
        return
    for call in tracer.calls:
        for threads in range(1, tracer.most_threads + 1 if call in (*EVENTS, "scope", "span", "counter") else 2):
            yield (tracer.name, call, threads), partial(trials.sustained, tracer, call, threads)
    yield (tracer.name,), partial(trials.stalls, tracer)
    if tracer is bare or tracer.is_java:
        return
    yield from [((tracer.name,), partial(trials.start_and_stop, tracer, bare))] * 3
    if is_full_round:
        yield (tracer.name,), partial(trials.idle_memory, tracer, bare)
        if tracer.merge:
            for events in (SHORT, LONG) if tracer.name == SDK else (SHORT,):
                yield (tracer.name, events), partial(trials.merge, tracer, events)


def measure(tracers: list[Tracer], rounds: int) -> Results:
    results = Results()
    order = random.Random(1)
    for number in range(rounds):
        # Shuffled, so that a noisy spell hits all alike.
        waiting = [trial for tracer in tracers for trial in trials_of(tracer, tracers[0], number % 3 == 0)]
        order.shuffle(waiting)
        for key, trial in waiting:
            try:
                results.add(key, trial())
            except trials.TrialError as error:
                if str(key[0]).startswith((SDK, CLOCKS)):
                    raise
                print(f"LEFT OUT, one trial of a peer: {error}")
    return results


def print_table(header: list[str], rows: list[list[str]]) -> None:
    widths = [max(len(row[column]) for row in (header, *rows)) for column in range(len(header))]
    print()
    for row in (header, ["-" * width for width in widths], *rows):
        print("| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)) + " |")


def print_calls(tracers: list[Tracer], results: Results) -> None:
    rows = [
        [
            tracer.name,
            call,
            results.text(tracer.name, call, 1, "ns"),
            *(results.text(tracer.name, call, threads, "reads", digits=2, spread=True) for threads in (1, 2)),
            results.text(tracer.name, call, 1, "bytes") if tracer.writes else "",
        ]
        for tracer in tracers
        for call in tracer.calls
    ]
    print_table(["Tracer", "Call", "ns", "Counter reads (quartiles)", "On each of 2 threads", "Bytes"], rows)


def print_other_costs(tracers: list[Tracer], results: Results) -> None:
    figures = {"rare_us": 2, "longest_us": 0, "start_ms": 1, "idle_kib": 0}
    rows = [
        [
            tracer.name,
            *(results.text(tracer.name, name, digits=digits) for name, digits in figures.items()),
            *(results.text(tracer.name, SHORT, name) for name in ("reads", "mb")),
        ]
        for tracer in tracers
    ]
    header = ["Tracer", "99.99th percentile, us", "Longest, us", "Start and stop, ms", "Idle thread, KiB"]
    print_table([*header, "Merge, counter reads", "Merge, MB"], rows)


def targets(tracers: list[Tracer], results: Results) -> Iterator[tuple[str, float, float]]:
    def reads(call: str, threads: int = 1, name: str = SDK) -> float:
        return results.median(name, call, threads, "reads")

    yield "Extrae_event, counter reads", 1.5, reads("regular")
    yield "Each end of a scope", 1.5, reads("scope")
    yield "A whole scope with an integer", 3.2, reads("scope with integer")
    yield "The same with a text of 32 bytes", 4, reads("scope with text")
    beyond_off = reads("scope, category disabled") - reads("scope, tracing off")
    yield "In a category that is off, beyond tracing off", 0.1, beyond_off
    for tracer in tracers:
        if tracer.is_java and tracer.name.startswith(SDK):
            yield "Wrapper.Event" + tracer.name.removeprefix(SDK), 2.0, reads("regular", name=tracer.name)
    yield "Extrae_nevent of 4", 2.5, reads("nevent")
    yield "Off or paused", 0.3, max(reads("off"), reads("paused"))
    yield "The same through a macro", 0.1, max(reads("macro off"), reads("macro paused"))
    yield "A second thread's effect, %", 15, (reads("regular", 2) / reads("regular") - 1) * 100
    # The headers of chunks add a thousandth.
    yield "An event on disk, bytes", 8, round(results.median(SDK, "regular", 1, "bytes"), 1)
    yield "Merge of 20 million events, counter reads", 4, results.median(SDK, LONG, "reads")
    yield "Its memory, MB", 64, results.median(SDK, LONG, "mb")
    yield "Start and stop, ms", 2, results.median(SDK, "start_ms")
    yield "An idle thread, KiB", 32, results.median(SDK, "idle_kib")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--java", action="append", default=[])
    parser.add_argument("--extrae", type=Path)
    parser.add_argument("--ovni", type=Path)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--no-peers", action="store_true")
    options = parser.parse_args()
    if options.rounds < 4:
        parser.error("quartiles need at least 4 rounds")
    with lttng_daemon():
        tracers = [
            *native_tracers(options.build, options.extrae, options.ovni),
            *java_tracers(options.build, options.java, options.extrae),
        ]
        if options.no_peers:
            tracers = [tracer for tracer in tracers if tracer.name.startswith((SDK, CLOCKS))]
        results = measure(tracers, options.rounds)
    print_calls(tracers, results)
    print_other_costs(tracers, results)
    rows = [
        [name, f"{limit:g}", f"{reached:.2f}", "met" if round(reached, 2) <= limit else "MISSED"]
        for name, limit, reached in targets(tracers, results)
    ]
    print_table(["Target", "At most", "Reached", ""], rows)


if __name__ == "__main__":
    main()
