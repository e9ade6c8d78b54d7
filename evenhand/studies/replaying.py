"""`replay`: tell one game of a run, move by move."""

import pandas as pd
import polars as pl

from evenhand.reports import replay as replay_report
from evenhand.sim.errors import InputError
from evenhand.sim.playing import Stepper
from evenhand.studies import options
from evenhand.studies.result import Result, RunSource, as_run
from evenhand.studies.workbench import Workbench


def replay(run: RunSource, number: int | str, *, progress: bool = True) -> Result:
    """Play game `number` (from 0) again. Tables: `moves` in words, and the `seats` as logged."""
    opened = as_run(run)
    if not opened.games:
        raise InputError(f"{opened.folder} holds no games yet")
    index = options.whole(number, "game number", 0, opened.games - 1)
    opened.check_playable()
    scenario, game = opened.scenario, opened.scenario.game
    logged = opened.read_chunk(opened.range_of(index)).seats.filter(pl.col("game") == index)
    with Workbench(1, progress).compiling(game):
        stepper = Stepper(scenario, index)
    lines = list(game.narrate(scenario.rules.model, scenario.players, stepper.steps()))
    if [stepper.score(seat) for seat in range(scenario.players)] != logged["score"].to_list():
        raise InputError(
            f"{opened.folder}: game {index} no longer plays as logged; was run.json edited?"
        )
    seats = logged.with_columns(pl.col(pl.Enum).cast(pl.String)).to_pandas()
    tables = {"moves": pd.DataFrame(lines, columns=["turn", "text"]), "seats": seats}
    return Result(game.name, tables, replay_report.document(scenario, index, tables), scenario.seed)
