"""Starting VP. Where nothing in play reads VP, one game serves for any: only its winner changes."""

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
    """Its changes from the published rules, less the starting VP if they alter no move."""
    idle = [] if reads_vp(scenario) else head_start_keys(scenario.players)
    changes = scenario.rules.at(scenario.players).changes()
    return {key: value for key, value in changes.items() if key not in idle}


def head_starts(scenario: Scenario) -> NDArray[np.int64]:
    rules = scenario.rules.at(scenario.players)
    return np.array([rules[key] for key in head_start_keys(scenario.players)])


def standings(rows: Rows, players: int) -> NDArray[np.int64]:
    """A row for each seat and a column for each game. The highest wins; a VP adds `TIE_BREAKS`."""
    flat = rows.seats["score"].astype(np.int64) * TIE_BREAKS + rows.seats["tie_break"]
    return np.ascontiguousarray(flat.reshape(-1, players).T)


def win_shares(standing: NDArray[np.int64]) -> NDArray[np.float64]:
    leads = standing == standing.max(axis=0)
    return np.asarray(leads / leads.sum(axis=0))


def rescored(rows: Rows, played: Scenario, variant: Scenario) -> Rows:
    """With the scores and winners of a variant whose `changes_in_play` are those `played`."""
    seats = rows.seats.reshape(-1, played.players).copy()
    seats["score"] += head_starts(variant) - head_starts(played)
    rows = rows._replace(seats=seats.ravel())
    rows.seats["win_share"] = win_shares(standings(rows, played.players)).T.ravel()
    return rows


def play_with_head_start(scenario: Scenario, games: range, kind: str, number: int, vp: int) -> Rows:
    """`vp` go to whoever has the "seat", the "dealt" item or the "bot" of that number, from 0."""
    packed = scenario.pack(games)
    to = packed.batch["head_start"]
    to["seat"] = to["dealt"] = to["bot"] = -1
    to[kind], to["vp"] = number, vp
    return play_games(scenario, games, packed)
