"""Games whose answer is known, put through the production code."""

import numpy as np
import polars as pl
import pytest

import evenhand
from evenhand.analysis.findings.best_and_worst import ends
from evenhand.analysis.findings.finding import findings_in
from evenhand.analysis.findings.matchups import clear_matchups
from evenhand.analysis.stats.intervals import means
from evenhand.analysis.stats.sums import collect, moments
from evenhand.analysis.subjects import Kind
from evenhand.sim.runs.logs import Chunk, play_chunk
from tests.support import clones, column, inner_tables, scenario, tables_of, without_resources

ENOUGH = 60_000


def verdicts(tables, subject):
    return column(tables[f"{subject}s"], subject, "verdict")


@pytest.mark.parametrize("players", [2, 4, 7])
def test_win_shares_add_up_to_one_in_every_game(players):
    seats = play_chunk(scenario(players, "random", rules=clones()), range(5000)).seats
    assert seats["win_share"].is_between(0, 1, closed="none").any()
    assert np.allclose(seats.group_by("game").agg(pl.col("win_share").sum())["win_share"], 1)


def test_clones_are_fair():
    tables = tables_of(scenario(rules=clones()), ENOUGH)
    assert set(verdicts(tables, "wonder").values()) == {"fair"}
    assert set(verdicts(tables, "seat").values()) == {"fair"}


def test_a_strong_seat_is_not_blamed_on_a_wonder():
    tables = tables_of(scenario(rules=clones({"seats.1.vp": 3})), ENOUGH)
    assert verdicts(tables, "seat")[1] == "strong"
    assert set(verdicts(tables, "wonder").values()) == {"fair"}


def test_a_strong_bot_is_blamed_on_neither_wonder_nor_seat():
    tables = tables_of(scenario(4, "greedy,random,random,random", rules=clones()), ENOUGH)
    assert column(tables["bots"], "bot")["greedy"] > 0.5
    assert {*verdicts(tables, "wonder").values(), *verdicts(tables, "seat").values()} == {"fair"}


def test_among_clones_no_matchup_is_clear():
    assert not tables_of(scenario(4, "random", rules=clones()), ENOUGH)["matchups"]["clear"].any()


def test_a_clone_with_three_more_vp_is_strong():
    tables = tables_of(scenario(rules=clones({"wonders.olympia.stages.1.vp": 7})), ENOUGH)
    assert [name for name, v in verdicts(tables, "wonder").items() if v == "strong"] == ["olympia"]


def test_fifty_games_decide_nothing():
    tables = tables_of(scenario(rules=clones()), 50)
    assert {*verdicts(tables, "wonder").values(), *verdicts(tables, "seat").values()} == {
        "undecided"
    }


@pytest.fixture(scope="module")
def small_runs():
    """Many runs of 100 games of clones, in which everything is truly fair."""
    played, size = scenario(4, "random,random,greedy,greedy", rules=clones()), 100
    logs = play_chunk(played, range(200 * size))
    runs = [
        Chunk(*(frame.filter(pl.col("game") // size == run) for frame in logs))
        for run in range(200)
    ]
    whole = tables_of(played, range(10**6, 10**6 + 200_000))
    return (
        runs,
        [tables_of(played, range(run * size, (run + 1) * size)) for run in range(200)],
        whole,
    )


@pytest.mark.parametrize(
    ("name", "subject"),
    [
        ("wonders", "wonder"),
        ("seats", "seat"),
        ("bots", "bot"),
        ("token_holders", "token"),
        ("points", "source"),
    ],
)
def test_about_95_percent_of_intervals_cover_the_truth(small_runs, name, subject):
    _, reports, whole = small_runs
    # What never varies is left out. A run with no row, or an empty interval, is a miss.
    truth = whole[name].query("high > low").set_index(subject)["estimate"]
    rows = [tables[name].set_index(subject).reindex(truth.index) for tables in reports]
    assert 0.92 <= np.mean([truth.between(own["low"], own["high"]) for own in rows]) <= 0.98


@pytest.mark.parametrize(("name", "kind"), [("wonder", Kind.DEALT), ("seat", Kind.SEAT)])
def test_among_clones_an_extreme_is_named_in_at_most_one_run_of_twenty(small_runs, name, kind):
    tables = [report[f"{name}s"].rename(columns={name: kind}) for report in small_runs[1]]
    named = [ends(findings_in(table, kind)) for table in tables]
    assert np.mean([bool(found.best or found.worst) for found in named]) <= 0.05


def test_a_planted_clone_is_the_best_with_no_worst_and_no_matchup():
    tables = inner_tables(scenario(rules=clones({"wonders.olympia.stages.1.vp": 12})), ENOUGH)
    found = ends(findings_in(tables["dealt"], Kind.DEALT))
    assert ([best.subject.name for best in found.best], found.worst) == (["olympia"], [])
    # Everyone does worse against it, but by no more than its strength explains.
    assert tables["matchups"].query("rival == 'olympia'")["clear"].all()
    assert clear_matchups(tables["matchups"], 4) == {}


def test_intervals_cover_the_gap_between_two_seats(small_runs):
    runs, _, whole = small_runs
    seats = column(whole["seats"], "seat")
    sign = (pl.col("seat") == 1).cast(int) - (pl.col("seat") == 2).cast(int)
    pairs = pl.concat([run.seats.with_columns(run=number) for number, run in enumerate(runs)])
    query = moments(pairs.filter(sign != 0).lazy(), ["run"], 2 * sign * pl.col("win_share"))
    gaps = means(collect({"gap": query})["gap"].to_pandas())
    truth = seats[1] - seats[2]
    assert 0.92 <= ((gaps["low"] <= truth) & (truth <= gaps["high"])).mean() <= 0.98


def test_small_runs_of_fair_games_seldom_give_a_false_verdict(small_runs):
    _, reports, _ = small_runs
    false = [tables["wonders"]["verdict"].isin(["strong", "weak"]).any() for tables in reports]
    assert np.mean(false) <= 0.05


def test_holders_of_a_token_with_no_effect_are_far_from_fair():
    tables = tables_of(scenario(set={"tokens.dud": {"copies": 1}}), ENOUGH)
    assert column(tables["token_holders"], "token", "high")["dud"] < 0.25 * 0.9


def test_a_verdict_that_bots_disagree_on_depends_on_play(no_pages):
    result = evenhand.report(
        evenhand.simulate("architects", players=2, games=games, bots=bots, seed=1)
        for bots, games in (("random", 200_000), ("standard", 30_000))
    )
    panel, wonders = result.tables["panel_wonders"], result.tables["wonders"].set_index("wonder")
    assert column(panel.query("wonder == 'babylon'"), "bots", "verdict") == {
        "random": "weak",
        "standard": "fair",
    }
    assert wonders.loc["babylon", "depends_on_play"]
    assert wonders.loc["babylon", "panel_high"] > wonders.loc["babylon", "high"]
    assert any(s.startswith("Depends on play") and "Babylon" in s for s in result.summary)


def test_games_that_run_out_of_cards_are_counted_and_announced():
    result = evenhand.balance(
        "architects", set=without_resources(), players=3, games=300, panel="none"
    )
    assert column(result.tables["endings"], "ending", "count") == {
        "wonder": 0,
        "exhausted": 300,
        "cut_short": 0,
    }
    assert result.tables["seats"]["games"].tolist() == [300] * 3
    assert result.summary[0].startswith("In 100.0% of games at 3 players, the decks ran out")
    assert 'class="notice"' in result.files["report"].read_text(encoding="utf-8")
