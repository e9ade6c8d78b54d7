"""Where the VP come from."""

import pandas as pd

from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.findings.descriptions import Scoring, scoring
from evenhand.reports.common.numbers import signed
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.render import charts
from evenhand.reports.render.charts import heat_chart
from evenhand.reports.render.document import Chart, Section, TextTable
from evenhand.sim.base.names import label, listed, plain
from evenhand.sim.game import GameSpec
from evenhand.sim.game.logs import POINTS

_LARGEST_NAMED = 3
# A gap smaller than this part of the largest is not printed.
_FAINTEST = 0.1


def _answer(game: GameSpec, players: int, found: Scoring) -> str:
    def amounts(values: "pd.Series[float]") -> str:
        return listed(
            [f"“{game.logs.sources[str(name)]}” ({vp:.1f})" for name, vp in values.items()]
        )

    said = (
        f"At {players} players the average score is {found.total:.1f} VP, and a winner's "
        f"{found.winners_total:.1f}."
    )
    if len(found.sources) > 1 and len(found.gains):
        said += f" Most comes from {amounts(found.gains.head(_LARGEST_NAMED))}."
    if len(found.costs):
        said += f" VP are lost to {amounts(found.costs)}."
    return said


def _by_dealt(study: StudyInfo, table: pd.DataFrame, found: Scoring) -> tuple[Chart, TextTable]:
    game, names = study.game, list(found.sources.index)
    gaps = found.gaps.rename(index=label, columns=dict(game.logs.sources))
    depth = gaps / max([1, *gaps.abs().to_numpy().flat])
    text = gaps.map(signed).where(depth.abs() >= _FAINTEST, "")
    note = (
        f"VP more than the average player's, at {study.main_players} players. Small gaps are blank."
    )
    chart = heat_chart(f"Where each {plain(game.rules.dealt)} gains and loses", depth, text, note)
    columns = [*(POINTS + name for name in names), "score"]
    rows = [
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


def sections(study: StudyInfo, findings: BalanceFindings) -> list[Section]:
    game, players = study.game, study.main_players
    found = scoring(findings.tables, players)
    bars = found.sources.rename(index=dict(game.logs.sources))
    bars = bars.set_axis(["Average player", "Winner"], axis=1)
    drawn = [Chart(f"By source, at {players} players", lambda: charts.bars(bars, "VP"), True)]
    figures = []
    if game.rules.dealt:
        chart, table = _by_dealt(study, findings.tables["dealt_points"], found)
        drawn.append(chart)
        figures.append(table)
    text = [_answer(game, players, found)]
    return [Section("Where the VP come from", text, drawn if len(bars) else [], figures)]
