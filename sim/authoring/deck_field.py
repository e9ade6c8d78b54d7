"""The kind of field that holds cards in order. decks.py has the functions that move them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.authoring.deck_records import EVERYONE, KNOWN, deck_layout, group_of
from evenhand.sim.authoring.field_kinds import SeveralCards, counts_features
from evenhand.sim.authoring.fields import (
    MAX_ROW,
    NONE,
    MostOf,
    Names,
    Options,
    SeenBy,
    StateField,
    StateFields,
)
from evenhand.sim.authoring.observation import Encoding, Feature
from evenhand.sim.base.errors import InputError, quoted
from evenhand.sim.base.names import counted

MAX_DECK = 2000
# A deck has room for twice its usual cards, and for at least so many.
_LEAST_ROOM = 250
_LONGEST_HAND = 8
_BANDS, _FEW_KINDS = 3, 32


@dataclass(frozen=True)
class Deck(SeveralCards):
    digest_name = "DECK: 10"
    # All of a game's decks have the same, so that they are of one type in compiled code.
    room: int = _LEAST_ROOM

    def value_type(self) -> Any:
        return deck_layout(self.room)

    def _known_cards(self, bands: int) -> list[Feature]:
        kinds, most = len(self.names), int(self.most)
        features = [Feature(Encoding.AMOUNT, scale=min(1, 100 / most), most=min(most, 100))]
        if kinds > max(_FEW_KINDS, 2 * most):
            features.append(Feature(Encoding.CARDS, size=2 * most))
        else:
            features += counts_features(kinds, min(max(1, most // 4), 100), bands)
        # The top card matters in a deck or a discard pile, but not in a hand or a tableau.
        if self.seen_by is SeenBy.NOBODY or not self.is_per_seat:
            features.append(Feature(Encoding.KIND))
        return features

    def features(self, seats: int, most_of: MostOf) -> list[Feature]:
        return self._known_cards(_BANDS)

    def hidden_features(self) -> list[Feature]:
        return self._known_cards(0)

    def counts(self, values: Any) -> NDArray[np.int64]:
        values = np.asarray(values)
        is_held = np.arange(self.room) >= self.room - values["_size"][..., None]
        is_kind = values["_cards"][..., None] == np.arange(len(self.names))
        return np.asarray((is_kind & is_held[..., None]).sum(axis=-2))

    def as_known(self, values: Any, viewers: Sequence[int] | None) -> Any:
        """The cards from the top down, with `NONE` for each that no viewer knows."""
        if values.shape:
            return [self.as_known(each, viewers) for each in values]
        top = self.room - int(values["_size"])
        pairs = zip(values["_cards"][top:].tolist(), values["_groups"][top:].tolist(), strict=True)
        return [
            card if viewers is None or KNOWN in (group_of(groups, s) for s in viewers) else NONE
            for card, groups in pairs
        ]

    def parsed(self, given: Any, old: Any) -> Any:
        new, top = old.copy(), self.room - len(given)
        if isinstance(given, str) or top < 0:
            raise InputError(f"a deck is a list of up to {self.room} names, from the top down")
        new["_size"], new["_cards"][:], new["_groups"][:] = len(given), 0, 0
        new["_cards"][top:] = list(map(self.names.number, given))
        new["_groups"][top:] = EVERYONE & ~int(old["_viewers"])
        return new

    def plain(self, value: list[int]) -> list[str]:
        return list(map(self.names.name, value))

    def _copies(self, value: list[int]) -> Counter[int]:
        return Counter(card for card in value if card != NONE)

    def text(self, value: list[int]) -> str:
        if NONE not in value:
            return super().text(value)
        top, parts = (
            list(takewhile(lambda card: card != NONE, value)),
            [counted(len(value), "card")],
        )
        if top and self.seen_by is SeenBy.NOBODY:
            parts.append(f"with {', '.join(map(self.names.name, top))} on top")
            value = value[len(top) :]
        if rest := self._copies(value):
            parts.append(f"including {self._listed(rest)}")
        return ", ".join(parts)

    def hidden_text(self, value: list[int]) -> str:
        return self.text(value)

    def change_text(self, old: list[int], new: list[int]) -> str:
        """A hand that was passed on or dealt again is listed whole."""
        lost = (self._copies(old) - self._copies(new)).total()
        gained = lost + len(new) - len(old)
        is_another = lost and gained and len(new) <= _LONGEST_HAND
        if NONE in old or NONE in new or is_another or (new and 2 * lost > len(old)):
            return self.text(new)
        return super().change_text(old, new) or self.text(new)


def deck(options: Options, most: int) -> StateField:
    """Cards in order: a deck, a hand, a discard pile or a tableau. `most` is its usual largest."""
    if type(most) is not int or not 0 < most <= MAX_DECK:
        raise InputError(f"a deck's most is a number from 1 to {MAX_DECK:,}, not {quoted(most)}")
    return Deck(most, Names.of(options, MAX_ROW))


def with_equal_room(fields: StateFields) -> StateFields:
    decks = {name: field for name, field in fields.items() if isinstance(field, Deck)}
    room = max([_LEAST_ROOM, *(2 * int(each.most) for each in decks.values())])
    return {**fields, **{name: replace(each, room=room) for name, each in decks.items()}}


def without_decks(fields: StateFields) -> StateFields:
    """The fields whose secrets need a plan to be dealt again. A deck knows who has seen what."""
    return {name: field for name, field in fields.items() if not isinstance(field, Deck)}
