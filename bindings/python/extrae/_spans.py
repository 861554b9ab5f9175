"""Calls that overlap freely, and the work that is done for them."""

import contextvars
import functools
from typing import Any

from . import _native
from ._native import Region


class Span:
    """A call that may overlap others and end on any thread, such as a request. span() begins one.

    `with span:` works for it and then ends it. One that never ends is counted, but has no duration.
    """

    __slots__ = ("__weakref__", "_blocks", "_handle", "_open", "_works_for")

    def __init__(self, _handle: int = 0, _parent: "Span | None" = None, /) -> None:
        self._handle = _handle
        self._open = [_handle] if _handle else []  # pop() lets only one thread end it
        # What is done for a span that is not recorded belongs to the span around it.
        self._works_for: list[int] = self._open if _handle or _parent is None else _parent._works_for
        self._blocks: list[Work] = []

    def attribute(self, key: str, value: object, /) -> "Span":
        """It does nothing once the span has ended."""
        _native.span_attribute(self._handle if self._open else 0, key, value)
        return self

    def end(self) -> None:
        """Only the first call counts."""
        if self._open:
            try:
                handle = self._open.pop()
            except IndexError:
                return
            _native.end_span(handle)

    def enter(self) -> "Work":
        """For `with`: the block works for the span, and so do the tasks that it creates."""
        return Work(self)

    def __enter__(self) -> "Span":
        work = Work(self)
        self._blocks.append(work)
        return work.__enter__()

    def __exit__(self, *_: object) -> None:
        try:
            self._blocks.pop().__exit__()
        finally:
            self.end()

    async def __aenter__(self) -> "Span":
        return self.__enter__()

    async def __aexit__(self, *_: object) -> None:
        self.__exit__()

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy records nothing: the handle means nothing in another process, and a span ends once."""
        return Span, ()


class Work:
    """One block that works for a span. The extension reads `works_for`, and calls attribute()."""

    __slots__ = ("_call", "_outer", "_was_left_out_of_turn", "span")

    def __init__(self, span: Span) -> None:
        self.span = span

    @property
    def works_for(self) -> int:
        """0 once the span has ended: a task that it started may go on to serve others."""
        return sum(self.span._works_for)

    def attribute(self, key: str, value: object) -> None:
        self.span.attribute(key, value)

    def __enter__(self) -> Span:
        self._was_left_out_of_turn = False
        self._outer: Work | None = _current.get()
        self._call = _native.begin_work(self.works_for)
        _current.set(self)
        return self.span

    def __exit__(self, *_: object) -> None:
        _native.end_call(self._call)
        # A generator may leave in another context or out of turn, where a token's reset would raise or be wrong.
        if _current.get() is not self:
            self._was_left_out_of_turn = True
            return
        # Tasks that inherited this block must not keep all those before it alive.
        outer, self._outer = self._outer, None
        while outer is not None and outer._was_left_out_of_turn:
            outer = outer._outer
        _current.set(outer)


_current = contextvars.ContextVar[Work | None]("extrae.span", default=None)
_region_named = functools.lru_cache(maxsize=256)(Region)
NO_SPAN = Span()


def span(name: str | Region, /, **attributes: object) -> Span:
    """Begins a span. If the code works for another, the new one is a part of that."""
    outer = _current.get()
    parent = 0 if outer is None else outer.works_for
    handle = _native.begin_span(name if isinstance(name, Region) else _region_named(name), parent, attributes)
    if handle:
        _native.follow_work(_current.get)
    return Span(handle, None if outer is None else outer.span)


def current_span() -> Span:
    """The span that the code works for, or else one that records nothing."""
    work = _current.get()
    return NO_SPAN if work is None else work.span
