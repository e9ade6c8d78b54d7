"""Versions of a game side by side."""

from collections.abc import Mapping
from itertools import pairwise

from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.findings.finding import Contrast
from evenhand.analysis.findings.versions import Step, fairest, step, typical_gap
from evenhand.analysis.pricing.pick_verdicts import VERDICTS
from evenhand.analysis.stats.intervals import OFF, Estimate
from evenhand.analysis.tables import AnyTables, records, tables_where, where
from evenhand.reports.common.answer import yes_or_no
from evenhand.reports.common.card_verdicts import needs_table
from evenhand.reports.common.numbers import figure_of
from evenhand.reports.common.rule_changes import edits_between, some_edits
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.verdicts import (
    named_rows,
    share_chart,
    share_table,
    sides_by,
    worth_table,
)
from evenhand.reports.common.wording import at_players, in_sentence, mentions, sentence, some_of
from evenhand.reports.render.document import Chart, Command, Document, Section, TextTable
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
    shifts = filter(None, [found.shifts, found.pick_shifts])
    said = [sentence("; ".join(_moves(game, own))) for own in shifts]
    if new := [f"{in_sentence(game, f.subject)} ({figure_of(f)}, {f.verdict})" for f in found.new]:
        said.append(f"New at {found.new[0].players} players: {some_of(new, 2 * _MOST_NAMED)}.")
    if found.fixed:
        said.append(f"Now fair: {mentions(game, found.fixed)}.")
    for verdict in OFF:
        if own := [each for each in found.broken if each.verdict == verdict]:
            said.append(f"Now too {verdict}: {mentions(game, own)}.")
    return said or ["Nothing clearly moves."]


def _what_changed(old: str, new: str, edits: list[str]) -> str:
    if not edits:
        return f"{new} has the same rules as {old}."
    return f"From {old} to {new}: {some_edits(edits, _MOST_EDITS)}."


def _fairest(gaps: Mapping[str, Estimate]) -> str:
    best = fairest(gaps)
    figures = listed([f"{100 * gap.value:.1f} for {name}" for name, gap in gaps.items()])
    said = f"The fairest version is {best[0]}."
    if best[1:]:
        said = f"The fairest version is {' or '.join(best)}: they are too close to call."
    return f"{said} The typical gap to a fair share, in percentage points, is {figures}."


def _overview(tables: AnyTables, gaps: Mapping[str, Estimate]) -> TextTable:
    table = tables["versions"]
    rows = [
        [
            str(name),
            f"{100 * gaps[str(name)].value:.1f}",
            *(f"{100 * r.worst_gap:.1f} ({r.unfair})" for r in records(own)),
        ]
        for name, own in table.groupby("version", sort=False)
    ]
    note = "In pp. Each table size has its worst gap, and in brackets its unfair win shares."
    header = ["Version", "Typical", *(f"{size} players" for size in table["players"].unique())]
    return TextTable("Gaps to a fair share", header, rows, note)


def _at_size(study: StudyInfo, tables: AnyTables, players: int) -> tuple[Chart, list[TextTable]]:
    own = tables_where(tables, players=players)
    shares = sides_by(named_rows(own), "version")
    shown = [share_table(f"Win share at {players} players, in %", shares)]
    if picks := sides_by(own[VERDICTS], "version") if VERDICTS in own else {}:
        if study.game.rules.picks_are_cards:
            shown.append(needs_table(study.game, f"Need at {players} players, in pp", picks))
        else:
            shown.append(worth_table(study.game, f"Worth in VP at {players} players", picks))
    return share_chart(study, players, dict(list(shares.items())[-_MOST_PANELS:])), shown


def document(
    study: StudyInfo, tables: AnyTables, rules: Mapping[str, Rules], next_steps: list[Command]
) -> Document:
    game, names, summary, sections = study.game, list(rules), [], []
    findings = {
        name: BalanceFindings(game, tables_where(tables, version=name), study.has_learned_bots)
        for name in names
    }
    for old, new in pairwise(names):
        edits = edits_between(rules[new], rules[old])
        found = step(findings[old], findings[new], study.main_players)
        effects = " ".join(_effects(game, found))
        summary += [_what_changed(old, new, edits), effects]
        text = [effects] if edits else [_what_changed(old, new, edits), effects]
        sections.append(Section(f"From {old} to {new}", text, bullets=list(map(sentence, edits))))
    gaps = {name: typical_gap(own.shares) for name, own in findings.items()}
    verdict = yes_or_no(study, findings[names[-1]])
    by_size = {players: _at_size(study, tables, players) for players in study.players}
    picture, main_tables = by_size[study.main_players]
    kept = where(tables["versions"], stored=True)["games"].sum()
    played = (
        f"{counted(study.games, 'game')} played and {kept:,} stored, at "
        f"{at_players(study.players)}; bots: {study.scenarios[0].bots_label}; seed "
        f"{study.scenarios[0].seed}."
    )
    method = (
        f"Fair is {study.band}. Each version is judged by itself, as in a balance report. A "
        "shift is named only if the two intervals, widened to hold for all at once, do not meet. "
        "To see smaller ones, use whatif, which pairs its games."
    )
    sections.append(Section("All table sizes", text_tables=[_overview(tables, gaps)]))
    for players, (chart, own) in by_size.items():
        drawn = [] if chart is picture else [chart]
        sections.append(Section(f"At {players} players", [], drawn, own, collapsed=False))
    again = [Command("To reproduce this report", study.command)]
    return Document(
        f"{game.title}: {listed(names)}",
        played,
        notices=study.notices,
        summary=[f"Is {names[-1]} balanced? {verdict}", *summary, _fairest(gaps)],
        headline=_fairest(gaps),
        caveats=[study.one_way_of_playing()],
        commands=next_steps,
        assumptions=game.text.rulings(rules[names[-1]].model),
        picture=picture,
        terminal_tables=[_overview(tables, gaps), *main_tables],
        sections=[*sections, Section("Method", [played, method], commands=again)],
    )
