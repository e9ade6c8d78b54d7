"""Compile each game once, side by side, so that no test waits for the other worker to."""

from concurrent.futures import ProcessPoolExecutor

from evenhand.sim.driver.units import UNITS, loader_for
from evenhand.sim.registry import game_names
from tests.support import scenario


def compile_game(game):
    played = scenario(2, "random", game=game)
    for unit in UNITS:
        loader_for(played.game, played.pack_rules().dtype).compile(unit)


if __name__ == "__main__":
    with ProcessPoolExecutor(2) as pool:
        list(pool.map(compile_game, game_names()))
