"""Play a range of a scenario's games: all at once into rows, or one game move by move."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.core import play, stepping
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


def play_games(scenario: Scenario, games: range, packed: Packed | None = None) -> Rows:
    game, count = scenario.game, len(games)
    rows = Rows(
        np.zeros(count, game.logs.game_row),
        np.zeros(count * scenario.players, game.logs.seat_row),
        # With a spare row, for a pick that is passed.
        np.empty(count * game.logs.most_picks(scenario.rules.model) + 1, PICK_ROW),
    )
    picks = kernels.play(scenario, play.play_batch, packed or scenario.pack(games), tuple(rows))
    return rows._replace(picks=rows.picks[:picks])


class Stepper:
    """One game, driven from Python through the same functions as batch play."""

    def __init__(self, scenario: Scenario, number: int) -> None:
        # The scenario keeps alive the networks whose addresses the packed bots hold.
        self.scenario, self._game = scenario, scenario.game
        self.packed = scenario.pack(range(number, number + 1))
        self.state: Record = self.packed.match["state"]
        self._logs = (
            np.zeros(1, self._game.logs.game_row),
            np.zeros(scenario.players, self._game.logs.seat_row),
            np.empty(0, PICK_ROW),
        )
        self.begin(number)

    def _do(self, command: stepping.Command, argument: int = 0) -> int:
        asked = self._logs, command.value, argument
        return int(kernels.play(self.scenario, stepping.step, self.packed, *asked))

    def begin(self, number: int) -> None:
        self._do(stepping.Command.BEGIN, number)

    def moves(self) -> list[int]:
        count = self._do(stepping.Command.LIST)
        return [int(move) for move in self.packed.match["moves"]["list"][:count]]

    def decide(self) -> int:
        """The move of the bot whose decision it is. Chance in the bot moves on."""
        return self._choose(self.moves())

    def _choose(self, listed: list[int]) -> int:
        return listed[0] if len(listed) == 1 else self._do(stepping.Command.CHOOSE)

    def apply(self, move: int) -> None:
        self._do(stepping.Command.APPLY, move)

    def score(self, seat: int) -> int:
        return self._do(stepping.Command.SCORE, seat)

    def redraw(self, key: int, rules: Record | None = None) -> None:
        """Replace all that the seat to move cannot know. `rules` can say how."""
        packed = self.packed._replace(
            rules=self.scenario.redrawing_rules if rules is None else rules
        )
        kernels.play(
            self.scenario, stepping.step, packed, self._logs, stepping.Command.REDRAW.value, key
        )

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
        listed, left, ranked = self.packed.match["moves"], list(moves), list[int]()
        while left and len(ranked) < most:
            listed["count"], listed["list"][: len(left)] = len(left), left
            ranked.append(left.pop(left.index(self._choose(left))))
        return ranked

    def log(self) -> Rows:
        """The game's rows as it stands, without picks, and without its turns by seat."""
        self._do(stepping.Command.LOG)
        return Rows(*(rows.copy() for rows in self._logs))
