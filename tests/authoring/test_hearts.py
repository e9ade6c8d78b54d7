"""Hearts, move by move against OpenSpiel's."""

import random

import pytest

from evenhand.sim.driver.playing import Stepper
from evenhand.sim.jit.bits import members_of
from tests.authoring.making import HEARTS
from tests.support import scenario

pyspiel = pytest.importorskip("pyspiel")

DEALS, SEATS = 1000, 4
THEIR_GAME = pyspiel.load_game("hearts")


def dealt_alike(state):
    theirs = THEIR_GAME.new_initial_state()
    theirs.apply_action(int(state["pass_to"]))
    for cards in zip(*map(members_of, state["hand"].tolist()), strict=True):
        for card in cards:
            theirs.apply_action(card)
    return theirs


def test_legal_moves_and_returns_are_openspiels():
    stepper = Stepper(scenario(4, "random", game=HEARTS), 0)
    luck, moons, ways = random.Random(1), 0, set()
    for number in range(DEALS):
        stepper.begin(number)
        ways.add(int(stepper.state["pass_to"]))
        theirs = dealt_alike(stepper.state)
        while not theirs.is_terminal():
            assert not stepper.state["over"]
            assert stepper.state["seat"] == theirs.current_player()
            assert stepper.moves() == theirs.legal_actions()
            move = luck.choice(theirs.legal_actions())
            stepper.apply(move)
            theirs.apply_action(move)
        assert stepper.state["over"]
        assert [stepper.score(seat) for seat in range(SEATS)] == theirs.returns()
        moons += sum(theirs.returns()) == 26
    assert moons and len(ways) == SEATS
