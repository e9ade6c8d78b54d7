"""Simulate the table of a real play, and say which simulated seat stands for which player."""

import zlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.driver.playing import play_games
from evenhand.sim.plays.model import Play, Player
from evenhand.sim.runs.logs import POINTS
from evenhand.sim.scenarios.scenario import Fixed, Scenario

SCORE, WIN_SHARE = "score", "win_share"

# By column of the seats log: a row for each game, and a column for each chair.
Outcomes = Mapping[str, NDArray[Any]]


class Chair(NamedTuple):
    """What is known of a player before the first move. "" and 0 are not known."""

    item: str
    seat: int

    @classmethod
    def of(cls, player: Player) -> "Chair":
        return cls(player.item or "", player.seat or 0)


Seating = tuple[Chair, ...]


def in_chair_order(play: Play) -> list[Player]:
    """The best known first, so that plays at the same table line up."""
    return sorted(play.players, key=Chair.of, reverse=True)


def seating_of(play: Play) -> Seating:
    return tuple(map(Chair.of, in_chair_order(play)))


def twin(base: Scenario, seating: Seating) -> Scenario:
    """Seeded by the table, so that the order of files and plays changes nothing."""
    deal = [Fixed(item, seat or None) for item, seat in seating if item]
    return replace(base, deal=deal).on_fresh_seed(zlib.crc32(ascii(seating).encode()))


def scores_in(scenario: Scenario, games: range) -> NDArray[Any]:
    return np.array(play_games(scenario, games).seats[SCORE], dtype=float)


def _seats_played(scenario: Scenario, seating: Seating, games: range) -> NDArray[Any]:
    """No item goes to the known seat of another player."""
    loose = [item for item, seat in seating if item and not seat]
    if not loose or all(item for item, seat in seating if seat):
        return play_games(scenario, games).seats.reshape(len(games), scenario.players)
    # A deal cannot keep a seat free, so the games are shared among the ways to seat those items.
    free = sorted(set(range(1, scenario.players + 1)) - {seat for _, seat in seating})
    random = np.random.default_rng([scenario.seed, games.start, 1])
    drawn = random.permuted(np.tile(free, (len(games), 1)), axis=1)[:, : len(loose)]
    seated = [fixed for fixed in scenario.deal if fixed.seat]
    parts, start = [], games.start
    for way, count in zip(*np.unique(drawn, axis=0, return_counts=True), strict=True):
        deal = [*seated, *map(Fixed, loose, way.tolist())]
        parts.append(play_games(replace(scenario, deal=deal), range(start, start + count)).seats)
        start += int(count)
    return np.concatenate(parts).reshape(len(games), -1)[random.permutation(len(games))]


def play_twin(scenario: Scenario, seating: Seating, games: range) -> Outcomes:
    """A chair follows its item, or else its seat, or else takes any seat that is left."""
    seats = _seats_played(scenario, seating, games)
    appeal = np.random.default_rng([scenario.seed, games.start]).random(seats.shape)
    every, chosen = np.arange(len(games)), []
    for item, seat in seating:
        if item:
            fits = seats["dealt"] == scenario.dealt_items.index(item)
        else:
            fits = np.arange(1, scenario.players + 1) == seat
        chosen.append((appeal + fits).argmax(axis=1))
        appeal[every, chosen[-1]] = -np.inf
    columns = [SCORE, WIN_SHARE, *(POINTS + source for source in scenario.game.sources)]
    order = np.stack(chosen, axis=1)
    return {name: np.take_along_axis(seats[name], order, axis=1) for name in columns}
