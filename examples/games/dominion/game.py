"""Dominion, by Donald X. Vaccarino, with nine kingdom cards of its first edition.

A turn has an action and a buy. Treasures in hand count by themselves. Then the hand and the played
cards are discarded, and five are drawn. The most VP wins, and in a tie the fewest turns.
"""

from enum import IntEnum

from evenhand import authoring as eh

CARDS = eh.table("cards")
Type = IntEnum("Type", "TREASURE VICTORY ACTION", start=0)
Verb = IntEnum("Verb", "PLAY TRASH BUY DONE", start=0)
Ending = IntEnum("Ending", "PROVINCES THREE_PILES OUT_OF_TIME", start=0)


class Dominion(eh.Game):
    players = range(2, 5)
    usual_players = 2
    moves = (Verb, CARDS)
    picked, takes = "card", Verb.BUY
    endings = Ending
    state = {
        "victory": eh.points(40, "Victory cards"),
        "curses": eh.points(10, "Curses"),
        "supply": eh.pile(CARDS, 12),
        "owned": eh.per_seat(eh.pile(CARDS, 10)),
        "deck": eh.per_seat(eh.hidden(eh.deck(CARDS, 30))),
        "hand": eh.private(eh.deck(CARDS, 10)),
        "discards": eh.private(eh.deck(CARDS, 30)),
        "in_play": eh.deck(CARDS, 10),
        "phase": eh.choice(["play", "trash", "buy"]),
        "actions": eh.number(4),
        "buys": eh.number(4),
        "coins": eh.number(12),
        "to_trash": eh.number(4),
        "turns_taken": eh.per_seat(eh.number(30)),
        "cards_trashed": eh.per_seat(eh.counter()),
    }
    limits = {
        "cards.*.type": Type,
        "cards.*.cost": range(13),
        "cards.*.count": range(61),
        "cards.*.start": range(11),
        "hand_size": range(1, 11),
        "last_pile": eh.entry_of(CARDS),
        "curse": eh.entry_of(CARDS),
    }
    knobs = ("cards.*.cost",)


def set_up(state: eh.Record, rules: eh.Record) -> None:
    for card in range(len(rules.cards)):
        state.supply[card] = rules.cards[card].count
    for seat in range(rules.players):
        for card in range(len(rules.cards)):
            for _ in range(rules.cards[card].start):
                grant(state, rules, seat, card)
        draw_cards(state, seat, rules.hand_size)
    start_turn(state, rules)


def list_moves(state: eh.Record, rules: eh.Record, moves: eh.Record) -> None:
    if state.phase == Verb.BUY:
        for card in range(len(rules.cards)):
            if state.supply[card] > 0 and rules.cards[card].cost <= state.coins:
                eh.add_move(moves, eh.move_of(Verb.BUY, card))
    else:
        for card in eh.cards_in(state.hand[state.seat]):
            if state.phase == Verb.TRASH or rules.cards[card].type == Type.ACTION:
                eh.add_move(moves, eh.move_of(state.phase, card))
    eh.add_move(moves, Verb.DONE)


def apply_move(state: eh.Record, rules: eh.Record, move: int) -> None:
    verb, card, seat = eh.verb_of(move), eh.card_of(move), state.seat
    if verb == Verb.PLAY:
        play(state, rules, card)
    elif verb == Verb.TRASH:
        eh.remove_card(state, state.hand[seat], card)
        own(state, rules, seat, card, -1)
        state.cards_trashed[seat] += 1
        state.to_trash -= 1
    elif verb == Verb.BUY:
        state.coins -= rules.cards[card].cost
        state.buys -= 1
        withdraw(state, rules, card)
        grant(state, rules, seat, card)
    elif state.phase == Verb.TRASH:
        state.to_trash = 0
    elif state.phase == Verb.PLAY:
        state.actions = 0
    else:
        state.buys = 0
    if state.phase != Verb.BUY:
        next_phase(state, rules)
    elif state.buys <= 0:
        clean_up(state, rules)


def start_turn(state: eh.Record, rules: eh.Record) -> None:
    state.actions, state.buys, state.coins = 1, 1, 0
    next_phase(state, rules)


def next_phase(state: eh.Record, rules: eh.Record) -> None:
    hand, has_action, treasure = eh.cards_in(state.hand[state.seat]), False, 0
    for card in hand:
        has_action |= rules.cards[card].type == Type.ACTION
        if rules.cards[card].type == Type.TREASURE:
            treasure += rules.cards[card].coins
    state.to_trash = min(state.to_trash, len(hand))
    if state.to_trash > 0:
        state.phase = Verb.TRASH
    elif state.actions > 0 and has_action:
        state.phase = Verb.PLAY
    else:
        state.phase = Verb.BUY
        state.coins += treasure


def play(state: eh.Record, rules: eh.Record, card: int) -> None:
    played = rules.cards[card]
    eh.move_card(state, state.hand[state.seat], card, state.in_play)
    state.actions += played.actions - 1
    state.buys += played.buys
    state.coins += played.coins
    state.to_trash = played.trash
    draw_cards(state, state.seat, played.cards)
    for step in range(1, rules.players if played.curses else 1):
        rival, is_safe = (state.seat + step) % rules.players, False
        for held in eh.cards_in(state.hand[rival]):
            is_safe |= rules.cards[held].blocks != 0
        for _ in range(0 if is_safe else min(played.curses, state.supply[rules.curse])):
            withdraw(state, rules, rules.curse)
            grant(state, rules, rival, rules.curse)


def draw_cards(state: eh.Record, seat: int, count: int) -> None:
    if len(eh.cards_in(state.deck[seat])) < count:
        eh.reshuffle(state, state.discards[seat], state.deck[seat])
    eh.deal(state.deck[seat], state.hand[seat], count)


def clean_up(state: eh.Record, rules: eh.Record) -> None:
    seat, empty_piles = state.seat, 0
    eh.move_all(state.in_play, state.discards[seat])
    eh.move_all(state.hand[seat], state.discards[seat])
    draw_cards(state, seat, rules.hand_size)
    state.turns_taken[seat] += 1
    for card in range(len(rules.cards)):
        empty_piles += state.supply[card] == 0 and rules.cards[card].count > 0
    if state.supply[rules.last_pile] == 0:
        eh.end_game(state, Ending.PROVINCES)
    elif empty_piles >= rules.empty_piles:
        eh.end_game(state, Ending.THREE_PILES)
    elif state.turns_taken[rules.players - 1] >= rules.most_rounds:
        eh.end_game(state, Ending.OUT_OF_TIME)
    else:
        eh.end_turn(state, rules)
        start_turn(state, rules)


def own(state: eh.Record, rules: eh.Record, seat: int, card: int, copies: int) -> None:
    state.owned[seat][card] += copies
    source = state.curses if card == rules.curse else state.victory
    source[seat] += copies * rules.cards[card].vp


def withdraw(state: eh.Record, rules: eh.Record, card: int) -> None:
    state.supply[card] -= 1


def grant(state: eh.Record, rules: eh.Record, seat: int, card: int) -> None:
    eh.add_card(state.discards[seat], card)
    own(state, rules, seat, card, 1)


def tie_break(state: eh.Record, rules: eh.Record, seat: int) -> int:
    return -int(state.turns_taken[seat])
