"""Records for uncompiled code, which reads and writes them as compiled code does: `state.turn`.

Numbers come out as Python's own, since numpy's narrow types would wrap where compiled code widens.
"""

from collections.abc import Iterator
from typing import Any

import numba
import numpy as np

from evenhand.sim.base.errors import unknown

_WORD = 1 << 64


def is_jit_disabled() -> bool:
    """Whether the user has set NUMBA_DISABLE_JIT, to debug their code."""
    return bool(numba.config.DISABLE_JIT)


def proxy(value: Any) -> Any:
    """Wrap a record, an array, or a tuple of them. Random keys stay numpy's uint64."""
    if type(value) is np.int64:  # by far the most common
        return int(value)
    if isinstance(value, np.void):
        return RecordProxy(value)
    if isinstance(value, np.ndarray):
        return value.view(ArrayProxy)
    if isinstance(value, tuple):
        return tuple.__new__(type(value), map(proxy, value))
    is_plain = isinstance(value, np.generic) and not isinstance(value, np.uint64)
    return value.item() if is_plain else value


def whole_number(value: Any) -> Any:
    """Return a value for an integer field, but refuse what numpy would silently truncate."""
    is_real = isinstance(value, float | np.floating)
    if isinstance(value, str | None) or (is_real and not value.is_integer()):
        raise TypeError(f"this holds a whole number, not {value!r}; to keep one, divide with //")
    return int(value) if is_real else value


def _stored(value: Any, kind: np.dtype[Any]) -> Any:
    if isinstance(value, RecordProxy):
        return value._record
    if kind.base.kind in "iu" and type(value) is not int:
        value = whole_number(value)
    if kind.kind in "iu" and isinstance(value, int):
        return np.uint64(value % _WORD).astype(kind)
    return value


class RecordProxy:
    def __init__(self, record: Any) -> None:
        vars(self)["_record"] = record

    def _field(self, name: str) -> np.dtype[Any]:
        fields = self._record.dtype.fields
        if name not in fields:
            raise AttributeError(unknown("field", name, [f for f in fields if f[0] != "_"]))
        kind: np.dtype[Any] = fields[name][0]
        return kind

    def __getattr__(self, name: str) -> Any:
        kind, value = self._field(name), proxy(self._record[name])
        if kind.kind == "V":  # a view, which stays up to date
            vars(self)[name] = value
        return value

    def __setattr__(self, name: str, value: Any) -> None:
        kind = self._field(name)
        if kind.shape and not isinstance(value, np.ndarray):
            raise TypeError(f"{name} is a list, so set one place, as in {name}[0], or {name}[:]")
        self._record[name] = _stored(value, kind)

    def __repr__(self) -> str:
        names = (name for name in self._record.dtype.names if name[0] != "_")
        return f"({', '.join(f'{name}={getattr(self, name)!r}' for name in names)})"


class ArrayProxy(np.ndarray):
    def __getitem__(self, place: Any) -> Any:
        return proxy(self.view(np.ndarray)[place])

    def __setitem__(self, place: Any, value: Any) -> None:
        self.view(np.ndarray)[place] = _stored(value, self.dtype)

    def __iter__(self) -> Iterator[Any]:
        return map(proxy, self.view(np.ndarray))

    def __array_wrap__(self, result: Any, _context: Any = None, _scalar: bool = False, /) -> Any:
        result = np.asarray(result)
        return result if result.ndim else result.item()

    def __repr__(self) -> str:
        return repr(list(self))

    __str__ = __repr__
