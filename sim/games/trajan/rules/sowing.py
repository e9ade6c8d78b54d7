"""A turn's first step: empty a tray, and drop its markers one by one."""

from evenhand.sim.core.engine import add_if
from evenhand.sim.core.records import Moves, Rules, State
from evenhand.sim.games.trajan.rules.agenda import plan_action
from evenhand.sim.games.trajan.rules.constants import TRAYS, Phase
from evenhand.sim.games.trajan.rules.markers import (
    COLOUR_COUNT,
    colour_at,
    count_of,
    holds,
    marker,
    total,
    tray_after,
)
from evenhand.sim.games.trajan.rules.moves import Verb, move_of
from evenhand.sim.games.trajan.rules.tiles import complete_tile
from evenhand.sim.jit import Record, inlined
from evenhand.sim.jit.bits import lowest


@inlined
def start_turn(state: State, seat: int) -> None:
    state.seat = seat
    state.turn += 1
    state.spent_extra = False
    state.phase = Phase.TRAY.value


@inlined
def list_trays(player: Record, moves: Moves) -> None:
    for tray in range(TRAYS):
        add_if(moves, move_of(Verb.EMPTY_TRAY, tray), player.trays[tray] != 0)


@inlined
def list_colours(state: State, verb: Verb, moves: Moves) -> None:
    for colour in range(COLOUR_COUNT):
        add_if(moves, move_of(verb, colour), count_of(state.in_hand, colour) > 0)


@inlined
def empty_tray(state: State, player: Record, tray: int) -> None:
    state.in_hand, state.tray = player.trays[tray], tray
    player.trays[tray] = 0
    state.steps += total(state.in_hand)


@inlined
def drop(state: State, player: Record, colour: int) -> None:
    state.tray = tray_after(state.tray + 0)
    state.in_hand -= marker(colour)
    player.trays[state.tray] += marker(colour)


@inlined
def continue_sowing(state: State, rules: Rules, player: Record) -> None:
    """Ask for the next colour. Once only one is left, drop the rest and reach the target."""
    colour = colour_at(lowest(state.in_hand))
    left = count_of(state.in_hand, colour)
    if state.in_hand != left * marker(colour):
        state.phase = Phase.SOW.value
        return
    for _ in range(left):
        drop(state, player, colour)
    target = state.tray
    plan_action(state, rules.action_of_tray[target])
    if holds(player.trays[target], rules.tiles[player.slots[target]].markers):
        complete_tile(state, rules, player, target)
