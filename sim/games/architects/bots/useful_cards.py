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
from evenhand.sim.jit.bits import lowest, without_lowest


@inlined
def greys_wanted(plan: Record, held: int, may_mix: bool) -> tuple[int, int]:
    """The grey cards that bring a "different" stage nearer, and an "identical" one."""
    any_will_do = ROW * (may_mix | (held == 0))
    different = ~held & ROW | any_will_do
    identical = kinds_with(held, max(1, most_identical(held))) | any_will_do
    return different * (plan.different_cost < UNPAYABLE), identical * (
        plan.identical_cost < UNPAYABLE
    )


@inlined
def useful_greys(player: Record) -> tuple[int, int]:
    return greys_wanted(player.plan, player.resources, player.any_resources > 0)


@inlined
def face_up_cards(state: State, rules: Rules) -> int:
    """The cards on top of the mover's left and right decks."""
    left, right = state.decks[left_deck(state)], state.decks[right_deck(state, rules)]
    cards: int = 1 << left.top | 1 << right.top
    return cards


@inlined
def token_buyers(rules: Rules, player: Record) -> int:
    """The green cards that would complete a set."""
    held = player.symbols
    unheld = ~held & ROW if most_different(held) + 1 >= rules.science_different else 0
    return (kinds_with(held, rules.science_identical - 1) | unheld) << FIRST_SYMBOL


@inlined
def draw_earners(state: State, rules: Rules, player: Record) -> int:
    """The cards that would earn an extra draw in this turn."""
    cards: int = player.draw_cards
    if player.tokens & state.drawn_tokens:
        cards, tokens = 0, player.tokens & ~state.drawn_tokens
        while tokens:
            cards |= rules.tokens[lowest(tokens)].draw_cards
            tokens = without_lowest(tokens)
    return cards
