"""A packed bot, and the prices that it works out for one decision."""

from evenhand.sim.core.records import bot_layout
from evenhand.sim.games.trajan.bots.weights import PLANNER
from evenhand.sim.games.trajan.rules.constants import ACTIONS, ONE_VOTE, TRAYS, PaysFor
from evenhand.sim.jit import INT, REAL, record

MOST_HELD = 7
# The pieces that are worth less for each that is held already.
GLUTS = ("spare", "kept", "worker", "legionnaire")

BOT = bot_layout(
    **dict.fromkeys(PLANNER, REAL),
    # By action.
    liking=(REAL, ACTIONS),
    early_liking=(REAL, ACTIONS),
    fresh_liking=(REAL, ACTIONS),
    lapses=(REAL, ACTIONS),
    repeat_liking=(REAL, ACTIONS),
    # Lookup tables that replace branches: by markers lacking, by a flag, and by pieces held.
    readiness=(REAL, 3),
    tile_in_reach=(REAL, 2),
    **{f"{glut}_after": (REAL, MOST_HELD + 1) for glut in GLUTS},
)

# A working copy of a seat's trays, to try sowings on. For each tray: the markers that its tile
# still lacks, that tile's worth, and the worth of its action.
SKETCH = record(trays=(INT, TRAYS), lacks=(INT, TRAYS), tile=(REAL, TRAYS), turn=(REAL, TRAYS))

# All that the planner works out once for a decision, before it prices the moves.
OUTLOOK = record(
    # These fall from 1 to 0 over the last few turns, most of the game, and this quarter.
    soon=REAL,
    early=REAL,
    in_quarter=REAL,
    steps_in_quarter=INT,
    last_call=REAL,  # roughly the chance that the seat has no further turn in this quarter
    quarters_after=INT,
    usual_penalty=REAL,
    unmet=INT,
    bonus=(REAL, len(PaysFor)),  # what the seat's bonus tiles pay for one of each
    # The election: the worth of each place, and the extra votes likely to be needed for it.
    consul=REAL,
    vice_consul=REAL,
    first_votes=REAL,
    second_votes=REAL,
    vote_doubt=REAL,
    election_now=REAL,
    # The worth of one more card, of each forum tile, and of each action.
    card=REAL,
    forum_tiles=(REAL, ONE_VOTE),
    actions=(REAL, ACTIONS),
    # The worth of each way to do the construction action, while that decision is open.
    hire=REAL,
    build=REAL,
    # The trays as they are, and after the move being tried.
    sketch=SKETCH,
    trial=SKETCH,
)
