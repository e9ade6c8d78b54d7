"""Which of a draft's problems are its own, and which the published game had already."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from evenhand.analysis.findings.finding import Finding, Pattern
from evenhand.analysis.subjects import Kind


class DraftProblems(NamedTuple):
    # Of what the draft adds or edits, first; and then whatever else it has put off.
    new: list[Pattern]
    old: list[Pattern]
    # Picks that the draft leaves alone. They are not judged under the published rules.
    unedited: list[Pattern]


def draft_problems(
    problems: Sequence[Pattern],
    edited: Collection[tuple[Kind, object]],
    published: Sequence[Finding],
    tolerance: float,
) -> DraftProblems:
    """`published` has the win shares under the published rules, by the same bots."""
    gaps = {(each.bots, each.key): each.gap / each.fair for each in published}

    def was_off(problem: Pattern) -> bool:
        return any(gaps.get((f.bots, f.key), 0) * f.direction > tolerance for f in problem.findings)

    own = [each for each in problems if each.subject[:2] in edited]
    others = [each for each in problems if each not in own]
    picks = [each for each in others if each.subject.kind is Kind.PICKED]
    old = [each for each in others if each not in picks and was_off(each)]
    return DraftProblems(own + [each for each in others if each not in picks + old], old, picks)
