"""Win shares by what is dealt and by seat."""

import pandas as pd

from evenhand.analysis.findings.best_and_worst import ends
from evenhand.analysis.findings.finding import Finding, findings_in
from evenhand.analysis.subjects import Kind, seated
from evenhand.analysis.tables import AnyTables, records
from evenhand.reports.common import win_shares as verdict
from evenhand.reports.common.comparisons import with_names
from evenhand.reports.common.prices import as_prices, best_and_worst
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.wording import heading, in_sentence, percent, pp, subject_name
from evenhand.reports.render import charts
from evenhand.reports.render.charts import WIDE, Dots
from evenhand.reports.render.document import Cell, Chart, Section, TextTable
from evenhand.sim.base.names import label, listed

# The heat maps' deepest shade, in tolerances.
_FULL_SHADE = 3


def dots_chart(setting: StudyInfo, caption: str, rows: pd.DataFrame, note: str = "") -> Chart:
    """Rows of one table size, each with a `name`."""
    players = rows["players"].iloc[0]
    band = setting.fair_band(players) if "verdict" in rows else None
    panel = Dots(rows, "Games won, %", 1 / players, band)
    return Chart(caption, lambda: charts.dots(list(rows["name"]), panel), note=note)


def at_one_size(setting: StudyInfo, tables: AnyTables, players: int) -> pd.DataFrame:
    """Dealt items from the strongest down, an empty row, and the seats."""
    *dealt, rows = (with_names(tables[s.table], s) for s in seated(tables))
    gap = pd.DataFrame({"players": [players], "name": ""})
    for own in dealt:
        rows = pd.concat([own.sort_values("estimate", ascending=False), gap, rows])
    return rows[rows["players"] == players]


def overview(setting: StudyInfo, tables: AnyTables, players: int) -> Chart:
    rows = at_one_size(setting, tables, players)
    note = verdict.DOTS_KEY + " Grey bars span the bots." * verdict.has_range(rows)
    return dots_chart(setting, f"Who wins at {players} players", rows, note)


def _heat_map(setting: StudyInfo, caption: str, table: pd.DataFrame) -> Chart:
    cells = table.assign(
        depth=(table["estimate"] / table["fair_share"] - 1) / (_FULL_SHADE * setting.tolerance),
        text=[pp(r.estimate - r.fair_share) + verdict.SIGNS[r.verdict] for r in records(table)],
    )
    depth, text = (
        cells.pivot(index="name", columns="players", values=values).reindex(cells["name"].unique())
        for values in ("depth", "text")
    )
    note = f"Percentage points above or below a fair share. {verdict.OFF_KEY}, ?\xa0undecided."
    return Chart(caption, lambda: charts.heat_map(depth, text, "Players"), True, note)


def _in_vp(setting: StudyInfo, table: pd.DataFrame) -> list[Chart]:
    rows = table[table["players"] == setting.main_players].sort_values("estimate", ascending=False)
    if "vp" not in rows or rows["vp"].isna().any():
        return []
    panel = Dots(as_prices(rows[["vp", "vp_low", "vp_high", "verdict"]]), "VP", 0, scale=1)
    caption = f"The head start that each is worth, at {setting.main_players} players"
    return [Chart(caption, lambda: charts.dots(list(rows["name"]), panel, width=WIDE), True)]


def _panel_table(setting: StudyInfo, subject: Kind, panel: pd.DataFrame) -> TextTable:
    bots = list(panel["bots"].unique())
    rows: list[list[str | Cell]] = []
    for (players, name), own in panel.groupby(["players", subject], sort=False):
        cells = {
            r.bots: Cell(f"{percent(r.estimate)} {r.verdict}", r.verdict) for r in records(own)
        }
        rows.append([str(players), subject_name(subject, name), *(cells.get(b, "") for b in bots)])
    return TextTable(
        "The same, for each bot",
        ["Players", label(subject.key(setting.game)), *bots],
        rows,
        labels=2,
    )


def _spread(setting: StudyInfo, subject: Kind, table: pd.DataFrame) -> str:
    game, players = setting.game, setting.main_players

    def name(finding: Finding) -> str:
        return f"{in_sentence(game, finding.subject)} ({percent(finding.size.value)})"

    found = ends(findings_in(table[table["players"] == players], subject))
    return (
        f"At {players} players {best_and_worst(subject.noun(game), found, name)}. A fair share is "
        f"{percent(1 / players)}, and anything {setting.band} counts as fair."
    )


def _how_to_read(table: pd.DataFrame, panel: pd.DataFrame | None) -> str:
    text = (
        f"{verdict.DOTS_KEY} The thin line through each mark is its 95% interval, which can be "
        "narrower than the mark."
    )
    if panel is None:
        return text
    if not verdict.has_range(table):
        return f"{text} The other bots played too few games to show a range."
    bots = listed(list(panel["bots"].unique()))
    return f"{text} The grey bar spans tables of {bots} bots, leaving out any with too few games."


def _section(setting: StudyInfo, subject: Kind, tables: AnyTables) -> Section:
    table, panel = with_names(tables[subject.table], subject), tables.get(f"panel_{subject.table}")
    several = len(setting.players) > 1
    drawn = [
        _heat_map(setting, f"{heading(setting.game, subject)} by player count", table)
    ] * several
    if subject is Kind.SEAT and "reading_seats" in tables:
        for name, own in with_names(tables["reading_seats"], subject).groupby(
            "reading", sort=False
        ):
            caption = f"If {setting.readings[str(name)].about}"
            drawn.append((_heat_map if several else dots_chart)(setting, caption, own))
    if subject is not Kind.SEAT:
        drawn += _in_vp(setting, table)
    if subject is not Kind.SEAT or not several:
        drawn = [
            dots_chart(setting, f"At {n} players", rows) for n, rows in table.groupby("players")
        ] + drawn
    dotted = any(not chart.wide for chart in drawn)
    return Section(
        heading(setting.game, subject),
        [_spread(setting, subject, table)] + [_how_to_read(table, panel)] * dotted,
        drawn,
        [verdict.detail_table(setting, subject, table)]
        + ([] if panel is None else [_panel_table(setting, subject, panel)]),
    )


def sections(setting: StudyInfo, tables: AnyTables) -> list[Section]:
    return [_section(setting, subject, tables) for subject in seated(tables)]
