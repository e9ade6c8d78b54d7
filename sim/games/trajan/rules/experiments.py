"""What experiments do to a game. An item is a stack; a piece is its top tile."""

from evenhand.sim.core.records import Rules, State
from evenhand.sim.games.trajan.rules.constants import NO_PIECE, NO_SLOT, TRAYS
from evenhand.sim.games.trajan.rules.draw_piles import draw
from evenhand.sim.games.trajan.rules.moves import Verb, move_of
from evenhand.sim.games.trajan.rules.tiles import place_tile, take_top
from evenhand.sim.jit import Record, inlined
from evenhand.sim.jit.bits import has


@inlined
def in_supply(state: State, rules: Rules) -> int:
    return state.open_stacks


@inlined
def withdraw(state: State, rules: Rules, stack: int) -> int:
    return take_top(state, stack) if state.laid_out else draw(state.stacks[stack])


@inlined
def _place_beside_first_tiles(rules: Rules, player: Record, tile: int) -> None:
    for slot in range(TRAYS):
        if player.slots[slot] == NO_PIECE and not has(rules.starting_slots, slot):
            player.slots[slot] = tile
            return


@inlined
def grant(state: State, rules: Rules, seat: int, tile: int) -> None:
    """Put a tile on a free slot, if the seat has one. The tile still has to be completed."""
    player = state.seats[seat]
    if state.turn == 0:
        _place_beside_first_tiles(rules, player, tile)
    elif player.arch != NO_SLOT:
        place_tile(player, tile)


@inlined
def add_vp(state: State, rules: Rules, seat: int, vp: int) -> None:
    state.seats[seat].vp_seat += vp


@inlined
def arrange_pick(state: State, rules: Rules, stack: int, luck: int) -> int:
    return move_of(Verb.TRAJAN_TILE, stack)
