"""Where the VP come from."""

import pandas as pd

from evenhand.analysis.findings.descriptions import Scoring, scoring
from evenhand.analysis.tables import AnyTables
from evenhand.reports.render import charts
from evenhand.reports.render.document import Cell, Chart, Section, TextTable
from evenhand.reports.setting import Setting
from evenhand.reports.words import signed
from evenhand.sim.base.names import label, listed, plain
from evenhand.sim.game import Game
from evenhand.sim.runs.logs import POINTS

_LARGEST_NAMED = 3
# A gap smaller than this part of the largest is not printed.
_FAINTEST = 0.1


def _answer(game: Game, players: int, found: Scoring) -> str:
    def amounts(values: "pd.Series[float]") -> str:
        return listed([f"“{game.sources[str(name)]}” ({vp:.1f})" for name, vp in values.items()])

    return (
        f"At {players} players the average score is {found.total:.1f} VP, and a winner's "
        f"{found.winners_total:.1f}."
        + f" Most comes from {amounts(found.gains.head(_LARGEST_NAMED))}." * bool(len(found.gains))
        + f" VP are lost to {amounts(found.costs)}." * bool(len(found.costs))
    )


def section(setting: Setting, tables: AnyTables) -> Section:
    game, players = setting.game, setting.main_players
    found = scoring(tables, players)
    sources = {name: game.sources[name] for name in found.sources.index}
    every = tables["dealt_points"].rename(
        columns={POINTS + name: text for name, text in sources.items()}
    )
    parts, usual = list(sources.values()), found.sources.rename(index=sources)
    gaps = found.gaps.rename(index=label, columns=sources)
    depth = gaps / max([1, *gaps.abs().to_numpy().flat])
    text = gaps.map(signed).where(depth.abs() >= _FAINTEST, "")
    bars = usual[["estimate", "winners"]].set_axis(["Average player", "Winner"], axis=1)
    drawn = [
        Chart(f"By source, at {players} players", lambda: charts.bars(bars, "VP"), True),
        Chart(
            f"Where each {plain(game.dealt)} gains and loses",
            lambda: charts.heat_map(depth, text),
            True,
            f"VP more than the average player's, at {players} players. Small gaps are blank.",
        ),
    ]
    rows: list[list[str | Cell]] = [
        [str(row["players"]), label(row["dealt"]), *(f"{row[p]:.1f}" for p in [*parts, "score"])]
        for _, row in every.iterrows()
    ]
    return Section(
        "Where the VP come from",
        [_answer(game, players, found)],
        drawn if sources else [],
        [TextTable("Average VP", ["Players", label(game.dealt), *parts, "Total"], rows, labels=2)],
    )
