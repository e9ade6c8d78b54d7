"""Random bots must reproduce an independent engine's figures, from 10 million games a row."""

import math

import numpy as np
import polars as pl
import pytest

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
