"""Spans, and the work that threads and tasks do for them."""

import perfetto_reader
from python_programs import described, run, trace
from reports import rows


def owners(found):
    """For each call with the attribute `of`, that and the `id` of the span that its row worked for."""
    slices = [(each, found.arguments.get(index, {})) for index, each in enumerate(found.slices)]
    ids = {given["span"]: given["id"] for _, given in slices if "span" in given}
    works = [(each, ids[given["for_span"]]) for each, given in slices if each.type == "Work for span"]

    def owner(call):
        around = [id for work, id in works if work.thread == call.thread and work.begin <= call.begin < work.end]
        return around[-1] if around else None

    return sorted((given["of"], owner(each)) for each, given in slices if "of" in given)


def test_spans_overlap_and_end_on_any_thread_with_true_durations(sandbox):
    found = trace(
        sandbox,
        """
        import copy, extrae, threading, time
        spans = [(time.monotonic_ns(), extrae.span("request", id=n, name="n"), time.monotonic_ns()) for n in range(3)]
        def end(before, span, after):
            time.sleep(0.01)
            span.attribute("least", time.monotonic_ns() - after)
            copy.copy(span).end(); span.end()
            extrae.mark("ended", most=time.monotonic_ns() - before)
            span.attribute("late", 1).end()
        for each in spans:
            thread = threading.Thread(target=end, args=each)
            thread.start(); thread.join()
        """,
    )
    spans = [each for each in found.slices if each.type == "Region"]
    for id, (span, (_, given), mark) in enumerate(zip(spans, described(found), found.mark_arguments, strict=True)):
        assert given.pop("least") * 0.99 < span.end - span.begin < mark["most"] * 1.01
        assert given == {"id": id, "name": "n"}


def test_tasks_threads_and_pools_work_for_the_span_that_they_inherit(sandbox):
    found = trace(
        sandbox,
        """
        import asyncio, concurrent.futures, extrae, time
        pool = concurrent.futures.ThreadPoolExecutor(1)
        def work(of):
            with extrae.region("work", of=of): pass
        async def child(of):
            await asyncio.sleep(0)
            work(of); extrae.attribute("from_child", of)
        async def serve(id):
            span = extrae.span("request", id=id)
            work("none: not entered")
            with span:
                assert extrae.current_span() is span
                await asyncio.gather(child(f"{id}: task"), asyncio.to_thread(work, f"{id}: to_thread"))
                await asyncio.wrap_future(pool.submit(extrae.handoff(work, "task"), f"{id}: pool"))
                await asyncio.wrap_future(pool.submit(work, "none: no handoff"))
                async with extrae.span("part", id=id + "+"): work(f"{id}+: part")
                work(f"{id}: itself"); extrae.attribute("status", 200)
            work("none: after")
        async def main(): await asyncio.gather(serve("a"), serve("b"))
        asyncio.run(main())
        with extrae.span("request", id="c").enter() as span: work("c: thread")
        work("none: left")
        before = time.monotonic_ns()
        with span.enter(): late = extrae.handoff(work, "late")
        time.sleep(0.02)
        pool.submit(late, "c: late").result(); span.end()
        extrae.mark("ended", most=time.monotonic_ns() - before)
        """,
    )
    found_owners = owners(found)
    assert len(found_owners) == 19
    assert [owner or "none" for _, owner in found_owners] == [of.split(":")[0] for of, _ in found_owners]
    assert ("request", {"id": "b", "from_child": "b: task", "status": 200}) in described(found)
    given = {
        each.name: found.arguments.get(index, {}) for index, each in enumerate(found.slices) if each.type == "Region"
    }
    numbers = {each["id"]: each["span"] for each in found.arguments.values() if "span" in each}
    assert given["part"]["for_span"] == numbers[given["part"]["id"][0]]
    assert 20_000_000 <= given["late"]["queued_ns"] < found.mark_arguments[0]["most"]


def test_a_block_that_ends_out_of_turn_or_in_another_context_leaves_no_span_current(sandbox):
    run(
        sandbox,
        """
        import contextvars, extrae
        nothing = extrae.current_span()
        def steps(id):
            with extrae.span("request", id=id): yield
        first, second, third = steps(1), steps(2), steps(3)
        for generator in (first, second) * 2: next(generator, None)
        contextvars.copy_context().run(next, third); contextvars.copy_context().run(next, third, None)
        assert extrae.current_span() is nothing
        with extrae.region("after", of="none"): pass
        """,
        EXTRAE_OUTPUT="t.pftrace",
    )
    assert owners(perfetto_reader.read(sandbox / "t.pftrace")) == [("none", None)]


def test_decorated_coroutines_outside_asyncio_have_true_durations(sandbox):
    said = run(
        sandbox,
        """
        import extrae, time, types
        @types.coroutine
        def wait(): yield
        @extrae.traced
        async def inner(): await wait()
        @extrae.traced
        async def request(id):
            await inner()
            extrae.attribute("id", id)
            return id
        coroutines = [request(id) for id in range(3)]
        for coroutine in coroutines: coroutine.send(None)
        time.sleep(0.02)
        for id, coroutine in enumerate(coroutines):
            try: coroutine.send(None)
            except StopIteration as stop: assert stop.value == id
        """,
        EXTRAE_OUTPUT="t.prv",
    ).stderr
    assert said == ""
    totals = rows(sandbox, "t.prv", "regions", "calls", "min_ns")
    assert [(calls, shortest > 19_000_000) for calls, shortest in totals] == [(3, True)] * 2


def test_a_task_that_outlives_its_span_no_longer_works_for_it(sandbox):
    found = trace(
        sandbox,
        """
        import asyncio, extrae
        async def serve(requests):
            for _ in range(2):
                id, reply = await requests.get()
                with extrae.region("query", of=id): pass
                reply.set_result(None)
        async def main():
            requests, server = asyncio.Queue(), None
            for id in (1, 2):
                with extrae.span("request", id=id):
                    server = server or asyncio.create_task(serve(requests))
                    requests.put_nowait((id, reply := asyncio.Future()))
                    await reply
        asyncio.run(main())
        """,
    )
    assert owners(found) == [(1, 1), (2, None)]


def test_spans_that_never_end_leave_the_slow_one_in_the_summary(sandbox):
    run(
        sandbox,
        """
        import extrae, time
        for id in range(20):
            span = extrae.span("request", id=id)
            if id == 15: time.sleep(0.2)
            if id >= 8: span.end()
        time.sleep(0.3)
        """,
        EXTRAE_OUTPUT="t.prv",
    )
    assert "attributes: id=15\n" in sandbox.run("extrae", "report", "t.prv").stdout
