"""Prices of picks in words and tables, for `worth` and `balance` alike."""

import math
from collections.abc import Callable
from typing import Any

import pandas as pd

from evenhand.reports.render.document import Cell, TextTable
from evenhand.reports.words import at_players, in_vp, percent, points, records, vp_amount, vp_margin
from evenhand.sim.base.names import label, plain, plural
from evenhand.sim.game import Game

Rows = list[list[str | Cell]]

TIMINGS = ("early", "late")
_MOST_TIED = 3


def price(row: Any) -> str:
    if not math.isnan(vp_margin(row)):
        return vp_amount(row)
    if not math.isnan(row.vp_low):
        return f"at least {math.floor(row.vp_low)} VP"
    if not math.isnan(row.vp_high):
        return f"at most {math.ceil(row.vp_high)} VP"
    return "off the VP scale" if math.isnan(row.vp) else "too unsure to put in VP"


def as_prices(table: pd.DataFrame) -> pd.DataFrame:
    """With VP in place of win share, for a chart."""
    return table.assign(estimate=table["vp"], low=table["vp_low"], high=table["vp_high"])


def both_units(row: Any) -> str:
    """An effect in points, then in VP."""
    if math.isnan(row.estimate):
        return ""
    return points(row.estimate) + ("" if math.isnan(row.vp) else f" ({in_vp(row)})")


def margin_of(table: pd.DataFrame) -> str:
    widest = ((table["high"] - table["low"]) / 2).max()
    return "" if pd.isna(widest) else f", to ±{100 * widest:.1f} points or better"


def extremes(noun: str, table: pd.DataFrame, name: Callable[[Any], str]) -> str:
    """The best and the worst, each with any whose intervals overlap its own, if those are few."""
    rows = records(table.dropna(subset="estimate").sort_values("estimate", ascending=False))
    ends = {
        "best": [row for row in rows if not row.high < rows[0].low],
        "worst": [row for row in rows[::-1] if not row.low > rows[-1].high],
    }
    clear = {end: own for end, own in ends.items() if len(own) <= min(_MOST_TIED, len(rows) / 2)}
    if not clear:
        return f"no {noun} is clearly the best or the worst"
    said = [
        f"the {end}{f' {noun}' * (index == 0)} is {' or '.join(map(name, own))}"
        for index, (end, own) in enumerate(clear.items())
    ]
    return ", and ".join(said + [f"none is clearly the {end}" for end in ends if end not in clear])


def grant_extremes(picked: str, timing: str, grants: pd.DataFrame) -> str:
    """From one timing's grants, indexed by item."""
    rows = grants.dropna(subset="estimate").rename_axis("item").reset_index()
    if rows.empty:
        return ""

    def name(row: Any) -> str:
        return f"{label(str(row.item))} ({price(row)}, or {points(row.estimate)} points)"

    if len(rows) == 1:
        said = f"the only {plain(picked)} is {name(records(rows)[0])}"
    else:
        said = extremes(plain(picked), rows, name)
    margin = margin_of(rows).replace(", to", " Effects are known to")
    return f"Given free {timing} in the game, {said}.{margin}{'.' * bool(margin)}"


def grant_design(game: Game, gains_by_vp: pd.DataFrame) -> str:
    turns = gains_by_vp.groupby("timing")["turn"].first()
    granted = game.granted or f"the {plain(game.picked)}"
    when = " or ".join(f"turn {turns[t]} ({t})" for t in TIMINGS if t in turns)
    return (
        f"At {when} a random seat gets nothing, or is given {granted}. It is out of the supply "
        "either way. Its price is the VP, given at the same moment, that do as much."
    )


def ranked_items(picks: pd.DataFrame) -> list[str]:
    by_grant = picks[picks["experiment"] == "grant"].sort_values("timing", kind="stable")
    return list(
        by_grant.drop_duplicates("picked").sort_values("estimate", ascending=False)["picked"]
    )


def experiment_rows(picks: pd.DataFrame, experiment: str, timing: str) -> pd.DataFrame:
    rows = picks[(picks["experiment"] == experiment) & (picks["timing"] == timing)]
    return rows.set_index("picked").reindex(ranked_items(picks))


def pick_table(picked: str, picks: pd.DataFrame, experiment: str = "grant") -> TextTable:
    """Of one table size."""
    early, late = (experiment_rows(picks, experiment, timing) for timing in TIMINGS)
    grant = experiment == "grant"
    rows: Rows = [
        [
            label(item),
            both_units(e),
            both_units(later),
            *[percent(e.pick_rate), percent(e.holders_win_share)] * grant,
        ]
        for item, e, later in zip(early.index, records(early), records(late), strict=True)
    ]
    if grant:
        title, note = "granted free", "Picked and Holders win only describe what bots did."
    else:
        title, note = (
            "chosen",
            f"Relative: against the average {plain(picked)} still in the supply.",
        )
    return TextTable(
        f"{label(plural(picked))}, {title}, at {at_players(picks['players'])}",
        [label(picked), "Early", "Late", *["Picked", "Holders win"] * grant],
        rows,
        f"Points of win share (VP){margin_of(pd.concat([early, late]))}. {note}",
    )
