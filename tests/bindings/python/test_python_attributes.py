"""Attributes and categories."""

import pytest
from python_programs import described, run, trace


def test_every_way_to_give_attributes(sandbox):
    found = trace(
        sandbox,
        """
        import extrae, pickle, time
        QUERY = extrae.Region("kept")
        @pickle.loads(pickle.dumps(extrae.region("decorated", table="t", rows=0)))
        def load(rows): extrae.attribute("rows", rows)
        with extrae.region("block", name="n", self=1, category="c", file=0.5):
            load(3); load("many")
            extrae.attribute("after", True)
        with QUERY(name="first", id=1)(id=2): pass
        with QUERY: extrae.attribute("with space", -1)
        with extrae.region("wide", **{f"k{n}": n for n in range(40)}): pass
        extrae.mark("miss", text="t", key=7); extrae.mark(text="plain")
        track, now = extrae.Track("GPU"), time.monotonic_ns()
        track.span(QUERY(id=3), now, now + 10, region="eu", end_ns=4)
        track.span(region=QUERY, begin_ns=now + 20, end_ns=now + 30, size=5)
        track.enter(QUERY, time_ns=now + 40, size=6); track.leave(QUERY, now + 50)
        track.mark("done", now + 60, time_ns=1)
        """,
    )
    assert described(found) == [
        ("block", {"name": "n", "self": 1, "category": "c", "file": 0.5, "after": 1}),
        ("decorated", {"table": "t", "rows": 3}),
        ("decorated", {"table": "t", "rows": "many"}),
        ("kept", {"name": "first", "id": 2}),
        ("kept", {"with space": -1}),
        ("wide", {f"k{n}": n for n in range(40)}),
        ("kept", {"id": 3, "region": "eu", "end_ns": 4}),
        ("kept", {"size": 5}),
        ("kept", {"size": 6}),
    ]
    assert [each.text for each in found.marks] == ["miss", "plain", "done"]
    assert found.mark_arguments == [{"text": "t", "key": 7}, {}, {"time_ns": 1}]


def test_values_of_any_type_never_raise(sandbox):
    found = trace(
        sandbox,
        """
        import decimal, extrae, fractions, http, numbers, pathlib
        class Broken:
            def __str__(self): raise ValueError
        @numbers.Integral.register
        class Scalar:
            def __index__(self): return 5
        class Traced:
            @extrae.traced
            def __str__(self): return "text"
        with extrae.region("r", least=-2**63, large=2**63, huge=10**5000, nan=float("nan"), none=None, broken=Broken(),
                           scalar=Scalar(), status=http.HTTPStatus.OK, half=fractions.Fraction(1, 2), data=b"a\\xff",
                           price=decimal.Decimal("1.10"), path=pathlib.Path("/a"), odd="a\\0\\udc80", long="é" * 10**6,
                           digits="007", empty="", traced=Traced()): pass
        """,
    )
    given = dict(described(found))["r"]
    assert given.pop("huge") in ("<int>", "1" + "0" * 5000)  # by whether Python limits the digits
    assert given == {
        "least": -(2**63), "large": str(2**63), "nan": "NaN", "broken": "<Broken>", "scalar": 5, "status": 200,
        "half": 0.5, "data": "a\\xff", "price": "1.10", "path": "/a", "odd": "a\\x00\\udc80", "long": "é" * 4000,
        "digits": "007", "empty": "", "traced": "text",
    }  # fmt: skip


def test_values_are_not_converted_unless_they_are_recorded(sandbox):
    run(
        sandbox,
        """
        import extrae, os
        class Loud:
            def __str__(self): os._exit(3)
        IO, track = extrae.Region("flush", category="io"), extrae.Track("t")
        def in_io():
            with IO(a=Loud()): extrae.attribute("a", Loud())
            with extrae.span(IO, a=Loud()) as span: span.attribute("a", Loud()); extrae.attribute("a", Loud())
            track.span(IO, 1, 2, a=Loud())
        def everything():
            with extrae.region("r", a=Loud()): in_io(); extrae.mark("m", a=Loud())
        everything()
        with extrae.Session(categories="-io"):
            in_io(); extrae.pause(); everything()
        """,
    )


@pytest.mark.parametrize("start", ["main().send(None)", "asyncio.run(main())"], ids=["thread", "task"])
def test_a_region_that_is_not_recorded_keeps_its_attributes_to_itself(sandbox, start):
    (sandbox / "filter").write_text("SCOREP_REGION_NAMES_BEGIN\nEXCLUDE filtered\nSCOREP_REGION_NAMES_END\n")
    found = trace(
        sandbox,
        f"""
        import asyncio, contextlib, extrae, time
        IO = extrae.Region("flush", category="io")
        @IO
        def flush():
            extrae.attribute("wrong", 1)
            with extrae.region("inside"): extrae.attribute("right", 1)
            extrae.attribute("wrong", 2)
        async def main():
            with extrae.region("outer"):
                flush()
                with extrae.region("filtered", wrong=3): extrae.attribute("wrong", 4)
                with extrae.span("filtered"): extrae.attribute("wrong", 5)
                extrae.pause()
                with extrae.region("paused"):
                    extrae.resume(); extrae.attribute("wrong", 6)
                with IO:
                    extrae.enable("io"); extrae.attribute("wrong", 7)
                    with IO:
                        extrae.enable("io", False); extrae.attribute("right", 2)
                extrae.attribute("right", 3)
            track, now, outer = extrae.Track("t"), time.monotonic_ns(), extrae.Region("on track")
            track.enter(outer, now)
            for region in (IO, extrae.Region("filtered")):
                track.span(region, now + 1, now + 2, wrong=8)
                track.enter(region, now + 3, wrong=9); track.leave(region, now + 4)
            track.leave(outer, now + 5)
        with contextlib.suppress(StopIteration): {start}
        """,
        EXTRAE_CATEGORIES="-io",
        EXTRAE_FILTER="filter",
    )
    expected = [("outer", {"right": 3}), ("inside", {"right": 1}), ("flush", {"right": 2}), ("on track", {})]
    assert described(found) == expected


def test_nothing_is_kept_for_each_text_key_name_or_dropped_span(sandbox):
    run(
        sandbox,
        """
        import extrae, gc, sys, weakref
        class Owner:
            def steps(self):
                with extrae.region("open", owner=self): yield
        def work(numbers):
            for n in numbers:
                with extrae.region(f"r{n % 3000}", text=f"é\\0{n}", large=2**70 + n, **{f"k{n}": n}):
                    extrae.attribute(f"a{n}", [n]); extrae.mark("m", text=str(n))
                    with extrae.span("dropped", text=str(n)).enter(): extrae.handoff(globals)()
            gc.collect()
            return sys.getallocatedblocks()
        with extrae.Session():
            before = work(range(5000))
            assert work(range(5000, 10000)) - before < 500
            owner = Owner(); owner.generator = owner.steps(); next(owner.generator)
            owner = weakref.ref(owner); gc.collect()
            assert owner() is None
        """,
    )
