"""The backward pass over one game's trajectory: actor-critic with TD(lambda) targets.

Each seat's own steps are one episode. The objective, to be maximised, is this sum over steps:

    advantage * log(probability of the move made) + entropy_weight * entropy
    + barrier_weight * mean(log(probability of each move))
    - value_weight * (target - value)**2 / 2 + win_weight * log(likelihood of the result)

The advantage is the target less the value, and both count as constants in the first term.
`least_delta` adds noise to that gradient, and `centring` preconditions it.
"""

import math
from typing import Any

import numpy as np

from evenhand.sim.core.network.features import OwnRow, amount_of, row_of
from evenhand.sim.core.network.layers import (
    ACTIVATION_ONE,
    LOGIT_ONE,
    MAX_ACTIVATION,
    VALUE_ONE,
    WEIGHT_ONE,
    load,
    sum_of_rows,
    weight_row,
)
from evenhand.sim.core.network.trajectory import Hyperparameters, TrainState, Trajectory
from evenhand.sim.core.records import Bot
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.simd import Vector, as_floats, keep_between, store, total


@inlined
def _add_to_row(train: TrainState, row: int, gradient: Vector) -> None:
    store(train.gradients[row], load(train.gradients[row]) + gradient)
    train.has_gradient[row] = True


@inlined
def _add_to_rows(train: TrainState, entries: Any, start: int, stop: int, gradient: Vector) -> None:
    for index in range(start, stop):
        entry = entries[np.uint64(index)] + 0
        _add_to_row(train, row_of(entry), gradient * amount_of(entry))


@inlined
def _add_to_inputs(train: TrainState, entries: Any, start: int, stop: int, later: Record) -> None:
    """Add for entries that stay in the accumulator through the `later` steps."""
    gradient = load(later.gradient)
    for index in range(start, stop):
        entry = entries[np.uint64(index)] + 0
        _add_to_row(train, row_of(entry), gradient * amount_of(entry))
        train.input_sums[row_of(entry)] += later.steps * amount_of(entry)


@inlined
def _through_head(
    train: TrainState, bot: Bot, row: int, activations: Vector, delta: float
) -> Vector:
    """Backpropagate `delta` through one row. Return the activations' gradient, times WEIGHT_ONE."""
    _add_to_row(train, row, activations * delta)
    return as_floats(weight_row(bot, row)) * delta


@inlined
def _thinned(game: Trajectory, delta: float, least: float) -> float:
    """Round a small `delta` to 0 or to `least`, so that it is right on average.

    Most moves have a tiny gradient, and each would cost as much to add as a large one.
    """
    if abs(delta) >= least:
        return delta
    game.skipped += abs(delta)
    if game.skipped < least:
        return 0.0
    game.skipped -= least
    return math.copysign(least, delta)


@inlined
def _centred(game: Trajectory, activations: Vector, share: float) -> Vector:
    """The activations, less a share of their part along the mean of all so far.

    That part is much the largest, and says the least about a position.
    """
    sums = load(game.activation_sums) + activations
    store(game.activation_sums, sums)
    return activations - sums * (share * total(activations * sums) / (total(sums * sums) or 1.0))


@inlined
def _mean_logit(game: Trajectory, step: Record) -> float:
    mean = 0.0
    for index in range(step.actions.start, step.actions.stop):
        mean += game.actions[index].probability * game.actions[index].logit
    return mean


@inlined
def _through_step(
    game: Trajectory, step: Record, hyper: Hyperparameters, bot: Bot, train: TrainState
) -> None:
    backward = game.backward[step.seat]
    activations = as_floats(load(step.activations)) * (1 / ACTIVATION_ONE)
    activations = _centred(game, activations, hyper.centring)
    advantage, mean_logit = backward.target - step.value, _mean_logit(game, step)
    value_delta = hyper.value_weight * advantage * (LOGIT_ONE / VALUE_ONE)
    win_delta = hyper.win_weight * (backward.win_share - step.win_probability)
    gradient = _through_head(train, bot, OwnRow.VALUE.value, activations, value_delta)
    gradient += _through_head(train, bot, OwnRow.CHANCE.value, activations, win_delta)
    uniform = 1 / max(1, step.actions.stop - step.actions.start)
    for index in range(step.actions.start, step.actions.stop):
        action = game.actions[index]
        log_gradient = (index == step.chosen) - action.probability
        delta = advantage * log_gradient + hyper.barrier_weight * (uniform - action.probability)
        delta += hyper.entropy_weight * action.probability * (mean_logit - action.logit)
        delta = _thinned(game, delta, hyper.least_delta)
        if delta:
            start, stop = action.entries.start, action.entries.stop
            _add_to_rows(train, game.entries, start, stop, activations * delta)
            own = sum_of_rows(bot, game.entries, start, stop)
            gradient += as_floats(own) * delta
    gradient = keep_between(load(step.activations), 0, MAX_ACTIVATION, gradient * (1 / WEIGHT_ONE))
    # An accumulator change persists, so it also gets the gradients of the seat's later steps.
    gradient += load(backward.gradient)
    store(backward.gradient, gradient)
    backward.steps += 1
    _add_to_inputs(train, game.entries, step.changes.start, step.changes.stop, backward)
    backward.target = step.value + hyper.td_lambda * advantage


@compiled
def add_gradients(game: Trajectory, hyper: Hyperparameters, bot: Bot, train: TrainState) -> None:
    """Add a game's gradients. Each seat's `backward` starts as (0, its reward, its win share)."""
    for index in range(game.step_count - 1, -1, -1):
        _through_step(game, game.steps[index], hyper, bot, train)


@inlined
def add_bias_gradients(backward: Record, bot: Bot, train: TrainState) -> None:
    """After `add_gradients`, add those of the rows that a seat's accumulator started from."""
    _add_to_row(train, OwnRow.BIAS.value, load(backward.gradient))
    train.input_sums[OwnRow.BIAS.value] += backward.steps
    _add_to_inputs(train, bot.told.entries, 0, bot.told.count, backward)
