"""What-ifs and stopping: planted truths, then the ways to name a variant."""

from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand.analysis.tables.paired import paired_sums, paired_tables
from evenhand.commands.whatif.variants import variants_of
from evenhand.sim.driver import runner
from evenhand.sim.driver.playing import play_games
from evenhand.sim.driver.variants import play_variant, touched_items
from evenhand.sim.runs.logs import play_chunk
from tests.support import clones, column, scenario, tables_of, without_resources

BOOST = "wonders.babylon.stages.1.vp=5"


def whatif(**options):
    return evenhand.whatif("architects", **({"games": 20_000, "seed": 1} | options))


@pytest.mark.parametrize(
    "options", [{}, {"retrain": True}, {"bots": "novice,random,greedy,warlord"}]
)
def test_the_baseline_against_itself_differs_in_no_game(options):
    result = whatif(try_="cat_vp=2", games=2000, **options)
    assert result.tables["variants"]["games_differing"].item() == 0
    for name in ("wonders", "seats", "length"):
        assert not result.tables[name][["estimate", "low", "high"]].to_numpy().any()
    assert "None of the 2,000 games differs" in result.summary[0]


def test_paired_and_unpaired_estimates_agree(no_charts):
    result = whatif(try_=BOOST)
    paired = result.tables["wonders"].set_index("wonder")
    before, after = (
        tables_of(scenario(seed=seed, set=changes), 60_000)["wonders"].set_index("wonder")
        for seed, changes in ((2, None), (3, BOOST))
    )
    error = np.sqrt(sum(((t["high"] - t["low"]) / 3.92) ** 2 for t in (paired, before, after)))
    assert ((paired["estimate"] - (after["estimate"] - before["estimate"])).abs() < 4 * error).all()
    assert paired.loc["babylon", "low"] > 0.04
    assert paired.loc["babylon", "pairing_gain"] > 4
    assert "Babylon (+" in result.summary[1]
    gain = result.tables["variants"]["pairing_gain"].item()
    assert f"as precise as {gain:.1f} times the games" in result.files["markdown"].read_text()


@pytest.fixture(scope="module")
def baseline_logs():
    """The logs of a range of games among greedy bots, each played only once."""
    return cache(partial(play_chunk, scenario(bots="greedy")))


@pytest.mark.parametrize("change", [BOOST, "centre.gold=8", "wonders.giza=remove"])
def test_about_95_percent_of_paired_intervals_cover_the_truth(baseline_logs, change):
    baseline, variant = scenario(bots="greedy"), scenario(bots="greedy", set=change)

    def compared(games):
        sums = paired_sums(baseline, variant, baseline_logs(games), play_chunk(variant, games))
        tables = paired_tables(baseline, variant, sums, 0.1)
        return pd.concat([tables["dealt"], tables["seats"]]).dropna(subset="estimate")

    truth = compared(range(10**6, 10**6 + 100_000))["estimate"].to_numpy()
    runs = [compared(range(start, start + 1000)) for start in range(0, 40_000, 1000)]
    covered = [(run["low"] <= truth) & (truth <= run["high"]) for run in runs]
    assert 0.91 <= np.mean(covered) <= 0.985


def test_a_swapped_card_keeps_the_others_in_their_places(no_pages):
    swap = {"wonders.giza.deck.clay": 2, "wonders.giza.deck.red": 1}
    kept = whatif(try_=swap).tables["variants"]["games_differing"].item()
    first, second = (
        play_chunk(scenario(set=changes), range(20_000)).seats for changes in (None, swap)
    )
    rebuilt = (first["score"] != second["score"]).to_numpy().reshape(-1, 4).any(axis=1).sum()
    assert kept < 0.85 * rebuilt


@pytest.mark.parametrize(
    ("change", "touched"),
    [
        ({"wonders.giza.stages.1.vp": 9, "wonders.babylon.stages.2.cost": 1}, [1, 3]),
        ({"wonders.giza.stages.1.vp": 9, "cat_vp": 3}, []),
        ({"wonders.giza.effect": "shields"}, []),
    ],
)
@pytest.mark.parametrize("bots", ["standard", "expert"])
def test_games_that_are_skipped_would_have_been_the_baselines(change, touched, bots):
    baseline, games = scenario(3, bots), range(5, 1005)
    variant = baseline.changed(change)
    touched = [] if bots == "expert" else touched  # a network is told every wonder's numbers
    assert touched_items(baseline, variant) == touched
    assert touched_items(baseline, replace(variant, bots=scenario(3, "greedy").bots)) == []
    skipping = play_variant(variant, touched, games, play_games(baseline, games))
    whole = play_games(variant, games)
    assert (skipping.games == whole.games).all() and (skipping.seats == whole.seats).all()


def test_a_changed_verdict_is_told(no_pages):
    result = whatif(rules=clones(), try_="wonders.giza.stages.1.vp=8", games=40_000)
    assert "Giza goes from fair to strong" in result.summary[0]


def test_the_stopping_point_does_not_depend_on_the_workers(monkeypatch, no_pages):
    monkeypatch.setattr(runner, "CHUNK_GAMES", 1000)
    results = [whatif(try_=BOOST, games=None, precision=0.8, workers=n).tables for n in (1, 2, 5)]
    for other in results[1:]:
        pd.testing.assert_frame_equal(other["wonders"], results[0]["wonders"], check_exact=True)
    widest = (results[0]["wonders"]["high"] - results[0]["wonders"]["low"]).max() / 2
    assert 0.007 < widest <= 0.008


