"""Bags of face-down pieces. A piece is drawn when it is revealed, so no order exists to leak."""

from evenhand.sim.core.rng import below
from evenhand.sim.jit import Record, compiled, inlined


@inlined
def take_out(bag: Record, place: int) -> int:
    piece = bag.pieces[place] + 0
    bag.size -= 1
    bag.pieces[place] = bag.pieces[bag.size]
    bag.pieces[bag.size] = piece
    return piece


@compiled
def draw(bag: Record) -> int:
    """Take a random piece from a bag, which must not be empty."""
    return take_out(bag, below(bag.stream, bag.size))


@inlined
def put_back(bag: Record, piece: int) -> None:
    bag.pieces[bag.size] = piece
    bag.size += 1
