"""The section on tokens or cards, their table on the first screen, and a place for each."""

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from evenhand.analysis.findings.answer import Levels
from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.findings.picks import verdicts_by
from evenhand.analysis.findings.worth import grants_at
from evenhand.analysis.pricing.pick_verdicts import VERDICTS
from evenhand.analysis.stats.intervals import BASIC, OFF, Estimate
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import records, where
from evenhand.reports.balance import places
from evenhand.reports.balance.places import Examples
from evenhand.reports.common import card_verdicts, pick_verdicts
from evenhand.reports.common.numbers import percent, pp, price
from evenhand.reports.common.prices import grant_extremes
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.subjects import anchor_of, linked, rules_in_words
from evenhand.reports.common.verdicts import at_both_levels
from evenhand.reports.common.wording import at_players, heading, subject_name
from evenhand.reports.render.document import Cell, Row, Section, TextTable
from evenhand.sim.base.names import label, listed, plain, plural

# The first screen has so many picks: those that are off, and then the strongest.
_MOST_SHOWN = 15
# What holders win is left out if they were so few that its interval is wider than this.
_WIDEST_INTERVAL = 0.2


# One pick's figures at one table size, by their headings.
Figures = dict[str, str | Cell]


def _rows_at(table: pd.DataFrame | None, players: int) -> dict[str, Any]:
    return {} if table is None else {r.picked: r for r in records(where(table, players=players))}


def _levels_at(findings: BalanceFindings, players: int) -> dict[str, Levels]:
    every = findings.by_subject(Kind.PICKED).items()
    return {str(name): own[players] for name, own in every if players in own}


def _figures_at(study: StudyInfo, findings: BalanceFindings) -> dict[str, Figures]:
    """Each pick's figures at the quoted table size. The strongest come first."""
    tables, players = findings.tables, study.main_players
    has_cards = study.game.rules.picks_are_cards and VERDICTS in tables
    judged = _rows_at(verdicts_by(tables) if has_cards else tables.get(VERDICTS), players)
    holders, levels = _rows_at(tables["picked_holders"], players), _levels_at(findings, players)
    top = max([0, *(each.everyday.size.value for each in levels.values())])
    found = {}
    for name in [*sorted(levels, key=lambda name: -judged[name].estimate), *judged, *holders]:
        row, held, figures = judged.get(name), holders.get(name), Figures()
        if has_cards and row and pd.notna(row.cost):
            figures["Cost"] = str(row.cost)
        if judged:
            title = "Need, pp" if has_cards else "Worth, VP"
            figures[title] = _headline_figure(levels.get(name), row, top)
        if has_cards and row and row.barred_with:
            figures["Alone"] = pp(row.need).removeprefix("+")
        if has_cards and row:
            figures["Taken, strong play" if findings.has_two_levels else "Taken"] = percent(
                row.pick_rate, 0
            )
        elif held and held.offered:
            figures["Picked"] = percent(held.pick_rate, 0)
        if held and held.high - held.low < _WIDEST_INTERVAL:
            figures["Holders win"] = percent(held.estimate, 0)
        found[name] = figures
    return found


def _headline_figure(levels: Levels | None, row: Any, top: float) -> Cell:
    if levels is None:
        return Cell("basic" if row and row.verdict == BASIC else "")
    cell = at_both_levels(levels, 100 if levels.everyday.is_need else 1)
    return replace(cell, bar=max(0, levels.everyday.size.value / top) if top else None)


def _headings(rows: list[Figures]) -> list[str]:
    return list(dict.fromkeys(name for row in sorted(rows, key=len, reverse=True) for name in row))


def _table(study: StudyInfo, figures: dict[str, Figures], note: str) -> TextTable:
    headings = _headings(list(figures.values()))
    rows: list[Row] = [
        [linked(study, Kind.PICKED, name), *(own.get(each, "") for each in headings)]
        for name, own in figures.items()
    ]
    title = f"{heading(study.game, Kind.PICKED)} at {study.main_players} players"
    return TextTable(title, [label(study.game.rules.picked), *headings], rows, note.strip())


def first_table(study: StudyInfo, findings: BalanceFindings) -> TextTable | None:
    game, players = study.game, study.main_players
    if not (figures := _figures_at(study, findings)):
        return None
    judged = _levels_at(findings, players)
    names = [name for name in figures if name in judged] or list(figures)
    off = [name for name in names if name in judged and judged[name].verdict in OFF]
    shown = [*off, *(name for name in names if name not in off)][:_MOST_SHOWN]
    notes = [game.text.glossary.get(game.rules.picked, "")]
    if judged and not off:
        notes.insert(0, f"No {plain(game.rules.picked)} is clearly too strong or too weak.")
    if game.rules.picks_are_cards and judged:
        notes.append(card_verdicts.NEED_NOTE)
    if any("Alone" in figures[name] for name in shown):
        notes.append("A card with a figure under Alone was barred together with its substitutes.")
    if rest := len(figures) - len(shown):
        notes.append(f"The section on {plain(plural(game.rules.picked))} has the other {rest}.")
    return _table(study, {n: own for n, own in figures.items() if n in shown}, " ".join(notes))


