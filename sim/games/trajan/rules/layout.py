"""The records that hold the rules and a game in progress, and the room they leave."""

from enum import IntEnum

import numpy as np

from evenhand.sim.core.engine import move_list
from evenhand.sim.core.records import game_row, seat_row
from evenhand.sim.core.rng import STREAM
from evenhand.sim.jit import INDEX, INT, record

MIN_PLAYERS = 2
MAX_PLAYERS = 4
TRAYS = 6
COLOURS = "BGOPWY"
NEEDS = 3
PILES = 2
OPEN_BONUS_TILES = 2

MAX_PIECES = 240
MAX_COMMODITIES = 16
MAX_VOTES = 12
MAX_STACKS = 8
MAX_LOADS = 8
MAX_TYPES = 8
MAX_SET = 12
MAX_SPACES = 60
MAX_PROVINCES = 24
MAX_BONUS_TILES = 32
MAX_SENATE = 30
MAX_ROUNDS = 8
MAX_REPEATS = 6
# No decision has more moves than the grid has spaces.
MAX_MOVES = MAX_SPACES
# Each type's free action can be another construction, with its own offer of an extra action.
MAX_TASKS = 2 * (MAX_TYPES + 1) + MAX_REPEATS

NO_PIECE = MAX_PIECES
NO_SLOT = TRAYS
CAMP = MAX_PROVINCES


class Action(IntEnum):
    SEAPORT = 0
    FORUM = 1
    MILITARY = 2
    SENATE = 3
    TRAJAN = 4
    CONSTRUCTION = 5


ACTIONS = len(Action)
EVERY_ACTION = (1 << ACTIONS) - 1

# A forum tile is its kind's number: the extra actions as in `Action`, then these.
FIRST_NEED = ACTIONS
WILD_COMMODITY = FIRST_NEED + NEEDS
WILD_DEMAND = WILD_COMMODITY + 1
WILD_CONSTRUCTION = WILD_DEMAND + 1
WILD_EXTRA_ACTION = WILD_CONSTRUCTION + 1
ONE_VOTE = WILD_EXTRA_ACTION + 1
FORUM_KINDS = ONE_VOTE + MAX_VOTES


class Cargo(IntEnum):
    IDENTICAL = 0
    PAIRS = 1
    DIFFERENT = 2


SHIPS = len(Cargo)


class Effect(IntEnum):
    """Of a Trajan tile. The first three are kept, and are numbered as the needs that they cover."""

    BREAD = 0
    GAMES = 1
    RELIGION = 2
    NONE = 3
    CARDS = 4
    WORKERS = 5
    LEGIONNAIRES = 6
    PLUS_TWO = 7


class PaysFor(IntEnum):
    """Of a bonus tile. The first three are numbered as the needs."""

    BREAD = 0
    GAMES = 1
    RELIGION = 2
    CARDS = 3
    WORKERS = 4
    LEGIONNAIRES = 5
    YELLOW_TILES = 6


class Phase(IntEnum):
    """Which decision is open. The first six choose a way to do the `Action` of that number."""

    SEAPORT = 0
    FORUM = 1
    MILITARY = 2
    SENATE = 3
    TRAJAN = 4
    CONSTRUCTION = 5
    TRAY = 6
    SOW = 7
    EFFECT = 8
    EXTRA_ACTION = 9
    DISCARD = 10
    PILE = 11
    DISPLAY = 12
    SHIP = 13
    LOAD = 14
    PROVINCE = 15
    SPACE = 16
    QUARTER_END = 17  # has one move, so that a replay can show it apart
    BONUS_TILE = 18
    FIRST_MARKER = 19
    FIRST_CARD = 20
    FIRST_TILE = 21
    RESOLVED = 22  # only within a move: it has opened no further decision


# Face-down pieces in no order. The first `size` are still in; those drawn lie behind them.
BAG = record(size=INT, stream=STREAM, pieces=(np.uint8, MAX_PIECES))
# Full in the rules, and as they now are in the state.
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
    workers=INT,  # in the camp, as are the legionnaires
    legionnaires=INT,
    leader=INDEX,
    provinces=INT,  # the set that its legionnaires hold
    spaces=INT,  # the set that its workers stand on
    reach=INT,  # and the set where the next may go
    senate=INDEX,
    height=INT,  # higher for a disc that arrived later
    tile_votes=INT,
    yellow=INT,  # sets of bonus tiles
    grey=INT,
    hand_size=INT,
    hand_kinds=INT,
    hand=(np.int16, MAX_COMMODITIES),
    shown=(np.int16, MAX_COMMODITIES),  # cards of the hand that the others saw it take
    display=(np.int16, MAX_COMMODITIES),
    card_bonus=(np.int16, MAX_COMMODITIES),  # what its bonus tiles pay for each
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
    newcomer=SEAT,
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
    # Setup: how far the pass in progress has come for this seat, and the stacks it took from.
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
    loads=INT,  # or cards displayed
    loaded_kinds=INT,
    # The board.
    grey_ships=INT,
    forum_kinds=INT,
    forum=(np.uint8, FORUM_KINDS),
    province_tiles=(np.uint8, MAX_PROVINCES + 1),
    stationed=(np.uint8, MAX_PROVINCES + 1),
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

MOVES = move_list(MAX_MOVES + 1)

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
COUNTS = ("tiles_completed", "extra_actions", "demands_unmet", "yellow_tiles", "grey_tiles")

GAME_ROW = game_row()
SEAT_ROW = seat_row(
    **{f"vp_{source}": np.int32 for source in SOURCES},
    **dict.fromkeys(COUNTS, np.int32),
    actions=(np.int32, ACTIONS),
)
