"""What an author says of each field of a game's state: what it holds, and who sees it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, EnumMeta, IntEnum, auto
from typing import Any, TypeAlias

import numpy as np

from evenhand.sim.base.errors import InputError, quoted
from evenhand.sim.base.names import plain
from evenhand.sim.jit import INT

NONE = -1
MAX_CARDS, MAX_OPTIONS, MAX_ROW, MAX_AXES = 63, 10_000, 250, 3

Axis: TypeAlias = int | type[IntEnum] | Sequence[str]
Options: TypeAlias = Axis | tuple[Axis, ...]


def _axis(given: Any) -> tuple[str, ...]:
    if isinstance(given, EnumMeta):
        members: list[Any] = sorted(given, key=lambda member: member.value)
        if [member.value for member in members] != list(range(len(members))):
            raise InputError(f"{given.__name__} must number its members 0, 1, 2 and so on")
        return tuple(plain(member.name.lower()) for member in members)
    if type(given) is int and 0 < given <= MAX_OPTIONS:
        return tuple(map(str, range(given)))
    if isinstance(given, list | tuple | range) and given:
        return tuple(map(str, given))
    raise InputError(
        f"options are a count up to {MAX_OPTIONS:,}, an IntEnum or a list of names, not "
        f"{quoted(given)}"
    )


@dataclass(frozen=True)
class Names:
    """Options, numbered from 0. With several axes the last counts fastest."""

    axes: tuple[tuple[str, ...], ...] = ()

    @classmethod
    def of(cls, given: Options, most: int = MAX_OPTIONS) -> "Names":
        has_axes = isinstance(given, tuple) and not any(isinstance(each, str) for each in given)
        names = cls(tuple(map(_axis, given if has_axes else [given])))  # type: ignore[arg-type]
        if not 0 < len(names.axes) <= MAX_AXES or len(names) > most:
            raise InputError(f"there can be at most {most:,} options, along up to {MAX_AXES} axes")
        return names

    def __len__(self) -> int:
        return math.prod(map(len, self.axes))

    def name(self, number: int) -> str:
        places = np.unravel_index(number, [len(axis) for axis in self.axes])
        return " ".join(axis[place] for axis, place in zip(self.axes, places, strict=True))


class Holds(Enum):
    NUMBER = auto()
    POINTS = auto()
    FLAG = auto()
    CHOICE = auto()
    SEAT = auto()
    CARD = auto()
    CARDS = auto()
    PILE = auto()


class SeenBy(Enum):
    ALL = auto()
    OWNER = auto()
    NOBODY = auto()


@dataclass(frozen=True)
class Mark:
    holds: Holds
    # Roughly the largest value, or the key of the rules that gives it.
    most: int | str = 1
    names: Names = Names()
    about: str = ""
    length: int = 0
    is_per_seat: bool = False
    seen_by: SeenBy = SeenBy.ALL

    @property
    def width(self) -> int:
        """The numbers in one value."""
        return len(self.names) if self.holds is Holds.PILE else 1

    @property
    def holds_cards(self) -> bool:
        """Everybody sees how many."""
        return self.holds in (Holds.CARD, Holds.CARDS, Holds.PILE)

    def is_seen(self, is_own: bool = False) -> bool:
        """By a seat, whose own value it is or is not."""
        return self.seen_by is SeenBy.ALL or (self.seen_by is SeenBy.OWNER and is_own)

    def shape(self, seats: int) -> tuple[int, ...]:
        axes = seats * self.is_per_seat, self.length, self.width * (self.holds is Holds.PILE)
        return tuple(filter(None, axes))


Marks: TypeAlias = Mapping[str, Mark]


def as_fields(marks: Marks, seats: int) -> dict[str, Any]:
    """For `record`."""
    return {name: (INT, m.shape(seats)) if m.shape(seats) else INT for name, m in marks.items()}


def _most(most: int | str) -> int | str:
    if not (isinstance(most, str) or (type(most) is int and most > 0)):
        raise InputError(f"most is a whole number above 0, or a key of the rules: {quoted(most)}")
    return most


def _mark(field: Any) -> Mark:
    if not isinstance(field, Mark):
        raise InputError("this needs a field, such as number(10) or flag()")
    return field


def number(most: int | str) -> Mark:
    """A whole number. `most` is roughly its largest size, or the key of the rules that says so.

    It is no limit. It only tells a bot that learns what is a little and what is a lot.
    """
    return Mark(Holds.NUMBER, _most(most))


def points(most: int | str, about: str = "") -> Mark:
    """A number for each seat that counts towards its score. `about` names it in reports."""
    return Mark(Holds.POINTS, _most(most), about=about, is_per_seat=True)


def flag() -> Mark:
    """True or False."""
    return Mark(Holds.FLAG)


def choice(options: Options) -> Mark:
    """The number of one of some options, such as a phase, or `NONE`."""
    return Mark(Holds.CHOICE, names=Names.of(options, MAX_ROW))


def player() -> Mark:
    """A seat's number, from 0, or `NONE`."""
    return Mark(Holds.SEAT)


def card(options: Options) -> Mark:
    """A place for one card: its number, or `NONE`."""
    return Mark(Holds.CARD, names=Names.of(options, MAX_ROW))


def cards(options: Options) -> Mark:
    """A set of up to 63 different cards, as the bits of a number: card 5 is `1 << 5`."""
    return Mark(Holds.CARDS, names=Names.of(options, MAX_CARDS))


def pile(options: Options, most: int | str) -> Mark:
    """Cards in no order, as a count of each kind. `most` is roughly the largest count."""
    return Mark(Holds.PILE, _most(most), Names.of(options, MAX_ROW))


def row(length: int, field: Mark) -> Mark:
    """So many of a field, in a list."""
    if type(length) is not int or not 0 < length <= MAX_ROW:
        raise InputError(f"a row's length is a whole number from 1 to {MAX_ROW}")
    if _mark(field).length or field.is_per_seat:
        raise InputError("a row holds plain fields; write per_seat(row(...)), or a longer row")
    return replace(field, length=length)


def per_seat(field: Mark) -> Mark:
    """One of a field for each seat, which everybody sees."""
    return replace(_mark(field), is_per_seat=True)


def private(field: Mark) -> Mark:
    """One of a field for each seat, which only that seat sees. All see how many cards it has."""
    return replace(_mark(field), is_per_seat=True, seen_by=SeenBy.OWNER)


def hidden(field: Mark) -> Mark:
    """A field that nobody sees, such as a deck. All see how many cards it has."""
    return replace(_mark(field), seen_by=SeenBy.NOBODY)
