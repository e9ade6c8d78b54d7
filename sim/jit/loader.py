"""Load a program's machine code, compiling it at first need, and call it without the GIL."""

import ctypes
import pickle
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numba
import numpy as np

from evenhand.sim.base.cache import cache_root, cached
from evenhand.sim.base.digests import digest
from evenhand.sim.jit import codegen
from evenhand.sim.jit.annotations import signature_of
from evenhand.sim.jit.fingerprint import machine_code_digest
from evenhand.sim.jit.linking import AnyFunction, Program
from evenhand.sim.jit.records import Layout

# The status codes of numba's calling convention for returning a result and for returning None.
_RETURNED = (0, -2)


@dataclass(frozen=True, eq=False)
class Unit:
    """Functions that are compiled together. They call into the units that it `needs`."""

    name: str
    exports: tuple[AnyFunction, ...]
    needs: tuple["Unit", ...] = ()

    @property
    def imports(self) -> list[AnyFunction]:
        return [function for unit in self.needs for function in unit.exports]


class CompiledCodeError(Exception):
    """Compiled code raised an error. It has the message, but no line."""


class _ExceptionInfo(ctypes.Structure):
    _fields_ = (("pickled", ctypes.c_void_p), ("size", ctypes.c_int32))


def _words(kind: Any, value: Any) -> Iterator[int]:
    """The machine words by which numba's calling convention passes a value."""
    if isinstance(kind, numba.types.Record):
        # Given a record that is part of an array, `asarray` makes a view and not a copy.
        assert value.itemsize == kind.size and value.base is not None
        yield np.asarray(value).ctypes.data
    elif isinstance(kind, numba.types.Array):
        assert value.flags.c_contiguous and value.ndim == kind.ndim
        yield from (0, 0)  # it has no reference count, and no Python object behind it
        yield from (value.size, value.itemsize, value.ctypes.data, *value.shape, *value.strides)
    elif isinstance(kind, numba.types.BaseTuple):
        for member in zip(kind, value, strict=True):
            yield from _words(*member)
    else:
        yield int(value)


def _call(native: Callable[..., int], signature: Any, *arguments: Any) -> int:
    result, raised = ctypes.c_int64(), ctypes.POINTER(_ExceptionInfo)()
    words = [word for pair in zip(signature.args, arguments, strict=True) for word in _words(*pair)]
    status = native(ctypes.byref(result), ctypes.byref(raised), *map(ctypes.c_int64, words))
    if status in _RETURNED:
        return result.value
    if not raised:
        raise CompiledCodeError
    _, message, *_ = pickle.loads(ctypes.string_at(raised[0].pickled, raised[0].size))
    raise CompiledCodeError(*message or ())


class Loader:
    """The machine code of one program. `name` is its folder in the cache.

    `layouts` has those that annotations name. The code stays in memory only as long as this does.
    """

    def __init__(self, name: str, program: Program, layouts: Mapping[str, Layout]) -> None:
        self._name, self._program, self._layouts = name, program, layouts
        self._lock = threading.RLock()
        self._loaded: dict[Unit, codegen.LoadedCode] = {}
        self._entry_points: dict[AnyFunction, Callable[..., int]] = {}

    def _signatures(self, functions: Iterable[AnyFunction]) -> codegen.Signatures:
        return {function: signature_of(function, self._layouts) for function in functions}

    def cache_file(self, unit: Unit) -> Path:
        """A unit's file, named by a digest of its inputs. numba's cache misses edited callees."""
        tools = sys.implementation.cache_tag, numba.__version__, numba.config.BOUNDSCHECK
        processor = codegen.code_generator().magic_tuple()
        source = machine_code_digest(self._program, list(unit.exports), frozenset(unit.imports))
        signatures = list(self._signatures([*unit.exports, *unit.imports]).values())
        key = digest(tools, processor, source, signatures)
        return cache_root() / self._name / f"{unit.name}-{key}.code"

    def compile(self, unit: Unit) -> bytes:
        """A unit's machine code, cached. Units are independent here, so can compile in parallel."""
        exports, imports = self._signatures(unit.exports), self._signatures(unit.imports)
        make = partial(codegen.machine_code, self._program, exports, imports)
        return cached(self.cache_file(unit), make)

    def address_of(self, unit: Unit, function: AnyFunction) -> int:
        if unit not in self._loaded:  # a thread that only calls must not wait for one that compiles
            self._load(unit)
        return self._loaded[unit].address_of(function)

    def _load(self, unit: Unit) -> None:
        with self._lock:
            if unit not in self._loaded:
                # Its own code first, since another process may be compiling what it needs.
                code = self.compile(unit)
                imports = {f: self.address_of(each, f) for each in unit.needs for f in each.exports}
                self._loaded[unit] = codegen.LoadedCode(code, imports)

    def entry_point(self, unit: Unit, function: AnyFunction) -> Callable[..., int]:
        """One of the unit's exports, for Python to call."""
        if function not in self._entry_points:
            native = ctypes.CFUNCTYPE(ctypes.c_int32)(self.address_of(unit, function))
            signature = signature_of(function, self._layouts)
            self._entry_points[function] = partial(_call, native, signature)
        return self._entry_points[function]
