"""A game that declares only what it must: roll your die, then keep the roll or roll once more."""

import sys

from evenhand.sim.core import engine
from evenhand.sim.core.jit import INDEX, INT, blank, inlined, record
from evenhand.sim.core.rng import STREAM, below, seed
from evenhand.sim.game import Game
from evenhand.sim.rules.model import Table

KEEP, AGAIN = 0, 1
RULES = record(players=INT, sides=(INT, 2))
SEAT = record(sides=INT, roll=INT, vp=INT)
STATE = record(seat=INDEX, turn=INT, over=bool, luck=STREAM, seats=(SEAT, 2))


@inlined
def set_up(state, rules, dealt, key):
    state.seat, state.turn, state.over = 0, 1, False
    seed(state.luck, key)
    for seat in range(rules.players):
        player = state.seats[seat]
        player.sides, player.vp = rules.sides[dealt[seat]], 0
        player.roll = 1 + below(state.luck, player.sides)


@inlined
def list_moves(state, rules, moves):
    moves.count = 0
    engine.add_move(moves, KEEP)
    engine.add_move(moves, AGAIN)


@inlined
def apply_move(state, rules, move):
    if move == AGAIN:
        state.seats[state.seat].roll = 1 + below(state.luck, state.seats[state.seat].sides)
    state.over = state.seat == 1
    state.seat, state.turn = 1, 2


@inlined
def score(state, rules, seat):
    return state.seats[seat].roll + state.seats[seat].vp


@inlined
def add_vp(state, rules, seat, vp):
    state.seats[seat].vp += vp


@inlined
def redraw(state, rules, seat, key):
    seed(state.luck, key)


@inlined
def log_seat(state, rules, seat, row):
    row.vp_roll = state.seats[seat].roll


@inlined
def scripted_move(state, rules, bot, moves):
    return KEEP if state.seats[state.seat].roll >= 3 else AGAIN


class Die(Table):
    sides: int


class BareRules(Table):
    dice: dict[str, Die]


class Bare(Game):
    name = "bare"
    title = "Bare"
    schema = BareRules
    player_counts = range(2, 3)
    usual_players = 2
    dealt = "cube"
    sources = {"roll": "The roll"}
    scripts = {"keep_three": {}}
    state_layout = STATE
    moves_layout = engine.move_list(2)

    def bind_engine(self):
        engine.implement(STATE, [sys.modules[__name__]])

    def dealt_items(self, rules):
        return list(rules.dice)

    def pack_rules(self, rules, players, baseline):
        packed = blank(RULES)
        packed["players"], packed["sides"] = players, [die.sides for die in rules.dice.values()]
        return packed


GAME = Bare()
