"""Games to learn from. A bot that learns samples each move by the softmax of the logits."""

import math
from typing import Annotated, Any

import numpy as np

from evenhand.sim.core import engine
from evenhand.sim.core.dealing import begin
from evenhand.sim.core.network import layers
from evenhand.sim.core.network.features import amount_of, opposite, row_of
from evenhand.sim.core.network.gradients import add_bias_gradients, add_gradients
from evenhand.sim.core.network.optimiser import update_weights
from evenhand.sim.core.network.trajectory import (
    USUAL_ACTIONS,
    USUAL_ENTRIES,
    USUAL_STEPS,
    Hyperparameters,
    TrainState,
    Trajectory,
)
from evenhand.sim.core.outcome import win_share
from evenhand.sim.core.play import choose
from evenhand.sim.core.records import BATCH, Bot, Bots, Ints1D, Match, Rules, View
from evenhand.sim.core.restricting import restrict
from evenhand.sim.core.rng import below, fraction
from evenhand.sim.jit import Holds, Record, compiled, inlined
from evenhand.sim.jit.bits import members_of
from evenhand.sim.jit.intrinsics import halted
from evenhand.sim.jit.simd import (
    BLOCK,
    STRIP,
    copy_block,
    differing,
    load_strip,
    store,
    store_strip,
)

BOTS_A_TABLE = 2
# At one decision in this many, a waiting seat records a step too, to learn its chances off turn.
_WATCHED = 12


@inlined
def _record_entries(game: Trajectory, listed: Record, span: Record) -> None:
    span.start, span.stop = game.entry_count, game.entry_count + listed.count
    for start in range(0, listed.count, STRIP):
        store_strip(game.entries, span.start + start, load_strip(listed.entries, start))
    game.entry_count = span.stop


@inlined
def _record_change(game: Trajectory, count: int, entry: int) -> int:
    game.entries[np.uint64(count)] = entry
    return count + (amount_of(entry) != 0)


@inlined
def _record_changes(game: Trajectory, view: View, span: Record) -> None:
    """Turn the view's accumulated features into its listed ones, and record the entries that do."""
    old, new, count = view.accumulated.entries, view.seen.entries, game.entry_count
    for start in range(0, layers.longest_list(view), BLOCK):
        for offset in members_of(differing(old, new, start)):
            place = np.uint64(start + offset)
            before, after = old[place] + 0, new[place] + 0
            # If the row is unchanged, record only the difference in amount, without a branch.
            kept = (before - row_of(before)) * (row_of(before) == row_of(after))
            count = _record_change(game, count, opposite(before - kept))
            count = _record_change(game, count, after - kept)
        copy_block(old, new, start)
    span.start, span.stop, game.entry_count = game.entry_count, count, count


@compiled
def _record_step(game: Trajectory, match: Match, rules: Rules, bot: Bot, seat: int) -> None:
    view, step = match.views[seat], game.steps[game.step_count]
    layers.list_features(view, match.state, rules, bot, seat)
    _record_changes(game, view, step.changes)
    change = layers.sum_of_rows(bot, game.entries, step.changes.start, step.changes.stop)
    layers.set_accumulator(view, change + layers.load(view.accumulator))
    store(step.activations, layers.load(view.activations))
    step.seat, step.win_probability = seat, layers.win_probability(view, bot)
    step.value = layers.state_value(view, match.state, rules, bot, seat)
    step.actions.start = step.actions.stop = game.action_count
    game.step_count += 1


@inlined
def _record_actions(game: Trajectory, step: Record, match: Match, rules: Rules, bot: Bot) -> None:
    """Record each legal move's features, logit and probability."""
    view, seen, best, total = match.views[step.seat], layers.new_features(), -math.inf, 0.0
    game.action_count = step.actions.stop = step.actions.start + match.moves.count
    for index in range(step.actions.start, step.actions.stop):
        action, move = game.actions[index], match.moves.list[index - step.actions.start]
        logit = layers.move_logit(view, match.state, rules, bot, move, seen)
        action.logit = logit / layers.LOGIT_ONE
        _record_entries(game, seen, action.entries)
        best = max(best, action.logit)
    for index in range(step.actions.start, step.actions.stop):
        game.actions[index].probability = layers.exponential(game.actions[index].logit - best)
        total += game.actions[index].probability
    for index in range(step.actions.start, step.actions.stop):
        game.actions[index].probability /= total


