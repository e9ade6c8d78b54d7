"""The compiled gradients, against numerical ones of the same objective written in plain numpy."""

import numpy as np
import pytest

from evenhand.experiments.learning.training_run import practice_table
from evenhand.sim.core.network import features, layers
from evenhand.sim.core.network.features import OwnRow
from evenhand.sim.driver.playing import Stepper
from evenhand.sim.training import replica, self_play
from evenhand.sim.training.practice import Practice
from tests.support import scenario

row_of = features.row_of
SCHEDULE = self_play.Schedule(
    first_entropy=0.3,
    value_weight=2,
    win_weight=0.7,
    td_lambda=0.6,
    learning_rate=0,
    steps_per_update=10**9,
    least_delta=0,
    centring=0,
    log_barrier=0.5,
)
# Of float32 sums, in a row whose true gradient is 0.
ROUNDING = 1e-5
VALUE_SCALE = layers.LOGIT_ONE / layers.VALUE_ONE


class Objective:
    """As gradients.py states it, for the one game in a trajectory."""

    def __init__(self, trajectory, weights, told):
        self.trajectory, self.steps = trajectory, trajectory["steps"][: trajectory["step_count"]]
        self.told = told
        self.first = self.outputs(weights)

    def added(self, weights, stretch):
        entries = self.trajectory["entries"][stretch["start"] : stretch["stop"]].astype(int)
        return (entries >> 16) @ weights[row_of(entries)]

    def outputs(self, weights):
        sums = [weights[OwnRow.BIAS] + (own >> 16) @ weights[row_of(own)] for own in self.told]
        found = []
        for step in self.steps:
            sums[step["seat"]] = sums[step["seat"]] + self.added(weights, step["changes"])
            activations = sums[step["seat"]].clip(0, 8)
            actions = self.trajectory["actions"][step["actions"]["start"] : step["actions"]["stop"]]
            logits = np.array(
                [activations @ self.added(weights, each["entries"]) for each in actions]
            )
            value = activations @ weights[OwnRow.VALUE] * VALUE_SCALE
            found.append((logits, value, activations @ weights[OwnRow.CHANCE]))
        return found

    def __call__(self, weights, rewards):
        total, targets = 0.0, list(rewards)
        rows = zip(self.steps, self.outputs(weights), self.first, strict=True)
        for step, (logits, value, chance), (_, first_value, _) in reversed(list(rows)):
            seat = step["seat"]
            advantage, won = (
                targets[seat] - step["value"],
                self.trajectory["backward"][seat]["win_share"],
            )
            if len(logits):
                logs = logits - np.logaddexp.reduce(logits)
                total += advantage * logs[step["chosen"] - step["actions"]["start"]]
                total -= SCHEDULE.first_entropy * np.exp(logs) @ logs
                total += SCHEDULE.log_barrier * SCHEDULE.first_entropy * logs.mean()
            total -= SCHEDULE.value_weight * (advantage - (value - first_value)) ** 2 / 2
            total += SCHEDULE.win_weight * (won * chance - np.logaddexp(0, chance))
            targets[seat] = step["value"] + SCHEDULE.td_lambda * advantage
        return total


def told_by_seat(table):
    packed = Stepper(table, 0).packed
    told = packed.bots["told"][packed.match["bot_at"][: table.players]]
    return [own["entries"][: own["count"]].astype(int) for own in told]


@pytest.mark.parametrize("players", [2, 4])
def test_gradients_match_numerical_ones(players):
    table = practice_table(scenario(players, game="trawl"))
    game, random = table.game, np.random.default_rng(players)
    practice = Practice([table], 1, 1)
    first = self_play.first_network([table], practice.history(), None)
    practice.seat(first)
    # A variant, so that the network is told of numbers, and of a ban in some seats but not all.
    table = next(t for t in practice.round(0)[0] if t.rules.changes() and len(t.bot_names) > 1)
    parameters = self_play.parameters_of(game, first)
    # In steps of 1/256, so that the network's integers round nothing.
    weights = np.round(parameters.weights * 3 * layers.ACTIVATION_ONE) / layers.ACTIVATION_ONE
    # With the win as the only reward, the trajectory holds all that the objective needs.
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(game.scale, "reward_per_vp", 0.0)
        tables = replica.pack_tables([table], [1], range(1))
    start = self_play.start_of(tables, parameters._replace(weights=weights), SCHEDULE.at(0))
    train = replica.train_state(start)
    trajectory = replica.play_and_learn(start, train, range(1))
    weights = weights.astype(float)
    weights[OwnRow.BIAS] -= 1e-5  # a sum of exactly 0 is a kink, and counts as off
    objective, rewards = (
        Objective(trajectory, weights, told_by_seat(table)),
        trajectory["backward"]["win_share"],
    )
    sizes = np.linalg.norm(train.gradients, axis=1)
    assert (sizes > 0.01).sum() > 10
    for row, size in enumerate(sizes):
        direction = np.zeros_like(weights)
        direction[row] = random.normal(size=weights.shape[1])
        ends = [objective(weights + way * 1e-7 * direction, rewards) for way in (1, -1)]
        numerical, compiled = (ends[0] - ends[1]) / 2e-7, np.sum(train.gradients * direction)
        assert abs(compiled - numerical) <= 0.02 * size + ROUNDING
