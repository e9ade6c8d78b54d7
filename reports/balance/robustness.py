"""What could overturn a verdict: other bots, and other readings of the rules."""

import re

from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.findings.finding import Contrast, Finding, Pattern
from evenhand.analysis.findings.robustness import Recheck, dependence_on_play
from evenhand.analysis.findings.styles import poor_bots, untested_bots
from evenhand.analysis.stats.intervals import OFF
from evenhand.analysis.tables import AnyTables
from evenhand.reports.common.numbers import figure_of, share_interval
from evenhand.reports.common.rule_changes import changes_text
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.verdicts import LEGEND, marked
from evenhand.reports.common.wording import at_players, in_sentence, sentence, subject_name
from evenhand.reports.render.document import Row, TextTable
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


def _verdict_table(title: str, sides: list[str], contrasts: list[Contrast]) -> TextTable:
    rows: list[Row] = [
        [
            str(other.players),
            subject_name(*other.subject),
            *(marked(100 * each.size.value, each.verdict) for each in (base, other)),
            share_interval(other.simultaneous),
        ]
        for base, other in sorted(contrasts, key=lambda contrast: contrast.base.players)
    ]
    return TextTable(title, ["Players", "", *sides, "Its interval"], rows, LEGEND, labels=2)


def tables(study: StudyInfo, findings: BalanceFindings) -> list[TextTable]:
    """Win shares under each other reading, and among searching bots."""
    shown = []
    for name, recheck in findings.readings.items():
        reading = study.readings[name]
        title = f"Games won, in %, if {reading.about} ({changes_text(study.game, reading.changes)})"
        shown.append(_verdict_table(title, ["As played", "That reading"], recheck.contrasts))
    by_bots: dict[str, list[Contrast]] = {}
    for contrast in findings.panel.contrasts if findings.panel else ():
        if re.fullmatch(r"search(:\d+)?", contrast.other.bots):
            by_bots.setdefault(contrast.other.bots, []).append(contrast)
    for bots, own in by_bots.items():
        title = f"Games won, in %, at tables of {bots} bots"
        shown.append(_verdict_table(title, [own[0].base.bots, bots], own))
    return shown
