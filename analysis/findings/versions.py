"""What a version's changes did, against the version before it."""

from dataclasses import dataclass

from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.findings.finding import (
    Contrast,
    Finding,
    Pattern,
    clear_shifts,
    contrasts_of,
    patterns,
)
from evenhand.analysis.stats.intervals import FAIR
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
