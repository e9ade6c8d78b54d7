"""The fix for a problem, in words."""

from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.findings.finding import Finding
from evenhand.analysis.findings.problems import Outcome, Problem, Remedy
from evenhand.analysis.stats.intervals import Estimate
from evenhand.analysis.subjects import Kind
from evenhand.reports.common.numbers import percent
from evenhand.reports.common.rule_changes import edit_text
from evenhand.sim.game import GameSpec

_STARTS = {
    Outcome.FIXES: "Fix",
    Outcome.UNCONFIRMED: "Likely fix (too few games to confirm)",
    Outcome.HELPS: "Partial fix",
}


def _figures(problem: Problem, figures: list[Estimate], digits: int) -> str:
    values = [each.value for each in figures]
    if problem.is_card:
        return f"{100 * values[0]:z.{digits}f} pp"
    if problem.kind is Kind.PICKED:
        return f"{values[0]:z.1f} VP"
    return " to ".join(dict.fromkeys(percent(each, digits) for each in (min(values), max(values))))


def _then(problem: Problem) -> str:
    """The start of the sentence that gives the figures with the fix."""
    if problem.kind is Kind.PICKED:
        return "Its need is then" if problem.is_card else "It is then worth"
    return "Seats then win" if problem.kind is Kind.SEAT else "It then wins"


def _told(game: GameSpec, problem: Problem, remedy: Remedy, where: str, digits: int) -> str:
    if remedy.outcome is Outcome.NONE:
        return f"No small fix was found{where}."
    if remedy.outcome is Outcome.NOTHING_TO_EDIT:
        return (
            f"No fix was found{where}: it has no {'cost' if problem.is_card else 'number'} to edit."
        )
    edits = "; ".join(edit_text(game, *edit) for edit in remedy.edits)
    if remedy.outcome is Outcome.HARMS:
        harm = f"The edit that makes it fair ({edits}) harms the rest."
        return f"No harmless fix was found{where}. {harm}"
    main, *strong = (_figures(problem, own, digits) for own in remedy.after.values())
    then = " ".join([_then(problem), main, *(f"({each} in strong play)" for each in strong)])
    return f"{_STARTS[remedy.outcome]}{where}: {edits}. {then}."


def remedy_text(game: GameSpec, problem: Problem, remedy: Remedy) -> str:
    return _told(game, problem, remedy, f" at {problem.players} players", 1)


def short_remedy(game: GameSpec, problem: Problem, remedy: Remedy | None) -> str:
    """For the first screen. A fix that holds at both levels has the figures of the quoted one."""
    if remedy is None:
        return "No fix was sought."
    if remedy.outcome is Outcome.FIXES:
        remedy = remedy._replace(after={"": remedy.after[problem.worst.bots]})
    return _told(game, problem, remedy, "", 0)


def with_remedy(said: str, findings: BalanceFindings, finding: Finding) -> str:
    """What was `said` of a finding, and then its fix, if one was sought."""
    problem = findings.problem_with(finding)
    remedy = findings.remedy(problem)
    return f"{said} {remedy_text(findings.game, problem, remedy)}" if remedy else said
