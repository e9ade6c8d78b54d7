"""Release 0.2 stored another digest of an author's code. It is worked out again here, so that its
runs, saved games and networks are known for the game that made them. None of this may change.
"""

import ast
from collections.abc import Iterable, Iterator
from enum import Enum, EnumMeta
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from evenhand.sim.authoring.code_digest import code_of
from evenhand.sim.authoring.source import Source, plain_tree
from evenhand.sim.base.digests import digest_number
from evenhand.sim.jit.linking import used_globals

_GUARD = """
{0} += 1
if {0} > 100000:
    raise RuntimeError("this loop went round 100,000 times, and seems endless")
"""


class _Guarded(ast.NodeTransformer):
    depth = 0

    def visit_While(self, node: ast.While) -> list[ast.stmt]:
        self.depth += 1
        passes = f"_passes_{self.depth}"
        self.generic_visit(node)
        self.depth -= 1
        node.body[:0] = ast.parse(_GUARD.format(passes)).body
        return [*ast.parse(f"{passes} = 0").body, node]


def _tree(source: Source, function: Any) -> ast.FunctionDef:
    tree: ast.FunctionDef = _Guarded().visit(plain_tree(source.tree(function)))
    return tree


def _reach(source: Source, function: Any) -> Iterator[Any]:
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


def _constants(source: Source, function: Any) -> list[tuple[str, str]]:
    code = code_of(_tree(source, function))
    used = list(used_globals(code, function.__globals__))
    packages = "evenhand", function.__module__.partition(".")[0]
    for _, module in list(used):
        if isinstance(module, ModuleType) and module.__name__.partition(".")[0] in packages:
            used += used_globals(code, vars(module))
    return [(name, _text(v)) for name, v in used if not isinstance(v, FunctionType | ModuleType)]


def behaviour_in_0_2(source: Source, hooks: Iterable[Any], features: int, longest: int) -> int:
    reached = dict.fromkeys(each for hook in hooks for each in _reach(source, hook))
    code = [ast.unparse(_tree(source, function)) for function in reached]
    return digest_number(code, [_constants(source, each) for each in reached], features, longest)