def test_simulate_stops_at_a_precision_and_keeps_no_further_games(monkeypatch):
    monkeypatch.setattr(runner, "CHUNK_GAMES", 500)
    results = [evenhand.simulate("architects", precision=1.5, seed=1, workers=n) for n in (1, 4)]
    logs = [pd.read_parquet(result.files["run"] / "seats") for result in results]
    pd.testing.assert_frame_equal(*logs)
    wonders, run = results[0].tables["wonders"], evenhand.open_run(results[1].files["run"])
    assert 0.014 < (wonders["high"] - wonders["low"]).max() / 2 <= 0.015
    assert len(logs[1]) == 4 * run.games == 4 * run.manifest.games


def test_a_precision_that_the_games_cannot_reach_is_said(no_pages):
    assert (
        "The limit on games came first" in whatif(try_=BOOST, games=500, precision=0.1).summary[0]
    )


def test_retraining_lets_the_bot_notice_what_its_weights_ignore(no_pages):
    """Greedy's values for red cards are fixed, so only training can make it arm for a rich war."""
    changes = {"try_": "military_vp=12", "bots": "greedy", "players": 2, "games": 30_000}
    as_is, retrained = (
        whatif(retrain=retrain, **changes).tables["length"] for retrain in (False, True)
    )
    assert column(as_is, "measure")["battles"] == 0
    assert column(retrained, "measure", "low")["battles"] > 0


def test_wonders_that_come_and_go_have_no_change_but_are_told():
    Path("swap.toml").write_text('wonders.giza = "remove"\nwonders.rome.like = "giza"')
    result = whatif(variant="swap.toml", games=2000)
    rows = result.tables["wonders"].set_index("wonder")
    assert rows["estimate"].isna().to_dict() == {
        name: name in ("giza", "rome") for name in rows.index
    }
    assert "Giza is out" in result.summary[0]
    assert "Rome is new" in result.summary[0]


def test_a_variant_that_exhausts_the_decks_is_announced():
    assert "in 100.0% of games" in whatif(try_=without_resources(), games=100).summary[0]


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("cat_vp=1,3", ["cat_vp=1", "cat_vp=3"]),
        ("cat_vp = 1, 3", ["cat_vp=1", "cat_vp=3"]),
        ("cat_vp=-1..1", ["cat_vp=-1", "cat_vp=0", "cat_vp=1"]),
        ("cat_vp=1 military_vp=2,4", ["cat_vp=1 military_vp=2", "cat_vp=1 military_vp=4"]),
        ("cat_vp=1, military_vp=2", ["cat_vp=1 military_vp=2"]),
        ("end_of_game=turn,round", ["end_of_game=turn", "end_of_game=round"]),
        ("tokens.culture.vp_by_copies=[4, 9]", ["tokens.culture.vp_by_copies=[4,9]"]),
        ("tokens.luck={copies = 1, vp = 5}", ["Luck added to the tokens"]),
        (["cat_vp=1", "cat_vp=1"], ["cat_vp=1 (1)", "cat_vp=1 (2)"]),
    ],
)
def test_ways_to_type_a_try(typed, names):
    assert [v.name for v in variants_of(evenhand.load_rules("architects"), None, typed)] == names


def test_a_variant_changes_the_baseline_not_the_published_rules():
    Path("cat.toml").write_text("cat_vp = 9")
    (variant,) = variants_of(
        evenhand.load_rules("architects", set="military_vp=1"), "cat.toml", None
    )
    assert variant.rules.changes() == {"cat_vp": 9, "military_vp": 1}


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("", "name a change to test"),
        ("--try cat_pv=1", "--try: unknown key 'cat_pv'; did you mean 'cat_vp'"),
        ("--try cat_vp", "not of the form KEY=VALUE"),
        ("--try cat_vp=0..999999999", "the limit is 64"),
        ("--try centre.gold=-1..1", "must be at least 0"),
        ("--try wonders.giza=remove --players 7", "6 wonders, too few for 7"),
        ("--try cat_vp=1 --retrain --bots random", "one scripted bot"),
        ("--variant absent.toml", "no such file"),
    ],
)
def test_a_bad_variant_is_refused_before_any_play(refused, line, complaint):
    assert complaint in refused(f"whatif architects {line}")
    assert not list(Path().iterdir())


def test_a_sweep_gets_a_table_and_a_chart(command):
    status, out, _ = command(
        "whatif architects --try seats.4.vp=0..4 --games 2000 --seed 1 --out sweep"
    )
    assert (status, "by seats.4.vp" in out) == (0, True)
    assert max(map(len, out.splitlines())) <= 80
    assert "as seats.4.vp changes" in Path("sweep/report.html").read_text(encoding="utf-8")
    rows = command("whatif architects --try seats.4.vp=0..4 --games 2000 --json").json()["tables"][
        "seats"
    ]
    gains = [row["estimate"] for row in rows if row["seat"] == 4]
    assert gains == sorted(set(gains))


def test_a_whole_file_that_undoes_the_baseline_is_announced(no_pages):
    evenhand.rules("architects", export="box.toml")
    result = whatif(set="cat_vp=5", variant="box.toml", games=100)
    assert result.summary[0] == "box undoes the baseline's own cat_vp."


def test_nested_tables_and_dicts_are_single_variants():
    rules = evenhand.load_rules("architects")
    tried = 'wonders.petra={like="rhodes", deck={gold=3, wood=1}}'
    first, second = variants_of(rules, {"cat_vp": 3}, tried)
    assert (first.rules["cat_vp"], second.rules["wonders.petra.deck.wood"]) == (3, 1)
