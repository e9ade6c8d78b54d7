"""One replica's part of a round of self-play: a job that learns from some games, on any worker."""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.core.network.layers import WEIGHT_ONE
from evenhand.sim.core.network.self_play import BOTS_A_TABLE, self_play_batch
from evenhand.sim.core.network.trajectory import TRAJECTORY, TrainState
from evenhand.sim.core.records import BATCH
from evenhand.sim.driver import kernels
from evenhand.sim.jit import INT, Record
from evenhand.sim.scenarios.bots import distinct
from evenhand.sim.scenarios.networks import attach_weights, empty_table
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.sim.training.practice import LEARNER, LEARNERS
from evenhand.sim.training.sparse_records import SparseRecords, untouched_zeros

# Games go to tables in an order of this length, again and again.
_ORDER = 1000


class PackedTables(NamedTuple):
    """A round's tables as `self_play_batch` takes them, but for the addresses of the networks."""

    # The first table, which gives the game and is named in an error.
    scenario: Scenario
    # A script's tables can make either half a megabyte, nearly all of it zeros.
    rulebooks: SparseRecords
    bots: SparseRecords
    batches: NDArray[Any]
    table_of_game: NDArray[Any]
    # The learners' places among `bots`, and the weights of each learned rival by its place.
    learners: list[int]
    rivals: dict[int, NDArray[np.int16]]


class Start(NamedTuple):
    """What all the replicas of a round start from."""

    tables: PackedTables
    weights: NDArray[np.float32]
    mean_squares: NDArray[np.float64]
    rate_scales: NDArray[np.float64]
    hyper: Record


class Change(NamedTuple):
    """What a replica learned: the rows that it changed, and what it added to them."""

    rows: NDArray[np.intp]
    added: NDArray[np.float32]
    mean_squares: NDArray[np.float64]


def quantised(weights: NDArray[np.float32]) -> NDArray[np.int16]:
    return (weights * np.float32(WEIGHT_ONE)).astype(np.int16)


def pack_tables(tables: Sequence[Scenario], shares: Sequence[float], games: range) -> PackedTables:
    """Share out `games` among the tables, and pack those that get any."""
    order = random.Random(games.start).choices(range(len(tables)), shares, k=_ORDER)
    used = sorted({order[number % _ORDER] for number in games[:_ORDER]} or {0})
    packed, learners, rivals = [tables[index].pack(games) for index in used], [], {}
    for number, table in enumerate(tables[index] for index in used):
        for place, bot in enumerate(distinct(table.bots), number * BOTS_A_TABLE):
            if bot.name in LEARNERS:
                learners.append(place)
            elif bot.networks:
                rivals[place] = bot.network_at(table.players).table(table.game)
    return PackedTables(
        replace(tables[0], bots=[LEARNER]),
        SparseRecords.of([each.rules for each in packed], 1),
        SparseRecords.of([each.bots for each in packed], BOTS_A_TABLE),
        np.array([each.batch for each in packed], BATCH),
        np.searchsorted(used, order),
        learners,
        rivals,
    )


def train_state(start: Start) -> TrainState:
    rows = len(start.weights)
    train = TrainState(
        weights=empty_table(rows, np.float32),
        quantised=empty_table(rows),
        gradients=empty_table(rows, np.float32),
        has_gradient=np.zeros(rows, bool),
        input_sums=np.zeros(rows, INT),
        mean_squares=start.mean_squares.copy(),
        rate_scales=start.rate_scales,
    )
    train.weights[:], train.quantised[:] = start.weights, quantised(start.weights)
    return train


def play_and_learn(start: Start, train: TrainState, games: range) -> Record:
    """Play these games and update `train` in place. Return the last game's trajectory."""
    tables, trajectory = start.tables, untouched_zeros(1, TRAJECTORY)[0]
    bots, batches = tables.bots.array(), tables.batches.copy()
    batches["first"], batches["count"] = games.start, len(games)
    for place in tables.learners:
        bots[place]["learns"] = True
        attach_weights(bots[place], train.quantised)
    for place, weights in tables.rivals.items():
        attach_weights(bots[place], weights)
    packed = tables.scenario.pack(games, (tables.rulebooks.array(), bots))._replace(batch=batches)
    (hyper,) = np.array([start.hyper])  # an unpickled record has no address until it is in an array
    arguments = *packed, tables.table_of_game, hyper, trajectory, train
    kernels.call(tables.scenario, packed, self_play_batch, *arguments)
    return trajectory


def train_replica(start: Start, games: range) -> Change:
    train = train_state(start)
    play_and_learn(start, train, games)
    added = np.subtract(train.weights, start.weights, out=train.weights)
    rows = np.flatnonzero(added.any(axis=1))
    return Change(rows, added[rows], train.mean_squares)
