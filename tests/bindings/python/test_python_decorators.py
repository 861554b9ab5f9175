"""A decorated function is still a function."""

import perfetto_reader
import pytest
from python_programs import regions, run, trace


@pytest.mark.parametrize("variables", [{}, {"EXTRAE_ON": "1"}], ids=["off", "on"])
def test_callers_and_frameworks_see_the_function_that_was_decorated(sandbox, variables):
    run(
        sandbox,
        """
        import extrae, functools, inspect, pickle, traceback, typing
        from unittest import mock
        class Item: pass
        def every(a, b=[], /, c=3, *rest, d, wrapper=5, **more): return a, b, c, rest, d, wrapper, more
        def keywords(*, function=1): return function
        def clash(_extrae_call, _extrae_end=2): return _extrae_call, _extrae_end
        def outcome(function, arguments, keywords):
            try: return function(*arguments, **keywords)
            except TypeError as error: return str(error)
        for plain in (every, keywords, clash, lambda: 1, functools.partial(every, 1), max):
            for arguments in ((), (1,), (1, 2, 3, 4)):
                for given in ({}, {"d": 1}, {"a": 1, "c": 2, "d": 3}, {"function": 2}):
                    assert outcome(extrae.traced(plain), arguments, given) == outcome(plain, arguments, given)
        assert extrae.traced(every)(1, d=1)[1] is every.__defaults__[0]

        @extrae.traced
        def fail(item: "Item", count: int = 1) -> None:
            "Always."
            raise KeyError
        assert inspect.isfunction(fail) and not inspect.iscoroutinefunction(fail)
        assert (fail.__name__, fail.__doc__, fail.__module__) == ("fail", "Always.", "__main__")
        assert inspect.signature(fail) == inspect.signature(fail.__wrapped__)
        assert eval("Item", fail.__globals__) is typing.get_type_hints(fail)["item"] is Item
        assert "KeyError" in inspect.getsource(fail) and pickle.loads(pickle.dumps(fail)) is fail
        try: fail(1)
        except KeyError as error: assert traceback.extract_tb(error.__traceback__)[-1].line == "raise KeyError"

        class Shape:
            @extrae.traced
            def area(self, __scale=2): return __scale
        class Square(Shape):
            @extrae.traced
            def area(self): return super().area() + 1
        assert Square().area() == 3 and inspect.ismethod(Shape().area)
        with mock.patch.object(Square, "area", autospec=True) as area:
            square = Square(); square.area()
            area.assert_called_once_with(square)
            assert "too many" in outcome(square.area, (1,), {})
        """,
        **variables,
    )


def test_every_call_ends_when_recursion_reaches_its_limit(sandbox):
    found = trace(
        sandbox,
        """
        import extrae, sys
        sys.setrecursionlimit(100)
        @extrae.traced
        def descend(): descend()
        def block():
            with extrae.region("block"): block()
        for start in (descend, lambda: descend(), block) * 2:
            try: start()
            except RecursionError: extrae.mark("caught")
        """,
    )
    assert [depth for *_, depth in regions(found)].count(0) == len(found.marks) == 6


def test_a_region_that_was_made_while_tracing_was_off_has_a_line(sandbox):
    run(
        sandbox,
        """\
        import extrae
        kept = extrae.region("kept")
        @extrae.region("decorated")
        def work():
            with kept: pass
        with extrae.Session("t.pftrace"):
            work()
            for name in ("one", "two") * 2:
                with extrae.region(name): pass
        """,
    )
    found = perfetto_reader.read(sandbox / "t.pftrace")
    assert [name for _, name, _ in regions(found)] == ["decorated", "kept", "one", "two", "one", "two"]
    lines = {name: line for name, (_, line) in found.sources.items()}
    assert lines.pop("decorated") in (3, 4)  # by Python's version
    assert lines == {"kept": 5, "one": 9, "two": 9}
