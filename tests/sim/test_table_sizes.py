"""Changes that hold at some table sizes only."""

import pickle
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import evenhand
from evenhand import InputError, load_rules
from evenhand.sim.registry import find_game, game_names
from evenhand.sim.rules.export import complete_text, patch_text
from evenhand.sim.rules.knobs import knobs_of
from evenhand.sim.runs.logs import play_chunk
from tests.support import scenario


def architects(*changes, rules=None):
    return load_rules("architects", rules, list(changes))


def by_size(rules, key):
    return [rules.at(players)[key] for players in range(2, 8)]


def test_a_file_and_settings_say_the_same_however_they_are_spelled():
    Path("mine.toml").write_text(
        '[Players."5 – 7"]\nCat_VP = 5\n[Players.7.wonders."Éphèse"]\ndeck.bois = 0\n'
        '[Players.2]\nend_of_game = "Round"\n[Players.3]\n'
    )
    rules = architects(rules="mine.toml")
    changes = {
        "players.5-7.cat_vp": 5,
        "players.2.end_of_game": "round",
        "players.7.wonders.ephesus.deck.wood": 0,
    }
    assert rules.changes() == changes
    assert rules == load_rules("architects", set=changes) != architects()
    assert by_size(rules, "cat_vp") == [2, 2, 2, 5, 5, 5]
    assert (rules["cat_vp"], rules["players.6.cat_vp"], rules["players.4.cat_vp"]) == (2, 5, 2)


@pytest.mark.parametrize("order", [1, -1])
def test_the_narrower_span_wins_and_then_the_higher_whichever_comes_first(order):
    settings = ["cat_vp=1", "players.3-7.cat_vp=3", "players.5-6.cat_vp=6", "players.4-5.cat_vp=4"]
    rules = architects(*[*settings, "players.7.cat_vp=7"][::order])
    assert by_size(rules, "cat_vp") == [1, 3, 4, 6, 6, 7]


def test_a_value_equal_to_the_common_one_still_holds_when_that_changes():
    rules = architects("cat_vp=9", rules=architects("players.7.cat_vp=2"))
    assert by_size(rules, "cat_vp") == [9, 9, 9, 9, 9, 2]


def test_entries_are_added_changed_and_removed_at_some_sizes():
    rules = architects(
        "players.2-4.wonders.babylon=remove",
        "players.4-5.wonders.petra.like=rhodes",
        "players.5.wonders.petra.shields=3",
    )
    wonders = by_size(rules, "wonders")
    assert ["babylon" in own for own in wonders] == [False] * 3 + [True] * 3
    assert [own.get("petra", {}).get("shields") for own in wonders[1:5]] == [None, 1, 3, None]


@pytest.mark.parametrize(
    "removed", ["players", "players.7", "players.7.cat_vp players.7.wonders.petra"]
)
def test_remove_takes_changes_back(removed):
    rules = architects("players.7.cat_vp=5", "players.7.wonders.petra={like='giza'}")
    assert architects(*(f"{key}=remove" for key in removed.split()), rules=rules) == architects()


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ("players.8.cat_vp=1", "--set: players: '8' is not a table size .* it takes 2-7 players"),
        ("players.cat_vp=1", "'cat_vp' is not a table size"),
        ("players=4", "--players chooses the size to play"),
        ("players.4=5", "players.4: holds changes, as in players.7.KEY, not 5"),
        ("players.4=remove", "players.4: there are no such changes to remove"),
        ("players.7.cat_pv=1", "--set: players.7: unknown key 'cat_pv'; did you mean 'cat_vp'"),
        ("players.7.players.7.cat_vp=1", "players.7: unknown key 'players'"),
        ("players.5-7.cat_vp=5000", "--set: players.5-7.cat_vp: must be at most 1000"),
        ("players.3.centre.gold=250", r"players\.3\.centre: .*250"),
        ("centre.gold=150 players.3.centre.wood=150", r"players\.3\.centre: "),
        ("players.7.wonders.giza=remove", "players.7: leaves 6 wonders, too few for 7 players"),
        ("players.2.wonders.giza.look=2 wonders.giza=remove", "players.2.wonders: unknown name"),
    ],
)
def test_every_size_is_checked_at_load_and_the_key_is_named(settings, complaint):
    with pytest.raises(InputError, match=complaint):
        architects(*settings.split())


def test_a_mistake_is_blamed_on_the_file_that_has_it():
    Path("mine.toml").write_text("players.6.cat_vp = true")
    with pytest.raises(InputError, match=r"^mine\.toml: players\.6\.cat_vp: must be a number"):
        architects("players.6.military_vp=2", rules="mine.toml")


