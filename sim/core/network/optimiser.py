"""RMSProp with weight decay, keeping one running mean square for each row of weights.

It works as if each input had its mean over the batch subtracted. Otherwise hundreds of rows would
each push the hidden layer the same way, and that would drown what tells one position from another.
"""

import math

from evenhand.sim.core.network.features import OwnRow
from evenhand.sim.core.network.layers import WEIGHT_ONE, float_zeros, load
from evenhand.sim.core.network.trajectory import Hyperparameters, TrainState
from evenhand.sim.core.records import WIDTH
from evenhand.sim.jit import compiled, inlined
from evenhand.sim.jit.simd import Vector, as_integers, clamp, store, total

# The bias makes up for the means of all other rows, so it needs more room.
MAX_WEIGHT, MAX_BIAS = 8.0, 30.0
_SMOOTHING = 0.995
# A row that is seldom used moves at most this many times the learning rate.
_LONGEST_STEP = 4
# A smaller mean square is rounding error. Zeroing it also avoids subnormals, which are slow.
_EPSILON = 1e-12
# An input that hardly varies counts as having this variance, as a share of its mean's square.
_LEAST_VARIANCE = 0.001


@inlined
def _mean_square(vector: Vector) -> float:
    return total(vector * vector) / WIDTH


@inlined
def _step_size(train: TrainState, hyper: Hyperparameters, row: int, square: float) -> float:
    """The factor on a row's gradient, which has this mean square."""
    mean = train.mean_squares[row] if train.mean_squares[row] > 0 else square
    mean = max(_SMOOTHING * mean + (1 - _SMOOTHING) * square, square / _LONGEST_STEP**2)
    train.mean_squares[row] = mean
    return float(hyper.learning_rate * train.rate_scales[row] / math.sqrt(mean + _EPSILON))


@inlined
def _move(train: TrainState, hyper: Hyperparameters, row: int, step: Vector, most: float) -> None:
    decay = hyper.learning_rate * train.rate_scales[row] * hyper.weight_decay
    weights = clamp(load(train.weights[row]) * (1 - decay) + step, -most, most)
    store(train.weights[row], weights)
    store(train.quantised[row], as_integers(weights * WEIGHT_ONE))
    store(train.gradients[row], float_zeros())
    train.has_gradient[row], train.input_sums[row] = False, 0


@compiled
def update_weights(train: TrainState, hyper: Hyperparameters) -> None:
    """Take a step up the gradients, and clear them."""
    bias = OwnRow.BIAS.value
    shared, steps = load(train.gradients[bias]), max(1, train.input_sums[bias])
    shared_square, mean_step = _mean_square(shared), float_zeros()
    for row in range(bias + 1, len(train.weights)):
        if not train.has_gradient[row]:
            mean = _SMOOTHING * train.mean_squares[row]
            train.mean_squares[row] = mean if mean > _EPSILON else 0.0
            continue
        mean_input = train.input_sums[row] / steps
        gradient = load(train.gradients[row]) - shared * mean_input
        square = _mean_square(gradient) + _LEAST_VARIANCE * mean_input * mean_input * shared_square
        step = gradient * _step_size(train, hyper, row, square)
        # The bias makes up for steps but not for decay, or its own decay would raise every unit.
        mean_step += step * mean_input
        _move(train, hyper, row, step, MAX_WEIGHT)
    step = shared * _step_size(train, hyper, bias, shared_square)
    _move(train, hyper, bias, step - mean_step, MAX_BIAS)
