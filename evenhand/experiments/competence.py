"""Does a study's bot play better than chance? If not, its findings are about aimless play."""

from dataclasses import replace
from functools import partial

from evenhand.analysis.findings.finding import Finding, findings_in
from evenhand.analysis.ladder import strength_table
from evenhand.analysis.nouns import Kind
from evenhand.experiments.matches import alone, play_match
from evenhand.reports.setting import weak_bot_warning
from evenhand.sim.driver.runner import chunk_size, interruptibly
from evenhand.sim.scenarios.bots import RANDOM, Bot, distinct
from evenhand.sim.scenarios.scenario import Scenario

_SEED = 8
# A competent bot shows it on the first. Each look is held to an interval that covers them all.
_LOOKS = (40, 400, 4000)


def _shortfall(table: Scenario, bot: Bot) -> Finding | None:
    """Its last result alone among random bots, unless it clearly beats them."""
    match = alone(table.on_fresh_seed(_SEED), replace(bot, budget=0), RANDOM)
    for games in _LOOKS:
        sums = interruptibly(partial(play_match, match, range(min(games, chunk_size(match)))))
        (found,) = findings_in(strength_table(match, sums, [bot.name]), Kind.BOT)
        if found.size.among(len(_LOOKS)).side_of(1 / table.players) > 0:
            return None
    return found


def weak_bot_warnings(scenarios: list[Scenario]) -> list[str]:
    """At the table size nearest the usual one, if none of its bots clearly beats `random`."""
    table = min(scenarios, key=lambda each: abs(each.players - each.game.usual_players))
    found = [_shortfall(table, bot) for bot in distinct(table.bots) if not bot.is_random]
    return [weak_bot_warning(next(iter(found), None))] if all(found) else []
