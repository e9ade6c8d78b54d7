"""Figures that describe the games at one table size, and judge nothing."""

from dataclasses import dataclass

import pandas as pd

from evenhand.analysis.tables import AnyTables, tables_where, where
from evenhand.sim.game.logs import POINTS

# Nobody leads at halfway, if the scores are still level in this share of games.
_MOSTLY = 0.5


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
    own = where(points, players=players).set_index("source")[["estimate", "winners"]]
    sources = own.reindex(scores.index[scores])
    means = sources["estimate"].sort_values(ascending=False)
    columns = [POINTS + name for name in sources.index]
    by_dealt = tables.get("dealt_points", pd.DataFrame(columns=["players", "dealt", *columns]))
    dealt = where(by_dealt, players=players).set_index("dealt")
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
    # Who leads at halfway and wins, at every table size. None if that was not measured, or if
    # scores mostly come late, so that the leader's wins would say nothing of the lead.
    halfway: pd.DataFrame | None


def pacing(tables: AnyTables, players: int) -> Pacing:
    own = tables_where(tables, players=players)
    means = own["length"].set_index("measure")["estimate"]
    rounds = own["turns"].groupby(-(-own["turns"]["turns"] // players))["estimate"].sum()
    margins = own["margins"].set_index("margin")["estimate"]
    halfway = tables.get("halfway")
    if halfway is not None and not (halfway["level"] < _MOSTLY).all():
        halfway = None
    return Pacing(means, means["turns"] / players, rounds, margins, margins.get(0, 0), halfway)
