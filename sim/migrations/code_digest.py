"""The digest that release 0.2 took of an author's code.

Its runs, saved games and networks hold that digest, so nothing here may change its value.
"""

import ast
from collections.abc import Callable, Iterable, Iterator
from enum import Enum, EnumMeta
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from evenhand.sim.base.digests import digest_number
from evenhand.sim.jit.linking import used_globals

_GUARD = """
{0} += 1
if {0} > 100000:
    raise RuntimeError("this loop went round 100,000 times, and seems endless")
"""


class AuthorsCode(NamedTuple):
    # Whether a value is one of the author's functions.
    owns: Callable[[Any], bool]
    # A new copy of such a function's syntax tree, without decorators, docstrings and prints.
    tree_of: Callable[[Any], ast.FunctionDef]


class _Guarded(ast.NodeTransformer):
    depth = 0

    def visit_While(self, node: ast.While) -> list[ast.stmt]:
        self.depth += 1
        passes = f"_passes_{self.depth}"
        self.generic_visit(node)
        self.depth -= 1
        node.body[:0] = ast.parse(_GUARD.format(passes)).body
        return [*ast.parse(f"{passes} = 0").body, node]


def _tree(source: AuthorsCode, function: Any) -> ast.FunctionDef:
    tree: ast.FunctionDef = _Guarded().visit(source.tree_of(function))
    return tree


def _reach(source: AuthorsCode, function: Any) -> Iterator[Any]:
    yield function
    names, called = function.__globals__, []
    for node in ast.walk(_tree(source, function)):
        match node:
            case ast.Call(ast.Name(name)):
                called.append(names.get(name))
            case ast.Call(ast.Attribute(ast.Name(name), inner)):
                called.append(getattr(names.get(name), inner, None))
    for callee in dict.fromkeys(c for c in called if type(c) is FunctionType and source.owns(c)):
        yield from _reach(source, callee)


def _text(value: Any) -> str:
    match value:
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
        case ModuleType() | FunctionType() | type():
            return repr([value.__name__, getattr(value, "_fields", None)])
    return repr(value)


def _constants(source: AuthorsCode, function: Any) -> list[tuple[str, str]]:
    compiled = compile(ast.Module([_tree(source, function)], []), "", "exec")
    code = [each for each in compiled.co_consts if isinstance(each, CodeType)][-1]
    used = list(used_globals(code, function.__globals__))
    packages = "evenhand", function.__module__.partition(".")[0]
    for _, module in list(used):
        if isinstance(module, ModuleType) and module.__name__.partition(".")[0] in packages:
            used += used_globals(code, vars(module))
    return [(name, _text(v)) for name, v in used if not isinstance(v, FunctionType | ModuleType)]


def digests_in_0_2(
    source: AuthorsCode,
    hooks: Iterable[Any],
    feature_version: int,
    longest_game: int,
    components: dict[str, Any],
) -> tuple[int, int]:
    """The game's `behaviour` and `edition`, as release 0.2 computed them."""
    reached = dict.fromkeys(each for hook in hooks for each in _reach(source, hook))
    code = [ast.unparse(_tree(source, function)) for function in reached]
    constants = [_constants(source, function) for function in reached]
    behaviour = digest_number(code, constants, feature_version, longest_game)
    return behaviour, digest_number(behaviour, components)
