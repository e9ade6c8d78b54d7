"""Train a network by self-play, for any game.

Training goes in rounds, as in local SGD. In each, some replicas start from the same weights and
train apart, on games of their own. The weights then move by the replicas' mean change, with
Nesterov momentum, as in BMUF and DiLoCo. The number of replicas follows from the number of games,
so the same seed and games give the same network on any number of workers.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.core.network.features import OwnRow
from evenhand.sim.core.network.layers import WEIGHT_ONE
from evenhand.sim.core.network.optimiser import MAX_BIAS, MAX_WEIGHT
from evenhand.sim.core.network.trajectory import HYPERPARAMETERS
from evenhand.sim.core.records import WIDTH
from evenhand.sim.driver.runner import InOrder
from evenhand.sim.game import GameSpec
from evenhand.sim.jit import Record, blank
from evenhand.sim.scenarios.history import TrainingHistory, rules_row
from evenhand.sim.scenarios.networks import Network, fields_of
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.sim.training.practice import REACH, work_a_game
from evenhand.sim.training.replica import PackedTables, Start, pack_tables, quantised, train_replica

# Raise it when a change to Python code changes what is learned, or the cache will hide the change.
VERSION = 3
# By the number of replicas, a factor that makes up for each having fewer games. Momentum makes
# their mean change count so many times, and each learns faster by its square root. The weights then
# move as far in a game as with two replicas, since the factor is about (replicas / 2) ** (2 / 3).
_BOOSTS = {2: 1.0, 4: 1.5, 8: 2.5, 16: 4.0}
# Where there are secrets, mixed strategies chase each other in circles, as in matching pennies, and
# much momentum widens them. A game of a few moves, which costs less than `_SHORT`, can take none.
_MOST_WITH_SECRETS, _SHORT = 4, 0.3
# The work of a replica's part of a round. Less would be mostly overhead, and with more the replicas
# would drift apart.
_LEAST_PART, _MOST_PART = 750, 6000
# Momentum needs many rounds, so a short training has fewer replicas.
_FEWEST_ROUNDS, _USUAL_ROUNDS = 40, 150
_INITIAL_SCALE, _INITIAL_BIAS = 0.04, 0.1
# A field of amounts has its learning rate scaled as if amounts were this share of its largest.
_USUAL_AMOUNT = 0.25
_WARM_UP = 0.02
# Entropy weights, as shares of the game's `exploration`.
_LAST_ENTROPY, _FINE_TUNING_ENTROPY = 0.1, 0.2
# A trained network has little to gain and much to lose from noise, so it takes small, sure steps.
_FINE_TUNING_RATE, _FINE_TUNING_STEPS = 0.0007, 6000
_CONSTANT = (
    *("value_weight", "win_weight", "td_lambda", "weight_decay"),
    *("least_delta", "centring", "steps_per_update"),
)


@dataclass(frozen=True)
class Schedule:
    """The learning rate falls to 0, and the entropy weight from its first value to its last."""

    learning_rate: float = 0.0025
    first_entropy: float = 0.02
    last_entropy: float = 0.003
    value_weight: float = 4.0
    win_weight: float = 0.05
    td_lambda: float = 0.8
    weight_decay: float = 0.02
    # For each of two replicas.
    steps_per_update: int = 2000
    # The log barrier's weight, as a share of the entropy weight.
    log_barrier: float = 0.0
    # See `HYPERPARAMETERS`.
    least_delta: float = 0.004
    centring: float = 0.85
    # The share of games that are played on variants of the rules.
    varied_share: float = 0.75

    def at(self, progress: float) -> Record:
        """The hyperparameters at `progress`, which runs from 0 to 1."""
        hyper, warm_up = blank(HYPERPARAMETERS), min(1, 0.1 + progress / _WARM_UP)
        entropy = self.first_entropy + (self.last_entropy - self.first_entropy) * progress
        hyper["learning_rate"] = self.learning_rate * (1 - progress) * warm_up
        hyper["entropy_weight"], hyper["barrier_weight"] = entropy, self.log_barrier * entropy
        for name in _CONSTANT:
            hyper[name] = getattr(self, name)
        return hyper


def default_schedule(game: GameSpec, start: Network | None) -> Schedule:
    """The game's schedule. It is gentler for fine-tuning, to keep what `start` has learned."""
    entropy = game.scale.exploration
    schedule = Schedule(
        first_entropy=entropy,
        last_entropy=entropy * _LAST_ENTROPY,
        td_lambda=game.learning.td_lambda,
        log_barrier=game.learning.log_barrier,
    )
    if start is None:
        return schedule
    return replace(
        schedule,
        learning_rate=_FINE_TUNING_RATE,
        first_entropy=entropy * _FINE_TUNING_ENTROPY,
        steps_per_update=_FINE_TUNING_STEPS,
        varied_share=schedule.varied_share / 2,
    )


class Parameters(NamedTuple):
    """All that one round hands to the next: the weights, and the optimiser's state."""

    weights: NDArray[np.float32]
    mean_squares: NDArray[np.float64]
    velocity: NDArray[np.float32]


class Round(NamedTuple):
    replicas: int
    games: int


