"""Find the starting VP that make the seats fair, and confirm them on fresh games."""

from functools import partial

import pandas as pd

from evenhand.analysis.pricing.edges import Holder, with_edges
from evenhand.analysis.pricing.starting_vp import StartingVp, compensation_table
from evenhand.analysis.stats.intervals import OFF
from evenhand.analysis.stats.stopping import side_games
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import Tables, stack
from evenhand.analysis.tables.balance import win_tables
from evenhand.execution.batches import Batch, work_in
from evenhand.execution.executor import Executor
from evenhand.experiments.edges import Baseline, find_edges, play_for_wins_and_leads
from evenhand.experiments.starting_vp import fairest_starting_vp, has_starting_vp, with_starting_vp
from evenhand.sim.scenarios.scenario import Scenario

# Shares of the study's games for each try and for the confirmation, and their floor in games.
_TRY, _CONFIRM, _ENOUGH = 0.1, 0.25, 6000
_EDGE_TRIES = 0.05


def _confirmed(
    executor: Executor, main: Scenario, given: StartingVp, games: int, tolerance: float
) -> pd.DataFrame:
    table = with_starting_vp(main, given)
    seats = [Holder(Kind.SEAT, number) for number in range(table.players)]
    job = partial(play_for_wins_and_leads, holders=seats)
    batch = Batch("confirming starting VP", job, table, games)
    (sums,) = executor.play("Confirming", [batch])
    (edges,) = find_edges(executor, [Baseline(table, games, sums, _EDGE_TRIES, batch.name)])
    return with_edges(win_tables(table, sums, tolerance), table, edges)["seats"]


def find_compensation(
    executor: Executor, mains: list[Scenario], seats: pd.DataFrame, games: int, tolerance: float
) -> Tables:
    """The `compensation` table, from the verdicts and edges in `seats`, if seats have VP."""
    if not has_starting_vp(mains[0]):
        return {}
    tables = {
        own["players"].iloc[0]: compensation_table((0,) * len(own), own)
        for _, own in seats.groupby("players", sort=False)
    }
    sizes_off = set(seats.loc[seats["verdict"].isin(OFF), "players"])
    unfair = [main for main in mains if main.players in sizes_off]
    tries, confirmation = (side_games(games, share, _ENOUGH) for share in (_TRY, _CONFIRM))
    with executor.task("Solving for starting VP", sum(work_in(m, confirmation) for m in unfair)):
        for main, given in zip(unfair, fairest_starting_vp(executor, unfair, tries), strict=True):
            fresh = _confirmed(executor, main, given, confirmation, tolerance)
            tables[main.players] = compensation_table(given, fresh)
    return stack({"compensation": table} for table in tables.values())
