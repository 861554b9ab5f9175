"""Snapshots from Python, and what a program keeps under a bound."""

import os
import shutil

import perfetto_reader
from conftest import BUILD
from python_programs import run


def marks(path):
    return [each.text for each in perfetto_reader.read(path).marks]


def test_snapshots(sandbox):
    program = """
        import math, os, pathlib, time, extrae
        assert not extrae.snapshot("off.pftrace")
        with extrae.Session(max_size="4M", max_age="600s"), extrae.region("open"):
            extrae.mark("one")
            time.sleep(0.002)
            assert extrae.snapshot("none.pftrace", seconds=0)
            assert extrae.snapshot(pathlib.Path("all.pftrace"))
            extrae.mark("two")
            assert extrae.snapshot("endless.pftrace", math.inf)
            assert extrae.snapshot("hour.pftrace", seconds=3600)
            try:
                extrae.snapshot("never.pftrace", "30s")
            except TypeError:
                print("refused")
        """
    result = run(sandbox, program)
    assert (result.stdout, result.stderr) == ("refused\n", "")
    found = {path.stem: marks(path) for path in sandbox.directory.glob("*.pftrace")}
    assert found == {"none": [], "all": ["one"], "endless": ["one", "two"], "hour": ["one", "two"]}


def test_other_threads_run_during_a_snapshot(sandbox):
    """The command that the runtime finds here waits for a file, which the other thread makes."""
    for folder in "bin", "lib":
        (sandbox / folder).mkdir()
    library = shutil.copy(BUILD / "lib/libextrae.so.1", sandbox / "lib")
    (sandbox / "bin/extrae").write_text(
        f'#!/bin/sh\n: >started\nuntil [ -e done ]; do /bin/sleep 0.01; done\nexec "{BUILD}/bin/extrae" "$@"\n'
    )
    (sandbox / "bin/extrae").chmod(0o755)
    program = """
        import os, threading, time, extrae
        def meanwhile():
            while not os.path.exists("started"):
                time.sleep(0.005)
            extrae.Counter("takes the lock")
            extrae.mark("meanwhile")
            open("done", "w").close()
        threading.Thread(target=meanwhile, daemon=True).start()
        assert extrae.snapshot("out.pftrace")
        """
    run(sandbox, program, EXTRAE_ON="1", LD_PRELOAD=os.fspath(library))
    assert marks(sandbox / "out.pftrace") == ["meanwhile"]


def test_long_lived_tasks_and_tracks_keep_their_names(sandbox):
    program = """
        import asyncio, extrae

        async def wait(filled, marks):
            with extrae.region("waits"):
                await filled.wait()
                if marks:
                    extrae.mark("woken")

        async def main():
            for index in range(3000):  # so that later names have no lasting place
                extrae.Track(str(index).ljust(200))
            device = extrae.Track("device")
            device.mark("first")
            filled = asyncio.Event()
            tasks = [asyncio.create_task(wait(filled, name == "marks"), name=name) for name in ("marks", "only leaves")]
            await asyncio.sleep(0)
            for index in range(60000):
                with extrae.region("filler", id=index, padding=200 * "x"):
                    pass
            filled.set()
            await asyncio.gather(*tasks)
            device.mark("last")

        asyncio.run(main())
        """
    run(sandbox, program, EXTRAE_OUTPUT="out.pftrace", EXTRAE_MAX_SIZE="2M")
    trace = perfetto_reader.read(sandbox / "out.pftrace")
    assert min(given["id"] for given in trace.arguments.values() if "id" in given) > 50000
    assert [(trace.threads[each.thread], each.text) for each in trace.marks] == [("marks", "woken"), ("device", "last")]
    assert "only leaves" in trace.threads


def test_ever_new_names_do_not_grow_the_memory(sandbox):
    program = """
        import asyncio, threading, extrae

        def work(name, value):
            with extrae.span(name), extrae.Region(name, category=name)(**{name: name}), extrae.region(name):
                extrae.mark(name)
                extrae.EventType("File").label(value, name)
                extrae.Counter(name)
                extrae.Track(name).mark(name)

        async def as_task(*arguments):
            work(*arguments)

        async def main():
            for index in range(12000):
                name = str(index).ljust(1000)
                await asyncio.create_task(as_task(name, index), name=name)
                if index % 20 == 0:
                    thread = threading.Thread(target=work, args=(name, index), name=name)
                    thread.start()
                    thread.join()
                if index in (6000, 11999):
                    print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("RssAnon")))

        asyncio.run(main())
        """
    halfway, last = map(int, run(sandbox, program, EXTRAE_ON="1", EXTRAE_MAX_SIZE="2M").stdout.split())
    assert last - halfway < 1024  # KiB; one copy of each name would take six times that
