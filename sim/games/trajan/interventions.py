"""Reaching into a game for an experiment. An item is a stack; a piece is its top tile."""

from evenhand.sim.core.jit import Record, inlined
from evenhand.sim.games.trajan.bags import draw
from evenhand.sim.games.trajan.layout import NO_SLOT
from evenhand.sim.games.trajan.moves import Verb, move_of
from evenhand.sim.games.trajan.tiles import place_tile, take_top


@inlined
def in_supply(state: Record, rules: Record) -> int:
    stacks: int = state.open_stacks
    return stacks


@inlined
def withdraw(state: Record, rules: Record, stack: int) -> int:
    return take_top(state, stack) if state.laid_out else draw(state.stacks[stack])


@inlined
def grant(state: Record, rules: Record, seat: int, tile: int) -> None:
    """As the Trajan action would: the tile still has to be completed, and needs a free slot."""
    if state.seats[seat].arch != NO_SLOT:
        place_tile(state.seats[seat], tile)


@inlined
def add_vp(state: Record, rules: Record, seat: int, vp: int) -> None:
    state.seats[seat].vp_seat += vp


@inlined
def arrange_pick(state: Record, rules: Record, stack: int, luck: int) -> int:
    return move_of(Verb.TRAJAN_TILE, stack)
