"""List the cards that a seat knows of as a network's features, in compiled code.

A kind of card has a *slot* among the network's rows, which it keeps in every draft of the rules.
"""

from typing import Any

import numpy as np

from evenhand.sim.authoring import deck_records
from evenhand.sim.authoring.deck_records import KNOWN, group_of
from evenhand.sim.authoring.observation import PLACE, Encoding, word_at
from evenhand.sim.core.network.features import MAX_PART, entry_of
from evenhand.sim.core.records import Features, Rules
from evenhand.sim.jit import INT, Record, compiled, inlined, record, words_of

# `size` entries are listed. `options` chooses the slots, and there are `kinds` cards in the rules.
CARD_FEATURE = record(
    **PLACE, encoding=INT, row=INT, size=INT, bands=INT, options=INT, kinds=INT, is_deck=INT
)


@inlined
def _known_card(words: Any, deck: int, depth: int, viewer: int) -> int:
    """The card that lies so far from the top of a deck, or -1 if the viewer does not know it."""
    room = words[deck + deck_records.ROOM]
    word = deck + deck_records.CARDS + room - words[deck + deck_records.SIZE] + depth
    is_known = group_of(words[np.uint64(word + room)], viewer) == KNOWN
    return int(words[np.uint64(word)]) if is_known else -1


@inlined
def _count_kinds(words: Any, word: int, feature: Record, slots: Any, viewer: int, own: Any) -> None:
    """Put the number of cards in each slot into `own`."""
    if feature.is_deck:
        for depth in range(words[word + deck_records.SIZE]):
            card = _known_card(words, word, depth, viewer)
            own[slots[np.uint64(max(0, card))]] += card >= 0
    else:
        for kind in range(feature.kinds):
            own[slots[kind]] += max(0, min(words[np.uint64(word + kind)], MAX_PART))


@inlined
def _list_cards(words: Any, word: int, feature: Record, slots: Any, viewer: int, own: Any) -> None:
    """List a deck card by card. Its bottom cards come first, since they change least."""
    size = words[word + deck_records.SIZE]
    for index in range(min(size, len(own))):
        card = _known_card(words, word, size - 1 - index, viewer)
        own[index] = entry_of(feature.row + slots[np.uint64(max(0, card))], 1) * (card >= 0)


@inlined
def _one_card(words: Any, word: int, feature: Record, viewer: int) -> int:
    if not feature.is_deck:
        return int(words[word]) if words[word] < feature.kinds else -1
    return _known_card(words, word, 0, viewer) if words[word + deck_records.SIZE] else -1


@compiled
def list_card_features(
    whole: Record, rules: Rules, plan: Any, count: int, viewer: int, seen: Features
) -> None:
    words = words_of(whole)
    for index in range(count):
        feature = plan[index]
        word, slots = word_at(feature, viewer, rules.players), rules._slots[feature.options]
        own, row = seen.entries[seen.count : seen.count + feature.size], feature.row
        seen.count += feature.size
        for place in range(len(own)):
            own[place] = 0
        if feature.encoding == Encoding.KIND:
            card = _one_card(words, word, feature, viewer)
            own[0] = entry_of(row + slots[card], 1) if card >= 0 else 0
        elif feature.encoding == Encoding.CARDS:
            _list_cards(words, word, feature, slots, viewer, own)
        elif feature.encoding == Encoding.COUNTS:
            _count_kinds(words, word, feature, slots, viewer, own)
            for slot in range(len(own)):
                own[slot] = entry_of(row + slot, min(own[slot], MAX_PART))
        else:
            _count_kinds(words, word, feature, slots, viewer, own)
            for slot in range(len(own)):
                band = min(own[slot], feature.bands)
                own[slot] = entry_of(row + slot * feature.bands + band - 1, 1) * (band > 0)


@inlined
def list_card_numbers(rules: Rules, card: int, group: int, seen: Features) -> None:
    """List which card a move is for, and that card's numbers. Each verb has rows of its own."""
    numbers = rules._card_numbers[card]
    for index in range(numbers.count):
        seen.entries[seen.count + index] = numbers.entries[index] + group
    seen.count += numbers.count
