"""`--with`: sets of changes that ship with a game."""

from pathlib import Path

import pytest

import evenhand
from evenhand import InputError, load_rules
from evenhand.sim.registry import find_game, game_names
from evenhand.sim.rules import named_sets, ruleset

SETS = {
    "feast": "# More to eat.\nrounds = 5\nforum_tiles.bread = 20\n"
    "commodities.figs = { copies = 3 }\nplayers.2.quarters = 3",
    "hurry": "rounds = 2",
}


@pytest.fixture
def trajan(tmp_path, monkeypatch):
    """`load_rules` for a Trajan that ships these sets."""
    for name, text in SETS.items():
        (tmp_path / "with").mkdir(exist_ok=True)
        (tmp_path / "with" / f"{name}.toml").write_text(text)
    monkeypatch.setattr(named_sets, "FOLDER", tmp_path / "with")
    yield lambda *arguments, **options: load_rules("trajan", *arguments, **options)
    ruleset._with_sets.cache_clear()


def test_sets_come_in_their_order_then_the_file_then_settings(trajan):
    assert [trajan(with_=names)["rounds"] for names in ("Feast", ["feast", "hurry"])] == [5, 2]
    assert trajan(with_="hurry, feast")["rounds"] == 5
    rules = trajan({"rounds": 6, "commodities": {"figs": {"copies": 4}}}, "rounds=7", "feast")
    assert (rules["rounds"], rules["commodities.figs.copies"], rules["forum_tiles.bread"]) == (
        7,
        4,
        20,
    )


@pytest.mark.parametrize("file", ["mine.toml", "mine.xlsx", None])
def test_whole_rules_gain_the_set_and_keep_what_they_changed(trajan, file):
    own = ["rounds=3", "bonus_tiles.bread=remove"]
    if file:
        evenhand.rules("trajan", set=own, export=file)
    rules = trajan(file or trajan(set=own), "quarters=2", "feast")
    assert rules == trajan(set=[*own, "quarters=2"], with_="feast")


def test_whole_rules_that_have_the_set_already_stay_as_they_were_edited(trajan):
    edited = trajan(set=["commodities.figs.copies=1", "players.2.quarters=1"], with_="feast")
    evenhand.rules("trajan", rules=edited, export="mine.toml")
    assert trajan("mine.toml", with_="feast") == edited


def test_rules_are_known_by_the_sets_in_them_wherever_they_came_from(trajan):
    rules = trajan(set="tokens=12", with_="feast")
    assert trajan(set=rules.changes()).shortest_form() == (["feast"], {"tokens": 12})
    assert trajan(set="tokens=12").shortest_form() == ([], {"tokens": 12})


def test_an_unknown_set_is_refused_with_the_choices(trajan):
    with pytest.raises(InputError, match=r"--with: unknown set 'x'.*choose from feast, hurry"):
        trajan(with_="x")


def test_so_is_any_set_for_a_game_that_has_none():
    with pytest.raises(InputError, match="has no named sets, so no 'medals'"):
        load_rules("trawl", with_="medals")


@pytest.mark.parametrize("game", game_names())
def test_each_shipped_set_is_described_and_is_known_again_in_an_export(game):
    for name, about in named_sets.about_sets(find_game(game)).items():
        evenhand.rules(game, rules=load_rules(game, with_=name), export=f"{name}.toml")
        assert about
        assert load_rules(game, Path(f"{name}.toml")).shortest_form() == ([name], {})
