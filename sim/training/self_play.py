"""Train a network by self-play, for any game.

Training goes in rounds, as in local SGD. In each, a fixed number of replicas start from the same
weights and train apart, on games of their own; then their weights are averaged. So the same seed
and games give the same network on any number of workers.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.core.network.features import OwnRow
from evenhand.sim.core.network.layers import WEIGHT_ONE
from evenhand.sim.core.network.self_play import self_play_batch
from evenhand.sim.core.network.trajectory import HYPERPARAMETERS, TRAJECTORY, TrainState
from evenhand.sim.core.records import BATCH
from evenhand.sim.driver import kernels
from evenhand.sim.driver.runner import InOrder
from evenhand.sim.game import GameSpec
from evenhand.sim.jit import Record, blank
from evenhand.sim.scenarios.bots import Bot
from evenhand.sim.scenarios.networks import (
    Network,
    TrainingHistory,
    attach_weights,
    empty_table,
    fields_of,
)
from evenhand.sim.scenarios.scenario import Packed, Scenario

REPLICAS = 2
# Stands for the network in training, as the first bot of each table.
LEARNER = Bot("the learner")
# The seats that a replica plays in one round of a game of cost 1: about a third of a second.
_ROUND_SEATS = 6000
_INITIAL_SCALE, _INITIAL_BIAS = 0.04, 0.1
# A field of amounts has its learning rate scaled as if amounts were this share of its largest.
_USUAL_AMOUNT = 0.25
_WARM_UP = 0.02
# The two entropies are shares of the game's `exploration`.
_LAST_ENTROPY, _FINE_TUNING_ENTROPY, _FINE_TUNING_RATE = 0.15, 0.3, 0.0007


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
    steps_per_update: int = 1500
    # The log barrier's weight, as a share of the entropy weight.
    log_barrier: float = 0.0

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
    entropy = game.learning.exploration
    schedule = Schedule(
        first_entropy=entropy,
        last_entropy=entropy * _LAST_ENTROPY,
        td_lambda=game.learning.td_lambda,
        log_barrier=game.learning.log_barrier,
    )
    if start is None:
        return schedule
    return replace(
        schedule, learning_rate=_FINE_TUNING_RATE, first_entropy=entropy * _FINE_TUNING_ENTROPY
    )


class Parameters(NamedTuple):
    """All that one round hands to the next: the weights, and the optimiser's state."""

    weights: NDArray[np.float32]
    mean_squares: NDArray[np.float64]

    def quantised(self) -> NDArray[np.int16]:
        return (self.weights * np.float32(WEIGHT_ONE)).astype(np.int16)


def initial_parameters(game: GameSpec, start: Network | None, seed: int) -> Parameters:
    weights = empty_table(game, np.float32)
    if start is None:
        weights[:] = np.random.default_rng(seed).uniform(-1, 1, weights.shape) * _INITIAL_SCALE
        weights *= _rate_scales(game)[:, None]
        weights[OwnRow.BIAS] = _INITIAL_BIAS
    else:
        weights[:] = start.table(game) / WEIGHT_ONE
    return Parameters(weights, np.zeros(len(weights)))


def _rate_scales(game: GameSpec) -> NDArray[np.float64]:
    scales = np.ones(fields_of(game).rows)
    for first, field in fields_of(game).declared.values():
        scales[first : first + field.rows] = 1 / max(1, field.most * _USUAL_AMOUNT)
    return scales


def train_state(game: GameSpec, parameters: Parameters) -> TrainState:
    weights, gradients = empty_table(game, np.float32), empty_table(game, np.float32)
    quantised, mean_squares = empty_table(game), parameters.mean_squares.copy()
    weights[:], quantised[:] = parameters.weights, parameters.quantised()
    return TrainState(weights, quantised, gradients, mean_squares, _rate_scales(game))


def play_and_learn(
    tables: Sequence[Scenario], train: TrainState, hyper: Record, games: range
) -> Record:
    """Play these games and update `train` in place. Return the last game's trajectory."""
    game, packed = tables[0].game, [table.pack(games) for table in tables]
    bots = np.concatenate([each.bots[[0, -1]] for each in packed], dtype=game.bots.layout)
    for learner in bots[::2]:
        attach_weights(learner, train.quantised)
    rulebooks = np.array([each.rules for each in packed], packed[0].rules.dtype)
    batches = np.array([each.batch for each in packed], BATCH)
    together, trajectory = Packed(packed[0].match, rulebooks, bots, batches), blank(TRAJECTORY)
    kernels.call(tables[0], together, self_play_batch, *together, hyper, trajectory, train)
    return trajectory


def _train_replica(
    tables: Sequence[Scenario], start: Parameters, schedule: Schedule, progress: float, games: range
) -> Parameters:
    train = train_state(tables[0].game, start)
    play_and_learn(tables, train, schedule.at(progress), games)
    return Parameters(train.weights, train.mean_squares)


def warm_up(tables: Sequence[Scenario]) -> None:
    """Compile what training needs."""
    _train_replica(tables, initial_parameters(tables[0].game, None, 0), Schedule(), 0, range(0))


def round_games(tables: Sequence[Scenario]) -> int:
    """The number of games in a round. Each replica plays equally many at every table."""
    cost = tables[0].game.scale.cost * sum(table.players for table in tables)
    return REPLICAS * len(tables) * max(1, round(_ROUND_SEATS / cost))


def train_round(
    tables: Sequence[Scenario],
    start: Parameters,
    schedule: Schedule,
    progress: float,
    games: range,
    in_order: InOrder,
) -> Parameters:
    """Train the replicas on shares of `games`, at each table in turn, and average the results."""
    ends = [games.start + len(games) * replica // REPLICAS for replica in range(REPLICAS + 1)]
    replica = partial(_train_replica, tables, start, schedule, progress)
    results = list(in_order(partial(replica, share) for share in map(range, ends, ends[1:])))
    return Parameters(*(np.mean(arrays, axis=0) for arrays in zip(*results, strict=True)))


def as_network(
    tables: Sequence[Scenario], start: Network | None, trained: Parameters, games: int
) -> Network:
    """The trained network with its history, which adds `games` to any that `start` had played."""
    game, weights = tables[0].game, trained.quantised()
    if start is None:  # a feature that never came up should mean nothing, not noise
        first = initial_parameters(game, None, tables[0].seed)
        weights[(trained.weights == first.weights).all(axis=1)] = 0
    changes = (table.rules.at(table.players).changes() for table in tables)
    history = TrainingHistory(
        game=game.name,
        feature_version=fields_of(game).version,
        edition=game.learning.edition,
        players=sorted({table.players for table in tables}),
        rules=list({repr(each): each for each in changes}.values()),
        games=games + (start.history.games if start else 0),
    )
    return Network.of(game, weights, history)
