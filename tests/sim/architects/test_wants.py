"""The features of moves read `state.wants`, which must never be left over from another position."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from evenhand.sim.driver.playing import Stepper
from evenhand.sim.rules.ruleset import load_rules
from tests.support import scenario

EXPANSIONS = sorted((Path(__file__).parents[3] / "examples").glob("expansion-*.toml"))
RULES = {"published": {}, "medals": {"with_": "medals"}} | {
    path.stem: {"rules": path} for path in EXPANSIONS
}


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("players", [2, 3, 4, 7])
def test_the_expert_plays_alike_whatever_the_working_space_held(rules, players):
    table = scenario(players, rules=load_rules("architects", **RULES[rules]))
    table, random = replace(table, bots=scenario(players, "expert").bots), np.random.default_rng(0)
    for number in range(3):
        game = Stepper(table, number)
        space = game.state["wants"].view(np.uint8)
        while not game.state["over"]:
            move = game.decide()
            space[:] = random.integers(0, 256, space.shape)
            assert game.decide() == move
            game.apply(move)
