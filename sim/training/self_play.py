"""Train a network by self-play, for any game.

Training goes in rounds, as in local SGD. In each, a fixed number of replicas start from the same
weights and train apart, on games of their own; then their weights are averaged. So the same seed
and games give the same network on any number of workers.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.core.network.features import OwnRow
from evenhand.sim.core.network.layers import WEIGHT_ONE
from evenhand.sim.core.network.self_play import BOTS_A_TABLE, self_play_batch
from evenhand.sim.core.network.trajectory import HYPERPARAMETERS, TRAJECTORY, TrainState
from evenhand.sim.core.records import BATCH, WIDTH
from evenhand.sim.driver import kernels
from evenhand.sim.driver.runner import InOrder
from evenhand.sim.game import GameSpec
from evenhand.sim.jit import Record, blank
from evenhand.sim.scenarios.bots import distinct
from evenhand.sim.scenarios.history import TrainingHistory, rules_row
from evenhand.sim.scenarios.networks import (
    Network,
    attach_weights,
    empty_table,
    fields_of,
)
from evenhand.sim.scenarios.scenario import Packed, Scenario
from evenhand.sim.training.practice import LEARNERS, REACH

REPLICAS = 2
# The seats that a replica plays in one round of a game of cost 1: about a third of a second.
_ROUND_SEATS = 6000
_INITIAL_SCALE, _INITIAL_BIAS = 0.04, 0.1
# A field of amounts has its learning rate scaled as if amounts were this share of its largest.
_USUAL_AMOUNT = 0.25
_WARM_UP = 0.02
# Games go to tables in an order of this length, again and again.
_ORDER = 1000
# Entropy weights, as shares of the game's `exploration`.
_LAST_ENTROPY, _FINE_TUNING_ENTROPY = 0.1, 0.2
# A trained network has little to gain and much to lose from noise, so it takes small, sure steps.
_FINE_TUNING_RATE, _FINE_TUNING_STEPS = 0.0007, 6000


@dataclass(frozen=True)
class Schedule:
    """The learning rate falls to 0, and the entropy weight from its first value to its last."""

    learning_rate: float = 0.0025
    first_entropy: float = 0.02
    last_entropy: float = 0.003
    value_weight: float = 8.0
    win_weight: float = 0.05
    td_lambda: float = 0.8
    weight_decay: float = 0.02
    steps_per_update: int = 2000
    # The log barrier's weight, as a share of the entropy weight.
    log_barrier: float = 0.0
    # The share of games that are played on variants of the rules.
    varied_share: float = 0.75

    def at(self, progress: float) -> Record:
        """The hyperparameters at `progress`, which runs from 0 to 1."""
        hyper, warm_up = blank(HYPERPARAMETERS), min(1, 0.1 + progress / _WARM_UP)
        entropy = self.first_entropy + (self.last_entropy - self.first_entropy) * progress
        hyper["learning_rate"] = self.learning_rate * (1 - progress) * warm_up
        hyper["entropy_weight"], hyper["barrier_weight"] = entropy, self.log_barrier * entropy
        for name in ("value_weight", "win_weight", "td_lambda", "weight_decay", "steps_per_update"):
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


def _quantised(weights: NDArray[np.float32]) -> NDArray[np.int16]:
    return (weights * np.float32(WEIGHT_ONE)).astype(np.int16)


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
    return Network.of(game, _quantised(weights), history)


def parameters_of(game: GameSpec, network: Network) -> Parameters:
    weights = (network.table(game) / WEIGHT_ONE).astype(np.float32)
    return Parameters(weights, np.zeros(len(weights)))


def _rate_scales(game: GameSpec, rows: int) -> NDArray[np.float64]:
    scales = np.ones(rows)
    for first, field in fields_of(game).declared.values():
        scale = 0 if field.is_retired else 1 / max(1, field.most * _USUAL_AMOUNT)
        scales[first : first + field.rows] = scale
    # A variant lasts for many updates, so its rows would otherwise chase its luck.
    scales[fields_of(game).rows :] = 1 / REACH
    return scales


def train_state(game: GameSpec, parameters: Parameters) -> TrainState:
    rows = len(parameters.weights)
    weights, gradients = empty_table(rows, np.float32), empty_table(rows, np.float32)
    quantised, mean_squares = empty_table(rows), parameters.mean_squares.copy()
    weights[:], quantised[:] = parameters.weights, _quantised(parameters.weights)
    return TrainState(weights, quantised, gradients, mean_squares, _rate_scales(game, rows))


def play_and_learn(
    tables: Sequence[Scenario],
    shares: Sequence[float],
    train: TrainState,
    hyper: Record,
    games: range,
) -> Record:
    """Play these games and update `train` in place. Return the last game's trajectory."""
    order = random.Random(games.start).choices(range(len(tables)), shares, k=_ORDER)
    used = sorted({order[number % _ORDER] for number in games[:_ORDER]} or {0})
    packed = [tables[index].pack(games) for index in used]
    bots = np.zeros((len(used), BOTS_A_TABLE), tables[0].game.bots.layout)
    for own, each, index in zip(bots, packed, used, strict=True):
        own[: len(each.bots)] = each.bots
        for row, bot in zip(own, distinct(tables[index].bots), strict=False):
            if bot.name in LEARNERS:
                attach_weights(row, train.quantised)
                row["learns"] = True
    rulebooks = np.array([each.rules for each in packed], packed[0].rules.dtype)
    batches = np.array([each.batch for each in packed], BATCH)
    together = Packed(packed[0].match, rulebooks, bots.ravel(), batches)
    table_of_game, trajectory = np.searchsorted(used, order), blank(TRAJECTORY)
    arguments = *together, table_of_game, hyper, trajectory, train
    kernels.call(tables[0], together, self_play_batch, *arguments)
    return trajectory


