"""Regions around functions. Each wrapper is the same kind of function as what it wraps, since callers check."""

import functools
import inspect
import sys
from collections.abc import AsyncGenerator, Callable, Generator
from typing import Any, TypeVar, cast

from . import _native
from ._native import Region, begin_call, end_call

F = TypeVar("F", bound=Callable[..., Any])


def traced(function: F) -> F:
    """A decorator: each call is a region with the function's qualified name, file and line."""
    return _decorate(_region_for(function), function)


def handoff(function: F, name: str | None = None) -> F:
    """For work that another thread or task will do: an arrow from here to its first call, which is a region."""
    region = _region_for(function, name)
    return _decorate(_Arrival(region, _native.begin_flow_at(None)), function)


def decorator_for(region: Region) -> Callable[[F], F]:
    return functools.partial(_decorate, region)


class _Arrival:
    def __init__(self, region: Region, flow: int) -> None:
        self._region = region
        self._flows = [flow]

    def __enter__(self) -> None:
        self._region.__enter__()
        try:
            flow = self._flows.pop()
        except IndexError:
            return
        _native.end_flow_at(None, flow)

    def __exit__(self, *_: object) -> None:
        self._region.__exit__(None, None, None)


def _region_for(function: Callable[..., Any], name: str | None = None) -> Region:
    inner = inspect.unwrap(function.func if isinstance(function, functools.partial) else function)
    if name is None:
        name = getattr(inner, "__qualname__", type(inner).__qualname__)
    code = getattr(inner, "__code__", None)
    return Region(name) if code is None else Region(name, code.co_filename, code.co_firstlineno)


def _decorate(region: Region | _Arrival, function: F) -> F:
    if isinstance(function, staticmethod | classmethod):
        return cast(F, type(function)(_decorate(region, function.__func__)))
    if not callable(function) or isinstance(function, type):
        raise TypeError(f"expected a function, not {function!r}")
    wrap: Callable[[Region | _Arrival, Any], Callable[..., Any]] = _around_call
    if inspect.iscoroutinefunction(function):
        wrap = _around_coroutine
    elif inspect.isgeneratorfunction(function):
        wrap = _around_steps
    elif inspect.isasyncgenfunction(function):
        wrap = _around_async_steps
    return cast(F, functools.update_wrapper(wrap(region, function), function))


def _around_call(region: Region | _Arrival, function: Callable[..., Any]) -> Callable[..., Any]:
    def wrapper(*arguments: Any, **keywords: Any) -> Any:
        with region:
            return function(*arguments, **keywords)

    if not isinstance(region, Region):
        return wrapper

    # A Region that is entered again must look up who enters, which would slow down recursion.
    def direct_wrapper(*arguments: Any, **keywords: Any) -> Any:
        entry = begin_call(region)
        try:
            return function(*arguments, **keywords)
        finally:
            end_call(region, entry)

    return direct_wrapper


def _around_coroutine(region: Region | _Arrival, function: Callable[..., Any]) -> Callable[..., Any]:
    async def wrapper(*arguments: Any, **keywords: Any) -> Any:
        with region:
            return await function(*arguments, **keywords)

    return wrapper


def _around_steps(region: Region | _Arrival, function: Callable[..., Any]) -> Callable[..., Any]:
    """The region is open only while the generator runs, or it would overlap its consumer's regions."""

    def wrapper(*arguments: Any, **keywords: Any) -> Generator[Any, Any, Any]:
        generator = function(*arguments, **keywords)
        step, given = generator.send, None
        while True:
            try:
                with region:
                    item = [step(given)]
            except StopIteration as end:
                return end.value
            finally:
                given = None
            try:
                # Out of a list, so that we do not keep it alive.
                step, given = generator.send, (yield item.pop())
            except BaseException as error:  # GeneratorExit too
                step, given = generator.throw, error

    return wrapper


def _around_async_steps(region: Region | _Arrival, function: Callable[..., Any]) -> Callable[..., Any]:
    async def wrapper(*arguments: Any, **keywords: Any) -> AsyncGenerator[Any, Any]:
        generator = function(*arguments, **keywords)
        step = _first_step(generator)
        while True:
            try:
                with region:
                    item = [await step]
            except StopAsyncIteration:
                return
            try:
                step = generator.asend((yield item.pop()))
            except BaseException as error:
                step = generator.athrow(error)

    return wrapper


def _first_step(generator: AsyncGenerator[Any, Any]) -> Any:
    """Hides the generator from the event loop, which would close it and its wrapper at once when it shuts down."""
    hooks = sys.get_asyncgen_hooks()
    sys.set_asyncgen_hooks(firstiter=None, finalizer=lambda _: None)
    try:
        return generator.asend(None)
    finally:
        sys.set_asyncgen_hooks(*hooks)
