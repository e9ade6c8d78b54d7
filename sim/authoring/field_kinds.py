"""Each kind of field: its class, and the function by which an author declares one.

A new kind is a class and a function here, and that function's name in `evenhand.authoring`. The
compiled code knows only the `Encoding` and the `Redraw` that a kind chooses, so it needs a change
only if none of those fits.

A class's `digest_name`, such as "FLAG: 3", is a fixed label that digests.py hashes into the digests
stored with runs and networks. It must be unique and never change, even if the class is renamed.
Give a new kind its own: its name in capitals and the next unused number, such as "DICE: 11".
"""

from abc import abstractmethod
from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.authoring.fields import (
    MAX_CARDS,
    MAX_ROW,
    NONE,
    MostOf,
    Names,
    Options,
    StateField,
)
from evenhand.sim.authoring.helpers import MOST_SIDES
from evenhand.sim.authoring.observation import Encoding, Feature
from evenhand.sim.authoring.redrawing import Redraw
from evenhand.sim.authoring.tables import TableOf
from evenhand.sim.base.errors import InputError, quoted
from evenhand.sim.base.names import counted
from evenhand.sim.core.records import MAX_KINDS
from evenhand.sim.jit import INT
from evenhand.sim.jit.bits import members_of, set_of

# A network gets a number in two ways: as an amount, scaled so that `most` is at most
# `_FULL_AMOUNT`, and one-hot, with at most `_BANDS` bands from 0 to `most`.
_FULL_AMOUNT, _BANDS = 100, 50
# In all, the bands run from -`most` to 2 * `most`.
_BAND_SPANS = 3
_USUAL_PILE = 50
# With more kinds of card than this, a network gets their counts only as amounts.
_KINDS_WITH_BANDS, _PILE_BANDS = 64, 12


def checked_most(most: int | str) -> int | str:
    if not (isinstance(most, str) or (type(most) is int and most > 0)):
        raise InputError(f"most is a whole number above 0, or a key of the rules: {quoted(most)}")
    return most


def _steps(most: int | str, limit: int) -> int:
    """How many steps lead up to `most`. A key of the rules can have any value, so gets `limit`."""
    return min(most, limit) if isinstance(most, int) else limit


def _number_features(most: int | str, most_of: MostOf) -> list[Feature]:
    full, bands, largest = _steps(most, _FULL_AMOUNT), _steps(most, _BANDS), most_of(most)
    return [
        Feature(Encoding.AMOUNT, scale=full / largest, most=full),
        Feature(Encoding.CASE, size=_BAND_SPANS * bands + 1, scale=bands / largest, shift=bands),
    ]


def counts_features(kinds: int, most: int, bands: int) -> list[Feature]:
    """The features for a count of each kind of card, where a count is usually at most `most`."""
    features = [Feature(Encoding.COUNTS, size=kinds, most=most)]
    if bands and kinds <= _KINDS_WITH_BANDS:
        features.append(Feature(Encoding.BANDS, size=kinds, bands=bands))
    return features


class Number(StateField):
    digest_name = "NUMBER: 1"

    def features(self, seats: int, most_of: MostOf) -> list[Feature]:
        return _number_features(self.most, most_of)

    def redraw(self, least: int, players: int, most_of: MostOf) -> tuple[int, range]:
        most = most_of(self.most)
        return Redraw.NUMBER, range(min(least, most - 1), most + 1)[:MOST_SIDES]

    def text(self, value: int) -> str:
        return str(value)


def number(most: int | str) -> StateField:
    """A whole number. `most` is roughly its largest size, or the key of the rules that says so.

    It is no limit. It only tells a bot that learns what is a little and what is a lot.
    """
    return Number(checked_most(most))


class Points(Number):
    digest_name = "POINTS: 2"


def points(most: int | str, about: str = "") -> StateField:
    """A number for each seat that counts towards its score. `about` names it in reports."""
    return Points(checked_most(most), about=about, is_per_seat=True)


class Tally(Number):
    digest_name = "COUNTER: 9"


def counter() -> StateField:
    """A number for the logs and reports, such as the cards bought. Bots do not see it."""
    return Tally(is_bookkeeping=True)


class Flag(StateField):
    digest_name = "FLAG: 3"

    def features(self, seats: int, most_of: MostOf) -> list[Feature]:
        return [Feature(Encoding.CASE, size=2)]

    def redraw(self, least: int, players: int, most_of: MostOf) -> tuple[int, range]:
        return Redraw.NUMBER, range(2)

    def text(self, value: int) -> str:
        return "yes" if value else "no"


def flag() -> StateField:
    """True or False."""
    return Flag()


def _redraw_option(least: int, options: int) -> tuple[int, range]:
    """How to redraw an option. `NONE` is kept, unless a seat cannot tell it from an option."""
    return Redraw.NUMBER if least == NONE else Redraw.UNLESS_NONE, range(least, options)


class Choice(StateField):
    digest_name = "CHOICE: 4"
    empty = NONE

    def features(self, seats: int, most_of: MostOf) -> list[Feature]:
        if self.names.table:
            return [Feature(Encoding.KIND)]
        return [Feature(Encoding.CASE, size=len(self.names) + 1, shift=1)]

    def parsed(self, given: Any, old: Any) -> Any:
        return self.names.number(given)

    def plain(self, value: int) -> str | None:
        return None if value == NONE else self.names.name(value)

    def redraw(self, least: int, players: int, most_of: MostOf) -> tuple[int, range]:
        return _redraw_option(least, len(self.names))

    def text(self, value: int) -> str:
        return self.names.name(value)


