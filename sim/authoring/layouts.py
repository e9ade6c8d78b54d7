"""The records of an authored game's state and logs, and where each value lies in one."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from evenhand.sim.authoring.fields import StateField, StateFields
from evenhand.sim.core import records
from evenhand.sim.core.rng import STREAM
from evenhand.sim.game.logs import POINTS
from evenhand.sim.jit import INT, Layout, record

# Every state has these, besides the author's fields.
GIVEN = ("seat", "turn", "over", "dealt")
_WORD_BYTES = 8


def record_fields(fields: StateFields, seats: int) -> dict[str, Any]:
    """The fields' types and shapes, as `record` takes them."""
    types = {}
    for name, field in fields.items():
        kind, shape = field.value_type().base, field.value_type().shape
        if field.length:
            shape = (field.length, *shape)
        if field.is_per_seat:
            shape = (seats, *shape)
        types[name] = (kind, shape) if shape else kind
    return types


def state_layout(fields: StateFields, seats: int) -> Layout:
    return record(
        **dict.fromkeys(["seat", "turn", "over", "_capped", "_moves", "_empty_seats"], INT),
        dealt=(INT, seats),
        _head_start=(INT, seats),
        _luck=(STREAM, seats),
        **record_fields(fields, seats),
        **dict.fromkeys(["_ending", "_first_deck", "_last_group"], INT),
        # For simultaneous.py: the seats that have yet to choose, and the others' moves.
        **dict.fromkeys(["_waiting", "_first_turn", "_is_revealing"], INT),
        _chosen=(INT, seats),
    )


def _with_arrays(row: Any, **overlaid: Sequence[str]) -> Layout:
    """The row with an array over each run of fields, so that compiled code can loop over them."""
    both = dict(row.fields)
    for name, fields in overlaid.items():
        kind, start = row.fields[fields[0]] if fields else (np.uint8, 0)
        both[name] = (kind, len(fields)), start
    formats, offsets = zip(*both.values(), strict=True)
    parts: Any = {"names": [*both], "formats": formats, "offsets": offsets}
    layout: Layout = np.dtype(parts | {"itemsize": row.itemsize}, align=True)
    return layout


def seat_row(sources: Sequence[str], counters: Sequence[str]) -> Layout:
    names = [POINTS + source for source in sources]
    row = records.seat_row(**dict.fromkeys(names, np.int32), **dict.fromkeys(counters, INT))
    return _with_arrays(row, _sources=names, _counters=counters)


def game_row(counters: Sequence[str]) -> Layout:
    return _with_arrays(records.game_row(**dict.fromkeys(counters, INT)), _counters=counters)


def word_of(layout: Layout, name: str) -> int:
    """Where a field starts, if its record is read as 64-bit words."""
    assert layout.fields
    return int(layout.fields[name][1]) // _WORD_BYTES


class Value(NamedTuple):
    """One value of a field, as a viewer finds it. See `observation.PLACE`."""

    name: str
    field: StateField
    place_in_row: int
    word: int
    stride: int
    seats_on: int

    @property
    def is_seen(self) -> bool:
        return self.field.is_seen(is_own=self.seats_on == 0)


def values_in(layout: Layout, fields: StateFields, players: int) -> Iterator[Value]:
    for name, field in fields.items():
        places, width = max(1, field.length), field.value_type().itemsize // _WORD_BYTES
        seats, stride = (players, places * width) if field.is_per_seat else (1, 0)
        for seats_on in range(seats):
            for place in range(places):
                word = word_of(layout, name) + place * width
                yield Value(name, field, place, word, stride, seats_on)
