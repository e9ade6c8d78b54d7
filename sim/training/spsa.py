"""Train a scripted bot's weights by SPSA (simultaneous perturbation), for any game.

Each trial nudges every weight up or down at random, and seats that bot against one with the
opposite nudges. The same games are then played with the two swapped, which cancels most of the
luck. Weights move towards whichever did better. The candidates are their averages over stretches
of the trials.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.core.search import margin_reward
from evenhand.sim.driver.playing import play_games
from evenhand.sim.driver.runner import InOrder
from evenhand.sim.game import GameSpec
from evenhand.sim.scenarios.bots import Bot
from evenhand.sim.scenarios.packing import pack_bots
from evenhand.sim.scenarios.scenario import Scenario

# A slower game has shorter trials, and learns less from each.
_PAIRS_PER_TRIAL = 2000
_TRIALS_PER_ROUND = 6
# By default, training plays this many times as many games as a study.
_STUDIES_WORTH = 15

# The nudge and the learning rates are in units of each weight's declared step.
_NUDGE = 0.7
_FIRST_RATE = 5.0
_LAST_RATE = 1.0
# Each candidate takes this share of the rounds from the start, and averages their later half.
_STRETCHES = (1, 1 / 2, 1 / 4, 1 / 8)


def _rewards(seats: NDArray[Any], close_margin: float) -> NDArray[np.float64]:
    """Rewards by game and seat: the win share, plus a little for the margin to reduce noise."""
    scores = seats["score"]
    second, first = np.sort(scores, axis=1)[:, -2:].T[:, :, None]
    margin = scores - np.where(scores == first, second, first)
    rewards: NDArray[np.float64] = seats["win_share"] + margin_reward(margin, close_margin)
    return rewards


def _advantage(scenario: Scenario, rulebooks: NDArray[Any], pair: list[Bot], games: range) -> float:
    """How much better the first of two bots does, on a scale like a two-player win share.

    `rulebooks` is an array of one record: a bare record loses its base array when it is pickled.
    """
    rules = rulebooks.copy()[0]
    packed = scenario.pack(games, (rules, pack_bots(pair, scenario.rules, rules)))
    lead = 0.0
    for swap in (0, 1):
        packed.batch["lineup"] = (np.arange(len(packed.batch["lineup"])) + swap) % 2
        seats = play_games(scenario, games, packed).seats.reshape(len(games), -1)
        rewards = _rewards(seats, scenario.game.scale.close_margin)
        lead += float((np.where(seats["bot"] == 0, 1, -1) * rewards).sum())
    return lead / (2 * len(games)) / 2


def _pairs_per_trial(game: GameSpec) -> int:
    return max(1, round(_PAIRS_PER_TRIAL / game.scale.cost))


def _round_games(game: GameSpec) -> int:
    return 2 * _pairs_per_trial(game) * _TRIALS_PER_ROUND


def usual_games(game: GameSpec) -> int:
    return _STUDIES_WORTH * game.scale.usual_games


def in_whole_rounds(game: GameSpec, games: int) -> int:
    """How many games training will really play."""
    return max(1, games // _round_games(game)) * _round_games(game)


def train(
    scenario: Scenario, games: int, in_order: InOrder, played: Callable[[int], None]
) -> list[dict[str, float]]:
    """Train the scenario's bot for its rules and table size. Return candidate sets of weights."""
    (bot,) = scenario.bots
    assert bot.script is not None
    start, declared = bot.weights_at(scenario.players), scenario.game.bots.scripts[bot.script]
    steps = np.array([declared[name].step for name in start])
    weights, path = np.array(list(start.values())), []
    rulebooks, rng = scenario.pack_rules().base, np.random.default_rng(scenario.seed)

    def with_weights(values: NDArray[np.float64]) -> Bot:
        return replace(bot, weights=dict(zip(start, values, strict=True)), players={}, budget=0)

    game = scenario.game
    rounds, half = in_whole_rounds(game, games) // _round_games(game), _pairs_per_trial(game)
    for number in range(rounds):
        signs = rng.choice([-1.0, 1.0], (_TRIALS_PER_ROUND, len(steps)))
        trials = [
            partial(
                _advantage,
                scenario,
                rulebooks,
                [with_weights(weights + sign * _NUDGE * nudge) for sign in (1, -1)],
                range(trial * half, (trial + 1) * half),
            )
            for trial, nudge in enumerate(signs * steps, number * _TRIALS_PER_ROUND)
        ]
        rate = _FIRST_RATE + (_LAST_RATE - _FIRST_RATE) * number / rounds
        move = rate / math.sqrt(game.scale.cost) * (np.array(list(in_order(trials))) @ signs)
        # Clip the step: trials say nothing beyond the nudges, and a threshold gives a huge slope.
        reach = _NUDGE * rate / _FIRST_RATE
        weights = weights + steps * move * reach / max(reach, np.abs(move).max())
        path.append(weights)
        played(_round_games(game))
    ends = dict.fromkeys(math.ceil(rounds * part) for part in _STRETCHES)
    averages = (np.mean(path[end // 2 : end], axis=0).round(3).tolist() for end in ends)
    return [dict(zip(start, values, strict=True)) for values in averages]
