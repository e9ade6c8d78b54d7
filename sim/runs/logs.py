"""The log format: three tables for each chunk of games. docs/reference/logs.md has the columns."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from evenhand.sim.driver.playing import Rows, play_games
from evenhand.sim.game.logs import POINTS
from evenhand.sim.scenarios.scenario import Scenario

TABLES = ("games", "seats", "picks")
OFFER = "offer_"
_BLOCK_ROWS = 4096


# A column of names holds codes: places in its vocabulary, or one past them for no name.
Columns = dict[str, NDArray[Any]]
Vocabularies = Mapping[str, Sequence[str]]


class Logs(NamedTuple):
    """Consecutive games as bare arrays, on their way to files or to a `Chunk`."""

    games: Columns
    seats: Columns
    picks: Columns

    @property
    def players(self) -> int:
        """Seats count from 1, and a game's seats are consecutive rows."""
        return int(self.seats["seat"][-1])

    def only(self, names: Sequence[Sequence[str]]) -> "Logs":
        """These columns of each table, in this order."""
        return Logs(*({c: table[c] for c in own} for table, own in zip(self, names, strict=True)))


class Chunk(NamedTuple):
    """Logs of consecutive games. Columns of names are enums here, and plain text on disk."""

    games: pl.DataFrame
    seats: pl.DataFrame
    picks: pl.DataFrame


def play_logs(scenario: Scenario, games: range) -> Logs:
    return logs_of(scenario, games, play_games(scenario, games))


def logs_of(scenario: Scenario, games: range, rows: Rows) -> Logs:
    return Logs(_games(games, rows), _seats(scenario, games, rows), _picks(scenario, rows))


def play_chunk(scenario: Scenario, games: range) -> Chunk:
    return as_chunk(scenario, play_logs(scenario, games))


def play_outcomes(scenario: Scenario, games: range) -> Chunk:
    """A quicker chunk for studies of who wins: no picks, and no details of the seats."""
    return outcomes_of(scenario, games, play_games(scenario, games))


def outcome_logs(scenario: Scenario, games: range, rows: Rows) -> Logs:
    return Logs(_games(games, rows), _contiguous(_outcomes(scenario, games, rows)), {})


def outcomes_of(scenario: Scenario, games: range, rows: Rows) -> Chunk:
    return as_chunk(scenario, outcome_logs(scenario, games, rows))


def seat_log(scenario: Scenario, games: range, rows: Rows) -> pl.DataFrame:
    return as_frame(_seats(scenario, games, rows), vocabularies(scenario))


def vocabularies(scenario: Scenario) -> dict[str, list[str]]:
    """Each column of names, and the names that it can hold."""
    game, picked = scenario.game, scenario.picked_items
    offers = range(1, game.logs.offer_size(scenario.rules.model) + 1)
    return {
        "ending": list(game.logs.endings),
        "bot": scenario.bot_names,
        **({game.rules.dealt: scenario.dealt_items} if game.rules.dealt else {}),
        "item": picked,
    } | {f"{OFFER}{number}": picked for number in offers}


def as_chunk(scenario: Scenario, logs: Logs) -> Chunk:
    names = vocabularies(scenario)
    return Chunk(*(as_frame(columns, names) for columns in logs))


def as_frame(columns: Columns, names: Vocabularies) -> pl.DataFrame:
    return pl.DataFrame(
        {c: _named(names[c], values) if c in names else values for c, values in columns.items()}
    )


def _named(names: Sequence[str], codes: NDArray[Any]) -> pl.Series:
    # A null slows the gathering, so it is there only if it is needed.
    values = [*names, None] if codes.max(initial=0) >= len(names) else list(names)
    return pl.Series(values, dtype=pl.Enum(names)).gather(np.asarray(codes, np.uint32))


def _contiguous(columns: Columns) -> Columns:
    """Copy out the fields of records. Going block by block fetches each from memory only once."""
    fields = {name: values for name, values in columns.items() if not values.flags.contiguous}
    copies = {name: np.empty_like(values) for name, values in fields.items()}
    for start in range(0, max(map(len, fields.values()), default=0), _BLOCK_ROWS):
        block = slice(start, start + _BLOCK_ROWS)
        for name, values in fields.items():
            copies[name][block] = values[block]
    return columns | copies


def _games(games: range, rows: Rows) -> Columns:
    columns: Columns = {"game": np.arange(games.start, games.stop, dtype=np.int64)}
    names = (name for name in rows.games.dtype.names or () if not name.startswith("_"))
    return _contiguous(columns | {name: rows.games[name] for name in names})


def _outcomes(scenario: Scenario, games: range, rows: Rows) -> Columns:
    return {
        "game": np.repeat(np.arange(games.start, games.stop, dtype=np.int64), scenario.players),
        "seat": np.tile(np.arange(1, scenario.players + 1, dtype=np.int32), len(games)),
        "bot": rows.seats["bot"],
        **({scenario.game.rules.dealt: rows.seats["dealt"]} if scenario.game.rules.dealt else {}),
        "score": rows.seats["score"],
        "win_share": rows.seats["win_share"],
    }


def _seats(scenario: Scenario, games: range, rows: Rows) -> Columns:
    game, seats, columns = scenario.game, rows.seats, _outcomes(scenario, games, rows)
    columns |= {"turns": seats["turns"]}
    columns |= {POINTS + source: seats[POINTS + source] for source in game.logs.sources}
    return _contiguous(columns | game.logs.seat_columns(scenario.rules.model, seats))


def _picks(scenario: Scenario, rows: Rows) -> Columns:
    names = ("game", "turn", "seat", "item", "blind", "offer")
    columns = _contiguous({name: rows.picks[name] for name in names})
    columns["seat"], items = columns["seat"].astype(np.int32) + 1, len(scenario.picked_items)
    # An offer is a bit set, whose lowest item goes into each next column. That is several times as
    # fast in the narrowest type that holds it.
    offer, in_view = columns.pop("offer"), scenario.game.logs.offer_size(scenario.rules.model)
    if in_view:
        offer = offer.astype(np.min_scalar_type((1 << items) - 1))
    for number in range(1, in_view + 1):
        below = offer - 1
        columns[f"{OFFER}{number}"] = np.minimum(np.bitwise_count(below & ~offer), items)
        offer &= below
    return columns
