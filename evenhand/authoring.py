"""All that a game needs, and all of it stable. docs/reference/authoring.md describes it."""

from evenhand.sim.authoring.declaration import Game
from evenhand.sim.authoring.field_kinds import (
    card,
    cards,
    choice,
    flag,
    number,
    pile,
    player,
    points,
)
from evenhand.sim.authoring.fields import NONE, hidden, per_seat, private, row
from evenhand.sim.authoring.helpers import (
    add_move,
    add_moves,
    draw,
    end_turn,
    has,
    one_of,
    roll,
    score,
    some_of,
)
from evenhand.sim.game.bots import Weight
from evenhand.sim.game.experiments import Reading
from evenhand.sim.game.text import Step
from evenhand.sim.jit import Record
from evenhand.sim.jit.bits import lowest, size_of, without_lowest

__all__ = [
    "NONE",
    "Game",
    "Reading",
    "Record",
    "Step",
    "Weight",
    "add_move",
    "add_moves",
    "card",
    "cards",
    "choice",
    "draw",
    "end_turn",
    "flag",
    "has",
    "hidden",
    "lowest",
    "number",
    "one_of",
    "per_seat",
    "pile",
    "player",
    "points",
    "private",
    "roll",
    "row",
    "score",
    "size_of",
    "some_of",
    "without_lowest",
]
