"""What strong play looks like: its openings, how winners win, and whether a plan dominates."""

from typing import Any

import pandas as pd

from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.findings.strategies import best_plans
from evenhand.analysis.stats.intervals import STRONG, Estimate
from evenhand.analysis.tables import records
from evenhand.analysis.tables.strategies import DEALT_PLANS, OPENINGS, PLANS, Dominance
from evenhand.reports.common.numbers import percent, roughly, with_margin
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.wording import phrase, some_of
from evenhand.reports.render.document import Column, Section, TextTable
from evenhand.sim.base.names import label, listed, plain

_MOST_NAMED = 4
# A sentence names no plan or opening that is rarer than this, unless it is the commonest.
_COMMON = 0.05


def _common(table: pd.DataFrame, column: str) -> str:
    first, *others = records(table)[:_MOST_NAMED]
    rows = [first, *(row for row in others if row.estimate >= _COMMON)]
    return listed([f"{label(getattr(row, column))} ({percent(row.estimate, 0)})" for row in rows])


def _musts(findings: BalanceFindings, first: Any) -> str:
    """The cards that are too strong, other than the commonest plan's own."""
    cards = (each for each in findings.by_size[first.players] if each.is_card)
    musts = [c.name for c in cards if c.worst.verdict == STRONG and c.name != first.plan]
    return f"Every plan needs {some_of(list(map(label, musts)), _MOST_NAMED)}." if musts else ""


def _dominance(first: Any) -> str:
    if first.dominates == Dominance.UNTESTED:
        return "No seat can be barred from it, so whether it dominates was not tested."
    if pd.isna(first.barred):
        return "No plan dominates."
    wins = roughly(Estimate(first.barred, first.barred_low, first.barred_high))
    start = {
        Dominance.YES: f"{label(first.plan)} dominates",
        Dominance.NO: f"{label(first.plan)} does not dominate",
        Dominance.UNDECIDED: f"Whether {label(first.plan)} dominates is too close to call",
    }[first.dominates]
    fair = percent(1 / first.players)
    return f"{start}: a seat that is barred from it, and knows so, wins {wins} for a fair {fair}."


def best_plan_text(table: pd.DataFrame) -> str:
    """One dealt item's best plans, with their shares of its wins."""
    names = [f"{label(row.plan)} ({percent(row.estimate, 0)})" for row in best_plans(table)]
    return " or ".join(names) if len(names) <= 2 else "no plan more than the others"


def _plan_table(table: pd.DataFrame) -> TextTable:
    unit, rows = table["unit"].iloc[0], records(table)
    columns: list[Column] = [
        ("Plan", map(label, table["plan"])),
        ("Winners, %", map(with_margin, rows)),
        ("All seats, %", [f"{100 * row.followed:.1f}" for row in rows]),
        (f"Its winners' {unit}", [f"{row.amount:.1f}" for row in rows]),
        ("Average seat's", [f"{row.usual:.1f}" for row in rows]),
    ]
    note = "A seat's plan is the way of scoring in which it is furthest above the average seat."
    if unit != "VP":
        note = "A seat's plan is the card of which it took most, basic cards aside."
    return TextTable.of("How winners win", columns, note)


def _opening_table(about: str, table: pd.DataFrame) -> TextTable:
    rows = records(table)
    wins = [Estimate(row.win_share, row.win_share_low, row.win_share_high) for row in rows]
    columns = [
        (about.capitalize(), table["opening"]),
        ("Seats, %", map(with_margin, rows)),
        ("They win, %", [f"{100 * each.value:.0f} ±{100 * each.half_width:.0f}" for each in wins]),
    ]
    note = "An opening depends on what is on offer, so its wins need not be its doing."
    return TextTable.of("Openings", columns, note)


def _best_plan_table(study: StudyInfo, table: pd.DataFrame) -> TextTable:
    game = study.game
    rows = [
        [phrase(game, str(item), opens=True), best_plan_text(own)]
        for item, own in table.groupby("dealt", sort=False)
    ]
    header = [label(game.rules.dealt), "Wins most often by"]
    return TextTable(f"Each {plain(game.rules.dealt)}'s best plan", header, rows, labels=2)


def sections(study: StudyInfo, findings: BalanceFindings) -> list[Section]:
    tables, said, shown = findings.tables, [], []
    if PLANS in tables:
        first = records(tables[PLANS])[0]
        said += [f"Winners win by {_common(tables[PLANS], 'plan')}.", _dominance(first)]
        said += filter(None, [_musts(findings, first)])
        shown.append(_plan_table(tables[PLANS]))
    if DEALT_PLANS in tables:
        shown.append(_best_plan_table(study, tables[DEALT_PLANS]))
    if OPENINGS in tables and not (openings := tables[OPENINGS]).empty:
        about = study.game.text.opening_names[0 if openings["first_only"].any() else -1]
        said.append(f"The commonest openings ({about}) are {_common(openings, 'opening')}.")
        shown.append(_opening_table(about, openings))
    if not said:
        return []
    said[0] = f"In strong play at {study.main_players} players, {said[0][0].lower()}{said[0][1:]}"
    return [Section("Strategies", [" ".join(said)], text_tables=shown)]
