"""The verdicts on dealt items and seats, in sentences and in tables for the terminal."""

import pandas as pd

from evenhand.analysis.findings.balance import BalanceFindings, leaders
from evenhand.analysis.findings.descriptions import precision_of
from evenhand.analysis.findings.finding import Pattern
from evenhand.analysis.findings.win_shares import never_dealt, standing
from evenhand.analysis.stats.intervals import FAIR, OFF, STRONG
from evenhand.analysis.subjects import Kind, seated
from evenhand.analysis.tables import AnyTables, where
from evenhand.reports.common.causes import why_text
from evenhand.reports.common.numbers import head_start, percent, percentage_points
from evenhand.reports.common.remedies import with_remedy
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.verdicts import (
    LEGEND,
    marked,
    marked_rows,
    players_column,
    share_columns,
    verdict_column,
    with_names,
)
from evenhand.reports.common.wording import (
    at_players,
    mentions,
    problem_opening,
)
from evenhand.reports.render.document import TextTable
from evenhand.sim.base.names import label, listed

_MOST_WATCHED = 2


def problem_text(study: StudyInfo, findings: BalanceFindings, problem: Pattern) -> str:
    """Describe a problem at its worst table size, with its cause if one was looked for."""
    worst, side = problem.worst, "above" if problem.verdict == STRONG else "below"
    said = (
        f"{problem_opening(study.game, problem)} wins {percent(worst.size.value)} of its games, "
        f"{percentage_points(worst.gap)} {side} a fair {percent(worst.fair)}{head_start(worst.vp)}."
    )
    if why := findings.explanation(worst):
        return f"{said} {why_text(study, why)}"
    if worst.key in findings.explanations:
        return f"{said} No cause that was tried clearly explains it."
    return said


def _never_dealt(study: StudyInfo, dealt: pd.DataFrame) -> str:
    """Name the items left out, as in "Dinghy and Lugger were never dealt"."""
    said = []
    for sizes, items in never_dealt(study.scenarios[0].dealt_items, dealt).items():
        verb = "was" if len(items) == 1 else "were"
        at = f" at {at_players(sizes)}" if len(sizes) < len(study.players) else ""
        said.append(f"{listed([label(item) for item in items])} {verb} never dealt{at}")
    return "; ".join(said)


def _the_rest(study: StudyInfo, findings: BalanceFindings, kind: Kind) -> str:
    """A sentence on the fair or undecided results of one kind of subject, or ""."""
    own, what = standing(findings.shares, kind), kind.noun(study.game)
    count, close = f"{own.undecided} of {own.results}", "too close to call on this many games"
    if findings.doubts and own.undecided:  # more games would not help
        return f"{count} {what} results are undecided."
    if own.any_off:
        return f"{count} {what} results are {close}." if own.is_mostly_undecided else ""
    if not own.undecided:
        if kind is Kind.DEALT and (left_out := _never_dealt(study, findings.tables["dealt"])):
            return f"Every {what} dealt is fair: {study.band}. {left_out}."
        return f"Every {what} is fair: {study.band}."
    if own.undecided == own.results:
        return f"No {what} can be judged yet: play more games."
    watched = mentions(study.game, own.to_watch[:_MOST_WATCHED])
    return (
        f"No {what} is clearly too strong or too weak, but {count} results "
        f"{'is' if own.undecided == 1 else 'are'} {close}"
        + (f"; watch {watched}." if watched else ".")
    )


def share_sentences(study: StudyInfo, findings: BalanceFindings) -> list[str]:
    """Describe the largest problem of each kind and verdict, and then sum up the rest."""
    first = leaders(findings.ranked_problems)
    also = [
        f"Also too {verdict}: {mentions(study.game, own)}."
        for verdict in OFF
        if (own := [p for p in findings.ranked_problems[len(first) :] if p.verdict == verdict])
    ]
    said, fixed = [], []
    for each in first:
        text, problem = problem_text(study, findings, each), findings.problem_with(each.worst)
        if problem not in fixed:
            text = with_remedy(text, findings, each.worst)
        elif (remedy := findings.remedy(problem)) and remedy.edits:
            text += " The seats have one fix, as above."
        said.append(text)
        fixed.append(problem)
    said.append(" ".join(also))
    said += [_the_rest(study, findings, kind) for kind in seated(findings.tables)]
    return list(filter(None, said))


def _detail_table(study: StudyInfo, kind: Kind, table: pd.DataFrame) -> TextTable:
    names = label(kind.key(study.game)), with_names(table, kind)["name"]
    note = f"Fair is {study.band} ({percent(1 / study.main_players)})."
    columns = [names, *share_columns(table), verdict_column(table)]
    return TextTable.of(f"Win share by {kind.noun(study.game)}", columns, note)


def _by_size_table(study: StudyInfo, kind: Kind, table: pd.DataFrame) -> TextTable:
    named = with_names(table, kind)
    sides = {str(players): where(named, players=players) for players in study.players}
    rows = marked_rows(named["name"].unique(), sides, "name", 100)
    rows.append(["Fair share", *(marked(100 / players, FAIR) for players in study.players)])
    margin = 100 * precision_of(table)
    title = f"Win share by {kind.noun(study.game)}, in %, to ±{margin:.1f} pp or better"
    return TextTable(title, ["Players", *sides], rows, LEGEND, footers=1)


def bot_tables(bots: pd.DataFrame) -> list[TextTable]:
    """The table of win shares by bot, or nothing if only one bot played."""
    if bots["bot"].nunique() == 1:
        return []
    columns = [players_column(bots), ("Bot", bots["bot"]), *share_columns(bots)]
    return [TextTable.of("Win share by bot", columns, labels=2)]


def share_tables(study: StudyInfo, tables: AnyTables) -> list[TextTable]:
    """The terminal's tables of win shares by dealt item, seat and bot."""
    table_of = _by_size_table if study.several_sizes else _detail_table
    shares = [table_of(study, kind, tables[kind.table]) for kind in seated(tables)]
    return shares + bot_tables(tables["bots"])
