"""Ask a learned bot about positions that any bots, or people, have reached."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.core.network import advice
from evenhand.sim.driver import kernels
from evenhand.sim.driver.playing import Stepper
from evenhand.sim.jit import Record
from evenhand.sim.scenarios.bots import Bot
from evenhand.sim.scenarios.scenario import Scenario

Numbers = NDArray[np.float64]

# Of a longer game, only so many rounds are followed.
MOST_ROUNDS = 200
# The redrawn worlds in which moves are weighed, in a game of cost 1.
_WORLDS, _FEWEST_WORLDS = 400, 100


class Advice(NamedTuple):
    moves: list[int]
    # For each move: the higher, the better.
    logits: Numbers
    # Each seat's chance to win as that seat sees the game, so they need not add up to 1.
    chances: Numbers

    @property
    def ranking(self) -> list[int]:
        return [self.moves[index] for index in np.argsort(-self.logits, kind="stable")]


class Adviser:
    def __init__(self, scenario: Scenario, bot: Bot) -> None:
        self.name, self._scenario = bot.name.partition(":")[0], scenario
        plain = replace(bot, budget=0, slip=0.0, restrictions=[])
        self._stepper = Stepper(replace(scenario, bots=[plain]), 0)
        self._streams = self._stepper.packed.match["streams"].copy()

    def _sit_at(self, state: Record) -> None:
        """With the same luck each time, so that asking twice gives one answer."""
        match = self._stepper.packed.match
        match["state"], match["streams"] = state, self._streams

    def consult(self, state: Record) -> Advice:
        self._sit_at(state)
        moves = [] if state["over"] else self._stepper.moves()
        found = Advice(moves, np.zeros(len(moves)), np.zeros(self._scenario.players))
        kernels.play(self._scenario, advice.consult, self._stepper.packed, *found[1:])
        return found

    def weigh(self, state: Record, moves: list[int]) -> Numbers:
        """The mover's chance to win after each move, with a row for each redrawn world."""
        game = self._scenario.game
        chances = np.zeros((max(_FEWEST_WORLDS, round(_WORLDS / game.scale.cost**0.5)), len(moves)))
        self._sit_at(state)
        packed = self._stepper.packed._replace(rules=self._scenario.redrawing_rules)
        kernels.play(self._scenario, advice.weigh_moves, packed, np.array(moves), chances)
        return chances


def follow_games(scenario: Scenario, games: range) -> Numbers:
    """Among one learned bot: chances by game, round and seat, and NaN once a game is over.

    The last round holds the shares of the win.
    """
    chances = np.full((len(games), MOST_ROUNDS + 1, scenario.players), np.nan)
    kernels.play(scenario, advice.follow_games, scenario.pack(games), chances)
    return chances
