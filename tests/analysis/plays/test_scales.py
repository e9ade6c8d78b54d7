"""Scores that are large, or that count against a player; and the plays that a gap takes."""

import math

import numpy as np
import pytest
from statsmodels.stats.power import normal_sample_size_one_tail

from evenhand import InputError
from evenhand.analysis.plays.comparison import plays_for_wins
from evenhand.analysis.plays.scales import on_scale
from evenhand.sim.plays.model import Doubt
from tests.analysis.plays.making import entry, export, read, saved

USUAL, THOUSANDS, PENALTIES = np.arange(20, 50), np.arange(3000, 7000), np.arange(-30, 1)
MOSTLY_PENALTIES, POINTS_KEPT = np.arange(-30, 4), np.array([26, 22, 20, 10])


def scaled(rows, simulated):
    return on_scale(read(saved("play;score;winner\n" + rows.replace(" ", "\n"))), simulated)


def results(account):
    return [[(player.score, player.won) for player in play.players] for play in account.used]


@pytest.mark.parametrize(
    ("rows", "simulated"),
    [("1;5400 1;4800", THOUSANDS), ("1;5,400 1;4.800", THOUSANDS), ("1;5400 1;4800", USUAL)],
)
def test_scores_in_thousands(rows, simulated):
    assert results(scaled(rows, simulated)) == [[(5400, True), (4800, False)]]


@pytest.mark.parametrize("rows", ["1;33.500 1;28.000", "1;2025 1;28 2;30 2;31"])
def test_a_score_that_the_game_does_not_bear_out_is_refused(rows):
    with pytest.raises(InputError, match=r"file 1, row 2: .* and simulated ones reach 49"):
        scaled(rows, USUAL)


def test_in_an_apps_export_it_is_unknown():
    account = on_scale(read(export("a.json", entry("a", "4200", "31"))), USUAL)
    assert results(account) == [[(None, True), (31, False)]]
    assert account.used[0].doubts == (Doubt.OUTSIZE_SCORE,)


@pytest.mark.parametrize(
    ("rows", "simulated"),
    [("1;13 1;18", PENALTIES), ("1;13;x 1;18", PENALTIES), ("1;13;x 1;18", MOSTLY_PENALTIES)],
)
def test_the_fewest_penalties_win(rows, simulated):
    account = scaled(rows, simulated)
    assert results(account) == [[(-13, True), (-18, False)]]
    assert account.used[0].doubts == ()
    assert "counts penalties" in account.notices[0]


def test_an_export_can_say_that_the_lowest_wins():
    games = [{"id": 4, "bggId": 346703, "highestWins": False}]
    account = read(export("a.json", entry("a", "13", "18", winner=0), games=games))
    assert results(account) == [[(13, True), (18, False)]]


def test_people_may_outscore_bots_that_stay_below_zero():
    assert results(scaled("1;13 1;18;x", PENALTIES)) == [[(13, False), (18, True)]]


@pytest.mark.parametrize(
    ("rows", "simulated"),
    [
        ("1;13 1;18", MOSTLY_PENALTIES),
        ("1;0 1;3 1;9 1;14", POINTS_KEPT),
        ("1;13 1;18 2;9;x 2;20 3;8;x 3;21", USUAL),
    ],
)
def test_a_winner_is_not_guessed_where_the_lowest_may_win(rows, simulated):
    with pytest.raises(InputError, match=r"row 2: no winner is marked, and .*the lowest score"):
        scaled(rows, simulated)


def test_far_lower_scores_with_no_winner_get_a_notice():
    assert "if the lowest wins" in scaled("1;3 1;18", USUAL).notices[0]
    assert scaled("1;23 1;28", USUAL).notices == []


@pytest.mark.parametrize("players", [2, 3, 4, 7])
@pytest.mark.parametrize("gap", [0.1, 0.05])
@pytest.mark.parametrize("items", [None, 7])
def test_plays_needed_against_statsmodels(players, gap, items):
    fair, subjects = 1 / players, items or players
    spreads = (math.sqrt(share * (1 - share)) for share in (fair, fair + gap))
    present = players / subjects
    exact = normal_sample_size_one_tail(gap, 0.8, 0.025 / subjects, *spreads) / present
    step = 10 ** (len(str(int(exact))) - 2)
    needed = plays_for_wins(gap, np.array([fair]), np.array([present]), subjects)
    assert needed == math.ceil(exact / step) * step
