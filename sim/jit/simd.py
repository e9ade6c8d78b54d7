"""Arithmetic on a whole vector of integers or floats at once. numba vectorises only long loops.

Each function's body says what it does, in numpy. Compiled code gives the same bits on every
processor, and so plays the same games: integers wrap, and floats are added in a fixed order.
A vector also has `+`, `-`, `*` and `>>`, with a number or another vector on the right.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable

from evenhand.sim.jit.intrinsics import Call, intrinsic

Vector: TypeAlias = Any
# A vector of `WIDTH` floats: one lane for each member of a bit set.
Lanes: TypeAlias = Any
WIDTH = 32
# How many numbers `differing` compares, and `copy_block` copies.
BLOCK = 64
# How many numbers `load_strip` and `store_strip` move.
STRIP = 16

_INT32, _INT64 = ir.IntType(32), ir.IntType(64)
_ELEMENTS = {types.int16: ir.IntType(16), types.int32: _INT32, types.float32: ir.FloatType()}
_LANE_BITS = ir.VectorType(_INT32, WIDTH)([1 << place for place in range(WIDTH)])
_BLOCK = ir.VectorType(_INT32, BLOCK)


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, width: int) -> None:
        self.dtype, self.width = dtype, width
        self.llvm = ir.VectorType(_ELEMENTS[dtype], width)
        super().__init__(f"Vector({dtype}, {width})")


register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.llvm))
_LANES, _STRIP = _VectorType(types.float32, WIDTH), _VectorType(types.int32, STRIP)


def _shuffle(builder: Any, vector: Any, order: range | list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT32, len(order))(list(order)))


def _broadcast(builder: Any, number: Any, width: int) -> Any:
    empty = ir.VectorType(number.type, width)(ir.Undefined)
    return _shuffle(builder, builder.insert_element(empty, number, _INT32(0)), [0] * width)


def _operand(call: Call, place: int, like: Any = None) -> Any:
    """An operand as a vector, by default like the first: a plain number stands in every lane."""
    kind, value = call.signature.args[place], call.values[place]
    if isinstance(kind, _VectorType):
        return value
    like = like or call.signature.args[0]
    number = call.context.cast(call.builder, value, kind, like.dtype)
    return _broadcast(call.builder, number, like.width)


def _less(builder: Any, left: Any, right: Any) -> Any:
    is_float = left.type.element == ir.FloatType()
    return (builder.fcmp_ordered if is_float else builder.icmp_signed)("<", left, right)


def _define_operator(operation: Callable[..., Any], for_integers: str, for_floats: str) -> None:
    def emit(call: Call) -> Any:
        is_float = call.signature.return_type.dtype == types.float32
        instruction = getattr(call.builder, for_floats if is_float else for_integers)
        return instruction(_operand(call, 0), _operand(call, 1))

    def result_type(left: Any, right: Any) -> Any:
        fits = isinstance(left, _VectorType) and (right == left or isinstance(right, types.Number))
        return left if fits else None

    type_callable(operation)(lambda _context: result_type)
    lower_builtin(operation, _VectorType, types.Any)(lambda *call: emit(Call(*call)))


_define_operator(operator.add, "add", "fadd")
_define_operator(operator.iadd, "add", "fadd")
_define_operator(operator.sub, "sub", "fsub")
_define_operator(operator.mul, "mul", "fmul")
_define_operator(operator.rshift, "ashr", "")


# Vectors of any width.


def _load(call: Call) -> Any:
    return call.builder.load(call.pointer(0, call.signature.return_type.llvm), align=1)


def loader(width: int) -> Callable[[Any], Vector]:
    """Return a function that makes a vector from an array of that length."""

    @intrinsic(lambda array: _VectorType(array.dtype, width), _load, width)
    def load(array: Any) -> Vector:
        return np.array(array)

    return load


def zeros(dtype: Any, width: int) -> Callable[[], Vector]:
    """Return a function that makes a vector of zeros."""
    kind = _VectorType(numba.from_dtype(np.dtype(dtype)), width)

    @intrinsic(lambda: kind, lambda _call: kind.llvm(None), kind)
    def new() -> Vector:
        return np.zeros(width, dtype)

    return new


def _store(call: Call) -> Any:
    call.builder.store(call.values[1], call.pointer(0, call.values[1].type), align=1)
    return call.context.get_dummy_value()


@intrinsic(lambda array, vector: types.none if array.dtype == vector.dtype else None, _store)
def store(array: Any, vector: Vector) -> None:
    array[:] = vector


def _larger(call: Call) -> Any:
    left, right = _operand(call, 0), _operand(call, 1)
    return call.builder.select(_less(call.builder, right, left), left, right)


@intrinsic(lambda left, right: left, _larger)
def larger(left: Vector, right: Vector | float) -> Vector:
    """The larger number of each lane."""
    return np.maximum(left, right)


def _clamp(call: Call) -> Any:
    raised, most = _larger(call), _operand(call, 2)
    return call.builder.select(_less(call.builder, raised, most), raised, most)


@intrinsic(lambda vector, least, most: vector, _clamp)
def clamp(vector: Vector, least: float, most: float) -> Vector:
    return vector.clip(least, most)


def _keep_between(call: Call) -> Any:
    builder, (vector, least, most, kept) = call.builder, (_operand(call, n) for n in range(4))
    inside = builder.and_(_less(builder, least, vector), _less(builder, vector, most))
    return builder.select(inside, kept, kept.type(None))


@intrinsic(lambda vector, least, most, kept: kept, _keep_between)
def keep_between(vector: Vector, least: int, most: int, kept: Vector) -> Vector:
    """The numbers `kept` in the lanes where `vector` is strictly between two bounds, else 0."""
    return np.where((least < vector) & (vector < most), kept, np.zeros_like(kept))


def _as_floats(call: Call) -> Any:
    return call.builder.sitofp(call.values[0], call.signature.return_type.llvm)


@intrinsic(lambda vector: _VectorType(types.float32, vector.width), _as_floats)
def as_floats(vector: Vector) -> Vector:
    return vector.astype(np.float32)


def _as_integers(call: Call) -> Any:
    result = call.signature.return_type
    wide = call.builder.fptosi(call.values[0], ir.VectorType(_INT32, result.width))
    return call.builder.trunc(wide, result.llvm)


@intrinsic(lambda vector: _VectorType(types.int16, vector.width), _as_integers)
def as_integers(vector: Vector) -> Vector:
    """Convert floats to int16, rounding towards zero. They must fit."""
    return vector.astype(np.int16)


def _dot(call: Call) -> Any:
    """Add the products in pairs, so that LLVM uses its multiply-and-add instruction."""
    builder, width = call.builder, call.signature.args[0].width
    left, right = (builder.sext(value, ir.VectorType(_INT32, width)) for value in call.values)
    products = builder.mul(left, right)
    even, odd = (_shuffle(builder, products, range(first, width, 2)) for first in (0, 1))
    return builder.sext(call.reduce("add", builder.add(even, odd)), _INT64)


@intrinsic(lambda left, right: types.int64, _dot)
def dot(left: Vector, right: Vector) -> int:
    """The dot product of two vectors of integers, in 32 bits."""
    return int(np.dot(left.astype(np.int32), right.astype(np.int32)))


def _total(call: Call) -> Any:
    builder, sums = call.builder, call.values[0]
    while half := sums.type.count // 2:
        low, high = range(half), range(half, 2 * half)
        sums = builder.fadd(_shuffle(builder, sums, low), _shuffle(builder, sums, high))
    return builder.fpext(builder.extract_element(sums, _INT32(0)), ir.DoubleType())


@intrinsic(lambda vector: types.float64, _total)
def total(vector: Vector) -> float:
    """The sum of a vector of floats, added up by halves."""
    while half := len(vector) // 2:
        vector = vector[:half] + vector[half:]
    return float(vector[0])


# A lane for each member of a bit set, so that a bot can price every kind of piece in a few steps.


def _load_lanes(call: Call) -> Any:
    (array,) = call.signature.args
    assert array.nitems >= WIDTH and array.dtype in (types.float32, types.uint8)
    stored = ir.VectorType(call.context.get_data_type(array.dtype), WIDTH)
    vector = call.builder.load(call.pointer(0, stored), align=1)
    return vector if array.dtype == types.float32 else call.builder.uitofp(vector, _LANES.llvm)


@intrinsic(lambda array: _LANES, _load_lanes)
def lanes(array: Any) -> Lanes:
    """The first 32 numbers of a record's float32 or uint8 array."""
    return np.array(array[:WIDTH], np.float32)


