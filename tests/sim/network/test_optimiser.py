"""From gradients to weights: within a replica, and between the replicas of a round."""

import numpy as np
import pytest

from evenhand.sim.core.network.features import OwnRow
from evenhand.sim.core.network.gradients import _thinned
from evenhand.sim.core.network.optimiser import update_weights
from evenhand.sim.core.records import WIDTH
from evenhand.sim.jit import REAL, blank, record
from evenhand.sim.jit.interpreted import proxy
from evenhand.sim.training import replica, self_play
from tests.support import scenario


def test_thinned_gradients_are_few_and_right_on_average():
    game, random = proxy(blank(record(skipped=REAL))), np.random.default_rng(1)
    deltas = random.uniform(0, 1, (20_000, 3)) * [0.002, -0.0005, 0.1]
    thinned = np.array([[_thinned(game, delta, 0.01) for delta in step] for step in deltas])
    assert thinned.sum(axis=0) == pytest.approx(deltas.sum(axis=0), rel=0.15)
    assert np.count_nonzero(thinned[:, :2]) < len(deltas) / 5


def test_only_the_bias_moves_the_mean_position():
    random, constant, rare, unused = np.random.default_rng(1), 3, 4, 5
    inputs, by_step = np.zeros((200, 6), int), random.normal(0.2, 1, (200, WIDTH))
    inputs[:, OwnRow.BIAS], inputs[:, constant], inputs[:60, rare] = 1, 3, 1
    hyper = self_play.Schedule(weight_decay=0).at(0.5)
    start = replica.Start(None, np.zeros((6, WIDTH), np.float32), np.zeros(6), np.ones(6), hyper)
    train = replica.train_state(start)
    train.gradients[:], train.input_sums[:] = inputs.T @ by_step, inputs.sum(axis=0)
    train.has_gradient[:] = inputs.any(axis=0)
    update_weights(train, proxy(hyper))

    steps, shared = train.weights / hyper["learning_rate"], by_step.sum(axis=0)
    assert inputs.mean(axis=0) @ steps == pytest.approx(shared / np.sqrt(np.mean(shared**2)), 1e-3)
    assert np.mean(steps[rare] ** 2) == pytest.approx(1, 0.01)
    assert abs(steps[[constant, unused]]).max() < 1e-4
    assert not (train.gradients.any() or train.input_sums.any() or train.has_gradient.any())


@pytest.mark.parametrize(
    ("has_secrets", "cost", "counts"),
    [(False, 1, {2, 4, 8, 16}), (True, 1, {2, 4}), (True, 0.25, {2})],
)
def test_a_longer_training_has_more_replicas_and_enough_rounds_for_them(
    monkeypatch, has_secrets, cost, counts
):
    tables, budgets = [scenario(2, game="architects")], [2**power for power in range(30)]
    monkeypatch.setattr(tables[0].game.learning, "has_secrets", has_secrets)
    monkeypatch.setattr(tables[0].game.scale, "cost", cost)
    sizes = [self_play.round_of(tables, games) for games in budgets]
    replicas = [size.replicas for size in sizes]
    assert replicas == sorted(replicas) and set(replicas) == counts
    for games, size in zip(budgets, sizes, strict=True):
        assert size.replicas == 2 or games / size.games > 39
