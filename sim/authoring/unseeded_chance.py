"""Find chance that a seed would not fix: in an author's rules, or in the making of their constants.

A name is judged by what it stands for, so it does not matter how that was imported.
"""

import ast
import inspect
import linecache
import os
import random
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib.util import resolve_name
from operator import itemgetter
from types import ModuleType
from typing import Any

import numpy as np

from evenhand.sim.authoring.guard_insertion import own_names
from evenhand.sim.base.tracebacks import at_line
from evenhand.sim.jit.decorators import is_numba_function

# The generator whose methods are each library's functions.
_SHARED_GENERATORS = {
    "random": inspect.unwrap(random.randint).__self__,
    "numpy.random": inspect.unwrap(np.random.randint).__self__,
}
_LIBRARIES = (*_SHARED_GENERATORS, "secrets", "uuid", "time", "datetime")
_IN_PLAY = "take all chance from roll, draw, one_of or some_of, or a seed would not fix the game"
_IN_A_CONSTANT = (
    "the rules use this, and it can differ each time that the game is loaded; take all chance "
    "from roll, draw, one_of or some_of, in set_up"
)

_Global = tuple[ModuleType, str]


def _library_named(name: str) -> str | None:
    return next((own for own in _LIBRARIES if f"{name}.".startswith(f"{own}.")), None)


def _library_of(value: Any) -> str | None:
    """The source of chance that a module, function, method or object belongs to."""
    if any(value is each for each in (os.urandom, os.getpid, id, hash)):
        return "os"
    owner = getattr(value, "__self__", None) or value
    if isinstance(owner, ModuleType):
        return _library_named(owner.__name__)
    kind = owner if inspect.isclass(owner) or inspect.isroutine(owner) else type(owner)
    if kind.__name__ == "SystemRandom":
        return "os"
    return _library_named(getattr(kind, "__module__", None) or "")


def _is_seeded(call: ast.Call) -> bool:
    given = [*call.args, *(each.value for each in call.keywords)]
    return any(ast.unparse(each) != "None" for each in given)


@dataclass(frozen=True, eq=False)
class _Statement:
    """A statement at the top level of a module."""

    module: ModuleType
    node: ast.stmt

    @cached_property
    def _locals(self) -> set[str]:
        return set(own_names(self.node)) if isinstance(self.node, ast.FunctionDef) else set()

    def mentioned(self, *nodes: ast.AST) -> Iterator[_Global]:
        for node in (each for whole in nodes for each in ast.walk(whole)):
            match node:
                case ast.Name(name) if name not in self._locals:
                    if not inspect.ismodule(self.value_of(node)):
                        yield self.module, name
                case ast.Attribute(owner, name) if inspect.ismodule(module := self.value_of(owner)):
                    yield module, name

    @cached_property
    def makes(self) -> set[_Global]:
        """The names whose values it can set or change."""
        match self.node:
            case ast.FunctionDef(name) | ast.ClassDef(name):
                return {(self.module, name)}
            case ast.Assign(targets):
                return set(self.mentioned(*targets))
            case ast.AnnAssign(target) | ast.AugAssign(target):
                return set(self.mentioned(target))
            case ast.If(test) if "__name__" in ast.unparse(test):
                return set()
        # Such as a loop that fills an array, or a call that shuffles one.
        called = (call.func for call in self.calls if isinstance(call.func, ast.Name))
        names = set(self.mentioned(self.node)) - set(self.mentioned(*called))
        return {(module, name) for module, name in names if module is self.module}

    def origins(self, name: str) -> Iterator[_Global]:
        """The module and original name from which this statement imports `name`, if it does."""
        if isinstance(node := self.node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), self.module.__package__)
            for each in node.names:
                if (each.asname or each.name) in (name, "*") and source in sys.modules:
                    yield sys.modules[source], name if each.name == "*" else each.name

    def value_of(self, node: ast.AST) -> Any:
        match node:
            case ast.Name(name) if name not in self._locals:
                return vars(self.module).get(name, {"id": id, "hash": hash}.get(name))
            case ast.Attribute(owner, name) if isinstance(
                found := self.value_of(owner), ModuleType
            ):
                return getattr(found, name, None)
        return None

    @cached_property
    def calls(self) -> list[ast.Call]:
        return [each for each in ast.walk(self.node) if isinstance(each, ast.Call)]

    @cached_property
    def seeds(self) -> set[str | None]:
        """The libraries whose shared generator it seeds."""
        called = (self.value_of(call.func) for call in self.calls if _is_seeded(call))
        return {_library_of(f) for f in called if getattr(f, "__name__", "") == "seed"}

    def chance_sources(self) -> Iterator[tuple[Any, str]]:
        """Each node that names a source of chance, with its library."""
        for node in ast.walk(self.node):
            if isinstance(node, ast.Import | ast.ImportFrom) and isinstance(
                self.node, ast.FunctionDef
            ):
                inside = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                libraries = [_library_named(inside + each.name) for each in node.names]
            else:
                libraries = [_library_of(self.value_of(node))]
            yield from ((node, library) for library in libraries if library)

    def is_repeatable(self, node: Any, library: str, seeded: Collection[str | None]) -> bool:
        """Whether a source of chance is seeded, and so makes the same constants at each import."""
        value = self.value_of(node)
        if library not in _SHARED_GENERATORS:
            return False
        if inspect.isclass(value) or getattr(value, "__name__", "") == "default_rng":
            return all(_is_seeded(call) for call in self.calls if call.func is node)
        shared = _SHARED_GENERATORS[library]
        is_shared = value is None or (
            callable(value) and getattr(value, "__self__", shared) is shared
        )
        # A module is judged by its attribute, and any other generator by the call that made it.
        return library in seeded or not is_shared


def _statements(module: ModuleType) -> list[_Statement]:
    text = "".join(linecache.getlines(str(module.__file__)))
    return [_Statement(module, node) for node in ast.parse(text).body]


def _needed(
    statements: Mapping[ModuleType, list[_Statement]], names: set[_Global]
) -> Iterator[_Statement]:
    """The statements on which the values of these globals depend."""
    waiting, met = sorted(names, key=itemgetter(1)), set[_Global]()
    for module, name in waiting:  # it grows on the way
        if (module, name) in met:
            continue
        met.add((module, name))
        for each in statements.get(module, ()):
            waiting += each.origins(name)
            if (module, name) in each.makes or each.seeds:
                waiting += each.mentioned(each.node)
                yield each


def refuse(modules: Iterable[ModuleType], in_play: Collection[Any]) -> None:
    """Refuse unseeded chance in the functions `in_play`, or in the constants that they use."""
    modules = list(modules)
    # numba's wrappers can bring in code from elsewhere.
    wrapped = (v for m in modules for v in vars(m).values() if is_numba_function(v))
    modules += filter(None, (sys.modules.get(each.__wrapped__.__module__) for each in wrapped))
    statements = {module: _statements(module) for module in modules}
    names = {(sys.modules[function.__module__], function.__name__) for function in in_play}
    needed = dict.fromkeys(_needed(statements, names))
    seeded = {library for each in needed for library in each.seeds}
    for each in needed:
        name = each.node.name if isinstance(each.node, ast.FunctionDef) else ""
        is_in_play = (each.module, name) in names or is_numba_function(vars(each.module).get(name))
        for node, library in each.chance_sources():
            if is_in_play or not each.is_repeatable(node, library, seeded):
                cause = _IN_PLAY if is_in_play else _IN_A_CONSTANT
                raise at_line(str(each.module.__file__), node.lineno, cause)
