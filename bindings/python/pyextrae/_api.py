"""What every flavour of pyextrae offers. Importing it starts tracing, if the environment asks for that."""

from collections.abc import Iterable

from extrae import _children, _native

from . import _functions

__all__ = ["event", "eventandcounters", "nevent", "neventandcounters", "restart", "shutdown"]


def event(type: int, value: int) -> None:
    _native.event(type, value)


def _paired(types: Iterable[int], values: Iterable[int]) -> tuple[tuple[int, ...], tuple[int, ...]]:
    all_types, all_values = tuple(types), tuple(values)
    count = min(len(all_types), len(all_values))
    return all_types[:count], all_values[:count]


def nevent(types: Iterable[int], values: Iterable[int]) -> None:
    """Events with one timestamp. The longer list is cut to the shorter."""
    _native.events_at(None, *_paired(types, values))


def eventandcounters(type: int, value: int) -> None:
    _native.events_and_counters_at(None, (type,), (value,))


def neventandcounters(types: Iterable[int], values: Iterable[int]) -> None:
    _native.events_and_counters_at(None, *_paired(types, values))


shutdown = _native.pause
restart = _native.resume

_was_started = _native.is_started()
_native.hold_until_exit()
if _native.is_started():
    _children.follow(is_new_run=not _was_started)
    _functions.trace_listed()
