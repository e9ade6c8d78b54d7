"""What must hold in every game that ships. `check` asks most of it, as it does of any author."""

import re
from types import SimpleNamespace

import pytest

import evenhand
from evenhand.sim.authoring import engine_functions
from evenhand.sim.core import engine
from evenhand.sim.driver.playing import Stepper
from evenhand.sim.registry import find_game, game_names
from evenhand.sim.scenarios.bots import bot_names, load_bot
from tests.support import scenario

every_game = pytest.mark.parametrize("game", [*map(find_game, game_names())], ids=game_names())


@every_game
def test_it_passes_every_check(game):
    evenhand.check(game.name, progress=False)
    assert all(load_bot(game, name).about for name in bot_names(game))


@every_game
def test_a_redrawn_game_can_end_otherwise(game):
    """Or else search would play out the real future."""
    stepper = Stepper(scenario(game.rules.usual_players, game=game.name), 0)
    ends = set()
    for key in range(8):
        stepper.begin(0)
        stepper.redraw(key)
        while not stepper.state["over"]:
            stepper.apply(stepper.decide())
        ends.add(tuple(stepper.score(seat) for seat in range(game.rules.usual_players)))
    assert len(ends) > 1


@every_game
def test_its_rules_and_a_replay_at_each_size_fit_80_columns(game, command):
    replays = [
        f"replay {game.name} 0 --seed 1 --players {players} --bots {bots}"
        for players in game.rules.player_counts
        for bots in ("random", "standard")
    ]
    for line in [f"rules {game.name}", *replays]:
        status, out, _ = command(line)
        assert status == 0
        assert max(map(len, out.splitlines())) <= 80
    assert "\nTurn 1" in out


@pytest.mark.parametrize("lacking", [("score", "redraw"), ("grant",)])
def test_an_incomplete_engine_is_refused(lacking):
    functions = {
        name: value for name, value in vars(engine_functions).items() if name not in lacking
    }
    with pytest.raises(TypeError, match=f"defines {', '.join(lacking)}$"):
        engine.implement([SimpleNamespace(**functions)])


@pytest.mark.parametrize("name", ["architects", "trajan"])
def test_the_map_in_its_docstring_names_every_module(name):
    folder = find_game(name).folder
    words = set(re.findall(r"\w+", (folder / "__init__.py").read_text()))
    assert {path.stem for path in folder.rglob("[!_]*.py")} - words == set()
