"""A seeded model of Nextflow's engine, which knows why each task was submitted when it was. Times are in ms."""

import heapq
import itertools
import random
from dataclasses import dataclass, field
from datetime import UTC, datetime

EPOCH = 1_700_000_000_000


@dataclass(eq=False)
class Step:
    """A node of the graph. An input that is a value leaves no arrow."""

    name: str
    files: list["Step"]
    values: list["Step"]
    failures: int
    attempts: list["Attempt"] = field(default_factory=list)
    is_done: bool = False


@dataclass(eq=False)
class Attempt:
    id: int
    step: Step
    number: int
    ready: int
    cause: "Attempt | None"
    link: str | None
    submit: int = 0
    start: int = 0
    end: int = 0
    script: int = 0

    @property
    def status(self):
        return "FAILED" if self.number <= self.step.failures else "COMPLETED"

    @property
    def title(self):
        failed = "[FAILED] " if self.status == "FAILED" else ""
        return failed + (f"[attempt {self.number}] " if self.number > 1 else "") + self.step.name

    @property
    def hash(self):
        return f"ab/{self.id:030x}"


def human(milliseconds):
    """A duration as the engine spells it, and what that spelling says."""
    if milliseconds < 1000:
        return f"{milliseconds}ms", milliseconds
    if milliseconds < 60_000:
        tenths = (milliseconds + 50) // 100
        return f"{tenths / 10:g}s", tenths * 100
    seconds = (milliseconds + 500) // 1000
    parts = ((seconds // 3600, "h"), (seconds // 60 % 60, "m"), (seconds % 60, "s"))
    return " ".join(f"{count}{unit}" for count, unit in parts if count), seconds * 1000


def lines(rows):
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


class Run:
    """No two tasks end within `spacing` of each other, so that the times can tell which was waited for."""

    def __init__(self, seed, slots, steps=25, spacing=3000):
        self.chance = random.Random(seed)
        self.free, self.spacing = slots, spacing
        self.attempts, self.queue, self.events, self.order = [], [], [], itertools.count()
        self.steps = []
        for index in range(steps):
            inputs = self.chance.sample(self.steps, min(index, self.chance.choice([0, 1, 1, 2, 3])))
            values = [each for each in inputs if self.chance.random() < 0.3]
            files = [each for each in inputs if each not in values]
            failures = self.chance.choice([0, 0, 0, 0, 1, 2])
            self.steps.append(Step(f"P{index % 4} ({index})", files, values, failures))
        launch = self.chance.randrange(2000, 9000)
        for step in self.steps:
            if not step.files + step.values:
                self._prepare(step, launch + self.chance.randrange(40), None, None)
        while self.events:
            time, _, action, attempt = heapq.heappop(self.events)
            action(time, attempt)

    def _prepare(self, step, ready, cause, link):
        attempt = Attempt(len(self.attempts) + 1, step, len(step.attempts) + 1, ready, cause, link)
        self.attempts.append(attempt)
        step.attempts.append(attempt)
        heapq.heappush(self.events, (ready, next(self.order), self._offer, attempt))

    def _offer(self, time, attempt):
        if self.free == 0:
            self.queue.append(attempt)
        else:
            self.free -= 1
            self._submit(time, attempt)

    def _submit(self, time, attempt):
        attempt.submit = time + self.chance.randrange(2, 30)
        attempt.start = attempt.submit + self.chance.randrange(10, 100)
        attempt.end = attempt.start + self.spacing + self.chance.randrange(20, self.chance.choice([300, 40_000, 10**6]))
        while any(abs(other.end - attempt.end) < self.spacing for other in self.attempts if other is not attempt):
            attempt.end += self.spacing
        attempt.script = self.chance.randrange(10, attempt.end - attempt.start)
        heapq.heappush(self.events, (attempt.end, next(self.order), self._finish, attempt))

    def _finish(self, time, attempt):
        if self.queue:
            waiter = self.queue.pop(0)
            waiter.cause, waiter.link = attempt, "slot"
            self._submit(time, waiter)
        else:
            self.free += 1
        step = attempt.step
        ready = time + self.chance.randrange(20, 150)
        if attempt.status == "FAILED":
            self._prepare(step, ready, attempt, "failed attempt")
            return
        step.is_done = True
        for other in self.steps:
            inputs = other.files + other.values
            if step in inputs and all(each.is_done for each in inputs):
                self._prepare(other, ready, attempt, "producer" if step in other.files else "last to end")

    def path(self):
        chain = [max(self.attempts, key=lambda attempt: attempt.end)]
        while chain[-1].cause:
            chain.append(chain[-1].cause)
        return chain[::-1]

    def journal(self):
        rows = [["#nf-extrae 1"], ["#begin", EPOCH]]
        rows.append(
            ["task_id", "name", "status", "attempt", "submit", "start", "complete", "realtime", "workdir", "producers"]
        )
        for each in sorted(self.attempts, key=lambda attempt: attempt.end):
            times = (EPOCH + each.submit, EPOCH + each.start, EPOCH + each.end, each.script)
            producers = ",".join(step.attempts[-1].hash for step in each.step.files) or "-"
            rows.append(["#pending", each.id, EPOCH + each.ready])
            rows.append([each.id, each.step.name, each.status, each.number, *times, f"s3://w/{each.hash}", producers])
        return lines([*rows, ["#end", EPOCH + self.path()[-1].end + 100]])

    def trace_file(self):
        """With the default columns."""
        rows = [["task_id", "name", "status", "submit", "duration", "realtime"]]
        for each in sorted(self.attempts, key=lambda attempt: attempt.end):
            date = datetime.fromtimestamp((EPOCH + each.submit) // 1000, UTC)
            submit = f"{date:%Y-%m-%d %H:%M:%S}.{each.submit % 1000:03}"
            lengths = (human(each.end - each.submit)[0], human(each.script)[0])
            rows.append([each.id, each.step.name, each.status, submit, *lengths])
        return lines(rows)
