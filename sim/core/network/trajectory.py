"""The records of training: what one game leaves to learn from, and how to learn from it."""

from typing import Annotated, Any, NamedTuple, TypeAlias

import numpy as np

from evenhand.sim.core.records import MAX_FEATURES, MAX_MOVE_FEATURES, MAX_MOVES, MAX_SEATS, WIDTH
from evenhand.sim.jit import INT, REAL, Holds, Record, record

# A game that fills the `USUAL` room is learned from in parts. The rest of the room holds any one
# decision, since no game can list more than `MAX_MOVES` moves.
USUAL_STEPS, USUAL_ACTIONS, USUAL_ENTRIES = 1 << 13, 1 << 15, 1 << 20
_DECISION_STEPS = 2
_DECISION_ENTRIES = 2 * _DECISION_STEPS * MAX_FEATURES + MAX_MOVES * MAX_MOVE_FEATURES

# A slice of the trajectory's `entries` or `actions`.
SPAN = record(start=INT, stop=INT)
# A legal move, with its features.
ACTION = record(entries=SPAN, logit=REAL, probability=REAL)
# One forward pass for one seat. A seat that is not to move has no actions.
STEP = record(
    activations=(np.int16, WIDTH),
    seat=INT,
    value=REAL,
    win_probability=REAL,
    changes=SPAN,
    actions=SPAN,
    chosen=INT,
)
# What the backward pass carries for a seat, from its last step to its first.
BACKWARD = record(gradient=(np.float32, WIDTH), steps=INT, target=REAL, win_share=REAL)

TRAJECTORY = record(
    steps=(STEP, USUAL_STEPS + _DECISION_STEPS),
    backward=(BACKWARD, MAX_SEATS),
    actions=(ACTION, USUAL_ACTIONS + MAX_MOVES),
    entries=(np.int32, USUAL_ENTRIES + _DECISION_ENTRIES),
    step_count=INT,
    action_count=INT,
    entry_count=INT,
    # The size of the moves' gradients that were rounded to 0, and are yet to be made up for.
    skipped=REAL,
    # Of every step since the record was made.
    activation_sums=(np.float32, WIDTH),
)

# gradients.py shows the objective that the first five fields appear in.
HYPERPARAMETERS = record(
    entropy_weight=REAL,
    value_weight=REAL,
    win_weight=REAL,
    # The weight of the log barrier, which unlike entropy still lifts a move of near-zero chance.
    barrier_weight=REAL,
    # How much a step's target follows the later outcome, rather than the next step's value.
    td_lambda=REAL,
    # A move's gradient below this is added only now and then, at this size.
    least_delta=REAL,
    # The share of the mean activations that the gradients of moves and estimates leave out.
    centring=REAL,
    learning_rate=REAL,
    weight_decay=REAL,
    steps_per_update=INT,
)

Trajectory: TypeAlias = Annotated[Record, Holds(TRAJECTORY)]
Hyperparameters: TypeAlias = Annotated[Record, Holds(HYPERPARAMETERS)]


class TrainState(NamedTuple):
    """Arrays whose first axis is the network's rows."""

    weights: Annotated[Any, Holds(np.float32, axes=2)]
    # The weights as integers, which the games are played with.
    quantised: Annotated[Any, Holds(np.int16, axes=2)]
    gradients: Annotated[Any, Holds(np.float32, axes=2)]
    has_gradient: Annotated[Any, Holds(np.bool_, axes=1)]
    # Each row's amount in the accumulator, summed over the steps that `gradients` are from.
    input_sums: Annotated[Any, Holds(INT, axes=1)]
    # The running mean square of each row's gradients, and each row's factor on the learning rate.
    mean_squares: Annotated[Any, Holds(REAL, axes=1)]
    rate_scales: Annotated[Any, Holds(REAL, axes=1)]
