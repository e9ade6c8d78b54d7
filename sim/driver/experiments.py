"""Grant and choice experiments on a range of games. Each returns win shares, a row a game.

A game that ends before its branching moment has a row of NaN.
"""

from collections.abc import Sequence, Sized
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.core.experiments import DESIGN, NEVER, Kind, branch_batch
from evenhand.sim.driver import kernels
from evenhand.sim.jit import Record, blank
from evenhand.sim.scenarios.scenario import Scenario

Shares = NDArray[np.float64]
Turns = int | Sequence[int]
Items = str | Sequence[str] | None


class Arm(NamedTuple):
    # The set of the experiment's items that it gives: 1 or True for the first, 2 for the second.
    gives: int = 0
    vp: int = 0
    # Which seat receives, counted on from the game's random seat. The arm reports its share.
    further: int = 0


class Window(NamedTuple):
    """Sample the first pick after a random turn from `first` to `last_start`, up to `last`."""

    first: int
    last_start: int
    last: int = NEVER


def _design(kind: Kind, window: Window) -> Record:
    design = blank(DESIGN)
    design["kind"] = kind
    design["first_turn"], design["last_start"], design["last_turn"] = window
    return design


def reads_vp(scenario: Scenario) -> bool:
    """Whether a grant of VP can change how a game goes on."""
    return scenario.game.experiments.reads_vp or any(
        bot.budget or bot.networks for bot in scenario.bots
    )


def _packed(scenario: Scenario, arms: Sequence[Arm]) -> list[tuple[int, int, int, bool]]:
    """Each arm, and whether it can reuse the play of the arm before it."""
    gifts = [(arm.gives, arm.further if arm.gives else 0) for arm in arms]
    return [
        (*arm, gift == last and not reads_vp(scenario))
        for arm, gift, last in zip(arms, gifts, [None, *gifts], strict=False)
    ]


def _branch(scenario: Scenario, design: Record, columns: int, games: range) -> Shares:
    shares = np.full((len(games), columns), np.nan)
    packed = scenario.pack(games)
    kernels.call(scenario, packed, branch_batch, *packed, design, shares)
    return shares


def grants_by_dealt(
    scenario: Scenario, turns: Turns, items: Items, arms: Sequence[Arm], games: range
) -> tuple[Shares, Shares]:
    """Give a random seat what each arm gives, at the start of one of `turns`.

    Returns a column for each arm, and the number of the item that each game's seat was dealt. A
    copy of each of `items` is out of the supply from the start in every arm, so there must be one.
    """
    moments = list(turns) if isinstance(turns, Sequence) else [turns]
    names = [items] if isinstance(items, str) else items or []
    numbers = [scenario.picked_items.index(name) for name in names]
    design = _design(Kind.GRANT, Window(0, len(moments) - 1))
    lists: dict[str, Sized] = {"moment": moments, "item": numbers, "arm": _packed(scenario, arms)}
    for name, own in lists.items():
        design[f"{name}_count"], design[f"{name}s"][: len(own)] = len(own), own
    rows = _branch(scenario, design, len(arms) + 1, games)
    return rows[:, :-1], rows[:, -1]


def grants(
    scenario: Scenario, turns: Turns, items: Items, arms: Sequence[Arm], games: range
) -> Shares:
    return grants_by_dealt(scenario, turns, items, arms, games)[0]


def choices(scenario: Scenario, window: Window, games: range) -> Shares:
    """Win shares if the picker takes each item left, at one pick a game; a column an item."""
    return _branch(scenario, _design(Kind.CHOICE, window), len(scenario.picked_items), games)


def halfway(scenario: Scenario, games: range) -> tuple[Shares, Shares]:
    """Scores after half of each game's own rounds, and final win shares; a column for each seat."""
    rows = _branch(scenario, _design(Kind.HALFWAY, Window(0, 0)), 2 * scenario.players, games)
    return rows[:, : scenario.players], rows[:, scenario.players :]
