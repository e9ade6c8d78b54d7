"""`replay --find`, against the logs."""

import pandas as pd
import pytest

import evenhand
from evenhand.sim.driver import runner


@pytest.fixture(scope="module")
def logged(small_run):
    tables = evenhand.open_run(small_run).tables
    seats, games = tables["seats"], tables["games"].set_index("game")
    games["margin"] = seats.groupby("game")["score"].agg(lambda s: s.max() - sorted(s)[-2])
    return games, seats


def found(run, *find, **options):
    return evenhand.replay(run, find=find, **options).tables["found"]


@pytest.mark.parametrize(
    ("order", "measure", "end"),
    [
        ("blowout", "margin", "nlargest"),
        ("closest", "margin", "nsmallest"),
        ("longest", "turns", "nlargest"),
        ("shortest", "turns", "nsmallest"),
    ],
)
def test_extremes(small_run, logged, order, measure, end):
    expected = getattr(logged[0][measure], end)(5)
    assert found(small_run, order)["game"].tolist() == expected.index.tolist()


def test_conditions_combine(small_run, logged):
    games, seats = logged
    wins = seats.query("wonder == 'giza' and seat == 2 and win_share > 0")["game"]
    assert found(small_run, "Wonder=Gizeh", "seat=2")["game"].tolist() == wins[:5].tolist()
    best = evenhand.replay(small_run, find=["wonder=giza", "seat=2", "blowout"])
    assert set(best.tables["seats"]["game"]) == {games["margin"][wins].idxmax()}
    last = seats[seats["score"] == seats.groupby("game")["score"].transform("min")]
    losses = last.query("wonder == 'rhodes' and win_share == 0")["game"]
    assert found(small_run, "loser=rhodes")["game"].tolist() == losses[:5].tolist()


def test_a_games_name_gives_the_same_games_without_logs(small_run, monkeypatch):
    monkeypatch.setattr(runner, "CHUNK_GAMES", 70)
    options = {"players": 3, "seed": 11}
    stored = evenhand.replay(small_run, find="blowout").tables
    fresh = evenhand.replay("architects", find="blowout", games=600, **options).tables
    numbered = evenhand.replay("architects", stored["found"]["game"][0], **options).tables
    for name, table in [*fresh.items(), *numbered.items()]:
        pd.testing.assert_frame_equal(table, stored[name])
