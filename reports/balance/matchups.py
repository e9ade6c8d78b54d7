"""Match-ups and neighbours."""

import pandas as pd

from evenhand.analysis.matchups import ANYWHERE, LEFT, RIGHT
from evenhand.reports.render import charts
from evenhand.reports.render.document import Cell, Chart, Section, TextTable
from evenhand.reports.setting import Setting
from evenhand.reports.words import percent, phrase, points, records
from evenhand.sim.base.names import label, plain

_PLACES = {ANYWHERE: "at the table", LEFT: "on its left", RIGHT: "on its right"}
# The deepest shade, in tolerances.
_FULL_SHADE = 2
_MOST_WITH_DECIMALS = 8


def _square(rows: pd.DataFrame, values: str) -> pd.DataFrame:
    order = list(dict.fromkeys([*rows["dealt"], *rows["rival"]]))
    square = rows.pivot(index="dealt", columns="rival", values=values)
    return square.reindex(index=order, columns=order).rename(index=label, columns=label)


def _chart(setting: Setting, place: str, rows: pd.DataFrame) -> Chart:
    full = _FULL_SHADE * setting.tolerance / setting.main_players
    digits = int(rows["dealt"].nunique() <= _MOST_WITH_DECIMALS)
    text = [points(edge, digits) for edge in rows["edge"]]
    rows = rows.assign(depth=(rows["edge"] / full).where(rows["clear"]), text=text)
    return Chart(
        f"With each rival {_PLACES[place]}",
        lambda: charts.heat_map(_square(rows, "depth"), _square(rows, "text")),
        wide=True,
    )


def _table(setting: Setting, place: str, rows: pd.DataFrame) -> TextTable:
    square = _square(rows, "estimate")
    cells: list[list[str | Cell]] = [
        [str(name), *("" if pd.isna(share) else percent(share) for share in own)]
        for name, own in square.iterrows()
    ]
    return TextTable(f"Win share with each rival {_PLACES[place]}", ["", *square.columns], cells)


def sections(setting: Setting, table: pd.DataFrame) -> list[Section]:
    players, dealt = setting.main_players, setting.game.dealt
    rows = table[(table["players"] == players) & ((table["place"] == ANYWHERE) | (players > 2))]
    places = {str(place): own for place, own in rows.groupby("place", sort=False)}
    clear = {place: own[own["clear"]] for place, own in places.items() if own["clear"].any()}
    largest = [max(records(own), key=lambda row: abs(row.edge)) for own in clear.values()]
    cases = [
        f"{phrase(setting.game, row.dealt)} {'gains' if row.edge > 0 else 'loses'} "
        f"{100 * abs(row.edge):.1f} points with {phrase(setting.game, row.rival)} "
        f"{_PLACES[row.place]}"
        for row in largest
    ]
    text = [
        f"The largest effects at {players} players: {'; '.join(cases)}.",
        f"Each row is a {plain(dealt)}, each column a rival, and each cell the points that the "
        "rival adds to the row's usual win share. Only differences too large to be luck are "
        "shaded. The left neighbour plays next, and the right one just before.",
    ]
    if not cases:
        text = [
            f"At {players} players, no {plain(dealt)} does clearly better or worse for having a "
            "certain rival at the table, or beside it."
        ]
    drawn = [_chart(setting, place, places[place]) for place in clear]
    text_tables = [_table(setting, place, places[place]) for place in clear]
    return [Section("Match-ups and neighbours", text, drawn, text_tables)]
