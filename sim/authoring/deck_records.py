"""How a deck is stored, and how it keeps track of who knows which of its cards.

For each seat, a card is either known or in a *group*. A seat knows which cards a group holds, but
not which is which. A shuffle makes a group, and a card keeps its group wherever it goes, until the
seat sees it. So dealing again what a seat cannot know is a shuffle within each of its groups.
"""

from typing import Any

from evenhand.sim.core.records import MAX_SEATS, Rules, State
from evenhand.sim.core.rng import below
from evenhand.sim.jit import INT, Layout, Record, compiled, inlined, record, words_of

# A deck's first words. `_viewers` has a full byte for each seat that sees the deck, `_options`
# tells apart decks of different cards, and `_next` is the word at which the next deck starts.
_HEADER = ("_size", "_room", "_viewers", "_kinds", "_options", "_next")
SIZE, ROOM, VIEWERS, KINDS, OPTIONS, NEXT = range(len(_HEADER))
CARDS = len(_HEADER)
# What `set_up_decks` needs to know of each deck.
DECK_START = record(word=INT, room=INT, viewers=INT, kinds=INT, options=INT)

KNOWN = 0
# A card's groups are one word, with a byte for each seat. Groups are numbered in turn, and two that
# come to share a number count as one, so a seat can only forget by that.
LAST_GROUP, _BYTE = 127, 8


def deck_layout(room: int) -> Layout:
    """The cards fill the end of their list, with the top card first."""
    return record(**dict.fromkeys(_HEADER, INT), _cards=(INT, room), _groups=(INT, room))


@inlined
def seat_mask(seat: int) -> int:
    return LAST_GROUP << (_BYTE * seat)


EVERYONE = sum(map(seat_mask, range(MAX_SEATS)))


@inlined
def group_of(groups: int, seat: int) -> int:
    return (groups >> (_BYTE * seat)) & LAST_GROUP


@inlined
def with_group(groups: int, seat: int, group: int) -> int:
    return groups & ~seat_mask(seat) | group << (_BYTE * seat)


def new_places() -> Record:
    """Working space with a place for every card of every deck. Each game has its own."""
    raise NotImplementedError


@inlined
def set_up_decks(state: State, rules: Rules) -> None:
    words = words_of(state)
    for deck in rules._decks:
        words[deck.word + ROOM], words[deck.word + VIEWERS] = deck.room, deck.viewers
        words[deck.word + KINDS], words[deck.word + OPTIONS] = deck.kinds, deck.options
        words[deck.word + NEXT], state._first_deck = state._first_deck, deck.word


@compiled
def _join(state: State, seat: int, old: int, new: int) -> None:
    """Make one group of two, in every deck."""
    words, deck = words_of(state), state._first_deck + 0
    while deck:
        end = deck + CARDS + 2 * words[deck + ROOM]
        for word in range(end - words[deck + SIZE], end):
            if group_of(words[word], seat) == old:
                words[word] = with_group(words[word], seat, new)
        deck = words[deck + NEXT]


@inlined
def join_groups(state: State, groups: Any, seat: int) -> int:
    """Make one group of all that these cards are in, and return it. Known cards stay known."""
    joined = KNOWN
    for place in range(len(groups)):
        group = group_of(groups[place], seat)
        if joined == KNOWN:
            joined = group
        elif group != KNOWN and group != joined:
            _join(state, seat, group, joined)
    return joined


@compiled
def lose_track(state: State, groups: Any, seat: int) -> None:
    """The seat can no longer tell which of these cards is which."""
    group = join_groups(state, groups, seat)
    if group == KNOWN:
        group = state._last_group = state._last_group % LAST_GROUP + 1
    for place in range(len(groups)):
        groups[place] = with_group(groups[place], seat, group)


@inlined
def _gather(state: State, seat: int, after: int, places: Any) -> tuple[int, int]:
    """List the words of the cards in the seat's next group. Return its key, and their number."""
    words, deck, least, count = words_of(state), state._first_deck + 0, 1 << 62, 0
    while deck:
        room = words[deck + ROOM]
        for word in range(deck + CARDS + room - words[deck + SIZE], deck + CARDS + room):
            group = group_of(words[word + room], seat)
            key = words[deck + OPTIONS] * (LAST_GROUP + 1) + group
            if group != KNOWN and after < key <= least:
                count = count if key == least else 0
                least, places[count] = key, word
                count += 1
        deck = words[deck + NEXT]
    return least, count


@compiled
def redraw_decks(state: State, seat: int) -> None:
    words, places, luck = words_of(state), new_places().list, state._luck[seat]
    key, count = _gather(state, seat, 0, places)
    while count:
        # Sort first, so that nothing of the true order is left in the result.
        for done in range(1, count):
            card, index = words[places[done]], done
            while index and words[places[index - 1]] > card:
                words[places[index]] = words[places[index - 1]]
                index -= 1
            words[places[index]] = card
        for index in range(count - 1):
            one, other = places[index], places[index + below(luck, count - index)]
            words[one], words[other] = words[other], words[one]
        key, count = _gather(state, seat, key, places)
