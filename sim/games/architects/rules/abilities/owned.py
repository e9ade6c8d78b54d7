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
from evenhand.sim.jit.bits import members_of

ANY_MOMENT = -1
# The 2 are the seat and its wonder.
_MOST_OWNED = 2 + MAX_STAGES + MAX_TOKENS + CARD_KINDS + MAX_MEDALS

# For each component: its rows of the table of abilities, and the copies of it that are held.
new_owned = local(record(size=INT, list=(record(first=INT, end=INT, copies=INT), _MOST_OWNED)))


@inlined
def _add(owned: Record, span: Record, moments: int, copies: int) -> None:
    if span.triggers & moments and copies:
        entry = owned.list[owned.size]
        entry.first, entry.end, entry.copies = span.first, span.end, copies
        owned.size += 1


@compiled
def find_owned(state: State, rules: Rules, seat: int, moments: Any, owned: Record) -> None:
    """Fill `owned` with the seat's components that fire at `moments`, a set of `When`."""
    player = state.seats[seat]
    wonder = rules.wonders[player.wonder]
    owned.size = 0
    _add(owned, rules.seat_abilities[seat], moments, 1)
    _add(owned, wonder.abilities, moments, 1)
    for number in members_of(player.built & wonder.ability_stages):
        _add(owned, wonder.stages[number].abilities, moments, 1)
    for token in members_of(player.tokens & rules.ability_tokens):
        _add(owned, rules.tokens[token].abilities, moments, 1)
    for kind in members_of(rules.ability_cards):
        _add(owned, rules.card_abilities[kind], moments, player.held[kind] + 0)
    for number in members_of(player.medals):
        _add(owned, rules.medals[number].abilities, moments, 1)
