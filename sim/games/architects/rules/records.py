"""The records that hold the rules and a game in progress."""

import numpy as np

from evenhand.sim.core.engine import move_list
from evenhand.sim.core.rng import STREAM
from evenhand.sim.games.architects.rules.constants import (
    ABILITY_ROWS,
    CARD_KINDS,
    FIRST_OTHER,
    MAX_DECK,
    MAX_ICONS,
    MAX_LISTED,
    MAX_LOOK,
    MAX_MEDALS,
    MAX_MOVES,
    MAX_NEEDS,
    MAX_PLAYERS,
    MAX_STAGES,
    MAX_TOKENS,
    MAX_WONDERS,
    Origin,
)
from evenhand.sim.jit import INDEX, INT, record

# Cards or tokens in no order: one is chosen at random only when it is revealed.
PILE = record(
    size=INT,  # including the top card
    top=INDEX,
    face_down=INT,  # the entries of `pieces` in use
    ran_out=INT,  # the turn in which it last ran out
    baseline_size=INT,  # 0 unless it follows a deck of another size: see paired_decks.py
    stream=STREAM,
    left=(np.uint8, 64),  # copies of each piece, including the top card: public knowledge
    pieces=(np.uint8, MAX_DECK),
)

COUNT = record(kind=np.uint8, least=np.int16, cards=np.uint32)
NEEDS = record(size=INDEX, counts=(COUNT, MAX_NEEDS))

ABILITY = record(
    when=np.uint8,
    do=np.uint8,
    origin=np.uint8,
    reach=np.uint8,
    look=np.uint8,
    card=np.uint8,
    optional=np.bool_,
    refund=np.bool_,
    is_extra_draw=np.bool_,
    amount=np.int32,  # 0 with `by_copies`: see `vp_of_copy` and `set_vp`
    cards=np.uint32,  # the kinds of card that match the ability's `of`
    limit=INT,  # its bit among the limits, or 0
    per=COUNT,
    needs=NEEDS,
)

# A component's rows of the table of abilities, and the set of moments at which any of them fires.
SPAN = record(first=INDEX, end=INDEX, triggers=INDEX)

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

STAGE = record(
    cost=INT,
    identical=np.bool_,
    star=np.bool_,
    has_effect=np.bool_,  # an ability of its own, or one of the wonder's for its star
    vp=INT,
    abilities=SPAN,
)

# The open stages, and the cost and VP left, for a given set of built stages.
PLAN = record(
    open=INT,
    different_cost=INT,  # of the cheapest open stage of each pattern
    identical_cost=INT,
    different_stage=INDEX,
    identical_stage=INDEX,
    cost_left=INT,
    vp_left=INT,
    is_last=np.bool_,  # whether at most one stage is left
)

# A component's `slot` is its place among a learned bot's features: see features/slots.py.
WONDER = record(
    slot=np.uint8,
    stage_count=INT,
    starred=INT,  # a set of stages
    abilities=SPAN,
    ability_stages=INT,  # the set of stages that have abilities of their own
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
    abilities=SPAN,
)

MEDAL = record(slot=np.uint8, vp=INT, needs=NEEDS, abilities=SPAN)

RULES = record(
    players=INT,
    finish_round=np.bool_,
    tokens_force_build=np.bool_,
    grey_first=np.bool_,
    # Whether the rules need the engine's slower path: see turn.py.
    extended=np.bool_,
    reshuffles=np.bool_,
    last_turn=INT,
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
    cards_with_horns=(np.uint32, MAX_ICONS + 2),  # by number: those that have at least so many
    plain_use=(np.uint8, CARD_KINDS + 1),  # see features/fields.py
    token_slots=(np.uint8, MAX_TOKENS),
    stage_draw_tokens=INT,
    # The sets of card kinds and of tokens that have rows in the table of abilities.
    ability_cards=INT,
    ability_tokens=INT,
    turn_limits=INT,  # the limits that lapse with the turn
    medal_count=INT,
    open_medals=INT,
    battle_medals=INT,
    seat_after=(INDEX, MAX_PLAYERS),
    seat_before=(INDEX, MAX_PLAYERS),
    seat_vp=(INT, MAX_PLAYERS),
    centre=PILE,
    stack=PILE,
    cards=(CARD, CARD_KINDS),
    tokens=(TOKEN, MAX_TOKENS),
    wonders=(WONDER, MAX_WONDERS),
    medals=(MEDAL, MAX_MEDALS),
    seat_abilities=(SPAN, MAX_PLAYERS),
    card_abilities=(SPAN, CARD_KINDS),
    # By kind of card and copies held: what they score together.
    set_vp=(np.int32, (CARD_KINDS, MAX_TOKENS + 1)),
    abilities=(ABILITY, ABILITY_ROWS),
)

