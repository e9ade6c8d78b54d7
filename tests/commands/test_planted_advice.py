"""Edges in VP, starting VP, prices, patches and trained bots, against planted truths."""

import re
from pathlib import Path

import pytest

import evenhand
from evenhand.analysis.stats.looks import IN_ROUNDS
from evenhand.commands.worth.combinations import find_combos
from evenhand.execution.executor import Executor
from evenhand.experiments.learning import cache, training_run
from evenhand.sim.registry import find_game
from evenhand.sim.scenarios.bots import load_bot
from tests.authoring.making import DUEL, HIKE, PIG
from tests.support import column, scenario

pytestmark = pytest.mark.usefixtures("no_pages")

QUIET = {"seed": 1, "workers": 1, "progress": False}
NO_CHARMS = {f"charms.{name}": "remove" for name in ("compass", "flask")}


def balance(players, changes, game=HIKE, games=6000):
    changes = NO_CHARMS | changes if game == HIKE else changes
    return evenhand.balance(game, players=players, set=changes, games=games, **QUIET)


def commands_of(result):
    return [" ".join(command.words) for command in result._document.commands]


@pytest.mark.parametrize(
    ("players", "lead", "changes"),
    [
        (2, 3, {}),
        (2, -6, {}),
        (3, 70, {}),
        (4, -40, {}),
        (4, 5000, {"stride": 1000}),
        (3, 2500, {"stride": 1000}),
        (2, 6, {"summit": 40}),
        (3, 25, {"summit": 40}),
    ],
)
def test_a_seats_lead_is_its_edge_and_what_the_others_need(players, lead, changes):
    result = balance(players, changes | {"seats.1.vp": lead})
    edges, fix = result.tables["seats"]["vp"], result.tables["compensation"]
    # A race's edge is corrected on a twentieth of the games.
    assert edges[0] == pytest.approx(lead, abs=1 if "summit" in changes else 0.4)
    assert players > 2 or edges[0] == -edges[1]
    assert fix["estimate"].tolist() == [max(0, -lead), *[max(0, lead)] * (players - 1)]
    assert fix["win_share"].tolist() == pytest.approx([1 / players] * players, abs=0.025)


def test_several_leads_are_all_cancelled():
    result = balance(4, {"seats.1.vp": 4, "seats.3.vp": 90, "seats.4.vp": -2})
    assert result.tables["compensation"]["estimate"].tolist() == [86, 90, 0, 92]
    assert "starting with 86, 90, 0 and 92 more VP" in " ".join(result.summary)


def test_the_next_step_tries_the_vp_that_would_cancel_a_large_lead():
    result = balance(2, {"seats.1.vp": 15, "seats.2.vp": -15})
    assert re.search(
        r"Seat 1 is too strong.*? like starting 30\.\d .{0,5}VP ahead", " ".join(result.summary)
    )
    fixed = {"seats.1.vp": 15, "seats.2.vp": -15} | column(
        result.tables["remedy_edits"], "key", "after"
    )
    assert fixed["seats.1.vp"] == fixed["seats.2.vp"]
    assert re.search(r"whatif .*--try seats\.\d\.vp=-?15$", commands_of(result)[0])


@pytest.mark.parametrize(("players", "lead"), [(2, -4), (3, 6), (4, 50)])
def test_a_dealt_items_lead_is_its_edge(players, lead):
    edges = column(balance(players, {"packs.red.vp": lead}).tables["packs"], "pack", "vp")
    assert edges["red"] == pytest.approx(lead, abs=0.4)


def test_an_item_that_two_seats_can_have_gives_up_its_edge_at_both():
    table = balance(3, {"packs.red": {"vp": 9, "copies": 3}}, games=9000).tables["packs"]
    assert column(table, "pack", "vp")["red"] == pytest.approx(9, abs=0.4)


def test_in_a_race_the_edge_is_what_cancels_it_in_play():
    """A winner of Pig is far ahead at the end, so a few VP added then would change nothing."""
    edge = balance(2, {}, PIG, 40_000).tables["seats"]["vp"][0]
    played = evenhand.simulate(PIG, set={"seats.2.vp": round(edge)}, games=100_000, seed=2)
    assert played.tables["seats"]["estimate"][0] == pytest.approx(0.5, abs=0.008)


@pytest.mark.parametrize(("table", "key"), [("seats", "seats.1.vp"), ("packs", "packs.blue.vp")])
def test_worth_prices_an_edge_that_decides_every_game(table, key):
    result = evenhand.worth(HIKE, players=3, set=NO_CHARMS | {key: 20}, games=1500, **QUIET)
    assert result.tables[table]["vp"].iloc[0] == pytest.approx(20, abs=0.5)


