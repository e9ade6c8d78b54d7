"""Which cards each seat could take and did take, and what comes of making it take one."""

from typing import Annotated, Any, TypeAlias

import numpy as np

from evenhand.sim.core import engine
from evenhand.sim.core.dealing import Purpose, begin, game_key
from evenhand.sim.core.experiments import final_share, restore_fork, save_fork
from evenhand.sim.core.play import decide
from evenhand.sim.core.records import Batch, Bots, Ints1D, Match, Reals2D, Rules
from evenhand.sim.core.rng import below, seed, subkey
from evenhand.sim.jit import Holds, compiled, inlined
from evenhand.sim.jit.intrinsics import halted

# Bits of a seat's use of a card. `ALONE` is on offer without the cheaper card that is its twin.
OFFERED, TAKEN, ALONE = 1, 2, 4
NO_MOVE = -1

Uses: TypeAlias = Annotated[Any, Holds(np.uint8, axes=3)]


@inlined
def _move_for(match: Match, rules: Rules, card: int) -> int:
    """The first listed move that takes a card."""
    for index in range(match.moves.count):
        if engine.picked_by(match.state, rules, match.moves.list[index]) == card:
            return int(match.moves.list[index])
    return NO_MOVE


@compiled
def use_batch(
    match: Match, rules: Rules, bots: Bots, batch: Batch, twins: Ints1D, uses: Uses
) -> None:
    """Fill in `uses[game, seat, card]`. `twins[card]` is its cheaper twin, or else below 0."""
    state, moves = match.state, match.moves
    for index in range(batch.count):
        if halted(match):
            break
        begin(match, rules, batch, batch.first + index)
        while not state.over:
            own = uses[index, state.seat]
            engine.list_moves(state, rules, moves)
            for place in range(moves.count):
                card = engine.picked_by(state, rules, moves.list[place])
                if card != engine.NOT_PICKING:
                    is_alone = twins[card] < 0 or _move_for(match, rules, twins[card]) == NO_MOVE
                    own[card] |= OFFERED | ALONE * is_alone
            move = decide(match, rules, bots)
            card = engine.picked_by(state, rules, move)
            if card != engine.NOT_PICKING:
                own[card] |= TAKEN
            engine.apply_move(state, rules, move)


@compiled
def force_batch(
    match: Match, rules: Rules, bots: Bots, batch: Batch, card: int, rivals: Ints1D, shares: Reals2D
) -> None:
    """Branch where a seat passes over the card, for no pick or for one of its `rivals`.

    `shares[game]` gets the seat's win share after its own move, and after taking the card. Each
    such moment is used with even chances, so that nothing later in the game chooses it.
    """
    state, luck = match.state, match.dealer
    for index in range(batch.count):
        if halted(match):
            break
        begin(match, rules, batch, batch.first + index)
        seed(luck, subkey(game_key(batch, batch.first + index), Purpose.EXPERIMENT.value))
        while not state.over:
            engine.list_moves(state, rules, match.moves)
            forced, seat = _move_for(match, rules, card), state.seat + 0
            move = decide(match, rules, bots)
            chosen = engine.picked_by(state, rules, move)
            is_passed_over = chosen == engine.NOT_PICKING or (chosen != card and rivals[chosen] > 0)
            if forced != NO_MOVE and is_passed_over and below(luck, 2):
                save_fork(match)
                engine.apply_move(state, rules, move)
                shares[index, 0] = final_share(match, rules, bots, seat)
                restore_fork(match)
                engine.apply_move(state, rules, forced)
                shares[index, 1] = final_share(match, rules, bots, seat)
            else:
                engine.apply_move(state, rules, move)
