"""Arithmetic on a whole row of the network at once.

Each function's body says what it does, in numpy. Compiled code gets vector instructions that give
the same bits on every processor: integers wrap, and floats are added in a fixed order. A `Row` of
int16 or float32 also has `+`, and `*` by a number or another row.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from evenhand.sim.core.records import WIDTH
from evenhand.sim.jit import Function, primitive

Row: TypeAlias = Any

# How many entries `differing` compares.
BLOCK = 64
_INT32 = ir.IntType(32)


class _RowType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Row({dtype})")


_INTEGERS, _FLOATS = _RowType(types.int16), _RowType(types.float32)
_VECTORS = {
    _INTEGERS: ir.VectorType(ir.IntType(16), WIDTH),
    _FLOATS: ir.VectorType(ir.FloatType(), WIDTH),
}
_WIDE = ir.VectorType(_INT32, WIDTH)
register_model(_RowType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTORS[kind]))


class _Code:
    """The operands of one call, and the builder of its instructions."""

    def __init__(self, context: Any, builder: Any, signature: Any, values: Any) -> None:
        self.context, self.builder, self.kinds = context, builder, signature.args
        self.result, self.values = signature.return_type, values

    def shuffled(self, vector: Any, order: range | list[int]) -> Any:
        places = ir.VectorType(_INT32, len(order))(list(order))
        return self.builder.shuffle_vector(vector, vector, places)

    def row(self, place: int) -> Any:
        """An operand as a vector like the first: a plain number stands in every lane."""
        kind, value = self.kinds[place], self.values[place]
        if isinstance(kind, _RowType):
            return value
        number = self.context.cast(self.builder, value, kind, self.kinds[0].dtype)
        empty = _VECTORS[self.kinds[0]](ir.Undefined)
        return self.shuffled(self.builder.insert_element(empty, number, _INT32(0)), [0] * WIDTH)

    def pointer(self, place: int, vector: Any, start: Any = None) -> Any:
        array = self.context.make_array(self.kinds[place])
        data = array(self.context, self.builder, self.values[place]).data
        first = data if start is None else self.builder.gep(data, [start])
        return self.builder.bitcast(first, vector.as_pointer())

    def less(self, left: Any, right: Any) -> Any:
        floats = self.kinds[0] == _FLOATS
        return (self.builder.fcmp_ordered if floats else self.builder.icmp_signed)("<", left, right)


def _vectorised(
    result: Callable[..., Any], emit: Callable[[_Code], Any]
) -> Callable[[Function], Function]:
    """`result` gives a call's type from its operands' types, and `emit` its instructions."""
    return primitive(result, lambda *call: emit(_Code(*call)))


def _define_operator(operation: Callable[..., Any], for_integers: str, for_floats: str) -> None:
    def emit(code: _Code) -> Any:
        instruction = for_floats if code.result == _FLOATS else for_integers
        return getattr(code.builder, instruction)(code.row(0), code.row(1))

    def result(left: Any, right: Any) -> Any:
        fits = isinstance(left, _RowType) and (right == left or isinstance(right, types.Number))
        return left if fits else None

    type_callable(operation)(lambda _context: result)
    lower_builtin(operation, _RowType, types.Any)(lambda *call: emit(_Code(*call)))


_define_operator(operator.add, "add", "fadd")
_define_operator(operator.iadd, "add", "fadd")
_define_operator(operator.mul, "mul", "fmul")
_define_operator(operator.rshift, "ashr", "")


def _load(code: _Code) -> Any:
    return code.builder.load(code.pointer(0, _VECTORS[code.result]), align=1)


@_vectorised(lambda array: _RowType(array.dtype), _load)
def load(array: Any) -> Row:
    return np.array(array)


def _store(code: _Code) -> Any:
    code.builder.store(code.values[1], code.pointer(0, _VECTORS[code.kinds[1]]), align=1)
    return code.context.get_dummy_value()


@_vectorised(lambda array, row: types.none if array.dtype == row.dtype else None, _store)
def store(array: Any, row: Row) -> None:
    array[:] = row


@_vectorised(lambda: _INTEGERS, lambda code: _VECTORS[_INTEGERS](None))
def integer_zeros() -> Row:
    return np.zeros(WIDTH, np.int16)


@_vectorised(lambda: _FLOATS, lambda code: _VECTORS[_FLOATS](None))
def float_zeros() -> Row:
    return np.zeros(WIDTH, np.float32)


def _clamp(code: _Code) -> Any:
    row, least, most = map(code.row, range(3))
    row = code.builder.select(code.less(least, row), row, least)
    return code.builder.select(code.less(row, most), row, most)


@_vectorised(lambda row, least, most: row, _clamp)
def clamp(row: Row, least: float, most: float) -> Row:
    return row.clip(least, most)


def _keep_between(code: _Code) -> Any:
    row, least, most, kept = map(code.row, range(4))
    inside = code.builder.and_(code.less(least, row), code.less(row, most))
    return code.builder.select(inside, kept, _VECTORS[_FLOATS](None))


@_vectorised(lambda row, least, most, kept: kept, _keep_between)
def keep_between(row: Row, least: int, most: int, kept: Row) -> Row:
    """The floats `kept` in the lanes where `row` is strictly between two bounds, else 0."""
    return np.where((least < row) & (row < most), kept, np.float32(0))


@_vectorised(lambda row: _FLOATS, lambda c: c.builder.sitofp(c.values[0], _VECTORS[_FLOATS]))
def as_floats(row: Row) -> Row:
    return row.astype(np.float32)


def _as_integers(code: _Code) -> Any:
    wide = code.builder.fptosi(code.values[0], _WIDE)
    return code.builder.trunc(wide, _VECTORS[_INTEGERS])


@_vectorised(lambda row: _INTEGERS, _as_integers)
def as_integers(row: Row) -> Row:
    """Rounded towards zero. They must fit."""
    return row.astype(np.int16)


def _dot(code: _Code) -> Any:
    """In pairs, as LLVM must see it to use the instruction that multiplies and adds at once."""
    builder, pairs = code.builder, ir.VectorType(_INT32, WIDTH // 2)
    wide = builder.mul(*(builder.sext(value, _WIDE) for value in code.values))
    products = builder.add(*(code.shuffled(wide, range(first, WIDTH, 2)) for first in (0, 1)))
    add_up = cgutils.get_or_insert_function(
        builder.module,
        ir.FunctionType(_INT32, [pairs]),
        f"llvm.vector.reduce.add.v{pairs.count}i32",
    )
    return builder.sext(builder.call(add_up, [products]), ir.IntType(64))


@_vectorised(lambda left, right: types.int64, _dot)
def dot(left: Row, right: Row) -> int:
    """Of two rows of integers, in 32 bits."""
    return int(np.dot(left.astype(np.int32), right.astype(np.int32)))


def _total(code: _Code) -> Any:
    sums, half = code.values[0], WIDTH // 2
    while half:
        low, high = code.shuffled(sums, range(half)), code.shuffled(sums, range(half, 2 * half))
        sums, half = code.builder.fadd(low, high), half // 2
    return code.builder.fpext(code.builder.extract_element(sums, _INT32(0)), ir.DoubleType())


@_vectorised(lambda row: types.float64, _total)
def total(row: Row) -> float:
    """Of a row of floats, by halves."""
    while len(row) > 1:
        row = row[: len(row) // 2] + row[len(row) // 2 :]
    return float(row[0])


def _differing(code: _Code) -> Any:
    builder, block = code.builder, ir.VectorType(_INT32, BLOCK)
    left, right = (builder.load(code.pointer(n, block, code.values[2]), align=1) for n in (0, 1))
    return builder.bitcast(builder.icmp_signed("!=", left, right), ir.IntType(BLOCK))


@_vectorised(lambda left, right, start: types.int64(left, right, types.int64), _differing)
def differing(left: Any, right: Any, start: int) -> int:
    """The bit set of the `BLOCK` places from `start` at which two int32 arrays differ."""
    block = slice(start, start + BLOCK)
    return int(np.packbits(left[block] != right[block], bitorder="little").view("<i8")[0])


def _copy_block(code: _Code) -> Any:
    block = ir.VectorType(_INT32, BLOCK)
    target, source = (code.pointer(n, block, code.values[2]) for n in (0, 1))
    code.builder.store(code.builder.load(source, align=1), target, align=1)
    return code.context.get_dummy_value()


@_vectorised(lambda target, source, start: types.none(target, source, types.int64), _copy_block)
def copy_block(target: Any, source: Any, start: int) -> None:
    target[start : start + BLOCK] = source[start : start + BLOCK]
