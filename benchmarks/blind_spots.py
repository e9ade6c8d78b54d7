"""Where does `standard` give away most? Roll out every option of its two-player games.

Half of the rollouts choose the best move and the other half value it, so that luck is not counted
as a loss. The worst decisions are then described, to show what the script fails to see.
Arguments: games, and a rules file.
"""

import sys
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from evenhand.sim.core.records import Batch, Bots, Ints1D, Match, Reals2D, Rules
from evenhand.sim.core.rng import subkey
from evenhand.sim.core.search import imagine, rollout
from evenhand.sim.driver import kernels
from evenhand.sim.driver.playing import Stepper
from evenhand.sim.driver.units import ENGINE, SEARCH
from evenhand.sim.game.text import Step
from evenhand.sim.games.architects.rules.constants import Phase
from evenhand.sim.jit import compiled
from evenhand.sim.jit.loader import Unit
from evenhand.sim.rules.ruleset import load_rules
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.study import options

ROLLOUTS = 1500
WORST_TOLD = 10


class Decision(NamedTuple):
    game: int
    turn: int
    phase: str
    nearest_lacks: int
    loss: float
    better: str


@compiled
def appraise(
    match: Match, rules: Rules, bots: Bots, batch: Batch, tried: Ints1D, table: Reals2D
) -> None:
    for world in range(table.shape[1]):
        imagine(
            match, rules, subkey(subkey(subkey(batch.seed, batch.first), match.decisions), world)
        )
        for index in range(len(tried)):
            table[index, world] = rollout(match, rules, bots[0], tried[index])


APPRAISING = Unit("appraising", (appraise,), (ENGINE, SEARCH))


def _told(scenario: Scenario, stepper: Stepper, move: int) -> str:
    before = stepper.state.copy()
    stepper.apply(move)
    step = Step(before, move, stepper.state.copy(), asked=True)
    stepper.packed.match["state"] = before
    lines = scenario.game.text.narrate(scenario.rules.model, scenario.players, [step], None)
    return "\n".join(line for turn, line in lines if turn)


def decisions(scenario: Scenario, game: int) -> Iterator[Decision]:
    stepper = Stepper(scenario, game)
    state = stepper.state
    while not state["over"]:
        moves, played = stepper.moves(), stepper.decide()
        if len(moves) > 1:
            rewards = np.zeros((len(moves), ROLLOUTS))
            arguments = *stepper.packed, np.array(moves), rewards
            kernels.call(scenario, stepper.packed, appraise, *arguments, unit=APPRAISING)
            choosing, valuing = rewards[:, ::2].mean(axis=1), rewards[:, 1::2].mean(axis=1)
            best = int(choosing.argmax())
            loss = valuing[best] - valuing[moves.index(played)]
            texts = [_told(scenario, stepper, move) for move in (played, moves[best])]
            lacks = int(state["seats"]["lacking"][: scenario.players].min())
            better = "\nBetter:\n".join(texts)
            yield Decision(
                game, int(state["turn"]), Phase(state["phase"]).name, lacks, loss, better
            )
        stepper.apply(played)


def main(count: str = "40", file: str | None = None) -> None:
    games, rules = int(count), load_rules("architects", file)
    (scenario,) = options.scenarios(rules, [2], "standard", None, 1)
    table = pd.DataFrame(row for game in range(games) for row in decisions(scenario, game))
    stretch = pd.cut(table["nearest_lacks"], [-1, 2, 5, 8, 99], labels=["0-2", "3-5", "6-8", "9+"])
    losses = table.groupby(["phase", stretch], observed=True)["loss"].sum().unstack()
    print("Reward lost by a player in a game, by decision and by what the nearest wonder lacks")
    print((losses / games / scenario.players).round(3).to_string(na_rep=""))
    for row in table.nlargest(WORST_TOLD, "loss").to_dict("records"):
        print(f"\nGame {row['game']}, losing {row['loss']:.2f}:\n{row['better']}")


if __name__ == "__main__":
    main(*sys.argv[1:])
