"""From features to judgements, in integers, so that every processor plays the same games.

The rows of a seat's features add up to its *sums*, which are clamped into *units*. A move's logit
is the units times the sum of that move's own rows. The value and the chance to win each have a row.
"""

from typing import Any

import numpy as np

from evenhand.sim.core import engine
from evenhand.sim.core.bits import lowest, without_lowest
from evenhand.sim.core.jit import INDEX, Record, compiled, inlined, local, record, table_at
from evenhand.sim.core.network.features import OwnRow, amount_of, opposite, row_of
from evenhand.sim.core.network.vectors import (
    BLOCK,
    Row,
    clamp,
    differing,
    dot,
    integer_zeros,
    load,
    store,
)
from evenhand.sim.core.records import FEATURES, MAX_FEATURES, WIDTH

# What 1 is in a weight or a sum, and in a unit.
WEIGHT_ONE, UNIT_SHIFT = 1024, 2
UNIT_ONE = WEIGHT_ONE >> UNIT_SHIFT
LARGEST_SUM = 8 * WEIGHT_ONE - 1
LARGEST_UNIT = LARGEST_SUM >> UNIT_SHIFT
LOGIT_ONE = WEIGHT_ONE * UNIT_ONE
# Values are small, so their row is scaled up to keep its precision.
VALUE_ONE = 8 * LOGIT_ONE

# The entries that turn one view's sums into the next's.
CHANGES = record(count=INDEX, entries=(np.int32, 2 * MAX_FEATURES))

new_features, new_changes = local(FEATURES), local(CHANGES)
_table_at = table_at(np.int16, WIDTH)

_SQUARINGS = 6
_LEAST_EXPONENT = -24.0


@inlined
def weights_in(bot: Record, row: int) -> Row:
    return load(_table_at(bot.network, bot.network_rows)[row])


@inlined
def sum_of_rows(bot: Record, entries: Any, start: int, stop: int) -> Row:
    sums = integer_zeros()
    for index in range(start, stop):
        entry = entries[np.uint64(index)] + 0
        sums += weights_in(bot, row_of(entry)) * amount_of(entry)
    return sums


@inlined
def forget(view: Record, bot: Record) -> None:
    """Make it the view of no features."""
    view.network, view.seen.count = bot.network, 0
    store(view.sums, weights_in(bot, OwnRow.BIAS.value))


@inlined
def _add_change(changes: Record, entry: int) -> None:
    changes.entries[changes.count] = entry
    changes.count += amount_of(entry) != 0


@inlined
def _list_changes(old: Record, new: Record, changes: Record) -> None:
    longest = max(old.count, new.count) + 0
    for index in range(old.count, longest):
        old.entries[index] = 0
    for index in range(new.count, longest):
        new.entries[index] = 0
    changes.count = 0
    for start in range(0, longest, BLOCK):
        places = differing(old.entries, new.entries, start)
        places &= (1 << min(BLOCK, longest - start)) - 1
        while places:
            place = np.uint64(start + lowest(places))
            before, after = old.entries[place] + 0, new.entries[place] + 0
            # The same row needs only the difference. An `if` would often be guessed wrongly.
            kept = (before - row_of(before)) * (row_of(before) == row_of(after))
            _add_change(changes, opposite(before - kept))
            _add_change(changes, after - kept)
            old.entries[place] = new.entries[place]
            places = without_lowest(places)
    old.count = new.count


@compiled
def look(
    view: Record, state: Record, rules: Record, bot: Record, seat: int, changes: Record
) -> None:
    """Bring a view up to what the seat sees now. Any earlier view will do as a start."""
    if view.network != bot.network:
        forget(view, bot)
    seen = new_features()
    seen.count = 0
    engine.observe(state, rules, seat, seen)
    _list_changes(view.seen, seen, changes)
    added = sum_of_rows(bot, changes.entries, 0, changes.count + 0)
    store(view.sums, load(view.sums) + added)


@inlined
def units_of(view: Record) -> Row:
    return clamp(load(view.sums), 0, LARGEST_SUM) >> UNIT_SHIFT


@compiled
def logit_of(
    view: Record, state: Record, rules: Record, bot: Record, move: int, seen: Record
) -> int:
    """In `LOGIT_ONE`s, from the mover's view. It leaves the move's features in `seen`."""
    seen.count = 0
    engine.observe_move(state, rules, move, seen)
    return dot(units_of(view), sum_of_rows(bot, seen.entries, 0, seen.count + 0))


@inlined
def exponential(power: float) -> float:
    """For a power that is not positive. Plain arithmetic, since C libraries round differently."""
    x = max(power, _LEAST_EXPONENT) * (1 / (1 << _SQUARINGS))
    result = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24))))
    for _ in range(_SQUARINGS):
        result *= result
    return result


@inlined
def chance_of(view: Record, bot: Record) -> float:
    """The seat's chance to win, as it sees the game."""
    logit = dot(units_of(view), weights_in(bot, OwnRow.CHANCE.value)) / LOGIT_ONE
    odds = exponential(-abs(logit))
    return (odds if logit < 0 else 1.0) / (1 + odds)


@compiled
def lead_reward(state: Record, rules: Record, bot: Record, seat: int) -> float:
    """A game's reward is its win share, plus this for the lead over the average rival."""
    lead = 0
    for other in range(rules.players):
        lead += engine.score(state, rules, other) * (rules.players - 1 if other == seat else -1)
    reward: float = bot.reward_per_vp * lead / (rules.players - 1)
    return reward


@inlined
def value_of(view: Record, state: Record, rules: Record, bot: Record, seat: int) -> float:
    """The reward to expect: that of the present lead, and what the network adds."""
    added = dot(units_of(view), weights_in(bot, OwnRow.VALUE.value)) / VALUE_ONE
    return lead_reward(state, rules, bot, seat) + added