def _where(call: Call) -> Any:
    builder = call.builder
    members = _broadcast(builder, builder.trunc(call.values[0], _INT32), WIDTH)
    chosen = builder.icmp_unsigned("==", builder.and_(members, _LANE_BITS), _LANE_BITS)
    return builder.select(chosen, _operand(call, 1, _LANES), _operand(call, 2, _LANES))


@intrinsic(lambda members, inside, outside: _LANES(types.int64, inside, outside), _where)
def where(members: int, inside: Lanes | float, outside: Lanes | float) -> Lanes:
    """`inside` in the lanes of a bit set, else `outside`."""
    chosen = [members >> place & 1 for place in range(WIDTH)]
    return np.where(chosen, inside, outside).astype(np.float32)


def _count_among(call: Call) -> Any:
    builder = call.builder
    flags, small, wide = (ir.VectorType(ir.IntType(bits), WIDTH) for bits in (1, 8, 32))
    counts = builder.load(call.pointer(0, small), align=1)
    chosen = builder.bitcast(builder.trunc(call.values[1], _INT32), flags)
    kept = builder.zext(builder.select(chosen, counts, small(None)), wide)
    return builder.zext(call.reduce("add", kept), _INT64)


@intrinsic(lambda counts, members: types.int64(counts, types.int64), _count_among)
def count_among(counts: Any, members: int) -> int:
    """The sum of a record's uint8 array, in the places of a bit set."""
    return sum(int(counts[place]) for place in range(WIDTH) if members >> place & 1)


