"""Simulate the table of a real play, and say which simulated seat stands for which player."""

import zlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.logs import POINTS
from evenhand.sim.playing import play_games
from evenhand.sim.plays.record import Play, Player
from evenhand.sim.scenario import Fixed, Scenario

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


def play_twin(scenario: Scenario, seating: Seating, games: range) -> Outcomes:
    """A chair follows its item, or else its seat, or else takes any seat that is left."""
    seats = play_games(scenario, games).seats.reshape(len(games), scenario.players)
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
