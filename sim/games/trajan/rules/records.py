"""The records that hold the rules and a game in progress."""

import numpy as np

from evenhand.sim.core.engine import move_list
from evenhand.sim.core.rng import STREAM
from evenhand.sim.games.trajan.rules.constants import (
    ACTIONS,
    FORUM_KINDS,
    MAX_BONUS_TILES,
    MAX_COMMODITIES,
    MAX_LOADS,
    MAX_MOVES,
    MAX_PIECES,
    MAX_PLAYERS,
    MAX_PROVINCES,
    MAX_ROUNDS,
    MAX_SENATE,
    MAX_SET,
    MAX_SPACES,
    MAX_STACKS,
    MAX_TASKS,
    MAX_TYPES,
    NEEDS,
    ONE_VOTE,
    PILES,
    SHIPS,
    TRAYS,
    PaysFor,
)
from evenhand.sim.jit import INDEX, INT, REAL, record

# Face-down pieces in no order. The first `size` are still in; those drawn lie behind them.
BAG = record(size=INT, stream=STREAM, pieces=(np.uint8, MAX_PIECES))
# The rules hold each bag full, and the state holds what is left in it.
_BAGS = {
    **dict.fromkeys(("deck", "forum_bag", "extra_bag", "demand_bag", "bonus_bag"), BAG),
    "building_bag": BAG,
    "stacks": (BAG, MAX_STACKS),
}
DISCARDS = record(size=INT, cards=(np.uint8, MAX_PIECES))
TASK = record(action=np.uint8, is_offer=np.bool_)

SEAT = record(
    trays=(INT, TRAYS),  # see markers.py
    slots=(np.uint8, TRAYS),
    arch=INDEX,
    plus_two=INT,  # a set of actions
    supply=INT,
    workers=INT,  # this and `legionnaires` count the tokens in the camps
    legionnaires=INT,
    leader=INDEX,
    provinces=INT,  # the set of provinces that the seat's legionnaires hold
    spaces=INT,  # the set of spaces that its workers stand on
    reach=INT,  # the set of spaces where its next worker may go
    senate=INDEX,
    height=INT,  # of its senate disc in a stack: higher for a later arrival
    tile_votes=INT,
    yellow=INT,  # sets of bonus tiles
    grey=INT,
    hand_size=INT,
    hand_kinds=INT,
    hand=(np.int16, MAX_COMMODITIES),
    shown=(np.int16, MAX_COMMODITIES),  # cards of the hand that the others saw it take
    display=(np.int16, MAX_COMMODITIES),
    card_bonus=(np.int16, MAX_COMMODITIES),  # what its bonus tiles pay for each
    best_card_bonus=INT,
    bonus_rates=(REAL, len(PaysFor)),  # and for one of each other thing, before rounding
    held=(np.int16, ONE_VOTE),  # forum tiles
    kept=(np.int16, NEEDS),  # Trajan tiles
    built=(np.int16, MAX_TYPES),
    vp_trajan_tiles=INT,
    vp_ships=INT,
    vp_provinces=INT,
    vp_senate=INT,
    vp_construction=INT,
    vp_demands=INT,
    vp_seat=INT,
    # For the logs.
    tiles_completed=INT,
    extra_actions=INT,
    demands_unmet=INT,
    actions=(np.int32, ACTIONS),
)

TRAJAN_TILE = record(markers=INT, vp=INT, effect=INT, amount=INT)
SHIP = record(capacity=INT, vp=(INT, (2, MAX_LOADS + 1)))  # by whether it is grey, then by loads
BUILDING = record(type=INDEX, vp=INT)
BONUS_TILE = record(pays_for=INT, cards=INT, yellow=INT, grey=INT, grey_per=INT)
HEAD_START = record(vp=INT, cards=INT, legionnaires=INT, workers=INT)

RULES = record(
    players=INT,
    lap=INT,
    rounds=INT,
    quarters=INT,
    action_of_tray=(INDEX, TRAYS),
    markers_per_colour=INT,
    starting_cards=INT,
    starting_slots=INT,
    cards_drawn=INT,
    cards_displayed=INT,
    repeats=INT,
    repeats_with_marker=INT,
    rival_penalty=INT,
    forum_size=INT,
    forum_extra_actions=INT,
    demands_removed=INT,
    equal_turns=np.bool_,
    election_breaks_ties=np.bool_,
    wild_demand_bonus=np.bool_,
    markers_placed_blind=np.bool_,
    card_vp=INT,
    worker_vp=INT,
    legionnaire_vp=INT,
    trajan_tile_vp=INT,
    senate_top=INT,
    senate_track=(INT, MAX_SENATE + 1),
    demand_penalty=(INT, MAX_ROUNDS + 1),
    head_starts=(HEAD_START, MAX_PLAYERS),
    starting_seat=SEAT,
    ships=(SHIP, SHIPS),
    province_count=INT,
    province_vp=(INT, MAX_PROVINCES + 1),
    borders=(INT, MAX_PROVINCES + 1),
    neighbours=(INT, MAX_SPACES),
    type_count=INT,
    free_action=(INDEX, MAX_TYPES),
    largest_set=INT,
    set_vp=(INT, MAX_SET + 1),
    buildings=(BUILDING, MAX_SPACES),
    bonus_tiles=(BONUS_TILE, MAX_BONUS_TILES),
    tiles=(TRAJAN_TILE, MAX_PIECES + 1),
    stack_count=INT,
    **_BAGS,
)

STATE = record(
    seat=INDEX,
    turn=INT,
    over=np.bool_,
    phase=INT,
    # Setup: the current pass, the seat's progress in it, and the stacks that the seat took from.
    setup_pass=INT,
    setup_step=INT,
    stacks_used=INT,
    # Until the stacks, bonus tiles and cards are laid out, no seat knows even its own bonus tile.
    laid_out=np.bool_,
    unseen_bonus=(np.uint8, MAX_PLAYERS),
    # Time. Steps run past a lap until the turn's end resolves it.
    steps=INT,
    round=INT,
    quarter=INT,
    demands=(INT, NEEDS),
    # The turn in progress.
    in_hand=INT,
    tray=INDEX,  # where the last marker fell
    completed=INDEX,
    action=INDEX,
    spent_extra=np.bool_,
    tasks=INDEX,
    agenda=(TASK, MAX_TASKS),
    ship=INDEX,
    loads=INT,  # loads on the ship, or cards displayed, in this action
    loaded_kinds=INT,
    # The board.
    grey_ships=INT,
    forum_kinds=INT,
    forum=(np.uint8, FORUM_KINDS),
    province_tiles=(np.uint8, MAX_PROVINCES + 1),
    stationed=(np.uint8, MAX_PROVINCES + 1),
    station_vp=(np.int16, MAX_PROVINCES + 1),  # what each province pays its next legionnaire
    tiled_spaces=INT,
    grid=(np.uint8, MAX_SPACES),
    open_stacks=INT,
    tops=(np.uint8, MAX_STACKS),
    open_bonus=INT,
    arrivals=INT,
    ranking=(INDEX, MAX_PLAYERS),
    seats=(SEAT, MAX_PLAYERS),
    piles=(DISCARDS, PILES),
    **_BAGS,
)

MOVES = move_list(MAX_MOVES + 1)  # with the spare place that `add_if` needs
