"""Events, counters, marks and arrows on the calling thread or task."""

import enum
import operator
import zlib
from collections.abc import Mapping
from typing import Generic, SupportsFloat, SupportsIndex, TypeVar

from . import _native
from ._values import BY_NAME, take

E = TypeVar("E", bound=enum.Enum)
_FIRST_NAMED_TYPE = 1_000_000_000

# As the partner at both ends of a message: only tag and id have to agree.
ANY_PARTNER = 0xFFFF_FFFE


class EventType:
    """A type of event, whose values may have labels. Without a number it gets one that follows from its name."""

    def __init__(self, name: str, labels: Mapping[int, str] | None = None, *, number: int | None = None) -> None:
        if number is None:
            number = _native.define_type(name)
        else:
            _native.name_type(number, name)
        self.number = number
        for value, text in dict(labels or {}).items():
            self.label(value, text)

    def __index__(self) -> int:
        return operator.index(self.number)

    def label(self, value: int, text: str) -> "EventType":
        _native.name_value(self.number, value, text)
        return self

    def set(self, value: SupportsIndex) -> None:
        """From now on it has this value."""
        _native.event(self.number, value)

    def end(self) -> None:
        _native.event(self.number, 0)


class EnumType(Generic[E]):
    """A type whose values are an enum's members. A member's value in the trace is its position, from 1."""

    def __init__(self, members: type[E], name: str | None = None, *, number: int | None = None) -> None:
        if not isinstance(members, enum.EnumMeta):
            raise TypeError(f"expected a subclass of enum.Enum, not {members!r}")
        self._members = members
        # Unlike iteration, __members__ has a Flag's named combinations; it also has aliases.
        distinct = dict.fromkeys(members.__members__.values())
        self._values = {member: value for value, member in enumerate(distinct, 1)}
        labels = {0: "End"} | {value: member.name for member, value in self._values.items()}
        if name is None and number is None:
            # From the full name, since many enums are called State. A spawned child renames the main module.
            full_name = f"{members.__module__.replace('__mp_main__', '__main__')}.{members.__qualname__}"
            number = _FIRST_NAMED_TYPE + zlib.crc32(full_name.encode(errors="replace")) % _FIRST_NAMED_TYPE
            number = _native.define_type_as(number, full_name, members.__name__)
        self.number = EventType(members.__name__ if name is None else name, labels, number=number).number

    def __index__(self) -> int:
        return operator.index(self.number)

    def value_of(self, member: E | None) -> int:
        if member is None:
            return 0
        if not isinstance(member, self._members) or member not in self._values:
            raise TypeError(f"expected a named member of {self._members.__name__}, not {member!r}")
        return self._values[member]

    def set(self, member: E | None) -> None:
        """From now on it has this value. None ends it."""
        _native.event(self.number, self.value_of(member))

    def end(self) -> None:
        _native.event(self.number, 0)


class Counter:
    """A quantity, which viewers draw as a graph."""

    def __init__(self, name: str, unit: str = "") -> None:
        self.number = _native.define_counter(name, unit)

    def __index__(self) -> int:
        return self.number

    def set(self, value: SupportsFloat) -> None:
        """An int is stored exactly, and anything else as a float."""
        _native.count_at(None, self.number, value)


def events(*pairs: tuple[SupportsIndex, SupportsIndex]) -> None:
    """Several (type, value) pairs with one timestamp."""
    _native.events_at(None, tuple(kind for kind, _ in pairs), tuple(value for _, value in pairs))


def mark(text: str = BY_NAME, /, **attributes: object) -> None:
    """A moment with a text."""
    _native.mark_at(None, take("text", text, attributes) if text is BY_NAME else text, attributes)


def send(partner: int | None, tag: int = 0, size: int = 0, id: int = 0) -> None:
    """The start of an arrow to a task id, or with None to this process. Ends pair when tasks, tag and id agree."""
    _native.send_at(None, partner, tag, size, id)


def receive(partner: int | None, tag: int = 0, size: int = 0, id: int = 0) -> None:
    """The other end of send()."""
    _native.receive_at(None, partner, tag, size, id)


def begin_flow() -> int:
    """The start of an arrow within this process. Give the result to end_flow() once."""
    return _native.begin_flow_at(None)


def end_flow(flow: int) -> None:
    _native.end_flow_at(None, flow)
