"""Price each pick at the moments when picks are really made, and judge it against the others."""

from collections.abc import Iterable
from functools import partial

import numpy as np
import pandas as pd
import polars as pl

from evenhand.analysis.pick_verdicts import judge_prices, prices
from evenhand.analysis.pricing import Curve
from evenhand.analysis.reducing import pick_sums
from evenhand.analysis.stopping import side_games
from evenhand.analysis.sums import Sums
from evenhand.analysis.tables import holders_table, label_rows
from evenhand.execution.executor import Batch, batch_of
from evenhand.experiments.price_lab import Terms, curve_plays, play_curve, play_grant, terms_for
from evenhand.sim.driver.playing import play_games
from evenhand.sim.runs.logs import play_logs, vocabularies
from evenhand.sim.scenarios.scenario import Scenario

_PILOT_GAMES, _MOMENTS = 200, 16
# A study prices picks on this part of its games, but on so many if it has as many. On fewer than
# the least it prices nothing.
_SHARE, _ENOUGH, _LEAST = 0.04, 2000, 100
# What a branch costs, in whole games.
BRANCH = 0.7


def price_games(games: int) -> int:
    return side_games(games, _SHARE, _ENOUGH)


def can_price(scenario: Scenario, games: int) -> bool:
    return bool(scenario.supply) and games >= _LEAST


def pick_moments(scenario: Scenario) -> list[int]:
    """Turns that stand for equal parts of all picks; if nothing is ever picked, the middle one."""
    rows = play_games(scenario, range(_PILOT_GAMES))
    turns = rows.picks["turn"][rows.picks["turn"] > 0]
    turns = turns if len(turns) else rows.games["turns"] / 2
    places = (np.arange(_MOMENTS) + 0.5) / _MOMENTS
    return [max(1, round(float(turn))) for turn in np.quantile(turns, places)]


def play_rates(scenario: Scenario, games: range) -> Sums:
    return pick_sums(play_logs(scenario, games), vocabularies(scenario))


def all_terms(scenario: Scenario, turns: list[int], items: Iterable[str]) -> dict[str, Terms]:
    return {item: terms_for(scenario, turns, item) for item in items}


def play_gains(scenario: Scenario, games: range, turns: list[int], terms: dict[str, Terms]) -> Sums:
    """For each item, the rows of `play_grant`."""
    frames = [
        play_grant(scenario, games, turns, item, vp, paid=paid)["effects"].with_columns(
            item=pl.lit(item), vp=pl.lit(vp, pl.Int64), paid=pl.lit(paid, pl.Int64)
        )
        for item, (vp, paid) in terms.items()
    ]
    return {"gains": pl.concat(frames)}


def _play_all(scenario: Scenario, games: range, turns: list[int], terms: dict[str, Terms]) -> Sums:
    gains = play_gains(scenario, games, turns, terms)
    return {**play_curve(scenario, games, turns), **gains, **play_rates(scenario, games)}


def price_plays(scenario: Scenario) -> float:
    """What pricing costs, in whole games for each of its own."""
    return 1 + BRANCH * (curve_plays(scenario) + 2 * len(scenario.supply))


def price_batch(scenario: Scenario, games: int, turns: list[int] | None = None) -> Batch:
    turns = turns or pick_moments(scenario)
    job = partial(_play_all, turns=turns, terms=all_terms(scenario, turns, scenario.supply))
    return batch_of(job, scenario, games, price_plays(scenario))


def verdict_table(scenario: Scenario, games: int, sums: Sums) -> pd.DataFrame:
    """From the sums of `price_batch`."""
    table = judge_prices(prices(sums, Curve.through(sums), list(scenario.supply)))
    held = holders_table(scenario, sums, games).reindex(table.index)
    table = table.assign(in_play=held["taken_in"].fillna(0), pick_rate=held["pick_rate"])
    return label_rows(table, scenario, "picked")
