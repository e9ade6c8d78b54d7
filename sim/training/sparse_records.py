"""Large records of which few words matter, kept so that they are cheap to copy and to send."""

import mmap
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.jit import INT, Layout


def untouched_zeros(count: int, layout: Layout) -> NDArray[Any]:
    """As `np.zeros`, but only the pages that are used take any time."""
    return np.frombuffer(mmap.mmap(-1, count * layout.itemsize), layout)


def _words(records: Any) -> NDArray[Any]:
    return np.frombuffer(records, INT)


class SparseRecords(NamedTuple):
    """An array of records, as the words that are not 0."""

    layout: Layout
    length: int
    places: NDArray[np.intp]
    words: NDArray[Any]

    @classmethod
    def of(cls, parts: Sequence[Any], room: int) -> "SparseRecords":
        """Records or arrays of them, one after another, each padded to `room` records."""
        layout, words = parts[0].dtype, list(map(_words, parts))
        stride = room * layout.itemsize // words[0].itemsize
        places = [np.flatnonzero(own != 0) for own in words]
        return cls(
            layout,
            len(parts) * room,
            np.concatenate([own + stride * number for number, own in enumerate(places)]),
            np.concatenate([own[kept] for own, kept in zip(words, places, strict=True)]),
        )

    def array(self) -> NDArray[Any]:
        records = untouched_zeros(self.length, self.layout)
        _words(records)[self.places] = self.words
        return records
