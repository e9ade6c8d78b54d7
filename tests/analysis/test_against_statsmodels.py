"""Our intervals, from sums, against those that statsmodels gets from the rows themselves."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.api as sm
from statsmodels.stats.proportion import proportion_confint
from statsmodels.stats.weightstats import DescrStatsW

from evenhand.analysis.pricing.vp_curve import VP_STEPS, Curve, curve_sums
from evenhand.analysis.stats.intervals import judge, means
from evenhand.analysis.stats.sums import collect, merge, moments
from evenhand.analysis.tables.paired import paired_sums, paired_tables
from evenhand.sim.driver.experiments import Arm, grants
from evenhand.sim.runs.logs import play_outcomes
from tests.support import inner_tables, scenario

GAMES = range(2000)


def test_shares_of_independent_wins_get_wilson_intervals_alone_and_together():
    won, games = pd.Series([0.0, 3, 21, 58, 60]), 60.0
    sums = pd.DataFrame({"y": won, "yy": won, "ny": won, "n": games, "nn": games, "games": games})
    table = judge(sums, 1, 0.2, 0.1)
    for prefix, alpha in {"": 0.05, "simultaneous_": 0.05 / len(won)}.items():
        expected = proportion_confint(won, games, alpha, "wilson")
        assert np.allclose(table[[f"{prefix}low", f"{prefix}high"]].T, expected)


def cluster_robust(values, games):
    fit = sm.OLS(np.asarray(values, float), np.ones(len(values)))
    return fit.fit(cov_type="cluster", cov_kwds={"groups": np.asarray(games)}).conf_int()[0]


def test_means_get_cluster_robust_intervals():
    # Games give different numbers of rows.
    seats = play_outcomes(scenario(4, game="trawl"), GAMES).seats.filter(pl.col("boat") != "ketch")
    query = moments(seats.lazy(), ["bot"], pl.col("score"))
    ours = means(collect({"score": query})["score"].to_pandas()).iloc[0]
    expected = cluster_robust(seats["score"], seats["game"])
    assert [ours["low"], ours["high"]] == pytest.approx(expected, rel=1e-9)


def test_a_share_of_several_seats_a_game_is_as_wide_as_the_cluster_robust_one():
    played = scenario(3, "random,standard,standard", game="trawl")
    seats = play_outcomes(played, GAMES).seats.filter(bot="standard")
    ours = inner_tables(played, GAMES)["bots"].set_index("bot").loc["standard"]
    low, high = cluster_robust(seats["win_share"], seats["game"])
    assert ours["high"] - ours["low"] == pytest.approx(high - low, rel=0.01)


def test_a_change_gets_the_paired_interval():
    sides = scenario(3, game="trawl"), scenario(3, game="trawl", set="seats.1.vp=3")
    logs = [play_outcomes(side, GAMES) for side in sides]
    ours = paired_tables(*sides, paired_sums(*sides, *logs), 0.1)["seats"].iloc[0]
    before, after = (log.seats.filter(seat=1)["win_share"].to_numpy() for log in logs)
    low, high = DescrStatsW(after - before).zconfint_mean()
    assert ours["estimate"] == pytest.approx((low + high) / 2)
    # Ours counts one more change of winner.
    assert 1 <= (ours["high"] - ours["low"]) / (high - low) <= 1.02


def test_the_curves_covariance_is_that_of_its_games():
    shares = grants(scenario(3, game="trawl"), 4, None, [Arm(vp=vp) for vp in VP_STEPS], GAMES)
    curve = Curve.through(merge(curve_sums(shares[:700]), curve_sums(shares[700:])))
    gains = shares[:, [VP_STEPS.index(vp) for vp in curve.vp]] - shares[:, [VP_STEPS.index(0)]]
    games = len(gains)
    expected = DescrStatsW(gains, ddof=1).cov / games + np.diag(curve.vp != 0) / games / (games - 1)
    assert curve.covariance == pytest.approx(expected, rel=1e-5, abs=1e-12)


def test_matchups_expect_what_a_logistic_regression_does():
    table = inner_tables(scenario(3, game="trawl"), GAMES)["matchups"].query("place == 'anywhere'")
    design = sm.add_constant(
        pd.get_dummies(table[["dealt", "rival"]], drop_first=True, dtype=float)
    )
    model = sm.GLM(table["estimate"], design, sm.families.Binomial(), var_weights=table["games"])
    assert np.allclose(table["expected"], model.fit().fittedvalues, atol=1e-5)
