"""Small sets kept as the bits of an integer."""

from collections.abc import Iterable
from typing import Any

from llvmlite import ir
from numba import boolean, float64, int64, types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model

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
    """Convert a flag to a float via empty assembly, so that LLVM cannot see that it is 0 or 1."""
    word = call.builder.zext(call.values[0], ir.IntType(WORD_BITS))
    hidden = call.builder.asm(ir.FunctionType(word.type, [word.type]), "", "=r,0", [word], False)
    hidden.attributes.add("readnone")
    hidden.attributes.add("nounwind")
    return call.builder.sitofp(hidden, ir.DoubleType())


class _Members(types.SimpleIteratorType):  # type: ignore[misc]
    """numba's type for an iterator over a set: a pointer to the members that are left."""


_MEMBERS = _Members("members", int64)


@register_model(_Members)
class _MembersModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, ir.IntType(WORD_BITS).as_pointer())


def _start_iterating(call: Call) -> Any:
    return cgutils.alloca_once_value(call.builder, call.values[0])


@lower_builtin("iternext", _Members)  # type: ignore[untyped-decorator]
@iternext_impl(RefType.UNTRACKED)  # type: ignore[untyped-decorator]
def _next_member(_context: Any, builder: Any, _signature: Any, operands: Any, result: Any) -> None:
    left = builder.load(operands[0])
    result.set_valid(cgutils.is_not_null(builder, left))
    result.yield_(builder.cttz(left, cgutils.false_bit))
    builder.store(builder.and_(left, builder.sub(left, left.type(1))), operands[0])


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


@intrinsic(lambda members: _MEMBERS(int64), _start_iterating)
def members_of(members: int) -> list[int]:
    """A set's members in order. Compiled code can only loop over them."""
    return [member for member in range(WORD_BITS) if int(members) >> member & 1]


def set_of(members: Iterable[int]) -> int:
    """The reverse of `members_of`, for Python callers."""
    return sum(1 << member for member in set(members))
