"""From a game's trace to the slope of each weight: actor-critic with TD(lambda) targets.

Each seat's own steps are one chain. The slopes are those of this sum over steps, to be climbed:

    advantage * log(probability of the move made) + lesson.entropy * entropy
    + lesson.revival * mean(log(probability of each move))
    - lesson.value * (target - value)**2 / 2 + lesson.chance * log(likelihood of the result)

The advantage is the target less the value, and both count as constants in the first term.
"""

from typing import Any

from evenhand.sim.core.network.features import OwnRow, amount_of, row_of
from evenhand.sim.core.network.layers import (
    LARGEST_UNIT,
    LOGIT_ONE,
    UNIT_ONE,
    VALUE_ONE,
    WEIGHT_ONE,
    sum_of_rows,
    weights_in,
)
from evenhand.sim.core.network.vectors import Row, as_floats, keep_between, load, store
from evenhand.sim.core.records import Bot
from evenhand.sim.jit import Record, compiled, inlined

# Most moves are soon settled, and then add too little to be worth the time.
NEGLIGIBLE = 0.002


@inlined
def _add_to_rows(slopes: Any, entries: Any, stretch: Record, slope: Row) -> None:
    for index in range(stretch.start, stretch.stop):
        entry = entries[index] + 0
        row = slopes[row_of(entry)]
        store(row, load(row) + slope * amount_of(entry))


@inlined
def _through_row(slopes: Any, bot: Bot, row: int, units: Row, push: float) -> Row:
    """Push up the units times one row. Returns the units' slope, in `WEIGHT_ONE`s."""
    store(slopes[row], load(slopes[row]) + units * push)
    return as_floats(weights_in(bot, row)) * push


@inlined
def _mean_logit(trace: Record, step: Record) -> float:
    mean = 0.0
    for index in range(step.options.start, step.options.stop):
        mean += trace.options[index].probability * trace.options[index].logit
    return mean


@inlined
def _learn_from_step(trace: Record, step: Record, lesson: Record, bot: Bot, slopes: Any) -> None:
    hindsight, units = trace.hindsight[step.seat], as_floats(load(step.units)) * (1 / UNIT_ONE)
    advantage, mean_logit = hindsight.target - step.value, _mean_logit(trace, step)
    value_push = lesson.value * advantage * (LOGIT_ONE / VALUE_ONE)
    chance_push = lesson.chance * (hindsight.win_share - step.chance)
    slope = _through_row(slopes, bot, OwnRow.VALUE.value, units, value_push)
    slope += _through_row(slopes, bot, OwnRow.CHANCE.value, units, chance_push)
    even = 1 / max(1, step.options.stop - step.options.start)
    for index in range(step.options.start, step.options.stop):
        option = trace.options[index]
        surprise = (index == step.chosen) - option.probability
        if abs(surprise) > NEGLIGIBLE or lesson.revival:
            push = advantage * surprise + lesson.revival * (even - option.probability)
            push += lesson.entropy * option.probability * (mean_logit - option.logit)
            _add_to_rows(slopes, trace.entries, option.entries, units * push)
            own = sum_of_rows(bot, trace.entries, option.entries.start, option.entries.stop)
            slope += as_floats(own) * push
    # A change to the sums lasts, so it answers for this step and all of the seat's later ones.
    slope = keep_between(load(step.units), 0, LARGEST_UNIT, slope * (1 / WEIGHT_ONE))
    slope += load(hindsight.slope)
    store(hindsight.slope, slope)
    _add_to_rows(slopes, trace.entries, step.changes, slope)
    hindsight.target = step.value + lesson.foresight * advantage


@compiled
def add_slopes(trace: Record, players: int, lesson: Record, bot: Bot, slopes: Any) -> None:
    """Each seat's hindsight must hold its reward as the target, its win share, and no slope."""
    for index in range(trace.step_count - 1, -1, -1):
        _learn_from_step(trace, trace.steps[index], lesson, bot, slopes)
    bias = slopes[OwnRow.BIAS.value]
    for seat in range(players):
        store(bias, load(bias) + load(trace.hindsight[seat].slope))
