"""Game-blind Monte Carlo search: flat rollouts, spent by successive halving.

Every rollout redraws what the searching seat cannot know, and the bot's own script plays all
seats to the end. Candidates meet the same redrawn worlds, so luck mostly cancels between them.
"""

from evenhand.sim.core import engine
from evenhand.sim.core.bits import bit_length, has, size_of
from evenhand.sim.core.jit import Record, compiled, inlined
from evenhand.sim.core.outcome import winners
from evenhand.sim.core.records import MAX_CANDIDATES
from evenhand.sim.core.rng import Key, below, next_key, subkey

# Reward is the win share, plus a little for the margin: it tells equal win counts apart, and
# is less noisy than winning itself.
MARGIN_REWARD = 0.5
MARGIN_SCALE = 6.0
# The script's own choice starts this far ahead, in wins per square root of rollouts, so that
# noise alone seldom overturns it.
HEAD_START = 0.25


@inlined
def _reward(state: Record, rules: Record, seat: int) -> float:
    best_rival = -(1 << 62)
    for rival in range(rules.players):
        if rival != seat:
            best_rival = max(best_rival, engine.score(state, rules, rival))
    margin = engine.score(state, rules, seat) - best_rival
    leaders = winners(state, rules)
    share: float = has(leaders, seat) / size_of(leaders)
    return share + MARGIN_REWARD * margin / (abs(margin) + MARGIN_SCALE)


@compiled
def rollout(match: Record, rules: Record, bot: Record, move: int, world: Key) -> float:
    """Play `move` in one possible world, and return the mover's reward at its end."""
    match.rollout = match.state
    state, moves, seat = match.rollout, match.moves, match.state.seat
    engine.redraw(state, rules, seat, world)
    while True:
        engine.apply_move(state, rules, move)
        if state.over:
            return _reward(state, rules, seat)
        engine.list_moves(state, rules, moves)
        if moves.count > 1 and bot.restrictions and state.seat == seat:
            engine.restrict(state, rules, bot, moves)
        move = moves.list[0] if moves.count == 1 else engine.scripted_move(state, rules, bot, moves)


@inlined
def _shortlist(match: Record, favourite: int, stream: Record) -> int:
    """Make candidates of the script's choice and of the other moves, sampled if too many."""
    moves, candidates = match.moves, match.candidates
    candidates[0].move = favourite
    count = 1
    for index in range(moves.count):
        if moves.list[index] != favourite:
            place = count if count < MAX_CANDIDATES else 1 + below(stream, count)
            if place < MAX_CANDIDATES:
                candidates[place].move = moves.list[index]
            count += 1
    return min(count, MAX_CANDIDATES)


@inlined
def _rank(candidates: Record, count: int) -> None:
    """Sort by reward, best first; equals keep their order."""
    for index in range(1, count):
        while index and candidates[index].reward > candidates[index - 1].reward:
            above, here = candidates[index - 1], candidates[index]
            above.move, here.move = here.move, above.move
            above.reward, here.reward = here.reward, above.reward
            index -= 1


@compiled
def searched_move(match: Record, rules: Record, bot: Record, favourite: int, stream: Record) -> int:
    """The best of `match.moves` after about `bot.budget` rollouts. Overwrites the move list."""
    candidates = match.candidates
    alive = _shortlist(match, favourite, stream)
    for index in range(alive):
        candidates[index].reward = 0.0
    candidates[0].reward = HEAD_START * (bot.budget / alive) ** 0.5
    rounds = bit_length(alive - 1)
    while alive > 1:
        worlds = next_key(stream)
        for world in range(max(1, bot.budget // (rounds * alive))):
            key = subkey(worlds, world)
            for index in range(alive):
                candidates[index].reward += rollout(match, rules, bot, candidates[index].move, key)
        _rank(candidates, alive)
        alive = (alive + 1) // 2
    move: int = candidates[0].move
    return move
