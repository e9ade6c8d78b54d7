"""What strong play changes: the verdicts among `expert` bots."""

from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.findings.strong_play import StrongPlay
from evenhand.reports.balance.robustness import case_of
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.wording import at_players, mentions, some_of
from evenhand.sim.game import GameSpec
from evenhand.sim.scenarios.bots import EXPERT

_MOST_NAMED = 4
_START = f"With strong play ({EXPERT} bots)"
SKIPPED = "A quick study does not wait for expert to learn these rules."


def _on_problems(game: GameSpec, found: StrongPlay) -> str:
    if not (found.overturned or found.unsettled):
        return f"{_START}, all of that holds."
    parts = {
        "the verdict holds for": found.held,
        "it does not hold for": found.overturned,
        "it is too close to call for": found.unsettled,
    }
    said = [f"{words} {mentions(game, own)}" for words, own in parts.items() if own]
    return f"{_START}, {'; '.join(said)}."


def _answer(study: StudyInfo, found: StrongPlay) -> str:
    game = study.game
    new = some_of([case_of(game, each) for each in found.new], _MOST_NAMED)
    if found.held or found.overturned or found.unsettled:
        said = _on_problems(game, found) + (f" Strong play also finds that {new}." if new else "")
    else:
        said = f"{_START}, {new or 'nothing is clearly too strong or too weak'}."
    if found.outplayed_at:
        said += (
            f" But here {EXPERT} plays worse than the script at {at_players(found.outplayed_at)}."
        )
    return said


def sentences(study: StudyInfo, findings: BalanceFindings) -> list[str]:
    return [_answer(study, findings.strong_play)] if findings.strong_play else []
