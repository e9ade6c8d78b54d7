"""Planted truths for tuning, and its knobs."""

from pathlib import Path

import pytest

import evenhand
from evenhand.sim.rules import knobs
from evenhand.sim.rules.knobs import knobs_of
from tests.support import clones, scenario, tables_of, without_resources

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
    assert set(patches.loc[~patches["used_in_search"], "bots"]) == {"builder"}
    ranks = (
        patches.loc[patches["used_in_search"], ["excess", "edits", "total_change"]]
        .to_numpy()
        .tolist()
    )
    assert ranks == sorted(ranks)
    assert len(ranks) > 2


@pytest.mark.parametrize("games", [16_000, 600])
def test_plain_clones_get_no_edit(games):
    result = evenhand.tune(
        "architects", rules=clones(), knob=FIRST_STAGES, **(QUICK | {"games": games})
    )
    assert evenhand.load_rules("architects", result.files["patch"]) == clones()
    assert result.summary[0].startswith("Change nothing")


def test_what_no_patch_fixed_is_said(command):
    line = "tune architects --knob seats --max-edits 1 --bots random --games 4000 --seed 1"
    out = " ".join(command(f"{line} --panel none").out.split())
    assert "No patch that fixes everything was found" in out
    assert "This one leaves Babylon" in out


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
        ("--knob end_of_game", "unknown whole-number key"),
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
    check = knobs._is_valid
    monkeypatch.setattr(knobs, "_is_valid", lambda *tried: checks.append(tried) or check(*tried))
    (knob,) = knobs_of(rules, "seats.1.vp", None, 4)
    assert knob.changes == changes and len(checks) < 15
