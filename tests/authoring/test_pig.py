"""Pig against its exact values, which are worked out here from the rules alone."""

import numpy as np
import polars as pl
import pytest

import evenhand
from evenhand.sim.runs.logs import play_chunk
from tests.authoring.making import HEARTS, PIG
from tests.support import assert_matches, column, scenario

_SWEEPS = 200


def first_seats_chance(goal, first, second):
    """A way of playing is the total to hold at, or None for the best reply."""
    # By seat to move, its score, the other's, and the total at stake.
    chance = np.ones((2, goal, goal, goal + 6))
    own = np.arange(goal)[:, None]
    for _ in range(_SWEEPS):
        for seat, hold_at in enumerate((first, second)):
            passed = np.ones((2 * goal, goal))
            passed[:goal] = 1 - chance[1 - seat, :, :, 0].T
            for stake in reversed(range(goal)):
                rolling = (passed[:goal] + chance[seat, :, :, stake + 2 : stake + 7].sum(2)) / 6
                holding = passed[stake : stake + goal]
                holds = holding > rolling if hold_at is None else stake >= hold_at
                chosen = np.where(holds & (stake > 0), holding, rolling)
                chance[seat, :, :, stake] = np.where(own + stake >= goal, 1, chosen)
    return chance[0, 0, 0, 0]


@pytest.mark.parametrize("goal", [100, 37])
def test_seat_1_wins_as_often_as_it_should(goal):
    exact = 0.5347 if goal == 100 else first_seats_chance(goal, 20, 20)
    seats = play_chunk(scenario(2, game=PIG, set={"goal": goal}), range(1_000_000)).seats
    assert_matches(seats.filter(pl.col("seat") == 1)["win_share"], exact, 5e-5, 0)


def test_a_bot_learns_most_of_what_the_best_reply_gains(no_pages):
    rules, games = {"goal": 40}, 100_000
    best = (first_seats_chance(40, None, 20) + 1 - first_seats_chance(40, 20, None)) / 2
    learned = evenhand.bots.learn(PIG, set=rules, against="standard", games=200_000, seed=1)
    bots = [learned.files["bot"], "standard"]
    run = evenhand.simulate(PIG, set=rules, bots=bots, games=games, seed=2)
    share = 1 - column(run.tables["bots"], "bot")["standard"]
    assert 0.5 + 0.6 * (best - 0.5) < share < best + 2 / games**0.5


@pytest.mark.parametrize(("game", "most"), [(PIG, 80), (HEARTS, 250)], ids=["pig", "hearts"])
def test_an_example_is_short_and_needs_only_the_public_api(game, most):
    lines = [line for path in game.glob("*.*") for line in path.read_text("utf-8").splitlines()]
    assert len(lines) < most
    imported = {line.split()[1] for line in lines if line.startswith(("from ", "import "))}
    assert imported <= {"enum", "evenhand.authoring"}
