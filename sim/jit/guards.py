"""Checks that run inside an author's functions, compiled or not. sim/authoring inserts the calls.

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

from evenhand.sim.jit.bits import WORD_BITS
from evenhand.sim.jit.interpreted import whole_number
from evenhand.sim.jit.intrinsics import Call, intrinsic
from evenhand.sim.jit.records import Record

# Limits on the loops in one call. Uncompiled, that many passes take hours, so time is limited too.
MOST_PASSES, MOST_SECONDS = 10**9, 15

_FRACTION = "this holds a whole number, not a fraction; to keep one, divide with //"
_NO_PLACE = "this index is NONE, or below 0; test for NONE first, and count from the end with -1"
_NO_SEAT = (
    "an index below 0 counts from the end of the largest table, where nobody sits; go round "
    "this one with % rules.players"
)
_NO_MEMBER = f"this shift is by NONE, or is not from 0 to {WORD_BITS - 1}"
_ENDLESS = f"this loop goes round more than {MOST_PASSES:,} times, and seems endless"


def _raise_if(call: Call, condition: Any, kind: type, cause: str) -> None:
    with cgutils.if_unlikely(call.builder, condition):
        call.context.call_conv.return_user_exc(call.builder, kind, (cause,))


def _passing_on(check: Callable[[Call], None]) -> Callable[[Call], Any]:
    """Instructions that check a call's last operand, and return it as it is."""

    def emit(call: Call) -> Any:
        check(call)
        kind = call.signature.return_type
        return impl_ret_borrowed(call.context, call.builder, kind, call.values[-1])

    return emit


# Fractions.


def _refuse_fraction(number: float) -> None:
    if number != np.floor(number):
        raise TypeError(_FRACTION)


def _refuse_fractions(numbers: Any) -> None:
    for number in np.asarray(numbers).flat:
        if number != np.floor(number):
            raise TypeError(_FRACTION)


def _check_whole(call: Call) -> None:
    kind = call.signature.args[-1]
    if isinstance(getattr(kind, "dtype", kind), types.Float):
        refuse = _refuse_fraction if isinstance(kind, types.Float) else _refuse_fractions
        call.context.compile_internal(call.builder, refuse, types.void(kind), call.values[-1:])


def _check_fit(call: Call) -> None:
    holder = call.signature.args[0]
    if isinstance(getattr(holder, "dtype", holder), types.Integer):
        _check_whole(call)


def _is_deck(kind: Any) -> bool:
    return "_viewers" in (getattr(getattr(kind, "dtype", kind), "fields", None) or ())


@intrinsic(lambda holder, value: None if _is_deck(value) else value, _passing_on(_check_fit))
def fitting(holder: Any, value: Any) -> Any:
    """Return `value`, but refuse a fraction if `holder`, its destination, holds integers."""
    if _is_deck(getattr(value, "_record", value)):  # a copy would take its viewers along
        raise TypeError("a deck cannot be assigned; use move_all or pass_hands")
    if not isinstance(value, int) and np.asarray(holder).dtype.kind in "iu":
        for number in np.ravel(value).tolist():
            whole_number(number)
    return value


def _as_int64(call: Call) -> Any:
    return call.context.cast(call.builder, call.values[-1], call.signature.args[-1], types.int64)


def _to_whole(call: Call) -> Any:
    _check_whole(call)
    return _as_int64(call)


@intrinsic(lambda number: types.int64 if _is_number(number) else None, _to_whole)
def whole(number: Any) -> int:
    """Return an author's number as an int, and refuse a fraction."""
    return number if type(number) is int else int(whole_number(number))


def _is_number(kind: Any) -> bool:
    return isinstance(kind, types.Number | types.Boolean | types.IntEnumMember)


# Indexes and shifts.


def _takes_integer(call: Call) -> bool:
    """Whether the last operand is an integer, and not a slice, say."""
    return isinstance(call.signature.args[-1], types.Integer | types.IntEnumMember)


def _check_place(call: Call) -> None:
    if _takes_integer(call):
        _raise_if(call, cgutils.is_neg_int(call.builder, _as_int64(call)), IndexError, _NO_PLACE)


@intrinsic(lambda index: index, _passing_on(_check_place))
def place(index: Any) -> Any:
    """Return an index, and refuse one below 0, such as NONE."""
    if isinstance(index, int | np.integer) and index < 0:
        raise IndexError(_NO_PLACE)
    return index


def _check_seat(call: Call) -> None:
    builder, state = call.builder, call.signature.args[0]
    if _takes_integer(call) and "_empty_seats" in getattr(state, "fields", ()):
        index = _as_int64(call)
        empty_seats = builder.load(call.member(0, state.offset("_empty_seats"), index.type))
        has_empty_seats = cgutils.is_true(builder, empty_seats)
        is_empty = builder.and_(cgutils.is_neg_int(builder, index), has_empty_seats)
        _raise_if(call, is_empty, IndexError, _NO_SEAT)


@intrinsic(lambda state, index: index, _passing_on(_check_seat))
def seat_from_end(state: Record, index: Any) -> Any:
    """Return an index such as `state.seat - 1`, but refuse one below 0 if seats are empty."""
    has_empty_seats = getattr(state, "_empty_seats", 0) > 0
    if has_empty_seats and isinstance(index, int | np.integer) and index < 0:
        raise IndexError(_NO_SEAT)
    return index


def _check_shift(call: Call) -> None:
    if _takes_integer(call):
        bits = _as_int64(call)
        is_beyond = call.builder.icmp_unsigned(">=", bits, bits.type(WORD_BITS))
        _raise_if(call, is_beyond, IndexError, _NO_MEMBER)


@intrinsic(lambda bits: bits, _passing_on(_check_shift))
def shift(bits: Any) -> Any:
    """Return a shift count, and refuse one outside 0 to 63, which a processor would wrap."""
    if isinstance(bits, int | np.integer) and not 0 <= bits < WORD_BITS:
        raise IndexError(_NO_MEMBER)
    return bits


# Loops.


@dataclass
class _Count:
    passes: int = 0
    # Wall time is quick to read. Thread time stands still at a breakpoint.
    began: float = field(default_factory=time.monotonic)
    worked: float = field(default_factory=time.thread_time)


@intrinsic(lambda: types.int64, lambda call: call.context.get_constant(types.int64, 0))
def no_passes() -> Any:
    """A new count of the passes of all of a function's loops."""
    return _Count()


def _add_passes(call: Call) -> Any:
    builder, (passes, more) = call.builder, call.values
    is_endless = builder.icmp_unsigned(">", more, builder.sub(passes.type(MOST_PASSES), passes))
    _raise_if(call, is_endless, RuntimeError, _ENDLESS)
    return builder.add(passes, more)


@intrinsic(lambda count, more: types.int64(types.int64, types.int64), _add_passes)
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
