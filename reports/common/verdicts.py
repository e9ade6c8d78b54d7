"""Verdicts in tables and charts: their marks, and several sets of them side by side."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace

import pandas as pd

from evenhand.analysis.findings.answer import Levels
from evenhand.analysis.stats.intervals import FAIR, Estimate
from evenhand.analysis.subjects import Kind, seated
from evenhand.analysis.tables import AnyTables, records
from evenhand.reports.common.numbers import in_vp, percent, share_interval
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.wording import subject_name
from evenhand.reports.render.charts import Dots, dot_chart
from evenhand.reports.render.document import Cell, Chart, Column, Row, TextTable
from evenhand.sim.base.names import label, plain
from evenhand.sim.game import GameSpec

_MARKS = {"strong": "▲", "weak": "▼", "undecided": "?", "fair": ""}
# No-break spaces keep each mark with its words.
_OFF_KEY = "▲\xa0too\xa0strong, ▼\xa0too\xa0weak"
LEGEND = f"{_OFF_KEY}, ?\xa0undecided; no mark is fair."
MARKS_KEY = f"{_OFF_KEY}, ●\xa0fair, ○\xa0undecided."
DOTS_KEY = f"The band is fair, and each line is the interval that decides. {MARKS_KEY}"
PICK_BAND = "half to one and a half times the worth of the median one"

# Tables that are shown side by side, keyed by their headings.
Sides = Mapping[str, pd.DataFrame]


def marked(value: float, verdict: object, digits: int = 1) -> Cell:
    """A figure with its verdict's mark, such as "4.5▲"."""
    if math.isnan(value):
        return Cell("")
    return Cell(f"{value:z.{digits}f}{_MARKS[str(verdict)]}", str(verdict))


def at_both_levels(levels: Levels, scale: int, digits: int = 1) -> Cell:
    """The figure of everyday play, and beside it that of strong play if other bots gave it."""
    everyday, *strong = (
        marked(scale * each.size.value, each.verdict, digits)
        for each in {each.bots: each for each in levels.findings}.values()
    )
    return replace(everyday, beside=strong[0]) if strong else everyday


def players_column(table: pd.DataFrame) -> Column:
    return "Players", map(str, table["players"])


def verdict_column(table: pd.DataFrame) -> Column:
    return "Verdict", [Cell(verdict, verdict) for verdict in table["verdict"]]


def share_columns(table: pd.DataFrame, title: str = "Wins") -> list[Column]:
    """A win share, its interval, and its edge in VP if it was priced."""
    columns: list[Column] = [
        (title, map(percent, table["estimate"])),
        ("95% interval", map(share_interval, records(table))),
    ]
    if "vp" in table:
        columns.append(("In VP", [in_vp(Estimate.in_vp(row)) for row in records(table)]))
    return columns


def with_names(table: pd.DataFrame, kind: Kind) -> pd.DataFrame:
    return table.assign(name=[subject_name(kind, value) for value in table[kind]])


def named_rows(tables: AnyTables) -> pd.DataFrame:
    """The rows of dealt items and then of seats, each with a `name`."""
    return pd.concat([with_names(tables[kind.table], kind) for kind in seated(tables)])


def sides_by(table: pd.DataFrame, column: str) -> Sides:
    return {str(value): rows for value, rows in table.groupby(column, sort=False)}


def marked_rows(names: Iterable[str], sides: Sides, key: str, scale: int) -> list[Row]:
    """For each name in the column `key`, its estimate and verdict on each side that has it."""
    cells = [
        {getattr(row, key): marked(scale * row.estimate, row.verdict) for row in records(own)}
        for own in sides.values()
    ]
    return [[name, *(side.get(name, "") for side in cells)] for name in names]


def _names(sides: Sides) -> list[str]:
    """The names of the dealt items, and then of the seats."""
    rows = pd.concat(sides.values())
    return list(rows.sort_values("seat", na_position="first", kind="stable")["name"].unique())


def share_table(title: str, sides: Sides) -> TextTable:
    """Win shares side by side. Each side has the `named_rows` of one table size."""
    return TextTable(title, ["", *sides], marked_rows(_names(sides), sides, "name", 100), LEGEND)


def share_chart(study: StudyInfo, players: int, sides: Sides) -> Chart:
    names, panels = _names(sides), []
    for title, own in sides.items():
        rows = own.drop_duplicates("name").set_index("name").reindex(names)
        rows = rows.fillna({"verdict": "undecided"})
        panels.append(Dots(rows, title, 1 / players, study.fair_band(players)))
    caption = f"Games won at {players} players, in %"
    return dot_chart(caption, names, *panels, wide=True, share_x=len(panels), note=DOTS_KEY)


def worth_table(game: GameSpec, title: str, sides: Sides) -> TextTable:
    """The picks' worth side by side, best first. Each side has the verdicts of one table size."""
    order = pd.concat(sides.values()).groupby("picked")["estimate"].mean().sort_values()
    rows = marked_rows(order.index[::-1], sides, "picked", 1)
    rows = [[label(str(item)), *cells] for item, *cells in rows]
    medians = (marked(own["median_vp"].iloc[0], FAIR) if len(own) else "" for own in sides.values())
    note = f"{LEGEND} A fair {plain(game.rules.picked)} has {PICK_BAND}."
    header = [label(game.rules.picked), *sides]
    return TextTable(title, header, [*rows, ["Median", *medians]], note, footers=1)
