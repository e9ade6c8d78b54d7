"""Matches between bots."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from evenhand.analysis.stats.sums import Sums
from evenhand.analysis.tables.bots import ladder_sums, strength_table
from evenhand.execution.batches import Batch
from evenhand.execution.executor import Executor
from evenhand.sim.driver.playing import play_games
from evenhand.sim.runs.logs import seat_log
from evenhand.sim.scenarios.bots import Bot
from evenhand.sim.scenarios.scenario import Scenario


def play_match(scenario: Scenario, games: range) -> Sums:
    return ladder_sums(scenario.game, seat_log(scenario, games, play_games(scenario, games)))


def alone(base: Scenario, bot: Bot, against: Bot) -> Scenario:
    return replace(base, bots=[bot, *[against] * (base.players - 1)])


def match_row(match: Scenario, sums: Sums) -> pd.DataFrame:
    """The first bot's win share `against` the second, from the sums of `play_match`."""
    return strength_table(match, sums, match.bot_names[:1]).assign(against=match.bots[1].name)


def play_matches(executor: Executor, label: str, batches: Sequence[Batch]) -> pd.DataFrame:
    matches = [batch.scenario for batch in batches]
    return pd.concat(map(match_row, matches, executor.play(label, batches)), ignore_index=True)
