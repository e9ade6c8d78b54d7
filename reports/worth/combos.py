"""Combinations: a sentence for each that is clear, and heat maps of them all."""

from typing import Any

import pandas as pd

from evenhand.analysis.findings.worth import clear_combos
from evenhand.analysis.stats.intervals import Estimate
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import records
from evenhand.reports.common.numbers import price, signed, signed_interval
from evenhand.reports.common.wording import phrase
from evenhand.reports.render.charts import heat_chart
from evenhand.reports.render.document import Chart, Section, TextTable
from evenhand.sim.base.names import label, plain, plural
from evenhand.sim.game import GameSpec

_MOST_NAMED = 4
# The deepest shade, in steps of VP.
_FULL_SHADE = 4
# A pair that is not clear gets only this part of its shade.
_FAINT = 0.25


def _pair(game: GameSpec, row: Any) -> str:
    first, second = row.first, row.second
    if row.kind == Kind.DEALT:
        return f"{label(first)} with {phrase(game, second)}"
    return f"Two of {label(first)}" if first == second else f"{label(first)} with {label(second)}"


def sentences(game: GameSpec, table: pd.DataFrame, most: int | None = _MOST_NAMED) -> list[str]:
    """A sentence for each clear combination, largest first, or one saying that none is clear."""
    if table.empty:
        return []
    said = []
    for row in records(clear_combos(table)):
        vp, pair = Estimate.of(row), _pair(game, row)
        gap = f"{price(vp.negated())} less" if vp.value < 0 else f"{price(vp)} more"
        said.append(f"{pair} is worth {gap} than its parts.")
    with_dealt = f", and none with a {plain(game.rules.dealt)}," if game.rules.dealt else ""
    none = f"No pair of {plain(plural(game.rules.picked))}{with_dealt} is "
    return said[:most] or [none + "clearly worth more or less than its parts."]


def _heat_map(game: GameSpec, caption: str, table: pd.DataFrame) -> Chart:
    """A heat map of pairs. Only clear pairs show a figure, so that nobody reads noise."""
    shade = (table["estimate"] / (_FULL_SHADE * game.scale.vp_step)).clip(-1, 1)
    cells = table.assign(
        depth=shade.where(table["clear"].astype(bool), shade * _FAINT),
        text=[signed(r.estimate, 0) if r.clear else "" for r in records(table)],
    )
    depth, text = (
        cells.pivot(index="first", columns="second", values=v).rename(index=label, columns=label)
        for v in ("depth", "text")
    )
    note = (
        "Orange is more than the parts, and blue less. Confirmed pairs have their VP written in; "
        "the faint ones may be chance."
    )
    return heat_chart(caption, depth, text, note)


def sections(game: GameSpec, table: pd.DataFrame, suffix: str) -> list[Section]:
    if table.empty:
        return []
    pairs, dealt = (table[table["kind"] == kind] for kind in (Kind.PICKED, Kind.DEALT))
    mirrored = pairs.rename(columns={"first": "second", "second": "first"})
    square = pd.concat([pairs, mirrored]).drop_duplicates(["first", "second"])
    what = label(game.rules.picked)
    maps = {f"{what} with {plain(game.rules.dealt)}": dealt, f"{what} with {what.lower()}": square}
    rows = [
        [_pair(game, r), signed(r.estimate), signed_interval(r), "clear" if r.clear else ""]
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
    said, tables = sentences(game, table, None), [confirmed] if rows else []
    return [Section(f"Combinations{suffix}", [method], drawn, tables, bullets=said)]
