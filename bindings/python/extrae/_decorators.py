"""Regions around functions. Each wrapper is the same kind of function as what it wraps, since callers check."""

import functools
import inspect
import sys
import time
import types
from collections.abc import AsyncGenerator, Callable, Generator
from typing import Any, NamedTuple, TypeVar, cast

from . import _native, _same_signature, _spans
from ._native import Region, begin_call, end_call

F = TypeVar("F", bound=Callable[..., Any])


def traced(function: F) -> F:
    """A decorator: each call is a region with the function's qualified name, file and line."""
    return decorate(_region_for(function), function)


def handoff(function: F, name: str | None = None) -> F:
    """For work that another thread or task will do: each call is a region, and works for the current span.

    The first call gets an arrow from here, and the time since as `queued_ns`.
    """
    return _decorate(_Bracket(_Task.begin, _Task(_region_for(function, name)), _Task.end), function)


def decorate(region: Region, function: F) -> F:
    return _decorate(_Bracket(begin_call, region, end_call), function)


class _Bracket(NamedTuple):
    """What a wrapper does around a call. Unlike a shared context manager, it need not look up which call ends."""

    begin: Callable[[Any], Any]  # takes the subject
    subject: Any
    end: Callable[[Any], object]  # takes what `begin` gave


class _Task:
    def __init__(self, region: Region) -> None:
        self._region = region
        self._span = _spans.current_span()
        self._submissions = [(_native.begin_flow_at(None), time.monotonic_ns())]  # pop() finds the first call

    def begin(self) -> tuple[object, _spans.Work | None]:
        try:
            flow, submitted = self._submissions.pop()
        except IndexError:
            flow, submitted = 0, None
        queued = None if submitted is None else time.monotonic_ns() - submitted
        work = None if self._span is _spans.NO_SPAN else self._span.enter()
        if work is not None:
            work.__enter__()
        try:
            call = begin_call(self._region) if queued is None else _native.begin_task(self._region, queued)
            _native.end_flow_at(None, flow)
        except BaseException:
            self.end((None, work))
            raise
        return call, work

    @staticmethod
    def end(entry: tuple[object, _spans.Work | None]) -> None:
        call, work = entry
        end_call(call)
        if work is not None:
            work.__exit__()


def _region_for(function: Callable[..., Any], name: str | None = None) -> Region:
    inner = inspect.unwrap(function.func if isinstance(function, functools.partial) else function)
    if name is None:
        name = getattr(inner, "__qualname__", type(inner).__qualname__)
    code = getattr(inner, "__code__", None)
    return Region(name) if code is None else Region(name, code.co_filename, code.co_firstlineno)


def _decorate(bracket: _Bracket, function: F) -> F:
    if isinstance(function, staticmethod | classmethod):
        return cast(F, type(function)(_decorate(bracket, function.__func__)))
    if not callable(function) or isinstance(function, type):
        raise TypeError(f"expected a function, not {function!r}")
    wrap: Callable[[_Bracket, Any], Callable[..., Any]] = _around_call
    if inspect.iscoroutinefunction(function):
        wrap = _around_coroutine
    elif inspect.isgeneratorfunction(function):
        wrap = _around_steps
    elif inspect.isasyncgenfunction(function):
        wrap = _around_async_steps
    return cast(F, functools.update_wrapper(wrap(bracket, function), function))


def _around_call(bracket: _Bracket, function: Callable[..., Any]) -> Callable[..., Any]:
    begin, subject, end = bracket
    if begin is begin_call and (faster := _same_signature.wrap(subject, function)):
        return faster

    def wrapper(*arguments: Any, **keywords: Any) -> Any:
        entry = begin(subject)
        try:
            return function(*arguments, **keywords)
        finally:
            end(entry)

    return wrapper


def _around_coroutine(bracket: _Bracket, function: Callable[..., Any]) -> Callable[..., Any]:
    begin, subject, end = bracket

    async def wrapper(*arguments: Any, **keywords: Any) -> Any:
        if _native.would_record_on_thread():
            return await _on_own_row(function, _call_on_row(bracket, function, arguments, keywords))
        entry = begin(subject)
        try:
            return await function(*arguments, **keywords)
        finally:
            end(entry)

    return wrapper


async def _call_on_row(bracket: _Bracket, function: Callable[..., Any], arguments: Any, keywords: Any) -> Any:
    entry = bracket.begin(bracket.subject)
    try:
        return await function(*arguments, **keywords)
    finally:
        bracket.end(entry)


@types.coroutine
def _on_own_row(function: Callable[..., Any], coroutine: Any) -> Generator[Any, Any, Any]:
    """For a coroutine that is in no asyncio task, as under Trio. On its thread's row it would overlap others."""
    row = _native.new_row(str(getattr(function, "__qualname__", "coroutine")))
    steps = _around_steps(_Bracket(_native.switch_row, row, _native.switch_row), lambda: coroutine)
    return (yield from steps())


def _around_steps(bracket: _Bracket, function: Callable[..., Any]) -> Callable[..., Any]:
    """The region is open only while the generator runs, or it would overlap its consumer's regions."""
    begin, subject, end = bracket

    def wrapper(*arguments: Any, **keywords: Any) -> Generator[Any, Any, Any]:
        generator = function(*arguments, **keywords)
        step, given = generator.send, None
        while True:
            entry = begin(subject)
            try:
                item = [step(given)]
            except StopIteration as stop:
                return stop.value
            finally:
                given = None
                end(entry)
            try:
                # Out of a list, so that we do not keep it alive.
                step, given = generator.send, (yield item.pop())
            except BaseException as error:  # GeneratorExit too
                step, given = generator.throw, error

    return wrapper


def _around_async_steps(bracket: _Bracket, function: Callable[..., Any]) -> Callable[..., Any]:
    begin, subject, end = bracket

    async def wrapper(*arguments: Any, **keywords: Any) -> AsyncGenerator[Any, Any]:
        generator = function(*arguments, **keywords)
        step = _first_step(generator)
        while True:
            entry = begin(subject)
            try:
                item = [await step]
            except StopAsyncIteration:
                return
            finally:
                end(entry)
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
