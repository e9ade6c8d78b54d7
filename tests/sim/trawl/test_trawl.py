"""The example game: figures worked out by hand, and the studies as a user runs them."""

import json
import shutil
from pathlib import Path

import polars as pl
import pytest

import evenhand
from evenhand.sim.runs.logs import play_chunk
from tests.support import alone, assert_matches, column, scenario

NO_LURES = {f"lures.{lure}": "remove" for lure in evenhand.load_rules("trawl")["lures"]}


@pytest.mark.parametrize(
    ("boat", "fish_a_trip"),
    [
        # Every cast must hold, and one that holds lands the mean of the higher faces.
        ("dinghy", (5 / 6) ** 2 * 2 * 4),
        ("lugger", (5 / 6) ** 5 * 5 * 4),
        ("wreck", (4 / 6) ** 4 * 4 * 4.5),
    ],
)
def test_the_catch_of_a_bot_that_never_turns_back(boat, fish_a_trip):
    Path("reckless.toml").write_text("[weights]\ndaring = 1000")
    played = scenario(4, "reckless.toml", set=NO_LURES, game="trawl")
    seats = play_chunk(played, range(40_000)).seats.filter(pl.col("boat") == boat)
    assert_matches(seats["vp_fish"], 5 * fish_a_trip, 0, 0)


def test_nets_that_always_tear_empty_the_market_best_lure_first():
    tears = {f"boats.{boat}.tears": 6 for boat in evenhand.load_rules("trawl")["boats"]}
    games, seats, picks = play_chunk(scenario(3, set=tears, game="trawl"), range(1))
    assert picks.select("turn", "seat", "item").rows() == [
        (1, 1, "spinner"),
        (2, 2, "feather"),
        (3, 3, "pearl"),
        (4, 1, "shell"),
    ]
    assert seats.select("vp_fish", "vp_lures").rows() == [(0, 5), (0, 0), (0, 6)]
    assert games["turns"].item() == 15


def test_the_script_beats_random_play():
    assert alone("standard", "random", game="trawl")["low"] > 0.7


def test_balance_and_a_report_find_the_lugger_too_strong(no_charts):
    run = evenhand.simulate("trawl", games=5000, seed=1)
    for result in evenhand.report(run), evenhand.balance("trawl", players=3, games=5000, seed=2):
        assert column(result.tables["boats"], "boat", "verdict")["lugger"] == "strong"
        assert len(result.tables["lure_holders"]) == 4
        assert "Lugger" in result.files["report"].read_text("utf-8")


def test_a_whatif_finds_that_a_lugger_with_a_ketchs_numbers_wins_as_often(command, no_pages):
    tried = "boats.lugger.casts=3 boats.lugger.vp=6"
    tables = command("whatif trawl --games 20k --seed 1 --json --try", tried).json()["tables"]
    rows = {row["boat"]: row for row in tables["boats"]}
    assert rows["lugger"]["high"] < 0 < rows["ketch"]["low"]
    assert rows["lugger"]["after"] == pytest.approx(rows["ketch"]["after"], abs=0.02)


def test_worth_prices_a_lure_of_plain_vp_at_its_vp(no_pages):
    lures = evenhand.worth("trawl", games=4000, seed=1).tables["lures"]
    for _, grants in lures.query("experiment == 'grant'").groupby("timing"):
        prices = column(grants, "lure", "vp")
        assert (prices["shell"], prices["pearl"]) == pytest.approx((3, 6), abs=0.5)


@pytest.mark.parametrize("sort_keys", [False, True])
def test_a_search_of_0_2_with_an_added_boat_plays_as_it_did(sort_keys):
    """The run is from 0.2.0, with a coracle added and `--bots search:20,standard`."""
    manifest = Path(shutil.copytree(Path(__file__).parent / "run_of_0_2", "run"), "run.json")
    manifest.write_text(json.dumps(json.loads(manifest.read_text()), sort_keys=sort_keys))
    run = evenhand.open_run("run")
    again = play_chunk(run.scenario, range(500)).seats.select(pl.col("boat").cast(str), "score")
    assert again.equals(run.scan("seats").select("boat", "score").collect())
    evenhand.replay("run", 0)
