"""One bot alone among others: styles of play, parts of the game ignored, and skill."""

from collections.abc import Iterable

import pandas as pd

from evenhand.analysis.findings.finding import findings_in
from evenhand.analysis.findings.win_shares import styles
from evenhand.analysis.stats.intervals import UNDECIDED, Estimate
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import AnyTables, records
from evenhand.reports.balance.win_shares import dots_chart
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.win_shares import DOTS_KEY, head_start
from evenhand.reports.common.wording import at_players, in_vp, percent, roughly, share_interval
from evenhand.reports.render.document import Cell, Section, TextTable
from evenhand.sim.base.names import label, listed

_CAN_IGNORE = {"weak": "cannot ignore", "fair": "can ignore", "strong": "does better to ignore"}


def _section(
    setting: StudyInfo, heading: str, text: list[str], table: pd.DataFrame, names: Iterable[str]
) -> Section:
    table, priced, judged = table.assign(name=list(names)), "vp" in table, "verdict" in table
    rows: list[list[str | Cell]] = [
        [str(row.players), row.name, percent(row.estimate), share_interval(row)]
        + ([in_vp(Estimate.in_vp(row))] if priced else [])
        + ([Cell(row.verdict, row.verdict)] if judged else [])
        for row in records(table)
    ]
    header = ["Players", "", "Wins", "95% interval", *["In VP"] * priced, *["Verdict"] * judged]
    own = table[table["players"] == setting.main_players]
    caption = f"One such player at a table of {setting.main_players}"
    return Section(
        heading,
        text,
        [dots_chart(setting, caption, own, DOTS_KEY * judged)],
        [TextTable("At each table size", header, rows, labels=2)],
    )


def _styles(setting: StudyInfo, table: pd.DataFrame) -> Section:
    players = setting.main_players
    found = styles(table, players, setting.tolerance)
    if found.too_strong:
        names = listed([f"{s.subject.name} ({at_players(s.sizes)})" for s in found.too_strong])
        shown = found.too_strong[0].nearest(players)
        answer = f"A style of play is too strong: {names}."
        who = str(shown.subject.name)
    else:
        shown = found.findings[0]
        answer = f"No style tried {'clearly ' * found.in_doubt}dominates."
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
    return _section(setting, "Styles of play", [answer, caveat], table, map(label, table["bot"]))


def _neglects(setting: StudyInfo, table: pd.DataFrame) -> Section:
    rows = table[table["players"] == setting.main_players]
    own = records(rows)
    cases, unsure = [], []
    for row, finding in zip(own, findings_in(rows, Kind.BOT), strict=True):
        wins = f"{row.ignores} (doing so wins {roughly(finding.size)}"
        if finding.verdict == UNDECIDED:
            unsure.append(f"{wins})")
        else:
            cases.append(f"{_CAN_IGNORE[row.verdict]} {wins}{head_start(finding.vp)})")
    answers = [f"a player {listed(cases)}"] * bool(cases)
    answers += [f"it takes more games to judge ignoring {listed(unsure)}"] * bool(unsure)
    text = [
        f"At {setting.main_players} players, {'; '.join(answers)}.",
        f"One {own[0].against} bot is made to avoid that part "
        "of the game wherever the rules leave it a choice. It is not retrained to make up for it, "
        "so a thoughtful player might lose less.",
    ]
    names = [f"Ignores {part}" for part in table["ignores"]]
    return _section(setting, "What can be ignored", text, table, names)


def _skill(setting: StudyInfo, table: pd.DataFrame) -> Section:
    own = records(table[table["players"] == setting.main_players])
    cases = [f"one {r.bot} bot among {r.against} bots wins {roughly(Estimate.of(r))}" for r in own]
    answer = (
        f"At {setting.main_players} players {listed(cases)}; if skill did not pay, each would "
        f"win {percent(own[0].fair_share)}."
    )
    names = [f"{label(row.bot)} among {row.against}" for row in records(table)]
    return _section(setting, "How much skill pays", [answer], table, names)


def sections(setting: StudyInfo, tables: AnyTables) -> list[Section]:
    makers = {"styles": _styles, "neglects": _neglects, "skill": _skill}
    return [make(setting, tables[name]) for name, make in makers.items() if name in tables]
