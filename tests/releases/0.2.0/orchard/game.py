"""Every way that a number can reach the rules. Seat n works plot n, so the plots' order counts."""

from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

import numpy as np
import orchard_market

from evenhand.authoring import Game, Weight, add_move, end_turn, points, roll

from . import data


class Fruit(IntEnum):
    PLUM = 1
    PEAR = 4
    WINDFALL = 1


class Basket(NamedTuple):
    small: int
    large: int


BASKET = Basket(1, 3)
FROST = 2
RAIN = np.loadtxt(Path(__file__).with_name("rain.txt"), int)


class Orchard(Game):
    name = "orchard"
    players = range(2, 4)
    usual_players = 2
    moves = ["plums", "pears"]
    state = {"fruit": points(40)}
    limits = {"rounds": range(1, 9)}
    weights = {"patience": Weight(2, 1, "the turn after which it picks pears")}


def spoiled(picked, lost=FROST):
    return picked - lost


def less(kept, sold):
    return kept - sold


def set_up(state, rules):
    for seat in range(rules.players):
        state.fruit[seat] = rules.plots[seat].trees
    state.fruit[1] += Fruit.WINDFALL + data.soil.YIELD + orchard_market.PRICE
    state.fruit[0] += spoiled(BASKET.large) + RAIN[0] + less(kept=3, sold=1)


def list_moves(state, rules, moves):
    add_move(moves, 0)
    add_move(moves, 1)


def apply_move(state, rules, move):
    state.fruit[state.seat] += roll(state, 4) * (Fruit.PEAR if move else Fruit.PLUM)
    end_turn(state, rules)
    state.over = state.turn > rules.rounds * rules.players


def script(state, rules, bot, moves):
    return 1 if state.turn > bot.patience else 0
