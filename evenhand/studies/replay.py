"""`replay`: show one game move by move, from a run or played afresh."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import Any

import pandas as pd
import polars as pl
from more_itertools import always_iterable

from evenhand.analysis.examples import ORDERS, Wanted, best, matches
from evenhand.analysis.nouns import with_nouns
from evenhand.reports import replay as replay_report
from evenhand.sim.base.errors import InputError, folded, unknown
from evenhand.sim.base.files import as_path
from evenhand.sim.base.names import counted, plain
from evenhand.sim.bots.loading import STANDARD
from evenhand.sim.driver.playing import Stepper
from evenhand.sim.driver.runner import chunk_size, chunks, interruptibly
from evenhand.sim.registry import game_names
from evenhand.sim.rules.merging import find_name
from evenhand.sim.rules.named_sets import SetNames
from evenhand.sim.rules.ruleset import RulesSource, Settings
from evenhand.sim.runs.folder import Run
from evenhand.sim.runs.logs import Chunk, play_chunk, play_outcomes
from evenhand.sim.runs.manifest import MANIFEST
from evenhand.sim.scenario import MAX_GAMES, Scenario
from evenhand.studies.shared import options
from evenhand.studies.shared.public import public_command
from evenhand.studies.shared.result import Result, RunSource, as_run
from evenhand.studies.shared.study import Study
from evenhand.studies.shared.workbench import Workbench

_MOST_FOUND = 5
_FOR_FRESH_GAMES = ("players", "games", "bots", "deal", "with_", "rules", "set", "seed")


def _named(what: str, typed: str, valid: Sequence[str], scenario: Scenario) -> str:
    name = find_name(typed.strip(), valid, scenario.game.aliases)
    if name is None:
        raise InputError(f"--find: {unknown(plain(what), typed.strip(), valid)}")
    return name


def _wanted(scenario: Scenario, find: str | Sequence[str]) -> Wanted:
    game = scenario.game
    # What each condition is called in `Wanted`, and the names that it takes.
    conditions = {
        game.dealt: ("item", game.dealt, scenario.dealt_items),
        "loser": ("loser", game.dealt, scenario.dealt_items),
        "ending": ("ending", "ending", list(game.endings)),
    }
    asked: dict[str, Any] = {}
    for entry in always_iterable(find):
        key, equals, typed = entry.partition("=")
        value: object
        if not equals and folded(key) in ORDERS:
            field, value = "order", folded(key)
        elif equals and folded(key) == "seat":
            field, value = "seat", options.whole(typed, "--find seat", 1, scenario.players)
        elif equals and folded(key) in conditions:
            field, what, valid = conditions[folded(key)]
            value = _named(what, typed, valid, scenario)
        else:
            forms = [*ORDERS, "seat=N", *(f"{name}=NAME" for name in conditions)]
            raise InputError(f"--find: {unknown('kind of game', entry, forms)}")
        if asked.setdefault(field, value) != value:
            raise InputError(f"--find: {asked[field]} and {value} cannot both be asked for")
    return Wanted(**asked)


def _look(
    scenario: Scenario, wanted: Wanted, logs: Callable[[], Chunk]
) -> tuple[int, pl.DataFrame]:
    chunk = logs()
    found = matches(wanted, chunk, scenario.game.dealt, scenario.players)
    return len(chunk.games), best(wanted, found, _MOST_FOUND)


def _logs(scenario: Scenario, count: int, run: Run | None) -> Iterator[Callable[[], Chunk]]:
    """For each chunk, a job that gives its logs."""
    if run:
        run.check_listing()
        return (run.fetch(games).read for games in run.ranges())
    return (partial(play_outcomes, scenario, part) for part in chunks(count, chunk_size(scenario)))


def _search(
    bench: Workbench, scenario: Scenario, wanted: Wanted, logs: Iterable[Callable[[], Chunk]]
) -> pl.DataFrame:
    kept: list[pl.DataFrame] = []
    jobs = (partial(_look, scenario, wanted, each) for each in logs)
    with closing(bench.in_order(jobs)) as results:
        for games, found in results:
            kept = [best(wanted, pl.concat([*kept, found]), _MOST_FOUND)]
            bench.meter.advance(games)
            if wanted.order is None and len(kept[0]) == _MOST_FOUND:
                break
    return kept[0]


def _is_game(source: RunSource) -> bool:
    """A run folder that is named after its game is still a run."""
    named = isinstance(source, str) and folded(source) in game_names()
    return named and not (as_path(str(source)) / MANIFEST).is_file()


def _open(source: RunSource, fresh: dict[str, Any]) -> Run:
    run = as_run(source)
    for option, value in fresh.items():
        if value is not None:
            raise InputError(
                f"--{option.rstrip('_')} is for a game played afresh; {run.folder} has its own"
            )
    if not run.games:
        raise InputError(f"{run.folder} holds no games yet")
    run.check_playable()
    return run


def _transcript(
    bench: Workbench, scenario: Scenario, index: int, run: Run | None
) -> dict[str, Any]:
    game = scenario.game
    if run is None:
        logged = interruptibly(partial(play_chunk, scenario, range(index, index + 1))).seats
    else:
        logged = run.fetch(run.range_of(index)).read().seats.filter(pl.col("game") == index)
    stepper = bench.compiled(partial(Stepper, scenario, index), "replays")
    story = game.narrate(scenario.rules.model, scenario.players, stepper.steps())
    lines = interruptibly(lambda: list(story))
    scores = [stepper.score(seat) for seat in range(scenario.players)]
    if run and scores != logged["score"].to_list():
        raise InputError(
            f"{run.folder}: game {index} no longer plays as logged; use evenhand "
            f"{run.manifest.release}"
        )
    seats = logged.with_columns(pl.col(pl.Enum).cast(pl.String)).to_pandas()
    return {"moves": pd.DataFrame(lines, columns=["turn", "text"]), "seats": seats}


def _wish(
    scenario: Scenario, count: int, number: int | str | None, find: str | Sequence[str] | None
) -> Wanted | int:
    return _wanted(scenario, find) if find else options.whole(number, "game number", 0, count - 1)


def _replay(
    bench: Workbench, scenario: Scenario, count: int, wish: Wanted | int, run: Run | None
) -> Result:
    listed = {}
    if isinstance(wish, int):
        index = wish
    else:
        with bench.task("Looking", count):
            found = _search(bench, scenario, wish, _logs(scenario, count, run))
        if found.is_empty():
            raise InputError(f"--find: no such game among {counted(count, 'game')}")
        index, listed = found["game"][0], {"found": found.to_pandas()}
    tables = _transcript(bench, scenario, index, run) | listed
    document = replay_report.document(scenario, index, tables)
    return Result(
        scenario.game.name, tables | with_nouns(scenario.game, listed), document, scenario.seed
    )


@public_command
def replay(
    run: RunSource,
    number: int | str | None = None,
    *,
    find: str | Sequence[str] | None = None,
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
    progress: bool = True,
) -> Result:
    """Show one game move by move.

    Tables: `moves` in words, the `seats` as logged, and the games `found`.

    Args:
        run: A run's folder, or a game's name: then the games are those that any study plays with
            the same options.
        number: The game to show, from 0.
        find: In place of `number`, what to look for, such as "blowout" or "seat=1", or a list.
        players: The table size.
        games: How many games `find` looks through.
    """
    given = dict(locals())
    if (number is None) == (not find):
        raise InputError("give either a game's number or --find, such as --find blowout")
    if not _is_game(run):
        opened = _open(run, {name: given[name] for name in _FOR_FRESH_GAMES})
        wish = _wish(opened.scenario, opened.games, number, find)
        bench = Workbench(opened.scenario.game, workers, cluster, progress)
        return _replay(bench, opened.scenario, opened.games, wish, opened)
    with Study("replay", given | {"game": run}) as study:
        scenarios = study.scenarios(study.one_size("a game has"), bots or STANDARD)
        count = options.games(games, study.game.usual_games if find else MAX_GAMES)
        wish = _wish(scenarios[0], count, number, find)
        return _replay(study.bench, study.prepare(scenarios)[0], count, wish, None)
