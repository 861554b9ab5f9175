"""Regions that generators, callbacks and tasks leave out of turn."""

import pytest
from python_programs import run
from reports import rows

PRELUDE = """
import asyncio, contextlib, time, extrae
SHARED = extrae.Region("request")
def steps(region):
    with region():
        yield
def interleave(region):
    generators = [steps(region) for _ in range(3)]
    for generator in generators * 2:
        next(generator, None)
async def in_task(region):
    interleave(region)
async def request():
    with SHARED:
        await asyncio.sleep(0.02)
async def requests():
    await asyncio.gather(request(), request(), request())
def recurse(depth):
    with SHARED:
        recurse(depth - 1) if depth > 1 else time.sleep(0.02)
@SHARED
def descend(depth):
    descend(depth - 1) if depth > 1 else time.sleep(0.02)
async def descend_in_task():
    descend(3)
def stack_up():
    with SHARED, contextlib.ExitStack() as stack:
        stack.enter_context(SHARED)
        with SHARED:
            time.sleep(0.02)
"""


def outcome(sandbox, statement):
    said = run(sandbox, PRELUDE + statement, EXTRAE_OUTPUT="t.prv").stderr
    return said, *rows(sandbox, "t.prv", "regions", "calls", "min_ns")[0]


@pytest.mark.parametrize(
    "statement",
    [
        "interleave(lambda: SHARED)",
        "interleave(lambda: extrae.region('request'))",
        "asyncio.run(in_task(lambda: SHARED))",
    ],
)
def test_only_a_call_that_kept_its_place_has_a_duration(sandbox, statement):
    said, calls, _shortest = outcome(sandbox, statement)
    assert '"request" overlap' in said
    assert calls == 3
    # The second call is the latest but one when it ends, after the first has ended in place of the third.
    assert "leave out 2 calls" in sandbox.run("extrae", "report", "t.prv", "--table", "regions").stdout


@pytest.mark.parametrize(
    "statement", ["asyncio.run(requests())", "recurse(3)", "descend(3)", "asyncio.run(descend_in_task())", "stack_up()"]
)
def test_tasks_and_nested_entries_keep_their_times(sandbox, statement):
    said, calls, shortest = outcome(sandbox, statement)
    assert (said, calls) == ("", 3)
    assert shortest > 19_000_000
