"""Figures that describe the games at one table size, and judge nothing."""

from dataclasses import dataclass

import pandas as pd

from evenhand.analysis.tables import AnyTables
from evenhand.sim.runs.logs import POINTS


@dataclass(frozen=True)
class Scoring:
    """Average VP. Sources that never score are left out."""

    total: float
    winners_total: float
    # By source: `estimate` for all players, and `winners`.
    sources: pd.DataFrame
    # The sources that add VP, from the largest down, and those that cost VP.
    gains: "pd.Series[float]"
    costs: "pd.Series[float]"
    # For each dealt item, by source: its VP more than the average player's.
    gaps: pd.DataFrame


def scoring(tables: AnyTables, players: int) -> Scoring:
    points = tables["points"]
    scores = points.groupby("source", sort=False)["estimate"].any().drop("total")
    own = points[points["players"] == players].set_index("source")[["estimate", "winners"]]
    sources = own.reindex(scores.index[scores])
    means = sources["estimate"].sort_values(ascending=False)
    columns = [POINTS + name for name in sources.index]
    by_dealt = tables.get("dealt_points", pd.DataFrame(columns=["players", "dealt", *columns]))
    dealt = by_dealt[by_dealt["players"] == players].set_index("dealt")
    dealt = dealt[columns].set_axis(sources.index, axis=1)
    return Scoring(
        own["estimate"]["total"],
        own["winners"]["total"],
        sources,
        means[means > 0],
        means[means < 0],
        dealt - sources["estimate"],
    )


@dataclass(frozen=True)
class Pacing:
    # By measure, the mean of a game.
    means: "pd.Series[float]"
    turns_each: float
    # Shares of games: by the turns that the first player had, by winning margin, and tied.
    rounds: "pd.Series[float]"
    margins: "pd.Series[float]"
    tied: float


def pacing(tables: AnyTables, players: int) -> Pacing:
    length, turns, margins = (
        tables[name][tables[name]["players"] == players] for name in ("length", "turns", "margins")
    )
    means = length.set_index("measure")["estimate"]
    rounds = turns.groupby(-(-turns["turns"] // players))["estimate"].sum()
    by_margin = margins.set_index("margin")["estimate"]
    return Pacing(means, means["turns"] / players, rounds, by_margin, by_margin.get(0, 0))
