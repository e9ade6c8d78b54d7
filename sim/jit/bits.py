"""Small sets kept as the bits of an integer."""

from typing import Any

from llvmlite import ir
from numba import boolean, float64, int64
from numba.core import cgutils

from evenhand.sim.jit import inlined, primitive

WORD_BITS = 64
_WORD = (1 << WORD_BITS) - 1


def _count_bits(_context: Any, builder: Any, _signature: Any, operands: Any) -> Any:
    return builder.ctpop(operands[0])


def _count_low_zeros(_context: Any, builder: Any, _signature: Any, operands: Any) -> Any:
    return builder.cttz(operands[0], cgutils.false_bit)


def _count_used_bits(_context: Any, builder: Any, _signature: Any, operands: Any) -> Any:
    return builder.sub(operands[0].type(WORD_BITS), builder.ctlz(operands[0], cgutils.false_bit))


def _unseen_flag(_context: Any, builder: Any, _signature: Any, operands: Any) -> Any:
    """Through an empty instruction, which hides from LLVM that it can only be 0 or 1."""
    word = builder.zext(operands[0], ir.IntType(WORD_BITS))
    hidden = builder.asm(ir.FunctionType(word.type, [word.type]), "", "=r,0", [word], False)
    hidden.attributes.add("readnone")
    hidden.attributes.add("nounwind")
    return builder.sitofp(hidden, ir.DoubleType())


@primitive(lambda members: int64(int64), _count_bits)
def size_of(members: int) -> int:
    """How many members a set has."""
    return (int(members) & _WORD).bit_count()


@primitive(lambda members: int64(int64), _count_low_zeros)
def lowest(members: int) -> int:
    """The smallest member, or 64 for an empty set."""
    return size_of(~int(members) & (int(members) - 1))


@primitive(lambda members: int64(int64), _count_used_bits)
def bit_length(members: int) -> int:
    return (int(members) & _WORD).bit_length()


@primitive(lambda condition: float64(boolean), _unseen_flag)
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
