"""An author's functions: read, checked for common mistakes, and given run-time checks."""

import ast
import linecache
from collections.abc import Collection, Iterable, Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from evenhand.sim.authoring.guard_insertion import GUARDS, with_guards
from evenhand.sim.base.errors import InputError, unknown
from evenhand.sim.base.tracebacks import at_line
from evenhand.sim.jit import guards
from evenhand.sim.jit.decorators import is_njit
from evenhand.sim.jit.linking import names_in

_FOR_DEBUGGING = ("print", "breakpoint")
_NO_ENTRIES = ("state", "bot", "seen", "rules")
_CONSTANTS = "use a tuple of numbers or an array, and keep a list's length in a constant"


def _is_for_debugging(node: ast.AST) -> bool:
    match node:
        case ast.Expr(ast.Call(ast.Name(name))):
            return name in _FOR_DEBUGGING
    return False


class _WithoutIdleStatements(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.stmt:
        is_idle = isinstance(node.value, ast.Constant) or _is_for_debugging(node)
        return ast.copy_location(ast.Pass(), node) if is_idle else node


def plain_tree(tree: ast.FunctionDef) -> ast.FunctionDef:
    """A copy of a function's tree without decorators, docstrings, prints or breakpoints."""
    plain: ast.FunctionDef = _WithoutIdleStatements().visit(deepcopy(tree))
    plain.decorator_list = []
    plain.body = [each for each in plain.body if not isinstance(each, ast.Pass)] or plain.body[:1]
    return plain


def code_of(tree: ast.FunctionDef, file: str = "") -> CodeType:
    module = compile(ast.Module([tree], []), file, "exec")
    return [each for each in module.co_consts if isinstance(each, CodeType)][-1]


@cache
def _definitions(text: str) -> dict[int, ast.FunctionDef]:
    found = (node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.FunctionDef))
    return {min([node.lineno, *(d.lineno for d in node.decorator_list)]): node for node in found}


def _root(node: ast.AST) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


@dataclass(frozen=True, eq=False)
class Source:
    """The author's code, which is every function defined in `folder`."""

    folder: Path
    modules: Collection[ModuleType]
    # The fields that have a place for each seat, if a table can have fewer seats than that.
    seat_fields: Collection[str]

    def __post_init__(self) -> None:
        """Unwrap each `@njit` function, so that it is compiled with the rest."""
        for names in map(vars, self.modules):
            for name, value in list(names.items()):
                function = value.py_func if is_njit(value) else None
                if function and self.owns(function) and function.__qualname__.isidentifier():
                    names[name] = function

    def owns(self, function: object) -> bool:
        if not isinstance(function, FunctionType):
            return False
        return Path(function.__code__.co_filename).is_relative_to(self.folder)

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

    @cache  # noqa: B019
    def code(self, function: Any, is_compiled: bool) -> CodeType | None:
        if not self.owns(function):
            return None
        names = function.__globals__
        names[GUARDS] = guards
        tree = plain_tree(self.tree(function)) if is_compiled else deepcopy(self.tree(function))
        return code_of(with_guards(tree, names, self.seat_fields), function.__code__.co_filename)

    def callees(self, function: Any) -> Iterator[FunctionType]:
        names = function.__globals__
        for node in ast.walk(plain_tree(self.tree(function))):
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
        """Refuse common mistakes. `fields` lists each record's fields, by parameter name."""
        tree = plain_tree(self.tree(function))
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
                case ast.Name(name) if isinstance(shared.get(name), list | dict | set):
                    cause = f"compiled code cannot use {name}, a {type(shared[name]).__name__}"
                    raise self.error(function, f"{cause}; {_CONSTANTS}", node)
            is_stored = isinstance(getattr(node, "ctx", None), ast.Store)
            if is_stored and not isinstance(node, ast.Name) and _root(node) == "rules":
                raise self.error(function, "the rules cannot be changed in play", node)

    def names_used(self, functions: Iterable[Any]) -> frozenset[str]:
        """The names of the globals and attributes that these functions use."""
        codes = (code_of(plain_tree(self.tree(function))) for function in functions)
        return frozenset(name for code in codes for name in names_in(code))

    def keys_read(self, functions: Iterable[Any]) -> set[str]:
        """The attributes that these functions may read from an entry of the rules."""
        nodes = (node for each in functions for node in ast.walk(plain_tree(self.tree(each))))
        return {
            node.attr
            for node in nodes
            if isinstance(node, ast.Attribute) and ast.unparse(node.value) not in _NO_ENTRIES
        }

    def calls(self, functions: Iterable[Any], helper: Any) -> bool:
        """Whether any of these functions calls one of our helpers."""
        for function in functions:
            for name in names_in(function.__code__):
                # A name that is no global is an attribute, as of the module `authoring`.
                value = function.__globals__.get(name, helper if name == helper.__name__ else None)
                if value is helper:
                    return True
        return False

    def debugging_lines(self, function: Any) -> list[int]:
        nodes: list[Any] = list(filter(_is_for_debugging, ast.walk(self.tree(function))))
        return [node.lineno for node in nodes]

    def first_mention(self, function: Any, field: str, is_stored: bool) -> tuple[str, int]:
        """The file and line where a function or its callees read or set a field, or its def."""
        for each in self.reach(function):
            for node in ast.walk(self.tree(each)):
                if not isinstance(node, ast.Attribute | ast.Subscript):
                    continue
                names = [getattr(part, "attr", None) for part in ast.walk(node)]
                if field in names and isinstance(node.ctx, ast.Store) == is_stored:
                    return each.__code__.co_filename, node.lineno
        return function.__code__.co_filename, function.__code__.co_firstlineno
