"""The brief: one printed page for a publisher, with no seed, key or command on it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from evenhand.analysis.findings.answer import Answer
from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.findings.card_patches import LeftAlone
from evenhand.analysis.findings.drafts import DraftProblems
from evenhand.analysis.findings.finding import Pattern
from evenhand.analysis.findings.tune import RECOMMENDED, recommendation
from evenhand.analysis.stats.intervals import OFF
from evenhand.analysis.subjects import Kind, seated
from evenhand.analysis.tables import AnyTables, records, where
from evenhand.reports import tune, tune_cards
from evenhand.reports.balance import opening, win_shares
from evenhand.reports.common import pick_verdicts
from evenhand.reports.common.answer import NOT_RUN, yes_or_no
from evenhand.reports.common.numbers import percent
from evenhand.reports.common.rule_changes import edit_text, edits_between, some_edits
from evenhand.reports.common.study_info import StudyInfo, fixed_text
from evenhand.reports.common.trust import doubts
from evenhand.reports.common.win_shares import problem_text
from evenhand.reports.common.wording import at_players, in_sentence, sentence
from evenhand.reports.render.document import Document, Section
from evenhand.sim.base.names import listed
from evenhand.sim.schema.keys import split_key

_MOST_IN_FULL, _MOST_CHANGES = 3, 6
_CHANGE = "What to change"


class Fix(NamedTuple):
    """What a search found: its tables, and what it had to make fair."""

    tables: AnyTables
    kinds: Sequence[Kind]
    # If the search was for cards' costs, the cards that it left alone.
    left_alone: Sequence[LeftAlone] | None = None


def _reason(findings: BalanceFindings, key: str) -> str:
    """Why an edit to a dealt item's or a pick's numbers is there."""
    names = {*findings.by_subject(Kind.DEALT), *findings.by_subject(Kind.PICKED)}
    if not (named := names & set(split_key(key)[1:-1])):
        return ""
    own = [each for each in findings.every_problem if each.subject.name in named]
    if not own:
        return ", to keep it fair after the other edits"
    return f", as it is {listed([f'too {p.verdict} at {at_players(p.sizes)}' for p in own[:1]])}"


def _recommendation(study: StudyInfo, findings: BalanceFindings, fix: Fix | None) -> Section:
    if fix is None:
        nothing_to_edit = "No search was made: this game names nothing to edit."
        return Section(_CHANGE, [nothing_to_edit if findings.answer is Answer.NO else "Nothing."])
    if fix.left_alone is not None:
        return Section(_CHANGE, [" ".join(tune_cards.sentences(study, fix.tables, fix.left_alone))])
    found = recommendation(fix.tables, fix.kinds)
    text = [tune.outcome(study, found, fix.kinds), *tune.what_is_left(study, found)]
    edits = [
        sentence(edit_text(study.game, row.key, row.before, row.after) + _reason(findings, row.key))
        for row in records(where(fix.tables["edits"], patch=RECOMMENDED))
    ]
    if edits:
        text += ["All this was confirmed on fresh games.", *tune.rechecks(study, found)]
    return Section(_CHANGE, [" ".join(text)], bullets=edits)


def _named(study: StudyInfo, problems: Sequence[Pattern]) -> str:
    """Every one of the problems, by name."""
    said = []
    for verdict in OFF:
        sizes: dict[str, list[int]] = {}
        for each in problems:
            if each.verdict == verdict:
                sizes.setdefault(in_sentence(study.game, each.subject), []).extend(each.sizes)
        if names := [f"{name} ({at_players(own)})" for name, own in sizes.items()]:
            said.append(f"Too {verdict}: {listed(names)}.")
    return " ".join(said)


def _described(study: StudyInfo, findings: BalanceFindings, problems: list[Pattern]) -> list[str]:
    def in_full(problem: Pattern) -> str:
        level = "" if findings.is_everyday(problem.worst) else "In strong play: "
        if problem.subject.kind is Kind.PICKED:
            return level + pick_verdicts.problem_text(findings, problem)
        return level + problem_text(study, findings, problem)

    rest = [_named(study, problems[_MOST_IN_FULL:])] if problems[_MOST_IN_FULL:] else []
    return [*map(in_full, problems[:_MOST_IN_FULL]), *rest]


def _problems(
    study: StudyInfo, findings: BalanceFindings, draft: DraftProblems | None
) -> list[Section]:
    if draft is None:
        said = _described(study, findings, findings.every_problem)
        return [Section("The largest problems", bullets=said)] if said else []
    changes = (
        f"It changes this: {some_edits(edits_between(study.scenarios[0].rules), _MOST_CHANGES)}."
    )
    new = _described(study, findings, draft.new) or ["None of the problems comes from it."]
    sections = [Section("What the draft changed", bullets=[changes, *new])]
    others = {
        "The published game has these too.": draft.old,
        "The draft does not edit these.": draft.unedited,
    }
    if said := [f"{start} {_named(study, own)}" for start, own in others.items() if own]:
        sections.append(Section("Apart from the draft", bullets=said))
    return sections


def _headline(study: StudyInfo, findings: BalanceFindings) -> str:
    if findings.answer is Answer.NO:
        return f"Not balanced at {at_players(n for n, own in findings.by_size.items() if own)}"
    return yes_or_no(study, findings)


def document(
    study: StudyInfo, findings: BalanceFindings, fix: Fix | None, draft: DraftProblems | None
) -> Document:
    band = " to ".join(map(percent, study.fair_band(study.main_players)))
    assumed = [
        f"Fair means {study.band} of the wins: at {study.main_players} players, {band}. The "
        "players were bots, not people." + ("" if findings.strong else f" {NOT_RUN}"),
        *study.ending_notices(findings.tables["endings"]),
        *(f"Every game had {fixed}." for fixed in [fixed_text(study.scenarios[0])] if fixed),
        *study.rulings(),
    ]
    first = (draft.new if draft else []) or findings.every_problem
    shown = study.at(first[0].worst.players) if first else study
    return Document(
        f"Is {study.game.title} balanced?",
        opening.subtitle(study, with_seed=False),
        notices=study.warnings + doubts(findings.tables),
        headline=_headline(study, findings),
        picture=win_shares.wins_chart(shown, findings, seated(findings.tables)),
        sections=[
            *_problems(study, findings, draft),
            _recommendation(study, findings, fix),
            Section("What was assumed", bullets=assumed),
        ],
    )


def with_recommendation(report: Document, brief: Document) -> Document:
    """The whole report, with the brief's recommendation in its opening too."""
    (own,) = (section for section in brief.sections if section.heading == _CHANGE)
    said = " ".join([f"{_CHANGE}:", *own.bullets, *own.text])
    assert report.first_screen
    short = " ".join([f"{_CHANGE}:", *(own.bullets or own.text)])
    screen = replace(report.first_screen, patch=short)
    return replace(report, summary=[*report.summary, said], first_screen=screen)
