"""Random bots must reproduce an independent engine's figures, from 10 million games a row."""

import math

import numpy as np
import polars as pl
import pytest

from evenhand.sim.rules.ruleset import load_rules
from evenhand.sim.runs.logs import play_chunk
from tests.support import WONDERS, assert_matches, scenario

GAMES = 300_000

WONDER_WINS = {
    2: [52.10, 38.78, 50.41, 49.87, 48.68, 57.95, 52.20],
    4: [28.00, 15.96, 23.91, 25.16, 22.59, 30.05, 29.33],
    7: [16.53, 8.12, 12.46, 15.32, 12.21, 16.41, 18.95],
}
WONDER_SCORES = {
    2: [38.004, 36.583, 36.010, 40.452, 37.981, 37.523, 39.527],
    4: [36.132, 33.525, 34.609, 36.646, 35.446, 35.744, 37.415],
    7: [34.116, 30.979, 32.684, 34.230, 33.043, 33.463, 35.234],
}
SEAT_WINS = {
    2: [55.28, 44.72],
    4: [30.49, 26.29, 23.18, 20.04],
    7: [18.57, 16.43, 15.06, 14.04, 13.10, 12.07, 10.73],
}
# Turns, decisions, battles, cards taken by a player, and % of games with a shared win.
PER_GAME = {
    2: [49.38, 58.55, 1.903, 27.09, 0.00],
    4: [89.59, 105.22, 2.699, 24.46, 0.91],
    7: [146.31, 170.58, 2.976, 22.74, 2.07],
}


def assert_close(values, figure, rounding):
    """Where no standard error was published, it follows from the spread and their game count."""
    assert_matches(values, figure, rounding, np.std(np.asarray(values)) / math.sqrt(10_000_000))


@pytest.mark.parametrize("players", [2, 4, 7])
def test_random_bots_reproduce_the_figures(players):
    games, seats, _ = play_chunk(scenario(players, "random"), range(GAMES))
    for wonder, wins, score in zip(
        WONDERS, WONDER_WINS[players], WONDER_SCORES[players], strict=True
    ):
        own = seats.filter(pl.col("wonder") == wonder)
        assert_matches(100 * own["win_share"], wins, 0.005, 0.03)
        assert_matches(own["score"], score, 0.0005, 0.005)
    shares = seats["win_share"].to_numpy().reshape(GAMES, players)
    for seat, wins in enumerate(SEAT_WINS[players]):
        assert_matches(100 * shares[:, seat], wins, 0.005, 0.03)
    turns, decisions, battles, cards, shared = PER_GAME[players]
    assert_matches(games["turns"], turns, 0.005, 0.01)
    assert_matches(games["decisions"], decisions, 0.005, 0.01)
    assert_close(games["battles"], battles, 0.0005)
    assert_close(seats["cards_taken"].to_numpy().reshape(GAMES, players).mean(axis=1), cards, 0.005)
    assert_close(100 * (shares.max(axis=1) < 1), shared, 0.005)


# With Medals, from 1.5 million games a column: the figures at 2, 4 and 7 players, their standard
# error, and how they were rounded.
WITH_MEDALS = {
    "turns": ([49.994, 90.587, 147.884], 0.015, 0.0005),
    "battles": ([1.913, 2.711, 2.991], 0.001, 0.0005),
    "medals": ([0.9074, 0.8829, 0.8571], 0.0005, 0.00005),
    "giza's score": ([44.12, 40.20, 37.64], 0.015, 0.005),
    "seat 1": ([55.93, 30.77, 18.76], 0.04, 0.005),
    "babylon": ([38.80, 16.07, 8.40], 0.08, 0.005),
    "logistics": ([48.21, 23.52, 13.19], 0.09, 0.005),
    "entrenchment": ([38.98, 16.13, 8.06], 0.09, 0.005),
}


def medal_figures(players, count):
    rules = load_rules("architects", with_="medals")
    games, seats, _ = play_chunk(scenario(players, "random", rules=rules), range(count))

    def wins(condition):
        return 100 * seats.filter(condition)["win_share"]

    return {
        "turns": games["turns"],
        "battles": games["battles"],
        "medals": seats["medals_held"].to_numpy().reshape(count, players).mean(axis=1),
        "giza's score": seats.filter(pl.col("wonder") == "giza")["score"],
        "seat 1": wins(pl.col("seat") == 1),
        "babylon": wins(pl.col("wonder") == "babylon"),
        "logistics": wins(pl.col("token_logistics") > 0),
        "entrenchment": wins(pl.col("token_entrenchment") > 0),
    }


@pytest.mark.parametrize(("column", "players"), [(0, 2), (1, 4), (2, 7)])
def test_random_bots_reproduce_the_figures_with_medals(column, players):
    for name, values in medal_figures(players, GAMES // 3).items():
        figures, error, rounding = WITH_MEDALS[name]
        assert_matches(values, figures[column], rounding, error)
