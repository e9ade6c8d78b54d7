"""Entry points that ask a learned bot for win chances and move logits."""

from evenhand.sim.core import engine
from evenhand.sim.core.dealing import begin
from evenhand.sim.core.network.layers import (
    LOGIT_ONE,
    forward,
    move_logit,
    new_features,
    win_probability,
)
from evenhand.sim.core.network.policy import greedy_move, play_to_horizon
from evenhand.sim.core.outcome import win_share
from evenhand.sim.core.records import (
    Batch,
    Bot,
    Bots,
    Ints1D,
    Match,
    Reals1D,
    Reals2D,
    Reals3D,
    Rules,
    State,
)
from evenhand.sim.core.rng import next_key
from evenhand.sim.core.search import imagine
from evenhand.sim.jit import compiled
from evenhand.sim.jit.intrinsics import halted


@compiled
def _chance(match: Match, state: State, rules: Rules, bot: Bot, seat: int) -> float:
    """The seat's chance to win as it sees the game, or at the end its share of the win."""
    if state.over:
        return win_share(state, rules, seat)
    forward(match.views[seat], state, rules, bot, seat)
    return win_probability(match.views[seat], bot)


@compiled
def evaluate_position(
    match: Match, rules: Rules, bot: Bot, logits: Reals1D, chances: Reals1D
) -> None:
    """Fill in each seat's chance to win, and a logit for each listed move."""
    state, seen = match.state, new_features()
    for seat in range(rules.players):
        chances[seat] = _chance(match, state, rules, bot, seat)
    for index in range(len(logits)):
        move = match.moves.list[index]
        logits[index] = (
            move_logit(match.views[state.seat], state, rules, bot, move, seen) / LOGIT_ONE
        )


@compiled
def evaluate_moves(match: Match, rules: Rules, bot: Bot, tried: Ints1D, table: Reals2D) -> None:
    """Set `table[world, move]` to the mover's chance to win a few rounds after a tried move."""
    seat = match.state.seat + 0
    for world in range(len(table)):
        imagine(match, rules, next_key(match.streams[seat]))
        for index in range(len(tried)):
            play_to_horizon(match, rules, bot, tried[index])
            table[world, index] = _chance(match, match.rollout, rules, bot, seat)


@compiled
def evaluate_games(match: Match, rules: Rules, bots: Bots, batch: Batch, chances: Reals3D) -> None:
    """Play a batch with the first bot in every seat.

    Fill in `chances[game, round, seat]` as each round starts. The last round's place holds the
    final win shares. Rounds for which there is no room are left out.
    """
    bot = bots[0]
    state, moves, last = match.state, match.moves, chances.shape[1] - 1
    for index in range(batch.count):
        if halted(match):
            break
        begin(match, rules, batch, batch.first + index)
        rounds = 0
        while not state.over:
            if state.turn > rounds * rules.players and rounds < last:
                for seat in range(rules.players):
                    chances[index, rounds, seat] = _chance(match, state, rules, bot, seat)
                rounds += 1
            engine.list_moves(state, rules, moves)
            move = moves.list[0] if moves.count == 1 else greedy_move(match, state, rules, bot)
            engine.apply_move(state, rules, move)
        for seat in range(rules.players):
            chances[index, last, seat] = _chance(match, state, rules, bot, seat)
