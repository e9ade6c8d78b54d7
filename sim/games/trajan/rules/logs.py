"""The rows that a game adds to the logs."""

import numpy as np

from evenhand.sim.core.engine import NOT_PICKING
from evenhand.sim.core.records import Rules, State, game_row, seat_row
from evenhand.sim.games.trajan.rules.constants import ACTIONS, Phase
from evenhand.sim.games.trajan.rules.moves import PASS, Verb, target_of, verb_of
from evenhand.sim.games.trajan.rules.scoring import bonus_vp, leftovers_vp, sets_vp
from evenhand.sim.games.trajan.rules.setup import first_stacks
from evenhand.sim.games.trajan.rules.tiles import stacks_on_offer
from evenhand.sim.jit import Record, inlined
from evenhand.sim.jit.bits import size_of

SOURCES = {
    "trajan_tiles": "Trajan tiles",
    "ships": "Ships",
    "provinces": "Provinces",
    "senate": "Senate",
    "construction": "Construction",
    "sets": "Construction sets",
    "bonus": "Bonus tiles",
    "leftovers": "Leftovers",
    "demands": "Unmet demands",
    "seat": "Starting VP",
}
# Each is a column of the seats log.
COUNTS = ("tiles_completed", "extra_actions", "demands_unmet", "yellow_tiles", "grey_tiles")

GAME_ROW = game_row()
SEAT_ROW = seat_row(
    **{f"vp_{source}": np.int32 for source in SOURCES},
    **dict.fromkeys(COUNTS, np.int32),
    actions=(np.int32, ACTIONS),
)


@inlined
def log_game(state: State, rules: Rules, row: Record) -> None:
    row.ending = 0  # there is only one


@inlined
def log_seat(state: State, rules: Rules, seat: int, row: Record) -> None:
    player = state.seats[seat]
    row.vp_trajan_tiles = player.vp_trajan_tiles
    row.vp_ships = player.vp_ships
    row.vp_provinces = player.vp_provinces
    row.vp_senate = player.vp_senate
    row.vp_construction = player.vp_construction
    row.vp_sets = sets_vp(rules, player)
    row.vp_bonus = bonus_vp(rules, player)
    row.vp_leftovers = leftovers_vp(rules, player)
    row.vp_demands = player.vp_demands
    row.vp_seat = player.vp_seat
    row.tiles_completed = player.tiles_completed
    row.extra_actions = player.extra_actions
    row.demands_unmet = player.demands_unmet
    row.yellow_tiles, row.grey_tiles = size_of(player.yellow), size_of(player.grey)
    for action in range(ACTIONS):
        row.actions[action] = player.actions[action]


@inlined
def on_offer(state: State, rules: Rules) -> int:
    if state.phase == Phase.FIRST_TILE:
        return first_stacks(state)
    if state.phase != Phase.TRAJAN:
        return NOT_PICKING
    return stacks_on_offer(state, state.seats[state.seat]) or NOT_PICKING


@inlined
def picked_by(state: State, rules: Rules, move: int) -> int:
    is_pick = verb_of(move) == Verb.TRAJAN_TILE or verb_of(move) == Verb.FIRST_TILE
    return target_of(move) if is_pick else NOT_PICKING


@inlined
def log_pick(state: State, rules: Rules, move: int, row: Record) -> bool:
    row.item, row.blind = target_of(move), False
    return move != PASS
