"""The record of an Architects bot: its weights, and tables worked out from them and the rules."""

from enum import IntEnum

import numpy as np

from evenhand.sim.architects.bots.weights import GREEDY, KNOTS, TIMED, UNTIMED
from evenhand.sim.architects.layout import (
    CARD_KINDS,
    MAX_COST,
    MAX_ICONS,
    MAX_STAGES,
    MAX_TOKENS,
    MAX_WONDERS,
)
from evenhand.sim.core.jit import INT, REAL, record
from evenhand.sim.core.records import bot_layout

# The clock is the number of resources that the nearest wonder lacks.
LATEST_CLOCK = KNOTS["early"]
# Shield counts up to this are tabled; larger ones count as this.
MOST_SHIELDS = 15

# A stage that lacks more cards than any can cost is not there.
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
    stages=(record(worth=REAL, per_resource=REAL), MAX_WONDERS * MAX_STAGES),
)

# How a seat stands against one neighbour, in military tokens.
FRONT = record(
    now=REAL,  # won less lost, if the battle were now
    now_gain=REAL,  # what one more shield adds to that
    soon=REAL,  # the same two for the next battle, whenever it comes
    soon_gain=REAL,
    later_gain=REAL,  # what a lasting shield adds in a battle after that
)

BOT = bot_layout(
    is_greedy=bool,
    greedy=record(**dict.fromkeys(GREEDY, REAL), prices=PRICES),
    weights=record(**dict.fromkeys(UNTIMED, REAL)),
    # What is printed on each kind of card.
    cats=PRICES,
    shields=PRICES,
    lasting_shields=PRICES,
    horns=PRICES,
    # By horns still to sound: the cards that would start a battle.
    battle_cards=(INT, MAX_ICONS + 2),
    per_horn=REAL,  # 1 / (conflict tokens - 1)
    clocks=(CLOCK, LATEST_CLOCK + 1),
    fronts=(FRONT, (MOST_SHIELDS + 1) ** 2),
)
