"""Where the points come from."""

import pandas as pd

from evenhand.reports.render import charts
from evenhand.reports.render.document import Cell, Chart, Section, TextTable
from evenhand.reports.setting import Setting
from evenhand.reports.verdict import Tables
from evenhand.reports.words import signed
from evenhand.sim.base.names import label, listed, plain
from evenhand.sim.runs.logs import POINTS

_LARGEST_NAMED = 3
# A gap smaller than this part of the largest is not printed.
_FAINTEST = 0.1


def _answer(players: int, sources: pd.DataFrame, total: "pd.Series[float]") -> str:
    def named(values: "pd.Series[float]") -> str:
        return listed([f"“{name}” ({vp:.1f})" for name, vp in values.items()])

    means = sources["estimate"].sort_values(ascending=False)
    gains, costs = means[means > 0].head(_LARGEST_NAMED), means[means < 0]
    return (
        f"At {players} players the average score is {total['estimate']:.1f} VP, and a winner's "
        f"{total['winners']:.1f}."
        + f" Most comes from {named(gains)}." * bool(len(gains))
        + f" Points are lost to {named(costs)}." * bool(len(costs))
    )


def section(setting: Setting, tables: Tables) -> Section:
    game, players, points = setting.game, setting.main_players, tables["points"]
    scored = points.groupby("source")["estimate"].any()
    sources = {name: text for name, text in game.sources.items() if scored[name]}
    own = points[points["players"] == players].set_index("source")
    usual = own.reindex(list(sources)).rename(index=sources)
    every = tables["dealt_points"].rename(
        columns={POINTS + name: text for name, text in sources.items()}
    )
    parts = list(sources.values())
    by_dealt = every[every["players"] == players].set_index("dealt").rename(index=label)
    gaps = by_dealt[parts] - usual["estimate"]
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
        "Where the points come from",
        [_answer(players, usual, own.T["total"])],
        drawn if sources else [],
        [TextTable("Average VP", ["Players", label(game.dealt), *parts, "Total"], rows, labels=2)],
    )
