"""Prices of picks in words and tables, for `worth` and `balance` alike."""

import math
from collections.abc import Callable
from typing import Any

import pandas as pd

from evenhand.analysis.findings.best_and_worst import Ends, ends
from evenhand.analysis.findings.descriptions import precision_of
from evenhand.analysis.findings.finding import Finding
from evenhand.analysis.stats.intervals import Estimate
from evenhand.analysis.tables import records, where
from evenhand.reports.common.numbers import in_vp, percent, pp, price
from evenhand.reports.common.wording import at_players, subject_name
from evenhand.reports.render.document import Column, TextTable
from evenhand.sim.base.names import label, plain, plural
from evenhand.sim.game import GameSpec

TIMINGS = ("early", "late")


def both_units(row: Any) -> str:
    """An effect in percentage points, then in VP."""
    if math.isnan(row.estimate):
        return ""
    return pp(row.estimate) + ("" if math.isnan(row.vp) else f" ({in_vp(Estimate.in_vp(row))})")


def margin_of(table: pd.DataFrame) -> str:
    widest = precision_of(table)
    return "" if pd.isna(widest) else f", to ±{100 * widest:.1f} pp or better"


def best_and_worst(noun: str, found: Ends, name: Callable[[Finding], str]) -> str:
    both = {"best": found.best, "worst": found.worst}
    clear = {end: own for end, own in both.items() if own}
    if not clear:
        return f"no {noun} is clearly the best or the worst"
    said = [
        f"the {end}{'' if index else f' {noun}'} is {' or '.join(map(name, own))}"
        for index, (end, own) in enumerate(clear.items())
    ]
    return ", and ".join(said + [f"none is clearly the {end}" for end in both if end not in clear])


def grant_extremes(picked: str, timing: str, grants: list[Finding]) -> str:
    def name(grant: Finding) -> str:
        effect = price(grant.vp)
        if math.isnan(grant.vp.margin):
            effect += f", or {pp(grant.size.value)} percentage points"
        return f"{subject_name(*grant.subject)} ({effect})"

    if not grants:
        return ""
    if len(grants) == 1:
        said = f"the only {plain(picked)} is {name(grants[0])}"
    else:
        said = best_and_worst(plain(picked), ends(grants), name)
    return f"Given free {timing} in the game, {said}."


def grant_design(game: GameSpec, gains: pd.DataFrame) -> str:
    turns = gains.groupby("timing")["turn"].first()
    granted = game.text.granted or f"the {plain(game.rules.picked)}"
    when = " or ".join(f"turn {turns[t]} ({t})" for t in TIMINGS if t in turns)
    return (
        f"At {when} a random seat gets nothing, or is given {granted}. It is out of the supply "
        "either way. Its price is the number of VP, given at the same moment, that would win as "
        "many more games."
    )


def ranked_items(picks: pd.DataFrame) -> list[str]:
    grants = where(picks, experiment="grant").sort_values("timing", kind="stable")
    return list(grants.drop_duplicates("picked").sort_values("estimate", ascending=False)["picked"])


def experiment_rows(picks: pd.DataFrame, experiment: str, timing: str) -> pd.DataFrame:
    rows = where(picks, experiment=experiment, timing=timing)
    return rows.set_index("picked").reindex(ranked_items(picks))


def pick_table(picked: str, picks: pd.DataFrame, experiment: str = "grant") -> TextTable:
    """The early and late price of each pick, at one table size."""
    early, late = (experiment_rows(picks, experiment, timing) for timing in TIMINGS)
    columns: list[Column] = [
        (label(picked), map(label, early.index)),
        ("Early", map(both_units, records(early))),
        ("Late", map(both_units, records(late))),
    ]
    if experiment == "grant":
        how, note = "granted free", "Picked and Holders win only describe what bots did."
        columns.append(("Picked", map(percent, early["pick_rate"])))
        columns.append(("Holders win", map(percent, early["holders_win_share"])))
    else:
        how, note = "chosen", f"Relative: against the average {plain(picked)} still in the supply."
    title = f"{label(plural(picked))}, {how}, at {at_players(picks['players'])}"
    note = f"Change of win rate in pp (VP){margin_of(pd.concat([early, late]))}. {note}"
    return TextTable.of(title, columns, note)
