"""Games of practice. The first bot learns: it draws each move by the softmax of the logits."""

import math
from typing import Any

import numpy as np

from evenhand.sim.core import engine
from evenhand.sim.core.dealing import begin
from evenhand.sim.core.network.features import amount_of, opposite, row_of
from evenhand.sim.core.network.gradients import add_slopes
from evenhand.sim.core.network.layers import (
    LOGIT_ONE,
    add_up,
    chance_of,
    exponential,
    forget,
    lead_reward,
    logit_of,
    longest_in,
    new_features,
    notice,
    units_of,
    value_of,
)
from evenhand.sim.core.network.optimiser import improve
from evenhand.sim.core.network.trace import MAX_ENTRIES, MAX_MOVES, MAX_OPTIONS, MAX_STEPS, Student
from evenhand.sim.core.network.vectors import BLOCK, differing, float_zeros, store
from evenhand.sim.core.outcome import win_share
from evenhand.sim.core.play import choose
from evenhand.sim.core.records import MAX_FEATURES, Bot, Bots, Match, Rules, View
from evenhand.sim.core.rng import below, fraction
from evenhand.sim.jit import Record, compiled, halted, inlined
from evenhand.sim.jit.bits import lowest, without_lowest

LEARNER = 0
# At one decision in so many, another seat looks too, and so learns its chances between turns.
_WATCHED = 12
# Room for a watcher's step and the mover's.
_STEPS_ROOM, _ENTRIES_ROOM = 2, (2 * 2 + MAX_MOVES) * MAX_FEATURES


@inlined
def _keep_entries(trace: Record, listed: Record, stretch: Record) -> None:
    stretch.start, stretch.stop = trace.entry_count, trace.entry_count + listed.count
    for index in range(listed.count):
        trace.entries[stretch.start + index] = listed.entries[index]
    trace.entry_count = stretch.stop


@inlined
def _add_change(trace: Record, entry: int) -> None:
    trace.entries[np.uint64(trace.entry_count)] = entry
    trace.entry_count += amount_of(entry) != 0


@inlined
def _keep_changes(trace: Record, view: View, stretch: Record) -> None:
    """The entries that turn the view's sums into those of what it has noticed."""
    old, new, stretch.start = view.added.entries, view.seen.entries, trace.entry_count
    for start in range(0, longest_in(view), BLOCK):
        places = differing(old, new, start)
        while places:
            place, places = np.uint64(start + lowest(places)), without_lowest(places)
            before, after = old[place] + 0, new[place] + 0
            # The same row needs only the difference. An `if` would often be guessed wrongly.
            kept = (before - row_of(before)) * (row_of(before) == row_of(after))
            _add_change(trace, opposite(before - kept))
            _add_change(trace, after - kept)
    stretch.stop = trace.entry_count


@compiled
def _add_step(trace: Record, match: Match, rules: Rules, bot: Bot, seat: int) -> None:
    view, step = match.views[seat], trace.steps[trace.step_count]
    notice(view, match.state, rules, bot, seat)
    _keep_changes(trace, view, step.changes)
    add_up(view, bot)
    store(step.units, units_of(view))
    step.seat, step.chance = seat, chance_of(view, bot)
    step.value = value_of(view, match.state, rules, bot, seat)
    step.options.start = step.options.stop = trace.option_count
    trace.step_count += 1


@inlined
def _add_options(trace: Record, step: Record, match: Match, rules: Rules, bot: Bot) -> None:
    view, seen, best, odds = match.views[step.seat], new_features(), -math.inf, 0.0
    trace.option_count = step.options.stop = step.options.start + min(match.moves.count, MAX_MOVES)
    for index in range(step.options.start, step.options.stop):
        option, move = trace.options[index], match.moves.list[index - step.options.start]
        option.logit = logit_of(view, match.state, rules, bot, move, seen) / LOGIT_ONE
        _keep_entries(trace, seen, option.entries)
        best = max(best, option.logit)
    for index in range(step.options.start, step.options.stop):
        trace.options[index].probability = exponential(trace.options[index].logit - best)
        odds += trace.options[index].probability
    for index in range(step.options.start, step.options.stop):
        trace.options[index].probability /= odds


@inlined
def _has_room(trace: Record) -> bool:
    return bool(
        trace.step_count + _STEPS_ROOM <= MAX_STEPS
        and trace.option_count + MAX_MOVES <= MAX_OPTIONS
        and trace.entry_count + _ENTRIES_ROOM <= MAX_ENTRIES
    )


@inlined
def _learners_move(trace: Record, match: Match, rules: Rules, bot: Bot) -> int:
    seat = match.state.seat + 0
    stream = match.streams[seat]
    if not _has_room(trace):
        return int(match.moves.list[below(stream, match.moves.count)])
    if below(stream, _WATCHED) == 0:
        watcher = (seat + 1 + below(stream, rules.players - 1)) % rules.players
        if match.bot_at[watcher] == LEARNER:
            _add_step(trace, match, rules, bot, watcher)
    _add_step(trace, match, rules, bot, seat)
    step, luck = trace.steps[trace.step_count - 1], fraction(stream)
    _add_options(trace, step, match, rules, bot)
    step.chosen = step.options.start
    while step.chosen < step.options.stop - 1 and luck >= trace.options[step.chosen].probability:
        luck -= trace.options[step.chosen].probability
        step.chosen += 1
    return int(match.moves.list[step.chosen - step.options.start])


@inlined
def _play(trace: Record, match: Match, rules: Rules, learner: Bot, rival: Bot) -> None:
    state, moves = match.state, match.moves
    trace.step_count = trace.option_count = trace.entry_count = 0
    for seat in range(rules.players):
        forget(match.views[seat], learner)
    while not state.over:
        engine.list_moves(state, rules, moves)
        if moves.count == 1:
            move = moves.list[0]
        elif match.bot_at[state.seat] == LEARNER:
            move = _learners_move(trace, match, rules, learner)
        else:
            move = choose(match, rules, rival)
        engine.apply_move(state, rules, move)
    for seat in range(rules.players):
        hindsight = trace.hindsight[seat]
        hindsight.win_share = win_share(state, rules, seat)
        hindsight.target = hindsight.win_share + lead_reward(state, rules, learner, seat)
        store(hindsight.slope, float_zeros())


@compiled
def practise(
    match: Match,
    rulebooks: Any,
    bots: Bots,
    batches: Any,
    lesson: Record,
    trace: Record,
    student: Student,
) -> None:
    """Play games at each table in turn, and improve the student every few games.

    A table is a rulebook and a batch, with two bots: the learner, and the rival if there is one.
    Slopes that are left at the end stay in the student.
    """
    steps = 0
    for game in range(batches[0].first, batches[0].first + batches[0].count):
        if halted(match):
            break
        table = game % len(rulebooks)
        rules = rulebooks[table]
        begin(match, rules, batches[table], game)
        _play(trace, match, rules, bots[2 * table], bots[2 * table + 1])
        add_slopes(trace, rules.players, lesson, bots[2 * table], student.slopes)
        steps += trace.step_count
        if steps >= lesson.steps_an_update:
            improve(student, lesson)
            steps = 0
