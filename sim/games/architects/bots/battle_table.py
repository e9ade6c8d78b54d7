"""What each red card is worth against one neighbour, worked out before any game.

A *front* is a pair of shield counts: a seat's and a neighbour's. Equivalent pairs share one front.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from evenhand.sim.games.architects.bots.ability_table import Numbers
from evenhand.sim.games.architects.bots.records import (
    BARE_SHIELD,
    BATTLE_CLOCKS,
    FRONTS,
    LATEST_CLOCK,
    MOST_HORNS,
    MOST_SHIELDS,
)
from evenhand.sim.games.architects.rules.battle import spoils
from evenhand.sim.jit import Record

# Either side adds at most this many shields, by one card and by what follows it.
_MOST_ARMS = 4
_SIDE = int(FRONTS**0.5)
_REACH = _SIDE + 2 * _MOST_ARMS


@cache
def _spoils(players: int) -> Numbers:
    counts = range(_REACH)
    return np.array([[spoils(players, mine, theirs) for theirs in counts] for mine in counts])


@cache
def _fronts(players: int) -> tuple[Numbers, Numbers, Numbers]:
    """The front of each pair of shield counts, and a pair that stands for each front."""
    mine, theirs = np.indices((MOST_SHIELDS + 1, MOST_SHIELDS + 1))
    if players == 2:  # a rout depends on the ratio, so only large armies are scaled down
        scale = np.maximum(np.maximum(mine, theirs), _SIDE - 1)
        mine, theirs = mine * (_SIDE - 1) // scale, theirs * (_SIDE - 1) // scale
    else:  # only the difference matters
        mine, theirs = (np.clip(gap, 0, _MOST_ARMS + 1) for gap in (mine - theirs, theirs - mine))
    pairs, fronts = np.unique(mine * _SIDE + theirs, return_inverse=True)
    return fronts.reshape(mine.shape), pairs // _SIDE, pairs % _SIDE


def _arming(mean: float) -> Numbers:
    """Chances of adding 0, 1, 2, ... shields: a truncated Poisson distribution."""
    odds = np.cumprod([1.0, *(abs(mean) / count for count in range(1, _MOST_ARMS + 1))])
    return odds / odds.cumsum()[-1]


def _expected(net: Numbers, own_arms: float, rival_arms: float) -> Numbers:
    """The expected value of the table `net`, after both sides have added random shields."""
    size = _REACH - _MOST_ARMS
    rows: Any = sum(p * net[n : n + size] for n, p in enumerate(_arming(own_arms)))
    return np.asarray(sum(p * rows[:, n : n + size] for n, p in enumerate(_arming(rival_arms))))


def pack_battles(bot: Record, weights: Mapping[str, float], rules: Record) -> None:
    players, cards = int(rules["players"]), rules["cards"]
    bot["fronts"], mine, theirs = _fronts(players)
    gaps = np.abs(np.arange(LATEST_CLOCK + 1)[:, None] - BATTLE_CLOCKS)
    bot["clocks"]["battle_clock"] = gaps.argmin(axis=1)
    kinds = [BARE_SHIELD, *np.flatnonzero(cards["shields"] | cards["horns"])]
    shields, horns = np.minimum(cards["shields"][kinds], _MOST_ARMS), cards["horns"][kinds]
    shields[0] = 1
    # With two players a seat's two fronts are the same one, and each counts half.
    net = _spoils(players) - weights["spoils_denied"] * _spoils(players).T
    net = net / 2 if players == 2 else net

    # Axes from here on: front, horns to go, battle clock, card.
    def net_with(table: Numbers, added: Numbers) -> Numbers:
        return table[mine[:, None] + added, theirs[:, None]][:, None, None, :]

    def gain(table: Numbers) -> Numbers:
        return net_with(table, shields) - net_with(table, 0 * shields)

    def timed(name: str) -> Numbers:
        return bot["clocks"][name][list(BATTLE_CLOCKS), None]

    horns_to_go = np.arange(MOST_HORNS + 1)[:, None, None]
    soon = _expected(net, weights["own_arms"], weights["rival_arms"])
    later = _expected(net, weights["later_arms"], weights["later_arms"])
    far = np.maximum(0, horns_to_go - 1) / max(1, min(rules["conflict_tokens"], MOST_HORNS) - 1)
    arming = gain(soon) * (timed("battle_near") * (1 - far) + timed("battle_far") * far)
    arming = arming + timed("horn") * horns * net_with(soon, shields)
    fighting = gain(net) + timed("battle_now") * net_with(net, 0 * shields) * (horns_to_go > 0)
    starts = (horns >= horns_to_go) & (horns_to_go < MOST_HORNS)
    lasting = timed("later_battles") * gain(later) * (horns == 0)
    bot["battles"]["of_cards"][: len(mine), :, :, kinds] = (
        np.where(starts, fighting, arming) + lasting
    )
