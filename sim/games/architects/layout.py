"""The records that hold the rules and a game in progress, and the room they leave."""

from enum import IntEnum

import numpy as np

from evenhand.sim.core.engine import move_list
from evenhand.sim.core.jit import INDEX, INT, record
from evenhand.sim.core.records import game_row, seat_row
from evenhand.sim.core.rng import STREAM

MIN_PLAYERS = 2
MAX_PLAYERS = 7
MAX_WONDERS = 16
MAX_STAGES = 8
MAX_COST = 6
MAX_DECK = 250
MAX_TOKEN_KINDS = 32
MAX_TOKENS = 60
MAX_LOOK = 25
MAX_ICONS = 10
# Eight open stages with 3,544 payments each, and the other steps.
MAX_MOVES = 30_000

# A card is its kind's number: resources, then science symbols, then gold, then blue and red.
FAMILY = 8
FIRST_RESOURCE = 0
FIRST_SYMBOL = FAMILY
GOLD = 2 * FAMILY
FIRST_OTHER = GOLD + 1
CARD_KINDS = 32

# Seat i's own deck is deck i.
CENTRE = MAX_PLAYERS
NO_CARD = CARD_KINDS
NOBODY = -1
# The cost of a stage that is not there: more than any hand can pay.
UNPAYABLE = 1 << 20


class Effect(IntEnum):
    NONE = 0
    TAKE_ANY = 1
    TAKE_TOKEN = 2
    TAKE_CENTRE = 3
    SEARCH_SIDE = 4
    TAKE_SIDES = 5
    SHIELDS = 6


class Phase(IntEnum):
    """Which decision is open."""

    TURN_CARD = 0
    NEXT_STEP = 1
    TOKEN = 2
    ANY_CARD = 3
    SIDE_TO_SEARCH = 4
    CARD_TO_KEEP = 5
    # These have one move each, so that a replay can show them apart.
    CENTRE_CARD = 6
    LEFT_CARD = 7
    RIGHT_CARD = 8
    BATTLE = 9


class Ending(IntEnum):
    WONDER = 0
    EXHAUSTED = 1


# Cards or tokens in no order: one is chosen at random only when it is revealed.
PILE = record(
    size=INT,  # with the top card
    top=INDEX,
    buried=INT,  # the entries of `pieces` in use
    stream=STREAM,
    left=(np.uint8, 64),  # copies of each piece, with the top card: what anyone can count
    pieces=(np.uint8, MAX_DECK),
)

CARD = record(
    resource=INT,  # its bit among the resources, or 0
    symbol=INT,  # its bit among the science symbols, or 0
    vp=INT,
    cats=INT,
    shields=INT,
    horned_shields=INT,
    horns=INT,
    draw_tokens=INT,  # the tokens that it earns a draw from
)

STAGE = record(cost=INT, identical=np.bool_, vp=INT, effect=INT)

# What follows from having built a given set of stages.
PLAN = record(
    open=INT,
    different_cost=INT,  # of the cheapest open stage of each pattern
    identical_cost=INT,
    different_stage=INDEX,
    identical_stage=INDEX,
    cost_left=INT,
    vp_left=INT,
)

WONDER = record(
    stage_count=INT,
    look=INT,
    shields=INT,
    deck=PILE,
    stages=(STAGE, MAX_STAGES),
    plans=(PLAN, 1 << MAX_STAGES),
)

# One row for each physical token, since each copy acts by itself.
TOKEN = record(
    kind=INT,
    copies=INT,  # the set of all tokens of its kind
    draw_cards=INT,
    double_gold=INT,
    any_resources=INT,
    shields=INT,
    vp=INT,
    vp_if_finished=INT,
    vp_per_cat=INT,
    vp_per_military=INT,
    vp_per_token=INT,
    vp_of_copy=(np.int32, MAX_TOKENS),  # what the first, second, ... copy held adds
)

RULES = record(
    players=INT,
    finish_round=np.bool_,
    tokens_force_build=np.bool_,
    grey_first=np.bool_,
    cat_vp=INT,
    military_vp=INT,
    conflict_tokens=INT,
    face_up_tokens=INT,
    science_identical=INT,
    science_different=INT,
    # Sets of card kinds.
    grey_cards=INT,
    yellow_cards=INT,
    green_cards=INT,
    blue_cards=INT,
    red_cards=INT,
    horned_cards=INT,
    stage_draw_tokens=INT,
    seat_after=(INDEX, MAX_PLAYERS),
    seat_before=(INDEX, MAX_PLAYERS),
    seat_vp=(INT, MAX_PLAYERS),
    centre=PILE,
    stack=PILE,
    cards=(CARD, CARD_KINDS),
    tokens=(TOKEN, MAX_TOKENS),
    wonders=(WONDER, MAX_WONDERS),
)

SEAT = record(
    wonder=INDEX,
    built=INT,
    plan=PLAN,
    resources=INT,  # tallies, see tally.py
    symbols=INT,
    # Cards lacking for the cheapest open stage of each pattern, and for the whole wonder.
    short_different=INT,
    short_identical=INT,
    lacking=INT,
    shields=INT,  # all of them
    horned_shields=INT,  # those that leave after a battle
    military=INT,
    cats=INT,
    vp=INT,  # the score so far, the cat aside
    stage_vp=INT,
    blue_vp=INT,
    seat_vp=INT,
    tokens=INT,
    # Sums over the tokens held.
    draw_cards=INT,
    double_gold=INT,
    any_resources=INT,
    vp_if_finished=INT,
    vp_per_cat=INT,
    vp_per_military=INT,
    vp_per_token=INT,
    held=(np.int16, CARD_KINDS),
    taken_from=(np.int16, MAX_PLAYERS + 1),  # each deck
)

STATE = record(
    seat=INDEX,
    turn=INT,
    over=np.bool_,
    phase=INT,
    finished=np.bool_,  # some wonder is
    cards_left=INT,
    cat=INT,
    centre_seen_by=INT,
    horns=INT,
    battles=INT,
    supply=INT,  # the tokens that nobody holds
    face_up=INT,
    last_token=INT,
    # These lapse with the turn.
    draws=INT,
    drawn_tokens=INT,
    double_gold_used=INT,
    any_resources_used=INT,
    # A search of a side deck in progress.
    searched=INT,
    seen_count=INT,
    seen=(np.uint8, MAX_LOOK),
    seats=(SEAT, MAX_PLAYERS),
    decks=(PILE, MAX_PLAYERS + 1),
    stack=PILE,
)

MOVES = move_list(MAX_MOVES)

GAME_ROW = game_row(battles=np.int32, empty_decks=np.int32)
SEAT_ROW = seat_row(
    vp_stages=np.int32,
    vp_blue=np.int32,
    vp_cat=np.int32,
    vp_military=np.int32,
    vp_tokens=np.int32,
    vp_seat=np.int32,
    stages_built=np.int32,
    cards_taken=np.int32,
    left_cards_taken=np.int32,
    right_cards_taken=np.int32,
    centre_cards_taken=np.int32,
    tokens=INT,
)
