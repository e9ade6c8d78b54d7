"""A learned bot's move: the one with the highest logit, one drawn by the logits, or a search's.

Search takes the network's best moves as candidates. It plays each on for a few rounds in
redrawn worlds, with the network in every seat, and lets the network's value judge the rest.
"""

import math

from evenhand.sim.core import engine
from evenhand.sim.core.network.layers import (
    LOGIT_ONE,
    exponential,
    final_reward,
    forward,
    move_logit,
    new_features,
    state_value,
)
from evenhand.sim.core.records import Bot, Match, Rules, State
from evenhand.sim.core.restricting import restrict
from evenhand.sim.core.rng import fraction, next_key
from evenhand.sim.core.search import drop_laggards, imagine
from evenhand.sim.jit import compiled, inlined
from evenhand.sim.jit.intrinsics import halted

SHORTLIST_SIZE = 4
# A move whose logit is further than this behind the best move's is not tried.
WIDEST_LOGIT_GAP = 9.0
# A candidate's summed reward starts this far behind for each unit of its logit gap.
HANDICAP = 0.25
# A candidate is dropped once it trails by this times sqrt(budget). The gap then narrows to 0.
GAP_PER_ROOT = 0.25


@compiled
def greedy_move(match: Match, state: State, rules: Rules, bot: Bot) -> int:
    view, moves, seen = match.views[state.seat], match.moves, new_features()
    forward(view, state, rules, bot, state.seat + 0)
    best, best_logit = 0, -(1 << 62)
    for index in range(moves.count):
        move = moves.list[index]
        logit = move_logit(view, state, rules, bot, move, seen)
        best = move if logit > best_logit else best
        best_logit = max(logit, best_logit)
    return best


@inlined
def _mixed_move(match: Match, rules: Rules, bot: Bot) -> int:
    """Draw a move by the softmax of the logits, in one pass: weighted reservoir sampling."""
    state, moves, seen = match.state, match.moves, new_features()
    view, stream = match.views[state.seat], match.streams[state.seat]
    forward(view, state, rules, bot, state.seat + 0)
    chosen, best_logit, total = 0, -math.inf, 0.0
    for index in range(moves.count):
        logit = move_logit(view, state, rules, bot, moves.list[index], seen) / LOGIT_ONE
        if logit > best_logit:
            best_logit, total = logit, total * exponential(best_logit - logit)
        weight = exponential(logit - best_logit)
        total += weight
        if fraction(stream) * total < weight:
            chosen = moves.list[index]
    return chosen


@inlined
def _shortlist(match: Match, rules: Rules, bot: Bot) -> int:
    """Make candidates of the best moves, best first and with handicaps. Return how many."""
    state, moves, candidates, count = match.state, match.moves, match.candidates, 0
    view, seen = match.views[state.seat], new_features()
    forward(view, state, rules, bot, state.seat + 0)
    for index in range(moves.count):
        logit = move_logit(view, state, rules, bot, moves.list[index], seen) / LOGIT_ONE
        place = count
        while place > 0 and candidates[place - 1].reward < logit:
            candidates[place] = candidates[place - 1]
            place -= 1
        candidates[place].move, candidates[place].reward = moves.list[index], logit
        count = min(count + 1, SHORTLIST_SIZE)
    count = drop_laggards(candidates, count, WIDEST_LOGIT_GAP)
    for index in range(count):
        candidates[index].reward *= HANDICAP
    return count


@compiled
def play_to_horizon(match: Match, rules: Rules, bot: Bot, move: int) -> None:
    """Play `move` in the imagined world, and on to the mover's first decision past the horizon."""
    match.rollout = match.world
    state, moves, seat = match.rollout, match.moves, match.state.seat + 0
    horizon = state.turn + bot.horizon * rules.players
    while True:
        engine.apply_move(state, rules, move)
        if state.over or (state.seat == seat and state.turn >= horizon):
            return
        engine.list_moves(state, rules, moves)
        if moves.count > 1 and bot.is_restricted and state.seat == seat:
            restrict(state, rules, bot, moves)
        move = moves.list[0] if moves.count == 1 else greedy_move(match, state, rules, bot)


@inlined
def _rollout(match: Match, rules: Rules, bot: Bot, move: int) -> float:
    play_to_horizon(match, rules, bot, move)
    state, seat = match.rollout, match.state.seat + 0
    if state.over:
        return final_reward(state, rules, bot, seat)
    forward(match.views[seat], state, rules, bot, seat)
    return state_value(match.views[seat], state, rules, bot, seat)


@inlined
def _searched_move(match: Match, rules: Rules, bot: Bot) -> int:
    candidates, first_gap = match.candidates, GAP_PER_ROOT * math.sqrt(bot.budget)
    alive, unspent = _shortlist(match, rules, bot), bot.budget
    while alive > 1 and unspent > 0 and not halted(match):
        imagine(match, rules, next_key(match.streams[match.state.seat]))
        for index in range(alive):
            candidates[index].reward += _rollout(match, rules, bot, candidates[index].move)
        unspent -= alive
        alive = drop_laggards(candidates, alive, first_gap * max(0, unspent) / bot.budget)
    move: int = candidates[0].move
    return move


@compiled
def learned_move(match: Match, rules: Rules, bot: Bot) -> int:
    """One of `match.moves`. The game loop calls this by address, so it compiles separately."""
    if bot.budget:
        return _searched_move(match, rules, bot)
    if bot.mixes:
        return _mixed_move(match, rules, bot)
    return greedy_move(match, match.state, rules, bot)
