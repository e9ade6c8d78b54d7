"""What every field of a state has: a shape, and who sees it. field_kinds.py has the kinds."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, EnumMeta, IntEnum
from typing import Any, ClassVar, TypeAlias

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.authoring.observation import Feature
from evenhand.sim.authoring.tables import TableOf
from evenhand.sim.base.errors import InputError, normalized, quoted, unknown
from evenhand.sim.base.names import plain
from evenhand.sim.core.records import MAX_KINDS, MAX_MOVES
from evenhand.sim.jit import INT

NONE = -1
# A set of cards is the bits of one number.
MAX_CARDS = 63
MAX_OPTIONS, MAX_ROW, MAX_AXES = MAX_MOVES, MAX_KINDS, 3

Axis: TypeAlias = int | type[IntEnum] | Sequence[str] | TableOf
Options: TypeAlias = Axis | tuple[Axis, ...]
# Gives a field's `most` as a number, under the rules in force.
MostOf: TypeAlias = Callable[[int | str], int]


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
    if isinstance(given, TableOf):
        raise InputError("a table stands alone in a field, and comes last in `moves`")
    raise InputError(
        f"options are a count up to {MAX_OPTIONS:,}, an IntEnum or a list of names, not "
        f"{quoted(given)}"
    )


@dataclass(frozen=True)
class Names:
    """Options, numbered from 0. With several axes the last counts fastest."""

    axes: tuple[tuple[str, ...], ...] = ()
    # The table of the rules whose entries they are. They then have no axis until they are `named`.
    table: str = ""

    @classmethod
    def of(cls, given: Options, most: int = MAX_OPTIONS) -> "Names":
        if isinstance(given, TableOf):
            return cls(table=given.name)
        if isinstance(given, tuple) and not any(isinstance(each, str) for each in given):
            names = cls(tuple(map(_axis, given)))
        else:
            names = cls((_axis(given),))
        if not 0 < len(names.axes) <= MAX_AXES or len(names) > most:
            raise InputError(f"there can be at most {most:,} options, along up to {MAX_AXES} axes")
        return names

    def __len__(self) -> int:
        return math.prod(map(len, self.axes)) if self.axes or not self.table else MAX_KINDS

    def number(self, name: str | int | None) -> int:
        if not isinstance(name, str):
            return NONE if name is None else name
        numbers = {normalized(self.name(number)): number for number in range(len(self))}
        if normalized(name) not in numbers:
            raise InputError(unknown("name", name, numbers))
        return numbers[normalized(name)]

    def name(self, number: int) -> str:
        if number == NONE:
            return "none"
        if not 0 <= number < len(self):
            return str(number)
        places = np.unravel_index(number, [len(axis) for axis in self.axes])
        return " ".join(axis[place] for axis, place in zip(self.axes, places, strict=True))


class SeenBy(Enum):
    # digests.py stores these names and numbers.
    ALL = 1
    OWNER = 2
    NOBODY = 3


@dataclass(frozen=True)
class StateField(ABC):
    """A field of the state. Each kind is a subclass, whose methods handle a single value: their
    callers deal with rows, seats and who sees what.
    """

    # Roughly the largest value, or the key of the rules that gives it.
    most: int | str = 1
    names: Names = Names()
    about: str = ""
    # The length of a row, or 0 for a single value.
    length: int = 0
    is_per_seat: bool = False
    seen_by: SeenBy = SeenBy.ALL
    # Whether bots and replays leave it out.
    is_bookkeeping: bool = False

    # A fixed label for the kind, such as "FLAG: 3", which digests.py hashes into the digests that
    # runs and networks store. It must be unique and never change, or they would no longer match
    # their game. A new kind takes its name in capitals and the next unused number.
    digest_name: ClassVar[str]
    # The value that stands for nothing.
    empty: ClassVar[int] = 0
    # Whether it holds cards. Hidden cards are redrawn together, and all see how many there are.
    holds_cards: ClassVar[bool] = False

    def is_seen(self, is_own: bool = False) -> bool:
        """Whether a seat sees a value of this field. `is_own` says that the value is its own."""
        return self.seen_by is SeenBy.ALL or (self.seen_by is SeenBy.OWNER and is_own)

    def named(self, entries: Callable[[str], tuple[str, ...]]) -> "StateField":
        """The field with its options spelled out. `entries` gives the names in a table."""
        if not (table := self.names.table):
            return self
        return replace(self, names=Names((entries(table),), table))

    def value_type(self) -> Any:
        """The type of one value in the record. It is made of 64-bit words."""
        return np.dtype(INT)

    @abstractmethod
    def features(self, seats: int, most_of: MostOf) -> list[Feature]:
        """What a network is told of a value that its seat sees, in a game of up to `seats`."""

    def hidden_features(self) -> list[Feature]:
        """What a network is told of a value that its seat does not see."""
        return []

    def redraw(self, least: int, players: int, most_of: MostOf) -> tuple[int, range]:
        """How a hidden value is dealt again: a `redrawing.Redraw`, and the values to draw from.

        `least` is the lowest that a seat must reckon with. A deck needs no such plan.
        """
        raise NotImplementedError

    def counts(self, values: Any) -> NDArray[np.int64]:
        """One-hot or count an array of values: a new last axis has a count for each of `names`."""
        return np.asarray(np.asarray(values)[..., None] == np.arange(len(self.names)), int)

    def as_known(self, values: Any, viewers: Sequence[int] | None) -> Any:
        """A value or a row of them as plain Python, for the methods that put it in words.

        A deck leaves out the cards that none of the `viewers` knows. None stands for knowing all.
        """
        return values.tolist()

    def parsed(self, given: Any, old: Any) -> Any:
        """The value to store for one that a test gives, in which options go by their names."""
        return given

    def plain(self, value: Any) -> Any:
        """The reverse of `parsed`, for a value from `as_known`."""
        return value

    @abstractmethod
    def text(self, value: Any) -> str:
        """A value in words."""

    def hidden_text(self, value: Any) -> str:
        return "hidden"

    def change_text(self, old: Any, new: Any) -> str:
        return self.text(new)


StateFields: TypeAlias = Mapping[str, StateField]


def _checked(field: Any) -> StateField:
    if not isinstance(field, StateField):
        raise InputError("this needs a field, such as number(10) or flag()")
    return field


def row(length: int, field: StateField) -> StateField:
    """So many of a field, in a list."""
    if type(length) is not int or not 0 < length <= MAX_ROW:
        raise InputError(f"a row's length is a whole number from 1 to {MAX_ROW}")
    if _checked(field).length or field.is_per_seat:
        raise InputError("a row holds plain fields; write per_seat(row(...)), or a longer row")
    return replace(field, length=length)


def per_seat(field: StateField) -> StateField:
    """One of a field for each seat, which everybody sees."""
    return replace(_checked(field), is_per_seat=True)


def private(field: StateField) -> StateField:
    """One of a field for each seat, which only that seat sees. All see how many cards it has."""
    return replace(_checked(field), is_per_seat=True, seen_by=SeenBy.OWNER)


def hidden(field: StateField) -> StateField:
    """A field that nobody sees, such as a deck. All see how many cards it has."""
    return replace(_checked(field), seen_by=SeenBy.NOBODY)


def bookkeeping(field: StateField) -> StateField:
    """A field that only the rules need. Bots that learn are not told of it, nor are replays."""
    return replace(_checked(field), is_bookkeeping=True)
