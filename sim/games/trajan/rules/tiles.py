"""Trajan tiles: taking one from a stack, completing it, and its effect."""

from evenhand.sim.core.engine import add_move
from evenhand.sim.core.records import Moves, Rules, State
from evenhand.sim.games.trajan.rules.constants import (
    EVERY_ACTION,
    NEEDS,
    NO_PIECE,
    NO_SLOT,
    TRAYS,
    Effect,
    Phase,
)
from evenhand.sim.games.trajan.rules.construction import hire
from evenhand.sim.games.trajan.rules.draw_piles import draw
from evenhand.sim.games.trajan.rules.markers import tray_after
from evenhand.sim.games.trajan.rules.military import enlist
from evenhand.sim.games.trajan.rules.moves import PASS, Verb, add_each
from evenhand.sim.games.trajan.rules.seaport import draw_cards
from evenhand.sim.jit import Record, compiled, inlined


@compiled
def take_top(state: State, stack: int) -> int:
    """Take a stack's top tile, and turn up the next."""
    tile = state.tops[stack] + 0
    if state.stacks[stack].size:
        state.tops[stack] = draw(state.stacks[stack])
    else:
        state.tops[stack] = NO_PIECE
        state.open_stacks &= ~(1 << stack)
    return tile


@inlined
def tiled_trays(player: Record) -> int:
    """The set of trays that have a tile on their slot."""
    trays = 0
    for tray in range(TRAYS):
        trays |= int(player.slots[tray] != NO_PIECE) << tray
    return trays


@inlined
def move_arch(player: Record, slot: int) -> None:
    """Move the arch to the first free slot from `slot` on, or off the board if none is free."""
    player.arch = NO_SLOT
    for _ in range(TRAYS):
        if player.slots[slot] == NO_PIECE:
            player.arch = slot
            return
        slot = tray_after(slot)


@inlined
def place_tile(player: Record, tile: int) -> None:
    """Put a tile on the arch's slot, and move the arch on. The arch must be on a slot."""
    player.slots[player.arch] = tile
    move_arch(player, player.arch + 0)


@inlined
def stacks_on_offer(state: State, player: Record) -> int:
    return state.open_stacks if player.arch != NO_SLOT else 0


@compiled
def complete_tile(state: State, rules: Rules, player: Record, slot: int) -> None:
    state.completed = player.slots[slot]
    tile = rules.tiles[state.completed]
    player.slots[slot] = NO_PIECE
    player.vp_trajan_tiles += tile.vp
    player.tiles_completed += 1
    if player.arch == NO_SLOT:
        player.arch = slot
    if tile.effect < NEEDS:
        player.kept[tile.effect] += 1
    elif tile.effect != Effect.NONE:
        state.phase = Phase.EFFECT.value


@inlined
def list_effects(state: State, rules: Rules, player: Record, moves: Moves) -> None:
    add_move(moves, PASS)
    if rules.tiles[state.completed].effect == Effect.PLUS_TWO:
        add_each(moves, Verb.USE_EFFECT, EVERY_ACTION & ~player.plus_two)
    else:
        add_move(moves, Verb.USE_EFFECT.value)


@inlined
def use_effect(state: State, rules: Rules, player: Record, action: int) -> None:
    tile = rules.tiles[state.completed]
    if tile.effect == Effect.CARDS:
        draw_cards(state, player, tile.amount)
    elif tile.effect == Effect.WORKERS:
        hire(player, tile.amount)
    elif tile.effect == Effect.LEGIONNAIRES:
        enlist(player, tile.amount)
    else:
        player.plus_two |= 1 << action
