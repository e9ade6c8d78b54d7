"""The brief: one printed page for a publisher, with no seed, key or command on it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.findings.starting_vp import answer
from evenhand.analysis.findings.tune import recommendation
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import AnyTables
from evenhand.reports import tune
from evenhand.reports.balance import opening, strong_play
from evenhand.reports.balance import win_shares as shares
from evenhand.reports.common import pick_verdicts
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.win_shares import ending_notices
from evenhand.reports.common.wording import percent, sentence
from evenhand.reports.render.document import Document, Section
from evenhand.sim.scenarios.bots import Bot

_MOST_SEATED, _MOST_PICKS = 3, 1
_CHANGE = "What to change"


class Fix(NamedTuple):
    """What a search found: its tables, what it had to make fair, and other bots that tried it."""

    tables: AnyTables
    kinds: Sequence[Kind]
    checkers: Sequence[Bot]


def _recommendation(setting: StudyInfo, fix: Fix | None, has_problems: bool) -> Section:
    if fix is None:
        return Section(
            _CHANGE,
            [
                "No search was made: this game names nothing to edit."
                if has_problems
                else "Nothing."
            ],
        )
    found = recommendation(fix.tables, fix.kinds)
    text = [tune.outcome(setting, found, fix.kinds), *tune.what_is_left(setting, found)]
    checks = [
        "All this was confirmed on fresh games.",
        *tune.rechecks(setting, found, fix.checkers),
    ]
    edits = [sentence(edit) for edit in tune.edits_in_words(setting, fix.tables)]
    return Section(_CHANGE, [" ".join(text + checks * bool(edits))], bullets=edits)


def document(setting: StudyInfo, findings: BalanceFindings, fix: Fix | None) -> Document:
    tables = findings.tables
    found = answer(tables)
    largest = found.seated[:_MOST_SEATED] + found.picks[:_MOST_PICKS]
    problems = [opening.problem_text(setting, tables, each) for each in largest]
    problems += pick_verdicts.sentences(setting, tables) * (bool(largest) and not found.picks)
    assumed = [
        f"Fair means {setting.band} of the wins: at {setting.main_players} players, "
        f"{' to '.join(map(percent, setting.fair_band(setting.main_players)))}. The players were "
        "bots, not people.",
        *strong_play.sentences(setting, tables),
        *(notice for notice in setting.notices if notice == strong_play.SKIPPED),
        *ending_notices(setting, tables["endings"]),
        *opening.assumptions(setting),
    ]
    players = largest[0].worst.players if largest else setting.main_players
    return Document(
        f"Is {setting.game.title} balanced?",
        opening.subtitle(setting),
        notices=setting.warnings,
        summary=[opening.yes_or_no(setting, found)],
        picture=shares.overview(setting, tables, players),
        sections=[
            *[Section("The largest problems", bullets=problems)] * bool(problems),
            _recommendation(setting, fix, bool(largest)),
            Section("What was assumed", bullets=assumed),
        ],
    )


def with_recommendation(report: Document, brief: Document) -> Document:
    """The whole report, with the brief's recommendation in its opening too."""
    (own,) = (section for section in brief.sections if section.heading == _CHANGE)
    said = " ".join([f"{_CHANGE}:", *own.bullets, *own.text])
    return replace(report, summary=[*report.summary, said])
