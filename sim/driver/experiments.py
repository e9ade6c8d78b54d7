"""Grant and choice experiments on a range of games. Each returns win shares, a row a game.

A game that ends before its branching moment has a row of NaN.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.core.experiments import DESIGN, NEVER, NO_ITEM, Kind, branch_batch
from evenhand.sim.core.jit import Record, blank
from evenhand.sim.driver import kernels
from evenhand.sim.scenario import Scenario

Shares = NDArray[np.float64]


class Arm(NamedTuple):
    gives_item: bool = False
    vp: int = 0


class Window(NamedTuple):
    """Sample the first pick after a random turn from `first` to `last_start`, up to `last`."""

    first: int
    last_start: int
    last: int = NEVER


def _design(kind: Kind, window: Window) -> Record:
    design = blank(DESIGN)
    design["kind"], design["item"] = kind, NO_ITEM
    design["first_turn"], design["last_start"], design["last_turn"] = window
    return design


def _branch(scenario: Scenario, design: Record, columns: int, games: range) -> Shares:
    shares = np.full((len(games), columns), np.nan)
    kernels.play(scenario.game, branch_batch, scenario.pack(games), design, shares)
    return shares


def grants(
    scenario: Scenario, turn: int, item: str | None, arms: Sequence[Arm], games: range
) -> Shares:
    """As `turn` begins a random seat gets what each arm gives; a column for each arm.

    One copy of `item`, which must have one, is out of the supply from the start in every arm.
    """
    design = _design(Kind.GRANT, Window(turn, turn))
    if item is not None:
        design["item"] = scenario.picked_items.index(item)
    design["arm_count"], design["arms"][: len(arms)] = len(arms), [tuple(arm) for arm in arms]
    return _branch(scenario, design, len(arms), games)


def choices(scenario: Scenario, window: Window, games: range) -> Shares:
    """At one pick of each game, the picker takes each item left; a column for each item."""
    return _branch(scenario, _design(Kind.CHOICE, window), len(scenario.picked_items), games)


def halfway(scenario: Scenario, games: range) -> tuple[Shares, Shares]:
    """Scores after half of each game's own rounds, and final win shares; a column for each seat."""
    rows = _branch(scenario, _design(Kind.HALFWAY, Window(0, 0)), 2 * scenario.players, games)
    return rows[:, : scenario.players], rows[:, scenario.players :]
