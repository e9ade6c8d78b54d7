"""What each ability is worth, by the clock: worked out from its parts before any game.

An ability's worth is that of one firing, times the firings to come, times its count. The count and
the needs depend on the position, so `ability_prices` supplies them; a typical position stands in
where there is none to look at.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.games.architects.bots.records import LATEST_CLOCK
from evenhand.sim.games.architects.rules.constants import CARD_KINDS, GOLD, Count, Do, Reach, When
from evenhand.sim.jit import Record
from evenhand.sim.jit.bits import members_of

Numbers = NDArray[Any]

_CLOCK = np.arange(LATEST_CLOCK + 1.0)
_PLAYED = 1 - _CLOCK / (LATEST_CLOCK + 2)
# By clock: what a seat still has ahead of it, when `standard` plays the published game.
_TURNS = 1.4 * _CLOCK
_CARDS = 1.6 * _CLOCK
_STAGES = 0.3 * _CLOCK
_TOKENS = 0.13 * _CLOCK
_BATTLES_WON = 0.17 * _CLOCK
# The counts that a seat typically ends a game with.
_FINAL = {
    Count.STAGES: 4.0,
    Count.FINISHED: 0.35,
    Count.TOKENS: 2.0,
    Count.MILITARY: 2.3,
    Count.SHIELDS: 2.0,
    Count.CAT: 0.3,
    Count.MEDALS: 0.9,
    Count.BATTLE_TOKENS: 1.5,
}
_ALL_CARDS = 22.0
# For each family of cards that get spent: the share of those taken that is in hand at a given time,
# and how fast the chance that a held card lasts to the end falls with the clock.
_SPENT = {"grey": (0.15, 0.6), "yellow": (0.1, 0.8), "green": (0.3, 0.2), "horned": (0.45, 0.15)}
# A seat favours cards that pay: each VP that a card adds raises its share by `_EAGERNESS`.
_EAGERNESS, _MOST_EAGER = 0.25, 2.2


def members(kinds: int) -> Numbers:
    """A set of kinds as an array of 0 and 1."""
    return (int(kinds) >> np.arange(CARD_KINDS)) & 1


def cards_in_box(rules: Record) -> Numbers:
    """The copies of each kind, in all decks together."""
    piles = [rules["centre"], *rules["wonders"]["deck"]]
    return np.sum([pile["left"][:CARD_KINDS] for pile in piles], axis=0, dtype=int)


def _sum(numbers: Numbers) -> Any:
    """Sum the last axis in a fixed order, so that every processor gets the same result."""
    return numbers.cumsum(axis=-1)[..., -1]


class AbilityTable:
    def __init__(self, weights: Mapping[str, float], rules: Record) -> None:
        self._weights, self._rules = weights, rules
        in_box = cards_in_box(rules)
        self._shares = in_box / max(1, in_box.sum())
        self._in_hand, fading = np.ones(CARD_KINDS), np.zeros(CARD_KINDS)
        for family, rates in _SPENT.items():
            kinds = members(rules[f"{family}_cards"]) > 0
            self._in_hand[kinds], fading[kinds] = rates
        # By clock and kind: the chance that a card held now still counts when it matters.
        self.lasting = 1 / (1 + np.outer(_CLOCK, fading))

    def pack(self, bot: Record, span: Record) -> Numbers:
        """Fill in a component's rows, and return their worth to a seat in a typical position."""
        typical = np.zeros(len(_CLOCK))
        for row in range(span["first"], span["end"]):
            typical = typical + self.pack_row(bot, row)
        return typical

    def pack_card(self, bot: Record, kind: int) -> None:
        """Fill in a card's rows, discounted by the chance that the card is spent first."""
        span = self._rules["card_abilities"][kind]
        for row in range(span["first"], span["end"]):
            self.pack_row(bot, row)
            if self._rules["abilities"][row]["when"] != When.GAINED:
                bot["abilities"][row]["at"]["in_all"] *= self.lasting[:, kind]

    def pack_row(self, bot: Record, row: int) -> Numbers:
        ability, prices = self._rules["abilities"][row], bot["abilities"][row]["at"]
        once = self._unit(ability) * int(ability["amount"])
        prices["once"] = once
        once = np.maximum(once, 0) if ability["optional"] else once
        prices["in_all"] = in_all = once * self._firings(ability)
        now, kept, to_come = self._count(ability, in_all)
        prices["kept"], prices["to_come"] = kept, to_come
        return in_all * (now * kept + to_come) * self._chance(ability)

    def typical_firing(self, ability: Record) -> Numbers:
        once = self._unit(ability) * int(ability["amount"])
        now, kept, to_come = self._count(ability, once)
        once = np.maximum(once, 0) if ability["optional"] else once
        return once * (now * kept + to_come) * self._chance(ability)

    def _chance(self, ability: Record) -> float:
        return self._weights["need_chance"] if ability["needs"]["size"] else 1

    def _unit(self, ability: Record) -> Numbers:
        """The worth, by clock, of one firing of the ability with an amount of 1."""
        weights, effect = self._weights, Do(ability["do"])
        card, rivals = weights["ability_card"], int(self._rules["players"]) - 1
        own = ability["reach"] >> Reach.SELF.value & 1
        choice = 1 + 0.1 * (len(members_of(ability["reach"])) - 2) + 0.07 * min(ability["look"], 6)
        worth = {
            Do.VP: 1,
            Do.SHIELDS: self._shield(),
            Do.HORNS: 0,
            Do.DRAW: card * choice,
            Do.GAIN_CARD: self._card(int(ability["card"])),
            Do.TOKEN: weights["ability_token"],
            Do.CAT: 0.5 * self._rules["cat_vp"] + 2 * weights["ability_look"],
            Do.PEEK: weights["ability_look"],
            Do.EXTRA_TURN: 1.2 * card,
            Do.STEAL: card * (1 + (not ability["refund"]) / rivals),
            Do.GIVE: -0.4 * card * (1 + 1 / rivals),
            Do.DISCARD: -0.4 * card if own else card / rivals,
            Do.DISCOUNT: card * _STAGES,
            Do.PRODUCE: card * _STAGES * (1 if ability["card"] == GOLD else 0.65),
            Do.DOUBLE_GOLD: 0.5 * card * _STAGES,
            Do.ANY_RESOURCES: 0.3 * card * _STAGES,
            Do.SEE_CENTRE: weights["ability_look"] * _TURNS,
            Do.KEEP_HORNED: 0.8 * self._shield() * (1 - _PLAYED),
        }[effect]
        if effect == Do.DISCOUNT and int(ability["limit"]) & ~int(self._rules["turn_limits"]):
            worth = np.minimum(worth, card)
        return np.broadcast_to(worth, _CLOCK.shape)

    def _shield(self) -> Numbers:
        return self._weights["ability_shield"] * self._rules["military_vp"] * _BATTLES_WON

    def _card(self, kind: int) -> Any:
        card, usual = self._rules["cards"][kind], self._weights["ability_card"]
        if kind == GOLD:
            return 1.2 * usual
        if card["resource"] or card["symbol"]:
            return 0.8 * usual
        lasts = 0.5 if card["horns"] else 1
        return card["vp"] + (card["cats"] > 0) + self._shield() * card["shields"] * lasts

    def _firings(self, ability: Record) -> Numbers:
        """How many more times the ability will fire, by clock."""
        wonders = self._rules["wonders"]
        starred = wonders["stages"]["star"][wonders["stage_count"] > 0].sum(axis=1).mean() / 5
        matching = _sum(self._shares * members(ability["cards"]))
        firings = {
            When.STARRED: _STAGES * starred,
            When.BUILD: _STAGES,
            When.TOKEN: _TOKENS + 1,
            When.TAKE: _CARDS * min(1, 1.4 * matching),
            When.TURN_START: _TURNS,
            When.BATTLE_WON: _BATTLES_WON,
            When.BATTLE_LOST: _BATTLES_WON,
        }.get(When(ability["when"]), 1)
        if ability["limit"]:
            by_turn = int(ability["limit"]) & int(self._rules["turn_limits"])
            firings = np.minimum(firings, np.maximum(1, _TURNS) if by_turn else 1)
        return np.broadcast_to(firings, _CLOCK.shape)

    def _count(self, ability: Record, worth: Numbers) -> tuple[Any, Any, Any]:
        """The ability's typical count now, the share of it that stays, and its growth, by clock."""
        kind, when = Count(ability["per"]["kind"]), When(ability["when"])
        if kind == Count.ONE:
            return 1, 1, 0
        # A standing count is read at the game's end, others now or, on average, halfway there.
        ahead = {When.ALWAYS: 1.0, When.GAINED: 0.0, When.SETUP: 0.0}.get(when, 0.5)
        if kind in _FINAL:
            final = _FINAL[kind]
            if kind in (Count.CAT, Count.BATTLE_TOKENS):  # these come and go
                stays = 1 / (1 + ahead * _CLOCK) if kind == Count.CAT else 0
                return final, stays, final * (1 - stays)
            if kind == Count.FINISHED:
                return 0, 1, final * ahead
            return final * _PLAYED, 1, final * (1 - _PLAYED) * ahead
        cards = self._rules["cards"]
        shares = self._shares * (
            cards["cats"] if kind == Count.CAT_ICONS else members(ability["per"]["cards"])
        )
        held = _sum(shares * self._in_hand)
        stays = (
            _sum(self.lasting * shares * self._in_hand) / held if held else np.zeros_like(_CLOCK)
        )
        stays = 1 - ahead * (1 - stays)
        eager = np.clip(1 + _EAGERNESS * worth * (1 - _sum(shares)), 1 / _MOST_EAGER, _MOST_EAGER)
        now = held * _ALL_CARDS * _PLAYED
        return now, stays, now * (1 - stays) + held * _CARDS * eager * ahead
