"""Turn a bot's weights into its record."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.games.trajan.bots.records import GLUTS, MOST_HELD
from evenhand.sim.games.trajan.rules.constants import (
    ACTION_NAMES,
    CAMP,
    MAX_PROVINCES,
    MAX_ROUNDS,
    MAX_SET,
    MAX_TOKENS,
    Action,
)
from evenhand.sim.games.trajan.rules.markers import ONE_OF_EACH
from evenhand.sim.jit import Record

# The steps of time that a turn takes, roughly.
_PACE = 2.5


def _fading(weights: Mapping[str, float], piece: str) -> list[float]:
    return [weights[f"{piece}_glut"] ** held for held in range(MOST_HELD + 1)]


def _token_use(weights: Mapping[str, float], token: str, action: str) -> NDArray[np.float64]:
    """The use of one more token, by the number in its camp."""
    camped = np.arange(MAX_TOKENS + 1)
    shares = np.take(_fading(weights, token), camped, mode="clip")
    return weights[token] * shares + weights[f"favour_{action}"] / (2 + camped)


def _pack_tables(bot: Record, weights: Mapping[str, float], rules: Record) -> None:
    """Work out once what is the same in every position."""
    demands = max(1, rules["rounds"] - 1)
    bot["usual_penalty"] = rules["demand_penalty"][demands] / demands
    # A first tile in reserve for a demand: by round, in an earlier quarter and in the last.
    hidden = (rules["rounds"] - 1 - np.arange(MAX_ROUNDS + 1)).clip(0) / demands
    shares = np.add.outer(weights["spare_now"] * hidden, [weights["spare_later"], 0])
    bot["reserve"] = bot["usual_penalty"] * shares
    # The VP that one more construction tile adds to a set, by the tiles in it.
    bot["set_gain"] = np.diff(rules["set_vp"][np.arange(MAX_SET + 2).clip(0, rules["largest_set"])])
    bot["turns_a_step"] = 1 / (rules["players"] * _PACE)
    # The share of a station's worth with an empty camp, and with legionnaires in it.
    bot["manned"] = weights["station_unmanned"], 1
    # For each province, 1 at the places from which a leader can march to it.
    bot["beside"][:, : CAMP + 1] = rules["borders"] >> np.arange(MAX_PROVINCES)[:, None] & 1
    # The share less for taking each Trajan tile, if its two markers are of one colour.
    bot["one_colour"] = weights["tile_double"] * (rules["tiles"]["markers"] & ONE_OF_EACH == 0)
    bot["worker_use"] = _token_use(weights, "worker", "construction")
    bot["legionnaire_use"] = _token_use(weights, "legionnaire", "military")
    # Without and with a +2 marker: the worth of an extra action tile's repeats after the first,
    # and for each action whether the bot can gain by such a tile at all.
    repeats = np.array([rules["repeats"], rules["repeats_with_marker"]])
    bot["further_repeats"] = weights["extra_with_marker"] * (repeats - 1)
    bot["spends"] = [(repeats > 0) * (not bot["restrictions"] >> action & 1) for action in Action]


def pack_bot(bot: Record, script: str, weights: Mapping[str, float], rules: Record) -> None:
    for name, value in weights.items():
        bot[name] = value
    bot["liking"] = [
        weights[f"{action}_turn"] + weights[f"favour_{action}"] for action in ACTION_NAMES
    ]
    bot["early_liking"] = [weights[f"{action}_turn_early"] for action in ACTION_NAMES]
    bot["fresh_liking"] = [weights[f"{action}_turn_fresh"] for action in ACTION_NAMES]
    bot["repeat_liking"] = [
        weights[f"{action}_repeat"] + weights[f"favour_{action}"] / 2 for action in ACTION_NAMES
    ]
    bot["lapses"] = [weights.get(f"{action}_lapses", 0) for action in ACTION_NAMES]
    bot["readiness"][:2] = weights["ready"], weights["half_ready"]
    for glut in GLUTS:
        bot[f"{glut}_after"] = _fading(weights, glut)
    _pack_tables(bot, weights, rules)
