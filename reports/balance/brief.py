"""The brief: one printed page for a publisher, with no seed, key or command on it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from evenhand.analysis.findings.answer import Answer
from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.findings.card_patches import LeftAlone
from evenhand.analysis.findings.tune import recommendation
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import AnyTables
from evenhand.reports import tune, tune_cards
from evenhand.reports.balance import opening, strong_play, win_shares
from evenhand.reports.common import pick_verdicts
from evenhand.reports.common.answer import yes_or_no
from evenhand.reports.common.numbers import percent
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.trust import failed_checks
from evenhand.reports.common.win_shares import problem_text
from evenhand.reports.common.wording import sentence
from evenhand.reports.render.document import Document, Section

_MOST_SEATED, _MOST_PICKS = 3, 1
_CHANGE = "What to change"


class Fix(NamedTuple):
    """What a search found: its tables, and what it had to make fair."""

    tables: AnyTables
    kinds: Sequence[Kind]
    # If the search was for cards' costs, the cards that it left alone.
    left_alone: Sequence[LeftAlone] | None = None


def _recommendation(study: StudyInfo, findings: BalanceFindings, fix: Fix | None) -> Section:
    if fix is None:
        said = "Nothing."
        if findings.answer is Answer.NO:
            said = "No search was made: this game names nothing to edit."
        return Section(_CHANGE, [said])
    if fix.left_alone is not None:
        return Section(_CHANGE, [" ".join(tune_cards.sentences(study, fix.tables, fix.left_alone))])
    found = recommendation(fix.tables, fix.kinds)
    text = [tune.outcome(study, found, fix.kinds), *tune.what_is_left(study, found)]
    if edits := tune.edits_in_words(study, fix.tables):
        text += [
            "All this was confirmed on fresh games.",
            *tune.rechecks(study, found),
        ]
    return Section(_CHANGE, [" ".join(text)], bullets=list(map(sentence, edits)))


def document(study: StudyInfo, findings: BalanceFindings, fix: Fix | None) -> Document:
    shares = findings.ranked_problems[:_MOST_SEATED]
    picks = findings.ranked_pick_problems[:_MOST_PICKS]
    problems = [problem_text(study, findings, each) for each in shares]
    problems += [pick_verdicts.problem_text(findings, each) for each in picks]
    if shares and not picks:
        problems += pick_verdicts.sentences(findings)
    assumed = [
        f"Fair means {study.band} of the wins: at {study.main_players} players, "
        f"{' to '.join(map(percent, study.fair_band(study.main_players)))}. The players were "
        "bots, not people.",
        *strong_play.sentences(study, findings),
        *study.ending_notices(findings.tables["endings"]),
        *opening.assumptions(study),
    ]
    sections = [Section("The largest problems", bullets=problems)] if problems else []
    sections.append(_recommendation(study, findings, fix))
    sections.append(Section("What was assumed", bullets=assumed))
    players = (shares + picks)[0].worst.players if problems else study.main_players
    return Document(
        f"Is {study.game.title} balanced?",
        opening.subtitle(study),
        notices=study.warnings + failed_checks(findings.tables),
        summary=[yes_or_no(study, findings)],
        picture=win_shares.overview(study, findings.tables, players),
        sections=sections,
    )


def with_recommendation(report: Document, brief: Document) -> Document:
    """The whole report, with the brief's recommendation in its opening too."""
    (own,) = (section for section in brief.sections if section.heading == _CHANGE)
    said = " ".join([f"{_CHANGE}:", *own.bullets, *own.text])
    return replace(report, summary=[*report.summary, said])
