"""Versions of a game side by side."""

from collections.abc import Mapping
from itertools import pairwise

import pandas as pd

from evenhand.analysis.findings.robustness import Contrast
from evenhand.analysis.findings.starting_vp import answer
from evenhand.analysis.findings.versions import Step, step, tables_of
from evenhand.analysis.pricing.pick_verdicts import VERDICTS
from evenhand.analysis.stats.intervals import OFF
from evenhand.analysis.subjects import seated
from evenhand.analysis.tables import AnyTables, records
from evenhand.reports.balance.opening import yes_or_no
from evenhand.reports.common.comparisons import share_chart, share_table, with_names
from evenhand.reports.common.pick_verdicts import worth_table
from evenhand.reports.common.rule_changes import edits_between, some_edits
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.win_shares import mentions
from evenhand.reports.common.wording import at_players, figure_of, in_sentence, sentence, some_of
from evenhand.reports.render.document import Cell, Chart, Command, Document, Section, TextTable
from evenhand.sim.base.names import counted, listed
from evenhand.sim.game import GameSpec
from evenhand.sim.rules.ruleset import Rules

_MOST_EDITS, _MOST_NAMED, _MOST_PANELS = 6, 3, 4


def _moves(game: GameSpec, shifts: list[Contrast]) -> list[str]:
    return [
        f"{in_sentence(game, new.subject)} goes from {figure_of(old)} to {figure_of(new)} at "
        f"{new.players} players"
        for old, new in shifts[:_MOST_NAMED]
    ]


def _effects(game: GameSpec, found: Step) -> list[str]:
    new = [f"{in_sentence(game, f.subject)} ({figure_of(f)}, {f.verdict})" for f in found.new]
    said = [
        sentence("; ".join(own))
        for own in (_moves(game, found.shifts), _moves(game, found.pick_shifts))
        if own
    ]
    said += (
        [f"New at {found.new[0].players} players: {some_of(new, 2 * _MOST_NAMED)}."] if new else []
    )
    said += [f"Now fair: {mentions(game, found.fixed)}."] * bool(found.fixed)
    for way in OFF:
        own = [each for each in found.broken if each.verdict == way]
        said += [f"Now too {way}: {mentions(game, own)}."] * bool(own)
    return said or ["Nothing clearly moves."]


def _what_changed(old: str, new: str, edits: list[str]) -> str:
    if not edits:
        return f"{new} has the same rules as {old}."
    return f"From {old} to {new}: {some_edits(edits, _MOST_EDITS)}."


def _overview(tables: AnyTables) -> TextTable:
    table = tables["versions"]
    rows: list[list[str | Cell]] = [
        [str(name), *(f"{100 * r.worst_gap:.1f} ({r.unfair})" for r in records(own))]
        for name, own in table.groupby("version", sort=False)
    ]
    note = "In pp, with the number of unfair win shares in brackets."
    header = ["Version", *(f"{size} players" for size in table["players"].unique())]
    return TextTable("The worst gap to a fair share", header, rows, note)


def _at_size(setting: StudyInfo, tables: AnyTables, players: int) -> tuple[Chart, list[TextTable]]:
    def by_version(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
        own = table[table["players"] == players]
        return {str(name): rows for name, rows in own.groupby("version", sort=False)}

    shares = by_version(
        pd.concat([with_names(tables[kind.table], kind) for kind in seated(tables)])
    )
    shown = [share_table(f"Win share at {players} players, in %", shares)]
    if worth := by_version(tables[VERDICTS]) if VERDICTS in tables else {}:
        shown.append(worth_table(setting.game, f"Worth in VP at {players} players", worth))
    return share_chart(setting, players, dict(list(shares.items())[-_MOST_PANELS:])), shown


def document(
    setting: StudyInfo, tables: AnyTables, rules: Mapping[str, Rules], next_steps: list[Command]
) -> Document:
    game, names, summary, sections = setting.game, list(rules), [], []
    for old, new in pairwise(names):
        edits = edits_between(rules[new], rules[old])
        found = step(tables_of(tables, old), tables_of(tables, new), setting.main_players)
        effects = " ".join(_effects(game, found))
        summary += [_what_changed(old, new, edits), effects]
        text = [effects] if edits else [_what_changed(old, new, edits), effects]
        sections.append(Section(f"From {old} to {new}", text, bullets=list(map(sentence, edits))))
    verdict = yes_or_no(setting, answer(tables_of(tables, names[-1])))
    by_size = {players: _at_size(setting, tables, players) for players in setting.players}
    picture, main_tables = by_size[setting.main_players]
    kept = tables["versions"][tables["versions"]["stored"]]["games"].sum()
    played = (
        f"{counted(setting.games, 'game')} played and {kept:,} stored, at "
        f"{at_players(setting.players)}; bots: {setting.scenarios[0].bots_label}; seed "
        f"{setting.scenarios[0].seed}."
    )
    method = (
        f"Fair is {setting.band}. Each version is judged by itself, as in a balance report. A "
        "shift is named only if the two intervals, widened to hold for all at once, do not meet. "
        "To see smaller ones, use whatif, which pairs its games."
    )
    again = [Command("To reproduce this report", setting.command)]
    return Document(
        f"{game.title}: {listed(names)}",
        played,
        notices=setting.notices,
        summary=[f"Is {names[-1]} balanced? {verdict}", *summary],
        caveats=[setting.one_way_of_playing()],
        commands=next_steps,
        assumptions=game.text.rulings(rules[names[-1]].model),
        picture=picture,
        terminal_tables=[_overview(tables), *main_tables],
        sections=[
            *sections,
            Section("All table sizes", text_tables=[_overview(tables)]),
            *(
                Section(
                    f"At {n} players", [], [chart] * (chart is not picture), own, collapsed=False
                )
                for n, (chart, own) in by_size.items()
            ),
            Section("Method", [played, method], commands=again),
        ],
    )