def _train_replica(
    tables: Sequence[Scenario],
    shares: Sequence[float],
    start: Parameters,
    schedule: Schedule,
    progress: float,
    games: range,
) -> Parameters:
    train = train_state(tables[0].game, start)
    play_and_learn(tables, shares, train, schedule.at(progress), games)
    return Parameters(train.weights, train.mean_squares)


def warm_up(table: Scenario) -> None:
    """Compile what training needs. The table's first bot must be the learner."""
    start = parameters_of(table.game, table.bots[0].networks[0])
    _train_replica([table], [1], start, Schedule(), 0, range(0))


def round_games(tables: Sequence[Scenario]) -> int:
    """The number of games in a round."""
    cost = tables[0].game.scale.cost * sum(table.players for table in tables) / len(tables)
    return REPLICAS * max(1, round(_ROUND_SEATS / cost))


def train_round(
    tables: Sequence[Scenario],
    shares: Sequence[float],
    start: Parameters,
    schedule: Schedule,
    progress: float,
    games: range,
    in_order: InOrder,
) -> Parameters:
    """Train the replicas on parts of `games`, and average the results."""
    ends = [games.start + len(games) * replica // REPLICAS for replica in range(REPLICAS + 1)]
    replica = partial(_train_replica, tables, shares, start, schedule, progress)
    results = list(in_order(partial(replica, part) for part in map(range, ends, ends[1:])))
    return Parameters(*(np.mean(arrays, axis=0) for arrays in zip(*results, strict=True)))


def as_network(game: GameSpec, first: Network, trained: Parameters, games: int) -> Network:
    """The trained network, whose history adds `games` to that of the `first`."""
    weights = _quantised(trained.weights)
    if not first.history.games:  # a feature that never came up should mean nothing, not noise
        weights[(trained.weights == parameters_of(game, first).weights).all(axis=1)] = 0
    return Network.of(game, weights, replace(first.history, games=first.history.games + games))
