"""Win shares by what is dealt, by seat and by bot."""

import pandas as pd

from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.findings.best_and_worst import ends
from evenhand.analysis.findings.finding import Finding, findings_in
from evenhand.analysis.findings.win_shares import gaps_to_fair
from evenhand.analysis.subjects import Kind, seated
from evenhand.analysis.tables import AnyTables, records, tables_where, where
from evenhand.reports.common.numbers import percent, pp
from evenhand.reports.common.prices import best_and_worst, price_dots
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.verdicts import (
    DOTS_KEY,
    sides_by,
    size_heat_chart,
    with_names,
    worded_share,
)
from evenhand.reports.common.win_shares import bot_tables, detail_table, has_range
from evenhand.reports.common.wording import heading, in_sentence, subject_name
from evenhand.reports.render.charts import Dots, dot_chart
from evenhand.reports.render.document import Chart, Section, TextTable
from evenhand.sim.base.names import label, listed

# The heat maps' deepest shade, in tolerances.
_FULL_SHADE = 3


def wins_chart(study: StudyInfo, caption: str, rows: pd.DataFrame, note: str = "") -> Chart:
    """A dot chart of win shares. The `rows` are of one table size, and each has a `name`."""
    players = rows["players"].iloc[0]
    band = study.fair_band(players) if "verdict" in rows else None
    panel = Dots(rows, "Games won, %", 1 / players, band)
    return dot_chart(caption, rows["name"], panel, note=note)


def at_one_size(tables: AnyTables, prefix: str = "", **values: object) -> pd.DataFrame:
    """The matching rows for a chart: dealt items, strongest first, a blank row, and the seats."""
    own = tables_where(tables, **values)
    seats = with_names(own[f"{prefix}seats"], Kind.SEAT)
    if f"{prefix}dealt" not in own:
        return seats
    dealt = with_names(own[f"{prefix}dealt"], Kind.DEALT).sort_values("estimate", ascending=False)
    return pd.concat([dealt, seats[["players"]].head(1).assign(name=""), seats])


def overview(study: StudyInfo, tables: AnyTables, players: int) -> Chart:
    rows = at_one_size(tables, players=players)
    note = f"{DOTS_KEY} Grey bars span the bots." if has_range(rows) else DOTS_KEY
    return wins_chart(study, f"Who wins at {players} players", rows, note)


def _heat_chart(study: StudyInfo, caption: str, table: pd.DataFrame) -> Chart:
    cells = table.assign(
        depth=(table["estimate"] / table["fair_share"] - 1) / (_FULL_SHADE * study.tolerance),
        text=gaps_to_fair(table)["estimate"].map(pp),
    )
    unit = "Percentage points above or below a fair share"
    return size_heat_chart(caption, cells, cells["name"].unique(), unit)


def _edge_charts(study: StudyInfo, table: pd.DataFrame) -> list[Chart]:
    rows = where(table, players=study.main_players).sort_values("estimate", ascending=False)
    if "vp" not in rows or rows["vp"].isna().any():
        return []
    panel = price_dots(rows[["vp", "vp_low", "vp_high", "verdict"]], "VP")
    caption = f"The head start that each is worth, at {study.main_players} players"
    return [dot_chart(caption, rows["name"], panel, wide=True)]


def _panel_table(study: StudyInfo, kind: Kind, panel: pd.DataFrame) -> TextTable:
    bots = list(panel["bots"].unique())
    rows = []
    for (players, name), own in panel.groupby(["players", kind], sort=False):
        cells = {row.bots: worded_share(row.estimate, row.verdict) for row in records(own)}
        rows.append([str(players), subject_name(kind, name), *(cells.get(b, "") for b in bots)])
    header = ["Players", label(kind.key(study.game)), *bots]
    return TextTable("The same, for each bot", header, rows, labels=2)


def _spread(study: StudyInfo, kind: Kind, table: pd.DataFrame) -> str:
    game, players = study.game, study.main_players

    def name(finding: Finding) -> str:
        return f"{in_sentence(game, finding.subject)} ({percent(finding.size.value)})"

    found = ends(findings_in(where(table, players=players), kind))
    return (
        f"At {players} players {best_and_worst(kind.noun(game), found, name)}. A fair share is "
        f"{percent(1 / players)}, and anything {study.band} counts as fair."
    )


def _how_to_read(table: pd.DataFrame, panel: pd.DataFrame | None) -> str:
    text = (
        f"{DOTS_KEY} The thin line through each mark is its 95% interval, which can be "
        "narrower than the mark."
    )
    if panel is None:
        return text
    if not has_range(table):
        return f"{text} The other bots played too few games to show a range."
    bots = listed(list(panel["bots"].unique()))
    return f"{text} The grey bar spans tables of {bots} bots, leaving out any with too few games."


def _charts(study: StudyInfo, kind: Kind, table: pd.DataFrame, tables: AnyTables) -> list[Chart]:
    drawn = []
    if kind is Kind.DEALT or not study.several_sizes:
        drawn += [wins_chart(study, f"At {n} players", own) for n, own in table.groupby("players")]
    if study.several_sizes:
        drawn.append(_heat_chart(study, f"{heading(study.game, kind)} by player count", table))
    if kind is Kind.DEALT:
        drawn += _edge_charts(study, table)
    elif "reading_seats" in tables:
        chart_of = _heat_chart if study.several_sizes else wins_chart
        for name, own in sides_by(with_names(tables["reading_seats"], kind), "reading").items():
            drawn.append(chart_of(study, f"If {study.readings[name].about}", own))
    return drawn


def _section(study: StudyInfo, kind: Kind, tables: AnyTables) -> Section:
    table, panel = with_names(tables[kind.table], kind), tables.get(f"panel_{kind.table}")
    text, drawn = [_spread(study, kind, table)], _charts(study, kind, table, tables)
    if not all(chart.wide for chart in drawn):
        text.append(_how_to_read(table, panel))
    figures = [detail_table(study, kind, table)]
    if panel is not None:
        figures.append(_panel_table(study, kind, panel))
    return Section(heading(study.game, kind), text, drawn, figures)


def sections(study: StudyInfo, findings: BalanceFindings) -> list[Section]:
    return [_section(study, kind, findings.tables) for kind in seated(findings.tables)]


def bot_sections(study: StudyInfo, findings: BalanceFindings) -> list[Section]:
    return [Section("Bots", text_tables=[table]) for table in bot_tables(findings.tables["bots"])]
