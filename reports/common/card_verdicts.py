"""Verdicts on cards, and their fair costs, in sentences, tables and charts."""

import math
from typing import Any

import pandas as pd

from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.findings.finding import Finding, Pattern, patterns
from evenhand.analysis.findings.picks import pick_findings, verdicts_by
from evenhand.analysis.pricing.card_verdicts import RARELY, Reason
from evenhand.analysis.pricing.needs import NEED_LIMIT
from evenhand.analysis.pricing.pick_verdicts import VERDICTS
from evenhand.analysis.stats.intervals import BASIC, OFF, STRONG, UNDECIDED
from evenhand.analysis.tables import AnyTables, records, where
from evenhand.reports.common.numbers import percent, percentage_points
from evenhand.reports.common.remedies import with_remedy
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.verdicts import (
    LEGEND,
    MARKS_KEY,
    Sides,
    marked_rows,
    players_column,
    verdict_column,
)
from evenhand.reports.common.wording import at_players, mentions, problem_opening, some_of
from evenhand.reports.render.charts import Dots, dot_chart
from evenhand.reports.render.document import Chart, Column, Section, TextTable
from evenhand.sim.base.names import label, listed, plain, plural
from evenhand.sim.game import GameSpec

_WITHOUT_VERDICT = [each for each in Reason if each not in (Reason.NONE, Reason.CHEAPER_TWIN)]
_MOST_NAMED = 4
# The terminal and the chart show this many cards: those that are off, then the most needed.
_MOST_SHOWN = 20
NEED_NOTE = (
    "Need is the win share, in pp, that a seat loses when it alone may not take the card. Taken is "
    "the share of the seats that could take it which did."
)

NOISE = "A card plays only the games that its verdict takes, so a few pp of need can be chance."


def why(table: pd.DataFrame, finding: Finding) -> str:
    """The end of a sentence that starts "It"."""
    (row,) = records(where(table, players=finding.players, picked=finding.subject.name))
    if row.verdict == STRONG:
        others = [label(name) for name in row.barred_with.split(", ") if name]
        barred = f"either it or {listed(others)}" if others else "it"
        return (
            f"is a must: a seat that may not take {barred} loses "
            f"{percentage_points(row.estimate)} of a fair {percent(1 / row.players, 0)}"
        )
    if row.reason:
        return f"is never worth its cost, since {row.reason}"
    return (
        f"is taken by {percent(row.pick_rate, 0)} of the seats that could, and one that is made to "
        f"take it loses {percentage_points(row.loss)}"
    )


def problem_text(game: GameSpec, table: pd.DataFrame, problem: Pattern) -> str:
    return f"{problem_opening(game, problem)} {why(table, problem.worst)}."


def _without_verdicts(table: pd.DataFrame) -> list[str]:
    said = []
    for reason in _WITHOUT_VERDICT:
        sizes = where(table, reason=reason.value).groupby("picked", sort=False)["players"]
        if names := [f"{label(str(card))} ({at_players(list(own))})" for card, own in sizes]:
            bots, cards = table["bots"].iloc[0], some_of(names, _MOST_NAMED)
            said.append(f"The bot {bots} gives no verdict on {cards}: {reason}.")
    return [" ".join(said)] if said else []


def sentences(findings: BalanceFindings) -> list[str]:
    """Describe the most needed card and the least, and name the other problems."""
    game, table, noun = (
        findings.game,
        verdicts_by(findings.tables),
        plain(findings.game.rules.picked),
    )
    problems = patterns(each for each in pick_findings({VERDICTS: table}) if each.is_off)
    said = []
    for verdict in OFF:
        if own := [each for each in problems if each.verdict == verdict]:
            also = f" Also too {verdict}: {mentions(game, own[1:])}." if own[1:] else ""
            said.append(
                with_remedy(problem_text(game, table, own[0]), findings, own[0].worst) + also
            )
    if problems and BASIC not in set(table["verdict"]):
        said[-1] += f" If all are meant to take a {noun}, or nobody, mark it in a column basic."
    if not problems:
        undecided = len(where(table, verdict=UNDECIDED.value, reason=""))
        close = f", but {undecided} results are too close to call" if undecided else ""
        said.append(f"No {noun} is clearly too strong or too weak{close}.")
    return said + _without_verdicts(table)


def _ranked(table: pd.DataFrame) -> pd.DataFrame:
    judged = table.dropna(subset="estimate")
    return judged.sort_values("estimate", ascending=False, kind="stable")


def _most_telling(table: pd.DataFrame) -> pd.DataFrame:
    ranked = _ranked(table)
    is_off = ranked["verdict"].isin(OFF)
    return ranked[is_off | ((~is_off).cumsum() <= _MOST_SHOWN - is_off.sum())]


def _need(row: Any) -> str:
    if math.isnan(row.need):
        return ""
    return f"{100 * row.need:z.1f} ±{100 * (row.need_high - row.need):.1f}"


def _columns(game: GameSpec, table: pd.DataFrame) -> list[Column]:
    columns: list[Column] = [(label(game.rules.picked), map(label, table["picked"]))]
    if table["cost"].notna().any():
        columns.append(("Cost", map(str, table["cost"])))
    columns.append(("Need", map(_need, records(table))))
    columns.append(("Taken", [percent(rate, 0) for rate in table["pick_rate"]]))
    return [*columns, verdict_column(table)]


