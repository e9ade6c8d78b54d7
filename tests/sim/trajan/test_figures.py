"""Random bots must reproduce an independent engine's figures: a mean and its standard error."""

import pytest

from evenhand.sim.runs.logs import play_chunk
from tests.support import RELEASED_TRAJAN, assert_matches, scenario

# Players, rule changes, and the games played here.
SETTINGS = [(2, {}, 80_000), (4, {}, 50_000), (2, {"time_track.2": 200}, 5000)]
FIGURES = {
    "turns": [(63.603, 0.013), (121.159, 0.018), (1130.694, 0.154)],
    "decisions": [(304.465, 0.042), (575.961, 0.054), (3930.207, 0.352)],
    "win_share": [(0.513, 0.002), (0.267, 0.002), (0.497, 0.006)],
    "score": [(6.984, 0.039), (-0.911, 0.025), (381.050, 0.136)],
    "vp_trajan_tiles": [(8.839, 0.017), (8.369, 0.012), (107.673, 0.028)],
    "vp_ships": [(3.689, 0.010), (3.289, 0.006), (20.197, 0.049)],
    "vp_provinces": [(2.223, 0.008), (1.873, 0.005), (34.429, 0.065)],
    "vp_senate": [(6.718, 0.013), (6.286, 0.009), (138.127, 0.041)],
    "vp_construction": [(4.945, 0.010), (4.363, 0.006), (21.857, 0.044)],
    "vp_sets": [(0.256, 0.005), (0.220, 0.003), (9.705, 0.068)],
    "vp_bonus": [(9.574, 0.016), (5.213, 0.008), (51.821, 0.065)],
    "vp_leftovers": [(13.132, 0.009), (12.911, 0.006), (0.810, 0.009)],
    "vp_demands": [(-42.394, 0.026), (-43.436, 0.018), (-3.569, 0.035)],
}


@pytest.mark.parametrize("setting", range(len(SETTINGS)))
def test_random_bots_reproduce_the_figures(setting):
    players, changes, count = SETTINGS[setting]
    played = scenario(players, "random", set=RELEASED_TRAJAN | changes, game="trajan")
    games, seats, _ = play_chunk(played, range(count))
    for name, figures in FIGURES.items():
        if name in games.columns:
            values = games[name]
        else:
            by_seat = seats[name].to_numpy().reshape(count, players)
            values = by_seat[:, 0] if name == "win_share" else by_seat.mean(axis=1)
        figure, error = figures[setting]
        assert_matches(values, figure, 0.0005, error)


@pytest.mark.parametrize(("players", "figure", "error"), [(2, 9.52, 0.03), (4, 5.19, 0.02)])
def test_and_the_bonus_vp_of_the_rulebook(players, figure, error):
    seats = play_chunk(scenario(players, "random", game="trajan"), range(20_000)).seats
    by_game = seats["vp_bonus"].to_numpy().reshape(-1, players).mean(axis=1)
    assert_matches(by_game, figure, 0.005, error)


def test_and_the_length_with_equal_turns():
    played = scenario(4, "random", set="end_of_game=round", game="trajan")
    turns = play_chunk(played, range(20_000)).games["turns"]
    assert (turns % 4 == 0).all()
    assert_matches(turns, 122.64, 0.005, 0.04)
