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

# The clock is the number of resources that the nearest wonder lacks.
LATEST_CLOCK = KNOTS["early"]
# Shield counts up to this are in the table of battles; larger ones count as this.
MOST_SHIELDS = 15
FRONTS = 64
MOST_HORNS = 4
# That table has only these clocks, which keeps it in the processor's cache.
BATTLE_CLOCKS = (1, 2, 4, 6, 9, 12)
# In that table, gold's unused place holds what a shield without a card brings.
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
    # By cards short: one more resource for a stage is worth `step` and `share` of the stage,
    # and gold `gold` more.
    by_short=(record(step=REAL, share=REAL, gold=REAL, rival_step=REAL), NO_STAGE + 1),
    # Each token's worth, before and after a guess at what its taker's position adds.
    token_outlook=(REAL, MAX_TOKENS),
    token_guess=(REAL, MAX_TOKENS),
    blind_guess=REAL,
    battle_clock=INDEX,
    stages=(record(worth=REAL, per_resource=REAL), MAX_WONDERS * MAX_STAGES),
)

# An ability at one clock.
ABILITY = record(
    once=np.float32,  # the worth of one firing, for each of what it counts
    in_all=np.float32,  # and of all firings still to come
    kept=np.float32,  # the share of the present count that those will see
    to_come=np.float32,  # and how much more they will count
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
    shields=PRICES,  # on each kind of card
    abilities=(record(at=(ABILITY, LATEST_CLOCK + 1)), ABILITY_ROWS),
)
