"""List the cards that a seat knows of as a network's features, in compiled code.

A kind of card has a *slot* among the network's rows, which it keeps in every draft of the rules.
"""

from typing import Any

import numpy as np

from evenhand.sim.authoring import deck_records
from evenhand.sim.authoring.deck_records import KNOWN, group_of
from evenhand.sim.authoring.observation import PLACE, Encoding, word_at
from evenhand.sim.core.network.features import MAX_PART, entry_of
from evenhand.sim.core.records import MAX_FEATURES, Features, Rules
from evenhand.sim.jit import INT, Record, compiled, inlined, local, record, words_of
from evenhand.sim.jit.simd import STRIP, clamp, keep_between, load_strip, store_strip, strip_places

# `size` entries are listed. `options` chooses the slots, and there are `kinds` cards in the rules.
CARD_FEATURE = record(
    **PLACE, encoding=INT, row=INT, size=INT, bands=INT, options=INT, kinds=INT, is_deck=INT
)
_new_counts = local(record(by_slot=(np.int32, MAX_FEATURES)))


@inlined
def _card_at(words: Any, deck: int, depth: int, viewer: int) -> tuple[int, bool]:
    """The card that lies so far from the top of a deck, and whether the viewer knows it."""
    room = words[np.uint64(deck + deck_records.ROOM)]
    word = deck + deck_records.CARDS + room - words[np.uint64(deck + deck_records.SIZE)] + depth
    card, group = words[np.uint64(word)], group_of(words[np.uint64(word + room)], viewer)
    return max(0, card), (group == KNOWN) & (card >= 0)


@inlined
def _clear(array: Any, start: int, size: int) -> None:
    for place in range(start, start + size, STRIP):
        store_strip(array, place, 0)


@inlined
def _count_kinds(
    words: Any, word: int, feature: Record, slots: Any, viewer: int, counts: Any
) -> None:
    """Put the number of cards in each slot into `counts`."""
    _clear(counts, 0, feature.size)
    if feature.is_deck:
        for depth in range(words[np.uint64(word + deck_records.SIZE)]):
            card, is_known = _card_at(words, word, depth, viewer)
            counts[slots[np.uint64(card)]] += is_known
    else:
        for kind in range(feature.kinds):
            counts[slots[kind]] += max(0, min(words[np.uint64(word + kind)], MAX_PART))


@inlined
def _list_counts(feature: Record, counts: Any, seen: Features) -> None:
    for slot in range(0, feature.size, STRIP):
        amounts = clamp(load_strip(counts, slot), 0, MAX_PART) * entry_of(0, 1)
        store_strip(seen.entries, seen.count + slot, amounts + strip_places() + feature.row + slot)


@inlined
def _list_bands(feature: Record, counts: Any, seen: Features) -> None:
    for slot in range(0, feature.size, STRIP):
        bands = clamp(load_strip(counts, slot), 0, feature.bands)
        entries = (strip_places() + slot) * feature.bands + bands + (entry_of(feature.row, 1) - 1)
        store_strip(seen.entries, seen.count + slot, keep_between(bands, 0, MAX_PART, entries))


@inlined
def _list_cards(
    words: Any, word: int, feature: Record, slots: Any, viewer: int, seen: Features
) -> None:
    """List a deck card by card. Its bottom cards come first, since they change least."""
    size = words[np.uint64(word + deck_records.SIZE)]
    _clear(seen.entries, seen.count + 0, feature.size)
    for index in range(min(size, feature.size)):
        card, is_known = _card_at(words, word, size - 1 - index, viewer)
        entry = entry_of(feature.row + slots[np.uint64(card)], 1)
        seen.entries[np.uint64(seen.count + index)] = entry * is_known


@inlined
def _one_card(words: Any, word: int, feature: Record, viewer: int) -> int:
    if not feature.is_deck:
        return int(words[word]) if words[word] < feature.kinds else -1
    if not words[word + deck_records.SIZE]:
        return -1
    card, is_known = _card_at(words, word, 0, viewer)
    return card if is_known else -1


@compiled
def list_card_features(
    whole: Record, rules: Rules, plan: Any, count: int, viewer: int, seen: Features
) -> None:
    words, counts = words_of(whole), _new_counts().by_slot
    for index in range(count):
        feature = plan[index]
        word = word_at(feature, viewer, rules.players)
        slots = rules._slots[np.uint64(feature.options)]
        if feature.encoding == Encoding.KIND:
            card = _one_card(words, word, feature, viewer)
            seen.entries[seen.count] = entry_of(feature.row + slots[card], 1) if card >= 0 else 0
        elif feature.encoding == Encoding.CARDS:
            _list_cards(words, word, feature, slots, viewer, seen)
        elif feature.encoding == Encoding.COUNTS:
            _count_kinds(words, word, feature, slots, viewer, counts)
            _list_counts(feature, counts, seen)
        else:
            _list_bands(feature, counts, seen)
        seen.count += feature.size
    store_strip(seen.entries, seen.count, 0)  # whatever the last strips wrote beyond the list


@inlined
def list_card_numbers(rules: Rules, card: int, group: int, seen: Features) -> None:
    """List which card a move is for, and that card's numbers. Each verb has rows of its own."""
    numbers = rules._card_numbers[card]
    for start in range(0, numbers.count, STRIP):
        store_strip(seen.entries, seen.count + start, load_strip(numbers.entries, start) + group)
    seen.count += numbers.count
