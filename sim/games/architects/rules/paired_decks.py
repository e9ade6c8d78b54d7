"""Make a variant's deck give the baseline's cards in the baseline's order, though sizes differ.

A new card takes the place of a random one, which goes to the bottom. The bottom card fills in for
a removed one. Every order stays equally likely, and paired games stay alike for longer
(common random numbers).
"""

import numpy as np

from evenhand.sim.core.rng import STREAM, Key, below, seed, subkey
from evenhand.sim.games.architects.rules.constants import MAX_DECK, NO_CARD
from evenhand.sim.games.architects.rules.draw_piles import draw
from evenhand.sim.jit import Record, compiled, inlined, local, record

_CARDS = (np.uint8, MAX_DECK)
_new_plan = local(record(order=_CARDS, places=_CARDS, luck=STREAM))
_NEW_CARDS_STREAM = 1


@inlined
def _add_new_cards(plan: Record, deck: Record) -> None:
    for bottom in range(deck.baseline_size, deck.size):
        place = below(plan.luck, bottom + 1)
        plan.order[bottom] = plan.order[place]
        plan.order[place] = deck.pieces[bottom]


@inlined
def _fill_gaps(plan: Record, deck: Record) -> None:
    bottom = deck.baseline_size
    for place in range(deck.size):
        while plan.order[place] == NO_CARD:
            bottom -= 1
            plan.order[place] = plan.order[bottom]


@inlined
def _stack(deck: Record, plan: Record, key: Key) -> None:
    """Arrange the pieces so that the deck's stream draws them in the planned order."""
    seed(deck.stream, key)
    deck.face_down = deck.size
    for place in range(deck.size):
        deck.pieces[place] = place
    for turn in range(deck.size):
        plan.places[turn] = draw(deck)
    for turn in range(deck.size):
        deck.pieces[plan.places[turn]] = plan.order[turn]
    deck.face_down = deck.size


@compiled
def follow_baseline(deck: Record, key: Key) -> None:
    """Arrange a full deck so that a stream seeded with `key` draws it in the baseline's order."""
    plan = _new_plan()
    seed(plan.luck, subkey(key, _NEW_CARDS_STREAM))
    seed(deck.stream, key)
    deck.face_down = deck.baseline_size
    for turn in range(deck.baseline_size):
        plan.order[turn] = draw(deck)
    _add_new_cards(plan, deck)
    _fill_gaps(plan, deck)
    _stack(deck, plan, key)
