"""Fit a script's weights on a study's workers."""

from evenhand.sim.base.errors import InputError
from evenhand.sim.bots import fitting
from evenhand.sim.bots.loading import STANDARD
from evenhand.sim.scenario import Scenario
from evenhand.studies.shared.workbench import Workbench, work_in


def check_trainable(scenario: Scenario) -> None:
    bot = scenario.bots[0]
    if not scenario.game.scripts:
        raise InputError(f"{scenario.game.title} has no script to train; try `bots learn`")
    if len(scenario.bots) > 1 or bot.script is None or bot.budget:
        raise InputError(
            f"training takes one scripted bot, such as {STANDARD}; not {scenario.bots_label}"
        )
    if not any(weight.step for weight in scenario.game.scripts[bot.script].values()):
        raise InputError(f"{bot.name} has no weights that training can move")


def trained_weights(bench: Workbench, scenario: Scenario, games: int) -> dict[str, float]:
    def advance(count: int) -> None:
        bench.meter.advance(work_in(scenario, count))

    return fitting.train(scenario, games, bench.in_order, advance)
