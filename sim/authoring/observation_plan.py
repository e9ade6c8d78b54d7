"""From an author's marks to the tables that sights.py and redrawing.py go by."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from evenhand.sim.authoring.fields import NONE, Holds, Mark, Marks, Names
from evenhand.sim.authoring.observation import SCALE_BITS, Way
from evenhand.sim.authoring.redrawing import Secret
from evenhand.sim.core.network.features import MAX_PART, Field, Fields
from evenhand.sim.jit import Layout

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
        return self.mark.is_seen(not self.seats_on)

    @property
    def field(self) -> str:
        return self.name.partition(".")[0]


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
        plus = self.plus.get(value.field, 0)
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


class Pool(NamedTuple):
    """Fields whose unseen cards are dealt again together."""

    fields: tuple[str, ...]
    # Whether each seat's cards stay its own.
    is_by_seat: bool = False
    # If nobody knows which the cards are, for each kind: how common it is, and its most copies.
    weights: tuple[int, ...] = ()
    most: tuple[int, ...] = ()


class Inferences(NamedTuple):
    """What a seat can work out about the values that it cannot see."""

    pools: Sequence[Pool]
    # By field: a number's lowest value, or `NONE` for a choice that may secretly be that.
    least: Mapping[str, int]


def card_fields(marks: Marks) -> list[list[str]]:
    """The private and hidden ones, in lists that have the same options."""
    found: dict[Names, list[str]] = {}
    for name, mark in marks.items():
        if mark.holds_cards and not mark.is_seen():
            found.setdefault(mark.names, []).append(name)
    return list(found.values())


def _drawn(value: _Value, least: int, players: int, most_of: Most) -> tuple[int, int, int]:
    """For a value that is no card: its kind of secret, the least that it can be, and its span."""
    mark = value.mark
    if mark.holds in (Holds.CHOICE, Holds.SEAT):
        size = players if mark.holds is Holds.SEAT else len(mark.names)
        return Secret.NUMBER if least == NONE else Secret.CHOICE, least, size - least
    least = min(least, most_of(mark.most) - 1)
    return Secret.NUMBER, least, min(most_of(mark.most) + 1 - least, _ONE)


def secrets(
    layout: Layout, marks: Marks, players: int, most_of: Most, known: Inferences
) -> list[Any]:
    values, found = list(_values(layout, marks, players)), list[Any]()
    for value in values:
        if not (value.is_seen or value.mark.holds_cards):
            drawn = _drawn(value, known.least.get(value.field, 0), players, most_of)
            found.append((*value.place, *drawn, NONE, NONE, False))
    for number, pool in enumerate(known.pools):
        stock = number if pool.most else NONE
        own = [v for v in values if v.field in pool.fields and (pool.most or not v.is_seen)]
        # Sets are refilled first, since they cannot take a card twice.
        own.sort(key=lambda v: (v.seats_on * pool.is_by_seat, v.mark.holds is not Holds.CARDS))
        for value in own:
            cards = _SECRETS[value.mark.holds], 0, len(value.mark.names)
            part = number * players + (value.seats_on if pool.is_by_seat else 0)
            found.append((*value.place, *cards, part, stock, value.is_seen))
    return found


def room_for_secrets(layout: Layout, marks: Marks, players: int) -> int:
    """An open field can share the stock of each kind of card."""
    values = list(_values(layout, marks, players))
    cards = sum(value.mark.holds_cards for value in values) * len(card_fields(marks))
    return cards + sum(not value.is_seen for value in values)
