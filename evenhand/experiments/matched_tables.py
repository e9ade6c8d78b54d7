"""Simulate the table of a real play."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.analysis.plays.seating import SCORE, WIN_SHARE, Outcomes, Seating
from evenhand.sim.driver.playing import play_games
from evenhand.sim.game.logs import POINTS
from evenhand.sim.scenarios.scenario import Fixed, Scenario


def matched_scenario(base: Scenario, seating: Seating) -> Scenario:
    """`base` with the seating's deal, seeded by it so that the order of plays does not matter."""
    deal = [Fixed(item, seat or None) for item, seat in seating if item]
    return replace(base, deal=deal).on_fresh_seed(ascii(seating))


def scores_in(scenario: Scenario, games: range) -> NDArray[Any]:
    return np.array(play_games(scenario, games).seats[SCORE], dtype=float)


def _seats_played(scenario: Scenario, seating: Seating, games: range) -> NDArray[Any]:
    """Seat rows by game and seat. An item of unknown seat never takes another player's seat."""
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


def play_matched(scenario: Scenario, seating: Seating, games: range) -> Outcomes:
    """Each real player's simulated results, matched by item, else by seat, else at random."""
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
    columns = [SCORE, WIN_SHARE, *(POINTS + source for source in scenario.game.logs.sources)]
    order = np.stack(chosen, axis=1)
    return {name: np.take_along_axis(seats[name], order, axis=1) for name in columns}
