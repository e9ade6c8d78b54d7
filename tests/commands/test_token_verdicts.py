"""Planted truths for the verdicts on tokens, and for their combinations."""

import numpy as np
import pytest

import evenhand
from evenhand.analysis.pricing.pick_verdicts import verdict_table
from evenhand.analysis.stats.looks import IN_ROUNDS
from evenhand.commands.worth.combinations import find_combos
from evenhand.execution.executor import Executor
from evenhand.experiments.pick_prices import price_batch
from tests.support import clones, column, scenario

pytestmark = pytest.mark.usefixtures("no_pages")

QUICK = {"players": 4, "bots": "greedy", "seed": 1}
PUBLISHED = list(evenhand.load_rules("architects")["tokens"])


def only(*kept, **flat):
    """Clones with just these published tokens, and flat ones of so many VP."""
    gone = {f"tokens.{name}": "remove" for name in PUBLISHED if name not in kept}
    return clones({f"tokens.{name}": {"copies": 1, "vp": vp} for name, vp in flat.items()} | gone)


FLAT = dict.fromkeys(["amber", "beryl", "coral", "flint", "jade"], 4)


def test_flat_tokens_are_all_fair_and_check_tokens_passes():
    result = evenhand.balance(
        "architects", rules=only(**FLAT), games=60_000, check_tokens=True, **QUICK
    )
    table = result.tables["token_verdicts"]
    assert table["estimate"].tolist() == pytest.approx([4] * 5, abs=0.3)
    assert set(table["verdict"]) == {"fair"}
    assert result.status == 0
    assert set(result.tables["verdicts"]["everyday"]) == {"fair"}
    assert result.summary[0].endswith("in everyday play. Strong play was not run.")
    assert (table["in_play"].between(0.1, 1)).all()


def test_a_rich_token_is_strong_and_a_blank_one_weak_and_either_check_fails():
    options = {"rules": only(**FLAT | {"ruby": 12, "dud": 0}), "games": 3000, **QUICK}
    result = evenhand.balance("architects", check_tokens=True, **options)
    verdicts = column(result.tables["token_verdicts"], "token", "verdict")
    assert (verdicts.pop("ruby"), verdicts.pop("dud")) == ("strong", "weak")
    assert not {"strong", "weak"} & set(verdicts.values())
    assert result.status == 3
    assert evenhand.balance("architects", check=True, **options).status == 3
    assert result.tables["answer"]["answer"].item() == "no"


@pytest.mark.parametrize("vp", [14, 60])
def test_a_rich_token_is_priced_at_its_vp_though_it_flattens_the_vp_curve(vp):
    played = scenario(bots="greedy", rules=only(amber=4, ruby=vp))
    (sums,) = Executor(played.game, 1, None, False).play("", [price_batch(played, 4000)])
    prices = column(verdict_table(played, 4000, sums), "picked")
    assert prices["ruby"] == pytest.approx(vp, rel=0.06)


def test_a_token_that_draws_on_every_grey_card_is_named_in_the_first_sentence():
    planted = {"tokens.masonry": {"copies": 1, "draw_on_colours": ["grey"]}}
    result = evenhand.balance(
        "architects", set=planted, games=4000, players=4, panel="none", seed=1
    )
    assert "the Masonry token" in result.summary[0].partition("too strong")[0]


def test_whatif_prices_a_token_that_it_touches_and_only_then():
    tries = ["no science: tokens.science.draw_on_colours=[]", "cat_vp=3"]
    result = evenhand.whatif("architects", try_=tries, games=3000, seed=1)
    worth = result.tables["token_verdicts"].set_index("token")
    assert set(worth["variant"]) == {"no science"}
    assert worth.loc["science", "high"] < -6 and abs(worth.loc["science", "after"]) < 1.5
    rates = result.tables["token_rates"].set_index(["variant", "token"])
    science = rates.loc[("no science", "science")]
    assert science["after"] < science["before"] / 5 and science["high"] < 0
    assert "The Science token is worth" in " ".join(result.summary)
    asked = evenhand.whatif("trawl", try_="rounds=3", games=200, tokens=True, seed=1)
    assert len(asked.tables["lure_verdicts"]) == len(evenhand.load_rules("trawl")["lures"])


def test_a_dealt_token_is_held_from_the_start_and_its_wins_can_be_found():
    options = {"games": 600, "seed": 1, "deal": ["token=science@2,culture", "wonder=giza"]}
    run = evenhand.simulate("architects", out="run", **options)
    seats = evenhand.open_run("run").tables["seats"]
    assert (seats["token_science"] == (seats["seat"] == 2)).all()
    assert (seats.groupby("game")["token_culture"].sum() >= 1).all()
    assert column(run.tables["seats"], "seat", "verdict")[2] == "strong"
    assert evenhand.resume("run", games=700).tables["seats"]["games"].tolist() == [700] * 4
    told = evenhand.replay("run", 0).tables["moves"]["text"]
    assert told.str.contains("Seat 2 starts with Science").any()
    for source, own in (("run", {}), ("architects", {"games": 300, "seed": 1})):
        shown = evenhand.replay(source, find="token=decor", **own).tables["seats"]
        assert (shown["token_decor"] * shown["win_share"]).any()


def test_a_dealt_tile_is_in_a_tray_beside_the_first_three():
    rich = {"trajan_tiles.points.vp": 60, "quarters": 1}
    result = evenhand.simulate(
        "trajan", players=2, set=rich, deal="stack=points@2", games=300, seed=1
    )
    assert column(result.tables["seats"], "seat", "verdict")[2] == "strong"


@pytest.mark.parametrize(
    ("deal", "cause"),
    [
        ("token=sience", "did you mean 'science'"),
        ("token=science,science", "gives 2 of the token 'science', but the rules have 1"),
        ("token=science@5", "no seat 5"),
    ],
)
def test_a_token_that_cannot_be_dealt_is_refused(refused, deal, cause):
    assert cause in refused("simulate architects --deal", deal)


def combos_of(rules, worth, games, seed=1):
    played = scenario(bots="greedy", rules=rules, seed=seed)
    found = find_combos(Executor(played.game, 1, None, False), played, worth, games, IN_ROUNDS)
    return found.set_index(["first", "second"])


def test_two_cultures_and_education_with_a_blank_are_more_than_their_parts():
    worth = {"culture": 4, "dud": 0, "education": 3}
    table = combos_of(only("culture", "education", dud=0), worth, 12_000)
    for pair, vp in {("culture", "culture"): 4, ("dud", "education"): 2}.items():
        assert table.loc[pair, "clear"]
        assert table.loc[pair, "estimate"] == pytest.approx(vp, abs=0.6)
    assert not table.loc[("culture", "dud"), "clear"]


def test_a_token_that_pays_for_one_wonders_stages_combines_with_it():
    star = {"when": "starred", "do": "vp", "amount": 6}
    planted = {"tokens.star": {"copies": 1, "abilities": {"star": star}}}
    rules = evenhand.load_rules(
        "architects", only(), planted | {"wonders.rhodes.stages.4.star": True}
    )
    table = combos_of(rules, {"star": 1}, 6000)
    assert table["estimate"].idxmax() == ("star", "rhodes")
    assert table.loc[("star", "rhodes"), "clear"]


def test_flat_tokens_have_a_clear_pair_in_at_most_one_run_of_twenty():
    flat = {"amber": 4, "beryl": 4, "coral": 3}
    tables = [combos_of(only(**flat), flat, 1000, seed) for seed in range(20)]
    assert all(len(table) > 15 for table in tables)
    assert np.mean([table["clear"].any() for table in tables]) <= 0.05
