"""The compiled slopes, against numerical ones of the same objective written in plain numpy."""

import numpy as np
import pytest

from evenhand.experiments.learning import practice_table
from evenhand.sim.core.network import features, layers
from evenhand.sim.core.network.features import OwnRow
from evenhand.sim.training import self_play as learning
from tests.support import scenario

row_of = features.row_of
COURSE = learning.Course(
    first_entropy=0.3, value=2, chance=0.7, foresight=0.6, steps_an_update=10**9, revival=0.5
)
# Of float32 sums, in a row whose true slope is 0.
ROUNDING = 1e-5
VALUE_SCALE = layers.LOGIT_ONE / layers.VALUE_ONE


class Objective:
    """As gradients.py states it, for the one game in a trace."""

    def __init__(self, trace, weights, players):
        self.trace, self.steps = trace, trace["steps"][: trace["step_count"]]
        self.players = players
        self.first = self.outputs(weights)

    def added(self, weights, stretch):
        entries = self.trace["entries"][stretch["start"] : stretch["stop"]].astype(int)
        return (entries >> 16) @ weights[row_of(entries)]

    def outputs(self, weights):
        sums, found = [weights[OwnRow.BIAS]] * self.players, []
        for step in self.steps:
            sums[step["seat"]] = sums[step["seat"]] + self.added(weights, step["changes"])
            units = sums[step["seat"]].clip(0, 8)
            options = self.trace["options"][step["options"]["start"] : step["options"]["stop"]]
            logits = np.array([units @ self.added(weights, each["entries"]) for each in options])
            value = units @ weights[OwnRow.VALUE] * VALUE_SCALE
            found.append((logits, value, units @ weights[OwnRow.CHANCE]))
        return found

    def __call__(self, weights, rewards):
        total, targets = 0.0, list(rewards)
        rows = zip(self.steps, self.outputs(weights), self.first, strict=True)
        for step, (logits, value, chance), (_, first_value, _) in reversed(list(rows)):
            seat = step["seat"]
            advantage, won = (
                targets[seat] - step["value"],
                self.trace["hindsight"][seat]["win_share"],
            )
            if len(logits):
                logs = logits - np.logaddexp.reduce(logits)
                total += advantage * logs[step["chosen"] - step["options"]["start"]]
                total -= COURSE.first_entropy * np.exp(logs) @ logs
                total += COURSE.revival * COURSE.first_entropy * logs.mean()
            total -= COURSE.value * (advantage - (value - first_value)) ** 2 / 2
            total += COURSE.chance * (won * chance - np.logaddexp(0, chance))
            targets[seat] = step["value"] + COURSE.foresight * advantage
        return total


@pytest.mark.parametrize("players", [2, 4])
def test_slopes_match_numerical_ones(players):
    table = practice_table(scenario(players, game="trawl"))
    game, random = table.game, np.random.default_rng(players)
    known = learning.first_knowledge(game, None, 1)
    # In steps of 1/256, so that the network's integers round nothing.
    weights = np.round(known.weights * 3 * layers.UNIT_ONE) / layers.UNIT_ONE
    student = learning.new_student(game, known._replace(weights=weights))
    # With the win as the only reward, the trace holds all that the objective needs.
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(game.scale, "reward_per_vp", 0.0)
        trace = learning.play_lesson([table], student, COURSE.lesson(0), range(1))
    weights = weights.astype(float)
    weights[OwnRow.BIAS] -= 1e-5  # a sum of exactly 0 is a kink, and counts as off
    objective, rewards = Objective(trace, weights, players), trace["hindsight"]["win_share"]
    sizes = np.linalg.norm(student.slopes, axis=1)
    assert (sizes > 0.01).sum() > 10
    for row, size in enumerate(sizes):
        direction = np.zeros_like(weights)
        direction[row] = random.normal(size=weights.shape[1])
        ends = [objective(weights + way * 1e-7 * direction, rewards) for way in (1, -1)]
        numerical, compiled = (ends[0] - ends[1]) / 2e-7, np.sum(student.slopes * direction)
        assert abs(compiled - numerical) <= 0.02 * size + ROUNDING
