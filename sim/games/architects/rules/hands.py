"""Cards coming into a player's hand and leaving it, and the discards."""

from typing import Any

from evenhand.sim.core.records import Rules, State
from evenhand.sim.games.architects.rules.constants import (
    CARD_KINDS,
    CENTRE,
    FAMILY,
    FIRST_RESOURCE,
    FIRST_SYMBOL,
    GOLD,
    MAX_DECK,
)
from evenhand.sim.games.architects.rules.draw_piles import count_out, put_back, reveal
from evenhand.sim.games.architects.rules.multisets import with_one_more, with_only
from evenhand.sim.games.architects.rules.payments import note_shortfalls
from evenhand.sim.games.architects.rules.tokens import earn_draws
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.bits import lowest, members_of, without_lowest


@inlined
def kinds_in(copies: Any) -> int:
    kinds = 0
    for kind in range(CARD_KINDS):
        kinds |= int(copies[kind] > 0) << kind
    return kinds


@inlined
def add_card(state: State, rules: Rules, seat: int, kind: int) -> None:
    """Add a card to a hand. Every field is updated, since adding zeros is quicker than a branch."""
    player, card = state.seats[seat], rules.cards[kind]
    held = player.held[kind] + 0
    player.held[kind] = held + 1
    player.resources = with_one_more(player.resources, card.resource, held)
    player.symbols = with_one_more(player.symbols, card.symbol, held)
    player.vp += card.vp + card.cats * player.vp_per_cat
    player.blue_vp += card.vp
    player.cats += card.cats
    player.shields += card.shields
    player.horned_shields += card.horned_shields
    state.cat += (seat - state.cat) * min(card.cats, 1)  # a cat icon takes the cat
    state.horns += card.horns


@inlined
def take_card(state: State, rules: Rules, source: int, kind: int, is_mover: bool) -> None:
    """The deciding seat takes a card, which has already left its source."""
    seat = state.seat + 0
    add_card(state, rules, seat, kind)
    state.seats[seat].taken_from[source] += 1
    if is_mover:
        earn_draws(state, state.seats[seat], rules.cards[kind].draw_tokens)


@inlined
def count_from_deck(state: State, number: int, kind: int) -> None:
    """Note that a drawn card has left a deck, and turn up the next."""
    deck = state.decks[number]
    if not deck.face_down:
        deck.ran_out = state.turn
    reveal(deck)
    count_out(deck, kind)
    state.cards_left -= 1
    state.centre_seen_by *= number != CENTRE


@compiled
def remove_card(state: State, rules: Rules, seat: int, kind: int) -> None:
    player, card = state.seats[seat], rules.cards[kind]
    held = player.held[kind] - 1
    player.held[kind] = held
    if card.resource:
        player.resources = with_only(player.resources, kind - FIRST_RESOURCE, held)
    if card.symbol:
        player.symbols = with_only(player.symbols, kind - FIRST_SYMBOL, held)
    player.vp -= card.vp + card.cats * player.vp_per_cat
    player.blue_vp -= card.vp
    player.cats -= card.cats
    player.shields -= card.shields
    player.horned_shields -= card.horned_shields
    note_shortfalls(player)


@inlined
def spend(player: Record, first_kind: int, multiset: int, cards: int) -> int:
    """Spend cards of one family, and return its new multiset."""
    for place in members_of(cards):
        kind = place % FAMILY
        player.held[first_kind + kind] -= 1
        multiset = with_only(multiset, kind, player.held[first_kind + kind] + 0)
    return multiset


@compiled
def prepare_to_spend(state: State, first_kind: int, cards: int, gold: int) -> None:
    """Add a payment's produced cards to the hand, and count its real cards into the discards."""
    player = state.seats[state.seat]
    for place in members_of(cards):
        kind, copy = first_kind + place % FAMILY, place // FAMILY
        produced = int(copy < player.standing.produced[kind])
        player.held[kind] += produced
        state.discards[kind] += 1 - produced
    produced = min(gold, player.standing.produced[GOLD] + 0)
    player.held[GOLD] += produced
    state.discards[GOLD] += gold - produced


@compiled
def restock_centre(state: State, rules: Rules) -> None:
    """Where the rules say so, the discards become a new centre deck.

    Kinds are added in rotation, so that each has its share if there is no room for all.
    """
    centre = state.decks[CENTRE]
    if centre.size or not rules.reshuffles:
        return
    kinds = kinds_in(state.discards)
    while kinds and centre.size < MAX_DECK:
        kind = lowest(kinds)
        state.discards[kind] -= 1
        put_back(centre, kind)
        centre.left[kind] += 1
        centre.size += 1
        kinds = without_lowest(kinds) or kinds_in(state.discards)
    reveal(centre)
    state.cards_left += centre.size
    state.centre_seen_by = 0
