"""What must hold of every game's features."""

from functools import cache
from random import Random

import numpy as np
import pytest

from evenhand.sim.core.network.features import Fields, amounts, cases
from evenhand.sim.driver.evaluation import Evaluator
from evenhand.sim.driver.playing import Stepper
from evenhand.sim.registry import find_game, game_names
from evenhand.sim.rules.named_sets import set_files
from evenhand.sim.rules.ruleset import load_rules
from evenhand.sim.scenarios.bots import Bot
from evenhand.sim.training import self_play
from evenhand.sim.training.practice import Practice
from tests.support import scenario

GAMES = [game for game in map(find_game, game_names()) if game.learning.fields]
TABLES = [
    pytest.param(game, sets, players, id=f"{game.name}-{sets}-{players}")
    for game in GAMES
    for sets in [None, *set_files(game)]
    for players in game.rules.player_counts
]


@cache
def hearing_all(game):
    """A bot whose every row is random, so that any change of a feature changes what it says."""
    tables = [scenario(2, seed=7, game=game.name)]
    first = self_play.first_network(tables, Practice(tables, 0, 0).history(), None)
    parameters = self_play.parameters_of(game, first)
    parameters.weights[:] += 0.01
    return Bot("noise", networks=[self_play.as_network(game, first, parameters, 0)])


def said(adviser, state):
    advice = adviser.evaluate(state)
    return advice.moves, list(advice.logits), advice.chances[state["seat"]]


@pytest.mark.parametrize(("game", "sets", "players"), TABLES)
def test_what_a_seat_cannot_know_changes_no_feature(game, sets, players):
    played, heard = (
        scenario(players, rules=load_rules(game.name, with_=sets), game=game.name),
        set(),
    )
    adviser, stepper = Evaluator(played, hearing_all(game)), Stepper(played, 0)
    states = [step.before for step in stepper.steps() if step.asked]
    for key, state in enumerate(states):
        stepper.packed.match["state"] = state
        stepper.redraw(key)
        before = said(adviser, state)
        assert said(adviser, stepper.state) == before
        heard.add(before[-1])
    assert len(heard) > len(states) / 2


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
@pytest.mark.parametrize("order", ["as played", "shuffled"])
def test_sums_that_follow_the_changes_equal_sums_from_nothing(game, order):
    played = scenario(game.rules.usual_players, game=game.name)
    following, fresh = (Evaluator(played, hearing_all(game)) for _ in range(2))
    states = [step.before for number in range(2) for step in Stepper(played, number).steps()]
    if order == "shuffled":
        Random(0).shuffle(states)
    for state in states:
        fresh._stepper.packed.match["views"]["network"] = 0
        both = (each.evaluate(state).chances for each in (fresh, following))
        assert np.array_equal(*both)


@pytest.mark.parametrize("field", [cases(256), cases(2, 2, 2, 2), amounts(0), cases(255, 255, 2)])
def test_a_field_that_does_not_fit_is_refused_by_name(field):
    with pytest.raises(ValueError, match=r"view\.big"):
        Fields(1).group("view", big=field)
