"""Decks and the token stack. A piece is drawn when it is revealed, so no order exists to leak."""

import numpy as np

from evenhand.sim.core.rng import Key, below, seed, subkey
from evenhand.sim.games.architects.rules.constants import NO_CARD
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.bits import lowest, without_lowest


@inlined
def draw(pile: Record) -> int:
    """Draw a random face-down piece. It counts as part of the pile until `count_out`."""
    place, last = below(pile.stream, pile.face_down), pile.face_down - 1
    piece = pile.pieces[place] + 0
    pile.pieces[place], pile.face_down = pile.pieces[np.uint64(last)], last
    return piece


@inlined
def put_back(pile: Record, piece: int) -> None:
    if pile.baseline_size:  # a paired deck's stream fixes its order, so reseed it to shuffle
        seed(pile.stream, subkey(pile.stream.position, 0))
    pile.pieces[pile.face_down] = piece
    pile.face_down += 1


@inlined
def reveal(pile: Record) -> None:
    pile.top = draw(pile) if pile.face_down else NO_CARD


@inlined
def count_out(pile: Record, piece: int) -> None:
    """Note that a drawn piece has left the pile."""
    pile.size -= 1
    pile.left[piece] -= 1


@compiled
def forget_order(pile: Record, keep_top: bool | np.bool_, key: Key) -> None:
    """Lay the pile out anew from its counts, which are all that a player can know of it."""
    seed(pile.stream, key)
    pile.face_down = 0
    keeps = keep_top and pile.top != NO_CARD
    piece = 0
    while pile.face_down < pile.size - keeps:
        for _ in range(pile.left[piece] - int(keeps and piece == pile.top)):
            put_back(pile, piece)
        piece += 1


@inlined
def nth_member(members: int, place: int) -> int:
    """The member of a set that has `place` smaller ones."""
    for _ in range(place):
        members = without_lowest(members)
    return lowest(members)
