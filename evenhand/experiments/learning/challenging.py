"""Measure how exploitable a network is: a challenger learns only to beat it, in every seat.

The challenger starts as a copy of the network, so it is an approximate best response, and what it
gains is a lower bound.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import pandas as pd

from evenhand.analysis.stats.sums import Sums
from evenhand.analysis.tables.bots import best_gain, seat_gains, sums_by_seat
from evenhand.execution.batches import Batch
from evenhand.execution.executor import Executor
from evenhand.experiments.learning.cache import kept, trained_once
from evenhand.experiments.learning.training_run import Budget, Trained, TrainingRun, practice_table
from evenhand.experiments.matches import alone
from evenhand.experiments.variety import variety_of
from evenhand.sim.driver.playing import play_games
from evenhand.sim.scenarios.bots import Bot
from evenhand.sim.scenarios.history import Challenge
from evenhand.sim.scenarios.networks import Network
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.sim.training.practice import LEARNER
from evenhand.sim.training.self_play import Schedule, default_schedule

# The most games in each seat, for measuring a challenger.
_GAMES_A_SEAT = 4000
# A challenger updates its weights about so many times at least, but not on fewer steps than this.
_UPDATES, _FEWEST_STEPS = 600, 100


def _play_by_seat(scenario: Scenario, games: range) -> Sums:
    return sums_by_seat(play_games(scenario, games).seats, scenario.players)


def _schedule(executor: Executor, table: Scenario, start: Network, games: int) -> Schedule:
    """Fine-tuning, in smaller batches if short games would give too few updates to learn from."""
    usual = default_schedule(table.game, start)
    steps = games * variety_of(executor, table, games).decisions / table.players
    wanted = max(_FEWEST_STEPS, round(steps / _UPDATES))
    return replace(usual, steps_per_update=min(wanted, usual.steps_per_update))


def _gains(
    executor: Executor, champion: Bot, tables: Sequence[Scenario], games: int
) -> dict[int, pd.DataFrame]:
    """By table size, what a challenger gains in each seat after so many games of learning."""
    game, tables = tables[0].game, [table.on_fresh_seed("challenger") for table in tables]
    start = champion.networks[0].with_history(game, mixes=False)
    schedule = _schedule(executor, replace(tables[0], bots=[champion]), start, games)
    against = [practice_table(table, champion) for table in tables]
    run = TrainingRun([], start, Budget(games), schedule, fixed_tables=against, snapshots=())
    challenger = Bot("challenger", networks=[run.train(executor, "Challenging the bot").network])

    by_size, batches = {table.players: table for table in reversed(tables)}, []
    for players, table in by_size.items():
        count = min(_GAMES_A_SEAT, max(1, games // len(by_size))) * players
        batches.append(Batch("trial", _play_by_seat, alone(table, challenger, champion), count))
        batches.append(Batch("trial", _play_by_seat, replace(table, bots=[champion]), count))
    played = iter(executor.play("Trying the challenger", batches))
    return {players: seat_gains(next(played), next(played)) for players in by_size}


def _challenged(
    executor: Executor, network: Network, tables: Sequence[Scenario], games: int, chooses: bool
) -> Trained:
    game, ways = tables[0].game, [network.history.mixes]
    if chooses and game.learning.has_secrets:
        best_moves = Bot("champion", networks=[network.with_history(game, mixes=False)])
        repeats = variety_of(executor, replace(tables[0], bots=[best_moves])).repeats(games)
        ways = [True] if repeats else [False, True]
    results = {}
    for mixes in ways:
        champion = Bot("champion", networks=[network.with_history(game, mixes=mixes)])
        results[mixes] = _gains(executor, champion, tables, games)
    mixes = min(results, key=lambda way: pd.concat(results[way])["challenger"].mean())
    challenges = [Challenge(size, *best_gain(own)) for size, own in sorted(results[mixes].items())]
    return Trained(network.with_history(game, mixes=mixes, challenges=challenges), {}, games)


def taught_against(executor: Executor, bot: Bot, table: Scenario, label: str) -> Bot:
    """The bot, having learned to play under its restrictions and bans among the table's bot."""
    learner = replace(LEARNER, restrictions=bot.restrictions, bans=bot.bans)
    rival = replace(table.bots[0], name="champion")
    against = alone(replace(table, seed=0), learner, rival)
    games = max(1, table.game.scale.adapting_seats // table.players)
    start = bot.network_at(table.players)
    run = TrainingRun([], start, Budget(games), fixed_tables=[against], snapshots=())
    return replace(bot, networks=[trained_once(executor, label, run).network])


def challenged(
    executor: Executor,
    network: Network,
    tables: Sequence[Scenario],
    games: int,
    chooses_mixing: bool = False,
) -> Network:
    """The network, with the results of a challenger that learned for so many games.

    With `chooses_mixing`, it mixes its moves if challengers then win less, or if its best moves
    would play the same few games.
    """
    plan = network, tables, games, chooses_mixing
    return kept(tables[0].game, plan, partial(_challenged, executor, *plan)).network
