"""One bot alone among others: styles of play, parts of the game ignored, and skill."""

from collections.abc import Iterable

import pandas as pd

from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.findings.finding import findings_in
from evenhand.analysis.findings.styles import styles
from evenhand.analysis.stats.intervals import UNDECIDED, Estimate
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import records, where
from evenhand.reports.common.numbers import head_start, percent, roughly
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.verdicts import players_column, share_columns, verdict_column
from evenhand.reports.common.wording import at_players
from evenhand.reports.render.document import Section, TextTable
from evenhand.sim.base.names import label, listed

_CAN_IGNORE = {"weak": "cannot ignore", "fair": "can ignore", "strong": "does better to ignore"}


def _section(title: str, text: list[str], table: pd.DataFrame, names: Iterable[str]) -> Section:
    columns = [players_column(table), ("", list(names)), *share_columns(table)]
    if "verdict" in table:
        columns.append(verdict_column(table))
    shown = TextTable.of("At each table size", columns, labels=2)
    return Section(title, text, text_tables=[shown], collapsed=True)


def _styles(study: StudyInfo, table: pd.DataFrame) -> Section:
    players = study.main_players
    found = styles(table, players, study.tolerance)
    if found.too_strong:
        names = listed([f"{s.subject.name} ({at_players(s.sizes)})" for s in found.too_strong])
        shown = found.too_strong[0].nearest(players)
        answer = f"A style of play is too strong: {names}."
        who = str(shown.subject.name)
    else:
        shown = found.findings[0]
        answer = f"No style tried {'clearly ' if found.in_doubt else ''}dominates."
        who = f"the best, {shown.subject.name}," if found.best == [shown] else ""
    rival = table["against"].iloc[0]
    if who:
        answer += (
            f" At {shown.players} players {who} wins {roughly(shown.size)} among {rival} bots."
        )
    else:
        rates = listed([f"{s.subject.name} wins {roughly(s.size)}" for s in found.findings])
        answer += f" At {players} players, among {rival} bots, {rates}."
    caveat = (
        "Each style plays alone among the others, who do not adapt to it. A strategy that no bot "
        "plays could still dominate."
    )
    return _section("Styles of play", [answer, caveat], table, map(label, table["bot"]))


def _neglects(study: StudyInfo, table: pd.DataFrame) -> Section:
    rows = where(table, players=study.main_players)
    own = records(rows)
    cases, unsure = [], []
    for row, finding in zip(own, findings_in(rows, Kind.BOT), strict=True):
        wins = f"{row.ignores} (doing so wins {roughly(finding.size)}"
        if finding.verdict == UNDECIDED:
            unsure.append(f"{wins})")
        else:
            cases.append(f"{_CAN_IGNORE[row.verdict]} {wins}{head_start(finding.vp)})")
    answers = [f"a player {listed(cases)}"] if cases else []
    if unsure:
        answers.append(f"it takes more games to judge ignoring {listed(unsure)}")
    text = [
        f"At {study.main_players} players, {'; '.join(answers)}.",
        f"One {own[0].against} bot is made to avoid that part "
        "of the game wherever the rules leave it a choice. It is not retrained to make up for it, "
        "so a thoughtful player might lose less.",
    ]
    names = [f"Ignores {part}" for part in table["ignores"]]
    return _section("What can be ignored", text, table, names)


def _skill(study: StudyInfo, table: pd.DataFrame) -> Section:
    own = records(where(table, players=study.main_players))
    cases = [f"one {r.bot} bot among {r.against} bots wins {roughly(Estimate.of(r))}" for r in own]
    answer = (
        f"At {study.main_players} players {listed(cases)}; if skill did not pay, each would "
        f"win {percent(own[0].fair_share)}."
    )
    names = [f"{label(row.bot)} among {row.against}" for row in records(table)]
    return _section("How much skill pays", [answer], table, names)


def sections(study: StudyInfo, findings: BalanceFindings) -> list[Section]:
    tables = findings.tables
    makers = {"styles": _styles, "neglects": _neglects, "skill": _skill}
    return [make(study, tables[name]) for name, make in makers.items() if name in tables]
