"""The forward pass, in integers, so that every processor plays the same games.

The weight rows of a seat's features add up to its *accumulator*, which a clipped ReLU turns into
*activations*. A move's logit is the activations times the sum of that move's own rows. The value
and the probability of winning each have one row.
"""

from typing import Any

import numpy as np

from evenhand.sim.core import engine
from evenhand.sim.core.network.features import OwnRow, amount_of, opposite, row_of
from evenhand.sim.core.outcome import win_share
from evenhand.sim.core.records import (
    FEATURES,
    MAX_FEATURES,
    WIDTH,
    Bot,
    Features,
    Rules,
    State,
    View,
)
from evenhand.sim.jit import INT, compiled, inlined, local, record, simd
from evenhand.sim.jit.bits import members_of, size_of
from evenhand.sim.jit.records import table_at
from evenhand.sim.jit.simd import BLOCK, Vector, clamp, copy_block, differing, dot, store

# Fixed-point scales: the integer for 1.0 in a weight or the accumulator, an activation and a logit.
WEIGHT_ONE, ACTIVATION_SHIFT = 1024, 2
ACTIVATION_ONE = WEIGHT_ONE >> ACTIVATION_SHIFT
LOGIT_ONE = WEIGHT_ONE * ACTIVATION_ONE
# Values are small, so their row is scaled up to keep its precision.
VALUE_ONE = 8 * LOGIT_ONE
_CLIP = 8 * WEIGHT_ONE - 1
MAX_ACTIVATION = _CLIP >> ACTIVATION_SHIFT

