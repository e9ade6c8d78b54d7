"""What each check does to a table, and how two levels of play give one answer."""

import numpy as np
import pandas as pd
import pytest

from evenhand.analysis.findings.answer import answer_tables, beyond_twice
from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.stats.intervals import judge
from evenhand.analysis.stats.sums import single_row_moments
from evenhand.analysis.tables import trust
from evenhand.analysis.tables.robustness import with_panel
from evenhand.analysis.tables.versions import judged_again
from evenhand.reports.common.answer import yes_or_no
from evenhand.reports.common.study_info import StudyInfo
from evenhand.sim.scenarios.history import Challenge
from tests.authoring.making import PIG
from tests.support import scenario


def seats(first, games=20_000, bots="standard"):
    """Two seats, of which the first wins this share."""
    wins = pd.Series([first * games, (1 - first) * games])
    table = judge(pd.DataFrame(single_row_moments(games, wins, wins)), 1, 0.5, 0.1)
    return {"seats": table.assign(players=2, bots=bots, seat=[1, 2])}


def first_seat(checked):
    return checked.tables["seats"].iloc[0]


def test_where_two_bots_disagree_the_interval_spans_both():
    checked = trust.check_against(seats(0.6), seats(0.5))
    seat = first_seat(checked)
    assert (checked.passed, seat["verdict"], seat["estimate"]) == (False, "undecided", 0.6)
    assert seat["low"] < 0.5 and seat["high"] > 0.6
    assert checked.estimate == pytest.approx(0.1)


def test_a_verdict_that_both_give_stands_with_a_wider_interval():
    checked = trust.check_against(seats(0.7), seats(0.6))
    assert checked.passed and first_seat(checked)["verdict"] == "strong"
    assert first_seat(checked)["low"] < 0.6


def test_a_bot_with_too_few_games_overturns_nothing():
    checked = trust.check_against(seats(0.57), seats(0.5, games=40))
    assert checked.passed
    pd.testing.assert_frame_equal(checked.tables["seats"], seats(0.57)["seats"])


def test_a_challenger_must_clearly_gain_more_than_the_tolerance():
    assert trust.check_challenger(seats(0.9), Challenge(2, 0.06, 0.04, 0.08), 0.1).passed
    checked = trust.check_challenger(seats(0.9), Challenge(2, 0.08, 0.06, 0.1), 0.1)
    assert not checked.passed and first_seat(checked)["low"] < 0.82
    # `compare` judges stored intervals again, and must not bring the verdict back.
    assert set(judged_again(checked.tables, 0.1)["seats"]["verdict"]) == {"undecided"}


def test_counting_repeats_once_brings_no_verdict_back():
    doubted = trust.check_against(seats(1.0), seats(0.0)).tables
    variety = trust.Variety(np.full(50, 40), 5, False, [], 0)
    for tables, verdict in ((seats(1.0), "strong"), (doubted, "undecided")):
        checked = trust.check_distinct(tables, variety, 20_000, trust.FEW_FOR_A_LEARNER, 0.1)
        assert (checked.passed, first_seat(checked)["verdict"]) == (False, verdict)


def test_only_an_unused_pick_that_was_never_practised_loses_its_verdict():
    picks = {"picks": pd.DataFrame({"picked": list("abc"), "verdict": "weak"})}
    variety = trust.Variety(np.ones(9), 5, False, ["a", "b"], 0)
    checked = trust.check_unused(picks, variety, ["a"])
    assert checked.tables["picks"]["verdict"].tolist() == ["weak", "undecided", "weak"]
    assert (checked.estimate, checked.passed) == (2, False)
    assert trust.check_unused(picks, variety, ["a", "b"]).passed


@pytest.mark.parametrize("kinds", [10, 500, 5000])
def test_distinct_games_are_estimated_from_a_sample(kinds):
    sample = np.random.default_rng(kinds).integers(kinds, size=2000)
    variety = trust.Variety(np.unique(sample, return_counts=True)[1], 5, False, [], 0)
    assert variety.distinct(100_000) == pytest.approx(kinds, rel=0.15)
    assert variety.repeats(100_000) == (kinds < trust.FEW_FOR_A_LEARNER)
    assert not variety._replace(is_drawn=True).repeats(100_000)


def findings_of(everyday, strong):
    tables = with_panel(everyday, strong or {}, 0.1)
    return BalanceFindings(scenario(2, game=PIG).game, tables)


@pytest.mark.parametrize(
    ("everyday", "strong", "verdict", "answer", "said"),
    [
        (0.5, 0.5, "fair", "yes", "Yes: every seat is fair"),
        (0.5, 0.6, "strong", "no", "No: in strong play, seat 1 is too strong"),
        (0.6, 0.5, "strong", "no", "No: in everyday play, seat 1 is too strong"),
        (0.6, 0.6, "strong", "no", "No: seat 1 is too strong"),
        (0.5, 0.55, "undecided", "undecided", "Undecided: nothing is clearly"),
        (0.5, None, "undecided", "undecided", "Undecided: every seat is fair"),
        (0.6, None, "strong", "no", "No: seat 1 is too strong"),
    ],
)
def test_yes_needs_both_levels_of_play(everyday, strong, verdict, answer, said):
    findings = findings_of(seats(everyday), strong and seats(strong, bots="expert"))
    tables = answer_tables(findings.game, findings.levels)
    assert tables["verdicts"]["verdict"][0] == verdict
    assert tables["answer"]["answer"].item() == answer
    sentence = yes_or_no(StudyInfo([scenario(2, game=PIG)], 1), findings)
    assert sentence.startswith(said)
    assert sentence.endswith("Strong play was not run.") == (strong is None)


@pytest.mark.parametrize(
    ("games", "experts", "open"), [(100, 9000, 2), (9000, 100, 2), (900, 900, 0)]
)
def test_few_games_at_either_level_cannot_rule_out_twice_the_tolerance(games, experts, open):
    findings = findings_of(seats(0.53, games), seats(0.53, experts, "expert"))
    assert findings.answer == "undecided"
    assert len(beyond_twice(findings.levels, 0.1)) == open
