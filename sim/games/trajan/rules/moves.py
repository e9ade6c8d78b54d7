"""A move is one integer: a verb, its target, and for two of the verbs a detail."""

from enum import IntEnum

from evenhand.sim.core.engine import add_move
from evenhand.sim.core.records import Moves
from evenhand.sim.jit import inlined
from evenhand.sim.jit.bits import members_of


class Verb(IntEnum):
    PASS = 0  # also decline an effect or an extra action
    EMPTY_TRAY = 1  # target: a tray
    DROP = 2  # target: a colour
    USE_EFFECT = 3  # target: for a +2 marker, an action
    SPEND = 4  # target: a forum tile
    DRAW = 5
    DISCARD = 6  # target: a commodity; detail: a pile
    TAKE = 7
    TAKE_FROM = 8  # target: a pile
    DISPLAY = 9
    LAY_DOWN = 10  # target: a commodity
    STOP_LAYING = 11
    SHIP = 12
    BOARD = 13  # target: a ship
    LOAD = 14  # target: a commodity; detail: how many wilds
    SAIL = 15
    FORUM_TILE = 16  # target: a forum tile
    ENLIST = 17
    MARCH = 18
    MARCH_TO = 19  # target: a province
    STATION = 20
    ADVANCE = 21
    TRAJAN_TILE = 22  # target: a stack
    HIRE = 23
    BUILD = 24
    BUILD_ON = 25  # target: a space
    END_QUARTER = 26
    BONUS_TILE = 27  # target: a bonus tile
    FIRST_MARKER = 28  # target: a colour
    FROM_DECK = 29
    FIRST_TILE = 30  # target: a stack


_FIELD_BITS = 8
_FIELD = (1 << _FIELD_BITS) - 1

PASS = Verb.PASS.value


@inlined
def move_of(verb: Verb, target: int) -> int:
    return verb.value | target << _FIELD_BITS


@inlined
def with_detail(move: int, detail: int) -> int:
    return move | detail << 2 * _FIELD_BITS


@inlined
def verb_of(move: int) -> int:
    return move & _FIELD


@inlined
def target_of(move: int) -> int:
    return (move >> _FIELD_BITS) & _FIELD


@inlined
def detail_of(move: int) -> int:
    return (move >> 2 * _FIELD_BITS) & _FIELD


@inlined
def add_each(moves: Moves, verb: Verb, targets: int) -> None:
    for target in members_of(targets):
        add_move(moves, move_of(verb, target))