load = simd.loader(WIDTH)
integer_zeros, float_zeros = simd.zeros(np.int16, WIDTH), simd.zeros(np.float32, WIDTH)
new_features = local(FEATURES)
_new_places = local(record(by_block=(INT, MAX_FEATURES // BLOCK)))
_table_at = table_at(np.int16, WIDTH)

_SQUARINGS = 6
_LEAST_EXPONENT = -24.0


@inlined
def weight_row(bot: Bot, row: int) -> Vector:
    return load(_table_at(bot.network, bot.network_rows)[row])


@inlined
def _scaled_row(bot: Bot, entry: int) -> Vector:
    return weight_row(bot, row_of(entry)) * amount_of(entry)


@inlined
def sum_of_rows(bot: Bot, entries: Any, start: int, stop: int) -> Vector:
    sums = integer_zeros()
    for index in range(start, stop):
        sums += _scaled_row(bot, entries[np.uint64(index)] + 0)
    return sums


@compiled
def reset_view(view: View, bot: Bot) -> None:
    """Empty a view, so that its accumulator holds only the bias and what the bot is told."""
    for index in range(view.accumulated.count):
        view.accumulated.entries[index] = view.seen.entries[index] = 0
    view.network, view.banned = bot.network, bot.banned
    view.accumulated.count, view.seen.has_cache = 0, False
    told = sum_of_rows(bot, bot.told.entries, 0, bot.told.count)
    store(view.bias, weight_row(bot, OwnRow.BIAS.value) + told)
    store(view.accumulator, load(view.bias))


@compiled
def list_features(view: View, state: State, rules: Rules, bot: Bot, seat: int) -> None:
    """List what the seat sees now. Both of a view's lists are kept padded with zeros."""
    if view.network != bot.network or view.banned != bot.banned:
        reset_view(view, bot)
    seen = view.seen
    seen.count = 0
    engine.observe(state, rules, seat, seen)
    for index in range(seen.count, max(seen.count, view.accumulated.count) + 1):
        seen.entries[index] = 0


@inlined
def longest_list(view: View) -> int:
    return int(max(view.accumulated.count, view.seen.count)) + 0


@inlined
def _update_incrementally(view: View, bot: Bot, changed: Any) -> Vector:
    sums = load(view.accumulator)
    for start in range(0, longest_list(view), BLOCK):
        for offset in members_of(changed[start // BLOCK]):
            place = np.uint64(start + offset)
            sums += _scaled_row(bot, opposite(view.accumulated.entries[place] + 0))
            sums += _scaled_row(bot, view.seen.entries[place] + 0)
            view.accumulated.entries[place] = view.seen.entries[place]
    return sums


@inlined
def _refresh(view: View, bot: Bot) -> Vector:
    for start in range(0, longest_list(view), BLOCK):
        copy_block(view.accumulated.entries, view.seen.entries, start)
    rows = sum_of_rows(bot, view.seen.entries, 0, view.seen.count + 0)
    return rows + load(view.bias)


@inlined
def set_accumulator(view: View, sums: Vector) -> None:
    """Finish an update, once the accumulated entries are the listed ones."""
    store(view.accumulator, sums)
    store(view.activations, clamp(sums, 0, _CLIP) >> ACTIVATION_SHIFT)
    view.accumulated.count = view.seen.count


@compiled
def update_accumulator(view: View, bot: Bot) -> None:
    """Update the accumulator and activations, incrementally unless a full sum adds fewer rows."""
    changed, count = _new_places().by_block, 0
    for start in range(0, longest_list(view), BLOCK):
        places = differing(view.accumulated.entries, view.seen.entries, start)
        changed[start // BLOCK] = places
        count += size_of(places)
    is_few = 2 * count < view.seen.count
    sums = _update_incrementally(view, bot, changed) if is_few else _refresh(view, bot)
    set_accumulator(view, sums)


@inlined
def forward(view: View, state: State, rules: Rules, bot: Bot, seat: int) -> None:
    """Work out the activations for what the seat sees now. `view` may hold any earlier position."""
    list_features(view, state, rules, bot, seat)
    update_accumulator(view, bot)


@compiled
def move_logit(view: View, state: State, rules: Rules, bot: Bot, move: int, seen: Features) -> int:
    """A move's logit, times `LOGIT_ONE`. The move's features are left in `seen`."""
    seen.count = 0
    engine.observe_move(state, rules, move, seen)
    if not seen.count:  # without this early return, `dot` compiles to a slower instruction
        return 0
    rows = sum_of_rows(bot, seen.entries, 0, seen.count + 0)
    return dot(load(view.activations), rows)


@inlined
def exponential(power: float) -> float:
    """exp(power) for power <= 0, in plain arithmetic, since C libraries round differently."""
    x = max(power, _LEAST_EXPONENT) * (1 / (1 << _SQUARINGS))
    result = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24))))
    for _ in range(_SQUARINGS):
        result *= result
    return result


@inlined
def win_probability(view: View, bot: Bot) -> float:
    """The seat's chance to win, as it sees the game."""
    logit = dot(load(view.activations), weight_row(bot, OwnRow.CHANCE.value)) / LOGIT_ONE
    odds = exponential(-abs(logit))
    return (odds if logit < 0 else 1.0) / (1 + odds)


@compiled
def lead_reward(state: State, rules: Rules, bot: Bot, seat: int) -> float:
    """The reward for a lead over the average rival."""
    lead = 0
    for other in range(rules.players):
        lead += engine.score(state, rules, other) * (rules.players - 1 if other == seat else -1)
    reward: float = bot.reward_per_vp * lead / (rules.players - 1)
    return reward


@inlined
def final_reward(state: State, rules: Rules, bot: Bot, seat: int) -> float:
    won: float = bot.reward_per_win * win_share(state, rules, seat)
    return won + lead_reward(state, rules, bot, seat)


@inlined
def state_value(view: View, state: State, rules: Rules, bot: Bot, seat: int) -> float:
    """The seat's expected reward: the reward for its present lead, plus the network's estimate."""
    added = dot(load(view.activations), weight_row(bot, OwnRow.VALUE.value)) / VALUE_ONE
    return lead_reward(state, rules, bot, seat) + added
