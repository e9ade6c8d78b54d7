"""Starting VP. If no move depends on VP, a game is played once and rescored for each amount."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.core.outcome import TIE_BREAKS
from evenhand.sim.driver.experiments import reads_vp
from evenhand.sim.driver.playing import Rows, play_games
from evenhand.sim.scenarios.scenario import Scenario


def head_start_keys(players: int) -> list[str]:
    return [f"seats.{seat}.vp" for seat in range(1, players + 1)]


def changes_in_play(scenario: Scenario) -> dict[str, Any]:
    """A scenario's changes from the published rules, less starting VP if those alter no move."""
    idle = [] if reads_vp(scenario) else head_start_keys(scenario.players)
    changes = scenario.rules.at(scenario.players).changes()
    return {key: value for key, value in changes.items() if key not in idle}


def head_starts(scenario: Scenario) -> NDArray[np.int64]:
    rules = scenario.rules.at(scenario.players)
    return np.array([rules[key] for key in head_start_keys(scenario.players)])


def standings(rows: Rows, players: int) -> NDArray[np.int64]:
    """Score and tie-break as one number, by seat and game. A VP is worth `TIE_BREAKS`."""
    flat = rows.seats["score"].astype(np.int64) * TIE_BREAKS + rows.seats["tie_break"]
    return np.ascontiguousarray(flat.reshape(-1, players).T)


def win_shares(standing: NDArray[np.int64]) -> NDArray[np.float64]:
    leads = standing == standing.max(axis=0)
    return np.asarray(leads / leads.sum(axis=0))


def rescored(rows: Rows, played: Scenario, variant: Scenario) -> Rows:
    """The rows of `played`, rescored for a variant that differs only in starting VP."""
    seats = rows.seats.reshape(-1, played.players).copy()
    seats["score"] += head_starts(variant) - head_starts(played)
    rows = rows._replace(seats=seats.ravel())
    rows.seats["win_share"] = win_shares(standings(rows, played.players)).T.ravel()
    return rows


def play_with_head_start(scenario: Scenario, games: range, kind: str, number: int, vp: int) -> Rows:
    """Play with `vp` extra for the "seat", "dealt" item or "bot" (`kind`) of that `number`."""
    packed = scenario.pack(games)
    to = packed.batch["head_start"]
    to["seat"] = to["dealt"] = to["bot"] = -1
    to[kind], to["vp"] = number, vp
    return play_games(scenario, games, packed)
