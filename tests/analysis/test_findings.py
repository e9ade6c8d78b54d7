"""Findings from made-up games whose truth is known exactly."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

from evenhand.analysis.findings.best_and_worst import extreme
from evenhand.analysis.findings.robustness import by_reading
from evenhand.analysis.findings.tune import Fairness, recommendation
from evenhand.analysis.findings.win_shares import share_findings
from evenhand.analysis.findings.worth import clear_edges
from evenhand.analysis.stats.intervals import Estimate, judge
from evenhand.analysis.stats.sums import WIN_PARTS
from evenhand.analysis.subjects import SEATED
from evenhand.analysis.tables.matchups import matchup_sums, matchup_table
from evenhand.analysis.tables.paired import _gap_interval

PARTS = ["deck", "vp", "power"]


def share_table(won, games):
    won = pd.Series(won, dtype=float)
    sums = pd.DataFrame({"y": won, "yy": won, "ny": won, "n": games, "nn": games, "games": games})
    return judge(sums, 1, 1 / len(won), 0.1)


def gap_estimates(shares, games, runs):
    """Four items and four seats, which share out each game's win."""
    chance = np.random.default_rng(1)
    for _ in range(runs):
        tables = [share_table(chance.multinomial(games, shares), games) for _ in range(2)]
        sides = [table.add_suffix("_after").assign(after=table["estimate"]) for table in tables]
        gap = ((pd.concat(tables)["estimate"] - 0.25) ** 2).mean() ** 0.5
        yield Estimate(gap, *_gap_interval(sides, 4))


def test_about_95_percent_of_intervals_cover_the_typical_gap():
    shares = np.array([0.32, 0.26, 0.23, 0.19])
    truth = ((shares - 0.25) ** 2).mean() ** 0.5
    covered = [gap.low <= truth <= gap.high for gap in gap_estimates(shares, 2000, 300)]
    assert 0.92 <= np.mean(covered) <= 0.98


def test_noise_alone_opens_no_gap_and_makes_no_variant_nearest_to_fair():
    gaps = list(gap_estimates([0.25] * 4, 2000, 120))
    assert np.mean([gap.low == 0 for gap in gaps]) >= 0.95
    named = [extreme(gaps[at : at + 3], lambda gap: gap, -1).sole for at in range(0, 120, 3)]
    assert np.mean([gap is not None for gap in named]) <= 0.05


@pytest.mark.parametrize("count", [2, 7, 14])
def test_equal_candidates_give_an_extreme_in_at_most_one_run_of_twenty(count):
    """Two shares of one win are perfectly opposed, which is the hardest case."""
    runs = np.random.default_rng(1).normal(size=(1000, count))
    runs = (runs - runs.mean(axis=1, keepdims=True)) / (1 - 1 / count) ** 0.5
    named = [extreme(run, lambda x: Estimate(x, x - 1.96, x + 1.96), 1).named for run in runs]
    assert np.mean(list(map(bool, named))) <= 0.05


def parts_table(effects):
    rows = [
        (item, part, effect, effect - 0.01, effect + 0.01)
        for item, own in effects.items()
        for part, effect in zip(["edge", *PARTS], own, strict=True)
    ]
    columns = ["dealt", "part", "estimate", "low", "high"]
    return pd.DataFrame(rows, columns=columns).assign(players=4, bots="standard")


def test_a_part_is_the_cause_only_if_it_clearly_does_most():
    effects = {
        "rich": (0.08, 0, 0.08, 0.15),
        "both": (-0.06, -0.03, -0.02, 0.15),
        "lucky": (0.011, 0.03, 0, 0.15),
        "plain": (0, 0, 0, 0.15),
    }
    edges = clear_edges(parts_table(effects), PARTS)
    causes = {edge.subject.name: [cause.name for cause in edge.causes] for edge in edges}
    assert causes == {"rich": ["vp"], "both": []}


def test_a_pair_that_matters_beyond_strength_is_the_largest_matchup():
    chance, names, games = np.random.default_rng(1), list("abcdef"), 20_000
    dealt = chance.permuted(np.tile(np.arange(6), (games, 1)), axis=1)[:, :2]
    strength = np.array([3, 1, 1, 1, 1, 0.5])[dealt]
    strength[(dealt == 1) & (dealt[:, ::-1] == 2)] *= 2
    first = chance.random(games) < strength[:, 0] / strength.sum(axis=1)
    seats = pl.DataFrame(
        {
            "item": pl.Series(names, dtype=pl.Enum(names)).gather(dealt.ravel()),
            "win_share": np.column_stack([first, ~first]).ravel().astype(float),
        }
    )
    wins = seats["win_share"].to_numpy() * WIN_PARTS
    overall = seats.to_pandas().astype({"item": str}).groupby("item")["win_share"].mean()
    table = matchup_table({"matchups": matchup_sums(pl.Series(names), dealt, wins)}, overall)
    top = table.loc[table["residual"].idxmax()]
    assert (top["dealt"], top["rival"], top["residual_clear"]) == ("b", "c", True)
    assert not table.query("dealt == 'a' and rival == 'f'")["residual_clear"].any()


def test_a_clear_shift_is_found_though_no_verdict_changes():
    def table(kind, names, won):
        return share_table(won, 10_000).assign(players=2, bots="standard", **{kind: names})

    dealt = table("dealt", ["a", "b"], [5000, 5000])
    tables = {
        "dealt": dealt,
        "seats": table("seat", [1, 2], [7000, 3000]),
        "reading_dealt": dealt.assign(reading="round"),
        "reading_seats": table("seat", [1, 2], [6000, 4000]).assign(reading="round"),
    }
    recheck = by_reading(tables, share_findings(tables))["round"]
    assert recheck.contradictions == []
    assert {shift.base.subject.name for shift in recheck.shifts} == {1, 2}


@pytest.mark.parametrize(
    ("first_wins", "games", "fairness"),
    [
        (5100, 10_000, Fairness.FAIR),
        (51, 100, Fairness.SEEMS_FAIR),
        (60, 100, Fairness.SEEMS_UNFAIR),
        (6000, 10_000, Fairness.UNFAIR),
    ],
)
def test_a_patch_is_fair_or_unfair_only_if_its_intervals_say_so(first_wins, games, fairness):
    row = {"patch": 1, "bots": "standard", "used_in_search": True}
    shares = share_table([first_wins, games - first_wins], games).assign(players=2, **row)
    worst = first_wins / games - 0.5
    row |= {"edits": 0, "worst": worst, "within_tolerance": worst <= 0.05}
    patches = pd.DataFrame([row | {"all_fair": set(shares["verdict"]) == {"fair"}}])
    tables = {"dealt": shares.assign(dealt=["a", "b"]), "seats": shares.assign(seat=[1, 2])}
    found = recommendation(tables | {"patches": patches}, SEATED).after
    assert (found.fairness, bool(found.left)) == (fairness, fairness is Fairness.UNFAIR)
