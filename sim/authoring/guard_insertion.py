"""Rewrite an author's function to call the checks of sim/jit/guards.py, on the author's lines."""

import ast
from collections.abc import Collection, Iterator
from copy import deepcopy
from itertools import count
from typing import Any

# The name by which the rewritten code knows guards.py.
GUARDS = "_guards"
MOST_WHILE_PASSES = 100_000
_WHILE_GUARD = f"""
{{0}} += 1
if {{0}} > {MOST_WHILE_PASSES}:
    raise RuntimeError("this loop went round {MOST_WHILE_PASSES:,} times, and seems endless")
"""
_ON_BITS = ast.BitAnd | ast.BitOr | ast.BitXor | ast.LShift | ast.RShift


def _at(node: ast.stmt, text: str) -> list[ast.stmt]:
    """Parse `text` into statements that are placed on the first line of `node`."""
    statements = ast.parse(text).body
    for new in (each for statement in statements for each in ast.walk(statement)):
        ast.copy_location(new, node)
        new.end_lineno, new.end_col_offset = node.lineno, node.col_offset  # type: ignore[attr-defined]
    return statements


def _guard(name: str, *operands: ast.expr) -> ast.expr:
    function = ast.Attribute(ast.Name(GUARDS, ast.Load()), name, ast.Load())
    return ast.copy_location(ast.Call(function, list(operands), []), operands[-1])


def _as_load(target: ast.expr) -> ast.expr:
    copy: Any = deepcopy(target)
    copy.ctx = ast.Load()
    return copy  # type: ignore[no-any-return]


def _has(node: ast.AST, kinds: Any) -> bool:
    return any(isinstance(each, kinds) for each in ast.walk(node))


def _is_whole(value: ast.expr) -> bool:
    """Whether an expression's syntax shows it to be a whole number, which needs no check."""
    match value:
        case ast.Constant(int()) | ast.Compare():
            return True
        case ast.BinOp(op=op):
            return isinstance(op, _ON_BITS)
    return False


class _Rewriter(ast.NodeTransformer):
    def __init__(self) -> None:
        self._numbers = count()

    def _new_name(self, about: str) -> str:
        return f"_{about}_{next(self._numbers)}"

    def _in_variable(self, value: ast.expr, statements: list[ast.stmt]) -> ast.expr:
        """A name for a value that is needed twice. Its assignment is added to `statements`."""
        match value:
            case ast.Name() | ast.Constant():
                return value
            case ast.Slice(lower, upper, step):
                return ast.Slice(
                    *(n and self._in_variable(n, statements) for n in (lower, upper, step))
                )
            case ast.Tuple(parts):
                return ast.Tuple(
                    [self._in_variable(part, statements) for part in parts], ast.Load()
                )
        name = ast.copy_location(ast.Name(self._new_name("kept"), ast.Store()), value)
        statements.append(ast.copy_location(ast.Assign([name], value), value))
        return _as_load(name)


class _Loops(_Rewriter):
    """Guards against endless loops. A function's loops share a count, to catch nested ones."""

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.FunctionDef:
        if _has(self.generic_visit(node), ast.For | ast.While):
            node.body[:0] = _at(node, f"_passes = {GUARDS}.no_passes()")
        return node

    def _adding(self, node: ast.stmt, passes: object) -> list[ast.stmt]:
        return _at(node, f"_passes = {GUARDS}.add_passes(_passes, {passes})")

    def visit_While(self, node: ast.While) -> list[ast.stmt]:
        self.generic_visit(node)
        passes = self._new_name("passes")
        node.body[:0] = _at(node, _WHILE_GUARD.format(passes)) + self._adding(node, 1)
        return [*_at(node, f"{passes} = 0"), node]

    def visit_For(self, node: ast.For) -> list[ast.stmt]:
        """Count the loop's passes; all at once, beforehand, for a range with no early exit."""
        self.generic_visit(node)
        before: list[ast.stmt] = []
        match node.iter:
            case ast.Call(ast.Name("range")) if not _has(node, ast.Break | ast.Return):
                node.iter = self._in_variable(node.iter, before)
                before += self._adding(node, f"len({ast.unparse(node.iter)})")
        node.body[:0] = self._adding(node, 0 if before else 1)
        return [*before, node]


