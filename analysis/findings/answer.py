"""Is the game balanced? The verdicts of everyday and of strong play, taken together."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

import pandas as pd

from evenhand.analysis.findings.finding import Finding
from evenhand.analysis.stats.intervals import FAIR, OFF, UNDECIDED, Verdict, fair_band
from evenhand.analysis.subjects import SEATED, Kind
from evenhand.analysis.tables import AnyTables, Tables, records, where
from evenhand.analysis.tables.trust import TRUST, Check
from evenhand.sim.game import GameSpec


class Answer(StrEnum):
    YES = "yes"
    NO = "no"
    UNDECIDED = "undecided"


class Levels(NamedTuple):
    """One subject at one table size. `strong` is None if strong play did not judge it."""

    everyday: Finding
    strong: Finding | None

    @property
    def findings(self) -> list[Finding]:
        return [self.everyday, self.strong] if self.strong else [self.everyday]

    @property
    def verdict(self) -> Verdict:
        """Off if it is off at either level, and fair only if it is fair at both."""
        verdicts = [each.verdict for each in self.findings]
        if off := [verdict for verdict in OFF if verdict in verdicts]:
            return self.everyday.verdict if self.everyday.verdict in off else off[0]
        return FAIR if verdicts == [FAIR, FAIR] else UNDECIDED


def levels_of(everyday: Sequence[Finding], strong: Sequence[Finding]) -> list[Levels]:
    by_key = {finding.key: finding for finding in strong}
    return [Levels(finding, by_key.get(finding.key)) for finding in everyday]


def answer_of(levels: Sequence[Levels]) -> Answer:
    verdicts = {each.verdict for each in levels}
    if verdicts & set(OFF):
        return Answer.NO
    return Answer.YES if verdicts == {FAIR} else Answer.UNDECIDED


def beyond_twice(levels: Sequence[Levels], tolerance: float) -> list[Finding]:
    """The win shares that, as far as the games show, could be off by twice the tolerance."""
    found = []
    for finding in (finding for each in levels for finding in each.findings):
        floor, ceiling = fair_band(finding.fair, 2 * tolerance)
        is_inside = floor <= finding.simultaneous.low and finding.simultaneous.high <= ceiling
        if finding.subject.kind in SEATED and not is_inside:
            found.append(finding)
    return found


class Doubt(NamedTuple):
    """A check that some bots failed, with its estimate at each table size where they did."""

    check: Check
    bots: str
    estimates: dict[int, float]


def doubts_in(tables: AnyTables) -> list[Doubt]:
    found: dict[tuple[str, str], Doubt] = {}
    for row in records(where(tables[TRUST], passed=False)) if TRUST in tables else ():
        doubt = found.setdefault((row.check, row.bots), Doubt(Check(row.check), row.bots, {}))
        doubt.estimates[row.players] = row.estimate
    return list(found.values())


def answer_tables(game: GameSpec, levels: Sequence[Levels]) -> Tables:
    rows = []
    for each in levels:
        kind, name, _ = each.everyday.subject
        strong = each.strong and str(each.strong.verdict)
        subject = f"seat {name}" if kind is Kind.SEAT else name
        verdicts = str(each.everyday.verdict), strong, str(each.verdict)
        rows.append((each.everyday.players, kind.key(game), subject, *verdicts))
    columns = ["players", "kind", "subject", "everyday", "strong", "verdict"]
    return {
        "answer": pd.DataFrame({"answer": [answer_of(levels).value]}),
        "verdicts": pd.DataFrame(rows, columns=columns),
    }
