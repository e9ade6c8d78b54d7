"""Play a range of a scenario's games: all at once into rows, or one game move by move."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.core import play, stepping
from evenhand.sim.core.jit import Record
from evenhand.sim.core.network import choosing
from evenhand.sim.core.records import PICK_ROW
from evenhand.sim.driver import kernels
from evenhand.sim.game import Step
from evenhand.sim.scenario import Packed, Scenario


class Rows(NamedTuple):
    """What the engine logs, as record arrays. `seats` has a row for each seat of each game."""

    games: NDArray[Any]
    seats: NDArray[Any]
    picks: NDArray[Any]


def play_games(scenario: Scenario, games: range, packed: Packed | None = None) -> Rows:
    game, count = scenario.game, len(games)
    rows = Rows(
        np.zeros(count, game.game_row),
        np.zeros(count * scenario.players, game.seat_row),
        # With a spare row, for a pick that is passed.
        np.empty(count * game.most_picks(scenario.rules.model) + 1, PICK_ROW),
    )
    picks = kernels.play(game, play.play_batch, packed or scenario.pack(games), tuple(rows))
    return rows._replace(picks=rows.picks[:picks])


class Advice(NamedTuple):
    moves: list[int]
    # For each move: the higher, the better.
    logits: NDArray[np.float64]
    # Each seat's chance to win, as that seat sees the game.
    chances: NDArray[np.float64]


class Stepper:
    """One game, driven from Python through the same functions as batch play."""

    def __init__(self, scenario: Scenario, number: int) -> None:
        self._game = scenario.game
        self.packed = scenario.pack(range(number, number + 1))
        self.state: Record = self.packed.match["state"]
        self.begin(number)

    def _do(self, command: stepping.Command, argument: int = 0) -> int:
        return int(kernels.play(self._game, stepping.step, self.packed, command.value, argument))

    def begin(self, number: int) -> None:
        self._do(stepping.Command.BEGIN, number)

    def moves(self) -> list[int]:
        count = self._do(stepping.Command.LIST)
        return [int(move) for move in self.packed.match["moves"]["list"][:count]]

    def decide(self) -> int:
        """The move of the bot whose decision it is. Chance in the bot moves on."""
        return self._do(stepping.Command.DECIDE)

    def apply(self, move: int) -> None:
        self._do(stepping.Command.APPLY, move)

    def score(self, seat: int) -> int:
        return self._do(stepping.Command.SCORE, seat)

    def redraw(self, key: int) -> None:
        """Replace all that the seat to move cannot know."""
        self._do(stepping.Command.REDRAW, key)

    def consult(self, adviser: NDArray[Any] | None = None) -> "Advice":
        """What a packed learned bot makes of the open decision; by default the table's first."""
        match, rules, bots, batch = self.packed
        moves = [] if self.state["over"] else self.moves()
        advice = Advice(moves, np.zeros(len(moves)), np.zeros(rules["players"]))
        asked = match.base, rules.base, bots if adviser is None else adviser, batch.base
        kernels.call(self._game, choosing.consult, *asked, advice.logits, advice.chances)
        return advice

    def steps(self) -> Iterator[Step]:
        while not self.state["over"]:
            asked, move = len(self.moves()) > 1, self.decide()
            before = self.state.copy()
            self.apply(move)
            yield Step(before, move, self.state.copy(), asked)
