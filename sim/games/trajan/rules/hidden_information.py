"""Determinization for search: draw anew all that a seat cannot know.

That is the others' hands, what is not yet laid out, and what the bags will give.
"""

from enum import IntEnum

from evenhand.sim.core.records import Rules, State
from evenhand.sim.core.rng import Key, seed, subkey
from evenhand.sim.games.trajan.rules.constants import MAX_COMMODITIES, MAX_PIECES
from evenhand.sim.games.trajan.rules.draw_piles import draw, put_back
from evenhand.sim.games.trajan.rules.seaport import gain_card
from evenhand.sim.jit import Record, compiled, inlined


class Stream(IntEnum):
    DECK = 0
    FORUM = 1
    EXTRA_ACTIONS = 2
    DEMANDS = 3
    BONUS = 4
    BUILDINGS = 5
    FIRST_STACK = 6


@inlined
def seed_bags(state: State, rules: Rules, key: Key) -> None:
    seed(state.deck.stream, subkey(key, Stream.DECK.value))
    seed(state.forum_bag.stream, subkey(key, Stream.FORUM.value))
    seed(state.extra_bag.stream, subkey(key, Stream.EXTRA_ACTIONS.value))
    seed(state.demand_bag.stream, subkey(key, Stream.DEMANDS.value))
    seed(state.bonus_bag.stream, subkey(key, Stream.BONUS.value))
    seed(state.building_bag.stream, subkey(key, Stream.BUILDINGS.value))
    for stack in range(rules.stack_count):
        seed(state.stacks[stack].stream, subkey(key, Stream.FIRST_STACK.value + stack))


@compiled
def _forget_order(bag: Record) -> None:
    """Sort what is in the bag, and wipe the trace of what was drawn."""
    for place in range(1, bag.size):
        piece, gap = bag.pieces[place], place
        while gap > 0 and bag.pieces[gap - 1] > piece:
            bag.pieces[gap] = bag.pieces[gap - 1]
            gap -= 1
        bag.pieces[gap] = piece
    for place in range(bag.size, MAX_PIECES):
        bag.pieces[place] = 0


@inlined
def _return_unseen_cards(state: State, player: Record) -> None:
    """Put a hand's unseen cards back in the deck. `hand_size` is kept, for `_deal_again`."""
    player.hand_kinds = 0
    for kind in range(MAX_COMMODITIES):
        for _ in range(player.hand[kind] - player.shown[kind]):
            put_back(state.deck, kind)
        player.hand[kind] = player.shown[kind]
        player.hand_kinds |= int(player.hand[kind] > 0) << kind


@inlined
def _deal_again(state: State, player: Record) -> None:
    size, player.hand_size = player.hand_size, 0
    for kind in range(MAX_COMMODITIES):
        player.hand_size += player.hand[kind]
    while player.hand_size < size:
        gain_card(player, draw(state.deck))


@compiled
def redraw(state: State, rules: Rules, seat: int, key: Key) -> None:
    for rival in range(rules.players):
        if rival != seat:
            _return_unseen_cards(state, state.seats[rival])
    unseen_tiles = 0 if state.laid_out else rules.players
    for owner in range(unseen_tiles):
        put_back(state.bonus_bag, state.unseen_bonus[owner] + 0)
    for bag in (state.deck, state.forum_bag, state.extra_bag, state.demand_bag, state.bonus_bag):
        _forget_order(bag)
    for stack in range(rules.stack_count):
        _forget_order(state.stacks[stack])
    seed_bags(state, rules, key)
    for owner in range(unseen_tiles):
        state.unseen_bonus[owner] = draw(state.bonus_bag)
    for rival in range(rules.players):
        if rival != seat:
            _deal_again(state, state.seats[rival])
