"""From an author's marks to the tables that sights.py goes by."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from evenhand.sim.core.jit import Layout
from evenhand.sim.core.network.features import MAX_PART, Field, Fields
from evenhand.sim.declared.marks import Holds, Mark, Marks, SeenBy
from evenhand.sim.declared.sights import SCALE_BITS, Secret, Way

_WORD_BYTES = 8
_ONE = 1 << SCALE_BITS
# A number is given as an amount, which is this at its `most`, and as one of so many bands up to it.
_FULL_AMOUNT, _BANDS = 100, 50
# The bands run from minus its `most` to twice that.
_BAND_SPANS = 3
_USUAL_PILE = 50
_SECRETS = {Holds.CARD: Secret.CARD, Holds.CARDS: Secret.CARDS, Holds.PILE: Secret.PILE}

Most = Callable[[int | str], int]


def word_of(layout: Layout, name: str) -> int:
    assert layout.fields
    return int(layout.fields[name][1]) // _WORD_BYTES


class _Value(NamedTuple):
    """One value of a field, as a viewer finds it. `name` is the same at every table size."""

    name: str
    mark: Mark
    word: int
    stride: int
    seats_on: int

    @property
    def place(self) -> tuple[int, int, int]:
        return self.word, self.stride, self.seats_on

    @property
    def is_seen(self) -> bool:
        seen_by = self.mark.seen_by
        return seen_by is SeenBy.ALL or (seen_by is SeenBy.OWNER and not self.seats_on)


def _values(layout: Layout, marks: Marks, players: int) -> Iterator[_Value]:
    for name, mark in marks.items():
        places = max(1, mark.length)
        stride = places * mark.width * mark.is_per_seat
        for seats_on in range(players if mark.is_per_seat else 1):
            for place in range(places):
                word = word_of(layout, name) + place * mark.width
                yield _Value(f"{name}.{seats_on}.{place}", mark, word, stride, seats_on)


@dataclass
class Seer:
    """Lists the sights of one record, and gives each its rows of the network at first need."""

    fields: Fields
    group: str
    layout: Layout
    marks: Marks
    most_players: int
    # The field that is seen with the head starts added, and their word.
    plus: dict[str, int] = field(default_factory=dict)

    def _row(self, name: str, rows: int, most: int = 1) -> int:
        if (key := f"{self.group}.{name}") not in self.fields.declared:
            shape = math.ceil(rows / MAX_PART), min(rows, MAX_PART)
            self.fields.group(self.group, **{name: Field(shape, most)})
        return self.fields.declared[key][0]

    def _sight(
        self,
        value: _Value,
        way: Way,
        size: int = 1,
        scale: float = 1,
        shift: int = 0,
        most: int = 1,
    ) -> tuple[int, ...]:
        rows = 1 if way is Way.TOTAL else size
        row = self._row(f"{value.name}.{way.name.lower()}", rows, most)
        plus = self.plus.get(value.name.partition(".")[0], 0)
        return *value.place, way, row, size, math.ceil(scale * _ONE), shift, plus

    def _of_number(self, value: _Value, most_of: Most) -> Iterator[tuple[int, ...]]:
        most = value.mark.most
        full, bands = (min(most, n) if type(most) is int else n for n in (_FULL_AMOUNT, _BANDS))
        yield self._sight(value, Way.AMOUNT, scale=full / most_of(most), most=full)
        yield self._sight(value, Way.CASE, _BAND_SPANS * bands + 1, bands / most_of(most), bands)

    def _of_pile(self, value: _Value, most_of: Most) -> Iterator[tuple[int, ...]]:
        most, kinds = value.mark.most, len(value.mark.names)
        full = min(most, _FULL_AMOUNT) if type(most) is int else _FULL_AMOUNT
        yield self._sight(value, Way.TOTAL, kinds, most=min(_USUAL_PILE, full * kinds))
        for kind in range(kinds * value.is_seen):
            one = value._replace(name=f"{value.name}.{kind}", word=value.word + kind)
            yield from self._of_number(one, most_of)

    def _of(self, value: _Value, most_of: Most) -> Iterator[tuple[int, ...]]:
        holds, size = value.mark.holds, len(value.mark.names)
        if holds is Holds.PILE:
            yield from self._of_pile(value, most_of)
        elif holds is Holds.CARDS:
            yield self._sight(value, Way.SIZE, most=size)
            yield from [self._sight(value, Way.MEMBERS, size)] if value.is_seen else ()
        elif not value.is_seen:
            # Whether a card lies there. A hidden one is 0 or above, and so is the last case.
            yield from [self._sight(value, Way.CASE, 2, shift=1)] if holds is Holds.CARD else ()
        elif holds in (Holds.CHOICE, Holds.CARD):
            yield self._sight(value, Way.CASE, size + 1, shift=1)
        elif holds is Holds.SEAT:
            yield self._sight(value, Way.SEAT, self.most_players + 1)
        elif holds is Holds.FLAG:
            yield self._sight(value, Way.CASE, 2)
        else:
            yield from self._of_number(value, most_of)

    def sights(self, players: int, most_of: Most) -> list[Any]:
        values = _values(self.layout, self.marks, players)
        return [sight for value in values for sight in self._of(value, most_of)]

    def room(self) -> int:
        return len(self.sights(self.most_players, lambda _: 1))

    def features(self) -> int:
        """The most that it lists at once."""
        every = self.sights(self.most_players, lambda _: 1)
        return sum(size if way is Way.MEMBERS else 1 for _, _, _, way, _, size, *_ in every)


def secrets(layout: Layout, marks: Marks, players: int, most_of: Most) -> list[Any]:
    """Sets are refilled first, since they cannot take a card twice."""
    unseen = [value for value in _values(layout, marks, players) if not value.is_seen]
    pools = list(dict.fromkeys(v.mark.names for v in unseen if v.mark.holds in _SECRETS))

    def secret(value: _Value) -> tuple[int, ...]:
        mark = value.mark
        if mark.holds in _SECRETS:
            return *value.place, _SECRETS[mark.holds], len(mark.names), 1 + pools.index(mark.names)
        if mark.holds in (Holds.CHOICE, Holds.SEAT):
            size = players if mark.holds is Holds.SEAT else len(mark.names)
            return *value.place, Secret.CHOICE, size, 0
        return *value.place, Secret.NUMBER, min(most_of(mark.most) + 1, _ONE), 0

    return sorted(map(secret, unseen), key=lambda each: (each[-1], each[-3] != Secret.CARDS))