def choice(options: Options) -> StateField:
    """The number of one of some options, such as a phase, or `NONE`."""
    return Choice(names=Names.of(options, MAX_ROW))


class Player(StateField):
    digest_name = "SEAT: 5"
    empty = NONE

    def features(self, seats: int, most_of: MostOf) -> list[Feature]:
        return [Feature(Encoding.SEAT, size=seats + 1)]

    def redraw(self, least: int, players: int, most_of: MostOf) -> tuple[int, range]:
        return _redraw_option(least, players)

    def text(self, value: int) -> str:
        return "nobody" if value == NONE else f"seat {value + 1}"


def player() -> StateField:
    """A seat's number, from 0, or `NONE`."""
    return Player()


class Card(Choice):
    digest_name = "CARD: 6"
    holds_cards = True

    def hidden_features(self) -> list[Feature]:
        """Whether a card lies there: any value from 0 on counts as the last case."""
        return [Feature(Encoding.CASE, size=2, shift=1)]

    def redraw(self, least: int, players: int, most_of: MostOf) -> tuple[int, range]:
        return Redraw.CARD, range(len(self.names))

    def hidden_text(self, value: int) -> str:
        return "none" if value == NONE else "hidden"


def card(options: Options) -> StateField:
    """A place for one card: its number, or `NONE`."""
    return Card(names=Names.of(options, MAX_ROW))


class SeveralCards(StateField):
    holds_cards = True

    @abstractmethod
    def _copies(self, value: Any) -> Counter[int]:
        """How many copies of each card a value holds."""

    def plain(self, value: Any) -> Any:
        return list(map(self.names.name, self._copies(value).elements()))

    def _listed(self, copies: Counter[int]) -> str:
        named = ((self.names.name(card), count) for card, count in copies.items())
        return ", ".join(name if count == 1 else f"{name} ×{count}" for name, count in named)

    def text(self, value: Any) -> str:
        return self._listed(self._copies(value)) or "none"

    def hidden_text(self, value: Any) -> str:
        return counted(int(self.counts(value).sum()), "card")

    def change_text(self, old: Any, new: Any) -> str:
        """A change in words, naming only the cards that came or went."""
        before, after = self._copies(old), self._copies(new)
        if before.total() > 1 and not after:
            return "none left"
        moved = {"gains": after - before, "loses": before - after}
        return "; ".join(f"{verb} {self._listed(each)}" for verb, each in moved.items() if each)


class CardSet(SeveralCards):
    digest_name = "CARDS: 7"

    def features(self, seats: int, most_of: MostOf) -> list[Feature]:
        return [*self.hidden_features(), Feature(Encoding.MEMBERS, size=len(self.names))]

    def hidden_features(self) -> list[Feature]:
        return [Feature(Encoding.SIZE, most=len(self.names))]

    def redraw(self, least: int, players: int, most_of: MostOf) -> tuple[int, range]:
        return Redraw.SET, range(len(self.names))

    def counts(self, values: Any) -> NDArray[np.int64]:
        return np.asarray(np.asarray(values)[..., None] >> np.arange(len(self.names)) & 1, int)

    def _copies(self, value: int) -> Counter[int]:
        return Counter(members_of(value))

    def parsed(self, given: Any, old: Any) -> Any:
        return set_of(map(self.names.number, given))


def cards(options: Options) -> StateField:
    """A set of up to 63 different cards, as the bits of a number: card 5 is `1 << 5`."""
    if isinstance(options, TableOf):
        raise InputError("a table can outgrow a set; use deck(...) or pile(...)")
    return CardSet(names=Names.of(options, MAX_CARDS))


class Pile(SeveralCards):
    digest_name = "PILE: 8"

    def value_type(self) -> Any:
        """A table's pile has room for any draft of it, so all drafts have one kind of state."""
        return np.dtype((INT, (MAX_KINDS if self.names.table else len(self.names),)))

    def features(self, seats: int, most_of: MostOf) -> list[Feature]:
        if self.names.table:
            most, bands = _steps(self.most, _FULL_AMOUNT), _steps(self.most, _PILE_BANDS)
            return self.hidden_features() + counts_features(len(self.names), most, bands)
        of_a_count = _number_features(self.most, most_of)
        by_kind = [each._replace(word=n) for n in range(len(self.names)) for each in of_a_count]
        return self.hidden_features() + by_kind

    def hidden_features(self) -> list[Feature]:
        kinds = len(self.names)
        most = min(_USUAL_PILE, _steps(self.most, _FULL_AMOUNT) * kinds)
        return [Feature(Encoding.TOTAL, size=kinds, most=most)]

    def redraw(self, least: int, players: int, most_of: MostOf) -> tuple[int, range]:
        return Redraw.PILE, range(len(self.names))

    def counts(self, values: Any) -> NDArray[np.int64]:
        return np.asarray(values)[..., : len(self.names)].clip(0)

    def _copies(self, value: list[int]) -> Counter[int]:
        return Counter({kind: count for kind, count in enumerate(value) if count > 0})

    def plain(self, value: list[int]) -> dict[str, int]:
        return {self.names.name(kind): count for kind, count in self._copies(value).items()}

    def parsed(self, given: Any, old: Any) -> Any:
        """A dict sets the counts that it names, and a list is the whole pile."""
        counts = old.copy() if isinstance(given, dict) else np.zeros_like(old)
        for name, count in Counter(given).items():
            counts[self.names.number(name)] = count
        return counts


def pile(options: Options, most: int | str) -> StateField:
    """Cards in no order, as a count of each kind. `most` is roughly the largest count."""
    return Pile(checked_most(most), Names.of(options, MAX_ROW))
