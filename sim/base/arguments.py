"""Check a public function's arguments against its annotations, to give clear type errors."""

import inspect
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, wraps
from numbers import Number
from types import NoneType, UnionType
from typing import Any, ParamSpec, TypeVar, Union, get_args, get_origin, get_type_hints

import numpy as np

from evenhand.sim.base.errors import InputError, quoted

Parameters = ParamSpec("Parameters")
Value = TypeVar("Value")

# Python refuses to print a huge number.
_MOST_DIGITS = 500
_WORDS: dict[object, str] = {
    bool: "True or False",
    int: "a number",
    float: "a number",
    str: "text",
    os.PathLike: "a path",
    Mapping: "a dict with text for keys",
    Iterable: "a list of those",
    Sequence: "a list of those",
    NoneType: "",
}


def _plain(value: object) -> object:
    """Arrays, generators and the like become lists, and NumPy's scalars Python's own."""
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping | range):
        return [each.item() if isinstance(each, np.generic) else each for each in value]
    return value


def _choices(hint: Any) -> tuple[Any, ...]:
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


def _fits(value: object, hint: Any) -> bool:
    kind, inner = get_origin(hint) or hint, get_args(hint)
    if kind in (Union, UnionType):
        return any(_fits(value, choice) for choice in inner)
    if kind in (Iterable, Sequence):
        # A range can be too long to walk, and is all of one type.
        each = value[:1] if isinstance(value, range) else value
        return isinstance(each, list | range) and all(_fits(one, inner[0]) for one in each)
    if kind is Mapping:
        return isinstance(value, Mapping) and all(
            _fits(key, inner[0]) and _fits(_plain(one), inner[1]) for key, one in value.items()
        )
    if kind is bool:
        return value is None or (isinstance(value, int) and value in (0, 1))
    if kind in (int, float):  # whether it is whole is for the option's own reader to say
        return isinstance(value, Number) and not isinstance(value, bool)
    return kind is Any or isinstance(value, kind)


def _check(name: str, value: object, hint: Any) -> Any:
    plain = _plain(value)
    if not _fits(plain, hint):
        kinds = (get_origin(choice) or choice for choice in _choices(hint))
        *most, last = filter(None, dict.fromkeys(_WORDS.get(k, f"a {k.__name__}") for k in kinds))
        wanted = f"{', '.join(most)} or {last}" if most else last
        given = repr(value) if isinstance(value, bool) else quoted(value)
        raise InputError(f"{name}: must be {wanted}, not {given}")
    if any(isinstance(each, str | os.PathLike) and "\0" in str(each) for each in _each(plain)):
        raise InputError(f"{name}: holds a NUL character")
    if any(isinstance(each, int) and abs(each) >= 10**_MOST_DIGITS for each in _each(plain)):
        raise InputError(f"{name}: has more than the limit of {_MOST_DIGITS} digits")
    return plain


def _each(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def check_types(function: Callable[Parameters, Value]) -> Callable[Parameters, Value]:
    """Make a function check its arguments' types. List-like arguments reach it as lists."""
    signature = inspect.signature(function)
    hints = cache(lambda: get_type_hints(function))

    @wraps(function)
    def checked(*arguments: Parameters.args, **options: Parameters.kwargs) -> Value:
        call = signature.bind(*arguments, **options)
        for name, value in call.arguments.items():
            hint = hints().get(name, Any)
            if signature.parameters[name].kind is inspect.Parameter.VAR_POSITIONAL:
                call.arguments[name] = tuple(_check(name, each, hint) for each in value)
            elif hint is not Any:
                call.arguments[name] = _check(name, value, hint)
        return function(*call.args, **call.kwargs)

    return checked