def _joint_needs(table: pd.DataFrame) -> list[str]:
    """Why a card with little need of its own is strong."""
    needs = {}
    for row in records(where(table, verdict=STRONG.value)):
        if row.barred_with:
            group = sorted(map(label, [row.picked, *row.barred_with.split(", ")]))
            needs[listed(group)] = 100 * row.estimate
    return [f"{group} together have a need of {need:.1f}." for group, need in needs.items()]


def terminal_tables(study: StudyInfo, tables: AnyTables) -> list[TextTable]:
    every = where(verdicts_by(tables), players=study.main_players)
    if (table := _most_telling(every)).empty:
        return []
    note, noun = (
        " ".join([NEED_NOTE, *_joint_needs(table)]),
        label(plural(study.game.rules.picked)),
    )
    if rest := len(_ranked(every)) - len(table):
        note += f" The report has the other {rest}."
    title = f"{noun} at {study.main_players} players, for {table['bots'].iloc[0]} bots"
    return [TextTable.of(title, _columns(study.game, table), note)]


def _figures(game: GameSpec, table: pd.DataFrame) -> TextTable:
    table = table.sort_values(["players", "estimate"], ascending=[True, False], kind="stable")
    notes = [
        f"barred with {plain(row.barred_with)}: {100 * row.estimate:.1f}"
        if row.barred_with
        else row.reason
        for row in records(table)
    ]
    columns = [players_column(table), *_columns(game, table), ("Note", notes)]
    return TextTable.of(f"Every {plain(game.rules.picked)}", columns, NEED_NOTE, labels=2)


def needs_table(game: GameSpec, title: str, sides: Sides) -> TextTable:
    """The needs side by side, of the cards that are off or most needed on some side."""
    shown = pd.concat(_most_telling(own) for own in sides.values())
    order = shown.groupby("picked")["estimate"].max().sort_values(ascending=False)
    rows = marked_rows(order.index, sides, "picked", 100)
    rows = [[label(str(card)), *cells] for card, *cells in rows]
    return TextTable(title, [label(game.rules.picked), *sides], rows, f"{NOISE} {LEGEND}")


def charts(study: StudyInfo, tables: AnyTables) -> list[Chart]:
    players = study.main_players
    if (shown := _most_telling(where(verdicts_by(tables), players=players))).empty:
        return []
    needs = shown.assign(low=shown["simultaneous_low"], high=shown["simultaneous_high"])
    rates = shown.assign(estimate=shown["pick_rate"], low=math.nan, high=math.nan)
    panels = Dots(needs, "Need, pp", NEED_LIMIT / players), Dots(rates, "Taken, %", RARELY)
    caption, note = f"Need and use, at {players} players", f"The lines mark the limits. {MARKS_KEY}"
    return [dot_chart(caption, map(label, shown["picked"]), *panels, wide=True, note=note)]


def method_text(game: GameSpec, tables: AnyTables) -> str:
    bots, noun = verdicts_by(tables)["bots"].iloc[0], plain(game.rules.picked)
    return (
        f"One {bots} bot is barred from a {noun}, or from it and its close substitutes. It is too "
        "strong if that clearly costs over "
        f"{percent(NEED_LIMIT, 0)} of a fair share. It is too weak if under {percent(RARELY, 0)} "
        "of the seats that could take it do, and a seat that is made to take it, in place of one "
        "that costs no more, clearly loses."
    )


def sections(study: StudyInfo, findings: BalanceFindings) -> list[Section]:
    game, tables = study.game, findings.tables
    if not (drawn := charts(study, tables)):
        return []
    text, shown = [" ".join(sentences(findings)), method_text(game, tables)], verdicts_by(tables)
    return [Section(f"{label(game.rules.picked)} verdicts", text, drawn, [_figures(game, shown)])]


def _costs(row: Any) -> str:
    if math.isnan(row.low):
        return f"none from {row.lowest_tried} to {row.highest_tried}"
    span = f"{row.low:g}" if row.low == row.high else f"{row.low:g} to {row.high:g}"
    return f"{span} (the highest tried)" if row.high == row.highest_tried else span


def cost_sentences(table: pd.DataFrame) -> list[str]:
    """What to print on each card that is off, at one table size."""
    said = []
    for row in records(table[table["as_printed"].isin(OFF)]):
        fair = _costs(row)
        if math.isnan(row.low):
            fair = f"no cost from {row.lowest_tried} to {row.highest_tried}"
        said.append(f"{label(row.picked)} costs {row.cost}, and is fair at {fair}")
    return [f"{'; '.join(said)}."] if said else []


def cost_table(game: GameSpec, table: pd.DataFrame) -> TextTable:
    columns = [
        players_column(table),
        (label(game.rules.picked), map(label, table["picked"])),
        ("Cost", map(str, table["cost"])),
        ("Fair at", map(_costs, records(table))),
    ]
    note = "Each cost is tried with all others as printed, so confirm several changes together."
    return TextTable.of("Fair costs", columns, note, labels=2)
