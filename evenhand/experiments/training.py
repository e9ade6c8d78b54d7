"""Fit a script's weights on a study's workers."""

from dataclasses import replace

from evenhand.analysis.stats.sums import Sums
from evenhand.analysis.tables.bots import beats_fair_share, strongest
from evenhand.execution.executor import Workbench, work_in
from evenhand.experiments.matches import alone, play_match
from evenhand.sim.base.errors import InputError
from evenhand.sim.scenarios.bots import STANDARD
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.sim.training import spsa as fitting

Weights = dict[str, float]

_CHOOSING_SEED, _CONFIRMING_SEED = 2, 3


def check_trainable(scenario: Scenario) -> None:
    bot = scenario.bots[0]
    if not scenario.game.bots.scripts:
        raise InputError(f"{scenario.game.title} has no script to train; try `bots learn`")
    if len(scenario.bots) > 1 or bot.script is None or bot.budget:
        raise InputError(
            f"training takes one scripted bot, such as {STANDARD}; not {scenario.bots_label}"
        )
    if not any(weight.step for weight in scenario.game.bots.scripts[bot.script].values()):
        raise InputError(f"{bot.name} has no weights that training can move")


def trial_games(scenario: Scenario, games: int) -> int:
    """For trying a bot that was trained on so many `games`."""
    return min(games, scenario.game.scale.usual_games // 2)


def _trial(
    bench: Workbench, table: Scenario, weights: Weights, games: int
) -> tuple[Scenario, Sums]:
    """A match of the table's bot with these weights, alone among itself as it is."""
    (start,) = table.bots
    bot = replace(start, name=f"{start.name}, trained", weights=weights, players={})
    match = alone(table, bot, start)
    bench.meter.total += work_in(match, games)
    return match, bench.sums(play_match, match, games)


def trained_weights(bench: Workbench, scenario: Scenario, games: int) -> Weights:
    """The best that training finds, if fresh games confirm that they are better; else its own."""

    def advance(count: int) -> None:
        bench.meter.advance(work_in(scenario, count))

    candidates = fitting.train(scenario, games, bench.in_order, advance)
    count, choosing = trial_games(scenario, games), scenario.on_fresh_seed(_CHOOSING_SEED)
    best = candidates[strongest([[_trial(bench, choosing, own, count)] for own in candidates])]
    confirming = scenario.on_fresh_seed(_CONFIRMING_SEED)
    is_better = beats_fair_share(*_trial(bench, confirming, best, count))
    return best if is_better else scenario.bots[0].weights_at(scenario.players)
