"""Determinization for search: draw anew the face-down cards and tokens that a seat cannot know."""

import numpy as np

from evenhand.sim.core.records import Rules, State
from evenhand.sim.core.rng import Key, seed, subkey
from evenhand.sim.games.architects.rules.constants import CENTRE, NOBODY, STACK_STREAM, Phase
from evenhand.sim.games.architects.rules.draw_piles import forget_order, put_back, reveal
from evenhand.sim.jit import compiled, inlined
from evenhand.sim.jit.bits import has


@inlined
def _forget_search(state: State, key: Key) -> None:
    """Reorder the searched deck, less the cards that its searcher is looking at."""
    deck = state.decks[state.searched]
    seed(deck.stream, key)
    deck.face_down = 0
    for kind in range(len(deck.left)):
        copies = deck.left[kind] + 0
        for index in range(state.seen_count):
            copies -= state.seen[index] == kind
        for _ in range(copies):
            put_back(deck, kind)


@compiled
def redraw(state: State, rules: Rules, seat: int, key: Key) -> None:
    """Redraw what `seat` cannot know. It must be the seat to move, which sees any open search."""
    searched = state.searched if state.phase == Phase.CARD_TO_KEEP else NOBODY
    for place in range(rules.players + 1):
        deck = place if place < rules.players else CENTRE
        knows_top = deck != CENTRE or has(state.centre_seen_by, seat)
        if deck == searched:
            _forget_search(state, subkey(key, deck))
        else:
            forget_order(state.decks[deck], knows_top, subkey(key, deck))
            if not knows_top:
                reveal(state.decks[deck])
    forget_order(state.stack, np.bool_(False), subkey(key, STACK_STREAM))
