"""From features to judgements, in integers, so that every processor plays the same games.

The rows of a seat's features add up to its *sums*, which are clamped into *units*. A move's logit
is the units times the sum of that move's own rows. The value and the chance to win each have a row.
"""

from typing import Any

import numpy as np

from evenhand.sim.core import engine
from evenhand.sim.core.network.features import OwnRow, amount_of, opposite, row_of
from evenhand.sim.core.network.vectors import (
    BLOCK,
    Row,
    clamp,
    copy_block,
    differing,
    dot,
    integer_zeros,
    load,
    store,
)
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
from evenhand.sim.jit import INT, compiled, inlined, local, record, table_at
from evenhand.sim.jit.bits import lowest, size_of, without_lowest

# What 1 is in a weight or a sum, and in a unit.
WEIGHT_ONE, UNIT_SHIFT = 1024, 2
UNIT_ONE = WEIGHT_ONE >> UNIT_SHIFT
LARGEST_SUM = 8 * WEIGHT_ONE - 1
LARGEST_UNIT = LARGEST_SUM >> UNIT_SHIFT
LOGIT_ONE = WEIGHT_ONE * UNIT_ONE
# Values are small, so their row is scaled up to keep its precision.
VALUE_ONE = 8 * LOGIT_ONE

new_features = local(FEATURES)
_new_places = local(record(by_block=(INT, MAX_FEATURES // BLOCK)))
_table_at = table_at(np.int16, WIDTH)

_SQUARINGS = 6
_LEAST_EXPONENT = -24.0


@inlined
def weights_in(bot: Bot, row: int) -> Row:
    return load(_table_at(bot.network, bot.network_rows)[row])


@inlined
def _weighed(bot: Bot, entry: int) -> Row:
    return weights_in(bot, row_of(entry)) * amount_of(entry)


@inlined
def sum_of_rows(bot: Bot, entries: Any, start: int, stop: int) -> Row:
    sums = integer_zeros()
    for index in range(start, stop):
        sums += _weighed(bot, entries[np.uint64(index)] + 0)
    return sums


@inlined
def forget(view: View, bot: Bot) -> None:
    """Make it the view of no features."""
    for index in range(view.added.count):
        view.added.entries[index] = view.seen.entries[index] = 0
    view.network, view.added.count, view.seen.has_memo = bot.network, 0, False
    store(view.sums, weights_in(bot, OwnRow.BIAS.value))


@compiled
def notice(view: View, state: State, rules: Rules, bot: Bot, seat: int) -> None:
    """List what the seat sees now. In both of a view's lists, all entries past the last are 0."""
    if view.network != bot.network:
        forget(view, bot)
    seen = view.seen
    seen.count = 0
    engine.observe(state, rules, seat, seen)
    for index in range(seen.count, max(seen.count, view.added.count) + 1):
        seen.entries[index] = 0


@inlined
def longest_in(view: View) -> int:
    return int(max(view.added.count, view.seen.count)) + 0


@inlined
def _updated_sums(view: View, bot: Bot, changed: Any) -> Row:
    sums = load(view.sums)
    for start in range(0, longest_in(view), BLOCK):
        places = changed[start // BLOCK]
        while places:
            place, places = np.uint64(start + lowest(places)), without_lowest(places)
            sums += _weighed(bot, opposite(view.added.entries[place] + 0))
            sums += _weighed(bot, view.seen.entries[place] + 0)
            view.added.entries[place] = view.seen.entries[place]
    return sums


@inlined
def _fresh_sums(view: View, bot: Bot) -> Row:
    for start in range(0, longest_in(view), BLOCK):
        copy_block(view.added.entries, view.seen.entries, start)
    rows = sum_of_rows(bot, view.seen.entries, 0, view.seen.count + 0)
    return rows + weights_in(bot, OwnRow.BIAS.value)


@compiled
def add_up(view: View, bot: Bot) -> None:
    """Bring the sums up to what was noticed, by its changes or afresh: whichever is fewer rows."""
    changed, count = _new_places().by_block, 0
    for start in range(0, longest_in(view), BLOCK):
        changed[start // BLOCK] = places = differing(view.added.entries, view.seen.entries, start)
        count += size_of(places)
    is_few = 2 * count < view.seen.count
    sums = _updated_sums(view, bot, changed) if is_few else _fresh_sums(view, bot)
    store(view.sums, sums)
    store(view.units, clamp(sums, 0, LARGEST_SUM) >> UNIT_SHIFT)
    view.added.count = view.seen.count


@inlined
def look(view: View, state: State, rules: Rules, bot: Bot, seat: int) -> None:
    """Bring a view up to what the seat sees now. Any earlier view will do as a start."""
    notice(view, state, rules, bot, seat)
    add_up(view, bot)


@inlined
def units_of(view: View) -> Row:
    return load(view.units)


@compiled
def logit_of(view: View, state: State, rules: Rules, bot: Bot, move: int, seen: Features) -> int:
    """In `LOGIT_ONE`s, from the mover's view. It leaves the move's features in `seen`."""
    seen.count = 0
    engine.observe_move(state, rules, move, seen)
    if not seen.count:  # left to the loop, this case would cost `dot` its quick instruction
        return 0
    rows = sum_of_rows(bot, seen.entries, 0, seen.count + 0)
    return dot(units_of(view), rows)


@inlined
def exponential(power: float) -> float:
    """For a power that is not positive. Plain arithmetic, since C libraries round differently."""
    x = max(power, _LEAST_EXPONENT) * (1 / (1 << _SQUARINGS))
    result = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24))))
    for _ in range(_SQUARINGS):
        result *= result
    return result


@inlined
def chance_of(view: View, bot: Bot) -> float:
    """The seat's chance to win, as it sees the game."""
    logit = dot(units_of(view), weights_in(bot, OwnRow.CHANCE.value)) / LOGIT_ONE
    odds = exponential(-abs(logit))
    return (odds if logit < 0 else 1.0) / (1 + odds)


@compiled
def lead_reward(state: State, rules: Rules, bot: Bot, seat: int) -> float:
    """A game's reward is its win share, plus this for the lead over the average rival."""
    lead = 0
    for other in range(rules.players):
        lead += engine.score(state, rules, other) * (rules.players - 1 if other == seat else -1)
    reward: float = bot.reward_per_vp * lead / (rules.players - 1)
    return reward


@inlined
def value_of(view: View, state: State, rules: Rules, bot: Bot, seat: int) -> float:
    """The reward to expect: that of the present lead, and what the network adds."""
    added = dot(units_of(view), weights_in(bot, OwnRow.VALUE.value)) / VALUE_ONE
    return lead_reward(state, rules, bot, seat) + added
