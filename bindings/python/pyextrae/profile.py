"""Counts the calls of Python functions, to help choose which to list. It prints a table on stderr at exit."""

import atexit
import sys
import threading
from collections import Counter
from types import CodeType, FrameType

__all__ = ["pyEx_profile_pause", "pyEx_profile_restart"]

# By thread, since adding to a shared count could lose calls.
_calls: dict[int, Counter[tuple[str, CodeType]]] = {}
_is_counting = True


def pyEx_profile_pause() -> None:
    global _is_counting
    _is_counting = False


def pyEx_profile_restart() -> None:
    global _is_counting
    _is_counting = True


def _count(frame: FrameType, what: str, _argument: object) -> None:
    if what == "call" and _is_counting and frame.f_globals is not globals():
        thread = threading.get_ident()
        if thread not in _calls:
            _calls[thread] = Counter()
        # Code objects of different files may be equal.
        _calls[thread][frame.f_code.co_filename, frame.f_code] += 1


def _report() -> None:
    pyEx_profile_pause()
    total: Counter[tuple[str, CodeType]] = sum(list(_calls.values()), Counter())
    print(f"{'Calls':>10}  Function", file=sys.stderr)
    for (file, code), count in total.most_common():
        print(f"{count:>10}  {code.co_name}  {file}:{code.co_firstlineno}", file=sys.stderr)


atexit.register(_report)
threading.setprofile(_count)
sys.setprofile(_count)