# The sum of a seat's standing abilities, apart from those in its tokens' own fields.
STANDING = record(
    vp=(np.int32, len(Origin)),
    shields=np.int32,
    double_gold=np.uint8,
    any_resources=np.uint8,
    discount=np.uint8,
    sees_centre=np.bool_,
    keeps_horned=np.bool_,
    produced=(np.uint8, FIRST_OTHER),
    discount_limits=INT,  # the limits that building the next stage uses up
)

SEAT = record(
    wonder=INDEX,
    built=INT,
    plan=PLAN,
    resources=INT,  # `resources` and `symbols` are multisets
    symbols=INT,
    # Cards lacking for the cheapest open stage of each pattern, and for the whole wonder.
    short_different=INT,
    short_identical=INT,
    lacking=INT,
    shields=INT,  # including the horned shields
    horned_shields=INT,  # the shields that are discarded after a battle
    military=INT,
    cats=INT,
    vp=INT,  # the score so far, without the cat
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
    taken_from=(np.int32, MAX_PLAYERS + 2),  # each deck, and `ELSEWHERE`
    triggers=INDEX,  # the set of moments at which anything that the seat has owned fires
    medals=np.uint32,
    medals_in_reach=np.uint32,
    limits_used=INT,
    turns=np.int32,  # counted only under extended rules
    extra_turns=np.int32,
    shield_debt=np.int32,  # how far below 0 the seat's shields would add up to
    # Tokens won, and neighbours lost to, in the last battle.
    battle_tokens=np.uint8,
    defeats=np.uint8,
    # How often its wonder's abilities fired, and how often one then had nothing to do.
    powers=np.int32,
    empty_powers=np.int32,
    earned_vp=(np.int32, len(Origin)),  # from abilities that fired, and medals
    standing=STANDING,
)

# An ability that waits to fire, and the repeats that it has left.
FIRING = record(ability=np.uint16, seat=np.uint8, left=np.int8)

# What a seat's next stage lacks, and the sets of kinds of card that would help the seat.
WANTS = record(
    short=INT,
    stage=INDEX,  # the one that is nearest
    advancing=INT,
    building=INT,
    finishing=INT,
    trading=INT,
    # The greys that advance, the greens that trade and the reds that start a battle.
    timely=INT,
)

STATE = record(
    seat=INDEX,  # who decides
    mover=INT,  # whose turn it is: `NOBODY` during the setup
    turn=INT,
    over=np.bool_,
    phase=INT,
    period=INT,
    finished=np.bool_,  # whether any wonder is finished
    cut_short=np.bool_,
    cards_left=INT,
    cat=INT,
    centre_seen_by=INT,
    horns=INT,
    battles=INT,
    supply=INT,  # the tokens that nobody holds
    face_up=INT,
    last_token=INT,
    medals_left=INT,
    new_cards=INT,
    # These lapse with the turn.
    draws=INT,
    drawn_tokens=INT,
    double_gold_used=np.int16,
    any_resources_used=np.int16,
    listed=np.int32,
    # A search of a deck in progress.
    searched=INT,
    seen_count=INT,
    seen=(np.uint8, MAX_LOOK),
    seats=(SEAT, MAX_PLAYERS),
    decks=(PILE, MAX_PLAYERS + 1),
    stack=PILE,
    discards=(np.int16, CARD_KINDS),  # kept only under extended rules
    # The agenda is a stack of `waiting` entries. Those from `stacked` on are not yet reversed.
    waiting=INT,
    stacked=INT,
    agenda=(FIRING, MAX_LISTED),
    # Working space for a learned bot, which no rule reads: see features/wants.py.
    wants=(WANTS, MAX_PLAYERS),
)

MOVES = move_list(MAX_MOVES)
