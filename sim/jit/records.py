"""Records, which are numpy's structured scalars, and ways for compiled code to view their bytes."""

import ctypes
from collections.abc import Callable
from typing import Any, TypeAlias

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.np.arrayobj import populate_array

from evenhand.sim.jit.interpreted import proxy
from evenhand.sim.jit.intrinsics import Call, intrinsic

# A record's fields are known to numba, but not to a type checker.
Record: TypeAlias = Any
Layout: TypeAlias = np.dtype[np.void]

INT = np.int64
REAL = np.float64
# For fields that index arrays: unsigned, so numba skips its test for counting from the end.
INDEX = np.uint32

_WORD, _WORD_BYTES = ir.IntType(64), 8


def record(**fields: Any) -> Layout:
    """Lay out a record. A field is a type, or (type, length) for a fixed array."""
    return np.dtype(
        [
            (name, *kind) if isinstance(kind, tuple) else (name, kind)
            for name, kind in fields.items()
        ],
        align=True,
    )


def blank(layout: Layout) -> Record:
    """A zeroed record, whose fields Python reads and writes as `value["field"]`."""
    return np.zeros(1, layout)[0]


def local(layout: Layout) -> Callable[[], Record]:
    """Return a function that makes working space: a record on its caller's stack, not zeroed.

    It is gone when the caller returns, and a call in a loop gives the same record each time.
    """

    def allocate(call: Call) -> Any:
        words = cgutils.alloca_once(call.builder, _WORD, -(-layout.itemsize // _WORD_BYTES))
        return call.builder.bitcast(words, call.context.get_value_type(call.signature.return_type))

    @intrinsic(lambda: numba.from_dtype(layout), allocate, layout)
    def new() -> Record:
        return proxy(blank(layout))

    return new


def _array_at(call: Call, data: Any, shape: list[Any]) -> Any:
    """The array that the call returns, of one or two axes."""
    kind, builder = call.signature.return_type, call.builder
    array, size = call.context.make_array(kind)(call.context, builder), kind.dtype.bitwidth // 8
    strides = [*(builder.mul(length, _WORD(size)) for length in shape[1:]), _WORD(size)]
    populate_array(array, builder.bitcast(data, array.data.type), shape, strides, size, None)
    return array._getvalue()


def table_at(dtype: Any, width: int) -> Callable[[int, int], Any]:
    """Return a function that makes a 2D array from its address and its number of rows."""
    table = numba.from_dtype(np.dtype(dtype))[:, ::1]

    def view(call: Call) -> Any:
        address, rows = call.values
        data = call.builder.inttoptr(address, cgutils.voidptr_t)
        return _array_at(call, data, [rows, _WORD(width)])

    @intrinsic(lambda address, rows: table(numba.int64, numba.int64), view, (dtype, width))
    def at(address: int, rows: int) -> Any:
        pointer = ctypes.cast(address, ctypes.POINTER(np.ctypeslib.as_ctypes_type(dtype)))
        return np.ctypeslib.as_array(pointer, (rows, width))

    return at


def end_of(name: str, array: str, count: str) -> Callable[[Record], Any]:
    """Return a function that views the last places of a record's array, read-only.

    Both fields hold 64-bit integers. A marked function cannot do this, as none can return an array.
    """
    kind = numba.types.Array(numba.int64, 1, "C", readonly=True)

    def typer(whole: Any) -> Any:
        return kind if {array, count} <= set(getattr(whole, "fields", ())) else None

    def view(call: Call) -> Any:
        whole, builder = call.signature.args[0], call.builder
        length = builder.load(call.member(0, whole.offset(count), _WORD))
        start = builder.sub(_WORD(whole.typeof(array).nitems), length)
        return _array_at(
            call, builder.gep(call.member(0, whole.offset(array), _WORD), [start]), [length]
        )

    @intrinsic(typer, view, (array, count))
    def end(whole: Record) -> Any:
        places = getattr(whole, array)
        last = places[len(places) - getattr(whole, count) :]
        last.flags.writeable = False
        return last

    end.__name__ = name  # an author's code is digested with the names of what it calls
    return end


def _bytes_of(whole: Record) -> Any:
    return whole._record.getfield((np.uint8, whole._record.itemsize))


def _view_words(call: Call) -> Any:
    return _array_at(call, call.values[0], [_WORD(call.signature.args[0].size // _WORD_BYTES)])


@intrinsic(lambda whole: numba.int64[::1], _view_words)
def words_of(whole: Record) -> Any:
    """A record whose fields all have 64 bits, as one array."""
    return proxy(_bytes_of(whole).view(INT))


def _offset(layout: Layout, field: str) -> int:
    return int(numba.from_dtype(layout).offset(field))


def field_as(outer: Layout, field: str, layout: Layout) -> Callable[[Record], Record]:
    """Return a function that views a field of an `outer` record as a record of another layout.

    Types do not show that the two overlap, so never pass the view beside a `noalias` outer record.
    """
    start = _offset(outer, field)
    assert layout.itemsize <= outer[field].itemsize

    def find(call: Call) -> Any:
        return call.member(0, start, call.context.get_value_type(numba.from_dtype(layout)).pointee)

    @intrinsic(lambda whole: numba.from_dtype(layout), find, (layout, start))
    def view(whole: Record) -> Record:
        return proxy(_bytes_of(whole)[start : start + layout.itemsize].view(layout)[0])

    return view


def change_detector(layout: Layout, first: str, last: str) -> Callable[[Record, Record], bool]:
    """Return a function that copies the fields from `first` to `last`, and says if any differed."""
    start, stop = _offset(layout, first), _offset(layout, last) + layout[last].itemsize
    assert start % _WORD_BYTES == stop % _WORD_BYTES == 0
    words = ir.VectorType(_WORD, (stop - start) // _WORD_BYTES)

    def copy_over(call: Call) -> Any:
        builder, old, new = call.builder, call.member(0, start, words), call.member(1, start, words)
        differences = builder.xor(builder.load(old, align=1), builder.load(new, align=1))
        differs = cgutils.is_not_null(builder, call.reduce("or", differences))
        with builder.if_then(differs):
            cgutils.raw_memcpy(builder, old, new, _WORD(words.count), _WORD_BYTES)
        return differs

    @intrinsic(lambda copy, whole: numba.boolean, copy_over, (start, stop))
    def has_changed(copy: Record, whole: Record) -> bool:
        old, new = _bytes_of(copy)[start:stop], _bytes_of(whole)[start:stop]
        differs = not np.array_equal(old, new)
        old[:] = new
        return differs

    return has_changed
