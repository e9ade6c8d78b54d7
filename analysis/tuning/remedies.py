"""Judge a fix for one problem on fresh games, and put it in tables."""

import math
from collections.abc import Mapping, Sequence

import pandas as pd

from evenhand.analysis.findings.finding import Finding
from evenhand.analysis.findings.problems import REMEDIES, REMEDY_EDITS, Edit, Outcome, Problem
from evenhand.analysis.pricing.pick_verdicts import REACH
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import Tables
from evenhand.analysis.tables.causes import subject_key
from evenhand.sim.rules.ruleset import Rules

# A confirmation measures a win share to within this part of the band, as one standard error.
_ERROR = 0.2
# This part of a 95% margin is a one-sided 90% one.
_SURE = 0.65
_PROBLEM = ["players", "kind", "problem"]


def games_to_confirm(players: int, tolerance: float) -> int:
    """The games that a subject must be in."""
    return math.ceil((players - 1) / (_ERROR * tolerance) ** 2)


def is_surely_fixed(problem: Problem, after: Sequence[Finding], tolerance: float) -> bool:
    """Whether win shares are so far inside the band, and nearer to fair, that games can stop."""
    return all(
        abs(each.gap) + _SURE * each.size.margin <= tolerance * each.fair
        and abs(each.gap) + each.size.margin < abs(problem.worst.gap)
        and each.size.margin <= tolerance * each.fair
        for each in after
    )


def outcome_of(problem: Problem, after: Sequence[Finding], tolerance: float) -> Outcome:
    """`after` has the problem's subjects with the fix, at each level of play."""
    before = {(f.bots, f.key): f for each in problem.off for f in each.findings}
    worst = problem.worst
    part = REACH if problem.kind is Kind.PICKED else tolerance

    def fair(finding: Finding) -> float:
        return before.get((finding.bots, finding.key), worst).fair

    def gap(finding: Finding) -> float:
        return abs(finding.size.value - fair(finding))

    def band(finding: Finding) -> float:
        return part * abs(fair(finding))

    same = [each for each in after if (each.bots, each.key) == (worst.bots, worst.key)]
    if not same or not gap(same[0]) + same[0].size.margin < abs(worst.gap):
        return Outcome.NONE
    if all(gap(each) <= band(each) for each in after):
        is_precise = all(each.size.margin <= band(each) for each in after)
        return Outcome.FIXES if is_precise else Outcome.UNCONFIRMED
    was_outside = {key for key, each in before.items() if gap(each) > band(each)}
    outside = {(f.bots, f.key) for f in after if gap(f) - f.size.margin > band(f)}
    is_nearer = max(map(gap, after)) < max(map(gap, before.values()))
    return Outcome.HELPS if is_nearer and outside <= was_outside else Outcome.NONE


def edits_of(before: Rules, settings: Mapping[str, object]) -> list[Edit]:
    return [Edit(key, before[key], value) for key, value in settings.items()]


def remedy_tables(
    problem: Problem,
    outcome: Outcome = Outcome.NONE,
    edits: Sequence[Edit] = (),
    after: Sequence[Finding] = (),
) -> Tables:
    own = problem.players, problem.kind.value, problem.name
    figures = [(f.bots, subject_key(f.subject.kind, f.subject.name), *f.size) for f in after]
    if outcome in (Outcome.NONE, Outcome.NOTHING_TO_EDIT):
        edits, figures = [], [(problem.worst.bots, problem.name, math.nan, math.nan, math.nan)]
    columns = [*_PROBLEM, "bots", "subject", "estimate", "low", "high", "outcome"]
    return {
        REMEDIES: pd.DataFrame([(*own, *row, outcome.value) for row in figures], columns=columns),
        REMEDY_EDITS: pd.DataFrame([(*own, *e) for e in edits], columns=[*_PROBLEM, *Edit._fields]),
    }
