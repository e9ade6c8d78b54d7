"""Pig, the dice game. Roll as often as you dare, then hold and bank the total.

A roll of 1 loses that total and ends the turn. The first to bank the goal wins.
"""

from enum import IntEnum

from evenhand.authoring import Game, Record, Weight, add_move, end_turn, number, points, roll, score


class Move(IntEnum):
    ROLL = 0
    HOLD = 1


class Pig(Game):
    players = 2
    moves = Move
    state = {"banked": points("goal"), "at_stake": number("goal")}
    limits = {"goal": range(1, 1001)}
    weights = {"hold_at": Weight(20, 2, "the total at which it holds")}


def set_up(state: Record, rules: Record) -> None:
    """Every field starts at 0, so there is nothing to do."""


def list_moves(state: Record, rules: Record, moves: Record) -> None:
    add_move(moves, Move.ROLL)
    if state.at_stake > 0:
        add_move(moves, Move.HOLD)


def apply_move(state: Record, rules: Record, move: int) -> None:
    if move == Move.HOLD:
        state.banked[state.seat] += state.at_stake
        state.over = score(state, rules, state.seat) >= rules.goal
    else:
        die = roll(state, 6)
        if die > 1:
            state.at_stake += die
            return
    state.at_stake = 0
    end_turn(state, rules)


def script(state: Record, rules: Record, bot: Record, moves: Record) -> int:
    would_win = score(state, rules, state.seat) + state.at_stake >= rules.goal
    return Move.HOLD if would_win or state.at_stake >= bot.hold_at else Move.ROLL
