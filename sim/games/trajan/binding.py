"""Give the game-blind kernels this game's compiled functions."""

from functools import cache

from evenhand.sim.core import engine
from evenhand.sim.games.trajan import hidden, interventions, options, scoring, start, turn
from evenhand.sim.games.trajan.bots import planner, restrictions
from evenhand.sim.games.trajan.features import moves, view
from evenhand.sim.games.trajan.layout import STATE


@cache
def bind() -> None:
    engine.implement(
        STATE,
        [start, hidden, options, turn, scoring, interventions, restrictions, planner, view, moves],
    )
