"""The records of learning: what one game leaves to learn from, and how to learn from it."""

from typing import Any, NamedTuple

import numpy as np

from evenhand.sim.core.records import MAX_SEATS, WIDTH
from evenhand.sim.jit import INT, REAL, record

# Of a longer game only the start is learned from. Of a longer list of moves, only the first.
MAX_STEPS, MAX_OPTIONS, MAX_ENTRIES = 1 << 13, 1 << 15, 1 << 20
MAX_MOVES = 64

# Each range is a stretch of the trace's `entries` or `options`.
RANGE = record(start=INT, stop=INT)
OPTION = record(entries=RANGE, logit=REAL, probability=REAL)
# One look at the game by one seat. A seat that only watches has no options.
STEP = record(
    units=(np.int16, WIDTH),
    seat=INT,
    value=REAL,
    chance=REAL,
    changes=RANGE,
    options=RANGE,
    chosen=INT,
)
# A seat's hindsight, as its steps are gone through from the last to the first.
HINDSIGHT = record(slope=(np.float32, WIDTH), target=REAL, win_share=REAL)

TRACE = record(
    steps=(STEP, MAX_STEPS),
    hindsight=(HINDSIGHT, MAX_SEATS),
    options=(OPTION, MAX_OPTIONS),
    entries=(np.int32, MAX_ENTRIES),
    step_count=INT,
    option_count=INT,
    entry_count=INT,
)

LESSON = record(
    rate=REAL,
    # Factors on the policy's entropy, the value's error and the chance's, beside the reward.
    entropy=REAL,
    value=REAL,
    chance=REAL,
    # A pull towards even odds which, unlike entropy's, still reaches a move that was given up.
    revival=REAL,
    # The lambda of TD(lambda): how far a step's target trusts what happened over the next value.
    foresight=REAL,
    decay=REAL,
    steps_an_update=INT,
)


class Student(NamedTuple):
    """Arrays with a line for each row of the network."""

    weights: Any
    # The same in integers, which the games are played with.
    network: Any
    slopes: Any
    # The running mean square of each row's slopes, and each row's factor on the rate.
    spreads: Any
    rates: Any
