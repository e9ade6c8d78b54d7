"""What a seat sees of a declared state, as features.

Every field is made of 64-bit words, and plans.py lists what to do with each.
"""

from enum import IntEnum
from typing import Any

import numpy as np

from evenhand.sim.core.network.features import MAX_PART, entry_of
from evenhand.sim.core.records import Features
from evenhand.sim.jit import INT, Record, compiled, inlined, record, words_of
from evenhand.sim.jit.bits import size_of

SCALE_BITS = 24


class Way(IntEnum):
    """How a value becomes features."""

    AMOUNT = 0
    CASE = 1
    SEAT = 2
    MEMBERS = 3
    # Of a set, and of a pile.
    SIZE = 4
    TOTAL = 5


# A value of the seat so many `seats_on` from the viewer is at `word + stride * that seat`.
PLACE = {"word": INT, "stride": INT, "seats_on": INT}
# `plus` is the word of the head starts, if they count towards the value. Else it is 0.
SIGHT = record(**PLACE, way=INT, row=INT, size=INT, scale=INT, shift=INT, plus=INT)


@inlined
def _seat_of(place: Record, viewer: int, players: int) -> int:
    seat: int = viewer + place.seats_on
    return seat - players if seat >= players else seat


@inlined
def word_at(place: Record, viewer: int, players: int) -> int:
    return int(place.word + place.stride * _seat_of(place, viewer, players))


@inlined
def _within(value: int, least: int, most: int) -> int:
    return max(least, min(value, most))


@compiled
def list_sights(
    whole: Record, sights: Any, count: int, viewer: int, players: int, seen: Features
) -> None:
    words, entries, listed = words_of(whole), seen.entries, seen.count + 0
    for index in range(count):
        sight = sights[index]
        word = word_at(sight, viewer, players)
        value, row, amount = words[np.uint64(word)], sight.row, 1
        if sight.way == Way.MEMBERS:
            for member in range(sight.size):
                entries[np.uint64(listed + member)] = entry_of(row + member, value >> member & 1)
            listed += sight.size
            continue
        if sight.plus:
            value += words[sight.plus + _seat_of(sight, viewer, players)]
        if sight.way == Way.AMOUNT:
            amount = value * sight.scale >> SCALE_BITS
        elif sight.way == Way.CASE:
            row += _within((value * sight.scale >> SCALE_BITS) + sight.shift, 0, sight.size - 1)
        elif sight.way == Way.SEAT:
            row += 0 if value < 0 else 1 + (value + players - viewer) % players
        elif sight.way == Way.SIZE:
            amount = size_of(value)
        else:
            amount = 0
            for kind in range(sight.size):
                amount += words[word + kind]
        entries[np.uint64(listed)] = entry_of(row, _within(amount, -MAX_PART, MAX_PART))
        listed += 1
    seen.count = listed
