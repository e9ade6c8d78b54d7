"""Find games by their folders: any folder in games/ with a components.toml is one."""

import importlib
from functools import cache
from pathlib import Path

from evenhand.sim.base.errors import InputError, folded, unknown
from evenhand.sim.game import COMPONENTS, Game


def game_names() -> list[str]:
    return sorted(path.parent.name for path in Path(__file__).parent.glob(f"games/*/{COMPONENTS}"))


@cache
def find_game(name: str) -> Game:
    if folded(name) not in game_names():
        raise InputError(unknown("game", name, game_names()))
    game: Game = importlib.import_module(f"evenhand.sim.games.{folded(name)}.game").GAME
    return game
