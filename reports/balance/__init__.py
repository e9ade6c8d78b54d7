"""The balance report. Each module makes the sections on one topic, from whichever tables exist.

A section's first paragraph is its answer.
"""

from dataclasses import replace

from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.findings.starting_vp import answer
from evenhand.analysis.findings.win_shares import has_verdict
from evenhand.analysis.tables import AnyTables
from evenhand.reports import simulate
from evenhand.reports.balance import (
    matchups,
    opening,
    pacing,
    picks,
    scoring,
    strategies,
    strong_play,
)
from evenhand.reports.balance import robustness as doubts
from evenhand.reports.balance import win_shares as shares
from evenhand.reports.common import pick_verdicts
from evenhand.reports.common import win_shares as verdict
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.render.document import Command, Document, Section
from evenhand.sim.base.names import plain

_EXAMPLES = (
    "Each page steps through such a game, from among the first that were played. Each command "
    "looks through all the games of this study, and shows the first that it finds move by move."
)


def _method(setting: StudyInfo, tables: AnyTables) -> Section:
    dealt = f"{plain(setting.game.rules.dealt)} and each " * bool(setting.game.rules.dealt)
    paragraphs = [
        f"Each {dealt}bot is dealt to a seat at random in every "
        f"game. Fair means {setting.band}, with an interval wholly inside that band; strong or "
        "weak means wholly outside it. Verdicts use wider intervals than those shown, which hold "
        "for a whole table at once."
    ]
    if "vp" in tables["seats"]:
        paragraphs.append(
            "An edge in VP is the head start that cancels it: with so many VP less, and nothing "
            "else changed, it wins a fair share. The games counted above leave out those that "
            "tried this, and the other side experiments."
        )
    return setting.method(*paragraphs)


def first_verdict(setting: StudyInfo, findings: BalanceFindings) -> str:
    """From the main games alone, while the rest is played."""
    said = [*setting.warnings, opening.yes_or_no(setting, answer(findings.tables))]
    return f"Is it balanced? {' '.join(said)} The rest of the study tests that, and finds why."


def document(
    setting: StudyInfo,
    findings: BalanceFindings,
    next_steps: list[Command],
    examples: list[Command],
) -> Document:
    tables = findings.tables
    priced, ways = picks.sections(setting, tables), strategies.sections(setting, tables)
    about = [_EXAMPLES]
    judged, plain_verdict = has_verdict(tables), simulate.document(setting, tables)
    return replace(
        plain_verdict,
        subtitle=opening.subtitle(setting),
        conditions=setting.subtitle(),
        assumptions=opening.assumptions(setting),
        terminal_tables=plain_verdict.terminal_tables + pick_verdicts.headline(setting, tables),
        summary=opening.sentences(setting, tables)
        + strong_play.sentences(setting, tables) * judged,
        caveats=doubts.sentences(setting, tables) if judged else [],
        commands=next_steps,
        also_found=[section.text[0] for section in priced + ways if judged],
        picture=shares.overview(setting, tables, setting.main_players),
        sections=[
            *shares.sections(setting, tables),
            *opening.cause_sections(setting, tables),
            *opening.compensation_sections(setting, tables),
            *pick_verdicts.sections(setting, tables),
            *strong_play.sections(setting, tables),
            *doubts.sections(setting, tables),
            *(matchups.sections(setting, tables["matchups"]) if setting.game.rules.dealt else ()),
            *priced,
            scoring.section(setting, tables),
            pacing.section(setting, tables),
            *ways,
            *(
                Section("Bots", text_tables=[text_table])
                for text_table in verdict.mixed_table(tables["bots"])
            ),
            Section("Example games", about, commands=examples),
            _method(setting, tables),
        ],
    )
