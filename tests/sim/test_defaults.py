"""A game that declares only what it must, in bare/, gets every command or a clear refusal."""

import importlib
from pathlib import Path
from types import SimpleNamespace

import pytest

import evenhand
import evenhand.sim.games
from evenhand.sim import registry
from evenhand.sim.core import engine
from evenhand.sim.core.jit import INT, record
from evenhand.sim.game import Game
from evenhand.sim.games.trawl import play
from evenhand.sim.games.trawl.game import Trawl
from tests.support import column


@pytest.fixture(autouse=True)
def _as_if_in_sim(monkeypatch):
    names = [*registry.game_names(), "bare"]
    monkeypatch.setattr(registry, "game_names", lambda: names)
    monkeypatch.setattr(
        evenhand.sim.games, "__path__", [*evenhand.sim.games.__path__, str(Path(__file__).parent)]
    )


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("balance bare --games 1k --seed 1", "D4 is too weak"),
        ("whatif bare --try dice.d4.sides=6 --games 1k --seed 1", "dice.d4.sides=6"),
        ("worth bare --games 300 --seed 1", "one VP adds"),
        ("tune bare --knob dice.d4 --games 1k --seed 1", "4 to 6"),
        ("bots list bare", "search"),
        ("bots ladder bare --games 200 --budgets 10 --seed 1", "search:10"),
        ("rules bare", "sides"),
    ],
)
def test_a_command_works(command, line, words):
    status, out, err = command(line)
    assert status == 0, err
    assert words in out
    assert not {"pick", "people", "restrictions", "rest"} & set(out.lower().split())
    assert "evenhand tune" not in out


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("tune bare", "Bare has no usual knobs; name the keys to edit with --knob"),
        ("bots train bare", "standard has no weights that training can move"),
        ("simulate bare --players 3", "Bare takes 2 players, not 3"),
    ],
)
def test_a_command_that_cannot_be_served_says_so(refused, line, complaint):
    assert complaint in refused(line)


def test_a_run_is_reported_and_replayed_and_its_ties_are_shared():
    run = evenhand.simulate("bare", games=4000, seed=1, out="run")
    assert set(evenhand.open_run("run").tables["seats"]["win_share"]) == {0, 0.5, 1}
    # Keeping 3 or more, a d4 averages 3 and a d6 25/6.
    points = evenhand.report(run).tables["cube_points"]
    assert column(points, "cube", "score") == pytest.approx({"d4": 3, "d6": 25 / 6}, abs=0.1)
    assert evenhand.replay(run, 0).tables["moves"]["text"][0] == "Turn 1: seat 1"


def test_a_workbook_without_row_sheets_reads_back():
    rules = evenhand.load_rules("bare", set="dice.d4.sides=5")
    evenhand.rules("bare", rules=rules, export="mine.xlsx")
    assert evenhand.load_rules("bare", "mine.xlsx") == rules


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"score": None, "redraw": None}, "defines score, redraw$"),
        ({"grant": None}, "defines grant$"),
        ({"tie_break": lambda state, rules, seat: 0}, "tie_break must be @inlined"),
    ],
)
def test_an_incomplete_engine_is_refused(changes, complaint):
    functions = {name: value for name, value in (vars(play) | changes).items() if value is not None}
    with pytest.raises(TypeError, match=complaint):
        engine.implement(record(unused=INT), [SimpleNamespace(**functions)])


def test_two_games_may_not_share_a_state_record():
    Trawl().bind_engine()
    with pytest.raises(TypeError, match="the same state record"):
        engine.implement(play.STATE, [importlib.import_module("evenhand.sim.games.bare.game")])


def test_a_game_with_picks_must_make_room_for_them_in_the_log():
    with pytest.raises(TypeError, match="trawl has picks, so it must define most_picks"):
        Game.most_picks(Trawl(), evenhand.load_rules("trawl").model)
