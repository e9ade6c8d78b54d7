"""Game-blind Monte Carlo search: flat rollouts, in a race that drops moves as they fall behind.

Every rollout redraws what the searching seat cannot know, and the bot's own script plays all
seats to the end. Candidates meet the same redrawn worlds, so luck partly cancels between them.
A race ends early when the choice is clear, where successive halving would spend its whole budget.
"""

import math
from typing import Any

from evenhand.sim.core import engine
from evenhand.sim.core.outcome import win_share
from evenhand.sim.core.records import MAX_CANDIDATES, Bot, Match, Rules, State
from evenhand.sim.core.restricting import restrict
from evenhand.sim.core.rng import Key, below, next_key
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.intrinsics import halted

# Reward is the win share, plus a little for the margin: it tells equal win counts apart, and
# is less noisy than winning itself.
MARGIN_REWARD = 0.5
# The script's own choice starts this far ahead in summed reward, so that noise seldom overturns
# it. The head start is largest early in a game, where rollouts are noisiest.
HEAD_START_EARLY = 12.8
HEAD_START_LATE = 4.0
# A move is dropped once it trails by `GAP_PER_ROOT` times sqrt(budget), or by `LEAST_GAP` if that
# is more, so that a head start can be made up. The gap narrows as the budget is spent.
GAP_PER_ROOT = 0.4
LEAST_GAP = 16.0


@inlined
def margin_reward(margin: Any, close_margin: float) -> Any:
    return MARGIN_REWARD * margin / (abs(margin) + close_margin)


@inlined
def _reward(state: State, rules: Rules, bot: Bot, seat: int) -> float:
    best_rival = -(1 << 62)
    for rival in range(rules.players):
        if rival != seat:
            best_rival = max(best_rival, engine.score(state, rules, rival))
    margin = engine.score(state, rules, seat) - best_rival
    return win_share(state, rules, seat) + float(margin_reward(margin, bot.close_margin))


@inlined
def imagine(match: Match, rules: Rules, key: Key) -> None:
    """Make `match.world` a game that the seat to move cannot tell from the real one."""
    match.world = match.state
    engine.redraw(match.world, rules, match.state.seat, key)


@compiled
def rollout(match: Match, rules: Rules, bot: Bot, move: int) -> float:
    """Play `move` in the imagined world, and return the mover's reward at its end."""
    match.rollout = match.world
    state, moves, seat = match.rollout, match.moves, match.state.seat
    while True:
        engine.apply_move(state, rules, move)
        if state.over:
            return _reward(state, rules, bot, seat)
        engine.list_moves(state, rules, moves)
        if moves.count > 1 and bot.is_restricted and state.seat == seat:
            restrict(state, rules, bot, moves)
        move = moves.list[0] if moves.count == 1 else engine.scripted_move(state, rules, bot, moves)


@inlined
def _shortlist(match: Match, scripted: int, stream: Record) -> int:
    """Make candidates of the script's choice and of the other moves, sampled if too many."""
    moves, candidates = match.moves, match.candidates
    candidates[0].move = scripted
    count = 1
    for index in range(moves.count):
        if moves.list[index] != scripted:
            place = count if count < MAX_CANDIDATES else 1 + below(stream, count)
            if place < MAX_CANDIDATES:
                candidates[place].move = moves.list[index]
            count += 1
    return min(count, MAX_CANDIDATES)


@inlined
def drop_laggards(candidates: Record, alive: int, gap: float) -> int:
    """Keep, in order, the candidates within `gap` of the best, and return how many there are."""
    best = candidates[0].reward
    for index in range(alive):
        best = max(best, candidates[index].reward)
    kept = 0
    for index in range(alive):
        if candidates[index].reward >= best - gap:
            candidates[kept] = candidates[index]
            kept += 1
    return kept


@compiled
def searched_move(match: Match, rules: Rules, bot: Bot) -> int:
    """The best of `match.moves`, in at most about `bot.budget` rollouts. Overwrites the list.

    The game loop calls this by address, so it compiles separately.
    """
    scripted = engine.scripted_move(match.state, rules, bot, match.moves)
    stream = match.streams[match.state.seat]
    candidates, first_gap = match.candidates, max(LEAST_GAP, GAP_PER_ROOT * math.sqrt(bot.budget))
    alive, unspent = _shortlist(match, scripted, stream), bot.budget
    for index in range(alive):
        candidates[index].reward = 0.0
    while alive > 1 and unspent > 0 and not halted(match):
        imagine(match, rules, next_key(stream))
        for index in range(alive):
            candidates[index].reward += rollout(match, rules, bot, candidates[index].move)
        if unspent == bot.budget:
            played = match.state.turn / match.rollout.turn
            head_start = HEAD_START_EARLY + (HEAD_START_LATE - HEAD_START_EARLY) * played
            candidates[0].reward += head_start
        unspent -= alive
        gap = first_gap * max(0, unspent) / bot.budget
        alive = drop_laggards(candidates, alive, gap)
    move: int = candidates[0].move
    return move
