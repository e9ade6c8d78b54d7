"""Bar one seat from a pick, or from a few, and see what it loses."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from evenhand.analysis.pricing.needs import pair_sums
from evenhand.analysis.stats.sums import Numbers, Sums
from evenhand.execution.batches import MAIN, Batch
from evenhand.experiments.matches import alone
from evenhand.sim.base.errors import normalized
from evenhand.sim.driver.playing import play_games
from evenhand.sim.scenarios.scenario import Scenario

# Each arm costs a call of its own, so a job has at least so many games.
_LEAST_CHUNK = 40


def _barring(scenario: Scenario, items: Sequence[str]) -> Scenario:
    bot = scenario.bots[0]
    bans = sorted({*bot.bans, *map(normalized, items)})
    return alone(scenario, replace(bot, name=f"{bot.name}, barred", bans=bans), bot)


def _barred_wins(scenario: Scenario, games: range) -> Numbers:
    seats = play_games(scenario, games).seats
    return np.asarray(seats["win_share"][seats["bot"] == 0])


def _play_bans(free: Scenario, games: range, barred: Mapping[str, Scenario]) -> Sums:
    wins = {name: _barred_wins(arm, games) for name, arm in barred.items()}
    return pair_sums(_barred_wins(free, games), wins)


def need_batch(
    scenario: Scenario, bans: Mapping[str, Sequence[str]], games: int, name: str
) -> Batch:
    """The same games without a ban, and with each named one. The first bot plays every seat."""
    table = scenario.on_fresh_seed(name)
    job = partial(_play_bans, barred={key: _barring(table, own) for key, own in bans.items()})
    batch = Batch(MAIN, job, _barring(table, []), games, plays=1 + len(bans))
    return replace(batch, chunk=max(_LEAST_CHUNK, batch.chunk_games))
