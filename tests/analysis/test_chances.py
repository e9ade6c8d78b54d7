import numpy as np
import pytest

from evenhand.analysis.tables.win_chances import (
    cost_of_move,
    suspense_sums,
    suspense_tables,
    turning_points,
)
from tests.support import column, scenario


def followed(*games):
    """Each game is seat 1's chance in each round, and then its share of the win."""
    own = np.array([[*game[:-1], *[np.nan] * (7 - len(game)), game[-1]] for game in games])
    return np.stack([own, 1 - own], axis=2)


def test_suspense_of_games_worked_out_by_hand():
    games = followed(
        [0.6, 0.9, 0.7, 0.85, 0.95, 1],  # settled after 3 of 5 rounds
        [0.6, 0.4, 0.6, 0.9, 0],  # never, with two changes of favourite
    )
    tables = suspense_tables(scenario(2), suspense_sums(games, 0))
    expected = {"settled": 0.8, "open_to_the_end": 0.5, "lead_changes": 1}
    assert column(tables["suspense"], "measure") == pytest.approx(expected)
    assert list(tables["settled"]["estimate"]) == [0] * 6 + [0.5] * 5


def test_turning_points_are_the_large_swings_in_order():
    own = np.array([0.5, 0.55, 0.3, 0.35, 0.9, 0.95])
    found = turning_points(np.stack([own, 1 - own], axis=1))
    assert [(point.place, point.seat) for point in found] == [(2, 1), (4, 0)]


def test_equal_moves_are_seldom_marked_and_a_blunder_is():
    worlds = np.random.default_rng(1).normal(0.5, 0.2, (400, 100, 2))
    assert sum(cost_of_move(each).clear for each in worlds) <= 2
    assert all(cost_of_move(each + np.array([0.25, 0])).clear for each in worlds)
