"""Arithmetic on 32 numbers at once, so that a bot can price every kind of piece in a few steps.

numba vectorises only long loops, so this gives it a vector type. Operations are plain IEEE
arithmetic in a fixed order: every processor gets the same result, and so plays the same games.
Each function's body says what it does, in numpy.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from evenhand.sim.jit import primitive

WIDTH = 32

Lanes: TypeAlias = Any

_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
_INDEX = ir.IntType(32)
_LANE_BITS = ir.VectorType(_INDEX, WIDTH)([1 << place for place in range(WIDTH)])


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_LANES = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _shuffle(builder: Any, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INDEX, len(order))(order))


def _spread(builder: Any, number: Any) -> Any:
    empty = ir.VectorType(number.type, WIDTH)(ir.Undefined)
    return _shuffle(builder, builder.insert_element(empty, number, _INDEX(0)), [0] * WIDTH)


def _vectors(context: Any, builder: Any, kinds: Any, values: Any) -> list[Any]:
    """The operands as vectors: a plain number stands in every lane."""
    return [
        value
        if kind == _LANES
        else _spread(builder, context.cast(builder, value, kind, types.float32))
        for kind, value in zip(kinds, values, strict=True)
    ]


def _define(operation: Callable[..., Any], emit: Callable[[Any, Any, Any], Any]) -> None:
    """Make `operation(lanes, lanes or number)` work lane by lane."""

    def result_type(left: Any, right: Any) -> Any:
        fits = left == _LANES and (right == _LANES or isinstance(right, types.Number))
        return _LANES if fits else None

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return emit(builder, *_vectors(context, builder, signature.args, args))

    type_callable(operation)(lambda _context: result_type)
    lower_builtin(operation, _LanesType, types.Any)(lower)


_define(operator.add, lambda builder, a, b: builder.fadd(a, b))
_define(operator.iadd, lambda builder, a, b: builder.fadd(a, b))
_define(operator.mul, lambda builder, a, b: builder.fmul(a, b))


def _larger(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    left, right = _vectors(context, builder, signature.args, args)
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


@primitive(lambda left, right: _LANES, _larger)
def larger(left: Lanes, right: Lanes | float) -> Lanes:
    """The larger number of each lane."""
    return np.maximum(left, right)


def _load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    (array,) = signature.args
    assert array.nitems >= WIDTH and array.dtype in (types.float32, types.uint8)
    data = context.make_array(array)(context, builder, args[0]).data
    stored = ir.VectorType(context.get_data_type(array.dtype), WIDTH)
    vector = builder.load(builder.bitcast(data, stored.as_pointer()), align=1)
    return vector if array.dtype == types.float32 else builder.uitofp(vector, _VECTOR)


@primitive(lambda array: _LANES, _load)
def lanes(array: Any) -> Lanes:
    """The first 32 numbers of a record's float32 or uint8 array."""
    return np.array(array[:WIDTH], np.float32)


def _where(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    in_each = builder.and_(_spread(builder, builder.trunc(args[0], _INDEX)), _LANE_BITS)
    chosen = builder.icmp_unsigned("==", in_each, _LANE_BITS)
    return builder.select(chosen, *_vectors(context, builder, signature.args[1:], args[1:]))


@primitive(lambda members, inside, outside: _LANES(types.int64, inside, outside), _where)
def where(members: int, inside: Lanes | float, outside: Lanes | float) -> Lanes:
    """`inside` in the lanes of a bit set, else `outside`."""
    chosen = [members >> place & 1 for place in range(WIDTH)]
    return np.where(chosen, inside, outside).astype(np.float32)


def _total(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
    sums, half = args[0], WIDTH // 2
    while half:
        low = _shuffle(builder, sums, list(range(half)))
        high = _shuffle(builder, sums, list(range(half, 2 * half)))
        sums, half = builder.fadd(low, high), half // 2
    return builder.fpext(builder.extract_element(sums, _INDEX(0)), ir.DoubleType())


@primitive(lambda vector: types.float64, _total)
def total(vector: Lanes) -> float:
    """Their sum, by halves."""
    while len(vector) > 1:
        vector = vector[: len(vector) // 2] + vector[len(vector) // 2 :]
    return float(vector[0])


def _count_among(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    small, wide = ir.VectorType(ir.IntType(8), WIDTH), ir.VectorType(_INDEX, WIDTH)
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    counts = builder.load(builder.bitcast(data, small.as_pointer()), align=1)
    chosen = builder.bitcast(builder.trunc(args[1], _INDEX), ir.VectorType(ir.IntType(1), WIDTH))
    add_up = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(_INDEX, [wide]), f"llvm.vector.reduce.add.v{WIDTH}i32"
    )
    count = builder.call(add_up, [builder.zext(builder.select(chosen, counts, small(None)), wide)])
    return builder.zext(count, ir.IntType(64))


@primitive(lambda counts, members: types.int64(counts, types.int64), _count_among)
def count_among(counts: Any, members: int) -> int:
    """The sum of a record's uint8 array, in the places of a bit set."""
    return sum(int(counts[place]) for place in range(WIDTH) if members >> place & 1)


def _lane(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
    index = builder.and_(args[1], args[1].type(WIDTH - 1))
    return builder.fpext(builder.extract_element(args[0], index), ir.DoubleType())


@primitive(lambda vector, index: types.float64(_LANES, types.int64), _lane)
def lane(vector: Lanes, index: int) -> float:
    """One of the numbers. The index wraps, so it cannot reach outside."""
    return float(vector[index % WIDTH])
