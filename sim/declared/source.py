"""An author's functions: read, checked for common slips, and guarded against endless loops."""

import ast
import linecache
from collections.abc import Collection, Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from evenhand.sim.base.blame import at_line
from evenhand.sim.base.errors import InputError, unknown

MOST_PASSES = 100_000
_FOR_DEBUGGING = ("print", "breakpoint")
_OWN_LUCK = "take all chance from roll, draw, one_of or some_of, or a seed would not fix the game"
_CONSTANTS = "use a tuple of numbers or an array, and keep a list's length in a constant"
_GUARD = f"""
{{0}} += 1
if {{0}} > {MOST_PASSES}:
    raise RuntimeError("this loop went round {MOST_PASSES:,} times, and seems endless")
"""


def _is_for_debugging(node: ast.AST) -> bool:
    match node:
        case ast.Expr(ast.Call(ast.Name(name))):
            return name in _FOR_DEBUGGING
    return False


def _at(node: ast.stmt, text: str) -> list[ast.stmt]:
    """Statements that count as being on the first line of a node."""
    statements = ast.parse(text).body
    for new in (each for statement in statements for each in ast.walk(statement)):
        ast.copy_location(new, node)
        new.end_lineno, new.end_col_offset = node.lineno, node.col_offset  # type: ignore[attr-defined]
    return statements


class _Guard(ast.NodeTransformer):
    def __init__(self, is_compiled: bool) -> None:
        self._is_compiled, self._depth = is_compiled, 0

    def visit_While(self, node: ast.While) -> list[ast.stmt]:
        self._depth += 1
        passes = f"_passes_{self._depth}"
        self.generic_visit(node)
        self._depth -= 1
        node.body[:0] = _at(node, _GUARD.format(passes))
        return [*_at(node, f"{passes} = 0"), node]

    def visit_Expr(self, node: ast.Expr) -> list[ast.stmt]:
        """Compiled code does without docstrings, and without what is only for debugging."""
        is_idle = isinstance(node.value, ast.Constant) or _is_for_debugging(node)
        return _at(node, "pass") if is_idle and self._is_compiled else [node]


@cache
def _definitions(text: str) -> dict[int, ast.FunctionDef]:
    found = (node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.FunctionDef))
    return {min([node.lineno, *(d.lineno for d in node.decorator_list)]): node for node in found}


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


@dataclass(frozen=True, eq=False)
class Source:
    """Every function in a folder is the author's."""

    folder: Path

    def owns(self, function: object) -> bool:
        is_function = isinstance(function, FunctionType)
        return is_function and Path(function.__code__.co_filename).is_relative_to(self.folder)  # type: ignore[attr-defined]

    def error(self, function: Any, cause: str, node: Any = None) -> InputError:
        code = function.__code__
        return at_line(code.co_filename, node.lineno if node else code.co_firstlineno, cause)

    @cache  # noqa: B019 (a game's source lasts as long as the process)
    def tree(self, function: Any) -> ast.FunctionDef:
        code = function.__code__
        linecache.checkcache(code.co_filename)
        found = _definitions("".join(linecache.getlines(code.co_filename)))
        if function.__closure__ or code.co_firstlineno not in found:
            raise self.error(function, "rules can only call functions defined by a top-level def")
        return found[code.co_firstlineno]

    def guarded(self, function: Any, is_compiled: bool) -> ast.FunctionDef:
        tree: ast.FunctionDef = _Guard(is_compiled).visit(deepcopy(self.tree(function)))
        tree.decorator_list = []
        tree.body = [s for s in tree.body if not isinstance(s, ast.Pass)] or tree.body[:1]
        return tree

    @cache  # noqa: B019
    def code(self, function: Any, is_compiled: bool) -> CodeType | None:
        if not self.owns(function):
            return None
        module = ast.Module([self.guarded(function, is_compiled)], [])
        whole = compile(module, function.__code__.co_filename, "exec")
        return [each for each in whole.co_consts if isinstance(each, CodeType)][-1]

    def callees(self, function: Any) -> Iterator[FunctionType]:
        names = function.__globals__
        for node in ast.walk(self.guarded(function, True)):
            match node:
                case ast.Call(ast.Name(name)) if self.owns(names.get(name)):
                    yield names[name]
                case ast.Call(ast.Attribute(ast.Name(name), inner)):
                    module = names.get(name)
                    if isinstance(module, ModuleType) and self.owns(vars(module).get(inner)):
                        yield vars(module)[inner]

    def reach(self, function: Any, callers: tuple[Any, ...] = ()) -> dict[Any, None]:
        """A function, and all of the author's that it calls."""
        if function in callers:
            raise self.error(function, "a function may not call itself, even by way of others")
        found = {function: None}
        for callee in dict.fromkeys(self.callees(function)):
            found |= self.reach(callee, (*callers, function))
        return found

    def check(self, function: Any, fields: Mapping[str, Collection[str]]) -> None:
        """`fields` has those of each record, by the name of the parameter that it is."""
        tree = self.guarded(function, True)
        shared = {n: v for n, v in function.__globals__.items() if n in function.__code__.co_names}
        given = {each.arg for each in tree.args.args} & fields.keys()
        for node in ast.walk(tree):
            match node:
                case ast.NamedExpr():  # numba loses the value
                    raise self.error(function, "compiled code has no := ; assign on a line", node)
                case ast.Global():
                    raise self.error(function, "keep what changes in the state, not a global", node)
                case ast.Attribute(ast.Name(name), field) if name in given:
                    if field not in fields[name]:
                        raise self.error(function, unknown("field", field, fields[name]), node)
                case ast.Name(name) if name == "random" and name in function.__globals__:
                    raise self.error(function, _OWN_LUCK, node)
                case ast.Name(name) if isinstance(shared.get(name), list | dict | set):
                    cause = f"compiled code cannot use {name}, a {type(shared[name]).__name__}"
                    raise self.error(function, f"{cause}; {_CONSTANTS}", node)
                case ast.Attribute(ast.Name("np" | "numpy"), "random"):
                    raise self.error(function, _OWN_LUCK, node)
            is_stored = isinstance(getattr(node, "ctx", None), ast.Store)
            if is_stored and not isinstance(node, ast.Name) and _root(node) == "rules":  # type: ignore[arg-type]
                raise self.error(function, "the rules cannot be changed in play", node)

    def debugging_lines(self, function: Any) -> list[int]:
        nodes: list[Any] = list(filter(_is_for_debugging, ast.walk(self.tree(function))))
        return [node.lineno for node in nodes]

    def mentions(self, function: Any, field: str, is_stored: bool = False) -> tuple[Any, Any]:
        """The first function that reads a field, or sets it, and the node; else the def."""
        for each in self.reach(function):
            for node in ast.walk(self.tree(each)):
                is_access = isinstance(node, ast.Attribute | ast.Subscript)
                is_match = is_access and isinstance(node.ctx, ast.Store) == is_stored  # type: ignore[attr-defined]
                if is_match and field in (getattr(part, "attr", None) for part in ast.walk(node)):
                    return each, node
        return function, None
