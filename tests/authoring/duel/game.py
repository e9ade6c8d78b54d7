"""A game that declares little: roll your die, then keep the roll or roll once more."""

from evenhand.authoring import Game, add_move, end_turn, points, roll

KEEP, AGAIN = 0, 1


class Duel(Game):
    players = 2
    dealt = "cube"
    moves = ["keep", "roll again"]
    state = {"money": points(6000)}
    limits = {"cubes.*.sides": range(1, 21)}


def throw(state, rules, seat):
    state.money[seat] = rules.prize * roll(state, rules.cubes[state.dealt[seat]].sides)


def set_up(state, rules):
    throw(state, rules, 0)
    throw(state, rules, 1)


def list_moves(state, rules, moves):
    add_move(moves, KEEP)
    add_move(moves, AGAIN)


def apply_move(state, rules, move):
    if move == AGAIN:
        throw(state, rules, state.seat)
    state.over = state.seat == 1
    end_turn(state, rules)
