"""Small sets kept as the bits of an integer."""

from typing import Any

from llvmlite import ir
from numba import boolean, float64, int64
from numba.core import cgutils

from evenhand.sim.jit.decorators import inlined
from evenhand.sim.jit.intrinsics import Call, intrinsic

WORD_BITS = 64
_WORD = (1 << WORD_BITS) - 1


def _count_low_zeros(call: Call) -> Any:
    return call.builder.cttz(call.values[0], cgutils.false_bit)


def _count_used_bits(call: Call) -> Any:
    high_zeros = call.builder.ctlz(call.values[0], cgutils.false_bit)
    return call.builder.sub(high_zeros.type(WORD_BITS), high_zeros)


def _opaque_flag(call: Call) -> Any:
    """Through an empty instruction, which hides from LLVM that it can only be 0 or 1."""
    word = call.builder.zext(call.values[0], ir.IntType(WORD_BITS))
    hidden = call.builder.asm(ir.FunctionType(word.type, [word.type]), "", "=r,0", [word], False)
    hidden.attributes.add("readnone")
    hidden.attributes.add("nounwind")
    return call.builder.sitofp(hidden, ir.DoubleType())


@intrinsic(lambda members: int64(int64), lambda call: call.builder.ctpop(call.values[0]))
def size_of(members: int) -> int:
    """How many members a set has."""
    return (int(members) & _WORD).bit_count()


@intrinsic(lambda members: int64(int64), _count_low_zeros)
def lowest(members: int) -> int:
    """The smallest member, or 64 for an empty set."""
    return size_of(~int(members) & (int(members) - 1))


@intrinsic(lambda members: int64(int64), _count_used_bits)
def bit_length(members: int) -> int:
    return (int(members) & _WORD).bit_length()


@intrinsic(lambda condition: float64(boolean), _opaque_flag)
def one_if(condition: bool) -> float:
    """1 or 0. Multiplying a float by a plain condition would be compiled into a branch."""
    return float(condition)


@inlined
def has(members: int, member: int) -> bool:
    """Whether a set has a member."""
    return (members >> member) & 1 != 0


@inlined
def without_lowest(members: int) -> int:
    """A set less its smallest member."""
    return members & (members - 1)


def members_of(members: int) -> list[int]:
    """A set's members in order, for Python callers."""
    return [member for member in range(WORD_BITS) if int(members) >> member & 1]
