"""Verdicts on picks, such as tokens, in sentences, tables and charts."""

import math

import pandas as pd

from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.findings.finding import Pattern, count_undecided
from evenhand.analysis.findings.picks import in_play, verdicts_by
from evenhand.analysis.pricing.pick_verdicts import VERDICTS, band_round
from evenhand.analysis.stats.intervals import OFF
from evenhand.analysis.tables import AnyTables, records, where
from evenhand.reports.common import card_verdicts
from evenhand.reports.common.numbers import percent, pp, price
from evenhand.reports.common.remedies import with_remedy
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.verdicts import (
    DOTS_KEY,
    PICK_BAND,
    players_column,
    verdict_column,
    worth_table,
)
from evenhand.reports.common.wording import mentions, problem_opening
from evenhand.reports.render.charts import Dots, dot_chart
from evenhand.reports.render.document import Chart, Section, TextTable
from evenhand.sim.base.names import label, plain
from evenhand.sim.game import GameSpec
from evenhand.sim.scenarios.bots import EXPERT


def problem_text(findings: BalanceFindings, problem: Pattern) -> str:
    game, worst = findings.game, problem.worst
    if game.rules.picks_are_cards:
        return card_verdicts.problem_text(game, verdicts_by(findings.tables, worst.bots), problem)
    return (
        f"{problem_opening(game, problem)} is worth {price(worst.size)}, against "
        f"{worst.fair:z.1f} for the median {plain(game.rules.picked)}, and is taken in "
        f"{percent(in_play(findings.tables, worst), 0)} of games."
    )


def sentences(findings: BalanceFindings) -> list[str]:
    """Describe the largest strong pick and the largest weak one, and name the other problems."""
    game, said = findings.game, []
    if game.rules.picks_are_cards:
        return card_verdicts.sentences(findings) if findings.picks else []
    for verdict in OFF:
        if own := [each for each in findings.pick_problems if each.verdict == verdict]:
            also = f" Also too {verdict}: {mentions(game, own[1:])}." if own[1:] else ""
            said.append(with_remedy(problem_text(findings, own[0]), findings, own[0].worst) + also)
    if said or not findings.picks:
        return said
    undecided, results = count_undecided(findings.picks), len(findings.picks)
    if undecided == results and not findings.doubts:
        return [f"No {plain(game.rules.picked)} can be judged yet: play more games."]
    close = f", but {undecided} of {results} results are too close to call" if undecided else ""
    return [f"No {plain(game.rules.picked)} is clearly too strong or too weak{close}."]


def terminal_tables(study: StudyInfo, tables: AnyTables) -> list[TextTable]:
    if VERDICTS not in tables or tables[VERDICTS].empty:
        return []
    if (game := study.game).rules.picks_are_cards:
        return card_verdicts.terminal_tables(study, tables)
    sides = {str(players): own for players, own in tables[VERDICTS].groupby("players")}
    title = f"Worth of each {plain(game.rules.picked)} in VP, by the number of players"
    return [worth_table(game, title, sides)]


def _figures(game: GameSpec, table: pd.DataFrame) -> TextTable:
    intervals = [
        "" if math.isnan(row.high - row.low) else f"{row.low:z.1f} to {row.high:z.1f}"
        for row in records(table)
    ]
    columns = [
        players_column(table),
        (label(game.rules.picked), map(label, table["picked"])),
        ("VP", [f"{vp:z.1f}" for vp in table["estimate"]]),
        ("95% interval", intervals),
        ("Need, pp", [pp(need) for need in table["need"]]),
        ("In play", map(percent, table["in_play"])),
        ("Picked", map(percent, table["pick_rate"])),
        verdict_column(table),
    ]
    return TextTable.of(f"Every {plain(game.rules.picked)}'s worth", columns, labels=2)


def charts(study: StudyInfo, tables: AnyTables) -> list[Chart]:
    """The worth at the quoted table size, at each level of play that priced it."""
    players = study.main_players
    own = where(tables[VERDICTS], players=players).sort_values("estimate", ascending=False)
    if own.empty:
        return []
    sides = {"Worth, VP": own}
    if (strong := tables.get(f"{EXPERT}_{VERDICTS}")) is not None:
        strong = where(strong, players=players).set_index("picked").reindex(own["picked"])
        sides = {"Everyday play, VP": own, "Strong play, VP": strong}
    panels = [
        Dots(rows, axis, median := rows["median_vp"].max(), band_round(median), 1)
        for axis, rows in sides.items()
    ]
    caption, names = f"Worth at {players} players", map(label, own["picked"])
    return [dot_chart(caption, names, *panels, wide=True, share_x=2, note=DOTS_KEY)]


def method_text(game: GameSpec, tables: AnyTables) -> str:
    what = plain(game.rules.picked)
    return (
        f"A random seat is given {game.text.granted or f'the {what}'}, or nothing, at a moment "
        f"drawn from when bots really gain one. Its worth is the VP that do as much. A fair {what} "
        f"has {PICK_BAND}. Need is the win share that a seat loses when it alone may not pick it."
    )


def sections(study: StudyInfo, findings: BalanceFindings) -> list[Section]:
    game, tables = study.game, findings.tables
    if VERDICTS not in tables:
        return []
    if game.rules.picks_are_cards:
        return card_verdicts.sections(study, findings)
    if not (drawn := charts(study, tables)):
        return []
    text, shown = [" ".join(sentences(findings)), method_text(game, tables)], tables[VERDICTS]
    return [Section(f"{label(game.rules.picked)} verdicts", text, drawn, [_figures(game, shown)])]
