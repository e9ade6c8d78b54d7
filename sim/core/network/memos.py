"""For a game whose features are slow to work out: list again only those that can have changed.

A seat's features are written over its last ones, so a game can step past a stretch that still
holds. It keeps what it needs for that in a *memo*, and sets `has_memo`, which a new view lacks.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils

from evenhand.sim.core.records import FEATURES
from evenhand.sim.jit import Layout, Record, primitive
from evenhand.sim.jit.bits import WORD_BITS
from evenhand.sim.jit.interpreted import live

_WORD_BYTES = WORD_BITS // 8


def _bytes_of(whole: Record) -> Any:
    return whole._record.getfield((np.uint8, whole._record.itemsize))


def _start_of(layout: Layout, field: str) -> int:
    return int(numba.from_dtype(layout).offset(field))


def memo_as(layout: Layout) -> Callable[[Record], Record]:
    """For compiled code, a function from a view's features to their memo."""
    start = _start_of(FEATURES, "memo")
    assert layout.itemsize <= FEATURES["memo"].itemsize

    def find(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        kind = context.get_value_type(signature.return_type).pointee
        return cgutils.get_record_member(builder, operands[0], start, kind)

    @primitive(lambda seen: numba.from_dtype(layout), find, (layout, start))
    def memo_in(seen: Record) -> Record:
        return live(_bytes_of(seen)[start : start + layout.itemsize].view(layout)[0])

    return memo_in


def watching(layout: Layout, first: str, last: str) -> Callable[[Record, Record], bool]:
    """For compiled code: copy the fields from `first` to `last`, and say if any was different."""
    start, stop = _start_of(layout, first), _start_of(layout, last) + layout[last].itemsize
    assert start % _WORD_BYTES == stop % _WORD_BYTES == 0
    word = ir.IntType(WORD_BITS)
    words = ir.VectorType(word, (stop - start) // _WORD_BYTES)

    def copy_over(_context: Any, builder: Any, _signature: Any, operands: Any) -> Any:
        places = [cgutils.get_record_member(builder, each, start, words) for each in operands]
        differences = builder.xor(*(builder.load(place, align=1) for place in places))
        join = cgutils.get_or_insert_function(
            builder.module,
            ir.FunctionType(word, [words]),
            f"llvm.vector.reduce.or.v{words.count}i64",
        )
        differs = cgutils.is_not_null(builder, builder.call(join, [differences]))
        with builder.if_then(differs):
            cgutils.raw_memcpy(builder, *places, word(words.count), _WORD_BYTES)
        return differs

    @primitive(lambda copy, whole: numba.boolean, copy_over, (start, stop))
    def has_changed(copy: Record, whole: Record) -> bool:
        old, new = (_bytes_of(each)[start:stop] for each in (copy, whole))
        differs = not np.array_equal(old, new)
        old[:] = new
        return differs

    return has_changed
