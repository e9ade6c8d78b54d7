"""Prices of picks in words and grids, for `worth` and `balance` alike."""

import math
from typing import Any

import pandas as pd

from evenhand.reports.document import Cell, Grid
from evenhand.reports.words import at_players, percent, points, records, signed
from evenhand.sim.game import Game
from evenhand.sim.names import label, plain

Rows = list[list[str | Cell]]

TIMINGS = ("early", "late")


def price(value: float) -> str:
    return "off the VP scale" if math.isnan(value) else f"{value:z.1f} VP"


def as_prices(table: pd.DataFrame) -> pd.DataFrame:
    """With VP in place of win share, for a chart."""
    return table.assign(estimate=table["vp"], low=table["vp_low"], high=table["vp_high"])


def both_units(row: Any) -> str:
    """An effect in points, then in VP."""
    if math.isnan(row.estimate):
        return ""
    return points(row.estimate) + ("" if math.isnan(row.vp) else f" ({signed(row.vp)})")


def margin_of(table: pd.DataFrame) -> str:
    widest = ((table["high"] - table["low"]) / 2).max()
    return "" if pd.isna(widest) else f", to ±{100 * widest:.1f} points or better"


def grant_extremes(picked: str, timing: str, grants: pd.DataFrame) -> str:
    """From one timing's grants, indexed by item."""
    ranked = grants.dropna(subset="estimate").sort_values("estimate").rename_axis("item")
    if ranked.empty:
        return ""
    worst, best = (
        f"{label(str(r.item))} ({price(r.vp)}, or {points(r.estimate)} points)"
        for r in records(ranked.iloc[[0, -1]].reset_index())
    )
    return (
        f"Given free {timing} in the game, the best {plain(picked)} is {best}"
        + f" and the worst is {worst}" * (len(ranked) > 1)
        + "."
    )


def grant_design(game: Game, ladder: pd.DataFrame) -> str:
    turns = ladder.groupby("timing")["turn"].first()
    granted = game.granted or f"the {plain(game.picked)}"
    when = " or ".join(f"turn {turns[t]} ({t})" for t in TIMINGS if t in turns)
    return (
        f"At {when} a random seat gets nothing, or is given {granted}. It is out of the supply "
        "either way. Its price is the VP, given at the same moment, that do as much."
    )


def ranked_items(picked: str, picks: pd.DataFrame) -> list[str]:
    by_grant = picks[picks["experiment"] == "grant"].sort_values("timing", kind="stable")
    return list(by_grant.drop_duplicates(picked).sort_values("estimate", ascending=False)[picked])


def experiment_rows(picked: str, picks: pd.DataFrame, experiment: str, timing: str) -> pd.DataFrame:
    rows = picks[(picks["experiment"] == experiment) & (picks["timing"] == timing)]
    return rows.set_index(picked).reindex(ranked_items(picked, picks))


def pick_grid(picked: str, picks: pd.DataFrame, experiment: str = "grant") -> Grid:
    """Of one table size."""
    early, late = (experiment_rows(picked, picks, experiment, timing) for timing in TIMINGS)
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
    return Grid(
        f"{label(picked)}s, {title}, at {at_players(picks['players'])}",
        [label(picked), "Early", "Late", *["Picked", "Holders win"] * grant],
        rows,
        f"Points of win share (VP){margin_of(pd.concat([early, late]))}. {note}",
    )