def _how_to_read(study: StudyInfo, findings: BalanceFindings) -> list[str]:
    game, what = study.game, plain(study.game.rules.picked)
    said = []
    if VERDICTS in findings.tables:
        module = card_verdicts if game.rules.picks_are_cards else pick_verdicts
        said.append(module.method_text(game, findings.tables))
    return [
        *said,
        f"How often a {what} is taken, and what its holders win, only describe: holders chose it "
        f"to suit their position, so even a {what} that did nothing would not win a fair share.",
    ]


def _at_size(study: StudyInfo, findings: BalanceFindings, figures: dict[str, Figures]) -> Section:
    module = card_verdicts if study.game.rules.picks_are_cards else pick_verdicts
    charts = module.charts(study, findings.tables) if VERDICTS in findings.tables else []
    # The first screen has a short table already.
    is_long = len(figures) > _MOST_SHOWN or study.game.rules.picks_are_cards
    tables = [_table(study, figures, "")] if figures and is_long else []
    return Section("", charts=charts, text_tables=tables, collapsed=False)


def _other_figures(findings: BalanceFindings, name: str) -> list[str]:
    """A pick's prices at fixed moments, and its need. These are not its headline worth."""
    tables, said = findings.tables, []
    for table, level in (("picked", ""), ("expert_picked", " in strong play")):
        if rows := records(where(tables[table], picked=name)) if table in tables else []:
            prices = listed([f"{price(Estimate.in_vp(row))} {row.timing}" for row in rows])
            said.append(f"Given free at {rows[0].players} players{level}, it is worth {prices}.")
    if VERDICTS in tables and findings.game.rules.picks_are_cards:
        reasons = where(verdicts_by(tables), picked=name).groupby("reason")["players"]
        said += [f"At {at_players(list(own))}, {reason!s}." for reason, own in reasons if reason]
    return [" ".join(said)] if said else []


def _place(
    study: StudyInfo,
    findings: BalanceFindings,
    name: str,
    by_size: dict[int, Figures],
    examples: Examples,
) -> Section:
    own = findings.by_subject(Kind.PICKED).get(name, {})
    if own and not study.game.rules.picks_are_cards:
        for row in records(where(findings.tables[VERDICTS], picked=name)):
            by_size[row.players] = by_size[row.players] | {"Need, pp": pp(row.need)}
    headings = _headings(list(by_size.values()))
    rows: list[Row] = [
        [str(n), *(f.get(each, "") for each in headings)] for n, f in by_size.items()
    ]
    problems = places.problem_sentences(own, partial(pick_verdicts.problem_text, findings))
    text = [rules_in_words(study, Kind.PICKED, name), *problems]
    text += places.fix_sentences(findings, own) + _other_figures(findings, name)
    return Section(
        subject_name(Kind.PICKED, name),
        list(filter(None, text)),
        text_tables=[TextTable("By the number of players", ["Players", *headings], rows)],
        commands=places.example_of(examples, Kind.PICKED, name),
        anchor=anchor_of(study.game, Kind.PICKED, name),
        status=places.status_of(own),
    )


def sentences(study: StudyInfo, findings: BalanceFindings) -> list[str]:
    if (grants := findings.tables.get("picked")) is None:
        return []
    timing = grants["timing"].iloc[0]
    return [grant_extremes(study.game.rules.picked, timing, grants_at(grants, timing))]


def sections(study: StudyInfo, findings: BalanceFindings, examples: Examples) -> list[Section]:
    figures = {players: _figures_at(study.at(players), findings) for players in study.players}
    usual_first = [figures[study.main_players], *figures.values()]
    if not (names := list(dict.fromkeys(name for own in usual_first for name in own))):
        return []
    parts = [
        _place(
            study, findings, name, {n: f[name] for n, f in figures.items() if name in f}, examples
        )
        for name in names
    ]
    section = Section(
        heading(study.game, Kind.PICKED),
        _how_to_read(study, findings),
        anchor=anchor_of(study.game, Kind.PICKED),
        by_size={n: _at_size(study.at(n), findings, own) for n, own in figures.items()},
        parts=parts,
    )
    return [section]
