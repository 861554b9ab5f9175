"""Wrappers with the very parameters of the function that they wrap.

Passing `*arguments, **keywords` on builds a tuple and a dict, which costs more than recording the call.
"""

import functools
import inspect
import keyword
from collections.abc import Callable
from types import CodeType, FunctionType
from typing import Any

from ._native import Region, begin_call, end_call

_PREFIX = "_extrae_"
_SOURCE = """
def make(_extrae_function, _extrae_region, _extrae_begin, _extrae_end):
    def wrapper({parameters}):
        _extrae_call = _extrae_begin(_extrae_region)
        if _extrae_call is None:
            return _extrae_function({arguments})
        try:
            return _extrae_function({arguments})
        finally:
            _extrae_end(_extrae_call)
    return wrapper
"""


def wrap(region: Region, function: Callable[..., Any]) -> Callable[..., Any] | None:
    """None if its parameters are not known, or cannot be written down."""
    if type(function) is not FunctionType:
        return None
    maker = _maker_for(function.__code__)
    if maker is None:
        return None
    # Frameworks look up annotations that are strings in a function's globals.
    wrapper: FunctionType = FunctionType(maker, function.__globals__)(function, region, begin_call, end_call)
    # From 3.13 on, calls of a function are slower once these have been set.
    if function.__defaults__:
        wrapper.__defaults__ = function.__defaults__
    if function.__kwdefaults__:
        wrapper.__kwdefaults__ = function.__kwdefaults__
    return wrapper


# Each function gets code of its own, since the interpreter adapts code to the function that it calls.
@functools.lru_cache(maxsize=256)
def _maker_for(code: CodeType) -> CodeType | None:
    names = inspect.getargs(code)
    positional, keywords = names.args[: code.co_argcount], names.args[code.co_argcount :]
    every_name = [*names.args, *filter(None, (names.varargs, names.varkw))]
    if any(not name.isidentifier() or keyword.iskeyword(name) or name.startswith(_PREFIX) for name in every_name):
        return None
    star = [f"*{names.varargs}"] if names.varargs else []
    stars = [f"**{names.varkw}"] if names.varkw else []
    parameters = [*positional, *(star or (["*"] if keywords else [])), *keywords, *stars]
    if code.co_posonlyargcount:
        parameters.insert(code.co_posonlyargcount, "/")
    arguments = [*positional, *star, *(f"{name}={name}" for name in keywords), *stars]
    source = _SOURCE.format(parameters=", ".join(parameters), arguments=", ".join(arguments))
    return next(each for each in compile(source, "<extrae>", "exec").co_consts if isinstance(each, CodeType))
