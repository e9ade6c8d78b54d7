"""The starting VP that make the seats fair."""

from dataclasses import dataclass

from evenhand.analysis.findings.finding import Finding
from evenhand.analysis.stats.intervals import FAIR, OFF
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import AnyTables, where


@dataclass(frozen=True)
class Compensation:
    """The starting VP for each seat at one table size, and how fair they make the seats."""

    players: int
    vp: list[int]
    # The lowest and the highest win share of a seat, on fresh games.
    shares: tuple[float, float]
    is_fair: bool
    is_off: bool
    # The other readings of the rules under which no seat is off, with no starting VP.
    readings: list[str]


def _levelling_readings(tables: AnyTables, players: int) -> list[str]:
    if "reading_seats" not in tables:
        return []
    readings = where(tables["reading_seats"], players=players).groupby("reading", sort=False)
    return [
        str(name)
        for name, verdicts in readings["verdict"]
        if (verdicts == FAIR).any() and not verdicts.isin(OFF).any()
    ]


def compensations(tables: AnyTables, shares: list[Finding]) -> list[Compensation]:
    """The starting VP for each table size at which a seat is too strong or too weak."""
    if "compensation" not in tables:
        return []
    found = []
    for players in sorted({f.players for f in shares if f.is_off and f.subject.kind is Kind.SEAT}):
        own = where(tables["compensation"], players=players)
        span = own["win_share"].min(), own["win_share"].max()
        is_fair, is_off = bool((own["verdict"] == FAIR).all()), bool(own["verdict"].isin(OFF).any())
        readings = _levelling_readings(tables, players)
        found.append(Compensation(players, list(own["estimate"]), span, is_fair, is_off, readings))
    return found
