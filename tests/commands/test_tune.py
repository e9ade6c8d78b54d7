"""Planted truths for tuning, and its knobs."""

import re
from pathlib import Path

import pytest

import evenhand
from evenhand.sim.rules import knobs
from evenhand.sim.rules.knobs import knobs_of
from tests.support import clones, column, scenario, tables_of, without_resources

PUBLISHED = evenhand.load_rules("architects")
# Few knobs and a quick bot keep these short; the search is the same.
QUICK = {"bots": "greedy", "games": 16_000, "seed": 1}
FIRST_STAGES = ["wonders.*.stages.1.vp", "seats"]


def test_three_planted_vp_are_taken_from_that_wonder_alone():
    planted = clones({"wonders.olympia.stages.1.vp": 7})
    result = evenhand.tune(
        "architects", rules=planted, knob=FIRST_STAGES, patch="fix.toml", **QUICK
    )
    patched = evenhand.load_rules("architects", "fix.toml")
    assert patched.changes(planted) == {"wonders.olympia.stages.1.vp": 4}
    wonders = tables_of(scenario(bots="greedy", seed=99, rules=patched), 60_000)["wonders"]
    assert set(wonders["verdict"]) == {"fair"}
    patches = result.tables["patches"]
    assert set(patches.loc[~patches["used_in_search"], "bots"]) == {"builder", "expert"}
    ranks = patches.loc[patches["used_in_search"], "cost"].tolist()
    assert ranks == sorted(ranks)
    assert len(ranks) > 2


@pytest.mark.parametrize("games", [16_000, 600])
def test_plain_clones_get_no_edit(games, no_pages):
    result = evenhand.tune(
        "architects", rules=clones(), knob=FIRST_STAGES, panel="none", **(QUICK | {"games": games})
    )
    assert evenhand.load_rules("architects", result.files["patch"]) == clones()
    assert result.summary[0].startswith("Change nothing")


def test_what_no_patch_fixed_is_said(command, no_pages):
    line = "tune architects --knob seats --max-edits 1 --bots random --games 4000 --seed 1"
    out = " ".join(command(f"{line} --panel none").out.split())
    assert "No patch that fixes everything was found" in out
    assert "This one leaves Babylon" in out


TRAWL = {"games": 6000, "seed": 1, "panel": "none"}
BOATS = list(evenhand.load_rules("trawl")["boats"])


def edits_of(result):
    edits = result.tables["edits"]
    return column(edits[edits["patch"] == 1], "key", "after")


def test_by_default_the_search_is_small_and_the_best_patch_stops_once_it_is_decided(no_pages):
    planted = clones({"wonders.olympia.stages.1.vp": 7})
    options = {"rules": planted, "knob": FIRST_STAGES, "panel": "none", **QUICK, "games": None}
    result = evenhand.tune("architects", **options)
    assert edits_of(result) == {"wonders.olympia.stages.1.vp": 4}
    best = result.tables["patches"].iloc[0]
    # Clones are plainly fair, so the first round decides.
    assert best["all_fair"] and best["games"] < 200_000


def test_a_subject_beyond_its_reach_does_not_stop_it_from_fixing_the_rest(no_pages):
    planted = {f"boats.{BOATS[0]}.vp": 30, "seats.2.vp": 5}
    result = evenhand.tune("trawl", set=planted, knob=["seats.2.vp", "seats.3.vp"], **TRAWL)
    seats = result.tables["seats"].query("patch == 1")
    assert "seats.2.vp" in edits_of(result) and not seats["verdict"].isin(["strong", "weak"]).any()
    assert f"This one leaves {BOATS[0].capitalize()}" in " ".join(result.summary)


def test_it_says_what_it_makes_worse_even_at_a_size_that_it_did_not_tune(no_pages):
    planted = {"players.3.seats.2.vp": 6}
    result = evenhand.tune("trawl", set=planted, knob="seats.1.vp,seats.3.vp", **TRAWL)
    assert re.search(r"further from fair: .*seat 1 at 2 players", " ".join(result.summary))


def test_a_change_by_table_size_fixes_that_size_alone(no_pages):
    planted, knobs = {"players.3.seats.2.vp": 6}, ["seats.*.vp", "players.3.seats.2.vp"]
    result = evenhand.tune("trawl", set=planted, players="2-3", knob=knobs, goal="seats", **TRAWL)
    assert edits_of(result)["players.3.seats.2.vp"] <= 2
    assert result.tables["patches"]["within_tolerance"].iloc[0]


def test_a_switch_is_preferred_to_several_numbers(no_pages):
    rules = clones({"end_of_game": "turn"})
    options = {"knob": "end_of_game,seats", "players": "4,6", "panel": "none", "games": 5000}
    result = evenhand.tune("architects", rules=rules, **QUICK | options)
    assert edits_of(result) == {"end_of_game": "round"}
    assert "the last round is played out" in result.summary[1]


