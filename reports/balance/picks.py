"""What each pick is worth, beside how often it is picked and how its holders fare."""

import pandas as pd

from evenhand.analysis.findings.win_shares import most_picked
from evenhand.analysis.findings.worth import grants_at
from evenhand.analysis.tables import AnyTables, records
from evenhand.reports.common.prices import as_prices, grant_design, grant_extremes, pick_table
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.wording import percent, share_interval, subject_name
from evenhand.reports.render import charts
from evenhand.reports.render.charts import WIDE, Dots
from evenhand.reports.render.document import Cell, Chart, Section, TextTable
from evenhand.sim.base.names import label, plain, plural


def _described_table(picked: str, table: pd.DataFrame) -> TextTable:
    rows: list[list[str | Cell]] = [
        [
            str(row.players),
            label(row.picked),
            percent(row.pick_rate),
            percent(row.taken_in),
            percent(row.estimate),
            share_interval(row),
        ]
        for row in records(table)
    ]
    header = ["Players", label(picked), "Picked", "Games taken in", "Holders win", "95% interval"]
    return TextTable("Pick rates and holders' win shares", header, rows, labels=2)


def _chart(caption: str, items: pd.Index, *panels: Dots, share_x: int = 1) -> Chart:
    names = [label(item) for item in items]
    return Chart(caption, lambda: charts.dots(names, *panels, width=WIDE, share_x=share_x), True)


def _worth(timing: str, grants: pd.DataFrame, in_vp: bool) -> Dots:
    if not in_vp:
        return Dots(grants, f"{timing.capitalize()}, pp", 0)
    return Dots(as_prices(grants), f"{timing.capitalize()}, VP", 0, scale=1)


def _described_chart(players: int, holders: pd.DataFrame) -> Chart:
    rates = holders.assign(
        estimate=holders["pick_rate"], low=holders["pick_rate_low"], high=holders["pick_rate_high"]
    )
    panels = Dots(rates, "Picked, %"), Dots(holders, "Holders win, %", 1 / players)
    return _chart(f"What the bots did, at {players} players", holders.index, *panels)


def sections(setting: StudyInfo, tables: AnyTables) -> list[Section]:
    picked, players = setting.game.rules.picked, setting.main_players
    table, what = tables["picked_holders"], plain(picked)
    holders = table[table["players"] == players].set_index("picked")
    holders = holders.sort_values("pick_rate", ascending=False)
    if holders.empty:
        return []
    only_describes = (
        f"Picked is how often a {what} is taken when it is in view. That and its holders' win "
        "share only describe: holders spent turns to get it, and chose it to suit their position, "
        f"so even a {what} that did nothing would not sit on the fair line."
    )
    text_tables, grants = [_described_table(picked, table)], tables.get("picked")
    if grants is None:
        most = " or ".join(
            f"{subject_name(*each.subject)} (in {percent(each.size.value)} of the chances to)"
            for each in most_picked(holders.reset_index())
        )
        answer = (
            f"At {players} players the {what} picked most is {most}."
            if most
            else f"At {players} players no {what} is clearly picked most."
        )
        drawn = [_described_chart(players, holders)]
        return [Section(label(plural(picked)), [answer, only_describes], drawn, text_tables)]
    by_timing = {str(t): own.set_index("picked") for t, own in grants.groupby("timing", sort=False)}
    timing, first = next(iter(by_timing.items()))
    order = first.sort_values("estimate", ascending=False).index
    in_vp = bool(grants["vp"].notna().all())
    panels = [_worth(t, own.reindex(order), in_vp) for t, own in by_timing.items()]
    caption = f"What a free one is worth, at {players} players"
    drawn = [
        _chart(caption, order, *panels, share_x=len(panels)),
        _described_chart(players, holders.reindex(order)),
    ]
    gains_by_vp = tables["vp"][tables["vp"]["players"] == players]
    text = [
        grant_extremes(picked, timing, grants_at(grants, timing)),
        grant_design(setting.game, gains_by_vp),
        only_describes,
    ]
    return [Section(label(plural(picked)), text, drawn, [pick_table(picked, grants), *text_tables])]
