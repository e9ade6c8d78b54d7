"""The verdict of a balance report, in plain sentences and in tables for the terminal."""

import math
from collections.abc import Callable

import pandas as pd

from evenhand.analysis.findings.finding import Pattern
from evenhand.analysis.findings.starting_vp import answer
from evenhand.analysis.findings.win_shares import (
    FREQUENT_ENDING,
    FrequentEnding,
    State,
    frequent_endings,
    never_dealt,
    standing,
)
from evenhand.analysis.stats.intervals import OFF, STRONG, Estimate
from evenhand.analysis.subjects import Kind, seated
from evenhand.analysis.tables import AnyTables, records
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.wording import (
    at_players,
    in_sentence,
    in_vp,
    percent,
    percentage_points,
    share_interval,
    some_of,
    subject_name,
    vp_amount,
)
from evenhand.reports.render.document import Cell, TextTable
from evenhand.sim.base.names import label, listed
from evenhand.sim.game import GameSpec

MARKS = {"strong": "+", "weak": "-", "undecided": "?", "fair": "="}
LEGEND = "= fair, + too strong, - too weak, ? undecided."
SIGNS = {"strong": "▲", "weak": "▼", "undecided": "?", "fair": ""}
# No-break spaces keep each mark with its words.
OFF_KEY = "▲\xa0too\xa0strong, ▼\xa0too\xa0weak"
DOTS_KEY = f"The shaded band is fair. {OFF_KEY}, ●\xa0fair, ○\xa0undecided."
_MOST_NAMED, _MOST_WATCHED = 4, 2


def _ending_notice(game: GameSpec, found: FrequentEnding) -> str:
    count = round(found.share * found.games)
    part = percent(found.share) if found.share >= FREQUENT_ENDING else f"{count:,}"
    whole = "" if found.share >= FREQUENT_ENDING else f"{found.games:,} "
    return (
        f"In {part} of {whole}games at {found.players} players, "
        + game.logs.endings[found.ending]
        + (f" (also at {at_players(found.also_at)})" if found.also_at else "")
        + ". These games are scored and counted like the rest."
    )


def ending_notices(setting: StudyInfo, endings: pd.DataFrame) -> list[str]:
    return [_ending_notice(setting.game, each) for each in frequent_endings(setting.game, endings)]


def table_notices(setting: StudyInfo, endings: pd.DataFrame) -> list[str]:
    return setting.all_notices() + ending_notices(setting, endings)


def head_start(vp: Estimate) -> str:
    """An edge in VP, to end a sentence with, if it was priced."""
    if math.isnan(vp.margin):
        return ""
    way, words = (1, "ahead") if vp.value > 0 else (-1, "behind")
    if vp.margin > abs(vp.value):  # its interval is lopsided, and a ± would seem to span zero
        return f", like starting roughly {abs(vp.value):.1f} VP {words}"
    return f", like starting {vp_amount(vp, way)} {words}"


def problem_text(game: GameSpec, problem: Pattern) -> str:
    """At its worst table size."""
    finding, name = problem.worst, in_sentence(game, problem.subject, opens=True)
    return (
        f"{name} is too {problem.verdict} at {at_players(problem.sizes)}. "
        + (f"At {finding.players} players it" if len(problem.sizes) > 1 else "It")
        + f" wins {percent(finding.size.value)} of its games, {percentage_points(finding.gap)} "
        f"{'above' if problem.verdict == STRONG else 'below'} a fair {percent(finding.fair)}"
        f"{head_start(finding.vp)}."
    )


def mentions(game: GameSpec, found: list[Pattern]) -> str:
    """As "seat 1 (2 and 3 players) and seat 2 (4 players)"."""
    names = [f"{in_sentence(game, each.subject)} ({at_players(each.sizes)})" for each in found]
    return some_of(names, _MOST_NAMED)


def _never_dealt(setting: StudyInfo, tables: AnyTables) -> str:
    """As "Dinghy and Lugger were never dealt"."""
    return "; ".join(
        f"{listed([label(item) for item in items])} {'was' if len(items) == 1 else 'were'} "
        "never dealt" + f" at {at_players(sizes)}" * (len(sizes) < len(setting.players))
        for sizes, items in never_dealt(setting.scenarios[0].dealt_items, tables["dealt"]).items()
    )


