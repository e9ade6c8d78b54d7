"""Have a learned bot evaluate positions that any bots, or people, have reached."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.core.network import evaluation
from evenhand.sim.driver import kernels
from evenhand.sim.driver.playing import Stepper
from evenhand.sim.jit import Record
from evenhand.sim.scenarios.bots import Bot
from evenhand.sim.scenarios.scenario import Scenario

Numbers = NDArray[np.float64]

# Of a longer game, only so many rounds are evaluated.
MOST_ROUNDS = 200
# The redrawn worlds in which moves are evaluated, in a game of cost 1.
_WORLDS, _FEWEST_WORLDS = 400, 100


class Evaluation(NamedTuple):
    moves: list[int]
    # For each move: the higher, the better.
    logits: Numbers
    # Each seat's chance to win as that seat sees the game, so they need not add up to 1.
    chances: Numbers

    @property
    def ranking(self) -> list[int]:
        return [self.moves[index] for index in np.argsort(-self.logits, kind="stable")]


class Evaluator:
    def __init__(self, scenario: Scenario, bot: Bot) -> None:
        self.name, self._scenario = bot.name.partition(":")[0], scenario
        plain = replace(bot, budget=0, slip=0.0, restrictions=[], bans=[])
        self._stepper = Stepper(replace(scenario, bots=[plain]), 0)
        self._streams = self._stepper.packed.match["streams"].copy()

    def _set_position(self, state: Record) -> None:
        """Load a state and reset the random streams, so that asking twice gives one answer."""
        match = self._stepper.packed.match
        match["state"], match["streams"] = state, self._streams

    def evaluate(self, state: Record) -> Evaluation:
        self._set_position(state)
        moves = [] if state["over"] else self._stepper.moves()
        logits, chances = np.zeros(len(moves)), np.zeros(self._scenario.players)
        packed = self._stepper.packed
        arguments = packed.match, packed.rules, packed.bots[0], logits, chances
        kernels.call(self._scenario, packed, evaluation.evaluate_position, *arguments)
        return Evaluation(moves, logits, chances)

    def evaluate_moves(self, state: Record, moves: list[int]) -> Numbers:
        """The mover's chance to win after each move, with a row for each redrawn world."""
        self._set_position(state)
        scenario, packed = self._scenario, self._stepper.packed
        worlds = max(_FEWEST_WORLDS, round(_WORLDS / scenario.game.scale.cost**0.5))
        chances = np.zeros((worlds, len(moves)))
        arguments = packed.match, scenario.redrawing_rules, packed.bots[0], np.array(moves), chances
        kernels.call(scenario, packed, evaluation.evaluate_moves, *arguments)
        return chances


def evaluate_games(scenario: Scenario, games: range) -> Numbers:
    """Chances to win by game, round and seat, for one learned bot in all seats; NaN after the end.

    The last round holds the shares of the win.
    """
    chances = np.full((len(games), MOST_ROUNDS + 1, scenario.players), np.nan)
    packed = scenario.pack(games)
    kernels.call(scenario, packed, evaluation.evaluate_games, *packed, chances)
    return chances
