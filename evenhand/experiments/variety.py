"""How varied a table's games are, from the first of them."""

from functools import partial

import numpy as np

from evenhand.analysis.tables.trust import Variety
from evenhand.execution.executor import Executor
from evenhand.sim.core.variety import LEGAL
from evenhand.sim.driver.playing import fingerprints, play_games
from evenhand.sim.driver.runner import chunk_size
from evenhand.sim.scenarios.scenario import Scenario

_MOST_GAMES, _FEWEST_GAMES, _SAMPLES_A_CHUNK = 2000, 4, 4


def _sample(scenario: Scenario, games: range) -> Variety:
    hashes, uses, decisions = fingerprints(scenario, games)
    unused_picks = []
    if scenario.supply and any(bot.networks for bot in scenario.bots):
        taken = set(play_games(scenario, games).picks["item"])
        items = enumerate(scenario.picked_items)
        unused_picks = [item for n, item in items if item in scenario.supply and n not in taken]
    return Variety(
        np.unique(hashes, return_counts=True)[1],
        decisions / len(games),
        any(bot.draws_moves(scenario.players) for bot in scenario.bots),
        unused_picks,
        int(np.count_nonzero(uses == LEGAL)),
    )


def variety_of(executor: Executor, scenario: Scenario, games: int = _MOST_GAMES) -> Variety:
    """From a sample of a study's first `games`."""
    affordable = max(_FEWEST_GAMES, chunk_size(scenario) // _SAMPLES_A_CHUNK)
    sample = range(min(games, _MOST_GAMES, affordable))
    return executor.compiled(partial(_sample, scenario, sample), "the checks")
