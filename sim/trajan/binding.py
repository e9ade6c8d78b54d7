"""Give the game-blind kernels this game's compiled functions."""

from functools import cache

from evenhand.sim.core import engine
from evenhand.sim.trajan import hidden, interventions, options, scoring, start, turn
from evenhand.sim.trajan.bots import planner, restrictions
from evenhand.sim.trajan.layout import STATE


@cache
def bind() -> None:
    engine.implement(
        STATE, [start, hidden, options, turn, scoring, interventions, restrictions, planner]
    )
