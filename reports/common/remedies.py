"""The fix for a problem, in words."""

from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.findings.finding import Finding
from evenhand.analysis.findings.problems import Outcome, Problem, Remedy
from evenhand.analysis.stats.intervals import Estimate
from evenhand.analysis.subjects import Kind
from evenhand.reports.common.numbers import percent
from evenhand.reports.common.rule_changes import edit_text
from evenhand.sim.game import GameSpec

NONE_FOUND = "No small fix was found."


def edits_text(game: GameSpec, remedy: Remedy) -> str:
    return "; ".join(edit_text(game, *edit) for edit in remedy.edits)


def figures_text(problem: Problem, figures: list[Estimate], digits: int = 1) -> str:
    values = [each.value for each in figures]
    if problem.is_card:
        return f"{100 * values[0]:z.{digits}f} pp"
    if problem.kind is Kind.PICKED:
        return f"{values[0]:z.1f} VP"
    return " to ".join(dict.fromkeys(percent(each, digits) for each in (min(values), max(values))))


def then_text(problem: Problem) -> str:
    """The start of the sentence that gives the figures with the fix."""
    if problem.kind is Kind.PICKED:
        return "Its need is then" if problem.is_card else "It is then worth"
    return "Seats then win" if problem.kind is Kind.SEAT else "It then wins"


def remedy_text(game: GameSpec, problem: Problem, remedy: Remedy) -> str:
    if remedy.outcome is Outcome.NONE:
        return NONE_FOUND
    edits = edits_text(game, remedy)
    if remedy.outcome is Outcome.HARMS:
        return f"No fix was found that harms nothing else. The nearest was {edits}."
    main, *strong = (figures_text(problem, own) for own in remedy.after.values())
    then = " ".join([then_text(problem), main, *(f"({each} in strong play)" for each in strong)])
    start = "Fix" if remedy.outcome is Outcome.FIXES else "Partial fix"
    return f"{start} at {problem.players} players: {edits}. {then}."


def with_remedy(said: str, findings: BalanceFindings, finding: Finding) -> str:
    """What was `said` of a finding, and then its fix, if one was sought."""
    problem = findings.problem_with(finding)
    remedy = findings.remedy(problem)
    return f"{said} {remedy_text(findings.game, problem, remedy)}" if remedy else said
