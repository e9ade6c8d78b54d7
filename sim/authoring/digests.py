"""A digest of an author's functions, the same in every release and version of Python."""

import ast
from collections.abc import Collection, Iterable, Mapping
from types import CodeType
from typing import Any

from evenhand.sim.authoring.source import Source, plain_tree
from evenhand.sim.base.digests import digest
from evenhand.sim.jit.fingerprint import LIBRARIES, Freezer
from evenhand.sim.jit.linking import AnyFunction, names_in

_PACKAGE = __name__.partition(".")[0]


def code_of(tree: ast.FunctionDef) -> CodeType:
    module = compile(ast.Module([tree], []), "", "exec")
    return [each for each in module.co_consts if isinstance(each, CodeType)][-1]


def names_used(source: Source, functions: Iterable[Any]) -> frozenset[str]:
    """Of the globals and attributes in these functions."""
    codes = (code_of(plain_tree(source.tree(function))) for function in functions)
    return frozenset(name for code in codes for name in names_in(code))


def _text(tree: ast.FunctionDef) -> list[str]:
    """Without `pass`, which is all that is left of a print."""
    return [line for line in ast.unparse(tree).splitlines() if line.strip() != "pass"]


def code_digest(source: Source, hooks: Mapping[AnyFunction, Any], names: Collection[str]) -> str:
    """Of each function that the hooks reach, and every value that those read."""
    by_name = sorted((hook.__name__, own) for hook, own in hooks.items())
    reached: list[Any] = []

    def alias(value: Any) -> str | None:
        if not source.owns(value):
            return None
        if value not in reached:
            reached.append(value)
        return f"function {reached.index(value)}"

    freezer = Freezer(alias, {*LIBRARIES, _PACKAGE})
    parts: list[object] = [{name: alias(own) for name, own in by_name}]
    for function in reached:
        tree = plain_tree(source.tree(function))
        parts.append([_text(tree), freezer.uses(function, code_of(tree), names)])
    return digest(parts)
