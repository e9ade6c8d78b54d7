"""Give one game its own copy of the game-blind code, in which `engine.score` is the game's `score`.

A copy of a function has its own globals, where each function that it calls is a copy too. So the
same source can be compiled for several games, and also run as it is.
"""

import hashlib
import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, EnumMeta
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from evenhand.sim.core.jit import IS_INLINED, MADE_FROM

Generic = Callable[..., Any]

_PACKAGE = __name__.partition(".")[0]


@dataclass(frozen=True, eq=False)
class Program:
    """A game's functions, by the game-blind ones that they stand for."""

    bindings: Mapping[Generic, Generic]
    # For a game whose author marks nothing: the code to run in a function's place, compiled or
    # not. It is None for any function that is not the author's.
    authored: Callable[[Generic, bool], CodeType | None] = lambda _function, _compiled: None

    def code_of(self, value: object, is_compiled: bool) -> CodeType | None:
        """None for all that needs no copy."""
        if not isinstance(value, FunctionType):
            return None
        return value.__code__ if hasattr(value, IS_INLINED) else self.authored(value, is_compiled)

    def resolve(self, value: Any) -> Any:
        return self.bindings.get(value, value) if isinstance(value, FunctionType) else value


@cache
def _names_in(code: CodeType) -> tuple[str, ...]:
    """Globals and attributes alike, since telling them apart is slow."""
    inner = (name for c in code.co_consts if isinstance(c, CodeType) for name in _names_in(c))
    return tuple(dict.fromkeys([*code.co_names, *inner]))


def _used(code: CodeType, namespace: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    return ((name, namespace[name]) for name in _names_in(code) if name in namespace)


def _is_ours(value: object, user: FunctionType) -> bool:
    """Whether it is a module of evenhand's, or of the same game as a function."""
    tops = _PACKAGE, user.__module__.partition(".")[0]
    return isinstance(value, ModuleType) and value.__name__.partition(".")[0] in tops


def _all_used(function: FunctionType, code: CodeType) -> list[tuple[str, Any]]:
    used = list(_used(code, function.__globals__))
    return used + [p for _, m in used if _is_ours(m, function) for p in _used(code, vars(m))]


@dataclass
class Linker:
    """`finish` makes a copy ready to call, given its original. Without it nothing is compiled."""

    program: Program
    finish: Callable[[FunctionType, FunctionType], Any] | None = None
    # By the function that each replaces; it can start with functions that were compiled apart.
    linked: dict[Generic, Any] = field(default_factory=dict)

    def link(self, value: Any) -> Any:
        if isinstance(value, FunctionType) and value in self.linked:
            return self.linked[value]
        own = self.program.resolve(value)
        if not (code := self.program.code_of(own, self.finish is not None)):
            return own
        if own not in self.linked:
            names = dict(own.__globals__)
            copy = FunctionType(code, names, own.__name__, own.__defaults__, own.__closure__)
            self.linked[own] = self.finish(copy, own) if self.finish else copy
            names |= {name: self._seen_by(own, code, used) for name, used in _used(code, names)}
        return self.linked[own]

    def _seen_by(self, user: FunctionType, code: CodeType, value: Any) -> Any:
        if not _is_ours(value, user):
            return self.link(value)
        module = ModuleType(value.__name__)
        vars(module).update(vars(value))
        vars(module).update({name: self.link(used) for name, used in _used(code, vars(value))})
        return module


@cache
def file_digest(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


def _code_text(code: CodeType, doc: str | None = None) -> str:
    """Without lines or a docstring, so that words and comments can change."""
    constants = [_text(each) for each in code.co_consts if each is None or each is not doc]
    return repr([code.co_code, code.co_exceptiontable, code.co_argcount, code.co_names, constants])


def _text(value: Any) -> str:
    """What compiled code would freeze of a value."""
    match value:
        case CodeType():
            return _code_text(value)
        case np.ndarray() | np.void():
            return repr([value.dtype.descr, value.shape, value.tobytes()])
        case EnumMeta():
            return repr(list(value))
        case Enum():
            return repr([value, list(type(value))])
        case tuple():
            return repr([type(value).__name__, *map(_text, value)])
        case frozenset():
            return repr(sorted(map(_text, value)))
        case FunctionType() if hasattr(value, MADE_FROM):
            made = getattr(value, MADE_FROM)
            return repr([value.__qualname__, made, file_digest(inspect.getfile(value))])
        case ModuleType() | FunctionType() | type():
            return repr([value.__name__, getattr(value, "_fields", None)])
    return repr(value)


def _contents(
    program: Program, roots: list[Generic], apart: frozenset[Generic]
) -> Iterator[tuple[FunctionType, CodeType, str]]:
    """Each function that the roots can reach, its code, and all else that it uses as text.

    Of the functions that are compiled `apart`, only the names count.
    """
    order = {program.resolve(root): number for number, root in enumerate(roots)}
    waiting = list(order)

    def describe(value: Any) -> str:
        if isinstance(value, FunctionType) and value in apart:
            return value.__qualname__
        if not program.code_of(own := program.resolve(value), True):
            return _text(own)
        if own not in order:
            order[own] = len(order)
            waiting.append(own)
        return f"function {order[own]}"

    for function in waiting:
        code = program.code_of(function, True)
        assert code, f"{function} is not marked as compiled"
        used = _all_used(function, code)
        cells = [cell.cell_contents for cell in function.__closure__ or ()]
        fixed = _text((getattr(function, IS_INLINED, None), function.__defaults__, *cells))
        yield function, code, repr([fixed, *((name, describe(value)) for name, value in used)])


def constants_of(program: Program, function: FunctionType) -> list[tuple[str, str]]:
    """The values that one function uses, functions and modules aside."""
    code = program.code_of(function, True)
    assert code
    used = _all_used(function, code)
    return [(name, _text(v)) for name, v in used if not isinstance(v, FunctionType | ModuleType)]


def digest_of(program: Program, roots: list[Generic], apart: frozenset[Generic]) -> str:
    """It changes whenever the roots' machine code would."""
    found = _contents(program, roots, apart)
    texts = [(_code_text(code, function.__doc__), rest) for function, code, rest in found]
    return hashlib.sha256(repr(texts).encode()).hexdigest()
