"""Combinations: a sentence for each that is clear, and heat maps of them all."""

import pandas as pd

from evenhand.analysis.stats.intervals import Estimate
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import records
from evenhand.reports.common.prices import price
from evenhand.reports.common.wording import phrase, signed
from evenhand.reports.render import charts
from evenhand.reports.render.document import Cell, Chart, Section, TextTable
from evenhand.sim.base.names import label, plain, plural
from evenhand.sim.game import GameSpec

_MOST_NAMED = 4
# The deepest shade, in steps of VP.
_FULL_SHADE = 4
# What is not confirmed gets this part of its shade, and no more than this.
_FAINT = 0.25


def _clear(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["clear"].astype(bool)].sort_values("estimate", key=abs, ascending=False)


def _pair(game: GameSpec, first: str, second: str, kind: str) -> str:
    if kind == Kind.DEALT:
        return f"{label(first)} with {phrase(game, second)}"
    return f"Two of {label(first)}" if first == second else f"{label(first)} with {label(second)}"


def sentences(game: GameSpec, table: pd.DataFrame, most: int | None = _MOST_NAMED) -> list[str]:
    """The largest first."""
    said = []
    for row in records(_clear(table)):
        vp, way = Estimate.of(row), "more"
        if vp.value < 0:
            vp, way = Estimate(-vp.value, -vp.high, -vp.low), "less"
        pair = _pair(game, row.first, row.second, row.kind)
        said.append(f"{pair} is worth {price(vp)} {way} than its parts.")
    with_dealt = f", and none with a {plain(game.rules.dealt)}," * bool(game.rules.dealt)
    none = f"No pair of {plain(plural(game.rules.picked))}{with_dealt} is "
    return said[:most] or [none + "clearly worth more or less than its parts."] * bool(len(table))


def _heat_map(game: GameSpec, caption: str, table: pd.DataFrame) -> Chart:
    """Figures are only written where they were confirmed, so that noise is not read."""
    shade = (table["estimate"] / (_FULL_SHADE * game.scale.vp_step)).clip(-1, 1)
    cells = table.assign(
        depth=shade.where(table["clear"].astype(bool), shade * _FAINT),
        text=[signed(r.estimate, 0) * r.clear for r in records(table)],
    )
    depth, text = (
        cells.pivot(index="first", columns="second", values=v).rename(index=label, columns=label)
        for v in ("depth", "text")
    )
    note = (
        "Orange is more than the parts, and blue less. Confirmed pairs have their VP written in; "
        "the faint ones may be chance."
    )
    return Chart(caption, lambda: charts.heat_map(depth, text), True, note)


def sections(game: GameSpec, table: pd.DataFrame, suffix: str) -> list[Section]:
    if table.empty:
        return []
    pairs, dealt = (table[table["kind"] == kind] for kind in (Kind.PICKED, Kind.DEALT))
    mirrored = pairs.rename(columns={"first": "second", "second": "first"})
    square = pd.concat([pairs, mirrored]).drop_duplicates(["first", "second"])
    what = label(game.rules.picked)
    maps = {f"{what} with {plain(game.rules.dealt)}": dealt, f"{what} with {what.lower()}": square}
    rows: list[list[str | Cell]] = [
        [
            _pair(game, r.first, r.second, r.kind),
            *(signed(r.estimate), f"{signed(r.low)} to {signed(r.high)}", "clear" * r.clear),
        ]
        for r in records(table[table["confirmed"]].sort_values("estimate", ascending=False))
    ]
    confirmed = TextTable("Played again on fresh games", ["Pair", "VP", "95% interval", ""], rows)
    with_dealt = ""
    if game.rules.dealt:
        with_dealt = (
            f" With a {plain(game.rules.dealt)}, the figure is how far the {what.lower()}'s "
            "worth lies from its average."
        )
    method = (
        "A random seat buys neither, each and both at their usual worth, in the same games, and "
        f"each gain is put in VP.{with_dealt} All pairs were screened on a few "
        "games. Only those that stood out, and did so again on fresh games, are called clear."
    )
    drawn = [_heat_map(game, caption, own) for caption, own in maps.items() if len(own)]
    said, tables = sentences(game, table, None), [confirmed] * bool(rows)
    return [Section(f"Combinations{suffix}", [method], drawn, tables, bullets=said)]
