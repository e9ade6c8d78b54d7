"""Does a study's bot play better than chance? If not, its findings are about aimless play."""

from dataclasses import replace
from functools import partial

from evenhand.analysis.tables.bots import beats_fair_share, lone_share
from evenhand.experiments.matches import alone, play_match
from evenhand.reports.common.study_info import RANDOM_BOTS_WARNING, weak_bot_warning
from evenhand.sim.driver.runner import chunk_size, interruptibly
from evenhand.sim.scenarios.bots import RANDOM, Bot, distinct
from evenhand.sim.scenarios.scenario import Scenario

# Games at each test; a competent bot passes the first. Intervals allow for the repeated testing.
_LOOKS = (40, 400, 4000)


def _warning(table: Scenario, bot: Bot) -> str:
    """A warning that the bot is weak, or "" if it clearly wins when alone among random bots."""
    match = alone(table.on_fresh_seed("competence"), replace(bot, budget=0), RANDOM)
    for games in sorted({min(look, chunk_size(match)) for look in _LOOKS}):
        sums = interruptibly(partial(play_match, match, range(games)))
        if beats_fair_share(match, sums, len(_LOOKS)):
            return ""
    return weak_bot_warning(bot.name, lone_share(match, sums), table.players)


def weak_bot_warnings(scenarios: list[Scenario]) -> list[str]:
    """A warning if no bot clearly beats `random`, at the table size nearest the usual one."""
    table = min(scenarios, key=lambda each: abs(each.players - each.game.rules.usual_players))
    warnings = [_warning(table, bot) for bot in distinct(table.bots) if not bot.is_random]
    if not warnings:
        return [RANDOM_BOTS_WARNING]
    return warnings[:1] if all(warnings) else []
