"""The first seat hides a card, and the second wins if it names that card."""

from evenhand.authoring import Game, add_move, card, end_turn, points, private


class Guess(Game):
    players = 2
    moves = 3
    state = {"vp": points(9), "secret": private(card(3))}


def set_up(state, rules):
    pass


def list_moves(state, rules, moves):
    for move in range(3):
        add_move(moves, move)


def apply_move(state, rules, move):
    if state.seat == 0:
        state.secret[0] = move
    else:
        state.vp[int(move == state.secret[0])] = 1
    state.over = state.turn == 2
    end_turn(state, rules)
