"""How a game tells the network what a seat sees, and what a move does.

A game declares *fields*. A field is a small table of weight rows, and a feature is one cell of it:
`note(seen, View.shields, 3)` says "three shields". In a field of `amounts` the row is multiplied by
a number: `weigh(seen, View.lead, -7)`. Places and amounts beyond a field's size count as its last.

It is quickest to list the same fields in the same order every time, since only the entries that
differ from the seat's last view are added up again. A game must keep every list shorter than
`records.MAX_FEATURES`, or for a move `MAX_MOVE_FEATURES`, whatever the rules.

A seat's features are written over its last ones, so a game can skip those that cannot have changed.
It keeps what it needs for that in `seen.cache`, and sets `seen.has_cache`, which a new view lacks.
"""

import math
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any

from evenhand.sim.core.records import Features
from evenhand.sim.jit import inlined


class OwnRow(IntEnum):
    """The rows that come before any game's fields."""

    BIAS = 0
    VALUE = 1
    CHANCE = 2


# A field is one integer, so that it is a constant in compiled code: its first row, the length of
# each of its three axes, and its largest amount. An entry packs an amount above a row's bits.
_ROW_BITS, _PART_BITS = 16, 8
MAX_ROWS, MAX_PART = 1 << _ROW_BITS, (1 << _PART_BITS) - 1
_AXES = 3


@dataclass(frozen=True)
class Field:
    shape: tuple[int, ...]
    most: int = 1
    is_retired: bool = False
    # Names for its first rows, `rows_a_key` for each. A stored network is read by these names, so
    # it still fits when they come in another order, or when some are new.
    keys: tuple[str, ...] = ()
    rows_a_key: int = 1

    @property
    def rows(self) -> int:
        return math.prod(self.shape)


def cases(*shape: int) -> Field:
    """A field with a row for each case, along up to three axes."""
    return Field(shape)


def amounts(most: int, *shape: int) -> Field:
    """A field whose rows are multiplied by an amount, from -`most` to `most`."""
    return Field(shape, most)


def retired(field: Field) -> Field:
    """A field that stored networks still read, and that training leaves alone."""
    return replace(field, is_retired=True)


class Fields:
    """All of a game's fields, which share one table of weights."""

    def __init__(self, version: int) -> None:
        # Raise the version when a field changes its meaning. New fields need no new version.
        self.version, self.rows = version, len(OwnRow)
        self.declared: dict[str, tuple[int, Field]] = {}

    def group(self, name: str, **fields: Field) -> Any:
        """Add fields, and return them as an enum for compiled code."""
        return IntEnum(name, {key: self.add(f"{name}.{key}", fields[key]) for key in fields})

    def add(self, name: str, field: Field) -> int:
        parts = [*field.shape, *[1] * (_AXES - len(field.shape)), field.most]
        if len(field.shape) > _AXES or not all(0 < part <= MAX_PART for part in parts):
            raise ValueError(f"{name}: at most {_AXES} axes, and sizes from 1 to {MAX_PART}")
        first, self.rows = self.rows, self.rows + field.rows
        if self.rows > MAX_ROWS:
            raise ValueError(f"{name}: all fields together may have {MAX_ROWS:,} rows")
        self.declared[name] = first, field
        return first | sum(part << _ROW_BITS + _PART_BITS * n for n, part in enumerate(parts))


@inlined
def entry_of(row: int, amount: int) -> int:
    return row | amount << _ROW_BITS


@inlined
def _part(field: int, number: int) -> int:
    return (field >> (_ROW_BITS + _PART_BITS * number)) & MAX_PART


@inlined
def _step(cell: int, field: int, axis: int, place: int) -> int:
    return cell * _part(field, axis) + max(0, min(place + 0, _part(field, axis) - 1))


@inlined
def _entry(field: int, amount: int, first: int, second: int, third: int) -> int:
    cell = _step(_step(_step(0, field, 0, first), field, 1, second), field, 2, third)
    most = _part(field, _AXES)
    return entry_of(field % MAX_ROWS + cell, max(-most, min(amount, most)))


@inlined
def _append(seen: Features, entry: int, is_kept: bool) -> None:
    """Always write the entry, but count it only if it is kept: that avoids a branch."""
    seen.entries[seen.count] = entry
    seen.count += is_kept


@inlined
def note(seen: Features, field: Any, first: int = 0, second: int = 0, third: int = 0) -> None:
    """List one case of a field."""
    _append(seen, _entry(field.value, 1, first + 0, second + 0, third + 0), True)


@inlined
def weigh(seen: Features, field: Any, amount: int, first: int = 0, second: int = 0) -> None:
    """List one case of a field, `amount` times."""
    _append(seen, _entry(field.value, amount + 0, first + 0, second + 0, 0), True)


@inlined
def note_if(seen: Features, is_so: bool, field: Any, first: int = 0, second: int = 0) -> None:
    _append(seen, _entry(field.value, 1, first + 0, second + 0, 0), is_so)


@inlined
def weigh_if(seen: Features, is_so: bool, field: Any, amount: int, first: int = 0) -> None:
    _append(seen, _entry(field.value, amount + 0, first + 0, 0, 0), is_so)


@inlined
def row_of(entry: int) -> int:
    return entry & (MAX_ROWS - 1)


@inlined
def amount_of(entry: int) -> int:
    return entry >> _ROW_BITS


@inlined
def opposite(entry: int) -> int:
    return entry_of(row_of(entry), -amount_of(entry))
