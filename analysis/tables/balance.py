"""The tables of a balance report, from one scenario's sums."""

import pandas as pd

from evenhand.analysis.stats.intervals import judge, means, shares
from evenhand.analysis.stats.looks import look_of
from evenhand.analysis.stats.sums import WIN_PARTS, Sums, single_row_moments
from evenhand.analysis.subjects import Kind, seated_in
from evenhand.analysis.tables import Tables, by_subject, label_rows
from evenhand.analysis.tables.matchups import matchup_table
from evenhand.sim.game.logs import POINTS
from evenhand.sim.scenarios.scenario import Scenario


def win_tables(scenario: Scenario, sums: Sums, tolerance: float) -> Tables:
    """The verdicts on dealt items and seats, from `log_sums`."""
    fair, error = 1 / scenario.players, look_of(sums).error
    tables = {}
    for kind in seated_in(scenario.game):
        order = scenario.dealt_items if kind is Kind.DEALT else None
        own = by_subject(sums, kind.table, kind.value, order)
        table = judge(own, WIN_PARTS, fair, tolerance, error=error)
        tables[kind.table] = label_rows(table, scenario, kind.value)
    return tables


def holders_table(scenario: Scenario, sums: Sums, games: int) -> pd.DataFrame:
    items = scenario.picked_items
    holders = shares(by_subject(sums, "holders", "item", items), WIN_PARTS)
    offers = by_subject(sums, "offers", "item", items)
    rates = shares(offers)
    table = holders.reindex(
        [item for item in items if item in holders.index or item in rates.index]
    )
    table["games"] = table["games"].fillna(0).astype(int)
    return table.assign(
        taken_in=table["games"] / games,
        offered=offers["n"].reindex(table.index, fill_value=0).astype(int),
        pick_rate=rates["estimate"],
        pick_rate_low=rates["low"],
        pick_rate_high=rates["high"],
    )


def _counts_as_shares(counts: pd.Series, games: int) -> pd.DataFrame:
    sums = pd.DataFrame(single_row_moments(games, counts, counts))
    return shares(sums).assign(count=counts.astype(int))


def _points_by_dealt(scenario: Scenario, sums: Sums) -> pd.DataFrame:
    totals = by_subject(sums, "points_by_dealt", "dealt", scenario.dealt_items)
    games = totals.pop("games")
    return pd.concat([games.astype(int), totals.div(games, axis=0)], axis=1)


def ending_table(scenario: Scenario, sums: Sums) -> pd.DataFrame:
    endings = by_subject(sums, "endings", "ending")["games"]
    endings = endings.reindex(list(scenario.game.logs.endings), fill_value=0)
    return label_rows(_counts_as_shares(endings, int(endings.sum())), scenario, "ending")


def overview_tables(scenario: Scenario, sums: Sums) -> Tables:
    bots = shares(by_subject(sums, "bots", "bot", scenario.bot_names), WIN_PARTS)
    return {"endings": ending_table(scenario, sums), "bots": label_rows(bots, scenario, "bot")}


def length_means(sums: Sums) -> pd.DataFrame:
    """The mean of each of `length_sums`: the turns and the decisions, and then the game's own."""
    table = means(by_subject(sums, "length", "measure"))
    return table.reindex(list(dict.fromkeys(["turns", "decisions", *table.index])))


def _points(scenario: Scenario, sums: Sums, games: int) -> pd.DataFrame:
    sources = scenario.game.logs.sources
    columns = [*(POINTS + source for source in sources), "score"]
    table = means(by_subject(sums, "points", "source", columns))
    table["winners"] = by_subject(sums, "winners_points", "source")["value"] / WIN_PARTS / games
    return table.set_axis([*sources, "total"])


def report_tables(scenario: Scenario, sums: Sums, tolerance: float) -> Tables:
    """The balance report's tables for one scenario, from `report_sums`."""
    games = int(sums["endings"]["games"].sum())
    length = pd.concat([length_means(sums), means(by_subject(sums, "mean_margin", "measure"))])
    tables = win_tables(scenario, sums, tolerance) | {
        "picked_holders": label_rows(holders_table(scenario, sums, games), scenario, "picked"),
        "points": label_rows(_points(scenario, sums, games), scenario, "source"),
        "length": label_rows(length, scenario, "measure"),
    }
    for name, key in (("turns", "turns"), ("margins", "margin")):
        counts = by_subject(sums, name, key)["games"]
        tables[name] = label_rows(_counts_as_shares(counts, games), scenario, key)
    if scenario.game.rules.dealt:
        matchups = matchup_table(sums, tables["dealt"].set_index("dealt")["estimate"])
        tables["dealt_points"] = label_rows(_points_by_dealt(scenario, sums), scenario, "dealt")
        tables["matchups"] = label_rows(matchups.set_index("dealt"), scenario, "dealt")
    return tables | overview_tables(scenario, sums)
