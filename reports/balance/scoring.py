"""Where the VP come from."""

import pandas as pd

from evenhand.analysis.findings.descriptions import Scoring, scoring
from evenhand.analysis.tables import AnyTables
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.wording import signed
from evenhand.reports.render import charts
from evenhand.reports.render.document import Cell, Chart, Section, TextTable
from evenhand.sim.base.names import label, listed, plain
from evenhand.sim.game import GameSpec
from evenhand.sim.runs.logs import POINTS

_LARGEST_NAMED = 3
# A gap smaller than this part of the largest is not printed.
_FAINTEST = 0.1


def _answer(game: GameSpec, players: int, found: Scoring) -> str:
    def amounts(values: "pd.Series[float]") -> str:
        return listed(
            [f"“{game.logs.sources[str(name)]}” ({vp:.1f})" for name, vp in values.items()]
        )

    return (
        f"At {players} players the average score is {found.total:.1f} VP, and a winner's "
        f"{found.winners_total:.1f}."
        + f" Most comes from {amounts(found.gains.head(_LARGEST_NAMED))}."
        * (len(found.sources) > 1 and len(found.gains) > 0)
        + f" VP are lost to {amounts(found.costs)}." * bool(len(found.costs))
    )


def _by_dealt(setting: StudyInfo, table: pd.DataFrame, found: Scoring) -> tuple[Chart, TextTable]:
    game, names = setting.game, list(found.sources.index)
    gaps = found.gaps.rename(index=label, columns=dict(game.logs.sources))
    depth = gaps / max([1, *gaps.abs().to_numpy().flat])
    text = gaps.map(signed).where(depth.abs() >= _FAINTEST, "")
    chart = Chart(
        f"Where each {plain(game.rules.dealt)} gains and loses",
        lambda: charts.heat_map(depth, text),
        True,
        f"VP more than the average player's, at {setting.main_players} players. Small gaps are "
        "blank.",
    )
    columns = [*(POINTS + name for name in names), "score"]
    rows: list[list[str | Cell]] = [
        [str(row["players"]), label(row["dealt"]), *(f"{row[each]:.1f}" for each in columns)]
        for _, row in table.iterrows()
    ]
    header = [
        "Players",
        label(game.rules.dealt),
        *(game.logs.sources[name] for name in names),
        "Total",
    ]
    return chart, TextTable("Average VP", header, rows, labels=2)


def section(setting: StudyInfo, tables: AnyTables) -> Section:
    game, players = setting.game, setting.main_players
    found = scoring(tables, players)
    bars = found.sources.rename(index=dict(game.logs.sources))[["estimate", "winners"]]
    bars = bars.set_axis(["Average player", "Winner"], axis=1)
    drawn = [Chart(f"By source, at {players} players", lambda: charts.bars(bars, "VP"), True)]
    by_dealt = [_by_dealt(setting, tables["dealt_points"], found)] if game.rules.dealt else []
    return Section(
        "Where the VP come from",
        [_answer(game, players, found)],
        (drawn + [chart for chart, _ in by_dealt]) * bool(len(bars)),
        [table for _, table in by_dealt],
    )
