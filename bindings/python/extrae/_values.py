"""The values of attributes, and the keywords that give them."""

import numbers
import operator
import sys
from typing import Any

from ._native import Region

# The default of a parameter that is positional-only so that its name is free to be a key, but that may still be given
# by that name.
BY_NAME: Any = type("ByName", (), {"__repr__": lambda _: "<required>"})()


def take(name: str, given: Any, keywords: dict[str, Any]) -> Any:
    if given is not BY_NAME:
        return given
    if name not in keywords:
        raise TypeError(f"missing the argument {name!r}")
    return keywords.pop(name)


def make_plain(value: Any) -> int | float | str:
    """The extension calls it for a value that will be recorded, and that is no float, str or int of 64 bits."""
    try:
        numpy = sys.modules.get("numpy")
        if numpy is not None and isinstance(value, numpy.bool_):
            return bool(value)
        # numpy's timedelta64 passes for an Integral, but has no __index__.
        if isinstance(value, numbers.Integral) and hasattr(value, "__index__"):
            number = operator.index(value)
            return number if -(2**63) <= number < 2**63 else int.__repr__(number)
        if isinstance(value, numbers.Real) and not isinstance(value, numbers.Integral):
            return float(value)
        if isinstance(value, bytes | bytearray):
            return value[:8004].decode(errors="backslashreplace")  # a character more than is kept
        return str(value)
    except Exception:
        return f"<{type(value).__qualname__}>"


def restore_region(recipe: tuple[Any, Any], keys: tuple[str, ...], values: tuple[Any, ...]) -> Region:
    """Unpickles one that has attributes."""
    region: Region = recipe[0](*recipe[1])
    return region(**dict(zip(keys, values, strict=True)))
