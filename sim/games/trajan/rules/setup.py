"""Setting the board up, and the three passes in which the players set themselves up."""

from enum import IntEnum
from typing import Any

from evenhand.sim.core.records import Rules, State
from evenhand.sim.core.rng import Key
from evenhand.sim.games.trajan.rules.constants import CAMP, NEEDS, NO_PIECE, PILES, TRAYS, Phase
from evenhand.sim.games.trajan.rules.construction import hire
from evenhand.sim.games.trajan.rules.draw_piles import draw, take_out
from evenhand.sim.games.trajan.rules.forum import clear_forum, fill_forum
from evenhand.sim.games.trajan.rules.hidden_information import seed_bags
from evenhand.sim.games.trajan.rules.markers import COLOUR_COUNT, ONE_OF_EACH, marker
from evenhand.sim.games.trajan.rules.military import enlist, supply_provinces
from evenhand.sim.games.trajan.rules.seaport import can_take, draw_cards, restart_pile
from evenhand.sim.games.trajan.rules.senate import gain_bonus_tile, open_bonus_tiles
from evenhand.sim.games.trajan.rules.sowing import start_turn
from evenhand.sim.games.trajan.rules.tiles import move_arch, take_top
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.bits import has


class Pass(IntEnum):
    MARKERS = 0
    CARDS = 1
    TILES = 2
    DONE = 3


@inlined
def _fill_bags(state: State, rules: Rules) -> None:
    state.deck = rules.deck
    state.forum_bag = rules.forum_bag
    state.extra_bag = rules.extra_bag
    state.demand_bag = rules.demand_bag
    state.bonus_bag = rules.bonus_bag
    state.building_bag = rules.building_bag
    for stack in range(rules.stack_count):
        state.stacks[stack] = rules.stacks[stack]


@inlined
def _seat_player(state: State, rules: Rules, seat: int, bonus_tile: int) -> None:
    state.seats[seat] = rules.starting_seat
    player = state.seats[seat]
    player.vp_seat, player.height = rules.head_starts[seat].vp, seat
    state.unseen_bonus[seat] = bonus_tile
    for place in range(state.bonus_bag.size):
        if state.bonus_bag.pieces[place] == bonus_tile:
            take_out(state.bonus_bag, place)
            return


@inlined
def _lay_board(state: State, rules: Rules) -> None:
    for province in range(CAMP + 1):
        state.province_tiles[province], state.stationed[province] = NO_PIECE, 0
        state.station_vp[province] = max(0, rules.province_vp[province])
    supply_provinces(state, rules)
    clear_forum(state)
    fill_forum(state, rules)
    state.tiled_spaces = (1 << state.building_bag.size) - 1
    for space in range(state.building_bag.size):
        state.grid[space] = draw(state.building_bag)
    state.laid_out = False
    state.open_stacks = state.open_bonus = state.grey_ships = 0
    for stack in range(rules.stack_count):
        state.tops[stack] = NO_PIECE
    for pile in range(PILES):
        state.piles[pile].size = 0


@compiled
def _lay_out_tiles_and_cards(state: State, rules: Rules) -> None:
    """Turn up all that the rulebook reveals only once the markers are in their trays."""
    state.laid_out = True
    state.open_stacks = (1 << rules.stack_count) - 1
    for stack in range(rules.stack_count):
        take_top(state, stack)
    for pile in range(PILES):
        restart_pile(state, state.piles[pile])
    for seat in range(rules.players):
        gain_bonus_tile(rules, state.seats[seat], state.unseen_bonus[seat] + 0, True)
    open_bonus_tiles(state)


@compiled
def set_up(state: State, rules: Rules, dealt: Any, key: Key) -> None:
    state.over = state.spent_extra = False
    state.turn = state.steps = state.round = state.quarter = state.tasks = 0
    for need in range(NEEDS):
        state.demands[need] = 0
    _fill_bags(state, rules)
    seed_bags(state, rules, key)
    for seat in range(rules.players):
        _seat_player(state, rules, seat, dealt[seat])
    state.arrivals = rules.players
    _lay_board(state, rules)
    if not rules.markers_placed_blind:
        _lay_out_tiles_and_cards(state, rules)
    state.seat = state.setup_pass = state.setup_step = state.stacks_used = state.in_hand = 0
    continue_setup(state, rules)


@inlined
def tray_to_fill(state: State, rules: Rules) -> int:
    return state.setup_step // rules.markers_per_colour


@inlined
def place_first_marker(state: State, rules: Rules, player: Record, colour: int) -> None:
    state.in_hand -= marker(colour)
    player.trays[tray_to_fill(state, rules)] += marker(colour)


@inlined
def first_stacks(state: State) -> int:
    return state.open_stacks & ~state.stacks_used


@inlined
def place_first_tile(state: State, player: Record, stack: int) -> None:
    player.slots[state.setup_step] = take_top(state, stack)
    state.stacks_used |= 1 << stack


@inlined
def _opens_a_choice(state: State, rules: Rules) -> bool:
    """Set the phase for this setup pass, and return whether the seat has more to do in it."""
    if state.setup_pass == Pass.MARKERS:
        state.phase = Phase.FIRST_MARKER.value
        if state.setup_step == 0:
            state.in_hand = rules.markers_per_colour * ONE_OF_EACH
        return state.setup_step < rules.markers_per_colour * COLOUR_COUNT
    if state.setup_pass == Pass.CARDS:
        state.phase = Phase.FIRST_CARD.value
        return state.setup_step < rules.starting_cards and can_take(state)
    state.phase = Phase.FIRST_TILE.value
    while state.setup_step < TRAYS and not has(rules.starting_slots, state.setup_step):
        state.setup_step += 1
    move_arch(state.seats[state.seat], 0)
    return state.setup_step < TRAYS and first_stacks(state) != 0


@inlined
def _give_head_starts(state: State, rules: Rules) -> None:
    for seat in range(rules.players):
        player, more = state.seats[seat], rules.head_starts[seat]
        draw_cards(state, player, more.cards)
        enlist(player, more.legionnaires)
        hire(player, more.workers)


@compiled
def continue_setup(state: State, rules: Rules) -> None:
    while not _opens_a_choice(state, rules):
        state.setup_step = state.stacks_used = 0
        state.seat += 1
        if state.seat == rules.players:
            state.seat = 0
            state.setup_pass += 1
            if not state.laid_out:
                _lay_out_tiles_and_cards(state, rules)
        if state.setup_pass == Pass.DONE:
            _give_head_starts(state, rules)
            start_turn(state, 0)
            return
