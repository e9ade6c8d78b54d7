"""Write a run folder up to its planned games: the work behind both `simulate` and `resume`."""

import math
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from evenhand.analysis.stats.intervals import DEFAULT_TOLERANCE
from evenhand.analysis.stats.stopping import Stopping, games_needed, next_look, widest_margin
from evenhand.analysis.stats.sums import Sums, merge
from evenhand.analysis.tables import label_rows
from evenhand.analysis.tables.balance import length_means, overview_tables, win_tables
from evenhand.analysis.tables.log_sums import length_sums, log_sums
from evenhand.analysis.tables.nouns import with_nouns
from evenhand.execution.batches import work_in
from evenhand.execution.executor import Executor
from evenhand.experiments.checks import check_games
from evenhand.reports import simulate as simulate_report
from evenhand.reports.common.study_info import StudyInfo, precision_notices
from evenhand.reports.common.trust import with_checks
from evenhand.reports.render.document import Command
from evenhand.result import Result
from evenhand.sim.base.shell import stored_words
from evenhand.sim.driver.runner import chunk_size, chunks
from evenhand.sim.registry import folder_of
from evenhand.sim.runs.chunk_files import LostChunk
from evenhand.sim.runs.folder import Fetched, Run
from evenhand.sim.runs.logs import Logs, play_logs, vocabularies
from evenhand.sim.runs.recording import Recorder, bytes_a_game, columns_of, files_of
from evenhand.sim.scenarios.scenario import Scenario

_SAMPLES_A_CHUNK = 10

_Names = list[list[str]]


class _Chunk(NamedTuple):
    sums: Sums
    # If the chunk was played: its files, and any lost ones that they replace.
    files: list[bytes]
    lost: list[Path]


def _sums(scenario: Scenario, logs: Logs) -> Sums:
    return {**log_sums(scenario.game, logs, vocabularies(scenario)), **length_sums(logs)}


def _played(scenario: Scenario, columns: _Names, games: range, stamps: list[str]) -> _Chunk:
    logs = play_logs(scenario, games).only(columns)
    return _Chunk(_sums(scenario, logs), files_of(scenario, logs, stamps), [])


def _stored(
    scenario: Scenario, columns: _Names, games: range, stamps: list[str], stored: Fetched
) -> _Chunk:
    try:
        return _Chunk(_sums(scenario, stored.logs()), [], [])
    except LostChunk:
        lost = stored.lost()
    return _played(scenario, columns, games, stamps)._replace(lost=lost)


def _width(scenario: Scenario, sums: Sums) -> float:
    return widest_margin(win_tables(scenario, sums, DEFAULT_TOLERANCE).values())


def forecast(scenario: Scenario, stopping: Stopping, chunk_games: int) -> tuple[int, float]:
    """Estimate a run's games and its bytes a game, from a few games played without search."""
    quick = replace(scenario, bots=[replace(bot, budget=0) for bot in scenario.bots])
    count = min(stopping.most, math.ceil(chunk_size(quick) / _SAMPLES_A_CHUNK))
    sample, games = play_logs(quick, range(count)), stopping.most
    if stopping.precision is not None:
        width = _width(quick, _sums(quick, sample))
        games = math.ceil(games_needed(stopping, count, min(width, 0.5)))
    return games, bytes_a_game(quick, sample, chunk_games)


def _running_sums(
    recorder: Recorder, executor: Executor, repaired: list[Path]
) -> Generator[tuple[int, Sums], None, None]:
    """After each chunk, in order: the games so far, and their sums."""
    run = recorder.run
    total: Sums = {}
    scenario, plan = run.scenario, (run.manifest.games, run.manifest.chunk_games)
    columns = columns_of(run)

    def job(games: range) -> partial[_Chunk]:
        chunk = scenario, columns, games, [file.stamp for file in run.files(games)]
        if run.holds(games):
            return partial(_stored, *chunk, run.fetch(games))
        return partial(_played, *chunk)

    with closing(executor.run(map(job, chunks(*plan)))) as outcomes:
        for games, (sums, files, lost) in zip(chunks(*plan), outcomes, strict=True):
            if files:
                recorder.add(games, files)
                executor.meter.advance(work_in(scenario, len(games)))
            else:
                executor.meter.skip(work_in(scenario, len(games)))
            repaired += lost
            total = merge(total, sums)
            yield games.stop, total


def write_run(recorder: Recorder, executor: Executor) -> tuple[Sums, list[Path]]:
    """Return the whole run's sums, and the lost files that were played again.

    Stored chunks are read back in order, so a precision ends the run where it would have anyway.
    """
    run, repaired = recorder.run, list[Path]()
    stopping, look_at = Stopping(run.manifest.games, run.manifest.precision), 0.0
    with closing(_running_sums(recorder, executor, repaired)) as running:
        for games, sums in running:
            if stopping.precision is None or games < look_at:
                continue
            width = _width(run.scenario, sums)
            executor.meter.forecast = work_in(run.scenario, games_needed(stopping, games, width))
            next_one = next_look(stopping, games, width)
            if next_one is None and games >= run.games:
                break
            look_at = next_one or run.games  # games that are stored stay in the run
    recorder.plan(games, run.manifest.precision)
    return sums, repaired


def run_result(
    executor: Executor, run: Run, sums: Sums, tolerance: float, notices: list[str]
) -> Result:
    scenario = run.scenario
    tables = win_tables(scenario, sums, tolerance)
    notices = notices + precision_notices(run.manifest.precision, widest_margin(tables.values()))
    tables = check_games(executor, [scenario], tables, tolerance) | overview_tables(scenario, sums)
    tables["length"] = label_rows(length_means(sums), scenario, "measure")
    document = simulate_report.document(
        StudyInfo([scenario], run.games, tolerance, notices), tables
    )
    reporting = stored_words("report", run.folder, folder_of(scenario.game))
    document = replace(document, commands=[Command("Write a report, with charts", reporting)])
    document, tables = with_checks(document, tables), with_nouns(scenario.game, tables)
    return Result(scenario.game.name, tables, document, scenario.seed, {"run": run.folder})
