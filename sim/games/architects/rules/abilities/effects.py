"""What abilities do, other than take a deck's top card or a token."""

import numpy as np

from evenhand.sim.core.records import Rules, State
from evenhand.sim.games.architects.rules.abilities.agenda import count_repeat, current_ability
from evenhand.sim.games.architects.rules.abilities.counts import amount_now, capped
from evenhand.sim.games.architects.rules.abilities.standing import refresh
from evenhand.sim.games.architects.rules.abilities.triggers import on_card_gained, on_card_taken
from evenhand.sim.games.architects.rules.constants import (
    CENTRE,
    ELSEWHERE,
    MAX_NEW_CARDS,
    MAX_QUANTITY,
    Do,
    Phase,
)
from evenhand.sim.games.architects.rules.draw_piles import draw, put_back
from evenhand.sim.games.architects.rules.hands import (
    add_card,
    count_from_deck,
    remove_card,
    restock_centre,
    take_card,
)
from evenhand.sim.games.architects.rules.payments import note_shortfalls
from evenhand.sim.jit import compiled, inlined


@compiled
def _receive(state: State, rules: Rules, seat: int, kind: int, silent: bool | np.bool_) -> None:
    """Gain a card without triggering `take` abilities. A `silent` card sounds no horns."""
    add_card(state, rules, seat, kind)
    if silent:
        state.horns -= rules.cards[kind].horns
    on_card_gained(state, rules, seat, kind)


@compiled
def _take(state: State, rules: Rules, source: int, kind: int) -> None:
    take_card(state, rules, source, kind, state.seat == state.mover)
    note_shortfalls(state.seats[state.seat])
    if rules.extended:
        on_card_taken(state, rules, kind)


@inlined
def _gain_new_card(state: State, rules: Rules, kind: int) -> None:
    state.new_cards += 1
    state.cut_short |= state.new_cards > MAX_NEW_CARDS
    if not state.cut_short:
        _receive(state, rules, state.seat + 0, kind, np.bool_(False))


@compiled
def use_ability(state: State, rules: Rules) -> None:
    seat, ability = state.seat + 0, current_ability(state, rules)
    player, quantity = state.seats[seat], capped(amount_now(state, seat, ability), MAX_QUANTITY)
    count_repeat(state, rules)
    if ability.do == Do.VP:
        player.vp += quantity
        player.earned_vp[ability.origin] += quantity
    elif ability.do == Do.SHIELDS:
        player.shields += quantity
    elif ability.do == Do.HORNS:
        state.horns = max(0, min(state.horns, rules.conflict_tokens) + quantity)
    elif ability.do == Do.GAIN_CARD:
        _gain_new_card(state, rules, ability.card + 0)
    elif ability.do == Do.CAT:
        state.cat = seat
    elif ability.do == Do.PEEK:
        state.centre_seen_by |= 1 << seat
    elif ability.do == Do.EXTRA_TURN:
        player.extra_turns += 1
    if rules.extended:
        refresh(state, rules)


@inlined
def _refund(state: State, rules: Rules, victim: int) -> None:
    kind = state.decks[CENTRE].top + 0
    count_from_deck(state, CENTRE, kind)
    restock_centre(state, rules)
    _receive(state, rules, victim, kind, np.bool_(False))


@compiled
def move_card(state: State, rules: Rules, other: int, kind: int) -> None:
    """Steal, give or discard a card."""
    ability = current_ability(state, rules)
    holder = state.seat + 0 if ability.do == Do.GIVE else other
    silent = state.seats[holder].standing.keeps_horned
    count_repeat(state, rules)
    remove_card(state, rules, holder, kind)
    if ability.do == Do.GIVE:
        _receive(state, rules, other, kind, silent)
    elif ability.do == Do.STEAL:
        _take(state, rules, ELSEWHERE + 0, kind)
        if silent:
            state.horns -= rules.cards[kind].horns
        if ability.refund and state.decks[CENTRE].size and not state.cut_short:
            _refund(state, rules, other)
    else:
        state.discards[kind] += 1
        refresh(state, rules)


@inlined
def search(state: State, rules: Rules, number: int) -> None:
    deck = state.decks[number]
    state.searched = number
    state.seen_count = min(deck.size, current_ability(state, rules).look + 0)
    state.seen[0] = deck.top
    for index in range(1, state.seen_count):
        state.seen[index] = draw(deck)
    state.phase = Phase.CARD_TO_KEEP


@inlined
def _put_back_all_but(state: State, kind: int) -> None:
    kept = False
    for index in range(state.seen_count):
        if state.seen[index] == kind and not kept:
            kept = True
        else:
            put_back(state.decks[state.searched], state.seen[index] + 0)
    state.seen_count = 0
    count_from_deck(state, state.searched, kind)


@inlined
def keep(state: State, rules: Rules, kind: int) -> None:
    """Take one of the cards seen in a search, or one of the discards."""
    source = ELSEWHERE
    if state.phase == Phase.CARD_TO_KEEP:
        source = state.searched
        _put_back_all_but(state, kind)
    else:
        state.discards[kind] -= 1
    count_repeat(state, rules)
    _take(state, rules, source, kind)