def _lane(call: Call) -> Any:
    builder, (vector, index) = call.builder, call.values
    number = builder.extract_element(vector, builder.and_(index, index.type(WIDTH - 1)))
    return builder.fpext(number, ir.DoubleType())


@intrinsic(lambda vector, index: types.float64(_LANES, types.int64), _lane)
def lane(vector: Lanes, index: int) -> float:
    """The number in one lane. The index wraps, so it cannot reach outside."""
    return float(vector[index % WIDTH])


# Blocks of int32 arrays.


def _differing(call: Call) -> Any:
    builder, start = call.builder, call.values[2]
    left, right = (builder.load(call.pointer(n, _BLOCK, start), align=1) for n in (0, 1))
    return builder.bitcast(builder.icmp_signed("!=", left, right), ir.IntType(BLOCK))


@intrinsic(lambda left, right, start: types.int64(left, right, types.int64), _differing)
def differing(left: Any, right: Any, start: int) -> int:
    """The bit set of the `BLOCK` places from `start` at which two arrays differ."""
    block = slice(start, start + BLOCK)
    return int(np.packbits(left[block] != right[block], bitorder="little").view("<i8")[0])


def _copy_block(call: Call) -> Any:
    target, source = (call.pointer(n, _BLOCK, call.values[2]) for n in (0, 1))
    call.builder.store(call.builder.load(source, align=1), target, align=1)
    return call.context.get_dummy_value()


@intrinsic(lambda target, source, start: types.none(target, source, types.int64), _copy_block)
def copy_block(target: Any, source: Any, start: int) -> None:
    target[start : start + BLOCK] = source[start : start + BLOCK]


# Strips of int32 arrays, for lists that are too short for blocks.


def _load_strip(call: Call) -> Any:
    return call.builder.load(call.pointer(0, _STRIP.llvm, call.values[1]), align=1)


@intrinsic(lambda array, start: _STRIP(array, types.int64), _load_strip)
def load_strip(array: Any, start: int) -> Vector:
    """The `STRIP` numbers from `start`."""
    return np.array(array[start : start + STRIP])


def _store_strip(call: Call) -> Any:
    strip = _operand(call, 2, _STRIP)
    call.builder.store(strip, call.pointer(0, _STRIP.llvm, call.values[1]), align=1)
    return call.context.get_dummy_value()


@intrinsic(lambda array, start, strip: types.none(array, types.int64, strip), _store_strip)
def store_strip(array: Any, start: int, strip: Vector | int) -> None:
    array[start : start + STRIP] = np.full(STRIP, strip, np.int32)


@intrinsic(lambda: _STRIP, lambda _call: _STRIP.llvm(list(range(STRIP))))
def strip_places() -> Vector:
    """The strip 0, 1, 2 and so on."""
    return np.arange(STRIP, dtype=np.int32)
