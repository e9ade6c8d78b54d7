"""A few games of random moves, uncompiled. They show a game's scale, and most slips in its code."""

import random
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from evenhand.sim.core import engine
from evenhand.sim.core.jit import Record, blank
from evenhand.sim.core.linking import Linker
from evenhand.sim.core.live import live
from evenhand.sim.game import Game

_MOST_GAMES, _ENOUGH_MOVES = 40, 3000


class Measures(NamedTuple):
    moves_a_seat: float
    # The standard deviation of a seat's lead over its average rival.
    spread: float


def _games(game: Game, packed: Record, items: int) -> Iterator[tuple[int, list[int]]]:
    # As for compiling, so that an author's prints and breakpoints are skipped.
    run = Linker(game.program, lambda copy, _: copy).link
    luck, rules = random.Random(0), live(packed)
    state, moves = live(blank(game.state_layout)), live(blank(game.moves_layout))
    for number in range(_MOST_GAMES):
        dealt, made = [(number + seat) % max(1, items) for seat in range(rules.players)], 0
        run(engine.set_up)(state, rules, dealt, np.uint64(number))
        while not state.over:
            run(engine.list_moves)(state, rules, moves)
            listed = moves.list[: moves.count].tolist()
            if len(set(listed)) < len(listed):
                raise RuntimeError("list_moves listed a move twice")
            run(engine.apply_move)(state, rules, luck.choice(listed))
            made += 1
        yield made, [run(engine.score)(state, rules, seat) for seat in range(rules.players)]


def measure(game: Game, packed: Record, items: int) -> Measures:
    made, results = 0, []
    with np.errstate(over="ignore"):
        for moves, scores in _games(game, packed, items):
            made += moves
            results.append(scores)
            if made >= _ENOUGH_MOVES:
                break
    table = np.array(results, float)
    players = table.shape[1]
    leads = (table - table.mean(axis=1, keepdims=True)) * players / (players - 1)
    return Measures(made / table.size, float(np.sqrt(np.mean(leads**2))) or 1.0)
