"""The tables of a balance report, from one scenario's sums."""

import pandas as pd

from evenhand.analysis.stats.intervals import judge, means, shares
from evenhand.analysis.stats.sums import WIN_PARTS, Sums
from evenhand.analysis.subjects import Kind, seated_in
from evenhand.analysis.tables import Tables, by_subject, label_rows
from evenhand.analysis.tables.matchups import matchup_table
from evenhand.sim.runs.logs import POINTS
from evenhand.sim.scenarios.scenario import Scenario


def win_tables(scenario: Scenario, sums: Sums, tolerance: float) -> Tables:
    fair = 1 / scenario.players
    tables = {}
    for kind in seated_in(scenario.game):
        order = scenario.dealt_items if kind is Kind.DEALT else None
        table = judge(by_subject(sums, kind.table, kind.value, order), WIN_PARTS, fair, tolerance)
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
    sums = pd.DataFrame({"y": counts, "yy": counts, "ny": counts})
    return shares(sums.assign(n=games, nn=games, games=games)).assign(count=counts.astype(int))


def _points_by_dealt(scenario: Scenario, sums: Sums) -> pd.DataFrame:
    totals = by_subject(sums, "points_by_dealt", "dealt", scenario.dealt_items)
    games = totals.pop("games")
    return pd.concat([games.astype(int), totals.div(games, axis=0)], axis=1)


def overview_tables(scenario: Scenario, sums: Sums) -> Tables:
    endings = by_subject(sums, "endings", "ending")["games"]
    endings = endings.reindex(list(scenario.game.logs.endings), fill_value=0)
    bots = shares(by_subject(sums, "bots", "bot", scenario.bot_names), WIN_PARTS)
    return {
        "endings": label_rows(_counts_as_shares(endings, int(endings.sum())), scenario, "ending"),
        "bots": label_rows(bots, scenario, "bot"),
    }


def _points(scenario: Scenario, sums: Sums, games: int) -> pd.DataFrame:
    sources = scenario.game.logs.sources
    columns = [*(POINTS + source for source in sources), "score"]
    table = means(by_subject(sums, "points", "source", columns))
    table["winners"] = by_subject(sums, "winners_points", "source")["value"] / WIN_PARTS / games
    return table.set_axis([*sources, "total"])


def _matchups(scenario: Scenario, sums: Sums, by_dealt: pd.DataFrame) -> pd.DataFrame:
    table = matchup_table(sums, by_dealt.set_index("dealt")["estimate"])
    return label_rows(table.set_index("dealt"), scenario, "dealt")


def report_tables(scenario: Scenario, sums: Sums, tolerance: float) -> Tables:
    games = int(sums["endings"]["games"].sum())
    length = by_subject(sums, "length", "measure").sort_index(ascending=False)
    tables = {
        "picked_holders": (holders_table(scenario, sums, games), "picked"),
        "points": (_points(scenario, sums, games), "source"),
        "length": (
            means(pd.concat([length, by_subject(sums, "mean_margin", "measure")])),
            "measure",
        ),
        "turns": (_counts_as_shares(by_subject(sums, "turns", "turns")["games"], games), "turns"),
        "margins": (
            _counts_as_shares(by_subject(sums, "margins", "margin")["games"], games),
            "margin",
        ),
    }
    wins = win_tables(scenario, sums, tolerance)
    details = {name: label_rows(table, scenario, key) for name, (table, key) in tables.items()}
    if scenario.game.rules.dealt:
        details["dealt_points"] = label_rows(_points_by_dealt(scenario, sums), scenario, "dealt")
        details["matchups"] = _matchups(scenario, sums, wins["dealt"])
    return wins | details | overview_tables(scenario, sums)
