"""The log format: three tables for each chunk of games. docs/logs.md describes the columns."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from evenhand.sim.game import POINTS as POINTS
from evenhand.sim.playing import Rows, play_games
from evenhand.sim.scenario import Scenario

TABLES = ("games", "seats", "picks")
OFFER = "offer_"


class Chunk(NamedTuple):
    """Logs of consecutive games. Columns of names are enums here, and plain text on disk."""

    games: pl.DataFrame
    seats: pl.DataFrame
    picks: pl.DataFrame


def play_chunk(scenario: Scenario, games: range) -> Chunk:
    rows = play_games(scenario, games)
    seats = seat_log(scenario, games, rows)
    return Chunk(_games(scenario, games, rows), seats, _picks(scenario, rows))


def play_outcomes(scenario: Scenario, games: range) -> Chunk:
    """A quicker chunk for studies of who wins: no picks, and no details of the seats."""
    rows = play_games(scenario, games)
    seats = pl.DataFrame(_outcomes(scenario, games, rows))
    return Chunk(_games(scenario, games, rows), seats, pl.DataFrame())


def vocabularies(scenario: Scenario) -> dict[str, list[str]]:
    """Each column of names, and the names that it can hold."""
    game, picked = scenario.game, scenario.picked_items
    offers = range(1, game.offer_size(scenario.rules.model) + 1)
    return {
        "ending": list(game.endings),
        "bot": scenario.bot_names,
        game.dealt: scenario.dealt_items,
        "item": picked,
    } | {f"{OFFER}{number}": picked for number in offers}


def _named(names: Sequence[str], codes: NDArray[Any]) -> pl.Series:
    """A code one past the names stands for no name."""
    return pl.Series([*names, None], dtype=pl.Enum(names)).gather(codes.astype(np.uint32))


def _games(scenario: Scenario, games: range, rows: Rows) -> pl.DataFrame:
    columns: dict[str, Any] = {"game": np.arange(games.start, games.stop)}
    columns |= {name: rows.games[name] for name in rows.games.dtype.names or ()}
    columns["ending"] = _named(list(scenario.game.endings), columns["ending"])
    return pl.DataFrame(columns)


def _outcomes(scenario: Scenario, games: range, rows: Rows) -> dict[str, Any]:
    game, seats = scenario.game, rows.seats
    return {
        "game": np.repeat(np.arange(games.start, games.stop), scenario.players),
        "seat": np.tile(np.arange(1, scenario.players + 1, dtype=np.int32), len(games)),
        "bot": _named(scenario.bot_names, seats["bot"]),
        game.dealt: _named(scenario.dealt_items, seats["dealt"]),
        "score": seats["score"],
        "win_share": seats["win_share"],
    }


def seat_log(scenario: Scenario, games: range, rows: Rows) -> pl.DataFrame:
    game, seats, columns = scenario.game, rows.seats, _outcomes(scenario, games, rows)
    columns |= {POINTS + source: seats[POINTS + source] for source in game.sources}
    return pl.DataFrame(columns | game.seat_columns(scenario.rules.model, seats))


def _picks(scenario: Scenario, rows: Rows) -> pl.DataFrame:
    picks, items = rows.picks, scenario.picked_items
    columns: dict[str, Any] = {
        "game": picks["game"],
        "turn": picks["turn"],
        "seat": picks["seat"].astype(np.int32) + 1,
        "item": _named(items, picks["item"]),
        "blind": picks["blind"],
    }
    offer = picks["offer"].astype(np.uint64)
    for number in range(1, scenario.game.offer_size(scenario.rules.model) + 1):
        lowest = np.bitwise_count((offer & -offer) - np.uint64(1))  # 64 once none is left
        columns[f"{OFFER}{number}"] = _named(items, np.minimum(lowest, len(items)))
        offer &= offer - np.uint64(1)
    return pl.DataFrame(columns)
