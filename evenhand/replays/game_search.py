"""Find games by what happens in them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import Any

import polars as pl

from evenhand.analysis.game_filter import ORDERS, GameFilter, first_games, matching_games
from evenhand.execution.executor import Executor
from evenhand.sim.base.errors import InputError, normalized, unknown
from evenhand.sim.base.names import plain
from evenhand.sim.driver.runner import chunk_size, chunks
from evenhand.sim.runs.folder import Run
from evenhand.sim.runs.logs import Chunk, play_chunk, play_outcomes
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.sim.schema.merging import find_name
from evenhand.study import options

_MOST_FOUND = 5


def _named(what: str, typed: str, valid: Sequence[str], scenario: Scenario) -> str:
    name = find_name(typed.strip(), valid, scenario.game.aliases)
    if name is None:
        raise InputError(f"--find: {unknown(plain(what), typed.strip(), valid)}")
    return name


def wanted_games(scenario: Scenario, find: Sequence[str]) -> GameFilter:
    game = scenario.game
    # Each condition's word in --find, field in `GameFilter`, noun in errors, and valid names.
    every = [
        (game.rules.picked, "picked", game.rules.picked, scenario.picked_items),
        (game.rules.dealt, "item", game.rules.dealt, scenario.dealt_items),
        ("loser", "loser", game.rules.dealt, scenario.dealt_items),
        ("ending", "ending", "ending", list(game.logs.endings)),
    ]
    conditions = {key: (field, what, valid) for key, field, what, valid in every if valid}
    asked: dict[str, Any] = {}
    for entry in find:
        key, equals, typed = entry.partition("=")
        value: object
        if not equals and normalized(key) in ORDERS:
            field, value = "order", normalized(key)
        elif equals and normalized(key) == "seat":
            field, value = "seat", options.whole(typed, "--find seat", 1, scenario.players)
        elif equals and normalized(key) in conditions:
            field, what, valid = conditions[normalized(key)]
            value = _named(what, typed, valid, scenario)
        else:
            forms = [*ORDERS, "seat=N", *(f"{name}=NAME" for name in conditions)]
            raise InputError(f"--find: {unknown('kind of game', entry, forms)}")
        if asked.setdefault(field, value) != value:
            raise InputError(f"--find: {asked[field]} and {value} cannot both be asked for")
    return GameFilter(**asked)


def _look(
    scenario: Scenario, wanted: GameFilter, logs: Callable[[], Chunk]
) -> tuple[int, pl.DataFrame]:
    chunk = logs()
    found = matching_games(wanted, chunk, scenario.game.rules.dealt, scenario.players)
    return len(chunk.games), first_games(wanted, found, _MOST_FOUND)


def chunk_jobs(
    scenario: Scenario, wanted: GameFilter, count: int, run: Run | None
) -> Iterator[Callable[[], Chunk]]:
    """For each chunk, a job that gives its logs."""
    if run:
        run.check_listing()
        return (run.fetch(games).read for games in run.ranges())
    play = play_chunk if wanted.picked else play_outcomes
    return (partial(play, scenario, part) for part in chunks(count, chunk_size(scenario)))


def find_games(
    executor: Executor, scenario: Scenario, wanted: GameFilter, logs: Iterable[Callable[[], Chunk]]
) -> pl.DataFrame:
    kept: list[pl.DataFrame] = []
    jobs = (partial(_look, scenario, wanted, each) for each in logs)
    with closing(executor.run(jobs)) as results:
        for games, found in results:
            kept = [first_games(wanted, pl.concat([*kept, found]), _MOST_FOUND)]
            executor.meter.advance(games)
            if wanted.order is None and len(kept[0]) == _MOST_FOUND:
                break
    return kept[0]
