"""Load a game's machine code, compiling it at first need, and call it without the GIL."""

import ctypes
import pickle
import sys
import threading
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import numba
from numba.core import registry
from numba.core.runtime import rtsys

from evenhand.sim import jit
from evenhand.sim.base.cache import cache_root, cached
from evenhand.sim.base.digests import digest
from evenhand.sim.driver.units import Unit, signatures
from evenhand.sim.game import GameSpec
from evenhand.sim.game.faults import compile_error
from evenhand.sim.jit import Layout, linking
from evenhand.sim.jit import codegen as parts
from evenhand.sim.jit.fingerprint import file_digest, machine_code_digest
from evenhand.sim.jit.linking import Generic

_lock = threading.RLock()
_loaded: dict[tuple[GameSpec, Layout, Unit], parts.Loaded] = {}
# What numba's convention returns for a result, and for None.
_RETURNED = (0, -2)


class Fault(Exception):
    """Compiled code raised an error, which knows nothing of where."""


class _Raised(ctypes.Structure):
    _fields_ = (("pickled", ctypes.c_void_p), ("size", ctypes.c_int32))


def path_of(game: GameSpec, rules: Layout, unit: Unit) -> Path:
    """By all that goes into the code. numba's own cache would miss a change in a callee's file."""
    tools = sys.implementation.cache_tag, numba.__version__, numba.config.BOUNDSCHECK
    compiler = [file_digest(str(module.__file__)) for module in (jit, linking, parts)]
    source = machine_code_digest(game.rules.program, list(unit.exports), frozenset(unit.imports))
    kinds = list(signatures(game, rules, [*unit.exports, *unit.imports]).values())
    name = digest(tools, parts.code_generator().magic_tuple(), compiler, source, kinds)
    return cache_root() / game.name / f"{unit.name}-{name}.code"


def code_of(game: GameSpec, rules: Layout, unit: Unit) -> bytes:
    """It needs no other unit's code, so units can be compiled side by side."""
    exports, imports = (signatures(game, rules, each) for each in (unit.exports, unit.imports))
    try:
        make = partial(parts.machine_code, game.rules.program, exports, imports)
        return cached(path_of(game, rules, unit), make)
    except parts.CompileError as error:
        raise compile_error(game, error) from None


def load(game: GameSpec, rules: Layout, unit: Unit) -> parts.Loaded:
    if (game, rules, unit) not in _loaded:
        with _lock:
            if (game, rules, unit) not in _loaded:
                needs = {each: load(game, rules, each) for each in unit.needs}
                imports = {
                    f: own.address_of(f) for each, own in needs.items() for f in each.exports
                }
                code = code_of(game, rules, unit)
                if b"NRT_" in code:  # it allocates
                    rtsys.initialize(registry.cpu_target.target_context)
                _loaded[game, rules, unit] = parts.Loaded(code, imports)
    return _loaded[game, rules, unit]


def _words(kind: Any, value: Any) -> Iterator[int]:
    """A value as numba passes it. A record must be the first of its array."""
    if isinstance(kind, numba.types.Record):
        assert value.itemsize == kind.size
        yield value.base.ctypes.data
    elif isinstance(kind, numba.types.Array):
        assert value.flags.c_contiguous and value.ndim == kind.ndim
        yield from (
            0,
            0,
            value.size,
            value.itemsize,
            value.ctypes.data,
            *value.shape,
            *value.strides,
        )
    elif isinstance(kind, numba.types.BaseTuple):
        for part in zip(kind, value, strict=True):
            yield from _words(*part)
    else:
        yield int(value)


@cache
def entry(game: GameSpec, rules: Layout, unit: Unit, function: Generic) -> Callable[..., int]:
    kinds = signatures(game, rules, [function])[function].args
    native = ctypes.CFUNCTYPE(ctypes.c_int32)(load(game, rules, unit).address_of(function))

    def call(*arguments: Any) -> int:
        result, raised = ctypes.c_int64(), ctypes.POINTER(_Raised)()
        words = [word for pair in zip(kinds, arguments, strict=True) for word in _words(*pair)]
        status = native(ctypes.byref(result), ctypes.byref(raised), *map(ctypes.c_int64, words))
        if status in _RETURNED:
            return result.value
        about = pickle.loads(ctypes.string_at(raised[0].pickled, raised[0].size)) if raised else ()
        raise Fault(*(about[1] or () if about else ()))

    return call
