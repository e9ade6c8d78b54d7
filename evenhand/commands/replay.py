"""`replay`: show one game move by move, from a run or played afresh."""

from functools import partial
from pathlib import Path

import pandas as pd
import polars as pl

from evenhand.analysis.game_filter import GameFilter
from evenhand.analysis.tables import Tables
from evenhand.analysis.tables.nouns import with_nouns
from evenhand.execution.executor import Executor
from evenhand.replays.game_search import chunk_jobs, find_games, wanted_games
from evenhand.replays.pages import page_of
from evenhand.replays.played_game import PlayedGame, advising_bot, find_adviser
from evenhand.reports import replay as replay_report
from evenhand.requests.runs import ReplayRequest
from evenhand.result import Result, as_run
from evenhand.sim.base.errors import InputError
from evenhand.sim.base.files import as_path, check_target, write_all
from evenhand.sim.base.names import counted
from evenhand.sim.driver.runner import interruptibly
from evenhand.sim.game import GameSpec
from evenhand.sim.registry import find_game, is_game
from evenhand.sim.runs.folder import Run
from evenhand.sim.runs.logs import play_chunk
from evenhand.sim.runs.manifest import MANIFEST
from evenhand.sim.runs.saved_games import holds_saved_game, open_saved_game
from evenhand.sim.scenarios.scenario import MAX_GAMES, Scenario
from evenhand.study import options
from evenhand.study.public import public_command
from evenhand.study.setup import Setup

_FOR_FRESH_GAMES = ("players", "games", "bots", "deal", "with_", "rules", "set", "seed")


def _logged_game(
    executor: Executor, scenario: Scenario, index: int, run: Run | None
) -> tuple[PlayedGame, pd.DataFrame]:
    """The game, and its rows of the seats log."""
    if run is None:
        logged = interruptibly(partial(play_chunk, scenario, range(index, index + 1))).seats
    else:
        logged = run.fetch(run.range_of(index)).read().seats.filter(pl.col("game") == index)
    played = executor.compiled(partial(PlayedGame.of_game, scenario, index), "replays")
    scores = [played.stepper.score(seat) for seat in range(scenario.players)]
    if run and scores != logged["score"].to_list():
        raise InputError(
            f"{run.folder}: game {index} no longer plays as logged; use evenhand "
            f"{run.manifest.release}"
        )
    return played, logged.with_columns(pl.col(pl.Enum).cast(pl.String)).to_pandas()


def _wanted(request: ReplayRequest, scenario: Scenario, games: int) -> GameFilter | int:
    """A kind of game to look for, or a game's number."""
    if (request.number is None) == (not request.find):
        raise InputError("give either a game's number or --find, such as --find blowout")
    if request.find:
        return wanted_games(scenario, options.as_list(request.find))
    return options.whole(request.number, "game number", 0, games - 1)


def _show(
    request: ReplayRequest, executor: Executor, played: PlayedGame, name: str, tables: Tables
) -> Result:
    scenario, files = played.scenario, {}
    needs_advice = request.why or request.html is not None
    adviser = find_adviser(executor, scenario, advising_bot(scenario) if needs_advice else None)
    reasons: dict[int, list[str]] = {}
    if request.why:
        tables["decisions"] = interruptibly(partial(played.decisions, adviser))
        reasons = replay_report.reasons(tables["decisions"], adviser.name if adviser else "")
    tables = {"moves": played.moves(reasons)} | tables
    document = replay_report.document(scenario, name, tables, played.ending)
    if request.html is not None:
        files["page"] = as_path(request.html)
        write_all({files["page"]: page_of(played, document, adviser, reasons)})
    if "found" in tables:
        tables |= with_nouns(scenario.game, {"found": tables["found"]})
    return Result(scenario.game.name, tables, document, scenario.seed, files)


def _show_one_of(
    request: ReplayRequest, executor: Executor, scenario: Scenario, games: int, run: Run | None
) -> Result:
    wanted, listed = _wanted(request, scenario, games), {}
    if isinstance(wanted, int):
        number = wanted
    else:
        with executor.task("Looking", games):
            found = find_games(executor, scenario, wanted, chunk_jobs(scenario, wanted, games, run))
        if found.is_empty():
            raise InputError(f"--find: no such game among {counted(games, 'game')}")
        number, listed = found["game"][0], {"found": found.to_pandas()}
    played, seats = _logged_game(executor, scenario, number, run)
    return _show(request, executor, played, f"game {number}", {"seats": seats} | listed)


def _replay_saved_game(request: ReplayRequest, folder: Path) -> Result:
    options.refuse(request, [*_FOR_FRESH_GAMES, "find"], "a game played afresh", folder)
    options.whole(request.number or 0, "game number", 0, 0)
    saved = open_saved_game(folder, request.game)
    executor = options.executor(saved.scenario.game, request)
    played = PlayedGame(saved.scenario, *executor.compiled(saved.play_again, "replays"))
    if not played.steps:
        raise InputError(f"{saved.folder} holds no moves yet")
    return _show(request, executor, played, "a saved game", {"seats": played.seats()})


def _replay_run(request: ReplayRequest, run: Run) -> Result:
    options.refuse(request, _FOR_FRESH_GAMES, "a game played afresh", run.folder)
    if not run.games:
        raise InputError(f"{run.folder} holds no games yet")
    run.check_playable()
    executor = options.executor(run.scenario.game, request)
    return _show_one_of(request, executor, run.scenario, run.games, run)


def _replay_afresh(request: ReplayRequest, game: GameSpec) -> Result:
    setup = Setup(game, request)
    scenarios = setup.scenarios(setup.one_size("a game has"))
    games = options.games(request.games, game.scale.usual_games if request.find else MAX_GAMES)
    _wanted(request, scenarios[0], games)  # to refuse it before anything is compiled
    return _show_one_of(request, setup.executor, setup.prepare(scenarios)[0], games, None)


@public_command(ReplayRequest)
def replay(request: ReplayRequest) -> Result:
    """Show one game move by move.

    Given a game in place of a run, it plays the games that any study plays with the same options.
    Tables: `moves` in words, the `seats` as logged, the games `found`, and with `why` the
    `decisions`. `html` is `files["page"]`.
    """
    source = request.run
    if request.html is not None:
        check_target(as_path(request.html), request.overwrite)
    if not isinstance(source, Run | Result):
        if holds_saved_game(folder := as_path(source)):
            return _replay_saved_game(request, folder)
        # A run folder that is named after its game is still a run.
        if is_game(source) and not (folder / MANIFEST).is_file():
            return _replay_afresh(request, find_game(source))
    return _replay_run(request, as_run(source, request.game))
