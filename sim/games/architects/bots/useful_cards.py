"""Which cards would help a seat, by the rules alone. Sets of cards are bit sets of kinds."""

from evenhand.sim.core.records import Rules, State
from evenhand.sim.games.architects.rules.constants import FIRST_SYMBOL, UNPAYABLE
from evenhand.sim.games.architects.rules.multisets import (
    ROW,
    kinds_with,
    most_different,
    most_identical,
)
from evenhand.sim.games.architects.rules.seating import left_deck, right_deck
from evenhand.sim.jit import Record, inlined
from evenhand.sim.jit.bits import members_of


@inlined
def greys_wanted(plan: Record, held: int, may_mix: bool) -> tuple[int, int]:
    """The grey cards that bring a "different" stage nearer, and an "identical" one."""
    any_will_do = ROW * (may_mix | (held == 0))
    different = ~held & ROW | any_will_do
    identical = kinds_with(held, max(1, most_identical(held))) | any_will_do
    different *= plan.different_cost < UNPAYABLE
    identical *= plan.identical_cost < UNPAYABLE
    return different, identical


@inlined
def useful_greys(player: Record) -> tuple[int, int]:
    return greys_wanted(player.plan, player.resources, player.any_resources > 0)


@inlined
def face_up_cards(state: State, rules: Rules) -> int:
    """The cards on top of the mover's left and right decks."""
    left, right = state.decks[left_deck(state)], state.decks[right_deck(state, rules)]
    return 1 << left.top | 1 << right.top


@inlined
def token_buyers(rules: Rules, player: Record) -> int:
    """The green cards that would complete a set."""
    held = player.symbols
    unheld = ~held & ROW if most_different(held) + 1 >= rules.science_different else 0
    return (kinds_with(held, rules.science_identical - 1) | unheld) << FIRST_SYMBOL


@inlined
def draw_earners(state: State, rules: Rules, player: Record) -> int:
    """The cards that would earn an extra draw in this turn."""
    cards = player.draw_cards
    if player.tokens & state.drawn_tokens:
        cards = 0
        for token in members_of(player.tokens & ~state.drawn_tokens):
            cards |= rules.tokens[token].draw_cards
    return cards