def test_a_token_knob_makes_tokens_a_goal_and_only_the_rich_one_is_edited(no_pages):
    gone = {f"tokens.{name}": "remove" for name in PUBLISHED["tokens"]}
    flat = {f"tokens.{n}": {"copies": 1, "vp": 4} for n in ("amber", "beryl", "coral")}
    rules = clones(flat | {"tokens.ruby": {"copies": 1, "vp": 12}} | gone)
    options = {"knob": "tokens.*.vp", "panel": "none", "games": 4000}
    result = evenhand.tune("architects", rules=rules, **QUICK | options)
    ((key, vp),) = edits_of(result).items()
    assert key == "tokens.ruby.vp" and 3 <= vp <= 5


@pytest.mark.parametrize(
    ("options", "searched", "checked"),
    [
        ({}, {"standard", "expert"}, {"builder"}),
        ({"panel": "warlord"}, {"standard", "expert"}, {"warlord"}),
        ({"panel": "expert"}, {"standard"}, {"expert"}),
        ({"panel": "none"}, {"standard"}, set()),
        ({"also_for": "none"}, {"standard"}, {"builder", "expert"}),
    ],
)
def test_it_aims_at_both_levels_of_play_unless_told_otherwise(options, searched, checked, no_pages):
    result = evenhand.tune("architects", knob="seats.1.vp", games=300, seed=1, **options)
    used = column(result.tables["patches"], "bots", "used_in_search")
    assert used == dict.fromkeys(searched, True) | dict.fromkeys(checked, False)


def test_it_can_be_made_to_suit_a_second_bot_too(no_pages):
    result = evenhand.tune("trawl", set="seats.2.vp=5", knob="seats", also_for="random", **TRAWL)
    best = result.tables["patches"].query("patch == 1")
    assert column(best, "bots", "used_in_search") == {"standard": True, "random": True}


def test_a_pattern_gives_no_token_an_effect_that_it_lacks_and_turns_no_switch():
    assert keys("tokens.decor") == [f"tokens.decor.{k}" for k in ("copies", "vp", "vp_if_finished")]
    assert keys("tokens.decor.shields,tokens.decor.double_gold") == [
        "tokens.decor.shields",
        "tokens.decor.double_gold",
    ]


def keys(named=None, locked=None):
    return [knob.key for knob in knobs_of(PUBLISHED, named, locked, 4)]


def test_knobs_default_to_stage_vp_and_the_seats_in_play():
    assert len(keys()) == 7 * 5 + 4
    assert "seats.5.vp" not in keys()


def test_knobs_can_be_named_and_locked():
    assert keys("cat_vp, Centre.Coin") == ["cat_vp", "centre.gold"]
    assert keys(["wonders.*.stages.5.vp"], "wonders.*a*,wonders.ephesus") == [
        f"wonders.{w}.stages.5.vp" for w in ["rhodes"]
    ]
    assert not [
        key for key in keys(locked=["seats", "wonders.gizeh"]) if "seats" in key or "giza" in key
    ]


def test_a_knob_stays_within_what_can_be_printed():
    spans = {
        k.key: k.changes
        for k in knobs_of(PUBLISHED, ["wonders.babylon.stages.2", "seats.1"], None, 4)
    }
    assert spans["wonders.babylon.stages.2.vp"].start == 0
    assert spans["wonders.babylon.stages.2.cost"].start == -1
    assert spans["seats.1.vp"].start < 0


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("--lock wonders.gizza", "did you mean 'wonders.giza'"),
        ("--knob tokens.science.draw_on_cards", "unknown number or switch"),
        ("--goal medals", "unknown goal"),
        ("--lock wonders --lock seats", "no knob is left"),
        ("--max-edits 0", "--max-edits"),
        ("--patch fix.txt", "must end in .toml"),
    ],
)
def test_bad_options_are_refused_before_any_play(refused, line, complaint):
    assert complaint in refused(f"tune architects {line}")
    assert not list(Path().iterdir())


def test_few_games_claim_nothing_and_lost_games_are_announced():
    result = evenhand.tune("architects", set=without_resources(), knob="cat_vp", games=8, seed=1)
    assert "the decks ran out" in result.summary[0]
    assert not any("No patch that" in sentence for sentence in result.summary)


@pytest.mark.parametrize(("vp", "changes"), [(-1000, range(1001)), (700, range(-700, 301))])
def test_knobs_near_their_limits_take_few_checks_of_the_rules(monkeypatch, vp, changes):
    rules, checks = evenhand.load_rules("architects", set={"seats.1.vp": vp}), []
    check = knobs.is_valid
    monkeypatch.setattr(knobs, "is_valid", lambda *tried: checks.append(tried) or check(*tried))
    (knob,) = knobs_of(rules, "seats.1.vp", None, 4)
    assert knob.changes == changes and len(checks) < 15


@pytest.mark.parametrize("others", ["panel", "also_for"])
def test_with_picks_as_the_only_goal_other_bots_are_told_by_their_win_shares(others, no_pages):
    goal = {"knob": "lures.pearl.vp", "goal": "lures", others: "random"}
    result = evenhand.tune("trawl", set="seats.1.vp=30", games=400, seed=1, **goal)
    patches = result.tables["patches"]
    assert patches.loc[patches["bots"] == "random", "worst"].gt(0).all()
    assert re.search(r"With random bots.*outside the band: Seat 1", " ".join(result.summary))
