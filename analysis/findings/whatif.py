"""What each variant changes, and which is nearest to fair."""

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd

from evenhand.analysis.findings.best_and_worst import Extreme, extreme
from evenhand.analysis.findings.endings import FREQUENT_ENDING
from evenhand.analysis.findings.finding import Subject, verdict_in
from evenhand.analysis.findings.picks import PickChange, pick_changes
from evenhand.analysis.stats.intervals import OFF, Estimate, Verdict
from evenhand.analysis.subjects import Kind, seated
from evenhand.analysis.tables import AnyTables, records, tables_where, where

_NOTABLE = 0.02


@dataclass(frozen=True)
class Change:
    """One subject under both sets of rules. On a side that lacks it, it has no verdict."""

    subject: Subject
    before: float
    after: float
    verdict_before: Verdict | None
    verdict_after: Verdict | None
    # The change of win share, with a simultaneous interval.
    shift: Estimate

    @property
    def direction(self) -> int:
        return self.shift.side_of(0)


class Shift(NamedTuple):
    """A clear change in the share of games with one ending, or in the mean of a counter."""

    name: str
    before: float
    after: float


@dataclass(frozen=True)
class Outcome:
    """One variant at one table size."""

    variant: str
    players: int
    games: int
    games_differing: int
    pairing_gain: float
    # The subjects on both sides, largest shift first, and the subjects on only one.
    changes: list[Change]
    one_sided: list[Change]
    # The root mean square distance from a fair share.
    gap_before: float
    gap: Estimate
    turns_before: float
    more_turns: Estimate
    # The shares of games that end irregularly, before and after, if either is frequent.
    irregular: tuple[float, float] | None
    picks: list[PickChange]
    # The largest first.
    endings: list[Shift]
    counters: list[Shift]
    # This variant's rows of each table, at this table size.
    tables: AnyTables = field(compare=False)

    @property
    def is_setback(self) -> bool:
        """Whether the variant is clearly further from fair than the baseline."""
        return self.gap.side_of(self.gap_before) > 0

    @property
    def shifts(self) -> list[Change]:
        """The clear changes of win share, whether or not a verdict changes."""
        return [change for change in self.changes if change.direction]

    @property
    def new_verdicts(self) -> list[Change]:
        """The changes of verdict. The largest clear shift leads, then those that end unfair."""
        new = [each for each in self.changes if each.verdict_before != each.verdict_after]
        return sorted(new, key=lambda c: (c not in self.shifts[:1], c.verdict_after not in OFF))

    @property
    def headlines(self) -> list[Change]:
        """The largest clear shift, followed by the other changes of verdict."""
        new = self.new_verdicts
        return [each for each in self.shifts[:1] if each not in new] + new


def _change(kind: Kind, row: Any) -> Change:
    verdicts = verdict_in(row.verdict_before), verdict_in(row.verdict_after)
    shift = Estimate(row.estimate, row.simultaneous_low, row.simultaneous_high)
    return Change(Subject(kind, getattr(row, kind)), row.before, row.after, *verdicts, shift)


def _clear_shifts(
    table: pd.DataFrame, column: str, scale: "pd.Series[float] | float"
) -> list[Shift]:
    """The changes that are clear, and at least `_NOTABLE` of their `scale`."""
    sizes = table["estimate"].abs() / scale
    is_clear = (table["simultaneous_low"] > 0) | (table["simultaneous_high"] < 0)
    rows = table.assign(size=sizes)[is_clear & (sizes >= _NOTABLE)]
    ranked = records(rows.sort_values("size", ascending=False, kind="stable"))
    return [Shift(getattr(row, column), row.before, row.after) for row in ranked]


def _outcome(tables: AnyTables, row: Any) -> Outcome:
    own = tables_where(tables, variant=row.variant, players=row.players)
    every = [_change(kind, each) for kind in seated(own) for each in records(own[kind.table])]
    both = [change for change in every if not math.isnan(change.shift.value)]
    (turns,) = records(where(own["length"], measure="turns"))
    counters = own["length"][~own["length"]["measure"].isin(["turns", "decisions"])]
    irregular = row.irregular_before, row.irregular_after
    return Outcome(
        variant=row.variant,
        players=row.players,
        games=row.games,
        games_differing=row.games_differing,
        pairing_gain=row.pairing_gain,
        changes=sorted(both, key=lambda change: -abs(change.shift.value)),
        one_sided=[change for change in every if math.isnan(change.shift.value)],
        gap_before=row.typical_gap_before,
        gap=Estimate(row.typical_gap_after, row.typical_gap_after_low, row.typical_gap_after_high),
        turns_before=turns.before,
        more_turns=Estimate.of(turns),
        irregular=irregular if max(irregular) >= FREQUENT_ENDING else None,
        picks=pick_changes(own),
        endings=_clear_shifts(own["endings"], "ending", 1),
        counters=_clear_shifts(
            counters, "measure", counters[["before", "after"]].abs().max(axis=1)
        ),
        tables=own,
    )


def outcomes(tables: AnyTables) -> list[Outcome]:
    return [_outcome(tables, row) for row in records(tables["variants"])]


def nearest_to_fair(found: list[Outcome], players: int) -> Extreme[Outcome]:
    return extreme((each for each in found if each.players == players), lambda each: each.gap, -1)


def largest_movers(sweep: pd.DataFrame, kind: Kind, count: int) -> pd.DataFrame:
    """The rows of the subjects whose win shares span the most over a sweep."""
    shares = sweep.groupby(kind)["after"]
    return sweep[sweep[kind].isin((shares.max() - shares.min()).nlargest(count).index)]
