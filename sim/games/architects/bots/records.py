"""The record of an Architects bot: its weights, and tables worked out from them and the rules."""

from enum import IntEnum

import numpy as np

from evenhand.sim.core.records import bot_layout
from evenhand.sim.games.architects.bots.weights import GREEDY, KNOTS, TIMED, UNTIMED
from evenhand.sim.games.architects.rules.constants import (
    ABILITY_ROWS,
    CARD_KINDS,
    GOLD,
    MAX_COST,
    MAX_STAGES,
    MAX_TOKENS,
    MAX_WONDERS,
)
from evenhand.sim.jit import INDEX, REAL, record

# The clock is the number of resources lacking for the wonder that is nearest to being finished.
LATEST_CLOCK = KNOTS["early"]
# The table of battles goes up to this many shields, and treats more as this many.
MOST_SHIELDS = 15
FRONTS = 64
MOST_HORNS = 4
# The table of battles has only these clocks, which keeps it in the processor's cache.
BATTLE_CLOCKS = (1, 2, 4, 6, 9, 12)
# The table of battles uses gold's spare place for a shield that comes without a card.
BARE_SHIELD = GOLD

# The cards lacking for a stage that is not there: more than any can cost.
NO_STAGE = MAX_COST + 1

PRICES = (np.float32, CARD_KINDS)


class Cat(IntEnum):
    """Who has the cat."""

    NOBODY = 0
    RIVAL = 1
    MINE = 2


# All that depends on the clock alone.
CLOCK = record(
    **dict.fromkeys(TIMED, REAL),
    # By `Cat`: each card's price, leaving out what depends on the position.
    prices=(record(of_cards=PRICES), len(Cat)),
    rival_prices=PRICES,
    # By cards short of a stage: a resource is worth `step` plus `share` times the stage's worth.
    # A gold card is worth `gold` more.
    by_short=(record(step=REAL, share=REAL, gold=REAL, rival_step=REAL), NO_STAGE + 1),
    # Each token's worth, before and after a guess at what its taker's position adds.
    token_outlook=(REAL, MAX_TOKENS),
    token_guess=(REAL, MAX_TOKENS),
    blind_guess=REAL,
    battle_clock=INDEX,
    stages=(record(worth=REAL, per_resource=REAL), MAX_WONDERS * MAX_STAGES),
)

# An ability's worth at one value of the clock.
ABILITY = record(
    once=np.float32,  # the worth of one firing, per unit of the ability's count
    in_all=np.float32,  # the same, for all firings still to come
    kept=np.float32,  # the share of the present count that later firings will see
    to_come=np.float32,  # how much the count will grow for them
)

BOT = bot_layout(
    is_greedy=bool,
    greedy=record(**dict.fromkeys(GREEDY, REAL), prices=PRICES),
    weights=record(**dict.fromkeys(UNTIMED, REAL)),
    cats=PRICES,  # icons on each kind of card
    clocks=(CLOCK, LATEST_CLOCK + 1),
    # By a seat's shields and a neighbour's: their front (see battle_table.py).
    fronts=(np.uint8, (MOST_SHIELDS + 1, MOST_SHIELDS + 1)),
    # By front, horns to go and battle clock: the military tokens that each card brings.
    battles=(record(of_cards=PRICES), (FRONTS, MOST_HORNS + 1, len(BATTLE_CLOCKS))),
    # By clock and kind: the chance that a card still counts when that matters.
    lasting=(np.float32, (LATEST_CLOCK + 1, CARD_KINDS)),
    shields=PRICES,  # shields on each kind of card
    abilities=(record(at=(ABILITY, LATEST_CLOCK + 1)), ABILITY_ROWS),
)
