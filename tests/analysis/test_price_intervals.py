"""Prices in VP cover the truth, and nothing is ranked by luck."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand.analysis.findings.finding import findings_in
from evenhand.analysis.pricing.effects import effects
from evenhand.analysis.pricing.grants import Terms
from evenhand.analysis.pricing.vp_curve import Curve
from evenhand.analysis.stats.intervals import Estimate
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import records
from evenhand.experiments.grants import play_curve, play_grant, terms_for
from evenhand.experiments.pick_prices import pick_moments
from evenhand.reports.common.numbers import price
from evenhand.reports.common.prices import grant_extremes
from tests.support import scenario

pytestmark = pytest.mark.usefixtures("no_pages")


def test_intervals_cover_a_flat_lures_vp_though_the_curve_has_few_games():
    """The games are those of `balance --games 20000`. An empty interval covers nothing."""
    rows = []
    for seed in range(40):
        played = scenario(3, seed=seed, game="trawl")
        curve = Curve.through(play_curve(played, range(800), 4))
        for lure, vp in {"shell": 3, "pearl": 6}.items():
            gain = effects(play_grant(played, range(3000), 4, lure, Terms()), ["gain"])
            rows.append(curve.price(gain).assign(truth=vp))
    prices = pd.concat(rows)
    assert prices["truth"].between(prices["vp_low"], prices["vp_high"]).mean() >= 0.9
    assert (prices["vp_high"] - prices["vp_low"] < 2 * prices["truth"]).all()
    # 80 intervals can all cover by luck, so the upper bound is on their width.
    margin = ((prices["vp_high"] - prices["vp_low"]) / 2).mean()
    assert margin <= 1.5 * 1.96 * ((prices["vp"] - prices["truth"]) ** 2).mean() ** 0.5


def test_a_price_has_the_curves_error_too():
    curve = Curve.through(play_curve(scenario(3, game="trawl"), range(800), 1))
    exact = pd.DataFrame(dict.fromkeys(["estimate", "low", "high"], (0.1, 0)))
    some, nothing = records(curve.price(exact))
    assert some.vp_low < some.vp < some.vp_high
    assert (nothing.vp_low, nothing.vp_high) == pytest.approx((0, 0), abs=1e-9)


def test_prices_are_rounded_to_their_margins():
    ends = [(5.0, 5.6), (3.5, 7.1), (3.5, np.nan)]
    rows = records(pd.DataFrame(ends, columns=["vp_low", "vp_high"]).assign(vp=5.3))
    assert [price(Estimate.in_vp(row)) for row in rows] == [
        "5.3 ±0.3 VP",
        "5 ±2 VP",
        "at least 3 VP",
    ]


def test_a_small_study_names_no_best_or_worst_lure():
    result = evenhand.balance("trawl", players=3, games=300, seed=1, panel="none")
    assert "no lure is clearly the best or the worst" in " ".join(result.summary)


def test_lures_are_ranked_only_as_far_as_their_intervals_part():
    gains = pd.Series({"a": 0.2, "b": 0.19, "c": 0.1, "d": 0.0})
    table = pd.DataFrame({"estimate": gains, "low": gains - 0.01, "high": gains + 0.01})
    table = table.assign(picked=gains.index, players=2, bots="", vp=5, vp_low=3, vp_high=7)
    said = grant_extremes("lure", "early", findings_in(table, Kind.PICKED))
    assert "best lure is A (5 ±2 VP) or B (" in said
    assert "the worst is D (" in said


def test_identical_lures_are_not_ranked():
    alike = {f"lures.{lure}.fish": 0 for lure in ("feather", "spinner")}
    alike |= {f"lures.{lure}.vp": 3 for lure in ("feather", "pearl", "shell", "spinner")}
    said = " ".join(evenhand.worth("trawl", set=alike, players=3, games=300, seed=1).summary)
    assert said.count("no lure is clearly the best or the worst") == 2


@pytest.mark.parametrize(("values", "games", "clear"), [("1,2", 100, False), ("1,40", 2000, True)])
def test_a_variant_is_nearest_to_fair_only_if_clearly_so(values, games, clear):
    result = evenhand.whatif("trawl", try_=f"seats.1.vp={values}", players=3, games=games, seed=1)
    said = " ".join(result.summary)
    assert ("Nearest to fair is seats.1.vp=1" in said) == clear
    assert ("nearest to fair is too close to call" in said) != clear


def test_the_pilot_does_not_miss_a_token_of_twice_the_usual_worth():
    """Read from the curve alone, which its presence flattens, Masonry's 12 VP come out as 14."""
    spring = Path(__file__).parents[2] / "examples" / "spring.toml"
    first = scenario(rules=spring)
    turns = pick_moments(first)
    for seed in range(1, 21):
        assert terms_for(replace(first, seed=seed), turns, "masonry").vp > 0
