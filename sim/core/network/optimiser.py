"""RMSProp with weight decay, keeping one running mean square for each row of weights."""

import math

from evenhand.sim.core.network.layers import WEIGHT_ONE, float_zeros, load
from evenhand.sim.core.network.trajectory import Hyperparameters, TrainState
from evenhand.sim.core.records import WIDTH
from evenhand.sim.jit import compiled
from evenhand.sim.jit.simd import as_integers, clamp, store, total

MAX_WEIGHT = 8.0
_SMOOTHING = 0.995
# A row that is seldom used moves at most this many times the learning rate.
_LONGEST_STEP = 4
# A smaller mean square is rounding error. Zeroing it also avoids subnormals, which are slow.
_EPSILON = 1e-12


@compiled
def update_weights(train: TrainState, hyper: Hyperparameters) -> None:
    """Take a step up the gradients, and clear them."""
    for row in range(len(train.weights)):
        gradient = load(train.gradients[row])
        square = total(gradient * gradient) / WIDTH
        mean = train.mean_squares[row] if train.mean_squares[row] > 0 else square
        mean = max(_SMOOTHING * mean + (1 - _SMOOTHING) * square, square / _LONGEST_STEP**2)
        if square == 0:
            train.mean_squares[row] = mean if mean > _EPSILON else 0.0
            continue
        train.mean_squares[row], rate = mean, hyper.learning_rate * train.rate_scales[row]
        weights = load(train.weights[row]) * (1 - rate * hyper.weight_decay)
        weights += gradient * (rate / math.sqrt(mean + _EPSILON))
        weights = clamp(weights, -MAX_WEIGHT, MAX_WEIGHT)
        store(train.weights[row], weights)
        store(train.quantised[row], as_integers(weights * WEIGHT_ONE))
        store(train.gradients[row], float_zeros())
