"""Find what a seat owns that has abilities for a moment, in the order that they fire."""

from typing import Any

from evenhand.sim.core.records import Rules, State
from evenhand.sim.games.architects.rules.constants import (
    CARD_KINDS,
    MAX_MEDALS,
    MAX_STAGES,
    MAX_TOKENS,
)
from evenhand.sim.jit import INT, Record, compiled, inlined, local, record
from evenhand.sim.jit.bits import lowest, without_lowest

ANY_MOMENT = -1
# With the seat and the wonder.
_MOST_OWNED = 2 + MAX_STAGES + MAX_TOKENS + CARD_KINDS + MAX_MEDALS

# Each component's rows of the table of abilities, and the copies of it that are held.
new_owned = local(record(size=INT, list=(record(first=INT, end=INT, copies=INT), _MOST_OWNED)))


@inlined
def _note(owned: Record, span: Record, moments: int, copies: int) -> None:
    if span.triggers & moments and copies:
        entry = owned.list[owned.size]
        entry.first, entry.end, entry.copies = span.first, span.folded, copies
        owned.size += 1


@compiled
def find_owned(state: State, rules: Rules, seat: int, moments: Any, owned: Record) -> None:
    """`moments` is a set of `When`."""
    player = state.seats[seat]
    wonder = rules.wonders[player.wonder]
    owned.size = 0
    _note(owned, rules.seat_abilities[seat], moments, 1)
    _note(owned, wonder.abilities, moments, 1)
    stages = player.built & wonder.able_stages
    while stages:
        _note(owned, wonder.stages[lowest(stages)].abilities, moments, 1)
        stages = without_lowest(stages)
    tokens = player.tokens & rules.able_tokens
    while tokens:
        _note(owned, rules.tokens[lowest(tokens)].abilities, moments, 1)
        tokens = without_lowest(tokens)
    cards = rules.able_cards
    while cards:
        _note(owned, rules.card_abilities[lowest(cards)], moments, player.held[lowest(cards)] + 0)
        cards = without_lowest(cards)
    medals = player.medals + 0
    while medals:
        _note(owned, rules.medals[lowest(medals)].abilities, moments, 1)
        medals = without_lowest(medals)
