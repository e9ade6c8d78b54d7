"""What compiling a function would freeze into its machine code, as plain values to digest.

A value is followed through every attribute that the code names, so a constant counts however it is
reached: in a module, a subpackage, an enum or a named tuple.
"""

import sys
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from enum import Enum, EnumMeta
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np

from evenhand.sim.base.digests import digest
from evenhand.sim.jit.annotations import noalias_parameters
from evenhand.sim.jit.decorators import IS_INLINED
from evenhand.sim.jit.intrinsics import MADE_FROM
from evenhand.sim.jit.linking import AnyFunction, Program, names_in, used_globals

LIBRARIES = frozenset({*sys.stdlib_module_names, "numpy", "numba", "llvmlite"})


@cache
def compiler_digest() -> str:
    """A digest of this package's source, which includes every intrinsic."""
    return digest([path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))])


def _code(code: CodeType, doc: str | None = None) -> object:
    """The parts of a code object to digest, without its line numbers or its docstring."""
    constants = (each for each in code.co_consts if each is None or each is not doc)
    return [
        code.co_code,
        code.co_exceptiontable,
        code.co_varnames[: code.co_argcount + code.co_kwonlyargcount],
        code.co_names,
        [_code(each) if isinstance(each, CodeType) else _literal(each) for each in constants],
    ]


def _literal(value: object) -> object:
    return sorted(map(repr, value)) if isinstance(value, set | frozenset) else repr(value)


def _is_compilable(value: object) -> bool:
    try:
        numba.typeof(value)
    except (ValueError, numba.NumbaError):
        return False
    return True


def _package_of(value: Any) -> str:
    if isinstance(value, ModuleType):
        return value.__name__.partition(".")[0]
    return (getattr(value, "__module__", None) or type(value).__module__).partition(".")[0]


@dataclass
class Freezer:
    # A function's stand-in, or None to describe it like any other value.
    alias: Callable[[Any], str | None]
    # Packages whose members are known by name alone.
    libraries: Collection[str] = LIBRARIES
    _inside: set[int] = field(default_factory=set)

    def uses(self, function: FunctionType, code: CodeType, names: Collection[str]) -> object:
        """The globals, defaults and closure that `code` reads. `names` are attributes to follow."""
        cells = [cell.cell_contents for cell in function.__closure__ or ()]
        defaults = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
        shared = used_globals(code, function.__globals__)
        return [
            [self.value(each, names) for each in (*defaults, *cells)],
            sorted((name, self.value(each, names)) for name, each in shared),
        ]

    def value(self, value: Any, names: Collection[str]) -> object:
        if alias := self.alias(value):
            return alias
        if id(value) in self._inside:  # modules can import each other
            return "itself"
        self._inside.add(id(value))
        try:
            return self._parts(value, names)
        finally:
            self._inside.remove(id(value))

    def _parts(self, value: Any, names: Collection[str]) -> object:
        if isinstance(value, np.ndarray | np.generic):
            return [value.dtype.descr, value.shape, value.tobytes()]
        if isinstance(value, Enum):
            return [value.name, self.value(type(value), names)]
        if isinstance(value, tuple):
            return [getattr(value, "_fields", None), [self.value(each, names) for each in value]]
        if not (callable(value) or isinstance(value, ModuleType)):
            return _literal(value) if _is_compilable(value) else type(value).__name__
        if _package_of(value) in self.libraries:
            return getattr(value, "__name__", repr(value))
        if hasattr(value, "targetoptions"):  # a function in one of numba's own wrappers
            return [repr(value.targetoptions), self.value(value.__wrapped__, names)]
        if hasattr(value, MADE_FROM):
            return [value.__qualname__, repr(getattr(value, MADE_FROM))]
        if isinstance(value, FunctionType):
            code = value.__code__
            return [_code(code, value.__doc__), self.uses(value, code, {*names, *names_in(code)})]
        return self._members(value, names)

    def _members(self, value: Any, names: Collection[str]) -> object:
        """The members of a module or a class, as plain values."""
        if isinstance(value, EnumMeta):
            members: Any = value.__members__
            return sorted((name, repr(member.value)) for name, member in members.items())
        if hasattr(value, "_fields"):
            return [value._fields, self.value(tuple(value._field_defaults.values()), names)]
        found = sorted(name for name in names if hasattr(value, name))
        return [(name, self.value(getattr(value, name), names)) for name in found]


def machine_code_digest(
    program: Program, roots: list[AnyFunction], apart: frozenset[AnyFunction]
) -> str:
    """A digest that changes whenever the machine code of `roots` would.

    Of the functions that are compiled `apart`, only the names count.
    """
    order = {program.resolve(root): number for number, root in enumerate(roots)}
    waiting, parts = list(order), []

    def alias(value: Any) -> str | None:
        if isinstance(value, FunctionType) and value in apart:
            return value.__qualname__
        if not program.code_of(own := program.resolve(value), True):
            return None
        if own not in order:
            order[own] = len(order)
            waiting.append(own)
        return f"function {order[own]}"

    freezer = Freezer(alias)
    for function in waiting:
        code = program.code_of(function, True)
        assert code, f"{function} is not marked as compiled"
        if hasattr(function, IS_INLINED):
            options = [getattr(function, IS_INLINED), noalias_parameters(function)]
            uses = freezer.uses(function, code, names_in(code))
        else:  # an author's
            options, uses = [], freezer.uses(function, code, {*program.attributes, *names_in(code)})
        parts.append([_code(code, function.__doc__), options, uses])
    return digest(compiler_digest(), parts)
