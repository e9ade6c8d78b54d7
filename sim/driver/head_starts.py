"""Where nothing in play reads VP, one game serves for any starting VP: only its winner changes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.core.outcome import TIE_BREAKS
from evenhand.sim.driver.experiments import reads_vp
from evenhand.sim.driver.playing import Rows
from evenhand.sim.scenario import Scenario


def head_start_keys(players: int) -> list[str]:
    return [f"seats.{seat}.vp" for seat in range(1, players + 1)]


def changes_in_play(scenario: Scenario) -> dict[str, Any]:
    """Its changes from the published rules, less the starting VP if they alter no move."""
    idle = [] if reads_vp(scenario) else head_start_keys(scenario.players)
    changes = scenario.rules.at(scenario.players).changes()
    return {key: value for key, value in changes.items() if key not in idle}


def _head_starts(scenario: Scenario) -> NDArray[np.int64]:
    rules = scenario.rules.at(scenario.players)
    return np.array([rules[key] for key in head_start_keys(scenario.players)])


def rescored(rows: Rows, played: Scenario, variant: Scenario) -> Rows:
    """With the scores and winners of a variant whose `changes_in_play` are those `played`."""
    seats = rows.seats.reshape(-1, played.players).copy()
    seats["score"] += _head_starts(variant) - _head_starts(played)
    standing = seats["score"].astype(np.int64) * TIE_BREAKS + seats["tie_break"]
    leads = standing == standing.max(axis=1, keepdims=True)
    seats["win_share"] = leads / leads.sum(axis=1, keepdims=True)
    return rows._replace(seats=seats.ravel())
