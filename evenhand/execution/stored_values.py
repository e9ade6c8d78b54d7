"""Values as bytes and back. Unlike a pickle, what is read back can run no code.

It takes None, numbers, text, bytes, paths, ranges, lists, tuples, dicts, NumPy arrays, polars
frames and rules, and evenhand's own named tuples and dataclasses of those.
"""

import io
import os
import sys
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from numbers import Number
from pathlib import Path
from typing import Any

import msgpack
import numpy as np
import polars as pl

from evenhand.sim.registry import stored_game
from evenhand.sim.rules.ruleset import Rules, load_complete, stored_form

# File names need not be valid Unicode.
_TEXT_ERRORS = "surrogatepass"
# What subclasses and the like are stored as.
_PLAIN: dict[type, Any] = {Mapping: dict, list: list, float: float, str: str, Number: str}


def _array_bytes(array: Any) -> bytes:
    np.save(file := io.BytesIO(), array, allow_pickle=False)
    return file.getvalue()


def _array(data: bytes) -> Any:
    return np.load(io.BytesIO(data), allow_pickle=False)


def _record(module: str, name: str, values: Any) -> Any:
    """Nothing is imported, and no constructor is called."""
    kind = vars(sys.modules[module])[name] if module.startswith("evenhand.") else None
    if isinstance(kind, type) and issubclass(kind, tuple):
        return tuple.__new__(kind, values)
    if not (isinstance(kind, type) and is_dataclass(kind)):
        raise ValueError(f"{name} is not a record")
    record = object.__new__(kind)
    for field in fields(kind):
        object.__setattr__(record, field.name, values[field.name])
    return record


def _rules(game: str, tree: dict[str, Any], passed_over: tuple[str, ...]) -> Rules:
    return load_complete(stored_game(game), tree, passed_over)


def _fields(record: Any) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in fields(record)}


_BUILDERS: dict[str, Callable[..., Any]] = {
    "array": _array,
    "scalar": lambda data: _array(data)[()],
    "frame": pl.read_ipc_stream,
    "rules": _rules,
    "path": Path,
    "range": range,
    "int": int,
    "tuple": lambda *values: values,
    "record": _record,
}


def _parts(value: Any) -> list[Any] | None:
    """A builder's name, and its arguments."""
    kind = type(value)
    ours = kind.__module__.startswith("evenhand.")
    match value:
        case np.ndarray():
            return ["array", _array_bytes(value)]
        case np.generic():
            return ["scalar", _array_bytes(value)]
        case pl.DataFrame():
            return ["frame", value.write_ipc_stream(None).getvalue()]
        case Rules():
            return ["rules", value.game, stored_form(value), value._file_notices]
        case os.PathLike():
            return ["path", os.fspath(value)]
        case range():
            return ["range", value.start, value.stop, value.step]
        case int():  # too large for msgpack, or of a subclass
            return ["int", str(int(value))]
        case tuple():
            return (
                ["record", kind.__module__, kind.__name__, [*value]] if ours else ["tuple", *value]
            )
    if ours and is_dataclass(value):
        return ["record", kind.__module__, kind.__name__, _fields(value)]
    return None


def _simpler(value: Any) -> Any:
    if parts := _parts(value):
        return msgpack.ExtType(0, encode(parts))
    for kind, plain in _PLAIN.items():
        if isinstance(value, kind):
            return plain(value)
    raise TypeError(f"a checkpoint cannot hold a {type(value).__name__}")


def _build(_code: int, data: bytes) -> Any:
    name, *arguments = decode(data)
    return _BUILDERS[name](*arguments)


def encode(value: object) -> bytes:
    return bytes(
        msgpack.packb(value, default=_simpler, strict_types=True, unicode_errors=_TEXT_ERRORS)
    )


def decode(data: bytes) -> Any:
    return msgpack.unpackb(data, ext_hook=_build, strict_map_key=False, unicode_errors=_TEXT_ERRORS)
