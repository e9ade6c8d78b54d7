"""`replay`: show one game move by move, from a run or played afresh."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import polars as pl

from evenhand.analysis.game_filter import GameFilter
from evenhand.analysis.tables import Tables
from evenhand.analysis.tables.nouns import with_nouns
from evenhand.execution.executor import Workbench
from evenhand.experiments.game_search import chunk_jobs, find_games, wanted_games
from evenhand.reports import replay as replay_report
from evenhand.sim.base.errors import InputError
from evenhand.sim.base.files import as_path, check_target, write_all
from evenhand.sim.base.names import counted
from evenhand.sim.driver.runner import interruptibly
from evenhand.sim.registry import GameSource, is_game
from evenhand.sim.rules.named_sets import SetNames
from evenhand.sim.rules.ruleset import RulesSource, Settings
from evenhand.sim.runs.folder import Run
from evenhand.sim.runs.logs import play_chunk
from evenhand.sim.runs.manifest import MANIFEST
from evenhand.sim.runs.saved_games import SavedGame, holds_saved_game, open_saved_game
from evenhand.sim.scenarios.bots import STANDARD
from evenhand.sim.scenarios.scenario import MAX_GAMES, Scenario
from evenhand.study import options
from evenhand.study.pages import page_of
from evenhand.study.public import public_command
from evenhand.study.result import Result, RunSource, as_run
from evenhand.study.story import Story, advising_bot, find_adviser
from evenhand.study.study import Study

_FOR_FRESH_GAMES = ("players", "games", "bots", "deal", "with_", "rules", "set", "seed")


def _is_game(source: RunSource) -> bool:
    """A run folder that is named after its game is still a run."""
    named = not isinstance(source, Run | Result) and is_game(source)
    return named and not (as_path(str(source)) / MANIFEST).is_file()


def _refuse(folder: Path, fresh: dict[str, Any]) -> None:
    for option, value in fresh.items():
        if value is not None:
            raise InputError(
                f"--{option.rstrip('_')} is for a game played afresh; {folder} has its own"
            )


def _open(source: RunSource, game: GameSource | None, fresh: dict[str, Any]) -> Run:
    run = as_run(source, game)
    _refuse(run.folder, fresh)
    if not run.games:
        raise InputError(f"{run.folder} holds no games yet")
    run.check_playable()
    return run


def _logged_story(
    bench: Workbench, scenario: Scenario, index: int, run: Run | None
) -> tuple[Story, pd.DataFrame]:
    """The game, and its rows of the seats log."""
    if run is None:
        logged = interruptibly(partial(play_chunk, scenario, range(index, index + 1))).seats
    else:
        logged = run.fetch(run.range_of(index)).read().seats.filter(pl.col("game") == index)
    story = bench.compiled(partial(Story.of_game, scenario, index), "replays")
    scores = [story.stepper.score(seat) for seat in range(scenario.players)]
    if run and scores != logged["score"].to_list():
        raise InputError(
            f"{run.folder}: game {index} no longer plays as logged; use evenhand "
            f"{run.manifest.release}"
        )
    return story, logged.with_columns(pl.col(pl.Enum).cast(pl.String)).to_pandas()


def _wish(
    scenario: Scenario, count: int, number: int | str | None, find: str | Sequence[str] | None
) -> GameFilter | int:
    if (number is None) == (not find):
        raise InputError("give either a game's number or --find, such as --find blowout")
    if find:
        return wanted_games(scenario, find)
    return options.whole(number, "game number", 0, count - 1)


@dataclass
class _Showing:
    why: bool
    page: Path | None

    def show(self, bench: Workbench, story: Story, name: str, tables: Tables) -> Result:
        scenario, files = story.scenario, {}
        wanted = advising_bot(scenario) if self.why or self.page else None
        adviser = find_adviser(bench, scenario, wanted)
        reasons: dict[int, list[str]] = {}
        if self.why:
            tables["decisions"] = interruptibly(partial(story.decisions, adviser))
            reasons = replay_report.reasons(tables["decisions"], adviser.name if adviser else "")
        tables = {"moves": story.moves(reasons)} | tables
        document = replay_report.document(scenario, name, tables, story.is_over)
        if self.page:
            write_all({self.page: page_of(story, document, adviser, reasons)})
            files["page"] = self.page
        found = with_nouns(scenario.game, {k: t for k, t in tables.items() if k == "found"})
        return Result(scenario.game.name, tables | found, document, scenario.seed, files)

    def numbered(
        self,
        bench: Workbench,
        scenario: Scenario,
        count: int,
        wish: GameFilter | int,
        run: Run | None,
    ) -> Result:
        listed = {}
        if isinstance(wish, int):
            index = wish
        else:
            with bench.task("Looking", count):
                found = find_games(bench, scenario, wish, chunk_jobs(scenario, wish, count, run))
            if found.is_empty():
                raise InputError(f"--find: no such game among {counted(count, 'game')}")
            index, listed = found["game"][0], {"found": found.to_pandas()}
        story, seats = _logged_story(bench, scenario, index, run)
        return self.show(bench, story, f"game {index}", {"seats": seats} | listed)

    def saved(self, bench: Workbench, saved: SavedGame) -> Result:
        story = Story(saved.scenario, *bench.compiled(saved.play_again, "replays"))
        if not story.steps:
            raise InputError(f"{saved.folder} holds no moves yet")
        return self.show(bench, story, "a saved game", {"seats": story.seats()})


@public_command
def replay(
    run: RunSource,
    number: int | str | None = None,
    *,
    game: GameSource | None = None,
    find: str | Sequence[str] | None = None,
    why: bool = False,
    html: options.Place | None = None,
    players: options.Players = None,
    games: options.Count | None = None,
    bots: options.Bots | None = None,
    deal: options.Deal = None,
    with_: SetNames = None,
    rules: RulesSource = None,
    set: Settings = None,
    seed: int | str | None = None,
    workers: int | str | None = None,
    cluster: str | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> Result:
    """Show one game move by move.

    Tables: `moves` in words, the `seats` as logged, the games `found`, and with `why` the
    `decisions`.

    Args:
        run: A run's or a saved game's folder, or a game's name or folder: then the games are
            those that any study plays with the same options.
        number: The game to show, from 0.
        game: For a run or a saved game, the game's own folder if it is not installed.
        find: In place of `number`, what to look for, such as "blowout" or "seat=1", or a list.
        why: Add each bot's ranking of its options, and `expert`'s view where it clearly differs.
        html: Also write this page, `files["page"]`, which steps through the game.
        players: The table size.
        games: How many games `find` looks through.
    """
    given, showing = dict(locals()), _Showing(why, None if html is None else as_path(html))
    fresh = {name: given[name] for name in _FOR_FRESH_GAMES}
    if showing.page:
        check_target(showing.page, overwrite)
    if not isinstance(run, Run | Result) and holds_saved_game(as_path(run)):
        _refuse(as_path(run), fresh | {"find": find or None})
        options.whole(number or 0, "game number", 0, 0)
        saved = open_saved_game(as_path(run), game)
        return showing.saved(Workbench(saved.scenario.game, workers, cluster, progress), saved)
    if not _is_game(run):
        opened = _open(run, game, fresh)
        wish = _wish(opened.scenario, opened.games, number, find)
        bench = Workbench(opened.scenario.game, workers, cluster, progress)
        return showing.numbered(bench, opened.scenario, opened.games, wish, opened)
    with Study("replay", given | {"game": run}) as study:
        scenarios = study.scenarios(study.one_size("a game has"), bots or STANDARD)
        count = options.games(games, study.game.scale.usual_games if find else MAX_GAMES)
        wish = _wish(scenarios[0], count, number, find)
        return showing.numbered(study.bench, study.prepare(scenarios)[0], count, wish, None)
