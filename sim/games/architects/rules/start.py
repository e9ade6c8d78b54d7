"""Setting a game up, and setting up again what one seat cannot know."""

from typing import Any

import numpy as np

from evenhand.sim.core.records import Rules, State
from evenhand.sim.core.rng import Key, seed, subkey
from evenhand.sim.games.architects.components.pairing import follow_baseline
from evenhand.sim.games.architects.rules.layout import CENTRE, NOBODY, SEAT, Period, Phase
from evenhand.sim.games.architects.rules.medals import lay_medals
from evenhand.sim.games.architects.rules.moments import on_setup
from evenhand.sim.games.architects.rules.payments import note_shortfalls
from evenhand.sim.games.architects.rules.piles import bury, forget_order, reveal
from evenhand.sim.games.architects.rules.tokens import refill_tokens
from evenhand.sim.games.architects.rules.turn import ask_for_card, proceed, reset_turn
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.bits import has

_STACK_STREAM = CENTRE + 1
_MEDALS_STREAM = CENTRE + 2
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
    seed(state.stack.stream, subkey(key, _STACK_STREAM))
    state.supply = (1 << rules.stack.size) - 1
    refill_tokens(state, rules)
    if rules.eventful:
        _set_up_abilities(state, rules, subkey(key, _MEDALS_STREAM))
    else:
        state.period = Period.STEPS
        reset_turn(state, 0)
        ask_for_card(state)


@inlined
def _forget_search(state: State, key: Key) -> None:
    """Reorder the searched deck, less the cards that its searcher is looking at."""
    deck = state.decks[state.searched]
    seed(deck.stream, key)
    deck.buried = 0
    for kind in range(len(deck.left)):
        copies = deck.left[kind] + 0
        for index in range(state.seen_count):
            copies -= state.seen[index] == kind
        for _ in range(copies):
            bury(deck, kind)


@compiled
def redraw(state: State, rules: Rules, seat: int, key: Key) -> None:
    """`seat` must be the one to move: only it has seen the cards of a search in progress."""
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
    forget_order(state.stack, np.bool_(False), subkey(key, _STACK_STREAM))
