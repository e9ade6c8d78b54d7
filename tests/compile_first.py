"""Compile each game once, side by side, so that the test workers do not both compile them all."""

from concurrent.futures import ProcessPoolExecutor

from evenhand.sim.driver.experiments import Arm, grants
from evenhand.sim.driver.playing import Stepper, play_games
from evenhand.sim.registry import game_names
from tests.support import scenario


def compile_game(game):
    played = scenario(2, "random", game=game)
    play_games(played, range(0))
    grants(played, 1, None, [Arm()], range(0))
    Stepper(played, 0)


if __name__ == "__main__":
    with ProcessPoolExecutor(2) as pool:
        list(pool.map(compile_game, game_names()))
