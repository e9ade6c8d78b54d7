"""Bots' strength and habits, from matches between them."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from numpy.typing import NDArray

from evenhand.analysis.stats.intervals import Estimate, difference, judge, means, shares
from evenhand.analysis.stats.looks import look_of
from evenhand.analysis.stats.sums import WIN_PARTS, WINS, Sums, collect, dense_moments, moments
from evenhand.analysis.tables import by_subject, label_rows, records
from evenhand.sim.game import GameSpec
from evenhand.sim.scenarios.scenario import Scenario


def ladder_sums(game: GameSpec, seats: pl.DataFrame) -> Sums:
    habits = [
        moments(seats.lazy(), ["bot"], pl.col(habit)).with_columns(habit=pl.lit(habit))
        for habit in game.bots.habits
    ]
    return collect({"bots": moments(seats.lazy(), ["bot"], WINS), "habits": pl.concat(habits)})


def strength_table(scenario: Scenario, sums: Sums, bots: Sequence[str]) -> pd.DataFrame:
    table = shares(by_subject(sums, "bots", "bot", bots), WIN_PARTS)
    return label_rows(table.assign(fair_share=1 / scenario.players), scenario, "bot")


def lone_verdict(scenario: Scenario, sums: Sums, tolerance: float, rows: int) -> pd.DataFrame:
    """The first bot's win share and verdict, judged as one row in a table of `rows`."""
    own = by_subject(sums, "bots", "bot", scenario.bot_names[:1])
    table = judge(own, WIN_PARTS, 1 / scenario.players, tolerance, rows, look_of(sums).error)
    return label_rows(table, scenario, "bot")


def habit_table(scenario: Scenario, sums: Sums, bot: str) -> pd.DataFrame:
    habits = scenario.game.bots.habits
    own = {"habits": sums["habits"].filter(pl.col("bot") == bot)}
    table = means(by_subject(own, "habits", "habit", list(habits)))
    people = pd.Series({name: habit.people for name, habit in habits.items()}, dtype=float)
    return label_rows(table.assign(bot=bot, people=people), scenario, "habit")


def lone_share(match: Scenario, sums: Sums) -> Estimate:
    """The first bot's win share."""
    return Estimate.of(strength_table(match, sums, match.bot_names[:1]).iloc[0])


def beats_fair_share(match: Scenario, sums: Sums, looks: int = 1) -> bool:
    """Whether the first bot clearly beats a fair share, allowing for `looks` (Bonferroni)."""
    return lone_share(match, sums).bonferroni(looks).side_of(1 / match.players) > 0


def sums_by_seat(seats: NDArray[Any], players: int) -> Sums:
    """The first bot's wins in each seat, from the engine's seat rows."""
    is_there = (seats["bot"] == 0).reshape(-1, players).T
    wins = np.round(seats["win_share"] * WIN_PARTS).reshape(-1, players).T * is_there
    return {"seats": dense_moments(pl.Series("seat", range(1, players + 1)), wins, is_there)}


def seat_gains(challengers: Sums, champions: Sums) -> pd.DataFrame:
    """By seat, a `challenger`'s win share, and how far that is above the champion's own."""
    after, before = (
        shares(by_subject(sums, "seats", "seat").query("n > 0"), WIN_PARTS)
        for sums in (challengers, champions)
    )
    gains = difference(before, after).dropna(subset="estimate")
    return gains.rename(columns={"after": "challenger"})


def best_gain(gains: pd.DataFrame) -> Estimate:
    """The gain that is most clearly large, with an interval that holds for all seats at once."""
    every = (Estimate.of(row).bonferroni(len(gains)) for row in records(gains))
    return max(every, key=lambda gain: gain.low)


def strongest(trials: Sequence[Iterable[tuple[Scenario, Sums]]]) -> int:
    """The index of the bot with the highest total win share. A tie goes to the first."""
    totals = [sum(lone_share(*match).value for match in matches) for matches in trials]
    return totals.index(max(totals))
