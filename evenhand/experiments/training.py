"""Fit a script's weights on a study's workers."""

from dataclasses import replace

from evenhand.analysis.stats.intervals import Estimate
from evenhand.execution.batches import Batch, work_in
from evenhand.execution.executor import Executor
from evenhand.experiments.matches import alone, play_match, play_matches
from evenhand.sim.base.errors import InputError
from evenhand.sim.scenarios.bots import STANDARD
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.sim.training import spsa

Weights = dict[str, float]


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
    """How many games to test a bot on, after training it on `games`."""
    return min(games, scenario.game.scale.usual_games // 2)


def _match(name: str, table: Scenario, weights: Weights, games: int) -> Batch:
    """A match of the table's bot with these weights, alone among copies with its old ones."""
    (start,) = table.bots
    bot = replace(start, name=f"{start.name}, trained", weights=weights, players={})
    return Batch(name, play_match, alone(table, bot, start), trial_games(table, games))


def trained_weights(executor: Executor, scenario: Scenario, games: int) -> Weights:
    """The best weights that training finds, if fresh games confirm them; else the bot's own."""

    def advance(count: int) -> None:
        executor.meter.queued += work_in(scenario, count)
        executor.meter.advance(work_in(scenario, count))

    # The bot's own weights compete on the same deals, and come first, so that a tie keeps them.
    own = scenario.bots[0].weights_at(scenario.players)
    candidates = [own, *spsa.train(scenario, games, executor.run_and_keep, advance)]
    choosing = [_match("choosing", scenario, weights, games) for weights in candidates]
    best = candidates[int(play_matches(executor, "Choosing", choosing)["estimate"].argmax())]
    if best is own:
        return own
    confirmed = play_matches(executor, "Confirming", [_match("confirming", scenario, best, games)])
    is_better = Estimate.of(confirmed.iloc[0]).side_of(1 / scenario.players) > 0
    return best if is_better else own
