"""Give the game-blind kernels this game's compiled functions."""

from functools import cache

from evenhand.sim.architects import interventions, options, scoring, start, turn
from evenhand.sim.architects.bots import restrictions, scripts
from evenhand.sim.architects.layout import STATE
from evenhand.sim.core import engine


@cache
def bind() -> None:
    engine.implement(STATE, [start, options, turn, scoring, interventions, restrictions, scripts])
