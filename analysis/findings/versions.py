"""What a version's changes did, against the version before it."""

from dataclasses import dataclass

from evenhand.analysis.findings.finding import Finding, Pattern, patterns
from evenhand.analysis.findings.picks import pick_findings
from evenhand.analysis.findings.robustness import Contrast, clear_shifts
from evenhand.analysis.findings.win_shares import share_findings
from evenhand.analysis.stats.intervals import FAIR
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import AnyTables, Tables


def tables_of(tables: AnyTables, version: str) -> Tables:
    return {name: table[table["version"] == version] for name, table in tables.items()}


@dataclass(frozen=True)
class Step:
    # What was off and is now fair, and what is off and was not off in that way.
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
        by_subject.setdefault(each.ours.subject[:2], each)
    return list(by_subject.values())


def step(before: AnyTables, after: AnyTables, players: int) -> Step:
    old, new = (
        {(f.players, *f.subject[:2]): f for f in share_findings(own) + pick_findings(own)}
        for own in (before, after)
    )
    both = [Contrast(old[key], finding) for key, finding in new.items() if key in old]
    picks = [each for each in both if each.ours.subject.kind is Kind.PICKED]
    shares = [each for each in both if each.ours.subject.kind is not Kind.PICKED]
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
        [finding for key, finding in new.items() if key not in old and finding.players == players],
    )
