"""Decks and the token stack. A piece is drawn when it is revealed, so no order exists to leak."""

import numpy as np

from evenhand.sim.core.rng import Key, below, seed, subkey
from evenhand.sim.games.architects.rules.constants import NO_CARD
from evenhand.sim.jit import Record, compiled, inlined


@inlined
def dig(pile: Record) -> int:
    """Lift a random buried piece. It still counts as part of the pile."""
    place, last = below(pile.stream, pile.buried), pile.buried - 1
    piece: int = pile.pieces[place] + 0
    pile.pieces[place], pile.buried = pile.pieces[np.uint64(last)], last
    return piece


@inlined
def bury(pile: Record, piece: int) -> None:
    if pile.baseline_size:  # it was stacked by its stream, so a shuffle needs another
        seed(pile.stream, subkey(pile.stream.position, 0))
    pile.pieces[pile.buried] = piece
    pile.buried += 1


@inlined
def reveal(pile: Record) -> None:
    pile.top = dig(pile) if pile.buried else NO_CARD


@inlined
def count_out(pile: Record, piece: int) -> None:
    """Note that a lifted piece has left the pile."""
    pile.size -= 1
    pile.left[piece] -= 1


@compiled
def forget_order(pile: Record, keep_top: bool | np.bool_, key: Key) -> None:
    """Lay the pile out anew from its counts, which are all that a player can know of it."""
    seed(pile.stream, key)
    pile.buried = 0
    keeps = keep_top and pile.top != NO_CARD
    piece = 0
    while pile.buried < pile.size - keeps:
        for _ in range(pile.left[piece] - int(keeps and piece == pile.top)):
            bury(pile, piece)
        piece += 1
