"""A game gets every report, whatever it calls the things that it deals and picks."""

import pandas as pd
import pytest

import evenhand
from evenhand.analysis.tables.nouns import with_nouns
from evenhand.sim.base.names import plural
from evenhand.sim.registry import find_game

GAME = find_game("trawl")
SMALL = {"players": 2, "games": 200, "seed": 1}


@pytest.fixture
def rename(monkeypatch):
    def trawl_with(dealt, picked):
        monkeypatch.setattr(GAME.rules, "dealt_copies", lambda rules: dict.fromkeys(rules.boats, 1))
        monkeypatch.setattr(
            GAME.rules, "picked_copies", lambda rules: dict.fromkeys(rules.lures, 1)
        )
        boats = property(lambda rules: rules.boats)
        monkeypatch.setattr(GAME.rules.schema, plural(dealt), boats, raising=False)
        monkeypatch.setattr(GAME.rules, "dealt", dealt)
        monkeypatch.setattr(GAME.rules, "picked", picked)
        monkeypatch.setattr(GAME.plays, "dealt_is_logged", True)

    return trawl_with


def test_a_game_that_deals_and_picks_classes_gets_every_report(rename, no_pages, tmp_path):
    rename("class", "class")
    plays = tmp_path / "plays.csv"
    plays.write_text("play,player,class,score\n1,A,ketch,9\n1,B,wreck,7\n")
    run = evenhand.simulate("trawl", **SMALL)
    priced = [evenhand.balance("trawl", **SMALL), evenhand.worth("trawl", **SMALL)]
    others = [
        evenhand.report(run),
        evenhand.whatif("trawl", try_="seats.1.vp=1,2", **SMALL),
        evenhand.tune("trawl", knob="seats.1.vp", **SMALL),
        evenhand.plays("trawl", plays, games=200, seed=1),
    ]
    for result in [run, *priced, *others]:
        assert "ketch" in set(result.tables["classes"]["class"])
        assert "classs" not in repr(result._document).lower()
    for result in priced:
        assert "pearl" in set(result.tables["picked_classes"]["class"])
        assert "pearl" in set(result.tables["class_holders"]["class"])
    assert set(evenhand.replay(run, find="class=ketch").tables["found"]["class"]) == {"ketch"}


def test_a_noun_never_takes_the_name_of_another_table_or_column(rename):
    rename("style", "part")
    table = pd.DataFrame(columns=["dealt", "picked", "part"])
    named = with_nouns(GAME, {"dealt": table, "styles": table, "panel_dealt": table})
    assert list(named) == ["dealt_styles", "styles", "panel_styles"]
    assert list(named["styles"].columns) == ["style", "picked_part", "part"]
