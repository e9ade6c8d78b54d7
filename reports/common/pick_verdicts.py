"""Verdicts on picks, such as tokens, in sentences, tables and charts."""

import math
from collections.abc import Mapping

import pandas as pd

from evenhand.analysis.findings.finding import Pattern
from evenhand.analysis.findings.picks import PickChange, in_play, pick_findings, pick_problems
from evenhand.analysis.findings.win_shares import count_undecided
from evenhand.analysis.pricing.pick_verdicts import REACH, VERDICTS, band_round
from evenhand.analysis.stats.intervals import OFF
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import AnyTables, records
from evenhand.reports.common.prices import price
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.win_shares import DOTS_KEY, LEGEND, MARKS, OFF_KEY, SIGNS, mentions
from evenhand.reports.common.wording import at_players, heading, in_sentence, percent
from evenhand.reports.render import charts
from evenhand.reports.render.charts import Dots
from evenhand.reports.render.document import Cell, Chart, Section, TextTable
from evenhand.sim.base.names import label, plain
from evenhand.sim.game import GameSpec

BAND = "half to one and a half times the worth of the median one"
# The heat map's deepest shade, in widths of the band.
_FULL_SHADE = 3
_MOST_CHANGES = 3


def problem_text(game: GameSpec, tables: AnyTables, problem: Pattern) -> str:
    worst = problem.worst
    worth = price(worst.size)
    return (
        f"{in_sentence(game, problem.subject, opens=True)} is too {problem.verdict} at "
        f"{at_players(problem.sizes)}. "
        + (f"At {worst.players} players it" if len(problem.sizes) > 1 else "It")
        + f" is worth {worth}, against {worst.fair:z.1f} for the median "
        f"{plain(game.rules.picked)}, and is taken in "
        f"{percent(in_play(tables, worst), 0)} of games."
    )


def sentences(setting: StudyInfo, tables: AnyTables) -> list[str]:
    """The largest problem of each sort in full, and then the rest."""
    game, found, every = setting.game, pick_problems(tables), pick_findings(tables)
    what, undecided = plain(game.rules.picked), count_undecided(every)
    if not found:
        if undecided == len(every):
            return [f"No {what} can be judged yet: play more games."] * bool(every)
        close = f", but {undecided} of {len(every)} results are too close to call"
        return [f"No {what} is clearly too strong or too weak{close * bool(undecided)}."]
    said = []
    for own in filter(None, ([each for each in found if each.verdict == way] for way in OFF)):
        also = f" Also too {own[0].verdict}: {mentions(game, own[1:])}." if own[1:] else ""
        said.append(problem_text(game, tables, own[0]) + also)
    return said


def worth_table(game: GameSpec, title: str, columns: Mapping[str, pd.DataFrame]) -> TextTable:
    """A column for each table of verdicts, and the picks from the best down."""
    cells = [
        {r.picked: Cell(f"{r.estimate:z.1f}{MARKS[r.verdict]}", r.verdict) for r in records(own)}
        for own in columns.values()
    ]
    order = pd.concat(columns.values()).groupby("picked")["estimate"].mean().sort_values()
    rows: list[list[str | Cell]] = [
        [label(item), *(own.get(item, "") for own in cells)] for item in order.index[::-1]
    ]
    medians = (f"{own['median_vp'].iloc[0]:z.1f}=" if len(own) else "" for own in columns.values())
    note = f"{LEGEND} A fair {plain(game.rules.picked)} has {BAND}."
    return TextTable(
        title, [label(game.rules.picked), *columns], [*rows, ["Median", *medians]], note
    )


def headline(setting: StudyInfo, tables: AnyTables) -> list[TextTable]:
    if VERDICTS not in tables or tables[VERDICTS].empty:
        return []
    columns = {str(players): own for players, own in tables[VERDICTS].groupby("players")}
    title = f"Worth of each {plain(setting.game.rules.picked)} in VP, by the number of players"
    return [worth_table(setting.game, title, columns)]


def _heat_map(caption: str, table: pd.DataFrame, order: list[str]) -> Chart:
    reach = (_FULL_SHADE * REACH * table["median_vp"].abs()).clip(lower=1)
    cells = table.assign(
        depth=(table["estimate"] - table["median_vp"]) / reach,
        text=[f"{row.estimate:z.1f}{SIGNS[row.verdict]}" for row in records(table)],
    )
    depth, text = (
        cells.pivot(index="picked", columns="players", values=v).reindex(order).rename(index=label)
        for v in ("depth", "text")
    )
    note = f"In VP. {OFF_KEY}, ?\xa0undecided."
    return Chart(caption, lambda: charts.heat_map(depth, text, "Players"), True, note)


def sections(setting: StudyInfo, tables: AnyTables) -> list[Section]:
    if VERDICTS not in tables:
        return []
    game, table, players = setting.game, tables[VERDICTS], setting.main_players
    own = table[table["players"] == players].sort_values("estimate", ascending=False)
    if own.empty:
        return []
    median, what = own["median_vp"].iloc[0], plain(game.rules.picked)
    panel, names = Dots(own, "Worth, VP", median, band_round(median), 1), list(own["picked"])
    drawn = [
        Chart(f"{players} players", lambda: charts.dots([*map(label, names)], panel), note=DOTS_KEY)
    ]
    if len(setting.players) > 1:
        drawn.append(_heat_map(f"{heading(game, Kind.PICKED)} by player count", table, names))
    rows: list[list[str | Cell]] = [
        [
            *(str(r.players), label(r.picked), f"{r.estimate:z.1f}"),
            "" if math.isnan(r.high - r.low) else f"{r.low:z.1f} to {r.high:z.1f}",
            *(percent(r.in_play), percent(r.pick_rate), Cell(r.verdict, r.verdict)),
        ]
        for r in records(table)
    ]
    header = [
        "Players",
        label(game.rules.picked),
        "VP",
        "95% interval",
        "In play",
        "Picked",
        "Verdict",
    ]
    method = (
        f"A random seat is given {game.text.granted or f'the {what}'}, or nothing, at a moment "
        f"drawn from when {table['bots'].iloc[0]} bots really gain one. Its worth is the VP that "
        f"do as much. A fair {what} has {BAND}. In play is the share of games in which somebody "
        "takes it."
    )
    return [
        Section(
            f"{label(game.rules.picked)} verdicts",
            [" ".join(sentences(setting, tables)), method],
            drawn,
            [TextTable(f"Every {what}'s worth", header, rows, labels=2)],
        )
    ]


def _change_text(game: GameSpec, change: PickChange) -> str:
    (old, new), (was, now), (seldom, often) = change.worth, change.verdicts, change.rates
    parts = []
    if change.worth_moves:
        if math.isnan(new - old):
            parts.append(
                "is out" if math.isnan(new) else f"is new, is worth {new:z.1f} VP and is {now}"
            )
        else:
            how = f"stays {now}" if was == now else f"goes from {was} to {now}"
            parts.append(f"is worth {new:z.1f} VP instead of {old:z.1f}, and {how}")
    if not math.isnan(often) and (change.rate_moves or math.isnan(seldom)):
        before = "" if math.isnan(seldom) else f" instead of {percent(seldom, 0)}"
        parts.append(f"is picked {percent(often, 0)} of the times that it is in view{before}")
    name = f"The {label(change.item)} {plain(game.rules.picked)}"
    return f"{name} {'; it '.join(parts or ['is out'])}."


def change_sentences(game: GameSpec, changes: list[PickChange]) -> list[str]:
    return [" ".join(_change_text(game, each) for each in changes[:_MOST_CHANGES])] * bool(changes)
