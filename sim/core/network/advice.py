"""Entry points that ask a learned bot what it makes of a game. The first bot is the adviser."""

from typing import Any

from evenhand.sim.core import engine
from evenhand.sim.core.dealing import begin
from evenhand.sim.core.network.choosing import favourite, play_on
from evenhand.sim.core.network.layers import (
    LOGIT_ONE,
    chance_of,
    logit_of,
    look,
    new_features,
)
from evenhand.sim.core.outcome import win_share
from evenhand.sim.core.records import Batch, Bot, Bots, Match, Rules, State
from evenhand.sim.core.rng import next_key
from evenhand.sim.core.search import imagine
from evenhand.sim.jit import compiled, halted


@compiled
def _chance(match: Match, state: State, rules: Rules, bot: Bot, seat: int) -> float:
    """The seat's chance to win as it sees the game, or at the end its share of the win."""
    if state.over:
        return win_share(state, rules, seat)
    look(match.views[seat], state, rules, bot, seat)
    return chance_of(match.views[seat], bot)


@compiled
def consult(
    match: Match, rules: Rules, bots: Bots, batch: Batch, logits: Any, chances: Any
) -> None:
    """Fill in each seat's chance to win, and a logit for each listed move."""
    bot = bots[0]
    state, seen = match.state, new_features()
    for seat in range(rules.players):
        chances[seat] = _chance(match, state, rules, bot, seat)
    for index in range(len(logits)):
        move = match.moves.list[index]
        logits[index] = logit_of(match.views[state.seat], state, rules, bot, move, seen) / LOGIT_ONE


@compiled
def weigh_moves(
    match: Match, rules: Rules, bots: Bots, batch: Batch, tried: Any, table: Any
) -> None:
    """Fill in the mover's chance to win a few rounds after each move, a redrawn world to a row."""
    bot = bots[0]
    seat = match.state.seat + 0
    for world in range(len(table)):
        imagine(match, rules, next_key(match.streams[seat]))
        for index in range(len(tried)):
            play_on(match, rules, bot, tried[index])
            table[world, index] = _chance(match, match.rollout, rules, bot, seat)


@compiled
def follow_games(match: Match, rules: Rules, bots: Bots, batch: Batch, courses: Any) -> None:
    """Play a batch with the adviser in every seat.

    Fill in the chances by game, round and seat: as each round starts, and in the last place as the
    game ends. Rounds for which there is no room are left out.
    """
    bot = bots[0]
    state, moves, last = match.state, match.moves, courses.shape[1] - 1
    for index in range(batch.count):
        if halted(match):
            break
        begin(match, rules, batch, batch.first + index)
        rounds = 0
        while not state.over:
            if state.turn > rounds * rules.players and rounds < last:
                for seat in range(rules.players):
                    courses[index, rounds, seat] = _chance(match, state, rules, bot, seat)
                rounds += 1
            engine.list_moves(state, rules, moves)
            move = moves.list[0] if moves.count == 1 else favourite(match, state, rules, bot)
            engine.apply_move(state, rules, move)
        for seat in range(rules.players):
            courses[index, last, seat] = _chance(match, state, rules, bot, seat)
