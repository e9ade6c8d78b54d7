"""A packed bot, and the prices that it works out for one decision."""

from typing import Annotated, TypeAlias

import numpy as np

from evenhand.sim.core.records import bot_layout
from evenhand.sim.games.trajan.bots.sketch import SKETCH, UNTILED
from evenhand.sim.games.trajan.bots.weights import PLANNER
from evenhand.sim.games.trajan.rules.constants import (
    ACTIONS,
    MAX_PIECES,
    MAX_PROVINCES,
    MAX_ROUNDS,
    MAX_SET,
    MAX_TOKENS,
    MAX_TYPES,
    ONE_VOTE,
    TRAYS,
    Effect,
)
from evenhand.sim.jit import INT, REAL, Holds, Record, record

MOST_HELD = 7
# Room for the provinces and the camp, in a whole vector.
PLACES = 32
# The pieces that are worth less for each that is held already.
GLUTS = ("spare", "kept")

BOT = bot_layout(
    **dict.fromkeys(PLANNER, REAL),
    # By action.
    liking=(REAL, ACTIONS),
    early_liking=(REAL, ACTIONS),
    fresh_liking=(REAL, ACTIONS),
    lapses=(REAL, ACTIONS),
    repeat_liking=(REAL, ACTIONS),
    # Lookup tables that replace branches: by markers lacking, and by pieces held.
    readiness=(REAL, UNTILED + 1),
    **{f"{glut}_after": (REAL, MOST_HELD + 1) for glut in GLUTS},
    # What follows from the weights and the rules alone. packing.py says what each is.
    usual_penalty=REAL,
    reserve=(REAL, (MAX_ROUNDS + 1, 2)),
    set_gain=(REAL, MAX_SET + 1),
    turns_a_step=REAL,
    one_colour=(REAL, MAX_PIECES + 1),
    manned=(REAL, 2),
    beside=(np.int16, (MAX_PROVINCES, PLACES)),
    worker_use=(REAL, MAX_TOKENS + 1),
    legionnaire_use=(REAL, MAX_TOKENS + 1),
    further_repeats=(REAL, 2),
    spends=(REAL, (ACTIONS, 2)),
)

# All that the planner works out once for a decision, before it prices the moves.
OUTLOOK = record(
    # These fall from 1 to 0 over the last few turns, most of the game, and this quarter.
    soon=REAL,
    early=REAL,
    in_quarter=REAL,
    steps_in_quarter=INT,
    last_call=REAL,  # roughly the chance that the seat has no further turn in this quarter
    quarters_after=INT,
    unmet=INT,
    # The election: the worth of each place, and the extra votes likely to be needed for it.
    consul=REAL,
    vice_consul=REAL,
    first_votes=REAL,
    second_votes=REAL,
    vote_doubt=REAL,
    election_now=REAL,
    # The trays. Before the arrays, LLVM can tell that no write to those changes them.
    sketch=SKETCH,
    # The worth of one more card, of each forum tile, and of each action.
    card=REAL,
    forum_tiles=(REAL, ONE_VOTE + 1),  # the last is for no tile
    actions=(REAL, ACTIONS),
    effects=(REAL, len(Effect)),  # of a Trajan tile: for one card or token, if it gives several
    # For taking a Trajan tile: the usual share of its worth, and the share less for full slots.
    tile_share=REAL,
    crowding=REAL,
    # By place: the most VP for a station one march further.
    further_vp=(np.int16, PLACES),
    # By type of construction tile: the VP that one more adds to its set, and its further worth.
    set_gain=(REAL, MAX_TYPES),
    type_worth=(REAL, MAX_TYPES),
    # The worth of each way to do the construction action, while that decision is open.
    hire=REAL,
    build=REAL,
    # By tray: the worth of its tile, and of a turn that ends there, without and then with it.
    # The turn at `NO_SLOT` is that of an empty tray, and is worth nothing.
    tiles=(REAL, TRAYS),
    turns=(REAL, 2 * (TRAYS + 1)),
)
Outlook: TypeAlias = Annotated[Record, Holds(OUTLOOK, noalias=True)]
