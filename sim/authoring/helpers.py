"""The functions that an author's rules can call.

Each seat has its own random stream, which is used while it is to move, so that one seat's extra
roll changes nobody else's. That keeps the two sides of a what-if in step.
"""

from typing import Any

import numpy as np

from evenhand.sim.core.records import Moves, Rules, State
from evenhand.sim.core.rng import below, next_key
from evenhand.sim.jit import Record, bits, inlined, words_of
from evenhand.sim.jit.bits import WORD_BITS, bit_length, lowest, size_of, without_lowest
from evenhand.sim.jit.guards import whole

_PLACE_BITS = 6
_PLACES_A_KEY = WORD_BITS // _PLACE_BITS
MOST_SIDES = 1 << 24
# `add_moves` writes this many moves at once, to avoid a branch, so move lists have this much slack.
BLOCK = 8


def point_words() -> tuple[int, ...]:
    """Where each `points` field starts among the state's words. Each game has its own."""
    raise NotImplementedError


def move_numbers() -> tuple[int, int, int]:
    """How many moves there are, how many verbs, and the number that a card's moves start from, in
    verbs. Each game has its own: see move_space.py.
    """
    raise NotImplementedError


def ending_count() -> int:
    """How many endings the game names. Each game has its own."""
    raise NotImplementedError


@inlined
def has(members: int, member: int) -> bool:
    """Whether a set has a member."""
    if member < 0:
        raise IndexError("no set has NONE, or a member below 0; test for NONE first")
    return (member < WORD_BITS) & bits.has(members, member & (WORD_BITS - 1))


@inlined
def _room(moves: Moves) -> int:
    return len(moves.list) - BLOCK


@inlined
def add_move(moves: Moves, move: int) -> None:
    """In `list_moves`: add a legal move."""
    number = whole(move)
    if not 0 <= number < move_numbers()[0]:
        raise IndexError("this move is not among the game's `moves`, which count from 0")
    if moves.count == _room(moves):
        raise OverflowError("more moves are listed than the game has, so one is listed twice")
    moves.list[moves.count] = number
    moves.count += 1


@inlined
def add_moves(moves: Moves, members: int) -> None:
    """In `list_moves`: add a move for each member of a set, such as each card in a hand."""
    if bit_length(members) > move_numbers()[0]:
        raise IndexError("this move is not among the game's `moves`, which count from 0")
    if moves.count + size_of(members) > _room(moves):
        raise OverflowError("more moves are listed than the game has, so one is listed twice")
    place = moves.count + 0
    moves.count += size_of(members)
    while members:
        for _ in range(BLOCK):
            moves.list[np.uint64(place)] = lowest(members)
            place, members = place + 1, without_lowest(members)


@inlined
def move_of(verb: int, card: int) -> int:
    """The move that does something to a card, in a game whose `moves` end in a table."""
    _, verbs, first = move_numbers()
    if not 0 <= whole(verb) < verbs or whole(card) < 0:
        raise IndexError("a move needs one of the game's verbs and a card, and NONE is neither")
    return whole(verb) + verbs * (whole(card) + first)


@inlined
def verb_of(move: int) -> int:
    return whole(move) % move_numbers()[1]


@inlined
def card_of(move: int) -> int:
    """A move's card, or `NONE` if it is a verb alone."""
    _, verbs, first = move_numbers()
    return whole(move) // verbs - first


@inlined
def end_game(state: State, ending: int) -> None:
    """End the game in one of the ways that its `endings` name."""
    if not 0 <= whole(ending) < ending_count():
        raise IndexError("this is not among the game's `endings`, which count from 0")
    state.over, state._ending = True, whole(ending) + 1


@inlined
def end_turn(state: State, rules: Rules) -> None:
    """Pass play to the left. For any other order, set `state.seat`."""
    state.seat = state.seat + 1 if state.seat + 1 < rules.players else 0
    state.turn += 1


@inlined
def score(state: State, rules: Rules, seat: int) -> int:
    """The sum of the seat's `points` fields, and of any head start that a study gave it."""
    if not 0 <= seat < rules.players:
        raise IndexError("there is no such seat: they count from 0")
    total: int = state._head_start[seat]
    words = words_of(state)
    for first in point_words():
        total += words[first + seat]
    return total


@inlined
def luck_of(state: State) -> Record:
    if not 0 <= state.seat < len(state._luck):
        raise IndexError("state.seat is not a seat: they count from 0")
    return state._luck[state.seat]


@inlined
def roll(state: State, sides: int) -> int:
    """A die: a random number from 1 to `sides`."""
    if not 0 < sides <= MOST_SIDES:
        raise OverflowError("a die has from 1 to 16,777,216 sides")
    return 1 + below(luck_of(state), whole(sides))


@inlined
def some_of(state: State, members: int, count: int) -> int:
    """A random set of so many of a set's members. It does not take them out."""
    count = whole(count)
    if not 0 <= count <= size_of(members):
        raise IndexError("there are not that many cards left")
    luck, left = luck_of(state), members if count < size_of(members) else 0
    # Try random places in the word, several for each random key, until enough have hit a member.
    while left and count:
        key = next_key(luck)
        for _ in range(_PLACES_A_KEY):
            hit = left & int(count > 0) << int(key & np.uint64(WORD_BITS - 1))
            left ^= hit
            count -= hit != 0
            key >>= np.uint64(_PLACE_BITS)
    return members ^ left


@inlined
def one_of(state: State, members: int) -> int:
    """A random member of a set. It does not take it out."""
    return lowest(some_of(state, members, 1))


@inlined
def draw(state: State, counts: Any) -> int:
    """Take a random card out of a `pile`, and return its kind."""
    total = 0
    for count in counts:
        total += max(0, count)
    if total == 0:
        raise IndexError("the pile is empty")
    place, kind = roll(state, total), 0
    while place > counts[kind]:
        place -= max(0, counts[kind])
        kind += 1
    counts[kind] -= 1
    return kind
