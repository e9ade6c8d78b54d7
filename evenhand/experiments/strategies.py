"""Watch strong play for its openings and plans, and bar a seat from a plan that might dominate."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from evenhand.analysis.findings.strategies import leading_plan
from evenhand.analysis.stats.intervals import UNDECIDED, WEAK
from evenhand.analysis.stats.stopping import side_games
from evenhand.analysis.stats.sums import Sums
from evenhand.analysis.tables import Tables
from evenhand.analysis.tables.bots import lone_verdict
from evenhand.analysis.tables.strategies import (
    OPENINGS,
    PLANS,
    Dominance,
    Plans,
    opening_sums,
    opening_table,
    plan_sums,
    plan_tables,
    plans_in,
)
from evenhand.execution.batches import Batch
from evenhand.execution.executor import Executor
from evenhand.experiments.learning.challenging import taught_against
from evenhand.experiments.matches import alone, play_match
from evenhand.sim.base.errors import normalized
from evenhand.sim.driver.playing import Stepper, play_games
from evenhand.sim.game.bots import Plan
from evenhand.sim.jit import Record
from evenhand.sim.scenarios.bots import Bot
from evenhand.sim.scenarios.scenario import Scenario

# Games as shares of a study's, and their floors. Openings are played move by move, which is slow.
_PLAN_SHARE, _ENOUGH, _OPENING_SHARE, _ENOUGH_OPENINGS = 0.1, 3000, 0.005, 500
_PILOT_GAMES, _LEAST_GAMES = 500, 100
# An opening is over after so many moves, even if a seat has made none that counts.
_LONGEST_OPENING = 400
_NAME, _LABEL = "strategies", "Watching strong play"


def _opening_moves(game: Stepper, words: Callable[[Record, int], str]) -> list[list[str]]:
    length = game.scenario.game.text.opening_moves
    seats: list[list[str]] = [[] for _ in range(game.scenario.players)]
    for _ in range(_LONGEST_OPENING):
        if game.state["over"] or min(map(len, seats)) >= length:
            break
        move, own = game.decide(), seats[game.state["seat"]]
        if len(own) < length and (said := words(game.state, move)):
            own.append(said)
        game.apply(move)
    return seats


def _play_openings(scenario: Scenario, games: range) -> Sums:
    words = scenario.game.text.opening(scenario.rules.model, scenario.players)
    game, openings = Stepper(scenario, games.start), []
    for number in games:
        game.begin(number)
        openings += _opening_moves(game, words)
    return opening_sums(openings, play_games(scenario, games), scenario.players)


def _play_plans(scenario: Scenario, games: range, plans: Plans) -> Sums:
    return plan_sums(scenario, games, play_games(scenario, games), plans)


def _barred(bot: Bot, plan: Plan) -> Bot:
    restrictions = {*bot.restrictions, *filter(None, [plan.restriction])}
    bans = sorted({*bot.bans, *map(normalized, plan.bans)})
    return replace(bot, name=f"{bot.name}, barred", restrictions=sorted(restrictions), bans=bans)


def _barred_result(
    executor: Executor, table: Scenario, plan: Plan, games: int, tolerance: float
) -> Any:
    """What a seat wins that may not follow the plan, and knows so.

    A bot has practised single bans. If it loses under any other bar, it first learns to play so.
    """

    def result(bot: Bot, name: str) -> Any:
        batch = Batch(name, play_match, alone(table, bot, table.bots[0]), games)
        (sums,) = executor.play(_LABEL, [batch])
        return lone_verdict(batch.scenario, sums, tolerance, 1).iloc[0]

    barred = _barred(table.bots[0], plan)
    found = result(barred, "barred")
    knows = len(plan.bans) == 1 and not barred.is_stale(table.rules, table.players)
    if knows or found["verdict"] not in (WEAK, UNDECIDED):
        return found
    taught = taught_against(executor, barred, table, "Teaching a bot to do without a plan")
    return max(found, result(taught, "barred and taught"), key=lambda each: each["estimate"])


def _with_dominance(
    executor: Executor,
    table: Scenario,
    rows: pd.DataFrame,
    plans: Plans,
    games: int,
    tolerance: float,
) -> pd.DataFrame:
    barred = ["barred", "barred_low", "barred_high"]
    rows = rows.assign(dominates=Dominance.NO.value, **dict.fromkeys(barred, math.nan))
    if (name := leading_plan(rows)) is None:
        return rows
    plan, dominance = plans.plans[name], Dominance.UNTESTED
    if plan.restriction or plan.bans:
        found = _barred_result(executor, table, plan, games, tolerance)
        rows.loc[0, barred] = found[["estimate", "low", "high"]].to_numpy(float)
        by_verdict = {WEAK: Dominance.YES, UNDECIDED: Dominance.UNDECIDED}
        dominance = by_verdict.get(found["verdict"], Dominance.NO)
    rows.loc[0, "dominates"] = dominance.value
    return rows


def find_strategies(executor: Executor, table: Scenario, games: int, tolerance: float) -> Tables:
    """`table` has one learned bot in every seat. `games` is the study's number."""
    if games < _LEAST_GAMES:
        return {}
    pilot = range(min(_PILOT_GAMES, games))
    plans = plans_in(table, pilot, play_games(table.on_fresh_seed("pilot"), pilot))
    watched = side_games(games, _OPENING_SHARE, _ENOUGH_OPENINGS)
    count = side_games(games, _PLAN_SHARE, _ENOUGH)
    batches = [Batch(_NAME, _play_openings, table, watched, plays=2)]
    if plans:
        batches.append(Batch(_NAME, partial(_play_plans, plans=plans), table, count))
    executor.compiled(lambda: _play_openings(table, range(1)), "single games")
    with executor.task(_LABEL):
        openings, *played = executor.play(_LABEL, batches)
    tables = {OPENINGS: opening_table(table, openings, watched)}
    if plans:
        tables |= plan_tables(table, played[0], plans)
        tables[PLANS] = _with_dominance(executor, table, tables[PLANS], plans, count, tolerance)
    return tables
