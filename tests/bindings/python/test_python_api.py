"""What the extrae package records in one process."""

import paraver_reader
import perfetto_reader
import pytest
from python_programs import regions, run, trace, values


def test_regions_nest_and_keep_their_source(sandbox):
    found = trace(
        sandbox,
        """\
        import extrae, inspect, pickle
        @extrae.traced
        def fail(depth: int):
            "Always."
            return fail(depth - 1) if depth else 1 / 0
        class Shape:
            @pickle.loads(pickle.dumps(extrae.Region("named")))
            @classmethod
            def make(cls): return cls
        with extrae.region("outer"):
            try: fail(1)
            except ZeroDivisionError: assert Shape.make() is Shape
        assert (fail.__doc__, str(inspect.signature(fail))) == ("Always.", "(depth: int)")
        """,
    )
    assert [each[1:] for each in regions(found)] == [("outer", 0), ("fail", 1), ("fail", 2), ("named", 1)]
    assert found.sources == {"outer": (str(sandbox / "program.py"), 10), "fail": (str(sandbox / "program.py"), 2)}


def test_events_labels_counters_and_arrows(sandbox):
    found = trace(
        sandbox,
        """
        import enum, extrae, fractions, threading
        Phase = enum.Enum("Phase", {"LOAD": 0, "ALIAS": 0, "SOLVE": "x"})
        phase = extrae.EnumType(Phase)
        for member in Phase: phase.set(member)
        phase.end()
        assert extrae.EnumType(enum.Enum("Phase", "A", module="other")).number != phase.number
        file = extrae.EventType("File", {7: "a.txt"}, number=1000)
        file.set(7); file.end()
        whole, real = extrae.Counter("Whole", "bytes"), extrae.Counter("Real")
        whole.set(-2**63); whole.set(2**62 + 1); real.set(0.25); real.set(fractions.Fraction(1, 2))
        extrae.events((5, 2**64 - 1), (6, True))
        extrae.mark("a\\0b\\udc80é")
        extrae.send(None, tag=3, size=64, id=9)
        def work(): extrae.receive(None, tag=3, size=64, id=9)
        thread = threading.Thread(target=extrae.handoff(work), name="wörker")
        thread.start(); thread.join()
        """,
    )
    labelled = [(each.type, each.name) for each in found.slices if each.type in ("Phase", "File")]
    assert labelled == [("Phase", "LOAD"), ("Phase", "SOLVE"), ("File", "a.txt")]
    assert (values(found, "Whole"), values(found, "Real")) == ([-(2**63), 2**62 + 1], [0.25, 0.5])
    first, second = (each for each in found.counters if each.type in ("Type 5", "Type 6"))
    assert (first.time, first.value, second.value) == (second.time, -1, 1)
    assert [each.text for each in found.marks] == ["a\\x00b\\udc80é"]
    assert regions(found) == [("wörker", "work", 0)]
    assert found.threads == ["MainThread", "wörker"]
    assert [(each.sender, each.receiver, each.size, each.tag) for each in found.messages] == [(0, 1, 64, 3)]
    assert [each[:2] for each in found.flows] == [(0, 1)]


@pytest.mark.parametrize(("clock", "now"), [("monotonic", "monotonic_ns"), ("wall", "time_ns")])
def test_a_track_takes_the_callers_times(sandbox, clock, now):
    found = trace(
        sandbox,
        f"""
        import extrae, time
        track, start = extrae.Track("GPU", "{clock}"), time.{now}() - 10**9
        copy = extrae.Region("copy")
        track.span(extrae.Region("kernel"), start + 100, start + 400)
        track.leave(copy, start + 900); track.enter(copy, start)
        track.set(extrae.Counter("Load"), 0.5, start + 10); track.event(4, 2, start + 20)
        track.mark("done", start + 900)
        track.send(None, size=8, time_ns=start + 30); track.receive(None, size=8, time_ns=start + 40)
        extrae.end_flow(track.begin_flow(start + 50)); track.end_flow(extrae.begin_flow())
        """,
    )
    assert regions(found) == [("GPU", "copy", 0), ("GPU", "kernel", 1)]
    copy, kernel = (each for each in found.slices if each.type == "Region")
    assert (copy.end - copy.begin, kernel.begin - copy.begin, kernel.end - copy.begin) == (900, 100, 400)
    assert [(each.time - copy.begin, each.value) for each in found.counters[:2]] == [(10, 0.5), (20, 2)]
    assert (found.marks[0].time, found.messages[0].received, len(found.flows)) == (copy.end, copy.begin + 40, 2)


def test_a_generator_is_a_region_only_while_it_runs(sandbox):
    found = trace(
        sandbox,
        """
        import extrae, inspect
        @extrae.traced
        def echo():
            try:
                try: yield (yield 1)
                except KeyError: yield "caught"
                return "result"
            finally: extrae.mark("closed")
        assert inspect.isgeneratorfunction(echo)
        one = echo()
        assert next(one) == 1
        with extrae.region("consumer"):
            assert one.send(2) == 2
        assert one.throw(KeyError()) == "caught"
        try: next(one)
        except StopIteration as end: extrae.mark(end.value)
        other = echo(); next(other); other.close()
        """,
    )
    assert [each[1:] for each in regions(found)] == [("echo", 0), ("consumer", 0), ("echo", 1), *[("echo", 0)] * 4]
    assert [each.text for each in found.marks] == ["closed", "result", "closed"]


