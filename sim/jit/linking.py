"""Give a program its own copy of shared code, in which `engine.score`, say, is its own `score`.

A copy of a function has its own globals, where each function that it calls is a copy too. So the
same source can be compiled for several programs, and also run as it is.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

from evenhand.sim.jit.decorators import IS_INLINED

AnyFunction = Callable[..., Any]

_PACKAGE = __name__.partition(".")[0]


@dataclass(frozen=True, eq=False)
class Program:
    """What makes shared code one game's own."""

    # The game's own functions, keyed by the shared ones that they replace.
    bindings: Mapping[AnyFunction, AnyFunction]
    # Authors do not mark their functions. Given one, and whether it is to be compiled, this returns
    # the code to run in its place. It returns None for any function that is not the author's.
    authored: Callable[[AnyFunction, bool], CodeType | None] = lambda _function, _compiled: None
    # Every name in the author's code, since one function can hand a module to another.
    attributes: frozenset[str] = frozenset()

    def code_of(self, value: object, is_compiled: bool) -> CodeType | None:
        """The code for a function's copy, or None if the value needs no copy."""
        if not isinstance(value, FunctionType):
            return None
        return value.__code__ if hasattr(value, IS_INLINED) else self.authored(value, is_compiled)

    def resolve(self, value: Any) -> Any:
        return self.bindings.get(value, value) if isinstance(value, FunctionType) else value


@cache
def names_in(code: CodeType) -> tuple[str, ...]:
    """The names of the globals and attributes in code, together: telling them apart is slow."""
    inner = (name for c in code.co_consts if isinstance(c, CodeType) for name in names_in(c))
    return tuple(dict.fromkeys([*code.co_names, *inner]))


def used_globals(code: CodeType, namespace: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    return ((name, namespace[name]) for name in names_in(code) if name in namespace)


def _is_ours(value: object, user: FunctionType) -> bool:
    """Whether it is a module of evenhand's, or is in the same package as `user`."""
    tops = _PACKAGE, user.__module__.partition(".")[0]
    return isinstance(value, ModuleType) and value.__name__.partition(".")[0] in tops


@dataclass
class Linker:
    """Makes linked copies. `finish(copy, original)` wraps each; without it they run as written."""

    program: Program
    finish: Callable[[FunctionType, FunctionType], Any] | None = None
    # The copies, keyed by their originals. It can start with functions from other units.
    linked: dict[AnyFunction, Any] = field(default_factory=dict)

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
            for name, used in used_globals(code, own.__globals__):
                names[name] = self._link_global(own, code, used)
        return self.linked[own]

    def _link_global(self, user: FunctionType, code: CodeType, value: Any) -> Any:
        """Link a global. A module is copied, so that `module.function` is that function's copy."""
        if not _is_ours(value, user):
            return self.link(value)
        module = ModuleType(value.__name__)
        vars(module).update(vars(value))
        for name, used in used_globals(code, vars(value)):
            setattr(module, name, self.link(used))
        return module
