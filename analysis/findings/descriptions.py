"""Figures that describe the games at one table size, and judge nothing."""

from dataclasses import dataclass

import pandas as pd

from evenhand.analysis.stats.intervals import Estimate, half_widths
from evenhand.analysis.tables import AnyTables, records, tables_where, where
from evenhand.sim.game.logs import POINTS

# A halfway lead is not reported if the scores are still level in this share of games.
_MOSTLY = 0.5


@dataclass(frozen=True)
class Scoring:
    """Average VP. Sources that never score are left out."""

    total: float
    winners_total: float
    # A row for each source: `estimate` is the mean of all players, and `winners` of the winners.
    sources: pd.DataFrame
    # Each dealt item's VP from each source, less the average player's.
    gaps: pd.DataFrame


def scoring(tables: AnyTables, players: int) -> Scoring:
    points = tables["points"]
    scores = points.groupby("source", sort=False)["estimate"].any().drop("total")
    own = where(points, players=players).set_index("source")[["estimate", "winners"]]
    sources = own.reindex(scores.index[scores])
    columns = [POINTS + name for name in sources.index]
    by_dealt = tables.get("dealt_points", pd.DataFrame(columns=["players", "dealt", *columns]))
    dealt = where(by_dealt, players=players).set_index("dealt")
    dealt = dealt[columns].set_axis(sources.index, axis=1)
    return Scoring(
        own["estimate"]["total"],
        own["winners"]["total"],
        sources,
        dealt - sources["estimate"],
    )


@dataclass(frozen=True)
class HalfwayLead:
    """How often the leader at halfway wins."""

    wins: Estimate
    fair: float
    # The leader's win share, by table size.
    shares: "pd.Series[float]"


def _halfway_lead(table: pd.DataFrame | None, players: int) -> HalfwayLead | None:
    if table is None or not (table["level"] < _MOSTLY).all():
        return None
    (leader,) = records(where(table, players=players))
    sizes = table.set_index("players")
    return HalfwayLead(Estimate.of(leader), leader.fair_share, sizes["estimate"])


@dataclass(frozen=True)
class Suspense:
    """How long the winner stays in doubt."""

    bots: str
    # The mean part of a game that is played before the winner is settled.
    settled_after: float
    # The share of games whose last round begins with the winner not yet settled.
    open_to_the_end: float
    lead_changes: float


def _suspense(rows: pd.DataFrame) -> Suspense:
    means = rows.set_index("measure")["estimate"]
    return Suspense(
        rows["bots"].iloc[0], means["settled"], means["open_to_the_end"], means["lead_changes"]
    )


@dataclass(frozen=True)
class Pacing:
    # The mean per game of each measure, such as turns.
    means: "pd.Series[float]"
    turns_each: float
    # Shares of games: by the turns that the first player had, by winning margin, and tied.
    rounds: "pd.Series[float]"
    margins: "pd.Series[float]"
    tied: float
    # None if it was not measured, or if the scores are mostly still level at halfway.
    halfway: HalfwayLead | None
    is_level_at_halfway: bool
    # By table size. Empty if it was not measured.
    suspense: dict[int, Suspense]


def pacing(tables: AnyTables, players: int) -> Pacing:
    own = tables_where(tables, players=players)
    means = own["length"].set_index("measure")["estimate"]
    rounds = own["turns"].groupby(-(-own["turns"]["turns"] // players))["estimate"].sum()
    margins = own["margins"].set_index("margin")["estimate"]
    halfway = _halfway_lead(tables.get("halfway"), players)
    sizes = tables["suspense"]["players"].unique() if "suspense" in tables else ()
    return Pacing(
        means=means,
        turns_each=means["turns"] / players,
        rounds=rounds,
        margins=margins,
        tied=margins.get(0, 0),
        halfway=halfway,
        is_level_at_halfway=halfway is None and "halfway" in tables,
        suspense={int(n): _suspense(where(tables["suspense"], players=n)) for n in sizes},
    )


def precision_of(table: pd.DataFrame) -> float:
    """The half-width of the table's widest interval, or NaN if no row has an interval."""
    return float(half_widths(table).max())
