"""The commonest jobs for a batch: play games as they are, and reduce them to sums."""

from evenhand.analysis.stats.sums import Sums
from evenhand.analysis.tables.log_sums import log_sums, report_sums
from evenhand.sim.driver.playing import Rows, play_games
from evenhand.sim.runs.logs import outcome_logs, play_logs, vocabularies
from evenhand.sim.scenarios.scenario import Scenario


def play_for_report(scenario: Scenario, games: range) -> Sums:
    return report_sums(scenario.game, play_logs(scenario, games), vocabularies(scenario))


def win_sums(scenario: Scenario, games: range, rows: Rows) -> Sums:
    return log_sums(scenario.game, outcome_logs(scenario, games, rows), vocabularies(scenario))


def play_for_wins(scenario: Scenario, games: range) -> Sums:
    return win_sums(scenario, games, play_games(scenario, games))