def test_each_asyncio_task_has_a_row_in_every_session(sandbox):
    said = run(
        sandbox,
        """
        import extrae
        with extrae.Session(), extrae.region("before asyncio"): pass
        import asyncio, inspect
        @extrae.traced
        async def serve(turns):
            with extrae.region("wait"):
                for _ in range(turns): await asyncio.sleep(0)
            return turns
        @extrae.traced
        async def stream():
            try: yield await serve(1)
            finally: await asyncio.sleep(0)
        assert inspect.iscoroutinefunction(serve) and inspect.isasyncgenfunction(stream)
        left_open = stream()
        async def main():
            asyncio.current_task().set_name("main")
            with extrae.Session(): extrae.mark("an earlier session")
            with extrae.Session("t.pftrace"):
                tasks = [asyncio.create_task(serve(turns), name=f"t{turns}") for turns in (1, 2, 10**9)]
                assert await asyncio.gather(*tasks[:2]) == [1, 2]
                tasks[2].cancel()
                await asyncio.wait(tasks)
                assert [each async for each in stream()] == [1]
            await anext(left_open)
        asyncio.run(main())
        """,
    ).stderr
    assert said == ""
    found = perfetto_reader.read(sandbox / "t.pftrace")
    tasks = [(row, *each) for row in ("t1", "t2", "t1000000000") for each in (("serve", 0), ("wait", 1))]
    main = [("main", *each) for each in (("stream", 0), ("serve", 1), ("wait", 2), ("stream", 0))]
    assert regions(found) == tasks + main
    assert found.marks == []


def test_a_shared_region_stays_balanced_across_pauses_and_threads(sandbox):
    found = trace(
        sandbox,
        """
        import extrae, sys, threading
        shared = extrae.Region("shared")
        def inside(action):
            with shared: action()
        def in_thread(name, action):
            thread = threading.Thread(target=inside, args=(action,), name=name)
            thread.start(); thread.join()
        extrae.pause()
        assert not extrae.is_recording()
        with shared:
            extrae.resume()
            with shared:
                extrae.pause()
                in_thread("unseen", extrae.resume)
                in_thread("seen", extrae.pause)
                inside(extrae.resume)
                extrae.mark("still inside")
        sys.setswitchinterval(1e-6)
        def spin():
            for _ in range(2000): inside(lambda: inside(int))
        threads = [threading.Thread(target=spin, name="busy") for _ in range(4)]
        for thread in threads: thread.start()
        for thread in threads: thread.join()
        """,
    )
    assert regions(found)[:2] == [("MainThread", "shared", 0), ("seen", "shared", 0)]
    assert next(each for each in found.slices if each.name == "shared").end >= found.marks[0].time
    assert sorted(regions(found)[2:]) == [("busy", "shared", 0)] * 8000 + [("busy", "shared", 1)] * 8000


@pytest.mark.parametrize("variables", [{}, {"EXTRAE_ON": "1"}], ids=["off", "on"])
def test_wrong_types_raise_whether_or_not_tracing_is_on(sandbox, variables):
    said = run(
        sandbox,
        """
        from extrae import *
        for call in '''event(1, 2.0); event("1", 2); event(1); events((1, None)); mark(b"x"); region(3); Region(None)
            Counter("c").set("1"); Counter("c", 3); EventType("t").label(1, 2); EnumType(int); send("0"); traced(3)
            Track("t").span("name", 1, 2); Track("t").mark("m", 1.5); end_flow(None); Session(3); Session(dir=None)
            region("r")(int); attribute(1, 2); span(3); span("s").attribute(None, 1); Region("r", category=1)
            enable(None); mark(); Track("t").span(Region("r"), 1); region(name="r")
            Region("r")(len, key=1)'''.replace("\\n", ";").split(";"):
            try: eval(call.strip())
            except TypeError: continue
            raise SystemExit(call)
        """,
        **variables,
    ).stderr
    assert said == ""
    assert (sandbox / "TRACE.mpits").exists() == bool(variables)


def test_failures_of_tracing_are_reported_and_do_not_raise(sandbox):
    said = run(
        sandbox,
        """
        import extrae
        with extrae.Session(dir="program.py/raw") as session, extrae.region("lost"): pass
        assert not session.stop()
        with extrae.Session("program.py/t.prv") as session: extrae.event(1, 1)
        assert not session.stop()
        with extrae.Session("t.prv") as session:
            extrae.event(-1, 1); extrae.event(2**32 + 1, 2); extrae.events((1, 2**64), (1, 3)); extrae.event(1, 4)
        assert session.stop()
        """,
    ).stderr
    for cause in ("cannot create raw files", "could not write", "out of range", "dropped 4 records"):
        assert cause in said
    assert [each.value for each in paraver_reader.read(sandbox / "t.prv").events if each.type == 1] == [4]


def test_other_threads_run_during_the_merge(sandbox):
    # The merger waits for the lock on the directory, which only the other thread releases.
    run(
        sandbox,
        """
        import extrae, fcntl, os, threading
        def release():
            while extrae.is_recording(): pass
            os.close(directory)
        with extrae.Session("t.prv"):
            extrae.event(1, 1)
            directory = os.open("set-0", os.O_RDONLY)
            fcntl.flock(directory, fcntl.LOCK_EX)
            threading.Thread(target=release).start()
        """,
    )
    assert (sandbox / "t.prv").exists()


def test_an_interrupted_program_leaves_its_trace(sandbox):
    program = "import extrae\nwith extrae.region('work'): raise KeyboardInterrupt"
    run(sandbox, program, status=-2, EXTRAE_OUTPUT="t.pftrace")
    assert regions(perfetto_reader.read(sandbox / "t.pftrace")) == [("MainThread", "work", 0)]
