"""Games in rounds: the error rates on planted truths, and what a study does with them."""

from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pytest

import evenhand
from evenhand.analysis.stats.intervals import judge
from evenhand.analysis.stats.looks import AT_ONCE, IN_ROUNDS, look_of
from evenhand.analysis.stats.sums import WIN_PARTS, single_row_moments
from evenhand.analysis.tables.balance import win_tables
from evenhand.analysis.tables.open_verdicts import may_contradict, needs_games
from evenhand.commands.balance.parts import Part
from evenhand.execution.batches import Batch
from evenhand.execution.executor import Executor
from evenhand.execution.rounds import play_in_rounds
from evenhand.sim.registry import find_game
from tests.support import scenario

MOST = 100_000


def planted_wins(played, games, truth):
    """The sums of games that each seat wins with a known chance."""
    wins = np.random.default_rng([played.seed, games.start]).multinomial(len(games), truth) * 1.0
    sums = single_row_moments(np.full(4, float(len(games))), wins * WIN_PARTS, wins * WIN_PARTS**2)
    seats = pl.DataFrame({"seat": [1, 2, 3, 4]} | sums)
    return {"seats": seats, "dealt": seats[:0].rename({"seat": "dealt"})}


def seats_of(played, sums):
    return {"seats": win_tables(played, sums, 0.1)["seats"]}


def studies(truths, looks=IN_ROUNDS, goes_on=needs_games):
    """The table of seats that a study of each truth ends with."""
    played = scenario(4, game="trawl")
    parts = [
        Part(
            Batch(f"{number}", partial(planted_wins, truth=list(truth)), played, MOST, chunk=MOST),
            partial(seats_of, played),
            goes_on=partial(goes_on, tolerance=0.1),
        )
        for number, truth in enumerate(truths)
    ]
    every = play_in_rounds(Executor(played.game, 1), "", [p.sequential for p in parts], looks)
    assert all(set(sums["seats"]["games"]) == {look_of(sums).games(MOST)} for sums in every)
    return [seats_of(played, sums)["seats"] for sums in every]


def missed_at_any_look(errors, subjects=40_000, truth=0.275):
    chance, wins, before, missed = np.random.default_rng(1), 0, 0, False
    for look, error in zip(IN_ROUNDS, errors, strict=True):
        wins = wins + chance.binomial(look.games(MOST) - before, truth, subjects)
        before = look.games(MOST)
        sums = pd.DataFrame(single_row_moments(before, wins, wins))
        table = judge(sums, 1, 0.25, 0.1, rows=1, error=error)
        missed |= (table["simultaneous_low"] > truth) | (table["simultaneous_high"] < truth)
    return missed.mean()


def test_the_intervals_of_all_looks_hold_together_which_plain_ones_do_not():
    assert 0.04 < missed_at_any_look([look.error for look in IN_ROUNDS]) <= 0.05
    assert missed_at_any_look([1] * len(IN_ROUNDS)) > 0.1


def test_clear_truths_are_found_in_the_first_round():
    for table in studies([(0.32, 0.25, 0.25, 0.18)] * 20):
        assert list(table["verdict"]) == ["strong", "fair", "fair", "weak"]
        assert set(table["games"]) == {MOST // 4}


def test_a_seat_on_the_edge_of_the_band_seldom_gets_a_verdict():
    tables = studies([(0.275, 0.25, 0.25, 0.225)] * 300)
    assert np.mean([(table["verdict"][[0, 3]] != "undecided").any() for table in tables]) <= 0.05


def test_rounds_decide_nearly_as_much_as_one_look_with_fewer_games_and_no_more_errors():
    gaps = np.random.default_rng(1).normal(0, 0.02, (300, 4))
    truths = 0.25 + gaps - gaps.mean(axis=1, keepdims=True)
    right = np.select([truths > 0.275, truths < 0.225], ["strong", "weak"], "fair").ravel()
    in_rounds, at_once = (pd.concat(studies(truths, looks)) for looks in (IN_ROUNDS, AT_ONCE))
    is_open = in_rounds["verdict"] == "undecided"
    assert is_open.mean() <= (at_once["verdict"] == "undecided").mean() + 0.02
    assert (~is_open & (in_rounds["verdict"] != right)).sum() <= 0.05 * len(truths)
    assert in_rounds["games"].mean() < 0.8 * MOST


@pytest.mark.parametrize(("known", "goes_on"), [("strong", False), ("fair", True)])
def test_another_bot_plays_on_only_if_it_may_contradict_a_verdict(known, goes_on):
    main = pd.DataFrame({"players": 4, "seat": [1, 2, 3, 4], "verdict": [known, *["fair"] * 3]})
    rule = partial(may_contradict, {"seats": main})
    tables = studies([(0.283, 0.239, 0.239, 0.239)] * 30, goes_on=rule)
    assert (np.mean([table["games"][0] > MOST // 4 for table in tables]) > 0.5) == goes_on


@pytest.fixture
def lopsided(monkeypatch, no_pages):
    """A study whose first round decides every seat."""
    monkeypatch.setattr(find_game("trawl").scale, "usual_games", 40_000)
    options = {"players": 2, "set": {"seats.1.vp": 30}, "panel": "none", "seed": 3}
    return partial(evenhand.balance, "trawl", **options, tolerance=0.3, overwrite=True, out="study")


def test_a_study_that_stops_early_has_the_first_games_of_its_seed_on_any_workers(lopsided):
    one, two, fixed = lopsided(workers=1), lopsided(workers=2), lopsided(games=10_000)
    for name, table in one.tables.items():
        pd.testing.assert_frame_equal(table, two.tables[name])
    seats, same = one.tables["seats"], fixed.tables["seats"]
    pd.testing.assert_frame_equal(seats[["games", "estimate"]], same[["games", "estimate"]])
    assert (seats["simultaneous_low"] < same["simultaneous_low"]).all()
    assert set(seats["games"]) == {10_000}


def test_games_means_exactly_that_many_even_if_it_is_the_usual_number(lopsided):
    assert set(lopsided(games=40_000).tables["seats"]["games"]) == {40_000}
