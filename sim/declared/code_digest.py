"""A digest of an author's functions, the same in every release and version of Python."""

import ast
from collections.abc import Collection, Mapping
from copy import deepcopy
from types import CodeType
from typing import Any

from evenhand.sim.base.digests import digest
from evenhand.sim.core.freezing import LIBRARIES, Freezer
from evenhand.sim.core.linking import Generic
from evenhand.sim.declared.source import Source

_PACKAGE = __name__.partition(".")[0]


class _WithoutAsides(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.stmt:
        match node.value:
            case ast.Constant() | ast.Call(ast.Name("print" | "breakpoint")):
                return ast.copy_location(ast.Pass(), node)
        return node


def plain_tree(tree: ast.FunctionDef) -> ast.FunctionDef:
    """Without decorators, docstrings, or what is only for debugging."""
    plain: ast.FunctionDef = _WithoutAsides().visit(deepcopy(tree))
    plain.decorator_list = []
    plain.body = [each for each in plain.body if not isinstance(each, ast.Pass)] or plain.body[:1]
    return plain


def code_of(tree: ast.FunctionDef) -> CodeType:
    module = compile(ast.Module([tree], []), "", "exec")
    return [each for each in module.co_consts if isinstance(each, CodeType)][-1]


def _text(tree: ast.FunctionDef) -> list[str]:
    """Without `pass`, which is all that is left of a print."""
    return [line for line in ast.unparse(tree).splitlines() if line.strip() != "pass"]


def code_digest(source: Source, hooks: Mapping[Generic, Any], names: Collection[str]) -> str:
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
