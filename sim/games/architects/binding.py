"""Give the game-blind kernels this game's compiled functions."""

from functools import cache

from evenhand.sim.core import engine
from evenhand.sim.games.architects import interventions, options, scoring, start, turn
from evenhand.sim.games.architects.bots import restrictions, scripts
from evenhand.sim.games.architects.layout import STATE


@cache
def bind() -> None:
    engine.implement(STATE, [start, options, turn, scoring, interventions, restrictions, scripts])
