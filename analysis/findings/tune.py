"""What the recommended patch achieves, what it leaves unfair, and what it makes worse."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from evenhand.analysis.findings.finding import (
    Contrast,
    Finding,
    contrasts_of,
    count_undecided,
    findings_in,
)
from evenhand.analysis.subjects import SEATED, Kind
from evenhand.analysis.tables import AnyTables, records, tables_where
from evenhand.analysis.tuning.goals import table_of

RECOMMENDED = 1
_MOSTLY = 0.75
# A gap that grows by less than this part of its fair value is reported only if it ends up off.
_NOTABLE = {Kind.DEALT: 0.03, Kind.SEAT: 0.03, Kind.PICKED: 0.15}


class Fairness(Enum):
    # FAIR: every interval is inside the band. SEEMS_FAIR: only every estimate is.
    FAIR = auto()
    SEEMS_FAIR = auto()
    # SEEMS_UNFAIR: an estimate is outside the band. UNFAIR: a whole interval is.
    SEEMS_UNFAIR = auto()
    UNFAIR = auto()


@dataclass(frozen=True)
class Trial:
    """One patch on fresh games, with one set of bots."""

    bots: str
    used_in_search: bool
    edits: int
    # The largest gap to a fair share.
    worst: float
    fairness: Fairness
    # What is still too strong or too weak, the worst first.
    left: list[Finding]
    # If most results are undecided, a search that finds nothing proves nothing.
    is_mostly_undecided: bool


@dataclass(frozen=True)
class Recommendation:
    before: Trial
    after: Trial
    # The same patch, played by each of the other bots.
    rechecks: list[Trial]
    # What is clearly further from fair than before, at any table size; the worst first.
    worsened: list[Contrast]
    # What is too strong or too weak at the table sizes that were not tuned; the worst first.
    elsewhere: list[Finding]


def _findings(
    tables: AnyTables, row: Any, kinds: Sequence[Kind], prefix: str = ""
) -> list[Finding]:
    """The findings for the patch and bots of one row of `patches`."""
    own = tables_where(tables, patch=row.patch, bots=row.bots)
    names = {kind: prefix + table_of(kind) for kind in kinds}
    return [f for kind, name in names.items() if name in own for f in findings_in(own[name], kind)]


def _worst_first(findings: list[Finding]) -> list[Finding]:
    """The findings that are too strong or too weak, the worst first."""
    return sorted((each for each in findings if each.is_off), key=lambda each: -each.severity)


def _trial(tables: AnyTables, row: Any, kinds: Sequence[Kind]) -> Trial:
    every = _findings(tables, row, kinds) or _findings(tables, row, SEATED)  # no picks were priced
    left = _worst_first(every)
    if row.within_tolerance:
        fairness = Fairness.FAIR if row.all_fair else Fairness.SEEMS_FAIR
    else:
        fairness = Fairness.UNFAIR if left else Fairness.SEEMS_UNFAIR
    is_open = count_undecided(every) > _MOSTLY * len(every)
    return Trial(row.bots, row.used_in_search, row.edits, row.worst, fairness, left, is_open)


def is_worse(old: Finding, new: Finding) -> bool:
    if new.is_need:
        return new.is_off and old.verdict != new.verdict
    growth = abs(new.gap) - abs(old.gap)
    is_clear = growth > math.hypot(old.size.margin, new.size.margin)
    is_notable = new.is_off or growth > _NOTABLE[new.subject.kind] * abs(new.fair)
    return (is_clear and is_notable) or (new.is_off and old.verdict != new.verdict and growth > 0)


def _worsened(tables: AnyTables, before: Any, after: Any) -> list[Contrast]:
    def everything(row: Any) -> list[Finding]:
        tuned = _findings(tables, row, [*SEATED, Kind.PICKED])
        return tuned + _findings(tables, row, SEATED, "untuned_")

    worse = [c for c in contrasts_of(everything(before), everything(after)) if is_worse(*c)]
    return sorted(worse, key=lambda each: -each.other.severity)


def recommendation(tables: AnyTables, kinds: Sequence[Kind]) -> Recommendation:
    """What the best patch achieves. `kinds` are the subjects that the search had to make fair."""
    rows = records(tables["patches"])
    before = next(row for row in rows if not row.edits)
    best = [row for row in rows if row.patch == RECOMMENDED]
    after, *rechecks = (_trial(tables, row, kinds) for row in best)
    worsened = _worsened(tables, before, best[0])
    elsewhere = _worst_first(_findings(tables, best[0], SEATED, "untuned_"))
    return Recommendation(_trial(tables, before, kinds), after, rechecks, worsened, elsewhere)
