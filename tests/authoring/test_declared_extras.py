"""What an author's class can say of its real plays and its panel."""

from pathlib import Path

import evenhand
from tests.authoring.making import PIG, copy_of

DECLARED = """class Pig(Game):
    bgg_id = 161130
    other_titles = ("Cochon",)
    panel = ("random",)
"""
PLAYS = "play,game,score\n1,Cochon,100\n1,Cochon,40\n2,Catan,10\n2,Catan,8\n"


def test_plays_are_recognised_by_another_title(no_pages):
    Path("plays.csv").write_text(PLAYS)
    folder = copy_of(PIG, ("class Pig(Game):\n", DECLARED))
    assert evenhand.plays(folder, "plays.csv", games=200, bots="random", seed=1).plays_used == 1


def test_balance_plays_the_declared_panel(no_pages):
    folder = copy_of(PIG, ("class Pig(Game):\n", DECLARED))
    tables = evenhand.balance(folder, players=2, games=60, seed=1).tables
    assert "random" in set(tables["panel_seats"]["bots"])
