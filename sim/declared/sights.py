"""What a seat sees of a declared state, as features; and what is hidden from it, dealt again.

Every field is made of 64-bit words, and plans.py lists what to do with each.
"""

from enum import IntEnum
from typing import Any

import numpy as np

from evenhand.sim.core.bits import has, size_of
from evenhand.sim.core.jit import INT, Record, compiled, inlined, local, record, words_of
from evenhand.sim.core.network.features import MAX_PART, entry_of
from evenhand.sim.declared.marks import MAX_ROW, NONE
from evenhand.sim.declared.tools import draw, roll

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


class Secret(IntEnum):
    NUMBER = 0
    CHOICE = 1
    CARD = 2
    CARDS = 3
    PILE = 4


# A value of the seat so many `seats_on` from the viewer is at `word + stride * that seat`.
_PLACE = {"word": INT, "stride": INT, "seats_on": INT}
# `plus` is the word of the head starts, if they count towards the value. Else it is 0.
SIGHT = record(**_PLACE, way=INT, row=INT, size=INT, scale=INT, shift=INT, plus=INT)
# Those of one `pool` hold the same kind of cards, and are listed together.
SECRET = record(**_PLACE, kind=INT, size=INT, pool=INT)

_new_pool = local(record(counts=(INT, MAX_ROW)))


@inlined
def _seat_of(place: Record, viewer: int, players: int) -> int:
    seat: int = viewer + place.seats_on
    return seat - players if seat >= players else seat


@inlined
def _word_of(place: Record, viewer: int, players: int) -> int:
    return int(place.word + place.stride * _seat_of(place, viewer, players))


@inlined
def _within(value: int, least: int, most: int) -> int:
    return max(least, min(value, most))


@compiled
def list_sights(
    whole: Record, sights: Any, count: int, viewer: int, players: int, seen: Record
) -> None:
    words, entries, listed = words_of(whole), seen.entries, seen.count + 0
    for index in range(count):
        sight = sights[index]
        word = _word_of(sight, viewer, players)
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


@inlined
def _copies_at(words: Any, word: int, secret: Record, kind: int) -> int:
    if secret.kind == Secret.PILE:
        return max(0, int(words[word + kind]))
    return int(has(words[word], kind) if secret.kind == Secret.CARDS else words[word] == kind)


@inlined
def _draw_new(state: Record, counts: Any, members: int) -> int:
    """A card that is not among a set's members, or `NONE`."""
    others = _new_pool().counts[: len(counts)]
    total = 0
    for kind in range(len(counts)):
        others[kind] = 0 if has(members, kind) else counts[kind]
        total += others[kind]
    if not total:
        return NONE
    kind = draw(state, others)
    counts[kind] -= 1
    return kind


@inlined
def _refill(state: Record, word: int, secret: Record, counts: Any) -> None:
    """With as many cards as it had."""
    words, held = words_of(state), 0
    for kind in range(secret.size):
        held += _copies_at(words, word, secret, kind)
    for offset in range(secret.size if secret.kind == Secret.PILE else int(held > 0)):
        words[word + offset] = 0
    for _ in range(held):
        if secret.kind == Secret.CARDS:
            kind = _draw_new(state, counts, words[word])
            words[word] |= int(kind != NONE) << max(0, kind)
        elif secret.kind == Secret.PILE:
            words[word + draw(state, counts)] += 1
        else:
            words[word] = draw(state, counts)


@compiled
def _shuffle_pool(state: Record, secrets: Any, viewer: int, players: int) -> None:
    words, counts = words_of(state), _new_pool().counts[: secrets[0].size]
    for kind in range(len(counts)):
        counts[kind] = 0
        for secret in secrets:
            counts[kind] += _copies_at(words, _word_of(secret, viewer, players), secret, kind)
    for secret in secrets:
        _refill(state, _word_of(secret, viewer, players), secret, counts)


@compiled
def shuffle_secrets(state: Record, rules: Record, viewer: int) -> None:
    """Hidden cards change places with others of their kind. Other values are drawn at random."""
    words, secrets, first = words_of(state), rules._secrets[: rules._secret_count], 0
    for index in range(len(secrets)):
        secret = secrets[index]
        word = _word_of(secret, viewer, rules.players)
        if secret.kind < Secret.CARD:
            if secret.kind == Secret.NUMBER or words[word] != NONE:
                words[word] = roll(state, secret.size) - 1
        elif index + 1 < len(secrets) and secrets[index + 1].pool == secret.pool:
            continue
        else:
            _shuffle_pool(state, secrets[first : index + 1], viewer, rules.players)
        first = index + 1
