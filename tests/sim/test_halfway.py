import numpy as np

from evenhand.sim.driver.experiments import halfway
from evenhand.sim.driver.playing import Stepper
from evenhand.sim.runs.logs import play_chunk
from tests.support import scenario, without_resources


def test_halfway_scores_are_those_of_the_logged_games():
    played, games = scenario(3, "novice"), range(5, 25)
    scores, wins = halfway(played, games)
    logs = play_chunk(played, games)
    assert np.array_equal(wins.ravel(), logs.seats["win_share"])
    for number, turns, row in zip(games, logs.games["turns"], scores, strict=True):
        stepper = Stepper(played, number)
        while stepper.state["turn"] <= 3 * int(turns / 3 / 2 + 0.5):
            stepper.apply(stepper.decide())
        assert [stepper.score(seat) for seat in range(3)] == row.tolist()


def test_decks_that_run_dry_are_counted():
    assert set(
        play_chunk(scenario(3, set=without_resources()), range(20)).games["empty_decks"]
    ) == {4}
    assert play_chunk(scenario(3), range(20)).games["empty_decks"].min() == 0
