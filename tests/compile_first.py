"""Compile each game once, side by side, so that the test workers do not both compile them all."""

from concurrent.futures import ProcessPoolExecutor

from evenhand.sim.bots import learning
from evenhand.sim.bots.loading import Bot
from evenhand.sim.driver.advising import Adviser, follow_games
from evenhand.sim.driver.experiments import Arm, grants
from evenhand.sim.driver.playing import Stepper, play_games
from evenhand.sim.registry import game_names
from evenhand.sim.scenario import Scenario
from evenhand.studies.shared.learning import practice_table
from tests.support import scenario


def compile_learner(played):
    tables = [practice_table(played)]
    learning.warm_up(tables)
    known = learning.first_knowledge(played.game, None, 0)
    bot = Bot("blank", networks=[learning.as_network(tables, None, known, 0)])
    adviser, stepper = Adviser(played, bot), Stepper(played, 0)
    adviser.weigh(stepper.state, adviser.consult(stepper.state).moves[:1])
    follow_games(Scenario(played.rules, played.players, [bot], 0), range(0))


def compile_game(game):
    played = scenario(2, "random", game=game)
    play_games(played, range(0))
    grants(played, 1, None, [Arm()], range(0))
    Stepper(played, 0)
    if played.game.fields:
        compile_learner(played)


if __name__ == "__main__":
    with ProcessPoolExecutor(2) as pool:
        list(pool.map(compile_game, game_names()))
