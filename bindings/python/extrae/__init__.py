"""Records regions, events and counters into traces for Paraver, OTF2 tools and Perfetto.

Nothing is recorded unless the environment asks for it, as with EXTRAE_OUTPUT=run.pftrace, or a Session is open.
An argument of the wrong type raises TypeError. A failure of tracing is reported on stderr, and never raises.
"""

import os as _os

from . import _exit, _native, _rows, _values
from ._decorators import handoff, traced
from ._native import Region, attribute, event, is_recording, pause, region, resume
from ._records import ANY_PARTNER, Counter, EnumType, EventType, begin_flow, end_flow, events, mark, receive, send
from ._session import Session, enable, set_task, snapshot
from ._spans import Span, current_span, span
from ._track import Track

__version__: str = _native.VERSION
__all__ = [
    "ANY_PARTNER",
    "Counter",
    "EnumType",
    "EventType",
    "Region",
    "Session",
    "Span",
    "Track",
    "attribute",
    "begin_flow",
    "current_span",
    "enable",
    "end_flow",
    "event",
    "events",
    "handoff",
    "is_recording",
    "mark",
    "pause",
    "receive",
    "region",
    "resume",
    "send",
    "set_task",
    "snapshot",
    "span",
    "traced",
]

_native.set_row_functions(_rows.name_of_thread, _rows.row_of_task)
_native.set_value_function(_values.make_plain)
_os.register_at_fork(after_in_child=_native.forget_task)
_exit.watch()
if _native.is_started():
    from . import _children

    _children.follow()
    _children.export_run()
