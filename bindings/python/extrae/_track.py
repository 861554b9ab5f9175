"""Rows with the caller's times."""

from typing import Any, Literal, SupportsFloat, SupportsIndex

from . import _native
from ._native import Region
from ._records import Counter
from ._values import BY_NAME, take

_NOW = 0
_CLOCKS = {"monotonic": 1, "wall": 2}


class Track:
    """A row that belongs to no thread, for what happened elsewhere or earlier. Any thread may write to it.

    Times are from time.monotonic_ns(), or for clock="wall" from time.time_ns(). They may come in any order, and lie
    up to a year from the run. A time that is left out is now.
    """

    def __init__(self, name: str, clock: Literal["monotonic", "wall"] = "monotonic") -> None:
        if clock not in _CLOCKS:
            raise ValueError(f"the clock must be 'monotonic' or 'wall', not {clock!r}")
        self._clock = _CLOCKS[clock]
        self._name = name
        self._epoch = _native.epoch()
        self._track = _native.define_track(name)
        self._open: dict[int, int] = {}  # recorded beginnings less ends, by region

    def _named(self) -> int:
        """A bounded recording may drop the name with the records of its time."""
        if (epoch := _native.epoch()) != self._epoch:
            _native.name_track(self._track, self._name)
            self._epoch = epoch
        return self._track

    def _at(self, time_ns: int | None) -> tuple[int, int, int]:
        return (self._named(), 0, _NOW) if time_ns is None else (self._named(), time_ns, self._clock)

    def span(
        self, region: Region = BY_NAME, begin_ns: int = BY_NAME, end_ns: int = BY_NAME, /, **attributes: object
    ) -> None:
        """A whole region. Spans nest rightly in whatever order they are recorded, so prefer this to separate ends."""
        region = take("region", region, attributes)
        begin_ns, end_ns = take("begin_ns", begin_ns, attributes), take("end_ns", end_ns, attributes)
        _native.span_at((self._named(), begin_ns, self._clock), region, end_ns, attributes)

    def enter(self, region: Region = BY_NAME, time_ns: int | None = None, /, **attributes: Any) -> None:
        region = take("region", region, attributes)
        place = self._at(attributes.pop("time_ns", None) if time_ns is None else time_ns)
        _native.enter_at(place, region, attributes, self._open)

    def leave(self, region: Region, time_ns: int | None = None) -> None:
        """It is recorded even during a pause."""
        _native.leave_at(self._at(time_ns), region, self._open)

    def event(self, type: SupportsIndex, value: SupportsIndex, time_ns: int | None = None) -> None:
        _native.event_at(self._at(time_ns), type, value)

    def set(self, counter: Counter, value: SupportsFloat, time_ns: int | None = None) -> None:
        if not isinstance(counter, Counter):
            raise TypeError(f"expected a Counter, not {type(counter)!r}")
        _native.count_at(self._at(time_ns), counter.number, value)

    def mark(self, text: str = BY_NAME, time_ns: int | None = None, /, **attributes: Any) -> None:
        text = take("text", text, attributes)
        _native.mark_at(self._at(attributes.pop("time_ns", None) if time_ns is None else time_ns), text, attributes)

    def send(self, partner: int | None, tag: int = 0, size: int = 0, id: int = 0, time_ns: int | None = None) -> None:
        _native.send_at(self._at(time_ns), partner, tag, size, id)

    def receive(
        self, partner: int | None, tag: int = 0, size: int = 0, id: int = 0, time_ns: int | None = None
    ) -> None:
        _native.receive_at(self._at(time_ns), partner, tag, size, id)

    def begin_flow(self, time_ns: int | None = None) -> int:
        """A flow may end on a thread or on any track."""
        return _native.begin_flow_at(self._at(time_ns))

    def end_flow(self, flow: int, time_ns: int | None = None) -> None:
        _native.end_flow_at(self._at(time_ns), flow)
