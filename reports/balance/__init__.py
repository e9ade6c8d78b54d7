"""The balance report: an opening, and then `SECTIONS`.

To add a section, write a module here with a function of the type `SectionWriter`, and list it in
`SECTIONS`. It words what `analysis.findings` reads from `findings.tables`. It returns nothing if
its tables are missing, as in a report on stored runs. Its first paragraph is its answer.
"""

from collections.abc import Callable

from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.tables import AnyTables
from evenhand.reports.balance import (
    causes,
    lone_bots,
    matchups,
    opening,
    pacing,
    picks,
    robustness,
    scoring,
    starting_vp,
    strategies,
    strong_play,
    win_shares,
)
from evenhand.reports.common import pick_verdicts
from evenhand.reports.common.answer import so_far
from evenhand.reports.common.people import against_people
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.win_shares import share_tables
from evenhand.reports.render.document import Command, Document, Section
from evenhand.sim.base.names import counted, plain

SectionWriter = Callable[[StudyInfo, BalanceFindings], list[Section]]

SECTIONS: list[SectionWriter] = [
    win_shares.sections,
    causes.sections,
    starting_vp.sections,
    pick_verdicts.sections,
    strong_play.sections,
    robustness.sections,
    matchups.sections,
    picks.sections,
    scoring.sections,
    pacing.sections,
    strategies.sections,
    lone_bots.sections,
    win_shares.bot_sections,
]
# The first paragraphs of these sections are repeated in the opening, under "Also found".
_ALSO_FOUND = (picks.sections, strategies.sections, lone_bots.sections)

_EXAMPLES = (
    "Each page steps through such a game, from among the first that were played. Each command "
    "looks through all the games of this study, and shows the first that it finds move by move."
)


def _method(study: StudyInfo, tables: AnyTables) -> Section:
    dealt = f"{plain(study.game.rules.dealt)} and each " if study.game.rules.dealt else ""
    paragraphs = [
        f"Each {dealt}bot is dealt to a seat at random in every "
        f"game. Fair means {study.band}, with an interval wholly inside that band; strong or "
        "weak means wholly outside it. Verdicts use wider intervals than those shown, which hold "
        "for a whole table at once."
    ]
    if "vp" in tables["seats"]:
        paragraphs.append(
            "An edge in VP is the head start that cancels it: with so many VP less, and nothing "
            "else changed, it wins a fair share. The games counted above leave out those that "
            "tried this, and the other side experiments."
        )
    return study.method(*paragraphs)


def first_verdict(study: StudyInfo, findings: BalanceFindings) -> str:
    """An early verdict from the main games, to show while the rest of the study is played."""
    said = " ".join([*study.warnings, so_far(study, findings)])
    return f"Is it balanced? {said} The rest of the study tests that, and finds why."


def check_notice(findings: BalanceFindings, results: int) -> str:
    advice = "The bots must pass their checks first." if findings.doubts else "Play more --games."
    return (
        f"The check fails: {counted(results, 'win share')} could still be off by twice the "
        f"tolerance. {advice}"
    )


def document(
    study: StudyInfo, findings: BalanceFindings, next_steps: list[Command], examples: list[Command]
) -> Document:
    tables, summary = findings.tables, opening.sentences(study, findings)
    written = {writer: writer(study, findings) for writer in SECTIONS}
    caveats, also_found = [], []
    if findings.has_verdict:
        summary += strong_play.sentences(study, findings)
        caveats = [*robustness.sentences(study, findings), against_people()]
        also_found = [section.text[0] for writer in _ALSO_FOUND for section in written[writer]]
    return Document(
        f"Is {study.game.title} balanced?",
        opening.subtitle(study),
        notices=study.all_notices() + study.ending_notices(tables["endings"]),
        summary=summary,
        caveats=caveats,
        commands=next_steps,
        also_found=also_found,
        assumptions=opening.assumptions(study),
        picture=win_shares.overview(study, tables, study.main_players),
        conditions=study.subtitle(),
        terminal_tables=share_tables(study, tables) + pick_verdicts.terminal_tables(study, tables),
        sections=[
            *(section for sections in written.values() for section in sections),
            Section("Example games", [_EXAMPLES], commands=examples),
            _method(study, tables),
        ],
    )
