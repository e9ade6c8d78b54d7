"""Give the game-blind kernels this game's compiled functions."""

from functools import cache

from evenhand.sim.core import engine
from evenhand.sim.games.architects import interventions, options, scoring, start, turn
from evenhand.sim.games.architects.bots import restrictions, scripts
from evenhand.sim.games.architects.features import moves, view
from evenhand.sim.games.architects.layout import STATE


@cache
def bind() -> None:
    rules = [start, options, turn, scoring, interventions]
    engine.implement(STATE, [*rules, restrictions, scripts, view, moves])