def _carry_over_told_rows(
    weights: NDArray[np.float32],
    history: TrainingHistory,
    start: Network,
    tables: Sequence[Scenario],
) -> None:
    """Fill in the rows for `history`, so that each table is played as `start` would play it."""
    game, rows = tables[0].game, {name: row for row, name in enumerate(history.rows)}
    old = start.table(game)[fields_of(game).rows :] / WEIGHT_ONE
    for name, row in zip(start.history.rows, old, strict=True):
        if name in rows:
            weights[rows[name]] = row
    for table in tables:
        index = history.rules.index(table.rules.at(table.players).changes())
        told = start.history.told(table.rules, table.players)
        weights[rows[rules_row(index)]] = sum(old[row] * amount for row, amount in told.items())


def first_network(
    tables: Sequence[Scenario], history: TrainingHistory, start: Network | None
) -> Network:
    """The network that training starts from: `start` with the rows of `history`, or random."""
    game = tables[0].game
    features = fields_of(game).rows
    weights = np.zeros((features + len(history.rows), WIDTH), np.float32)
    if start is None:
        noise = np.random.default_rng(tables[0].seed).uniform(-1, 1, (features, WIDTH))
        weights[:features] = noise * _INITIAL_SCALE * _rate_scales(game, features)[:, None]
        weights[OwnRow.BIAS] = _INITIAL_BIAS
    else:
        weights[:features] = start.table(game)[:features] / WEIGHT_ONE
        _carry_over_told_rows(weights[features:], history, start, tables)
        history = replace(history, games=start.history.games, mixes=start.history.mixes)
    return Network.of(game, quantised(weights), history)


def parameters_of(game: GameSpec, network: Network) -> Parameters:
    weights = (network.table(game) / WEIGHT_ONE).astype(np.float32)
    return Parameters(weights, np.zeros(len(weights)), np.zeros_like(weights))


def _rate_scales(game: GameSpec, rows: int) -> NDArray[np.float64]:
    scales = np.ones(rows)
    for first, field in fields_of(game).declared.values():
        scale = 0 if field.is_retired else 1 / max(1, field.most * _USUAL_AMOUNT)
        scales[first : first + field.rows] = scale
    # A variant lasts for many updates, so its rows would otherwise chase its luck.
    scales[fields_of(game).rows :] = 1 / REACH
    return scales


def start_of(tables: PackedTables, parameters: Parameters, hyper: Record) -> Start:
    scales = _rate_scales(tables.scenario.game, len(parameters.weights))
    return Start(tables, parameters.weights, parameters.mean_squares, scales, hyper)


def warm_up(table: Scenario) -> None:
    """Compile what training needs. The table's first bot must be the learner."""
    parameters = parameters_of(table.game, table.bots[0].networks[0])
    start = start_of(pack_tables([table], [1], range(0)), parameters, Schedule().at(0))
    train_replica(start, range(0))


def _most_replicas(game: GameSpec) -> int:
    if not game.learning.has_secrets:
        return max(_BOOSTS)
    return min(_BOOSTS) if game.scale.cost < _SHORT else _MOST_WITH_SECRETS


def round_of(tables: Sequence[Scenario], games: float) -> Round:
    """The size of a round, in a training of so many games."""
    work = games * work_a_game(tables)
    most = min(_most_replicas(tables[0].game), work / (_LEAST_PART * _FEWEST_ROUNDS))
    replicas = max((count for count in _BOOSTS if count <= most), default=min(_BOOSTS))
    part = min(max(_LEAST_PART, work / _USUAL_ROUNDS / replicas), _MOST_PART)
    return Round(replicas, replicas * max(1, round(part / work_a_game(tables))))


def train_round(
    tables: PackedTables,
    before: Parameters,
    schedule: Schedule,
    progress: float,
    games: range,
    replicas: int,
    in_order: InOrder,
) -> Parameters:
    """Train the replicas on parts of `games`, and combine their changes."""
    boost, hyper = _BOOSTS[replicas], schedule.at(progress)
    # A higher rate alone would be less stable, and smaller batches alone would take longer.
    hyper["steps_per_update"] = round(schedule.steps_per_update / math.sqrt(boost))
    hyper["learning_rate"] *= math.sqrt(math.sqrt(boost))
    start = start_of(tables, before, hyper)
    ends = [games.start + len(games) * replica // replicas for replica in range(replicas + 1)]
    jobs = (partial(train_replica, start, part) for part in map(range, ends, ends[1:]))
    step, mean_squares = np.zeros_like(before.weights), np.zeros_like(before.mean_squares)
    for change in in_order(jobs):
        step[change.rows] += change.added
        mean_squares += change.mean_squares
    step /= replicas
    velocity = (before.velocity + step) * np.float32(1 - 1 / boost)
    weights = before.weights + step + velocity
    bias = weights[OwnRow.BIAS].clip(-MAX_BIAS, MAX_BIAS)
    weights.clip(-MAX_WEIGHT, MAX_WEIGHT, out=weights)
    weights[OwnRow.BIAS] = bias
    return Parameters(weights, mean_squares / replicas, velocity)


def as_network(game: GameSpec, first: Network, trained: Parameters, games: int) -> Network:
    """The trained network, whose history adds `games` to that of the `first`."""
    weights = quantised(trained.weights)
    if not first.history.games:  # a feature that never came up should mean nothing, not noise
        weights[(trained.weights == parameters_of(game, first).weights).all(axis=1)] = 0
    return Network.of(game, weights, replace(first.history, games=first.history.games + games))
