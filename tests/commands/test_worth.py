"""Planted truths for the price list."""

import numpy as np
import pytest

import evenhand
from evenhand.sim.driver.experiments import Arm, Window, choices, grants
from tests.support import clones, scenario

PLANTED = {
    "tokens.education.copies": 0,  # it would give any token a worth
    "tokens.dud": {"copies": 1},
    "tokens.flat": {"copies": 1, "vp": 3},
    "tokens.twin_a": {"copies": 1, "shields": 1, "vp": 2},
    "tokens.twin_b": {"copies": 1, "shields": 1, "vp": 2},
    "seats.2.vp": 3,
    "wonders.olympia.stages.1.vp": 7,
    "wonders.rhodes.effect": "take_centre",
    "wonders.rhodes.stages.1.star": True,
    "wonders.babylon.deck.gold": 12,
}


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    out = tmp_path_factory.mktemp("worth")
    return evenhand.worth("architects", rules=clones(PLANTED), games=6000, seed=1, out=out)


def token(result, name, experiment):
    rows = result.tables["tokens"].query("token == @name and experiment == @experiment")
    assert rows["timing"].tolist() == ["early", "late"]
    return rows.reset_index()


def test_a_token_with_no_effect_is_worth_nothing_whatever_its_holders_do(result):
    dud = token(result, "dud", "grant")
    assert not dud[["estimate", "vp"]].to_numpy().any()
    assert (dud["holders_win_share"] < 0.2).all()


def test_a_flat_token_is_worth_its_vp(result):
    flat = token(result, "flat", "grant")
    assert flat["vp"].tolist() == pytest.approx([3, 3])
    assert (flat["low"] > 0.05).all()


def test_by_choice_identical_tokens_agree(result):
    first, second = (token(result, name, "choice") for name in ("twin_a", "twin_b"))
    error = np.hypot(first["high"] - first["low"], second["high"] - second["low"]) / 3.92
    assert ((first["estimate"] - second["estimate"]).abs() < 3 * error).all()
    assert (token(result, "dud", "choice")["high"] < first["low"]).all()


def test_a_draw_token_is_worth_more_early(result):
    early, late = token(result, "science", "grant").itertuples()
    assert early.vp_low > late.vp_high


def test_a_token_that_is_out_of_the_box_has_no_price(result):
    assert "education" not in set(result.tables["tokens"]["token"])


def test_a_seats_planted_vp_are_priced(result):
    vp = result.tables["seats"].set_index("seat")["vp"]
    assert vp[2] == pytest.approx(3, abs=0.75)
    assert (vp.drop(2) < 0).all()


def test_a_wonders_edge_is_traced_to_the_part_that_was_planted(result):
    parts = result.tables["wonders"].set_index(["wonder", "part"])
    assert parts.loc[("olympia", "stage_vp"), "vp"] == pytest.approx(3, abs=0.5)
    assert parts.loc[("rhodes", "power"), "low"] > 0.02
    assert parts.loc[("babylon", "deck"), "low"] > 0
    assert (
        parts.loc[("olympia", "power"), "estimate"]
        == parts.loc[("rhodes", "stage_vp"), "estimate"]
        == 0
    )
    table = parts["estimate"].unstack()
    assert table.drop(columns="edge").sum(axis=1).tolist() == pytest.approx(table["edge"].tolist())


def test_a_withdrawn_token_is_gone_from_both_arms():
    """With one token worth 100 VP, whoever holds it wins, so only its grant can decide the game."""
    played = scenario(set={"tokens.decor.vp": 100})
    given, nothing, as_vp = grants(
        played, 5, "decor", [Arm(True), Arm(), Arm(vp=100)], range(500)
    ).T
    assert given.all()
    assert as_vp.all()
    assert nothing.mean() == pytest.approx(0.25, abs=0.07)


def test_a_choice_branches_on_the_whole_supply_not_just_the_offer():
    shares = choices(scenario(), Window(1, 1), range(200))
    assert set(np.isfinite(shares).sum(axis=1)) == {14}  # the first pick of the game


def test_games_that_end_before_the_grant_give_no_row():
    assert np.isnan(grants(scenario(), 1000, None, [Arm()], range(20))).all()


@pytest.mark.parametrize(
    "options", ["--games 1", "--games 60 --players 2,3 --deal wonder=giza,rhodes"]
)
def test_odd_studies_still_report(command, options):
    status, out, err = command(f"worth architects --seed 1 {options}")
    assert status == 0, err
    assert max(map(len, out.splitlines())) <= 80
