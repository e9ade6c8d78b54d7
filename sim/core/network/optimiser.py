"""From slopes to better weights: RMSProp, with one running spread for each row."""

import math

from evenhand.sim.core.network.layers import WEIGHT_ONE
from evenhand.sim.core.network.trace import Student
from evenhand.sim.core.network.vectors import as_integers, clamp, float_zeros, load, store, total
from evenhand.sim.core.records import WIDTH
from evenhand.sim.jit import Record, compiled

LARGEST_WEIGHT = 8.0
_MEMORY = 0.995
# A row that is seldom used moves at most this many times the rate.
_LONGEST_STRIDE = 4
# Below this a slope is rounding error. It also keeps clear of denormal floats, which are slow.
_LEAST_SPREAD = 1e-12


@compiled
def improve(student: Student, lesson: Record) -> None:
    """Take a step up the slopes, and clear them."""
    for row in range(len(student.weights)):
        slope = load(student.slopes[row])
        square = total(slope * slope) / WIDTH
        spread = student.spreads[row] if student.spreads[row] > 0 else square
        spread = max(_MEMORY * spread + (1 - _MEMORY) * square, square / _LONGEST_STRIDE**2)
        if square == 0:
            student.spreads[row] = spread if spread > _LEAST_SPREAD else 0.0
            continue
        student.spreads[row], rate = spread, lesson.rate * student.rates[row]
        weights = load(student.weights[row]) * (1 - rate * lesson.decay)
        weights += slope * (rate / math.sqrt(spread + _LEAST_SPREAD))
        weights = clamp(weights, -LARGEST_WEIGHT, LARGEST_WEIGHT)
        store(student.weights[row], weights)
        store(student.network[row], as_integers(weights * WEIGHT_ONE))
        store(student.slopes[row], float_zeros())
