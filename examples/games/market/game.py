from enum import IntEnum

from evenhand import authoring as eh

CARDS = eh.table("cards")
Verb = IntEnum("Verb", "BUILD SELL", start=0)
Ending = IntEnum("Ending", "GOAL EMPTY_DECK", start=0)


class Market(eh.Game):
    players = range(2, 5)
    moves = (Verb, CARDS)
    picked, takes = "card", Verb.BUILD
    endings = Ending
    state = {
        "buildings": eh.points("goal"),
        "coins": eh.per_seat(eh.number(12)),
        "income": eh.per_seat(eh.number(6)),
        "deck": eh.hidden(eh.deck(CARDS, 40)),
        "discards": eh.deck(CARDS, 20),
        "hand": eh.private(eh.deck(CARDS, 4)),
        "cards_sold": eh.counter(),
    }
    limits = {"hand_size": range(1, 7), "cards.*.cost": range(21)}
    knobs = ("cards.*.cost", "seats.*.vp")


def set_up(state: eh.Record, rules: eh.Record) -> None:
    for card in range(len(rules.cards)):
        for _ in range(rules.cards[card].qty):
            eh.add_card(state.deck, card)
    eh.shuffle(state, state.deck)
    for seat in range(rules.players):
        eh.deal(state.deck, state.hand[seat], rules.hand_size)


def list_moves(state: eh.Record, rules: eh.Record, moves: eh.Record) -> None:
    for card in eh.cards_in(state.hand[state.seat]):
        eh.add_move(moves, eh.move_of(Verb.SELL, card))
        if rules.cards[card].cost <= state.coins[state.seat]:
            eh.add_move(moves, eh.move_of(Verb.BUILD, card))


def apply_move(state: eh.Record, rules: eh.Record, move: int) -> None:
    seat, card = state.seat, eh.card_of(move)
    if eh.verb_of(move) == Verb.SELL:
        eh.move_card(state, state.hand[seat], card, state.discards)
        state.coins[seat] += 2
        state.cards_sold += 1
    else:
        eh.remove_card(state, state.hand[seat], card)
        state.coins[seat] -= rules.cards[card].cost
        state.income[seat] += rules.cards[card].income
        state.buildings[seat] += rules.cards[card].vp
    state.coins[seat] += state.income[seat]
    if not len(eh.cards_in(state.deck)):
        eh.reshuffle(state, state.discards, state.deck)
    if eh.score(state, rules, seat) >= rules.goal:
        eh.end_game(state, Ending.GOAL)
    elif eh.deal(state.deck, state.hand[seat], 1) == 0:
        eh.end_game(state, Ending.EMPTY_DECK)
    eh.end_turn(state, rules)
