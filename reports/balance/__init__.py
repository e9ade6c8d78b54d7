"""The balance report: a first screen, a place for each subject, and then the game as a whole.

To add a section, write a module here that words what `analysis.findings` reads from
`findings.tables`, and call it in `document`. It returns nothing if its tables are missing, as in a
report on stored runs.
"""

from collections.abc import Callable
from dataclasses import replace

from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.tables import AnyTables
from evenhand.reports.balance import (
    lone_bots,
    opening,
    pacing,
    picks,
    robustness,
    scoring,
    strategies,
    strong_play,
    win_shares,
)
from evenhand.reports.balance.first_screen import first_screen
from evenhand.reports.balance.places import Examples
from evenhand.reports.common.answer import so_far
from evenhand.reports.common.people import against_people
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.trust import TRUST_ANCHOR
from evenhand.reports.common.win_shares import bot_tables
from evenhand.reports.render.document import Command, Document, Section
from evenhand.sim.base.names import counted, plain


def _method(study: StudyInfo, tables: AnyTables) -> Section:
    dealt = f"{plain(study.game.rules.dealt)} and each " if study.game.rules.dealt else ""
    paragraphs = [
        f"Each {dealt}bot is dealt to a seat at random in every game. Fair means {study.band}, "
        "with an interval wholly inside that band; strong or weak means wholly outside it. Those "
        "intervals hold for a whole table at once."
    ]
    if "vp" in tables["seats"]:
        paragraphs.append(
            "An edge in VP is the head start that cancels it. A cause is named if the subject "
            "clearly ends up nearer to fair without it. A fix is for one problem at one table "
            "size, and its figures come from fresh games. The games counted above leave out these "
            "experiments."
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


def _at_each_size(
    study: StudyInfo,
    findings: BalanceFindings,
    write: Callable[[StudyInfo, BalanceFindings], Section],
) -> dict[int, Section]:
    return {players: write(study.at(players), findings) for players in study.players}


def _the_game(study: StudyInfo, findings: BalanceFindings, examples: Examples) -> list[Section]:
    others = [command for (kind, _), command in examples.items() if kind is None]
    return [
        Section(
            "Scoring", anchor="scoring", by_size=_at_each_size(study, findings, scoring.at_size)
        ),
        Section(
            "Pacing",
            text_tables=pacing.tables(study, findings),
            commands=others,
            collapsed=True,
            anchor="pacing",
            by_size=_at_each_size(study, findings, pacing.at_size),
        ),
    ]


def document(
    study: StudyInfo, findings: BalanceFindings, next_steps: list[Command], examples: Examples
) -> Document:
    tables, summary = findings.tables, opening.sentences(study, findings)
    plans, lone = strategies.sections(study, findings), lone_bots.sections(study, findings)
    strong, caveats, also_found = [], [], []
    if findings.has_verdict:
        strong, caveats = (
            strong_play.sentences(study, findings),
            robustness.sentences(study, findings),
        )
        also_found = picks.sentences(study, findings) + [each.text[0] for each in plans + lone]
    assumptions = opening.assumptions(study)
    of_bots = [Section("Bots", text_tables=[table]) for table in bot_tables(tables["bots"])]
    styles = [replace(each, parts=lone + of_bots) for each in plans or [Section("Strategies")]]
    trust = Section(
        "Trust",
        bullets=[*strong, *caveats, *assumptions],
        text_tables=robustness.tables(study, findings),
        collapsed=True,
        anchor=TRUST_ANCHOR,
    )
    return Document(
        f"Is {study.game.title} balanced?",
        opening.subtitle(study),
        notices=study.all_notices() + study.ending_notices(tables["endings"]),
        summary=summary + strong,
        caveats=[*caveats, against_people()] if caveats else [],
        commands=next_steps,
        also_found=also_found,
        assumptions=assumptions,
        terminal_tables=bot_tables(tables["bots"]),
        first_screen=first_screen(study, findings),
        sections=[
            *win_shares.sections(study, findings, examples),
            *picks.sections(study, findings, examples),
            *(replace(each, anchor="strategies") for each in styles if plans or each.parts),
            *_the_game(study, findings, examples),
            trust,
            _method(study, tables),
        ],
    )
