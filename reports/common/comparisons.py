"""Win shares under several sets of rules, a column or a panel for each."""

from collections.abc import Mapping

import pandas as pd

from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import records
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.win_shares import DOTS_KEY, LEGEND, MARKS
from evenhand.reports.common.wording import subject_name
from evenhand.reports.render import charts
from evenhand.reports.render.charts import WIDE, Dots
from evenhand.reports.render.document import Cell, Chart, TextTable

# By its heading, the rows of one table size. Each has a `name`.
Columns = Mapping[str, pd.DataFrame]


def with_names(table: pd.DataFrame, subject: Kind) -> pd.DataFrame:
    return table.assign(name=[subject_name(subject, value) for value in table[subject]])


def _names(columns: Columns) -> list[str]:
    """Whatever is dealt, and then the seats."""
    rows = pd.concat(columns.values())
    return list(dict.fromkeys(rows.sort_values("seat", na_position="first", kind="stable")["name"]))


def share_table(title: str, columns: Columns) -> TextTable:
    cells = [
        {r.name: Cell(f"{100 * r.estimate:.1f}{MARKS[r.verdict]}", r.verdict) for r in records(own)}
        for own in columns.values()
    ]
    rows: list[list[str | Cell]] = [[n, *(c.get(n, "") for c in cells)] for n in _names(columns)]
    return TextTable(title, ["", *columns], rows, LEGEND)


def share_chart(setting: StudyInfo, players: int, columns: Columns) -> Chart:
    names, band = _names(columns), setting.fair_band(players)
    panels = [
        Dots(
            own.drop_duplicates("name")
            .set_index("name")
            .reindex(names)
            .fillna({"verdict": "undecided"}),
            title,
            1 / players,
            band,
        )
        for title, own in columns.items()
    ]
    return Chart(
        f"Games won at {players} players, in %",
        lambda: charts.dots(names, *panels, width=WIDE, share_x=len(panels)),
        wide=True,
        note=DOTS_KEY,
    )
