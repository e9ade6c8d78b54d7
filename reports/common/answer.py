"""The answer to "Is it balanced?", in a sentence or two."""

from evenhand.analysis.findings.answer import Answer
from evenhand.analysis.findings.balance import BalanceFindings, leaders
from evenhand.analysis.findings.finding import Pattern, count_undecided
from evenhand.analysis.stats.intervals import OFF, UNDECIDED
from evenhand.analysis.subjects import seated_in
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.wording import at_players, in_sentence, some_of
from evenhand.sim.base.names import listed
from evenhand.sim.game import GameSpec

_MOST_NAMED = 4
NOT_RUN = "Strong play was not run."


def _culprits(game: GameSpec, problems: list[Pattern]) -> str:
    """Name the problems, as in "Giza and seat 4 are too weak"."""
    parts = []
    for verdict in OFF:
        own = (each for each in problems if each.verdict == verdict)
        if names := list(dict.fromkeys(in_sentence(game, each.subject) for each in own)):
            verb = "is" if len(names) == 1 else "are"
            parts.append(f"{some_of(names, _MOST_NAMED)} {verb} too {verdict}")
    return ", and ".join(parts)


def _no(findings: BalanceFindings) -> str:
    game, shares, picks = findings.game, findings.ranked_problems, findings.ranked_pick_problems
    problems = [*shares[:2], *leaders(picks), *shares[2:]] if shares else picks
    everyday = [each for each in problems if not findings.holds_in_strong_play(each)]
    by_level = {
        "": [each for each in problems if each not in everyday],
        "in everyday play, ": everyday,
        "in strong play, ": findings.strong_problems,
    }
    if not findings.strong:
        by_level = {"": problems}
    said = "; ".join(level + _culprits(game, own) for level, own in by_level.items() if own)
    nouns = [kind.noun(game) for kind in seated_in(game)]
    seated = [each.verdict for each in findings.levels[: len(findings.shares)]]
    if set(seated) & set(OFF):
        return f"No: {said}."
    if findings.undecided or (findings.strong and UNDECIDED in seated):
        return f"No: {said}, though no {' or '.join(nouns)} clearly is."
    return f"No: {said}, though every {listed(nouns)} is fair."


def _undecided(study: StudyInfo, findings: BalanceFindings) -> str:
    if not findings.has_verdict:
        why = "the bots failed a check" if findings.doubts else "too few games were played"
        return f"It is too early to say: {why}."
    if findings.strong:
        undecided = sum(each.verdict == UNDECIDED for each in findings.levels)
    else:
        undecided = count_undecided(each.everyday for each in findings.levels)
    if undecided:
        return (
            f"Undecided: nothing is clearly too strong or too weak, but {undecided} of "
            f"{len(findings.levels)} results are too close to call."
        )
    return f"Undecided: {_all_fair(study)} in everyday play."


def _all_fair(study: StudyInfo) -> str:
    nouns = [kind.noun(study.game) for kind in seated_in(study.game)]
    return f"every {listed(nouns)} is fair at {at_players(study.players)}"


def so_far(study: StudyInfo, findings: BalanceFindings) -> str:
    """The answer, without a word on whether strong play was run."""
    if findings.answer is Answer.NO:
        return _no(findings)
    if findings.answer is Answer.UNDECIDED:
        return _undecided(study, findings)
    return f"Yes: {_all_fair(study)}."


def yes_or_no(study: StudyInfo, findings: BalanceFindings) -> str:
    said = so_far(study, findings)
    return said if findings.strong else f"{said} {NOT_RUN}"
