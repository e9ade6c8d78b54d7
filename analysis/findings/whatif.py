"""What each variant changes, and which is nearest to fair."""

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd

from evenhand.analysis.findings.best_and_worst import Extreme
from evenhand.analysis.findings.endings import FREQUENT_ENDING
from evenhand.analysis.findings.finding import Subject, verdict_in
from evenhand.analysis.findings.picks import CardChange, PickChange, card_changes, pick_changes
from evenhand.analysis.stats.intervals import OFF, Estimate, Verdict
from evenhand.analysis.subjects import Kind, seated
from evenhand.analysis.tables import AnyTables, records, tables_where, where
from evenhand.sim.game import GameSpec
from evenhand.sim.scenarios.bots import EXPERT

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
    # By paired differences: the change in that gap, and whether no other variant clearly beats it.
    gap_change: Estimate
    may_be_nearest: bool
    turns_before: float
    more_turns: Estimate
    # The shares of games that end irregularly, before and after, if either is frequent.
    irregular: tuple[float, float] | None
    picks: list[PickChange]
    cards: list[CardChange]
    # The largest first.
    endings: list[Shift]
    counters: list[Shift]
    # This variant's rows of each table, at this table size.
    tables: AnyTables = field(compare=False)

    @property
    def is_setback(self) -> bool:
        """Whether the variant is clearly further from fair than the baseline."""
        return self.gap_change.side_of(0) > 0

    @property
    def spoiled_cards(self) -> list[CardChange]:
        return [card for card in self.cards if card.verdicts[1] in OFF and card.is_new_verdict]

    @property
    def is_improvement(self) -> bool:
        """Whether it is clearly nearer to fair, and makes no card too strong or too weak."""
        return self.gap_change.side_of(0) < 0 and not self.spoiled_cards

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


def _outcome(tables: AnyTables, row: Any, has_cards: bool) -> Outcome:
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
        gap_change=Estimate(
            row.typical_gap_after - row.typical_gap_before, row.gap_change_low, row.gap_change_high
        ),
        may_be_nearest=row.may_be_nearest,
        turns_before=turns.before,
        more_turns=Estimate.of(turns),
        irregular=irregular if max(irregular) >= FREQUENT_ENDING else None,
        picks=[] if has_cards else pick_changes(own),
        cards=card_changes(own) if has_cards else [],
        endings=_clear_shifts(own["endings"], "ending", 1),
        counters=_clear_shifts(
            counters, "measure", counters[["before", "after"]].abs().max(axis=1)
        ),
        tables=own,
    )


def outcomes(game: GameSpec, tables: AnyTables) -> list[Outcome]:
    return [
        _outcome(tables, row, game.rules.picks_are_cards) for row in records(tables["variants"])
    ]


def nearest_to_fair(found: list[Outcome], players: int) -> Extreme[Outcome]:
    own = sorted((each for each in found if each.players == players), key=lambda o: o.gap.value)
    return Extreme([each for each in own if each.may_be_nearest], len(own))


def recommended(found: list[Outcome], players: int) -> Outcome | None:
    """Of the variants that are improvements, the one that is nearest to fair."""
    better = [each for each in found if each.players == players and each.is_improvement]
    return min(better, key=lambda each: each.gap.value, default=None)


def with_strong_play(game: GameSpec, tables: AnyTables) -> Outcome | None:
    """The recommended variant as `expert` played it, if it did."""
    own = {n.removeprefix(f"{EXPERT}_"): t for n, t in tables.items() if n.startswith(f"{EXPERT}_")}
    return outcomes(game, own)[0] if own else None


def largest_movers(sweep: pd.DataFrame, kind: Kind, count: int) -> pd.DataFrame:
    """The rows of the subjects whose win shares span the most over a sweep."""
    shares = sweep.groupby(kind)["after"]
    return sweep[sweep[kind].isin((shares.max() - shares.min()).nlargest(count).index)]
