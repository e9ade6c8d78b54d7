"""The backward pass over one game's trajectory: actor-critic with TD(lambda) targets.

Each seat's own steps are one episode. The objective, to be maximised, is this sum over steps:

    advantage * log(probability of the move made) + entropy_weight * entropy
    + barrier_weight * mean(log(probability of each move))
    - value_weight * (target - value)**2 / 2 + win_weight * log(likelihood of the result)

The advantage is the target less the value, and both count as constants in the first term.
"""

from typing import Any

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
from evenhand.sim.core.network.trajectory import Hyperparameters, Trajectory
from evenhand.sim.core.records import Bot
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.simd import Vector, as_floats, keep_between, store

# Skip a move whose gradient is below this. Most are, once the policy is confident.
NEGLIGIBLE = 0.002


@inlined
def _add_to_rows(gradients: Any, entries: Any, start: int, stop: int, gradient: Vector) -> None:
    for index in range(start, stop):
        entry = entries[index] + 0
        row = gradients[row_of(entry)]
        store(row, load(row) + gradient * amount_of(entry))


@inlined
def _through_head(gradients: Any, bot: Bot, row: int, activations: Vector, delta: float) -> Vector:
    """Backpropagate `delta` through one row. Return the activations' gradient, times WEIGHT_ONE."""
    store(gradients[row], load(gradients[row]) + activations * delta)
    return as_floats(weight_row(bot, row)) * delta


@inlined
def _mean_logit(game: Trajectory, step: Record) -> float:
    mean = 0.0
    for index in range(step.actions.start, step.actions.stop):
        mean += game.actions[index].probability * game.actions[index].logit
    return mean


@inlined
def _through_step(
    game: Trajectory, step: Record, hyper: Hyperparameters, bot: Bot, gradients: Any
) -> None:
    backward = game.backward[step.seat]
    activations = as_floats(load(step.activations)) * (1 / ACTIVATION_ONE)
    advantage, mean_logit = backward.target - step.value, _mean_logit(game, step)
    value_delta = hyper.value_weight * advantage * (LOGIT_ONE / VALUE_ONE)
    win_delta = hyper.win_weight * (backward.win_share - step.win_probability)
    gradient = _through_head(gradients, bot, OwnRow.VALUE.value, activations, value_delta)
    gradient += _through_head(gradients, bot, OwnRow.CHANCE.value, activations, win_delta)
    uniform = 1 / max(1, step.actions.stop - step.actions.start)
    for index in range(step.actions.start, step.actions.stop):
        action = game.actions[index]
        log_gradient = (index == step.chosen) - action.probability
        if abs(log_gradient) > NEGLIGIBLE or hyper.barrier_weight:
            delta = advantage * log_gradient + hyper.barrier_weight * (uniform - action.probability)
            delta += hyper.entropy_weight * action.probability * (mean_logit - action.logit)
            start, stop = action.entries.start, action.entries.stop
            _add_to_rows(gradients, game.entries, start, stop, activations * delta)
            own = sum_of_rows(bot, game.entries, start, stop)
            gradient += as_floats(own) * delta
    gradient = keep_between(load(step.activations), 0, MAX_ACTIVATION, gradient * (1 / WEIGHT_ONE))
    # An accumulator change persists, so it also gets the gradients of the seat's later steps.
    gradient += load(backward.gradient)
    store(backward.gradient, gradient)
    _add_to_rows(gradients, game.entries, step.changes.start, step.changes.stop, gradient)
    backward.target = step.value + hyper.td_lambda * advantage


@compiled
def add_gradients(game: Trajectory, hyper: Hyperparameters, bot: Bot, gradients: Any) -> None:
    """Add a game's gradients. Each seat's `backward` starts as (0, its reward, its win share)."""
    for index in range(game.step_count - 1, -1, -1):
        _through_step(game, game.steps[index], hyper, bot, gradients)


@inlined
def add_bias_gradients(backward: Record, bot: Bot, gradients: Any) -> None:
    """After `add_gradients`, add those of the rows that a seat's accumulator started from."""
    gradient, bias = load(backward.gradient), gradients[OwnRow.BIAS.value]
    store(bias, load(bias) + gradient)
    _add_to_rows(gradients, bot.told.entries, 0, bot.told.count, gradient)
