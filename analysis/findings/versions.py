"""What a version's changes did, against the version before it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.findings.best_and_worst import extreme
from evenhand.analysis.findings.finding import (
    Contrast,
    Finding,
    Pattern,
    clear_shifts,
    contrasts_of,
    patterns,
)
from evenhand.analysis.stats.intervals import FAIR, Estimate, critical_z
from evenhand.analysis.subjects import Kind


@dataclass(frozen=True)
class Step:
    # Subjects that have become fair, and subjects that have become too strong or too weak.
    fixed: list[Pattern]
    broken: list[Pattern]
    # Each subject's largest clear shift: of win shares, and of picks' worth. The largest first.
    shifts: list[Contrast]
    pick_shifts: list[Contrast]
    # What only the later version has, at the table size asked for.
    new: list[Finding]


def _largest(contrasts: list[Contrast]) -> list[Contrast]:
    by_subject: dict[object, Contrast] = {}
    for each in clear_shifts(contrasts):
        by_subject.setdefault((each.base.subject.kind, each.base.subject.name), each)
    return list(by_subject.values())


def step(before: BalanceFindings, after: BalanceFindings, players: int) -> Step:
    old, new = before.shares + before.picks, after.shares + after.picks
    both, old_keys = contrasts_of(old, new), {finding.key for finding in old}
    picks = [each for each in both if each.base.subject.kind is Kind.PICKED]
    shares = [each for each in both if each.base.subject.kind is not Kind.PICKED]
    fixed = (was for was, now in both if was.is_off and now.verdict == FAIR)
    broken = (
        now
        for was, now in both
        if now.is_off and was.verdict != now.verdict and was.size != now.size
    )
    return Step(
        patterns(fixed, lambda finding: finding.severity),
        patterns(broken, lambda finding: finding.severity),
        _largest(shares),
        _largest(picks),
        [finding for finding in new if finding.key not in old_keys and finding.players == players],
    )


def typical_gap(shares: list[Finding]) -> Estimate:
    """The root mean square of the gaps to a fair share. Its interval allows for their noise."""
    gaps = np.array([each.gap for each in shares])
    variances = (np.array([each.size.half_width for each in shares]) / critical_z()) ** 2
    square = (gaps**2).mean()
    margin = critical_z() * np.sqrt((4 * gaps**2 * variances + 2 * variances**2).sum()) / len(gaps)
    ends = square - variances.mean() - margin, square + margin
    return Estimate(*(math.sqrt(max(0, each)) for each in (square, *ends)))


def fairest(gaps: Mapping[str, Estimate]) -> list[str]:
    """The versions that no other is clearly fairer than, the likeliest first."""
    return extreme(gaps, gaps.__getitem__, -1).contenders
