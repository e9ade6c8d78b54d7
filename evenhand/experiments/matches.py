"""Matches between bots."""

from dataclasses import replace

from evenhand.analysis.stats.sums import Sums
from evenhand.analysis.tables.bots import ladder_sums
from evenhand.sim.driver.playing import play_games
from evenhand.sim.runs.logs import seat_log
from evenhand.sim.scenarios.bots import Bot
from evenhand.sim.scenarios.scenario import Scenario


def play_match(scenario: Scenario, games: range) -> Sums:
    return ladder_sums(scenario.game, seat_log(scenario, games, play_games(scenario, games)))


def alone(base: Scenario, bot: Bot, against: Bot) -> Scenario:
    return replace(base, bots=[bot, *[against] * (base.players - 1)])