class _Indexes(ast.NodeTransformer):
    """Guards indexes and shifts. Only `-n` and `a - b` may count from the end; NONE may not."""

    def __init__(self, constants: Collection[str], seat_fields: Collection[str]) -> None:
        self._constants, self._seat_fields = constants, seat_fields

    def _is_constant(self, value: ast.expr) -> bool:
        match value:
            case ast.Name("NONE") | ast.Attribute(attr="NONE"):
                return False
            case ast.Name(name) | ast.Attribute(ast.Name(name)):
                return name in self._constants
        return isinstance(value, ast.Constant | ast.Slice)

    def _index(self, index: ast.expr) -> ast.expr:
        match index:
            case ast.Tuple(parts):
                index.elts = list(map(self._index, parts))
            case ast.BinOp(left, ast.Sub()):
                index.left = self._index(left)
            case ast.UnaryOp(ast.USub() | ast.Invert()):
                pass
            case _ if not self._is_constant(index):
                return _guard("place", index)
        return index

    def visit_Subscript(self, node: ast.Subscript) -> ast.Subscript:
        self.generic_visit(node)
        parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        first, *rest = map(self._index, parts)
        match node.value:
            case ast.Attribute(ast.Name() as state, field) if field in self._seat_fields:
                if not isinstance(first, ast.Call | ast.Slice | ast.Constant):
                    first = _guard("seat_from_end", deepcopy(state), first)
        is_tuple = isinstance(node.slice, ast.Tuple)
        node.slice = ast.Tuple([first, *rest], ast.Load()) if is_tuple else first
        return node

    def _shift(self, op: ast.operator, bits: ast.expr) -> ast.expr:
        return _guard("shift", bits) if isinstance(op, ast.LShift | ast.RShift) else bits

    def visit_BinOp(self, node: ast.BinOp) -> ast.BinOp:
        self.generic_visit(node)
        node.right = self._shift(node.op, node.right)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AugAssign:
        self.generic_visit(node)
        node.value = self._shift(node.op, node.value)
        return node


class _Stores(_Rewriter):
    """Guards against storing a fraction. Each operand is still evaluated once, in order."""

    def _holder(self, target: Any, statements: list[ast.stmt]) -> ast.expr:
        """The array that an assignment's target indexes, or the field that the target names."""
        target.value = self._in_variable(target.value, statements)
        return _as_load(target if isinstance(target, ast.Attribute) else target.value)

    def _unpacked(self, target: ast.expr, later: list[ast.Assign]) -> ast.expr:
        """Replace a target's parts by new names, and add the real assignments to `later`."""
        if isinstance(target, ast.Tuple | ast.List):
            target.elts = [self._unpacked(part, later) for part in target.elts]
            return target
        name = ast.copy_location(ast.Name(self._new_name("part"), ast.Store()), target)
        later.append(ast.copy_location(ast.Assign([target], _as_load(name)), target))
        return name

    def visit_Assign(self, node: ast.Assign) -> list[ast.stmt]:
        self.generic_visit(node)
        first, *others = node.targets
        is_stored = any(_has(each, ast.Attribute | ast.Subscript) for each in node.targets)
        if not is_stored or _is_whole(node.value):
            return [node]
        if others or isinstance(first, ast.Tuple | ast.List):
            later: list[ast.Assign] = []
            node.targets = [self._unpacked(target, later) for target in node.targets]
            return [node, *(new for each in later for new in self.visit_Assign(each))]
        before: list[ast.stmt] = []
        value = self._in_variable(node.value, before)
        node.value = _guard("fitting", self._holder(first, before), value)
        return [*before, node]

    def visit_AnnAssign(self, node: ast.AnnAssign) -> list[ast.stmt]:
        if node.value is None:
            return [node]
        return self.visit_Assign(ast.copy_location(ast.Assign([node.target], node.value), node))

    def visit_AugAssign(self, node: ast.AugAssign) -> list[ast.stmt]:
        self.generic_visit(node)
        target, before = node.target, list[ast.stmt]()
        is_exact = _is_whole(node.value) and not isinstance(node.op, ast.Div)
        if is_exact or isinstance(target, ast.Name) or isinstance(node.op, _ON_BITS):
            return [node]
        holder = self._holder(target, before)
        if isinstance(target, ast.Subscript):
            target.slice = self._in_variable(target.slice, before)
        result = self._in_variable(_as_load(target), before)
        node.target = ast.copy_location(ast.Name(ast.unparse(result), ast.Store()), target)
        stored = ast.Assign([target], _guard("fitting", holder, result))
        return [*before, node, ast.copy_location(stored, node)]

    def visit_Expr(self, node: ast.Expr) -> list[ast.stmt]:
        before: list[ast.stmt] = []
        match node.value:
            case ast.Call(ast.Attribute(attr="fill") as method, [value]) as call:
                method.value = self._in_variable(method.value, before)
                call.args = [_guard("fitting", deepcopy(method.value), value)]
        return [*before, node]


def own_names(tree: ast.AST) -> Iterator[str]:
    """A function's parameters, and the names that it sets."""
    for node in ast.walk(tree):
        match node:
            case ast.arg(name) | ast.Name(name, ast.Store()):
                yield name


def with_guards(
    tree: ast.FunctionDef, shared: Collection[str], seat_fields: Collection[str]
) -> ast.FunctionDef:
    """Add the checks. `shared` are the module's names; `seat_fields` can have empty seats."""
    constants = set(shared) - set(own_names(tree))
    for rewriter in (_Indexes(constants, seat_fields), _Stores(), _Loops()):
        tree = rewriter.visit(tree)
    return ast.fix_missing_locations(tree)
