"""EXTRAE_SNAPSHOT_ON for regions and spans in Python."""

import signal

import pytest
from python_programs import run
from slow_snapshots import ids_of, snapshots, wait_until, watched, watchers

SERVER = """
    import asyncio, os, signal, sys, time, extrae

    async def serve(number):
        with extrae.span("request", id=number):
            await asyncio.sleep(0.5 if number == 17 else 0)

    async def main():
        await asyncio.gather(*map(serve, range(50)))

    asyncio.run(main())
    with extrae.region("flush", id=99):
        time.sleep(0.7)
        if sys.argv[1] == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.mark.parametrize(("end", "status"), [("exit", 0), ("kill", -signal.SIGKILL)])
def test_a_slow_span_and_a_slow_region(sandbox, end, status):
    assert run(watched(sandbox, "request>400ms, flush>50ms"), SERVER, end, status=status).stderr == ""
    wait_until(lambda: not watchers(sandbox))
    found = snapshots(sandbox.directory)
    assert ("flush", end == "kill") in [each[1:3] for each in found]
    assert any(ids_of(sandbox, path, "flush") == [99] for *_, path in found)
    assert any(ids_of(sandbox, path, "request")[:1] == [17] for *_, path in found)
