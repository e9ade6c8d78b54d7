"""Setting a game up."""

from typing import Any

import numpy as np

from evenhand.sim.core.records import Rules, State
from evenhand.sim.core.rng import Key, seed, subkey
from evenhand.sim.games.architects.rules.abilities.triggers import on_setup
from evenhand.sim.games.architects.rules.constants import (
    CENTRE,
    MEDALS_STREAM,
    NOBODY,
    STACK_STREAM,
    Period,
)
from evenhand.sim.games.architects.rules.draw_piles import reveal
from evenhand.sim.games.architects.rules.medals import lay_medals
from evenhand.sim.games.architects.rules.paired_decks import follow_baseline
from evenhand.sim.games.architects.rules.payments import note_shortfalls
from evenhand.sim.games.architects.rules.records import SEAT
from evenhand.sim.games.architects.rules.tokens import refill_tokens
from evenhand.sim.games.architects.rules.turn import ask_for_card, proceed, reset_turn
from evenhand.sim.jit import Record, compiled, inlined

_EMPTY_SEATS = np.zeros(1, SEAT)


@inlined
def _lay_deck(state: State, number: int, deck: Record, key: Key) -> None:
    state.decks[number] = deck
    if deck.baseline_size:
        follow_baseline(state.decks[number], subkey(key, number))
    seed(state.decks[number].stream, subkey(key, number))
    reveal(state.decks[number])
    state.cards_left += deck.size


@compiled
def _set_up_abilities(state: State, rules: Rules, key: Key) -> None:
    state.seat, state.mover, state.period = 0, NOBODY, Period.SETUP
    state.new_cards = state.listed = state.double_gold_used = state.any_resources_used = 0
    state.draws = state.drawn_tokens = 0
    for kind in range(len(state.discards)):
        state.discards[kind] = 0
    lay_medals(state, rules, key)
    on_setup(state, rules)
    proceed(state, rules)


@compiled
def set_up(state: State, rules: Rules, dealt: Any, key: Key) -> None:
    state.over = state.finished = state.cut_short = False
    state.waiting = state.stacked = state.medals_left = 0
    state.turn = state.cards_left = state.horns = state.battles = 0
    state.centre_seen_by = state.face_up = state.seen_count = 0
    state.cat = NOBODY
    for seat in range(rules.players):
        state.seats[seat] = _EMPTY_SEATS[0]
        player, wonder = state.seats[seat], rules.wonders[dealt[seat]]
        player.wonder = dealt[seat]
        player.plan = wonder.plans[0]
        player.triggers = wonder.abilities.triggers | rules.seat_abilities[seat].triggers
        player.vp = player.seat_vp = rules.seat_vp[seat]
        note_shortfalls(player)
        _lay_deck(state, seat, wonder.deck, key)
    _lay_deck(state, CENTRE, rules.centre, key)
    state.stack = rules.stack
    seed(state.stack.stream, subkey(key, STACK_STREAM))
    state.supply = (1 << rules.stack.size) - 1
    refill_tokens(state, rules)
    if rules.extended:
        _set_up_abilities(state, rules, subkey(key, MEDALS_STREAM))
    else:
        state.period = Period.STEPS
        reset_turn(state, 0)
        ask_for_card(state)