@inlined
def _is_full(game: Trajectory) -> bool:
    return bool(
        game.step_count > USUAL_STEPS
        or game.action_count > USUAL_ACTIONS
        or game.entry_count > USUAL_ENTRIES
    )


@inlined
def _sample_move(game: Trajectory, match: Match, rules: Rules, bots: Bots) -> int:
    seat = match.state.seat + 0
    bot, stream = bots[match.bot_at[seat]], match.streams[seat]
    if bot.is_restricted:
        restrict(match.state, rules, bot, match.moves)
    if below(stream, _WATCHED) == 0:
        watcher = (seat + 1 + below(stream, rules.players - 1)) % rules.players
        if bots[match.bot_at[watcher]].learns:
            _record_step(game, match, rules, bots[match.bot_at[watcher]], watcher)
    _record_step(game, match, rules, bot, seat)
    step, luck = game.steps[game.step_count - 1], fraction(stream)
    _record_actions(game, step, match, rules, bot)
    step.chosen = step.actions.start
    while step.chosen < step.actions.stop - 1 and luck >= game.actions[step.chosen].probability:
        luck -= game.actions[step.chosen].probability
        step.chosen += 1
    return int(match.moves.list[step.chosen - step.actions.start])


@inlined
def _play(game: Trajectory, match: Match, rules: Rules, bots: Bots) -> None:
    """Play on until the game is over or the trajectory is full."""
    state, moves = match.state, match.moves
    game.step_count = game.action_count = game.entry_count = 0
    for seat in range(rules.players):
        if bots[match.bot_at[seat]].network:
            layers.reset_view(match.views[seat], bots[match.bot_at[seat]])
    while not (state.over or _is_full(game)):
        engine.list_moves(state, rules, moves)
        if moves.count == 1:
            move = moves.list[0]
        elif bots[match.bot_at[state.seat]].learns:
            move = _sample_move(game, match, rules, bots)
        else:
            move = choose(match, rules, bots[match.bot_at[state.seat]])
        engine.apply_move(state, rules, move)


@inlined
def _set_reward(backward: Record, match: Match, rules: Rules, bot: Bot, seat: int) -> None:
    """What the seat's steps led to: its result, or in an unfinished game the network's estimate."""
    state, view = match.state, match.views[seat]
    if state.over:
        backward.win_share = win_share(state, rules, seat)
        backward.target = layers.final_reward(state, rules, bot, seat)
    else:
        layers.forward(view, state, rules, bot, seat)
        backward.win_share = layers.win_probability(view, bot)
        backward.target = layers.state_value(view, state, rules, bot, seat)
    store(backward.gradient, layers.float_zeros())
    backward.steps = 0


@inlined
def _learn(
    game: Trajectory,
    match: Match,
    rules: Rules,
    bots: Bots,
    hyper: Hyperparameters,
    train: TrainState,
) -> None:
    for seat in range(rules.players):
        if bots[match.bot_at[seat]].learns:
            _set_reward(game.backward[seat], match, rules, bots[match.bot_at[seat]], seat)
    add_gradients(game, hyper, bots[0], train)
    for seat in range(rules.players):
        if bots[match.bot_at[seat]].learns:
            add_bias_gradients(game.backward[seat], bots[match.bot_at[seat]], train)


@compiled
def self_play_batch(
    match: Match,
    rulebooks: Annotated[Any, Holds("rules", axes=1)],
    bots: Bots,
    batches: Annotated[Any, Holds(BATCH, axes=1)],
    table_of_game: Ints1D,
    hyper: Hyperparameters,
    game: Trajectory,
    train: TrainState,
) -> None:
    """Play each game at its table, and update the weights every few games.

    A table is a rulebook, a batch and two bots, of which at least the first learns. At a learning
    rate of 0, the last gradients stay in `train`.
    """
    steps = 0
    for number in range(batches[0].first, batches[0].first + batches[0].count):
        table = table_of_game[number % len(table_of_game)]
        rules, seated = rulebooks[table], bots[BOTS_A_TABLE * table :]
        begin(match, rules, batches[table], number)
        while not match.state.over:
            if halted(match):
                return
            _play(game, match, rules, seated)
            _learn(game, match, rules, seated, hyper, train)
            steps += game.step_count
            if steps >= hyper.steps_per_update:
                update_weights(train, hyper)
                steps = 0
    if hyper.learning_rate and steps:
        update_weights(train, hyper)
