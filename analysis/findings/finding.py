"""A finding: a subject, its verdict, how large the effect is, how sure, and why."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import pandas as pd

from evenhand.analysis.stats.intervals import OFF, UNDECIDED, Estimate, Verdict
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import records

_FAIR_COLUMNS = ("fair_share", "median_vp", "need_limit")


class Subject(NamedTuple):
    kind: Kind
    # An item's or a bot's name, or a seat's number.
    name: str | int
    # Whether to call it "the last seat", whose number changes with the table size.
    last: bool = False


@dataclass(frozen=True)
class Cause:
    """A cause of a finding, with its effect on this subject and on the average one."""

    name: str
    effect: Estimate
    usual: float = 0.0


@dataclass(frozen=True)
class Finding:
    """One subject, at one table size, with one set of bots."""

    subject: Subject
    players: int
    bots: str
    # The estimate in its table's unit: with a 95% interval, and with a simultaneous one.
    size: Estimate
    simultaneous: Estimate
    # The value that `size` would have if the subject were fair.
    fair: float
    # None in a table that measures without judging.
    verdict: Verdict | None
    # The gap to fair as a head start; NaN if it was not priced.
    vp: Estimate
    # "play" or "reading", if other bots or another reading of the rules give another verdict.
    depends_on: tuple[str, ...] = ()
    causes: tuple[Cause, ...] = ()
    # Whether `size` is a card's need, and `fair` the most that it may be.
    is_need: bool = False

    @property
    def key(self) -> tuple[int, Kind, str | int]:
        """The key that matches this subject and table size across tables."""
        return self.players, self.subject.kind, self.subject.name

    def by_number(self) -> "Finding":
        return replace(self, subject=self.subject._replace(last=False))

    @property
    def gap(self) -> float:
        return self.size.value - self.fair

    @property
    def severity(self) -> float:
        return abs(self.gap / (self.fair or 1))

    @property
    def is_off(self) -> bool:
        return self.verdict in OFF

    @property
    def direction(self) -> int:
        """1 if it is clearly above fair, -1 if clearly below, however slightly; otherwise 0."""
        return self.simultaneous.side_of(self.fair)


def verdict_in(cell: object) -> Verdict | None:
    """The verdict in a table's cell, or None if the cell is empty."""
    return Verdict(cell) if isinstance(cell, str) else None


def findings_in(table: pd.DataFrame, kind: Kind) -> list[Finding]:
    """A finding for each measured row. Its fair value is 0 unless a column gives one."""
    rows = records(table.dropna(subset="estimate"))

    def finding(row: Any) -> Finding:
        size = Estimate.of(row)
        simultaneous = size.bonferroni(len(rows))
        if "simultaneous_low" in table:
            simultaneous = Estimate(size.value, row.simultaneous_low, row.simultaneous_high)
        return Finding(
            Subject(kind, getattr(row, kind), getattr(row, "last", False)),
            row.players,
            row.bots,
            size,
            simultaneous,
            next((getattr(row, name) for name in _FAIR_COLUMNS if name in table), 0.0),
            verdict_in(getattr(row, "verdict", None)),
            Estimate.in_vp(row),
            tuple(on for on in ("play", "reading") if getattr(row, f"depends_on_{on}", False)),
            is_need="need_limit" in table,
        )

    return list(map(finding, rows))


def count_undecided(findings: Iterable[Finding]) -> int:
    return sum(finding.verdict == UNDECIDED for finding in findings)


@dataclass(frozen=True)
class Pattern:
    """Findings that say the same of one subject, at one or more table sizes."""

    findings: tuple[Finding, ...]

    @property
    def subject(self) -> Subject:
        return self.findings[0].subject

    @property
    def verdict(self) -> Verdict | None:
        return self.findings[0].verdict

    @property
    def sizes(self) -> list[int]:
        return [finding.players for finding in self.findings]

    @property
    def worst(self) -> Finding:
        """The finding whose gap is the largest relative to its fair value."""
        return max(self.findings, key=lambda finding: finding.severity)

    def nearest(self, players: int) -> Finding:
        return min(self.findings, key=lambda finding: abs(finding.players - players))


def patterns(
    findings: Iterable[Finding],
    gap: Callable[[Finding], float] = lambda finding: finding.gap,
    apart: Callable[[Finding], Hashable] = lambda _: None,
) -> list[Pattern]:
    """Group findings by subject, verdict and `apart`, with the largest total gap first."""
    groups: dict[Hashable, list[Finding]] = {}
    for finding in findings:
        kind, name, last = finding.subject
        key = kind, None if last else name, finding.verdict, apart(finding)
        groups.setdefault(key, []).append(finding)
    order = sorted(groups.values(), key=lambda own: -sum(abs(gap(each)) for each in own))
    return [Pattern(tuple(own)) for own in order]


class Contrast(NamedTuple):
    """One subject at one table size: in the main games, and with other bots or other rules."""

    base: Finding
    other: Finding

    @property
    def verdict_differs(self) -> bool:
        """Whether the other verdict is decided, and is not the base's."""
        return self.other.verdict not in (UNDECIDED, self.base.verdict)


def contrasts_of(base: Iterable[Finding], others: Iterable[Finding]) -> list[Contrast]:
    """Pair each of `others` with the matching finding in `base`, if there is one."""
    by_key = {finding.key: finding for finding in base}
    return [Contrast(by_key[other.key], other) for other in others if other.key in by_key]


def clear_shifts(contrasts: list[Contrast]) -> list[Contrast]:
    """The contrasts whose two simultaneous intervals do not overlap, largest shift first."""
    count = len(contrasts) + len({each.base.key for each in contrasts})

    def is_clear(contrast: Contrast) -> bool:
        one, other = (side.size.bonferroni(count) for side in contrast)
        return one.is_above(other) or other.is_above(one)

    clear = filter(is_clear, contrasts)
    return sorted(clear, key=lambda each: -abs(each.other.size.value - each.base.size.value))
