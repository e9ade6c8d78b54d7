"""Which picks are too strong or too weak, and what a change does to them."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from evenhand.analysis.findings.finding import Finding, findings_in, verdict_in
from evenhand.analysis.pricing.pick_verdicts import RATES, VERDICTS
from evenhand.analysis.stats.intervals import OFF, STRONG, Estimate, Verdict
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import AnyTables, records, where
from evenhand.sim.scenarios.bots import EXPERT

# A smaller shift of a pick rate is not reported, even if it is significant.
_NOTABLE_RATE, _NOTABLE_CARD_RATE = 0.02, 0.05


def pick_findings(tables: AnyTables, prefix: str = "") -> list[Finding]:
    """A finding for each pick: a card's need, or else its worth in VP beside the median pick's."""
    name = prefix + VERDICTS
    return findings_in(tables[name], Kind.PICKED) if name in tables else []


def verdicts_by(tables: AnyTables, bots: str = EXPERT) -> pd.DataFrame:
    """The verdicts by these bots. By default the strongest, since a script overlooks most cards."""
    return tables.get(f"{bots}_{VERDICTS}", tables[VERDICTS])


def in_play(tables: AnyTables, finding: Finding) -> float:
    """The share of games in which somebody takes the pick."""
    own = verdicts_by(tables, finding.bots)
    own = where(own, players=finding.players, picked=finding.subject.name)
    return float(own["in_play"].item())


@dataclass(frozen=True)
class PickChange:
    """One pick under both sets of rules. A side that lacks it, or was not measured, has NaN."""

    item: str
    rates: tuple[float, float]
    worth: tuple[float, float]
    verdicts: tuple[Verdict | None, Verdict | None]
    rate_moves: bool
    worth_moves: bool


def _is_clear(table: pd.DataFrame) -> "pd.Series[bool]":
    """For each row, whether its change is clear or only one side has the item."""
    wide = [Estimate.of(row).bonferroni(len(table)) for row in records(table)]
    return pd.Series([math.isnan(e.value) or bool(e.side_of(0)) for e in wide], table.index, bool)


def pick_changes(own: AnyTables) -> list[PickChange]:
    """The picks that clearly change under one variant at one table size, largest first."""
    if RATES not in own:
        return []
    rates = own[RATES].set_index("picked")
    worth = own[VERDICTS].set_index("picked") if VERDICTS in own else rates[:0]
    rate_moves = _is_clear(rates) & (rates["estimate"].abs() >= _NOTABLE_RATE)
    worth_moves = _is_clear(worth)
    items = list(dict.fromkeys([*worth.index[worth_moves], *rates.index[rate_moves]]))
    rates = rates.reindex(items)
    worth = worth.reindex(items, columns=["before", "after", "verdict_before", "verdict_after"])

    found = [
        PickChange(
            item,
            (rate.before, rate.after),
            (price.before, price.after),
            (verdict_in(price.verdict_before), verdict_in(price.verdict_after)),
            bool(rate_moves.get(item)),
            bool(worth_moves.get(item)),
        )
        for item, rate, price in zip(items, records(rates), records(worth), strict=True)
    ]

    def size(change: PickChange) -> tuple[bool, float]:
        before, after = change.worth if change.worth_moves else change.rates
        return change.worth_moves, math.inf if math.isnan(after - before) else abs(after - before)

    return sorted(found, key=size, reverse=True)


@dataclass(frozen=True)
class CardChange:
    """One card under both sets of rules. A side that lacks it, or did not judge it, has NaN."""

    item: str
    rates: tuple[float, float]
    needs: tuple[float, float]
    verdicts: tuple[Verdict | None, Verdict | None]

    @property
    def is_new_verdict(self) -> bool:
        """Whether it is off on one side, and not so on the other."""
        return self.verdicts[0] != self.verdicts[1] and bool(set(self.verdicts) & set(OFF))

    @property
    def size(self) -> float:
        """From 0 to 1 for a change in its use, and more if its verdict changes."""
        moves = (
            abs(np.nan_to_num(new) - np.nan_to_num(old)) for old, new in (self.rates, self.needs)
        )
        if not self.is_new_verdict:
            return float(max(moves))
        return float(max(moves)) + (2 if self.verdicts[1] == STRONG else 1)


def card_changes(own: AnyTables) -> list[CardChange]:
    """The cards whose use or verdict clearly changes under one variant, largest first."""
    if RATES not in own:
        return []
    rates = own[RATES].set_index("picked")
    judged = own[VERDICTS].set_index("picked") if VERDICTS in own else rates[:0]
    judged = judged.reindex(
        rates.index, columns=["before", "after", "verdict_before", "verdict_after"]
    )
    is_clear = _is_clear(rates) & ~(rates["estimate"].abs() < _NOTABLE_CARD_RATE)
    found = []
    for item, rate, need in zip(rates.index, records(rates), records(judged), strict=True):
        verdicts = verdict_in(need.verdict_before), verdict_in(need.verdict_after)
        change = CardChange(item, (rate.before, rate.after), (need.before, need.after), verdicts)
        if is_clear[item] or change.is_new_verdict:
            found.append(change)
    return sorted(found, key=lambda each: -each.size)
