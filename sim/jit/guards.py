"""Checks that run inside an author's functions, compiled or not. guarding.py puts them there.

Compiled, a check that a value's type makes needless leaves no instruction.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.imputils import impl_ret_borrowed

from evenhand.sim.jit import Record, primitive
from evenhand.sim.jit.bits import WORD_BITS
from evenhand.sim.jit.interpreted import whole_number

# In one call of a function. Uncompiled, so many would take far longer than anybody waits.
MOST_PASSES, MOST_SECONDS = 10**9, 15

_FRACTION = "this holds a whole number, not a fraction; to keep one, divide with //"
_NO_PLACE = "this index is NONE, or below 0; test for NONE first, and count from the end with -1"
_NO_SEAT = (
    "an index below 0 counts from the end of the largest table, where nobody sits; go round "
    "this one with % rules.players"
)
_NO_MEMBER = f"this shift is by NONE, or is not from 0 to {WORD_BITS - 1}"
_ENDLESS = f"this loop goes round more than {MOST_PASSES:,} times, and seems endless"


def _raise_if(context: Any, builder: Any, condition: Any, kind: type, cause: str) -> None:
    with cgutils.if_unlikely(builder, condition):
        context.call_conv.return_user_exc(builder, kind, (cause,))


def _passing_on(check: Callable[..., None]) -> Callable[..., Any]:
    """Instructions that check a call's operands, and give the last as it is."""

    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        check(context, builder, *zip(signature.args, operands, strict=True))
        return impl_ret_borrowed(context, builder, signature.return_type, operands[-1])

    return emit


# Fractions.


def _refuse_fraction(number: float) -> None:
    if number != np.floor(number):
        raise TypeError(_FRACTION)


def _refuse_fractions(numbers: Any) -> None:
    for number in np.asarray(numbers).flat:
        if number != np.floor(number):
            raise TypeError(_FRACTION)


def _check_fit(context: Any, builder: Any, holder: Any, value: Any) -> None:
    held, (kind, numbers) = getattr(holder[0], "dtype", holder[0]), value
    if isinstance(held, types.Integer) and isinstance(getattr(kind, "dtype", kind), types.Float):
        refuse = _refuse_fraction if isinstance(kind, types.Float) else _refuse_fractions
        context.compile_internal(builder, refuse, types.void(kind), [numbers])


@primitive(lambda holder, value: value, _passing_on(_check_fit))
def fitting(holder: Any, value: Any) -> Any:
    """A value that is to go into an array, or to replace a number."""
    if not isinstance(value, int) and np.asarray(holder).dtype.kind in "iu":
        for number in np.ravel(value).tolist():
            whole_number(number)
    return value


def _to_whole(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    (kind,), (number,) = signature.args, operands
    _check_fit(context, builder, (types.int64,), (kind, number))
    return context.cast(builder, number, kind, types.int64)


@primitive(lambda number: types.int64 if _is_number(number) else None, _to_whole)
def whole(number: Any) -> int:
    """A number that an author hands to the engine."""
    return number if type(number) is int else int(whole_number(number))


def _is_number(kind: Any) -> bool:
    return isinstance(kind, types.Number | types.Boolean | types.IntEnumMember)


# Indexes and shifts.


def _widened(context: Any, builder: Any, value: Any) -> Any:
    """None for what is no whole number, such as a slice."""
    kind, number = value
    if isinstance(kind, types.Integer | types.IntEnumMember):
        return context.cast(builder, number, kind, types.int64)
    return None


def _check_place(context: Any, builder: Any, index: Any) -> None:
    if (number := _widened(context, builder, index)) is not None:
        _raise_if(context, builder, cgutils.is_neg_int(builder, number), IndexError, _NO_PLACE)


@primitive(lambda index: index, _passing_on(_check_place))
def place(index: Any) -> Any:
    """An index that is not written to count from the end."""
    if isinstance(index, int | np.integer) and index < 0:
        raise IndexError(_NO_PLACE)
    return index


def _check_seat(context: Any, builder: Any, state: Any, index: Any) -> None:
    (layout, fields), number = state, _widened(context, builder, index)
    if number is not None and "_empty_seats" in getattr(layout, "fields", ()):
        at = cgutils.get_record_member(builder, fields, layout.offset("_empty_seats"), number.type)
        has_empty_seats = cgutils.is_true(builder, builder.load(at))
        is_empty = builder.and_(cgutils.is_neg_int(builder, number), has_empty_seats)
        _raise_if(context, builder, is_empty, IndexError, _NO_SEAT)


@primitive(lambda state, index: index, _passing_on(_check_seat))
def seat_from_end(state: Record, index: Any) -> Any:
    """An index of seats that is written to count from the end, as in `state.seat - 1`."""
    has_empty_seats = getattr(state, "_empty_seats", 0) > 0
    if has_empty_seats and isinstance(index, int | np.integer) and index < 0:
        raise IndexError(_NO_SEAT)
    return index


def _check_shift(context: Any, builder: Any, bits: Any) -> None:
    if (number := _widened(context, builder, bits)) is not None:
        is_beyond = builder.icmp_unsigned(">=", number, number.type(WORD_BITS))
        _raise_if(context, builder, is_beyond, IndexError, _NO_MEMBER)


@primitive(lambda bits: bits, _passing_on(_check_shift))
def shift(bits: Any) -> Any:
    """What a number is shifted by. A processor would take it modulo 64."""
    if isinstance(bits, int | np.integer) and not 0 <= bits < WORD_BITS:
        raise IndexError(_NO_MEMBER)
    return bits


# Loops.


@dataclass
class _Count:
    passes: int = 0
    # The first clock is quick to read. The second stands still at a breakpoint.
    began: float = field(default_factory=time.monotonic)
    worked: float = field(default_factory=time.thread_time)


@primitive(lambda: types.int64, lambda context, *_: context.get_constant(types.int64, 0))
def no_passes() -> Any:
    """A count of the passes of all of a function's loops."""
    return _Count()


def _add_passes(context: Any, builder: Any, _signature: Any, operands: Any) -> Any:
    passes, more = operands
    is_endless = builder.icmp_unsigned(">", more, builder.sub(passes.type(MOST_PASSES), passes))
    _raise_if(context, builder, is_endless, RuntimeError, _ENDLESS)
    return builder.add(passes, more)


@primitive(lambda count, more: types.int64(types.int64, types.int64), _add_passes)
def add_passes(count: Any, more: int) -> Any:
    count.passes += more
    if count.passes > MOST_PASSES:
        raise RuntimeError(_ENDLESS)
    is_late = time.monotonic() - count.began > MOST_SECONDS
    if is_late and time.thread_time() - count.worked > MOST_SECONDS:
        raise RuntimeError(
            f"this loop ran uncompiled for {MOST_SECONDS} seconds, and seems endless"
        )
    return count
