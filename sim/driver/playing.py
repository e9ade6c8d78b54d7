"""Play a range of a scenario's games: all at once into rows, or one game move by move."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.core import dealing, engine, play, variety
from evenhand.sim.core.records import PICK_ROW
from evenhand.sim.driver import kernels
from evenhand.sim.game.text import Step
from evenhand.sim.jit import Record
from evenhand.sim.scenarios.scenario import Packed, Scenario


class Rows(NamedTuple):
    """What the engine logs, as record arrays. `seats` has a row for each seat of each game."""

    games: NDArray[Any]
    seats: NDArray[Any]
    picks: NDArray[Any]


def play_games(
    scenario: Scenario, games: range, packed: Packed | None = None, uncompiled: bool = False
) -> Rows:
    game, count, packed = scenario.game, len(games), packed or scenario.pack(games)
    rows = Rows(
        np.zeros(count, game.logs.game_row),
        np.zeros(count * scenario.players, game.logs.seat_row),
        # With a spare row, for a pick that is passed.
        np.empty(count * game.logs.most_picks(scenario.rules.model) + 1, PICK_ROW),
    )
    picks = kernels.call(scenario, packed, play.play_batch, *packed, rows, uncompiled=uncompiled)
    return rows._replace(picks=rows.picks[:picks])


def fingerprints(scenario: Scenario, games: range) -> tuple[NDArray[Any], NDArray[Any], int]:
    """A hash of each game, the use of each move as in `variety`, and the decisions made."""
    packed, hashes = scenario.pack(games), np.zeros(len(games), np.int64)
    uses = np.zeros(scenario.game.rules.named_moves, np.int64)
    decisions = kernels.call(scenario, packed, variety.fingerprint_batch, *packed, hashes, uses)
    return hashes, uses, decisions


class Stepper:
    """One game, driven from Python through the same functions as batch play."""

    def __init__(self, scenario: Scenario, number: int) -> None:
        # The scenario keeps alive the networks whose addresses the packed bots hold.
        self.scenario = scenario
        self.packed = scenario.pack(range(number, number + 1))
        self._match, self._rules = self.packed.match, self.packed.rules
        self._call = partial(kernels.call, scenario, self.packed)
        self.state: Record = self._match["state"]
        self.begin(number)

    def begin(self, number: int) -> None:
        self._call(dealing.begin, self._match, self._rules, self.packed.batch, number)

    def moves(self) -> list[int]:
        listed = self._match["moves"]
        self._call(engine.list_moves, self.state, self._rules, listed)
        return [int(move) for move in listed["list"][: listed["count"]]]

    def decide(self) -> int:
        """The move of the bot whose decision it is. It uses up that bot's random numbers."""
        return self._choose(self.moves())

    def _choose(self, listed: list[int]) -> int:
        if len(listed) == 1:
            return listed[0]
        bot = self.packed.bots[self._match["bot_at"][self.state["seat"]]]
        return self._call(play.choose, self._match, self._rules, bot)

    def apply(self, move: int) -> None:
        self._call(engine.apply_move, self.state, self._rules, move)

    def score(self, seat: int) -> int:
        return self._call(engine.score, self.state, self._rules, seat)

    def redraw(self, key: int, rules: Record | None = None) -> None:
        """Replace all that the seat to move cannot know. `rules` can say how."""
        rules = self.scenario.redrawing_rules if rules is None else rules
        self._call(engine.redraw, self.state, rules, self.state["seat"], np.uint64(key))

    def step(self, move: int, asked: bool) -> Step:
        before = self.state.copy()
        self.apply(move)
        return Step(before, move, self.state.copy(), asked)

    def steps(self) -> Iterator[Step]:
        while not self.state["over"]:
            moves = self.moves()
            yield self.step(self._choose(moves), len(moves) > 1)

    def rank(self, moves: list[int], most: int) -> list[int]:
        """The deciding bot's choice among these, then its choice among the rest, and so on."""
        listed, left, ranked = self._match["moves"], list(moves), list[int]()
        while left and len(ranked) < most:
            listed["count"], listed["list"][: len(left)] = len(left), left
            ranked.append(left.pop(left.index(self._choose(left))))
        return ranked

    def log(self) -> Rows:
        """The game's rows as it stands, without picks, and without its turns by seat."""
        game, players = self.scenario.game, self.scenario.players
        rows = Rows(
            np.zeros(1, game.logs.game_row),
            np.zeros(players, game.logs.seat_row),
            np.empty(0, PICK_ROW),
        )
        self._call(play.log_result, self._match, self._rules, rows, 0)
        return rows
