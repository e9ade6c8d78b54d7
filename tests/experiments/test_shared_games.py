"""Where nothing reads VP, games are shared. That must change no answer."""

import numpy as np
import pandas as pd
import pytest

from evenhand.analysis.pricing.effects import effect_sums, effects
from evenhand.analysis.pricing.grants import Terms
from evenhand.analysis.stats.sums import merge
from evenhand.analysis.tables.balance import win_tables
from evenhand.execution.batches import MAIN
from evenhand.execution.executor import Executor
from evenhand.experiments.grants import play_grant
from evenhand.experiments.jobs import play_for_wins
from evenhand.experiments.tuning.trials import Sample, Trials
from evenhand.sim.driver.experiments import Arm, grants
from evenhand.sim.driver.head_starts import rescored
from evenhand.sim.driver.playing import play_games
from tests.support import scenario

SHORT = {"quarters": 1}


def short(bots="standard", **changes):
    return scenario(4, bots, game="trajan", set=SHORT | changes)


def test_other_starting_vp_give_the_scores_and_winners_of_playing_with_them():
    played, games = short(**{"seats.1.vp": 2}), range(600)
    variant = played.changed({"seats.1.vp": -3, "seats.4.vp": 5})
    shared, alone = rescored(play_games(played, games), played, variant), play_games(variant, games)
    for column in ("score", "win_share"):
        assert np.array_equal(shared.seats[column], alone.seats[column])
    scores = np.sort(alone.seats["score"].reshape(-1, 4))
    assert (scores[:, -1] == scores[:, -2]).sum() > 10  # so tie-breaks were tried


@pytest.mark.parametrize(("bots", "batches"), [("standard", 2), ("expert", 4)])
def test_a_search_plays_patches_together_only_if_their_games_are_the_same(bots, batches):
    base, games = short(bots), 60
    edits = [{"seats.2.vp": 9}, {"bonus_tiles.bread.yellow": 0}]
    variants = [base.changed(own) for own in ({}, *edits, edits[0] | edits[1])]
    trials, sample = Trials(Executor(base.game, 1), 0.1, base.bots_label), Sample(MAIN, games)
    trials.play_ahead([([base], variant.rules, sample) for variant in variants])
    for variant in variants:
        shared = trials.wins([base], variant.rules, sample)
        for name, table in win_tables(variant, play_for_wins(variant, range(games)), 0.1).items():
            pd.testing.assert_frame_equal(shared[name], table)
    assert trials.games_played == batches * games


def test_a_grant_to_each_seat_in_turn_has_the_same_effect_and_less_noise():
    given, plain = grants(short(), 5, "points", [Arm(True), Arm()], range(4000)).T
    one = effects(effect_sums({"gain": given - plain})).loc["gain"]
    each = effects(play_grant(short(), range(20_000, 24_000), 5, "points", Terms())).loc["gain"]
    margins = [(own["high"] - own["low"]) / 2 for own in (one, each)]
    assert abs(one["estimate"] - each["estimate"]) < 1.5 * np.hypot(*margins)
    assert each["low"] > 0 and margins[1] < margins[0]


def test_grants_to_each_seat_do_not_depend_on_where_chunks_end():
    def play(games):
        return play_grant(short(), games, 5, "points", Terms(3))

    parts = merge(merge(play(range(41)), play(range(41, 43))), play(range(43, 90)))
    pd.testing.assert_frame_equal(
        effects(parts).sort_index(), effects(play(range(90))).sort_index()
    )
