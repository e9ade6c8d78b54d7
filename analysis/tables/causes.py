"""Why a subject is off: what its games show, and where it ends up with each cause lifted."""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd
import polars as pl

from evenhand.analysis.stats.intervals import OFF, STRONG, critical_z
from evenhand.analysis.stats.sums import Numbers, Sums
from evenhand.analysis.subjects import Kind, seated, seated_in
from evenhand.analysis.tables import AnyTables, records
from evenhand.sim.driver.playing import Rows
from evenhand.sim.game.logs import POINTS
from evenhand.sim.scenarios.scenario import Scenario

CAUSE_COLUMNS = ["players", "bots", "subject", "cause", "games", "estimate", "low", "high"]
CAUSE_COLUMNS += ["before", "after", "clear", "kind"]
COUNT_COLUMNS = ["players", "bots", "subject", "count", "estimate", "usual", "kind"]


def subject_key(kind: Kind, name: object) -> str:
    """A subject's name as it appears in the `subject` column."""
    return f"seat {name}" if kind is Kind.SEAT else str(name)


def off_subjects(tables: AnyTables, players: int) -> dict[tuple[Kind, object], int]:
    """Map each subject that is off to the way it must move to be fair: 1 for up, -1 for down."""
    return {
        (kind, getattr(row, kind)): -1 if row.verdict == STRONG else 1
        for kind in seated(tables)
        for row in records(tables[kind.table])
        if row.players == players and row.verdict in OFF
    }


def count_sums(scenario: Scenario, rows: Rows) -> Sums:
    game, seats, players = scenario.game, rows.seats, scenario.players
    counts: dict[str, Numbers] = {
        "turns": seats["turns"],
        "game_turns": rows.games["turns"].repeat(players),
        **{POINTS + source: seats[POINTS + source] for source in game.logs.sources},
        **game.experiments.counts(seats),
    }
    groups = {Kind.DEALT: seats["dealt"], Kind.SEAT: np.arange(len(seats)) % players}
    names = {Kind.DEALT: scenario.dealt_items, Kind.SEAT: range(1, players + 1)}
    lines = []
    for count, values in counts.items():
        known = np.isfinite(values)
        for kind in seated_in(game):
            y, n = (
                np.bincount(groups[kind][known], w, len(names[kind])) for w in (values[known], None)
            )
            own = zip(names[kind], map(float, y), map(float, n), strict=True)
            lines += [(kind.value, subject_key(kind, name), count, *sums) for name, *sums in own]
    return {"counts": pl.DataFrame(lines, ["kind", "subject", "count", "y", "n"], orient="row")}


def count_table(
    scenario: Scenario, sums: Sums, off: Mapping[tuple[Kind, object], int]
) -> pd.DataFrame:
    table = sums["counts"].sort("kind", "subject", "count").to_pandas()
    totals = table.groupby(["kind", "count"])[["y", "n"]].transform("sum")
    table = table.assign(estimate=table["y"] / table["n"], usual=totals["y"] / totals["n"])
    wanted = [(kind.value, subject_key(kind, name)) for kind, name in off]
    table = table[pd.MultiIndex.from_frame(table[["kind", "subject"]]).isin(wanted)]
    return table.assign(players=scenario.players, bots=scenario.bots_label)[COUNT_COLUMNS]


def cause_table(
    scenario: Scenario,
    lifted: Mapping[str, Mapping[Kind, pd.DataFrame]],
    off: Mapping[tuple[Kind, object], int],
) -> pd.DataFrame:
    """The effect of lifting each cause, from its `share_changes`. Seats have no parts to lift.

    The estimate is how much nearer to fair the subject ends: its move, less twice any overshoot.
    """
    lines, fair = [], 1 / scenario.players
    for (kind, name), way in off.items():
        for cause, changes in lifted.items():
            if kind is Kind.SEAT and cause in scenario.game.experiments.parts:
                continue
            row = records(changes[kind])[changes[kind].index.tolist().index(str(name))]
            if not math.isnan(row.estimate):
                nearer = min(way * row.estimate, way * (2 * fair - row.before - row.after)) + 0.0
                reach = row.high - row.estimate
                figures = row.games, nearer, nearer - reach, nearer + reach, row.before, row.after
                start = scenario.players, scenario.bots_label, subject_key(kind, name), cause
                lines.append((*start, *figures, False, kind.value))
    table = pd.DataFrame(lines, columns=CAUSE_COLUMNS)
    margin = (table["estimate"] - table["low"]) * critical_z(len(table)) / critical_z()
    return table.assign(clear=table["estimate"] > margin)
