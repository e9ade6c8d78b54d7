"""Search by play for the starting VP that bring the seats nearest to fair."""

from collections.abc import Sequence
from functools import partial

from evenhand.analysis.pricing.starting_vp import (
    StartingVp,
    Try,
    best_try,
    judge_try,
    next_try,
)
from evenhand.execution.batches import work_in
from evenhand.execution.executor import Executor
from evenhand.sim.driver.head_starts import head_start_keys, head_starts
from evenhand.sim.driver.playing import play_games
from evenhand.sim.driver.runner import chunk_size, chunks
from evenhand.sim.scenarios.scenario import Scenario

# A try holds all its final scores at once.
_MOST_GAMES = 100_000
_MOST_TRIES = 16


def has_starting_vp(scenario: Scenario) -> bool:
    return "vp" in scenario.rules.to_dict().get("seats", {}).get("1", {})


def with_starting_vp(scenario: Scenario, given: StartingVp) -> Scenario:
    vp = (head_starts(scenario) + given).tolist()
    return scenario.changed(dict(zip(head_start_keys(scenario.players), vp, strict=True)))


def _play_try(scenario: Scenario, games: int) -> Try:
    parts = (play_games(scenario, part) for part in chunks(games, chunk_size(scenario)))
    return judge_try(parts, scenario.players)


def fairest_starting_vp(
    executor: Executor, scenarios: Sequence[Scenario], games: int
) -> list[StartingVp]:
    """For each scenario, the fairest starting VP of those tried. Call it within a task."""
    games = min(games, _MOST_GAMES)
    tried: list[dict[StartingVp, Try]] = [{} for _ in scenarios]
    wanted = {place: (0,) * each.players for place, each in enumerate(scenarios)}
    for _ in range(_MOST_TRIES):
        tables = {
            place: with_starting_vp(scenarios[place].on_fresh_seed("starting VP"), given)
            for place, given in wanted.items()
        }
        executor.meter.queued += sum(work_in(table, games) for table in tables.values())
        results = executor.run_and_keep(
            partial(_play_try, table, games) for table in tables.values()
        )
        for (place, table), result in zip(tables.items(), results, strict=True):
            executor.meter.advance(work_in(table, games))
            tried[place][wanted.pop(place)] = result
            room = table.game.experiments.most_head_start - head_starts(scenarios[place])
            if given := next_try(tried[place], room):
                wanted[place] = given
        if not wanted:
            break
    return list(map(best_try, tried))
