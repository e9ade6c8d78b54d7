"""List what a seat sees of a record as a network's features, in compiled code.

A record is read as 64-bit words. observation_plan.py makes the table of what to do with each.
"""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from evenhand.sim.core.network.features import MAX_PART, entry_of
from evenhand.sim.core.records import Features
from evenhand.sim.jit import INT, Record, compiled, inlined, record, words_of
from evenhand.sim.jit.bits import size_of

# Scales are fixed-point numbers, with so many bits after the point.
SCALE_BITS = 24


class Encoding(IntEnum):
    """How a value is given to a network. Stored networks know their rows by these names."""

    # One row, multiplied by the value.
    AMOUNT = 0
    # One-hot: the value chooses a row.
    CASE = 1
    # One-hot too, for a seat as counted from the viewer.
    SEAT = 2
    # A row for each member of a set.
    MEMBERS = 3
    # One row, multiplied by the size of a set, or by the total of a pile.
    SIZE = 4
    TOTAL = 5
    # The rest have rows for each kind of card: see card_observation.py. One card, or a deck's top.
    KIND = 6
    # Each kind's count, as an amount and one-hot.
    COUNTS = 7
    BANDS = 8
    # As `COUNTS`, but listed card by card, which is quicker if there are more kinds than cards.
    CARDS = 9


class Feature(NamedTuple):
    """One thing that a network is told of a value."""

    encoding: Encoding
    # How many cases, members or kinds of card there are. For `CARDS`, how many are listed.
    size: int = 1
    # The value is multiplied by `scale`. For a case, `shift` is then added.
    scale: float = 1
    shift: int = 0
    # The largest amount.
    most: int = 1
    # Which word of the value it reads, if it reads one of several.
    word: int | None = None
    # For `BANDS`, the count from which all are alike.
    bands: int = 1


# A value of the seat so many `seats_on` from the viewer is at `word + stride * that seat`.
PLACE = {"word": INT, "stride": INT, "seats_on": INT}
# A `Feature`, with its place and its first row of the network. `head_starts` is the word at which
# the seats' head starts begin, if they are added to the value, and otherwise 0.
FEATURE = record(**PLACE, encoding=INT, row=INT, size=INT, scale=INT, shift=INT, head_starts=INT)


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
def list_features(
    whole: Record, plan: Any, count: int, viewer: int, players: int, seen: Features
) -> None:
    words, entries, listed = words_of(whole), seen.entries, seen.count + 0
    for index in range(count):
        feature = plan[index]
        word = word_at(feature, viewer, players)
        value, row, amount = words[np.uint64(word)], feature.row, 1
        if feature.encoding == Encoding.MEMBERS:
            for member in range(feature.size):
                entries[np.uint64(listed + member)] = entry_of(row + member, value >> member & 1)
            listed += feature.size
            continue
        if feature.head_starts:
            value += words[feature.head_starts + _seat_of(feature, viewer, players)]
        if feature.encoding == Encoding.AMOUNT:
            amount = value * feature.scale >> SCALE_BITS
        elif feature.encoding == Encoding.CASE:
            row += _within(
                (value * feature.scale >> SCALE_BITS) + feature.shift, 0, feature.size - 1
            )
        elif feature.encoding == Encoding.SEAT:
            row += 0 if value < 0 else 1 + (value + players - viewer) % players
        elif feature.encoding == Encoding.SIZE:
            amount = size_of(value)
        else:
            amount = 0
            for kind in range(feature.size):
                amount += words[word + kind]
        entries[np.uint64(listed)] = entry_of(row, _within(amount, -MAX_PART, MAX_PART))
        listed += 1
    seen.count = listed