SETTINGS = [
    "cat_vp=4",
    "wonders.giza.stages.1.vp=9",
    *(
        f"players.{span}.{change}"
        for span in ("3", "2-4", "3-5")
        for change in (
            *("cat_vp=2", "cat_vp=6", "cat_vp=remove", "wonders.giza.stages.1.vp=1"),
            *("wonders.rhodes=remove", "wonders.petra.like=giza", "wonders.petra.like=rhodes"),
            *("wonders.petra.stages.2.vp=0", "wonders.petra=remove", "wonders.giza.like=olympia"),
            "tokens.luck={copies=1,vp=5}",
        )
    ),
]


@st.composite
def edited_rules(draw):
    rules = architects()
    for setting in draw(st.lists(st.sampled_from(SETTINGS), min_size=1, max_size=6)):
        try:
            rules = architects(setting, rules=rules)
        except InputError:
            continue
    return rules


def assert_same(rules, other):
    assert rules == other
    assert all(rules.at(players) == other.at(players) for players in range(2, 6))


@settings(max_examples=25)
@given(edited_rules(), edited_rules())
def test_changes_exports_and_patches_give_the_rules_back(rules, baseline):
    assert_same(load_rules("architects", baseline, rules.changes(baseline)), rules)
    for text in (complete_text(rules), patch_text(rules, "A patch")):
        Path("again.toml").write_text(text)
        assert_same(architects(rules="again.toml"), rules)


@pytest.mark.parametrize("game", game_names())
def test_a_table_plays_the_rules_of_its_own_size(game):
    def seats(players, changes):
        played = pickle.loads(pickle.dumps(scenario(size, "random", set=changes, game=game)))
        return play_chunk(replace(played, players=players), range(20)).seats

    size, other = find_game(game).rules.player_counts[:2]
    sized = {f"players.{size}.seats.2.vp": 7}
    assert_frame_equal(seats(size, sized), seats(size, {"seats.2.vp": 7}))
    assert_frame_equal(seats(other, sized), seats(other, {}))
    assert not seats(size, sized).equals(seats(size, {}))


def test_a_variant_is_paired_with_the_baseline_of_its_own_size():
    def packed(above):
        baseline = scenario(3, set={f"{above}centre.wood": 1})
        variant = architects(f"{above}centre.clay=2", rules=baseline.rules)
        return replace(baseline, rules=variant, baseline=architects(f"{above}centre.wood=1"))

    assert packed("players.3.").pack_rules().tobytes() == packed("").pack_rules().tobytes()


def test_a_studys_own_change_is_not_overridden():
    played = scenario(3, set=["players.3.cat_vp=5", "players.3.military_vp=1"])
    changed = played.changed({"cat_vp": 0})
    assert (changed.rules.model.cat_vp, changed.rules.model.military_vp) == (0, 1)
    assert changed.baseline.model.cat_vp == 5


def test_a_run_keeps_its_changes_by_size():
    rules = load_rules("trawl", set=["players.2.seats.2.vp=3", "players.3.seats.2.vp=4"])
    evenhand.simulate("trawl", rules=rules, players=2, games=10, seed=1, out="run")
    evenhand.resume("run", games=20)
    run = evenhand.open_run("run")
    assert run.scenario.rules == rules
    assert run.tables["seats"]["vp_seat"].tolist() == [0, 3] * 20


@pytest.mark.parametrize(
    ("named", "locked", "players", "knobs"),
    [
        ("cat_vp", None, [4], {"cat_vp": 2}),
        ("cat_vp", None, [6], {"players.5-7.cat_vp": 5}),
        ("cat_vp", None, [4, 6], {"cat_vp": 2, "players.5-7.cat_vp": 5}),
        ("cat_vp", "players.5-7", [4, 6], {"cat_vp": 2}),
        ("players", None, [6], {"players.5-7.cat_vp": 5}),
        ("players.7.cat_vp", None, [7], {"players.7.cat_vp": 5}),
        ("players.2.seats.*.vp", "seats.1", [2, 4], {"players.2.seats.2.vp": 0}),
        ("wonders.petra.stages.1.vp", None, [3], {"players.3.wonders.petra.stages.1.vp": 4}),
    ],
)
def test_a_knob_is_the_key_that_decides_at_the_sizes_tuned(named, locked, players, knobs):
    rules = architects("players.5-7.cat_vp=5", "players.3.wonders.petra.like=giza")
    assert {knob.key: knob.value for knob in knobs_of(rules, named, locked, players)} == knobs


def test_a_knob_for_another_size_is_refused():
    with pytest.raises(InputError, match=r"players\.7\.cat_vp is for a table size that is not"):
        knobs_of(architects(), "players.7.cat_vp", None, 4)
