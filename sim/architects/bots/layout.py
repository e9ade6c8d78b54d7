"""The record of an Architects bot: its weights, and tables worked out from them and the rules."""

from evenhand.sim.architects.bots.weights import GREEDY, KNOTS, TIMED, UNTIMED
from evenhand.sim.architects.layout import CARD_KINDS, MAX_STAGES, MAX_TOKENS, MAX_WONDERS
from evenhand.sim.core.jit import INT, REAL, record
from evenhand.sim.core.records import bot_layout

# The clock is the number of resources that the nearest wonder lacks.
LATEST_CLOCK = KNOTS["early"]
# Shield counts up to this are tabled; larger ones are shifted down together.
MOST_SHIELDS = 15

PRICES = (REAL, CARD_KINDS)

CLOCK = record(
    **dict.fromkeys(TIMED, REAL),
    # Each token's worth, before and after a guess at what its taker's position adds.
    token_outlook=(REAL, MAX_TOKENS),
    token_guess=(REAL, MAX_TOKENS),
    blind_guess=REAL,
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
    greedy=record(**dict.fromkeys(GREEDY, REAL)),
    weights=record(**dict.fromkeys(UNTIMED, REAL)),
    # For each kind of card: the part of its price that never changes, and what is printed on it.
    fixed_price=PRICES,
    cats=PRICES,
    shields=PRICES,
    lasting_shields=PRICES,
    horns=PRICES,
    cat_cards=INT,
    # By horns still to sound: the cards that would start a battle.
    battle_cards=(INT, 12),
    effect_worth=(REAL, (MAX_WONDERS, MAX_STAGES)),
    clocks=(CLOCK, LATEST_CLOCK + 1),
    fronts=(FRONT, (MOST_SHIELDS + 1) ** 2),
)
