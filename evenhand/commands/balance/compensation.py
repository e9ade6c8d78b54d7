"""Find the starting VP that make the seats fair, and confirm them on fresh games."""

from functools import partial

import pandas as pd

from evenhand.analysis.pricing.edges import Holder, with_edges
from evenhand.analysis.pricing.starting_vp import compensation_table
from evenhand.analysis.stats.intervals import OFF
from evenhand.analysis.stats.looks import Looks, look_of
from evenhand.analysis.stats.stopping import side_games
from evenhand.analysis.stats.sums import Sums
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import Tables, stack
from evenhand.analysis.tables.balance import win_tables
from evenhand.analysis.tables.open_verdicts import may_decide
from evenhand.commands.balance.parts import Part
from evenhand.execution.batches import Batch, work_in
from evenhand.execution.executor import Executor
from evenhand.execution.rounds import play_in_rounds
from evenhand.experiments.edges import Baseline, find_edges, play_for_wins_and_leads
from evenhand.experiments.starting_vp import fairest_starting_vp, has_starting_vp, with_starting_vp
from evenhand.sim.scenarios.scenario import Scenario

# Shares of the study's games for each try and for the confirmation, and their floor in games.
_TRY, _CONFIRM, _ENOUGH = 0.05, 0.25, 6000
_EDGE_TRIES = 0.05


def _confirmed(
    executor: Executor, table: Scenario, games: int, tolerance: float, looks: Looks
) -> pd.DataFrame:
    def verdicts(sums: Sums) -> Tables:
        return {"seats": win_tables(table, sums, tolerance)["seats"]}

    seats = [Holder(Kind.SEAT, number) for number in range(table.players)]
    job = partial(play_for_wins_and_leads, holders=seats)
    batch = Batch("confirming starting VP", job, table, games)
    part = Part(batch, verdicts, goes_on=partial(may_decide, tolerance=tolerance))
    (sums,) = play_in_rounds(executor, "Confirming", [part.sequential], looks)
    baseline = Baseline(table, look_of(sums).games(games), sums, _EDGE_TRIES, batch.name)
    return with_edges(verdicts(sums), table, *find_edges(executor, [baseline]))["seats"]


def find_compensation(
    executor: Executor,
    mains: list[Scenario],
    seats: pd.DataFrame,
    games: int,
    tolerance: float,
    looks: Looks,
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
            fresh = _confirmed(
                executor, with_starting_vp(main, given), confirmation, tolerance, looks
            )
            tables[main.players] = compensation_table(given, fresh)
    return stack({"compensation": table} for table in tables.values())
