"""The functions by which an author's rules move cards. Each keeps track of who sees what."""

from typing import Any

from evenhand.sim.authoring.deck_records import (
    EVERYONE,
    KNOWN,
    group_of,
    join_groups,
    lose_track,
    seat_mask,
    with_group,
)
from evenhand.sim.authoring.helpers import luck_of
from evenhand.sim.core.records import MAX_SEATS, Rules, State
from evenhand.sim.core.rng import below
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.guards import whole
from evenhand.sim.jit.records import end_of

# A deck's cards, from the top down. Compiled code cannot change them through this.
cards_in = end_of("cards_in", "_cards", "_size")


@inlined
def _top(deck: Record) -> int:
    return int(deck._room - deck._size)


@inlined
def _players(state: State) -> int:
    return int(len(state._luck) - state._empty_seats)


@inlined
def _check_room(deck: Record, card: int) -> None:
    if not 0 <= card < deck._kinds:
        raise IndexError("this deck holds no such card: cards count from 0, and NONE is no card")
    if deck._size == deck._room:
        raise OverflowError("this deck is full; declare it with a larger `most`")


@inlined
def _put_on_top(deck: Record, card: int, groups: int) -> None:
    _check_room(deck, card)
    deck._size += 1
    deck._cards[_top(deck)], deck._groups[_top(deck)] = card, groups & ~deck._viewers


@inlined
def _put_at_bottom(deck: Record, card: int, groups: int) -> None:
    _check_room(deck, card)
    deck._size += 1
    last = deck._room - 1
    for place in range(_top(deck), last):
        deck._cards[place], deck._groups[place] = deck._cards[place + 1], deck._groups[place + 1]
    deck._cards[last], deck._groups[last] = card, groups & ~deck._viewers


@inlined
def _lift(deck: Record, place: int) -> tuple[int, int]:
    """Take out the card at a place, and return it with its groups."""
    card, groups, top = deck._cards[place], deck._groups[place], _top(deck)
    for above in range(place, top, -1):
        deck._cards[above], deck._groups[above] = deck._cards[above - 1], deck._groups[above - 1]
    deck._cards[top] = deck._groups[top] = 0
    deck._size -= 1
    return card, groups


@inlined
def _show(state: State, deck: Record, place: int, seat: int) -> None:
    """The seat sees this card leave. It takes it for a copy that it knew of, if there is one."""
    groups = deck._groups
    for other in range(place, deck._room):
        if deck._cards[other] == deck._cards[place] and group_of(groups[other], seat) == KNOWN:
            groups[other] = with_group(groups[other], seat, group_of(groups[place], seat))
            break
    else:
        join_groups(state, groups[_top(deck) :], seat)
    groups[place] &= ~seat_mask(seat)


@compiled
def _take(state: State, deck: Record, card: int, watchers: int) -> tuple[int, int]:
    """Take out the topmost copy of a card, where the `watchers` will see it."""
    place = _top(deck)
    while place < deck._room and deck._cards[place] != card:
        place += 1
    if place == deck._room:
        raise IndexError("that card is not in this deck")
    # Whoever chooses among cards that nobody holds has peeked at them.
    chooser = state.seat if deck._viewers == 0 and not state._is_revealing else -1
    for seat in range(_players(state)):
        if deck._viewers & seat_mask(seat):
            continue
        if watchers & seat_mask(seat):
            _show(state, deck, place, seat)
        elif deck._size > 1 and (seat != chooser or group_of(deck._groups[place], seat) != KNOWN):
            lose_track(state, deck._groups[_top(deck) :], seat)
    return _lift(deck, place)


@compiled
def _shuffle(state: State, deck: Record, first: int) -> None:
    """Shuffle the cards from place `first` down to the bottom."""
    cards, luck = deck._cards, luck_of(state)
    for place in range(first, deck._room - 1):
        other = place + below(luck, deck._room - place)
        cards[place], cards[other] = cards[other], cards[place]
    for seat in range(_players(state)):
        if first < deck._room - 1 and not deck._viewers & seat_mask(seat):
            lose_track(state, deck._groups[first:], seat)


