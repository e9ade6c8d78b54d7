"""Teach a network by self-play, for any game.

Learning goes in rounds. In each, a fixed number of students start from the same weights and
practise apart, on games of their own; then their weights are averaged. So the same seed and games
give the same network on any number of workers.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from more_itertools import unique_everseen
from numpy.typing import NDArray

from evenhand.sim.core.network.features import OwnRow
from evenhand.sim.core.network.layers import WEIGHT_ONE
from evenhand.sim.core.network.practice import practise
from evenhand.sim.core.network.trace import LESSON, TRACE, Student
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

STUDENTS = 2
# Stands for the network being taught, as the first bot of each table.
LEARNER = Bot("the learner")
# A student's seats in one round, in a game of cost 1: about a third of a second.
_ROUND_SEATS = 6000
_FIRST_WEIGHTS, _FIRST_BIAS = 0.04, 0.1
# A field of amounts learns as if its usual amount were this part of its largest.
_USUAL_AMOUNT = 0.25
_WARM_UP = 0.02
_LAST_EXPLORATION, _GENTLE_EXPLORATION, _GENTLE_RATE = 0.15, 0.3, 0.0007


@dataclass(frozen=True)
class Course:
    """How a network is taught. The rate falls to nothing, and the entropy to its last value."""

    rate: float = 0.0025
    first_entropy: float = 0.02
    last_entropy: float = 0.003
    value: float = 8.0
    chance: float = 0.05
    foresight: float = 0.8
    decay: float = 0.02
    steps_an_update: int = 1500
    # As a part of the entropy.
    revival: float = 0.0

    def lesson(self, progress: float) -> Record:
        """`progress` runs from 0 to 1."""
        lesson = blank(LESSON)
        lesson["rate"] = self.rate * (1 - progress) * min(1, 0.1 + progress / _WARM_UP)
        lesson["entropy"] = self.first_entropy + (self.last_entropy - self.first_entropy) * progress
        lesson["revival"] = self.revival * lesson["entropy"]
        for name in ("value", "chance", "foresight", "decay", "steps_an_update"):
            lesson[name] = getattr(self, name)
        return lesson


def usual_course(game: GameSpec, start: Network | None) -> Course:
    """Going on from a network is gentler, so that what it knows already is kept."""
    first, last = game.learning.exploration, game.learning.exploration * _LAST_EXPLORATION
    new = Course(
        Course.rate,
        first,
        last,
        foresight=game.learning.td_lambda,
        revival=game.learning.log_barrier,
    )
    gentle = replace(new, rate=_GENTLE_RATE, first_entropy=first * _GENTLE_EXPLORATION)
    return new if start is None else gentle


class Knowledge(NamedTuple):
    """All that one round hands to the next."""

    weights: NDArray[np.float32]
    spreads: NDArray[np.float64]

    def in_integers(self) -> NDArray[np.int16]:
        return (self.weights * np.float32(WEIGHT_ONE)).astype(np.int16)


def first_knowledge(game: GameSpec, start: Network | None, seed: int) -> Knowledge:
    weights = empty_table(game, np.float32)
    if start is None:
        weights[:] = np.random.default_rng(seed).uniform(-1, 1, weights.shape) * _FIRST_WEIGHTS
        weights *= _rates(game)[:, None]
        weights[OwnRow.BIAS] = _FIRST_BIAS
    else:
        weights[:] = start.table(game) / WEIGHT_ONE
    return Knowledge(weights, np.zeros(len(weights)))


def _rates(game: GameSpec) -> NDArray[np.float64]:
    rates = np.ones(fields_of(game).rows)
    for first, field in fields_of(game).declared.values():
        rates[first : first + field.rows] = 1 / max(1, field.most * _USUAL_AMOUNT)
    return rates


def new_student(game: GameSpec, known: Knowledge) -> Student:
    weights, slopes = empty_table(game, np.float32), empty_table(game, np.float32)
    network = empty_table(game)
    weights[:], network[:] = known.weights, known.in_integers()
    return Student(weights, network, slopes, known.spreads.copy(), _rates(game))


def play_lesson(tables: Sequence[Scenario], student: Student, lesson: Record, games: range) -> Any:
    """Teach the student these games, and return the trace of the last."""
    game, packed = tables[0].game, [table.pack(games) for table in tables]
    bots = np.concatenate([each.bots[[0, -1]] for each in packed], dtype=game.bots.layout)
    for learner in bots[::2]:
        attach_weights(learner, student.network)
    rulebooks = np.concatenate([each.rules.base for each in packed], dtype=packed[0].rules.dtype)
    batches = np.concatenate([each.batch.base for each in packed], dtype=packed[0].batch.dtype)
    together, trace = Packed(packed[0].match, rulebooks[0], bots, batches[0]), blank(TRACE)
    kernels.play(tables[0], practise, together, lesson, trace, student)
    return trace


def _practice(
    tables: Sequence[Scenario], known: Knowledge, course: Course, progress: float, games: range
) -> Knowledge:
    student = new_student(tables[0].game, known)
    play_lesson(tables, student, course.lesson(progress), games)
    return Knowledge(student.weights, student.spreads)


def warm_up(tables: Sequence[Scenario]) -> None:
    _practice(tables, first_knowledge(tables[0].game, None, 0), Course(), 0, range(0))


def round_games(tables: Sequence[Scenario]) -> int:
    """Whole turns of the tables, for each student."""
    turn = tables[0].game.scale.cost * sum(table.players for table in tables)
    return STUDENTS * len(tables) * max(1, round(_ROUND_SEATS / turn))


def learn_round(
    tables: Sequence[Scenario],
    known: Knowledge,
    course: Course,
    progress: float,
    games: range,
    in_order: InOrder,
) -> Knowledge:
    """`tables` take turns, game by game."""
    ends = [games.start + len(games) * student // STUDENTS for student in range(STUDENTS + 1)]
    shares = map(range, ends, ends[1:])
    results = list(in_order(partial(_practice, tables, known, course, progress, s) for s in shares))
    return Knowledge(*(sum(parts[1:], parts[0]) / STUDENTS for parts in zip(*results, strict=True)))


def as_network(
    tables: Sequence[Scenario], start: Network | None, known: Knowledge, games: int
) -> Network:
    """`games` were played at `tables`, on top of any `start`."""
    game, weights = tables[0].game, known.in_integers()
    if start is None:  # a feature that never came up should mean nothing, not noise
        first = first_knowledge(game, None, tables[0].seed)
        weights[(known.weights == first.weights).all(axis=1)] = 0
    changes = (table.rules.at(table.players).changes() for table in tables)
    history = TrainingHistory(
        game=game.name,
        feature_version=fields_of(game).version,
        edition=game.learning.edition,
        players=sorted({table.players for table in tables}),
        rules=list(unique_everseen(changes, repr)),
        games=games + (start.history.games if start else 0),
    )
    return Network.of(game, weights, history)
