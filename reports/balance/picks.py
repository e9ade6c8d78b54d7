"""What each pick is worth, beside how often it is picked and how its holders fare."""

import pandas as pd

from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.findings.picks import most_picked, pick_rate_table
from evenhand.analysis.findings.worth import grants_at
from evenhand.analysis.tables import where
from evenhand.reports.common.numbers import percent
from evenhand.reports.common.prices import grant_design, grant_extremes, pick_table, price_dots
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.verdicts import players_column, share_columns, sides_by
from evenhand.reports.common.wording import subject_name
from evenhand.reports.render.charts import Dots, dot_chart
from evenhand.reports.render.document import Chart, Section, TextTable
from evenhand.sim.base.names import label, plain, plural


def _holders_table(picked: str, table: pd.DataFrame) -> TextTable:
    columns = [
        players_column(table),
        (label(picked), map(label, table["picked"])),
        ("Picked", map(percent, table["pick_rate"])),
        ("Games taken in", map(percent, table["taken_in"])),
        *share_columns(table, "Holders win"),
    ]
    return TextTable.of("Pick rates and holders' win shares", columns, labels=2)


def _holders_chart(players: int, holders: pd.DataFrame) -> Chart:
    rates = Dots(pick_rate_table(holders), "Picked, %")
    wins = Dots(holders, "Holders win, %", 1 / players)
    caption = f"What the bots did, at {players} players"
    return dot_chart(caption, map(label, holders.index), rates, wins, wide=True)


def _worth_chart(players: int, grants: pd.DataFrame, order: pd.Index) -> Chart:
    panels = []
    for timing, own in sides_by(grants.set_index("picked"), "timing").items():
        if grants["vp"].notna().all():
            panels.append(price_dots(own.reindex(order), f"{timing.capitalize()}, VP"))
        else:
            panels.append(Dots(own.reindex(order), f"{timing.capitalize()}, pp", 0))
    caption = f"What a free one is worth, at {players} players"
    return dot_chart(caption, map(label, order), *panels, wide=True, share_x=len(panels))


def _most_picked(what: str, players: int, holders: pd.DataFrame) -> str:
    most = " or ".join(
        f"{subject_name(*each.subject)} (in {percent(each.size.value)} of the chances to)"
        for each in most_picked(holders.reset_index())
    )
    if most:
        return f"At {players} players the {what} picked most is {most}."
    return f"At {players} players no {what} is clearly picked most."


def sections(study: StudyInfo, findings: BalanceFindings) -> list[Section]:
    picked, players, tables = study.game.rules.picked, study.main_players, findings.tables
    holders = where(tables["picked_holders"], players=players).set_index("picked")
    if holders.empty or not holders["offered"].any():
        return []
    what, figures = plain(picked), [_holders_table(picked, tables["picked_holders"])]
    if (grants := tables.get("picked")) is None:
        holders = holders.sort_values("pick_rate", ascending=False)
        text, drawn = [_most_picked(what, players, holders)], [_holders_chart(players, holders)]
    else:
        timing = grants["timing"].iloc[0]
        first = where(grants, timing=timing).set_index("picked")
        order = first.sort_values("estimate", ascending=False).index
        text = [
            grant_extremes(picked, timing, grants_at(grants, timing)),
            grant_design(study.game, where(tables["vp"], players=players)),
        ]
        drawn = [
            _worth_chart(players, grants, order),
            _holders_chart(players, holders.reindex(order)),
        ]
        figures.insert(0, pick_table(picked, grants))
    text.append(
        f"Picked is how often a {what} is taken when it is in view. That and its holders' win "
        "share only describe: holders spent turns to get it, and chose it to suit their position, "
        f"so even a {what} that did nothing would not sit on the fair line."
    )
    return [Section(label(plural(picked)), text, drawn, figures)]
