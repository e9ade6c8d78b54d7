"""A move is one integer: an action, its target, and for builds and trades the cards spent.

It uses all 64 bits, so it can be negative.
"""

from enum import IntEnum

from evenhand.sim.games.architects.rules.multisets import MULTISET_BITS
from evenhand.sim.jit import inlined


class Action(IntEnum):
    TAKE = 0  # target: a deck
    BUILD = 1  # target: a stage
    TRADE = 2
    TOKEN = 3  # target: a face-up token
    BLIND_TOKEN = 4
    SEARCH = 5  # target: a deck
    KEEP = 6  # target: a card that was seen, or one of the discards
    PASS = 7  # end the turn, take nothing from empty decks, decline an ability, or fight the battle
    USE = 8  # an ability that has no options of its own
    CHOOSE = 9  # target: a card to steal, give or discard; with the other seat


_ACTION_BITS = 4
_TARGET_BITS = 6
_GOLD_BITS = 3
_DOUBLED_BITS = 2
_SEAT_BITS = 3

_TARGET_AT = _ACTION_BITS
_GOLD_AT = _SEAT_AT = _TARGET_AT + _TARGET_BITS
_DOUBLED_AT = _GOLD_AT + _GOLD_BITS
_MIXED_AT = _DOUBLED_AT + _DOUBLED_BITS
_CARDS_AT = _MIXED_AT + 1

# Added to a payment whose cards do not fit the stage's pattern.
MIXED = 1 << _MIXED_AT
PASS = Action.PASS.value


@inlined
def move_of(action: Action, target: int) -> int:
    return action.value | target << _TARGET_AT


@inlined
def with_target(move: int, target: int) -> int:
    return move | target << _TARGET_AT


@inlined
def with_gold(move: int, gold: int, doubled: int) -> int:
    """Spend gold cards, of which `doubled` count as two resources."""
    return move | gold << _GOLD_AT | doubled << _DOUBLED_AT


@inlined
def with_cards(move: int, multiset: int) -> int:
    return move | multiset << _CARDS_AT


@inlined
def with_seat(move: int, seat: int) -> int:
    return move | seat << _SEAT_AT


@inlined
def seat_of(move: int) -> int:
    return (move >> _SEAT_AT) & ((1 << _SEAT_BITS) - 1)


@inlined
def action_of(move: int) -> int:
    return move & ((1 << _ACTION_BITS) - 1)


@inlined
def target_of(move: int) -> int:
    return (move >> _TARGET_AT) & ((1 << _TARGET_BITS) - 1)


@inlined
def gold_of(move: int) -> int:
    return (move >> _GOLD_AT) & ((1 << _GOLD_BITS) - 1)


@inlined
def doubled_of(move: int) -> int:
    return (move >> _DOUBLED_AT) & ((1 << _DOUBLED_BITS) - 1)


@inlined
def mixed_of(move: int) -> int:
    return (move >> _MIXED_AT) & 1


@inlined
def cards_of(move: int) -> int:
    return (move >> _CARDS_AT) & ((1 << MULTISET_BITS) - 1)