def test_worth_prices_picks_that_decide_every_game():
    planted = {"charms.map.vp": -30, "charms.compass.vp": 200}
    tables = evenhand.worth(HIKE, players=3, set=planted, games=1500, **QUIET).tables
    truth = pytest.approx({"map": -30, "compass": 200, "flask": 0}, abs=0.5)
    assert column(tables["charms"].query("experiment == 'grant'"), "charm", "vp") == truth
    assert column(tables["charm_verdicts"], "charm") == truth


def test_worth_says_what_the_first_vp_adds_not_an_average_slope():
    """With no miles to walk, every game is tied, and one VP wins it."""
    result = evenhand.worth(HIKE, set=NO_CHARMS | {"stride": 0}, games=100, **QUIET)
    assert "one VP adds about 50.0 percentage points" in " ".join(result.summary)


def test_a_step_of_vp_keeps_to_the_multiples_that_scores_come_in():
    assert find_game(DUEL).scale.vp_step == 1000


def combos_of(changes, worth):
    played = scenario(3, game=HIKE, set=changes)
    found = find_combos(Executor(played.game, 1, None, False), played, worth, 4000, IN_ROUNDS)
    return found[found["clear"]].set_index(["first", "second"])


@pytest.mark.parametrize("bonus", [0, 2, -3, 8])
def test_a_gamble_combines_with_nothing_and_hides_no_real_pair(bonus):
    planted = {"charms.map.vp": 3, "charms.compass.vp": 4, "pair_vp": bonus}
    planted |= {"charms.flask": {"vp": 5, "gamble": 8}}
    clear = combos_of(planted, {"map": 3, "compass": 4, "flask": 3})["estimate"].to_dict()
    assert clear == pytest.approx({("map", "compass"): bonus} if bonus else {}, abs=0.3)


def test_a_pair_that_always_wins_has_no_upper_bound():
    (pair,) = combos_of({"pair_vp": 60}, {"map": 0, "compass": 0}).itertuples()
    assert 8 < pair.low < 60
    assert not pair.high < 60


@pytest.mark.parametrize(
    ("players", "key", "lead"), [(3, "seats.2.vp", 40), (2, "packs.red.vp", -30)]
)
def test_tune_takes_back_a_lead_that_decides_every_game(players, key, lead):
    result = evenhand.tune(HIKE, players=players, set={key: lead}, games=1000, **QUIET)
    assert column(result.tables["edits"].query("patch == 1"), "key", "after") == {key: 0}


def test_whatif_recommends_no_variant_if_all_are_less_fair():
    result = evenhand.whatif(HIKE, try_="seats.1.vp=3,9", games=2000, **QUIET)
    assert result.summary[0].startswith("Every variant is further from fair than the baseline.")
    assert not commands_of(result)


def trained_pace(pace, games):
    Path("mine.toml").write_text(f'base = "standard"\n[weights]\npace = {pace}')
    result = evenhand.bots.train(HIKE, bots="mine.toml", games=games, out="out.toml", **QUIET)
    return load_bot(find_game(HIKE), "out.toml").weights_at(2)["pace"], " ".join(result.summary)


@pytest.mark.parametrize("games", [1, 400_000])
def test_training_keeps_a_bot_that_it_cannot_better(games):
    pace, said = trained_pace(1.4, games)
    assert pace == 1.4
    assert "nothing clearly better than mine" in said


def test_training_finds_a_better_weight_beside_a_ruinous_one():
    pace, said = trained_pace(0, 400_000)
    assert 0.5 < pace < 1.5
    assert re.search(r"wins 7\d\.\d%.*: better", said)


def test_no_bot_is_taught_that_was_not_asked_for(monkeypatch):
    def teach(*_):
        pytest.fail("a bot was taught")

    monkeypatch.setattr(cache, "cache_root", lambda: Path("empty"))
    monkeypatch.setattr(training_run.TrainingRun, "train", teach)
    Path("aimless.toml").write_text('base = "random"')
    options = {"games": 200, "bots": "random", **QUIET}
    assert "skill" not in evenhand.balance(DUEL, brief=True, **options).tables
    evenhand.worth(DUEL, **options)
    evenhand.whatif(DUEL, try_="prize=2", **options)
    evenhand.bots.ladder(DUEL, against="aimless.toml", **options)
    evenhand.tune("architects", set="cat_vp=3", knob="seats.2.vp", players=2, **options)
