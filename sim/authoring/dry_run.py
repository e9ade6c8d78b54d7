"""A few games of random moves, uncompiled. They show a game's scale, and most slips in its code."""

import random
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from evenhand.sim.authoring.trials import Trials
from evenhand.sim.jit import Record

_FEWEST_GAMES, _MOST_GAMES, _ENOUGH_MOVES = 10, 40, 3000


class Played(NamedTuple):
    before: Record
    move: int
    after: Record
    # How many moves were legal, and one of them that was not made if there is any.
    width: int
    other: int


class Measures(NamedTuple):
    moves_a_seat: float
    listed_a_seat: float
    # The standard deviation of a seat's lead over its average rival.
    spread: float
    # What every lead is a multiple of.
    grain: int


def random_games(trials: Trials, most_games: int, enough_moves: int) -> Iterator[list[Played]]:
    luck, other_luck, made = random.Random(0), random.Random(1), 0
    for number in range(most_games):
        state, steps = trials.start(number, number), []
        while not state["over"]:
            moves = trials.moves(state)
            width, move = len(moves), luck.choice(moves)
            moves.remove(move)
            other = other_luck.choice(moves or [move])
            steps.append(Played(state, move, state := trials.after(state, move), width, other))
        yield steps
        made += len(steps)
        if made >= enough_moves:
            return


def measure(trials: Trials) -> Measures:
    games = list(random_games(trials, _MOST_GAMES, _ENOUGH_MOVES))
    widths = [step.width for steps in games for step in steps]
    table = np.array([trials.scores(steps[-1].after) for steps in games], float)
    leads = (table - table.mean(axis=1, keepdims=True)) * trials.players / (trials.players - 1)
    spread = float(np.sqrt(np.mean(leads**2))) or 1.0
    gaps = np.diff(table).astype(int)
    # A few long games could share a factor by chance.
    grain = np.gcd.reduce(gaps, axis=None) if len(games) >= _FEWEST_GAMES else 1
    return Measures(len(widths) / table.size, sum(widths) / table.size, spread, int(grain) or 1)
