"""What the recommended patch achieves, and what it leaves unfair."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from evenhand.analysis.findings.finding import Finding, findings_in
from evenhand.analysis.nouns import SEATED
from evenhand.analysis.tables import AnyTables, records

RECOMMENDED = 1


class Fairness(Enum):
    # Every interval is inside the band; or every estimate is, but not every interval.
    FAIR = auto()
    SEEMS_FAIR = auto()
    # An estimate is outside the band, but no whole interval; or a whole interval is.
    SEEMS_UNFAIR = auto()
    UNFAIR = auto()


@dataclass(frozen=True)
class Trial:
    """One patch on fresh games, with one set of bots."""

    bots: str
    edits: int
    # The largest gap to a fair share.
    worst: float
    fairness: Fairness
    # What is still too strong or too weak, by its gap as a part of the fair share.
    left: list[Finding]


@dataclass(frozen=True)
class Recommendation:
    before: Trial
    after: Trial
    # With each bot that the search did not use.
    rechecks: list[Trial]


def _trial(tables: AnyTables, row: Any) -> Trial:
    """From a row of `patches`."""
    left = []
    for kind in SEATED:
        table = tables[kind.table]
        own = (table["patch"] == row.patch) & (table["used_in_search"] == row.used_in_search)
        own &= row.used_in_search | (table["bots"] == row.bots)
        left += [each for each in findings_in(table[own], kind) if each.is_off]
    left.sort(key=lambda each: -abs(each.gap / each.fair))
    if row.within_tolerance:
        fairness = Fairness.FAIR if row.all_fair else Fairness.SEEMS_FAIR
    else:
        fairness = Fairness.UNFAIR if left else Fairness.SEEMS_UNFAIR
    return Trial(row.bots, row.edits, row.worst, fairness, left)


def recommendation(tables: AnyTables) -> Recommendation:
    rows = records(tables["patches"])
    before = next(row for row in rows if not row.edits and row.used_in_search)
    after, *rechecks = (_trial(tables, row) for row in rows if row.patch == RECOMMENDED)
    return Recommendation(_trial(tables, before), after, rechecks)
