"""Small sets kept as the bits of an integer."""

from typing import Any

from numba import types
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros
from numba.extending import intrinsic

from evenhand.sim.core.jit import inlined

WORD_BITS = 64


def _popcount(_context: Any, _members: Any) -> Any:
    return types.int64(types.int64), lambda _c, builder, _s, args: builder.ctpop(args[0])


size_of = intrinsic(_popcount)


@inlined
def has(members: int, member: int) -> bool:
    return (members >> member) & 1 != 0


@inlined
def lowest(members: int) -> int:
    """The smallest member. The set must not be empty."""
    return int(trailing_zeros(members))


@inlined
def without_lowest(members: int) -> int:
    return members & (members - 1)


@inlined
def bit_length(members: int) -> int:
    return WORD_BITS - int(leading_zeros(members))


def members_of(members: int) -> list[int]:
    """A set's members in order, for Python callers."""
    return [member for member in range(WORD_BITS) if int(members) >> member & 1]
