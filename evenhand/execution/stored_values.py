"""Values as bytes and back. Unlike a pickle, what is read back can run no code.

It takes None, numbers, text, bytes, paths, ranges, lists, tuples, dicts, NumPy arrays, polars
frames and rules, and evenhand's own named tuples and dataclasses of those. The bytes are a line of
JSON, in which each list is a kind of value and its parts, and then the binary data.
"""

import io
import json
import os
import sys
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from numbers import Number
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from evenhand.sim.registry import stored_game
from evenhand.sim.rules.ruleset import Rules, load_complete, stored_form


def _array_bytes(array: Any) -> bytes:
    np.save(file := io.BytesIO(), array, allow_pickle=False)
    return file.getvalue()


def _array(data: bytes) -> Any:
    return np.load(io.BytesIO(data), allow_pickle=False)


def _record(module: str, name: str, *values: Any) -> Any:
    """Rebuild one of our named tuples or dataclasses, with no import and no constructor call."""
    kind = vars(sys.modules[module])[name] if module.startswith("evenhand.") else None
    if isinstance(kind, type) and issubclass(kind, tuple):
        return tuple.__new__(kind, values)
    if not (isinstance(kind, type) and is_dataclass(kind)):
        raise ValueError(f"{name} is not a record")
    record = object.__new__(kind)
    for field, value in zip(fields(kind), values, strict=True):
        object.__setattr__(record, field.name, value)
    return record


_BUILDERS: dict[str, Callable[..., Any]] = {
    "array": _array,
    "scalar": lambda data: _array(data)[()],
    "frame": pl.read_ipc_stream,
    "rules": lambda game, tree, notices: load_complete(stored_game(game), tree, notices),
    "path": Path,
    "range": range,
    "list": lambda *values: list(values),
    "tuple": lambda *values: values,
    "dict": lambda *pairs: dict(pairs),
    "record": _record,
}


def _parts(value: Any) -> list[Any]:
    """A builder's name, and its arguments."""
    kind = type(value)
    is_ours = kind.__module__.startswith("evenhand.")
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
        case list():
            return ["list", *value]
        case tuple() if is_ours:
            return ["record", kind.__module__, kind.__name__, *value]
        case tuple():
            return ["tuple", *value]
        case Mapping():
            return ["dict", *value.items()]
    if is_ours and is_dataclass(value):
        values = [getattr(value, field.name) for field in fields(value)]
        return ["record", kind.__module__, kind.__name__, *values]
    raise TypeError(f"a checkpoint cannot hold a {kind.__name__}")


def encode(value: object) -> bytes:
    binary = io.BytesIO()

    def as_json(part: object) -> object:
        if isinstance(part, bytes):
            return ["bytes", binary.tell(), binary.write(part)]
        if part is None or isinstance(part, int | float | str):
            return part
        if isinstance(part, Number) and not isinstance(part, np.generic):
            return str(part)  # such as a Decimal that was given as an option
        return [as_json(each) for each in _parts(part)]

    return json.dumps(as_json(value)).encode() + b"\n" + binary.getvalue()


def decode(data: bytes) -> Any:
    text, _, binary = data.partition(b"\n")

    def built(part: Any) -> Any:
        match part:
            case ["bytes", start, length]:
                return binary[start : start + length]
            case [kind, *arguments]:
                return _BUILDERS[kind](*map(built, arguments))
        return part

    return built(json.loads(text))
