"""What could overturn a verdict: other bots, and other readings of the rules."""

import re

from evenhand.analysis.findings.finding import Pattern
from evenhand.analysis.findings.robustness import (
    Contrast,
    Recheck,
    by_panel,
    by_reading,
    dependence_on_play,
    poor_bots,
    reading_tables,
    untested_bots,
)
from evenhand.analysis.stats.intervals import OFF
from evenhand.analysis.tables import AnyTables
from evenhand.reports.balance import win_shares as shares
from evenhand.reports.common import win_shares as verdict
from evenhand.reports.common.rule_changes import changes_text
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.wording import (
    at_players,
    in_sentence,
    percent,
    sentence,
    share_interval,
    subject_name,
)
from evenhand.reports.render.document import Cell, Section, TextTable
from evenhand.sim.base.names import counted, listed
from evenhand.sim.game import GameSpec

_EXAMPLES = 2


def case_of(game: GameSpec, pattern: Pattern) -> str:
    verdict = f"too {pattern.verdict}" if pattern.verdict in OFF else pattern.verdict
    return f"{in_sentence(game, pattern.subject)} is {verdict} at {at_players(pattern.sizes)}"


def _among(contrast: Contrast) -> str:
    return f" among {contrast.theirs.bots} bots" * (contrast.theirs.bots != contrast.ours.bots)


def _no_change(game: GameSpec, recheck: Recheck) -> str:
    if recheck.settled:
        first = recheck.settled[0]
        (contrast,) = (each for each in recheck.contrasts if each.theirs is first.findings[0])
        return f"{case_of(game, first)}{_among(contrast)}, which the main games leave undecided"
    undecided, results = recheck.undecided, len(recheck.contrasts)
    said = "no verdict clearly changes"
    said += f", though {undecided} of {results} results are undecided" * bool(undecided)
    if undecided == results:
        said = "the verdicts may or may not hold: too few such games were played"
    for contrast in recheck.shifts[:1]:
        ours, theirs = contrast
        said += (
            f". But {in_sentence(game, ours.subject)} clearly moves at {ours.players} players"
            f"{_among(contrast)}, from {percent(ours.size.value)} to {percent(theirs.size.value)}"
        )
    return said


def _caveat(game: GameSpec, tables: AnyTables, bots: list[str]) -> str:
    if poor := poor_bots(tables, bots):
        return f" But {listed(poor)} played these rules poorly."
    untested = untested_bots(game, tables, bots)
    return f" Check with the bots ladder that {listed(untested)} can play." if untested else ""


def _on_play(game: GameSpec, tables: AnyTables) -> str:
    recheck = by_panel(tables)
    if recheck is None:
        return "No other bots were compared, and another way of playing may give other verdicts."
    if not recheck.contradictions:
        others = counted(len({each.theirs.bots for each in recheck.contrasts}), "other bot")
        return f"With {others} playing instead, {_no_change(game, recheck)}."
    shown = [(each.findings[0].bots, each) for each in recheck.contradictions[:_EXAMPLES]]
    cases = "; ".join(f"among {bots} bots, {case_of(game, each)}" for bots, each in shown)
    depending, total, spares_problems = dependence_on_play(tables)
    return (
        f"Depends on play: bots disagree on {depending} of {total} verdicts"
        + ", but on none of the findings above" * spares_problems
        + f". {sentence(cases)}"
        + _caveat(game, tables, list(dict(shown)))
    )


def _on_reading(setting: StudyInfo, name: str, recheck: Recheck) -> str:
    start = f"If {setting.readings[name].about}"
    if not recheck.contradictions:
        return f"{start}, {_no_change(setting.game, recheck)}."
    cases = [case_of(setting.game, each) for each in recheck.contradictions]
    count = sum(len(each.findings) for each in recheck.contradictions)
    return (
        f"{start}, {count} of {len(recheck.contrasts)} verdicts clearly change{'s' * (count == 1)}"
        f"{'. For example,' if len(cases) > _EXAMPLES else ':'} {'; '.join(cases[:_EXAMPLES])}."
    )


def sentences(setting: StudyInfo, tables: AnyTables) -> list[str]:
    readings = by_reading(tables).items()
    return [_on_play(setting.game, tables), *(_on_reading(setting, *each) for each in readings)]


def side_by_side(title: str, sides: list[str], contrasts: list[Contrast]) -> TextTable:
    cells: list[list[str | Cell]] = [
        [
            str(theirs.players),
            subject_name(*theirs.subject),
            *(Cell(f"{percent(f.size.value)} {f.verdict}", str(f.verdict)) for f in (ours, theirs)),
            share_interval(theirs.size),
        ]
        for ours, theirs in sorted(contrasts, key=lambda contrast: contrast.ours.players)
    ]
    return TextTable(title, ["Players", "", *sides, "95% interval"], cells, labels=2)


def _reading_section(setting: StudyInfo, tables: AnyTables, name: str, recheck: Recheck) -> Section:
    reading, own = setting.readings[name], reading_tables(tables, name)
    drawn = shares.at_one_size(setting, own, setting.main_players)
    sides = ["As played", "That reading"]
    return Section(
        f"If {reading.about}",
        [
            _on_reading(setting, name, recheck),
            f"This reading is {changes_text(setting.game, reading.changes)}. It was played for "
            f"{counted(own['seats']['games'].max(), 'game')} at each table size. A verdict changes "
            "only if both readings give a decided one.",
        ],
        [shares.dots_chart(setting, f"{setting.main_players} players", drawn, verdict.DOTS_KEY)],
        [side_by_side("Win shares under both readings", sides, recheck.contrasts)],
    )


def _search_section(tables: AnyTables) -> list[Section]:
    recheck, by_bots = by_panel(tables), dict[str, list[Contrast]]()
    for contrast in recheck.contrasts if recheck else ():
        if re.fullmatch(r"search(:\d+)?", contrast.theirs.bots):
            by_bots.setdefault(contrast.theirs.bots, []).append(contrast)
    if not by_bots:
        return []
    games = tables["panel_seats"].groupby("bots")["games"].max()
    shown = [
        side_by_side(
            f"{counted(games[bots], 'game')} of {bots} bots only", [own[0].ours.bots, bots], own
        )
        for bots, own in by_bots.items()
    ]
    text = (
        "A searching bot tries each option by playing the game out many times, so it leans less "
        "on what the scripted bots were taught. It is slow, so its intervals are wider."
    )
    return [Section("Tables of searching bots", [text], text_tables=shown)]


def sections(setting: StudyInfo, tables: AnyTables) -> list[Section]:
    found = [_reading_section(setting, tables, *each) for each in by_reading(tables).items()]
    return found + _search_section(tables)