@inlined
def copies_in(deck: Record, card: int) -> int:
    """How many copies of a card a deck holds."""
    copies = 0
    for place in range(_top(deck), deck._room):
        copies += deck._cards[place] == card
    return copies


@inlined
def add_card(deck: Record, card: int) -> None:
    """Put a new card on top of a deck. Everyone sees which card it is."""
    _put_on_top(deck, whole(card), KNOWN)


@inlined
def remove_card(state: State, deck: Record, card: int) -> None:
    """Take a card out of a deck, and out of the game. Everyone sees which card it is."""
    _take(state, deck, whole(card), EVERYONE)


@inlined
def move_card(state: State, deck: Record, card: int, to: Record) -> None:
    """Move a card of a deck to the top of another, or of the same."""
    taken, groups = _take(state, deck, whole(card), to._viewers)
    _put_on_top(to, taken, groups)


@inlined
def move_to_bottom(state: State, deck: Record, card: int, to: Record) -> None:
    """Move a card of a deck to the bottom of another, or of the same."""
    taken, groups = _take(state, deck, whole(card), to._viewers)
    _put_at_bottom(to, taken, groups)


@compiled
def deal(deck: Record, to: Record, count: int) -> int:
    """Move cards from the top of a deck to another, while they last. Return how many it moved."""
    dealt = max(0, min(whole(count), deck._size))
    for _ in range(dealt):
        card, groups = _lift(deck, _top(deck))
        _put_on_top(to, card, groups)
    return int(dealt)


@inlined
def move_all(deck: Record, to: Record) -> None:
    """Deal all of a deck's cards to another."""
    deal(deck, to, deck._size)


@inlined
def shuffle(state: State, deck: Record) -> None:
    """Put a deck in a random order."""
    _shuffle(state, deck, _top(deck))


@compiled
def reshuffle(state: State, discards: Record, deck: Record) -> None:
    """Shuffle the discards, and put them under what is left of the deck."""
    count = discards._size + 0
    for _ in range(count):
        card, groups = _lift(discards, _top(discards))
        _put_at_bottom(deck, card, groups)
    _shuffle(state, deck, deck._room - count)


@inlined
def _look(deck: Record, seats: int, count: int) -> None:
    for place in range(_top(deck), min(deck._room, _top(deck) + whole(count))):
        deck._groups[place] &= ~seats


@inlined
def peek(deck: Record, seat: int, count: int) -> None:
    """Let a seat look at a deck's top cards. It remembers them."""
    if not 0 <= seat < MAX_SEATS:
        raise IndexError("there is no such seat: they count from 0")
    _look(deck, seat_mask(whole(seat)), count)


@inlined
def reveal(deck: Record, count: int) -> None:
    """Let everyone look at a deck's top cards."""
    _look(deck, EVERYONE, count)


@inlined
def _reverse(hands: Any, first: int, stop: int) -> None:
    for step in range((stop - first) // 2):
        one, other = hands[first + step], hands[stop - 1 - step]
        for place in range(min(_top(one), _top(other)), one._room):
            one._cards[place], other._cards[place] = other._cards[place], one._cards[place]
            one._groups[place], other._groups[place] = other._groups[place], one._groups[place]
        one._size, other._size = other._size, one._size


@compiled
def pass_hands(rules: Rules, hands: Any, places: int) -> None:
    """Pass each seat's deck so many places to the left. -1 passes it to the right."""
    players, steps = rules.players, whole(places) % rules.players
    if len(hands) < players:
        raise IndexError("this needs a deck for each seat")
    # A rotation is three reversals, which need no spare deck.
    _reverse(hands, 0, players)
    _reverse(hands, 0, steps)
    _reverse(hands, steps, players)
    for seat in range(players):
        _look(hands[seat], hands[seat]._viewers, hands[seat]._size)