def _the_rest(setting: StudyInfo, tables: AnyTables, kind: Kind) -> str:
    own, what = standing(tables, kind), kind.noun(setting.game)
    count, close = f"{own.undecided} of {own.results}", "too close to call on this many games"
    match own.state:
        case State.ALL_FAIR if kind is Kind.DEALT and (left_out := _never_dealt(setting, tables)):
            return f"Every {what} dealt is fair: {setting.band}. {left_out}."
        case State.ALL_FAIR:
            return f"Every {what} is fair: {setting.band}."
        case State.ALL_UNDECIDED:
            return f"No {what} can be judged yet: play more games."
        case State.OFF:
            return ""
        case State.OFF_BUT_MOSTLY_UNDECIDED:
            return f"{count} {what} results are {close}."
        case State.OPEN:
            watched = mentions(setting.game, own.to_watch[:_MOST_WATCHED])
            return (
                f"No {what} is clearly too strong or too weak, but {count} results "
                f"{'is' if own.undecided == 1 else 'are'} {close}"
                + (f"; watch {watched}." if watched else ".")
            )


def sentences(
    setting: StudyInfo, tables: AnyTables, in_full: Callable[[Pattern], str]
) -> list[str]:
    # The first problem of each sort is given in full, so that no sort can crowd out another.
    found, firsts = answer(tables).seated, dict[object, Pattern]()
    for problem in found:
        firsts.setdefault((problem.subject.kind, problem.verdict), problem)
    rest = [problem for problem in found if problem not in firsts.values()]
    also = [
        f"Also too {verdict}: {mentions(setting.game, own)}."
        for verdict in OFF
        if (own := [problem for problem in rest if problem.verdict == verdict])
    ]
    said = list(map(in_full, firsts.values()))
    said += [" ".join(also), *(_the_rest(setting, tables, kind) for kind in seated(tables))]
    return list(filter(None, said))


def has_range(table: pd.DataFrame) -> bool:
    """Whether any other bot played enough games to widen the range across bots."""
    return "panel_bots" in table and bool((table["panel_bots"] > 1).any())


def detail_table(setting: StudyInfo, subject: Kind, table: pd.DataFrame) -> TextTable:
    """Every figure behind the verdicts."""
    several, priced = len(setting.players) > 1, "vp" in table
    panel = has_range(table)
    rows: list[list[str | Cell]] = []
    for row in records(table):
        doubts = [what for what in ("play", "reading") if getattr(row, f"depends_on_{what}", False)]
        verdict = row.verdict + f", depends on {listed(doubts)}" * bool(doubts)
        ranged = panel and row.panel_bots > 1
        rows.append(
            [str(row.players)] * several
            + [subject_name(subject, getattr(row, subject)), percent(row.estimate)]
            + [share_interval(row)]
            + ([in_vp(Estimate.in_vp(row))] if priced else [])
            + [f"{100 * row.panel_low:.1f} to {100 * row.panel_high:.1f}" if ranged else ""] * panel
            + [Cell(verdict, row.verdict)]
        )
    header = ["Players"] * several + [label(subject.key(setting.game)), "Wins", "95% interval"]
    header += ["In VP"] * priced + ["Across bots"] * panel + ["Verdict"]
    note = f"Fair is {setting.band}" + (
        "." if several else f" ({percent(1 / setting.players[0])})."
    )
    return TextTable(f"Win share by {subject.noun(setting.game)}", header, rows, note, 1 + several)


def headline_table(setting: StudyInfo, subject: Kind, table: pd.DataFrame) -> TextTable:
    """One column for each table size, if there are several."""
    if len(setting.players) == 1:
        return detail_table(setting, subject, table)
    rows: list[list[str | Cell]] = []
    for name, own in table.groupby(subject, sort=False):
        cells = {
            players: Cell(f"{100 * share:.1f}{MARKS[verdict]}", verdict)
            for players, share, verdict in own[["players", "estimate", "verdict"]].to_numpy()
        }
        rows.append([subject_name(subject, name), *(cells.get(n, "") for n in setting.players)])
    rows.append(["Fair share", *(f"{100 / count:.1f}=" for count in setting.players)])
    margin = 100 * (table["high"] - table["low"]).max() / 2
    return TextTable(
        f"Win share by {subject.noun(setting.game)}, in %, to ±{margin:.1f} pp or better",
        ["Players", *map(str, setting.players)],
        rows,
        LEGEND,
    )


def mixed_table(bots: pd.DataFrame) -> list[TextTable]:
    if bots["bot"].nunique() == 1:
        return []
    rows: list[list[str | Cell]] = [
        [str(r.players), r.bot, percent(r.estimate), share_interval(r)] for r in records(bots)
    ]
    return [
        TextTable("Win share by bot", ["Players", "Bot", "Wins", "95% interval"], rows, labels=2)
    ]
