"""List what a seat sees of a record as a network's features, in compiled code.

A record is read as 64-bit words. observation_plan.py makes the table of what to do with each.
"""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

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
    # Each kind's count, as an amount and one-hot. `BANDS` always follows the same value's `COUNTS`.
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
# A `Feature` lists `entry + step * number`, where the number is the value times `scale`, from
# `least` to `most`. So a step is a row for a case, and an amount of 1 for an amount.
SCALING = record(scale=INT, least=np.int32, most=np.int32, entry=np.int32, step=np.int32)
# A `Feature` that needs more than one word as it stands. `head_starts` is the word at which the
# seats' head starts begin, if they are added to the value, and otherwise 0.
FEATURE = record(**PLACE, encoding=INT, size=INT, head_starts=INT, scaling=SCALING)


@inlined
def _seat_of(place: Record, viewer: int, players: int) -> int:
    seat: int = viewer + place.seats_on
    return seat - players if seat >= players else seat


@inlined
def word_at(place: Record, viewer: int, players: int) -> int:
    return int(place.word + place.stride * _seat_of(place, viewer, players))


@inlined
def _entry(scaling: Record, value: int) -> int:
    number = max(scaling.least, min(value * scaling.scale >> SCALE_BITS, scaling.most))
    return int(scaling.entry + scaling.step * number)


@inlined
def list_numbers(whole: Record, places: Any, scalings: Any, count: int, seen: Features) -> None:
    """List the features of single words, which most are. `places` has the viewer's words."""
    words, listed = words_of(whole), seen.count + 0
    for index in range(count):
        seen.entries[np.uint64(listed + index)] = _entry(scalings[index], words[places[index]])
    seen.count = listed + count


@compiled
def list_features(
    whole: Record, plan: Any, count: int, viewer: int, players: int, seen: Features
) -> None:
    words, entries, listed = words_of(whole), seen.entries, seen.count + 0
    for index in range(count):
        feature = plan[index]
        word = word_at(feature, viewer, players)
        value = words[np.uint64(word)]
        if feature.encoding == Encoding.MEMBERS:
            for member in range(feature.size):
                entry = _entry(feature.scaling, value >> member & 1)
                entries[np.uint64(listed + member)] = entry + member
            listed += feature.size
            continue
        if feature.head_starts:
            value += words[feature.head_starts + _seat_of(feature, viewer, players)]
        if feature.encoding == Encoding.SEAT:
            value = 0 if value < 0 else 1 + (value + players - viewer) % players
        elif feature.encoding == Encoding.SIZE:
            value = size_of(value)
        elif feature.encoding == Encoding.TOTAL:
            for kind in range(1, feature.size):
                value += words[word + kind]
        entries[np.uint64(listed)] = _entry(feature.scaling, value)
        listed += 1
    seen.count = listed
