"""What each red card is worth against one neighbour, worked out before any game."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.games.architects.bots.records import (
    BARE_SHIELD,
    FRONTS,
    LATEST_CLOCK,
    MOST_SHIELDS,
    MOST_TO_SOUND,
    STRETCHES,
)
from evenhand.sim.games.architects.rules.battle import spoils
from evenhand.sim.jit import Record

Numbers = NDArray[Any]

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
    """Chances of adding 0, 1, 2, ... shields: Poisson, cut short."""
    odds = np.cumprod([1.0, *(abs(mean) / count for count in range(1, _MOST_ARMS + 1))])
    return np.asarray(odds / odds.cumsum()[-1])


def _expected(net: Numbers, own_arms: float, rival_arms: float) -> Numbers:
    """`net`, once both sides have armed further."""
    size = _REACH - _MOST_ARMS
    rows = np.asarray(sum(p * net[n : n + size] for n, p in enumerate(_arming(own_arms))))
    return np.asarray(sum(p * rows[:, n : n + size] for n, p in enumerate(_arming(rival_arms))))


def pack_battles(bot: Record, weights: Mapping[str, float], rules: Record) -> None:
    players, cards = int(rules["players"]), rules["cards"]
    bot["fronts"], mine, theirs = _fronts(players)
    gaps = np.abs(np.arange(LATEST_CLOCK + 1)[:, None] - STRETCHES)
    bot["clocks"]["stretch"] = gaps.argmin(axis=1)
    kinds = [BARE_SHIELD, *np.flatnonzero(cards["shields"] | cards["horns"])]
    shields, horns = np.minimum(cards["shields"][kinds], _MOST_ARMS), cards["horns"][kinds]
    shields[0] = 1
    # With two players a seat's two fronts are the same one, and each counts half.
    net = _spoils(players) - weights["spoils_denied"] * _spoils(players).T
    net = net / 2 if players == 2 else net

    # Axes from here on: front, horns to sound, stretch, card.
    def standing(table: Numbers, added: Numbers) -> Numbers:
        return np.asarray(table[mine[:, None] + added, theirs[:, None]][:, None, None, :])

    def gain(table: Numbers) -> Numbers:
        return np.asarray(standing(table, shields) - standing(table, 0 * shields))

    def timed(name: str) -> Numbers:
        return np.asarray(bot["clocks"][name][list(STRETCHES), None])

    to_sound = np.arange(MOST_TO_SOUND + 1)[:, None, None]
    soon = _expected(net, weights["own_arms"], weights["rival_arms"])
    later = _expected(net, weights["later_arms"], weights["later_arms"])
    far = np.maximum(0, to_sound - 1) / max(1, min(rules["conflict_tokens"], MOST_TO_SOUND) - 1)
    arming = gain(soon) * (timed("battle_near") * (1 - far) + timed("battle_far") * far)
    arming = arming + timed("horn") * horns * standing(soon, shields)
    fighting = gain(net) + timed("battle_now") * standing(net, 0 * shields) * (to_sound > 0)
    starts = (horns >= to_sound) & (to_sound < MOST_TO_SOUND)
    lasting = timed("later_battles") * gain(later) * (horns == 0)
    bot["battles"]["of_cards"][: len(mine), :, :, kinds] = (
        np.where(starts, fighting, arming) + lasting
    )
