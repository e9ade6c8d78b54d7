"""What could overturn a verdict: other bots, and other readings of the rules."""

import re

from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.findings.finding import Contrast, Finding, Pattern
from evenhand.analysis.findings.robustness import Recheck, dependence_on_play
from evenhand.analysis.findings.styles import poor_bots, untested_bots
from evenhand.analysis.stats.intervals import OFF
from evenhand.analysis.tables import AnyTables, where
from evenhand.reports.balance.win_shares import at_one_size, wins_chart
from evenhand.reports.common.numbers import figure_of, share_interval
from evenhand.reports.common.rule_changes import changes_text
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.verdicts import DOTS_KEY, worded_share
from evenhand.reports.common.wording import at_players, in_sentence, sentence, subject_name
from evenhand.reports.render.document import Row, Section, TextTable
from evenhand.sim.base.names import counted, listed
from evenhand.sim.game import GameSpec

_EXAMPLES = 2


def case_of(game: GameSpec, pattern: Pattern) -> str:
    verdict = f"too {pattern.verdict}" if pattern.verdict in OFF else pattern.verdict
    return f"{in_sentence(game, pattern.subject)} is {verdict} at {at_players(pattern.sizes)}"


def _no_change(game: GameSpec, recheck: Recheck) -> str:
    main_bots = {each.base.key: each.base.bots for each in recheck.contrasts}

    def among(other: Finding) -> str:
        return f" among {other.bots} bots" if other.bots != main_bots[other.key] else ""

    if recheck.settled:
        first = recheck.settled[0]
        case = case_of(game, first) + among(first.findings[0])
        return f"{case}, which the main games leave undecided"
    undecided, results = recheck.undecided, len(recheck.contrasts)
    if undecided == results:
        said = "the verdicts may or may not hold: too few such games were played"
    elif undecided:
        said = f"no verdict clearly changes, though {undecided} of {results} results are undecided"
    else:
        said = "no verdict clearly changes"
    if recheck.shifts:
        base, other = recheck.shifts[0]
        said += (
            f". But {in_sentence(game, base.subject)} clearly moves at {base.players} players"
            f"{among(other)}, from {figure_of(base)} to {figure_of(other)}"
        )
    return said


def _caveat(game: GameSpec, tables: AnyTables, bots: list[str]) -> str:
    if poor := poor_bots(tables, bots):
        return f" But {listed(poor)} played these rules poorly."
    untested = untested_bots(game, tables, bots)
    return f" Check with the bots ladder that {listed(untested)} can play." if untested else ""


def _on_play(findings: BalanceFindings) -> str:
    game, recheck = findings.game, findings.panel
    if recheck is None:
        return "No other bots were compared, and another way of playing may give other verdicts."
    if not recheck.contradictions:
        others = counted(len({each.other.bots for each in recheck.contrasts}), "other bot")
        return f"With {others} playing instead, {_no_change(game, recheck)}."
    shown = [(each.findings[0].bots, each) for each in recheck.contradictions[:_EXAMPLES]]
    cases = "; ".join(f"among {bots} bots, {case_of(game, each)}" for bots, each in shown)
    depending, spares_problems = dependence_on_play(findings.shares)
    spared = ", but on none of the findings above" if spares_problems else ""
    return (
        f"Depends on play: bots disagree on {depending} of {len(findings.shares)} verdicts"
        f"{spared}. {sentence(cases)}{_caveat(game, findings.tables, list(dict(shown)))}"
    )


def _on_reading(study: StudyInfo, name: str, recheck: Recheck) -> str:
    start = f"If {study.readings[name].about}"
    if not recheck.contradictions:
        return f"{start}, {_no_change(study.game, recheck)}."
    cases = [case_of(study.game, each) for each in recheck.contradictions]
    count = recheck.verdicts_changed
    verb = "changes" if count == 1 else "change"
    return (
        f"{start}, {count} of {len(recheck.contrasts)} verdicts clearly {verb}"
        f"{'. For example,' if len(cases) > _EXAMPLES else ':'} {'; '.join(cases[:_EXAMPLES])}."
    )


def sentences(study: StudyInfo, findings: BalanceFindings) -> list[str]:
    return [_on_play(findings), *(_on_reading(study, *each) for each in findings.readings.items())]


def contrast_table(title: str, sides: list[str], contrasts: list[Contrast]) -> TextTable:
    rows: list[Row] = [
        [
            str(other.players),
            subject_name(*other.subject),
            *(worded_share(each.size.value, each.verdict) for each in (base, other)),
            share_interval(other.size),
        ]
        for base, other in sorted(contrasts, key=lambda contrast: contrast.base.players)
    ]
    return TextTable(title, ["Players", "", *sides, "95% interval"], rows, labels=2)


def _reading_section(study: StudyInfo, tables: AnyTables, name: str, recheck: Recheck) -> Section:
    reading, games = study.readings[name], where(tables["reading_seats"], reading=name)["games"]
    drawn = at_one_size(tables, "reading_", reading=name, players=study.main_players)
    sides = ["As played", "That reading"]
    return Section(
        f"If {reading.about}",
        [
            _on_reading(study, name, recheck),
            f"This reading is {changes_text(study.game, reading.changes)}. It was played for "
            f"{counted(games.max(), 'game')} at each table size. A verdict changes "
            "only if both readings give a decided one.",
        ],
        [wins_chart(study, f"{study.main_players} players", drawn, DOTS_KEY)],
        [contrast_table("Win shares under both readings", sides, recheck.contrasts)],
    )


def _search_sections(findings: BalanceFindings) -> list[Section]:
    by_bots: dict[str, list[Contrast]] = {}
    for contrast in findings.panel.contrasts if findings.panel else ():
        if re.fullmatch(r"search(:\d+)?", contrast.other.bots):
            by_bots.setdefault(contrast.other.bots, []).append(contrast)
    if not by_bots:
        return []
    games = findings.tables["panel_seats"].groupby("bots")["games"].max()
    shown = [
        contrast_table(
            f"{counted(games[bots], 'game')} of {bots} bots only", [own[0].base.bots, bots], own
        )
        for bots, own in by_bots.items()
    ]
    text = (
        "A searching bot tries each option by playing the game out many times, so it leans less "
        "on what the scripted bots were taught. It is slow, so its intervals are wider."
    )
    return [Section("Tables of searching bots", [text], text_tables=shown)]


def sections(study: StudyInfo, findings: BalanceFindings) -> list[Section]:
    found = [_reading_section(study, findings.tables, *each) for each in findings.readings.items()]
    return found + _search_sections(findings)
