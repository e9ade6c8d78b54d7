"""What is wrong at one table size, the largest problem first; and the fix that was found for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from statistics import fmean
from typing import Any, NamedTuple

from evenhand.analysis.findings.answer import Levels
from evenhand.analysis.findings.finding import Finding
from evenhand.analysis.pricing.pick_verdicts import REACH
from evenhand.analysis.stats.intervals import DEFAULT_TOLERANCE, OFF, Estimate
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import AnyTables, records, where

REMEDIES, REMEDY_EDITS = "remedies", "remedy_edits"
# A report opens with so many problems.
LARGEST = 3


def _in_bands(finding: Finding) -> float:
    """How far a subject is from fair, on a scale that all kinds share: 1 is just outside."""
    if finding.is_need:
        return max(finding.size.value / finding.fair, finding.is_off)
    return finding.severity / (REACH if finding.subject.kind is Kind.PICKED else DEFAULT_TOLERANCE)


@dataclass(frozen=True)
class Problem:
    """A dealt item or a pick that is off at either level of play, or all the seats that are."""

    off: tuple[Levels, ...]

    @property
    def worst(self) -> Finding:
        """The finding to quote. It is of everyday play, unless only strong play has the problem."""
        everyday = [each.everyday for each in self.off if each.everyday.is_off]
        strong = [each.strong for each in self.off if each.strong and each.strong.is_off]
        return max((strong if self.is_card else everyday) or everyday or strong, key=_in_bands)

    @property
    def is_card(self) -> bool:
        return self.off[0].everyday.is_need

    @property
    def players(self) -> int:
        return self.off[0].everyday.players

    @property
    def kind(self) -> Kind:
        return self.off[0].everyday.subject.kind

    @property
    def name(self) -> str:
        return "seats" if self.kind is Kind.SEAT else str(self.off[0].everyday.subject.name)

    @property
    def size(self) -> float:
        return max(fmean(map(_in_bands, each.findings)) for each in self.off)

    def has(self, finding: Finding) -> bool:
        return any(each.everyday.key == finding.key for each in self.off)


def problems_at(levels: Sequence[Levels], players: int) -> list[Problem]:
    off = [each for each in levels if each.everyday.players == players and each.verdict in OFF]
    seats = tuple(each for each in off if each.everyday.subject.kind is Kind.SEAT)
    found = [Problem((each,)) for each in off if each not in seats]
    if seats:
        found.append(Problem(seats))
    return sorted(found, key=lambda problem: -problem.size)


class Outcome(StrEnum):
    # On fresh games, the subject is clearly nearer to fair, and inside the band at every level.
    FIXES = "fixes"
    # It seems to be fair, but the games were too few to show that.
    UNCONFIRMED = "unconfirmed"
    # It is clearly nearer to fair, but still outside the band at some level.
    HELPS = "helps"
    # A card is fair at its new cost, but something else is worse.
    HARMS = "harms"
    NONE = "none"
    NOTHING_TO_EDIT = "nothing to edit"


class Edit(NamedTuple):
    key: str
    before: Any
    after: Any


class Remedy(NamedTuple):
    outcome: Outcome
    edits: list[Edit]
    # By bots, the main ones first: each subject's figure with the edits.
    after: dict[str, list[Estimate]]


def remedy_for(tables: AnyTables, problem: Problem) -> Remedy | None:
    """None if no fix was sought."""
    if REMEDIES not in tables:
        return None
    own = {"players": problem.players, "kind": problem.kind.value, "problem": problem.name}
    if not (rows := records(where(tables[REMEDIES], **own))):
        return None
    edits = records(where(tables[REMEDY_EDITS], **own))
    after: dict[str, list[Estimate]] = {}
    for row in rows if edits else ():
        after.setdefault(row.bots, []).append(Estimate.of(row))
    return Remedy(Outcome(rows[0].outcome), [Edit(r.key, r.before, r.after) for r in edits], after)
