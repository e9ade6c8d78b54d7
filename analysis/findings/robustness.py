"""Whether verdicts hold with other bots, and under other readings of the rules."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from evenhand.analysis.findings.finding import (
    Contrast,
    Finding,
    Pattern,
    clear_shifts,
    contrasts_of,
    count_undecided,
    patterns,
)
from evenhand.analysis.findings.win_shares import share_findings
from evenhand.analysis.stats.intervals import UNDECIDED
from evenhand.analysis.tables import AnyTables, tables_where


@dataclass(frozen=True)
class Recheck:
    """The main verdicts, beside those of other bots or of another reading."""

    contrasts: list[Contrast]
    # The other verdicts that contradict the main ones. Those that dispute a problem come first.
    contradictions: list[Pattern]
    # What the other games find too strong or too weak, where the main ones are undecided.
    settled: list[Pattern]
    # Shares that clearly differ, whatever their verdicts; the largest first.
    shifts: list[Contrast]
    undecided: int

    @property
    def verdicts_changed(self) -> int:
        return sum(len(each.findings) for each in self.contradictions)


def _recheck(contrasts: list[Contrast], contradicts: Callable[[Contrast], bool]) -> Recheck:
    base = {each.base.key: each.base for each in contrasts}

    def grouped(chosen: list[Contrast]) -> list[Pattern]:
        found = patterns(
            (each.other for each in chosen),
            gap=lambda other: other.size.value - base[other.key].size.value,
            apart=lambda other: (base[other.key].verdict, other.bots),
        )
        return sorted(found, key=lambda pattern: not base[pattern.findings[0].key].is_off)

    differing = [each for each in contrasts if each.verdict_differs]
    return Recheck(
        contrasts,
        grouped(list(filter(contradicts, differing))),
        grouped([c for c in differing if c.base.verdict == UNDECIDED and c.other.is_off]),
        clear_shifts(contrasts),
        count_undecided(each.other for each in contrasts),
    )


def by_panel(tables: AnyTables, shares: list[Finding]) -> Recheck | None:
    if "panel_seats" not in tables:
        return None
    every = contrasts_of(shares, share_findings(tables, "panel_"))
    contrasts = [each for each in every if each.other.bots != each.base.bots]
    return _recheck(contrasts, lambda each: "play" in each.base.depends_on)


def by_reading(tables: AnyTables, shares: list[Finding]) -> dict[str, Recheck]:
    found = {}
    for name in tables["reading_seats"]["reading"].unique() if "reading_seats" in tables else ():
        others = share_findings(tables_where(tables, reading=name), "reading_")
        found[name] = _recheck(contrasts_of(shares, others), lambda c: c.base.verdict != UNDECIDED)
    return found


class Dependence(NamedTuple):
    """How many of the main verdicts depend on play."""

    verdicts: int
    # Whether problems were found, and none of them depends on play.
    spares_problems: bool


def dependence_on_play(shares: list[Finding]) -> Dependence:
    depending = [finding for finding in shares if "play" in finding.depends_on]
    spared = any(each.is_off for each in shares) and not any(each.is_off for each in depending)
    return Dependence(len(depending), spared)
