"""7 Wonders, by Antoine Bauza: the first edition, with both sides of every wonder.

In each of three ages, all choose a card at once and pass the rest on, six times. A card is built,
used for the wonder's next stage, or sold. So that a move is only a card and its use, a seat always
pays the cheapest way, and copies the guild that scores most.
"""

from enum import IntEnum

from evenhand.authoring import (
    NONE,
    Game,
    Record,
    add_card,
    add_move,
    bookkeeping,
    card,
    card_of,
    cards,
    cards_in,
    choice,
    choose_at_once,
    counter,
    counts_of,
    deal,
    deck,
    entries_of,
    entry_of,
    flag,
    has,
    hidden,
    move_all,
    move_card,
    move_of,
    number,
    pass_hands,
    peek,
    per_seat,
    pile,
    points,
    private,
    roll,
    row,
    set_of,
    shuffle,
    table,
    verb_of,
)  # fmt: skip

from .scoring import card_vp, count_for, science_vp, update_score
from .trade import RESOURCES, SETS, add_producer, discounted, payments
from .words import City, Colour, Counted, Discount, Power, Resource, Side, Sides, Symbol

CARDS, STAGES = table("cards"), table("stages")
Verb = IntEnum("Verb", "BUILD STAGE SELL BUILD_FREE SALVAGE SIDE_A SIDE_B", start=0)
Phase = IntEnum("Phase", "SIDES DRAFT SEVENTH_CARD DISCARDS", start=0)


class SevenWonders(Game):
    title = "7 Wonders"
    players = range(3, 8)
    usual_players = 5
    moves = (Verb, CARDS)
    dealt = "wonder"
    picked, takes = "card", (Verb.BUILD, Verb.BUILD_FREE, Verb.SALVAGE)
    state = {
        "war": points(18),
        "coins": points(8),
        "wonder": points(20),
        "blue": points(30),
        "science": points(50),
        "yellow": points(10),
        "guilds": points(20),
        "phase": choice(Phase),
        "age": number(3),
        "round": number(18),
        "hand": private(deck(CARDS, 4)),
        "built": per_seat(deck(CARDS, 11)),
        "discards": hidden(deck(CARDS, 12)),
        "purse": per_seat(number(15)),
        "side": per_seat(choice(Side)),
        "next_stage": per_seat(card(STAGES)),
        "shields": per_seat(number(10)),
        "symbols": per_seat(pile(Symbol, 4)),
        "tally": per_seat(pile(Counted, 6)),
        "makes": per_seat(pile(Resource, 3)),
        "sells": per_seat(pile(Resource, 3)),
        "powers": per_seat(cards(Power)),
        "has_built_free": per_seat(flag()),
        "deck": bookkeeping(hidden(deck(CARDS, 49))),
        "guild_deck": bookkeeping(hidden(deck(CARDS, 10))),
        "box": bookkeeping(hidden(deck(CARDS, 10))),
        "under_wonder": bookkeeping(private(deck(CARDS, 4))),
        "owns": bookkeeping(per_seat(pile(CARDS, 1))),
        # The resources that come cheap from each side, and the tables of trade.py.
        "cheap_left": bookkeeping(per_seat(cards(Resource))),
        "cheap_right": bookkeeping(per_seat(cards(Resource))),
        "makers": bookkeeping(per_seat(row(SETS, number(9)))),
        "sellers": bookkeeping(per_seat(row(SETS, number(9)))),
        "cards_sold": per_seat(counter()),
    }
    move_features = {"price": number(6), "vp": number(12), "coins": number(9)}
    limits = {
        "sides": Sides,
        "hand_size": range(2, 8),
        "coins_for_a_vp": range(1, 100),
        "wonders.*.starts_with": Resource,
        "cards.*.colour": Colour,
        "cards.*.age": range(1, 4),
        "cards.*.coin_cost": range(21),
        "cards.*.free_with": entries_of(CARDS),
        "cards.*.count": set_of(Counted),
        "cards.*.counted_in": set_of(City),
        "stages.*.wonder": entry_of(table("wonders")),
        "stages.*.side": Side,
        "stages.*.power": Power,
        "*.cost": counts_of(Resource),
        "*.produces": counts_of(Resource, choice="produces_one_of"),
        "*.science": Symbol,
        "*.discount": Discount,
        "*.discount_from": set_of(City),
    }
    knobs = ("stages.*.vp", "cards.*.coin_cost")


def set_up(state: Record, rules: Record) -> None:
    for seat in range(rules.players):
        state.purse[seat] = rules.starting_coins
        state.side[seat] = state.next_stage[seat] = NONE
        add_producer(state, seat, 1 << rules.wonders[state.dealt[seat]].starts_with, True)
        if rules.sides != Sides.CHOOSE:
            side = roll(state, 2) - 1 if rules.sides == Sides.RANDOM else rules.sides
            take_side(state, rules, seat, side)
    if rules.sides == Sides.CHOOSE:
        choose_at_once(state, rules)
    else:
        start_age(state, rules)


def take_side(state: Record, rules: Record, seat: int, side: int) -> None:
    state.side[seat] = side
    find_next_stage(state, rules, seat)


def find_next_stage(state: Record, rules: Record, seat: int) -> None:
    state.next_stage[seat], built = NONE, state.tally[seat][Counted.STAGES]
    for index in range(len(rules.stages)):
        stage = rules.stages[index]
        is_own = stage.wonder == state.dealt[seat] and stage.side == state.side[seat]
        if is_own and stage.stage == built + 1:
            state.next_stage[seat] = index


def start_age(state: Record, rules: Record) -> None:
    state.age += 1
    for index in range(len(rules.cards)):
        each = rules.cards[index]
        for _ in range(each.copies if each.age == state.age else 0):
            add_card(state.guild_deck if each.colour == Colour.PURPLE else state.deck, index)
    shuffle(state, state.guild_deck)
    deal(state.guild_deck, state.deck, rules.players + rules.extra_guilds)
    shuffle(state, state.deck)
    for dealt in range(rules.players * rules.hand_size):
        deal(state.deck, state.hand[dealt % rules.players], 1)
    move_all(state.deck, state.box)
    move_all(state.guild_deck, state.box)
    state.has_built_free[:] = False
    start_draft(state, rules)


def start_draft(state: Record, rules: Record) -> None:
    state.phase, state.round = Phase.DRAFT, state.round + 1
    choose_at_once(state, rules)


def bill(state: Record, rules: Record, seat: int, move: int) -> tuple[int, int, int]:
    """What a move costs: the coins for the left neighbour, for the right one and for the bank."""
    if verb_of(move) == Verb.STAGE:
        left, right = payments(state, rules, seat, rules.stages[state.next_stage[seat]].cost)
        return left, right, 0
    if verb_of(move) != Verb.BUILD:
        return 0, 0, 0
    built = rules.cards[card_of(move)]
    for earlier in built.free_with:
        if earlier != NONE and state.owns[seat][earlier]:
            return 0, 0, 0
    left, right = payments(state, rules, seat, built.cost)
    return left, right, built.coin_cost


def price(state: Record, rules: Record, move: int) -> int:
    """All that a move costs the seat to move, or NONE if the resources cannot be had."""
    left, right, bank = bill(state, rules, state.seat, move)
    return NONE if left == NONE else left + right + bank


def may_build(state: Record, rules: Record, seat: int, index: int) -> bool:
    return not state.owns[seat][rules.cards[index].name]


def list_moves(state: Record, rules: Record, moves: Record) -> None:
    seat = state.seat
    if state.phase == Phase.SIDES:
        add_move(moves, Verb.SIDE_A)
        add_move(moves, Verb.SIDE_B)
        return
    if state.phase == Phase.DISCARDS:
        for index in cards_in(state.discards):
            if may_build(state, rules, seat, index):
                add_move(moves, move_of(Verb.SALVAGE, index))
        return
    has_free_build = has(state.powers[seat], Power.FREE_BUILD) and not state.has_built_free[seat]
    can_stage = state.next_stage[seat] != NONE
    can_stage = can_stage and 0 <= price(state, rules, Verb.STAGE) <= state.purse[seat]
    for index in cards_in(state.hand[seat]):
        if may_build(state, rules, seat, index):
            coins = price(state, rules, move_of(Verb.BUILD, index))
            if 0 <= coins <= state.purse[seat]:
                add_move(moves, move_of(Verb.BUILD, index))
            if has_free_build and coins != 0:
                add_move(moves, move_of(Verb.BUILD_FREE, index))
        if can_stage:
            add_move(moves, move_of(Verb.STAGE, index))
        add_move(moves, move_of(Verb.SELL, index))


def apply_moves(state: Record, rules: Record, moves: Record) -> None:
    if state.phase == Phase.SIDES:
        for seat in range(rules.players):
            take_side(state, rules, seat, Side.A if moves[seat] == Verb.SIDE_A else Side.B)
        start_age(state, rules)
        return
    # Nothing that is built in a turn can pay in it, but it does count for coins.
    for seat in range(rules.players):
        pay(state, rules, seat, moves[seat])
    for seat in range(rules.players):
        use_card(state, rules, seat, moves[seat])
    for seat in range(rules.players):
        state.purse[seat] += counted_coins(state, rules, seat, moves[seat])
    if not is_end_of_age(state, rules):
        pass_hands(rules, state.hand, -1 if state.age == 2 else 1)
    finish_turn(state, rules)


def apply_move(state: Record, rules: Record, move: int) -> None:
    """A seventh card, or one from the discards."""
    pay(state, rules, state.seat, move)
    use_card(state, rules, state.seat, move)
    state.purse[state.seat] += counted_coins(state, rules, state.seat, move)
    finish_turn(state, rules)


def pay(state: Record, rules: Record, seat: int, move: int) -> None:
    left, right, bank = bill(state, rules, seat, move)
    state.purse[seat] -= left + right + bank
    state.purse[(seat + 1) % rules.players] += left
    state.purse[(seat - 1) % rules.players] += right


def use_card(state: Record, rules: Record, seat: int, move: int) -> None:
    verb, index = verb_of(move), card_of(move)
    if verb == Verb.SELL:
        move_card(state, state.hand[seat], index, state.discards)
        state.purse[seat] += rules.coins_for_selling
        state.cards_sold[seat] += 1
    elif verb == Verb.STAGE:
        move_card(state, state.hand[seat], index, state.under_wonder[seat])
        stage = rules.stages[state.next_stage[seat]]
        gain(state, seat, stage)
        state.wonder[seat] += stage.vp
        state.powers[seat] |= 0 if stage.power == NONE else 1 << stage.power
        state.tally[seat][Counted.STAGES] += 1
        find_next_stage(state, rules, seat)
    else:
        source = state.discards if verb == Verb.SALVAGE else state.hand[seat]
        move_card(state, source, index, state.built[seat])
        gain(state, seat, rules.cards[index])
        state.owns[seat][rules.cards[index].name] = 1
        state.tally[seat][rules.cards[index].colour] += 1
        state.has_built_free[seat] |= verb == Verb.BUILD_FREE


def gain(state: Record, seat: int, built: Record) -> None:
    """What a card or a stage gives at once."""
    state.purse[seat] += built.coins
    state.shields[seat] += built.shields
    if built.science != NONE:
        state.symbols[seat][built.science] += 1
    for resource in range(RESOURCES):
        for _ in range(built.produces[resource]):
            add_producer(state, seat, 1 << resource, built.sellable)
    if built.produces_one_of:
        add_producer(state, seat, built.produces_one_of, built.sellable)
    if has(built.discount_from, City.LEFT):
        state.cheap_left[seat] |= discounted(built.discount)
    if has(built.discount_from, City.RIGHT):
        state.cheap_right[seat] |= discounted(built.discount)


def is_building(move: int) -> bool:
    return card_of(move) != NONE and verb_of(move) != Verb.SELL and verb_of(move) != Verb.STAGE


def counted_coins(state: Record, rules: Record, seat: int, move: int) -> int:
    if not is_building(move):
        return 0
    built = rules.cards[card_of(move)]
    return int(built.coins_each * count_for(state, rules, seat, built))


def is_end_of_age(state: Record, rules: Record) -> bool:
    return bool(state.round % (rules.hand_size - 1) == 0)


def finish_turn(state: Record, rules: Record) -> None:
    if not (asks_seventh_card(state, rules) or asks_discards(state, rules)):
        if not is_end_of_age(state, rules):
            start_draft(state, rules)
        else:
            fight(state, rules)
            state.over = state.age == len(rules.victory_vp)
            if not state.over:
                start_age(state, rules)
    for seat in range(rules.players):
        update_score(state, rules, seat)


def asks_seventh_card(state: Record, rules: Record) -> bool:
    """At the end of an age, ask a seat that may play its last card, or else discard them all."""
    if not is_end_of_age(state, rules):
        return False
    for seat in range(rules.players):
        if has(state.powers[seat], Power.SEVENTH_CARD) and len(cards_in(state.hand[seat])):
            state.phase, state.seat = Phase.SEVENTH_CARD, seat
            return True
    for seat in range(rules.players):
        move_all(state.hand[seat], state.discards)
    return False


def asks_discards(state: Record, rules: Record) -> bool:
    for seat in range(rules.players):
        if has(state.powers[seat], Power.BUILD_DISCARD):
            state.powers[seat] &= ~(1 << Power.BUILD_DISCARD)
            peek(state.discards, seat, len(cards_in(state.discards)))
            for index in cards_in(state.discards):
                if may_build(state, rules, seat, index):
                    state.phase, state.seat = Phase.DISCARDS, seat
                    return True
    return False


def fight(state: Record, rules: Record) -> None:
    for seat in range(rules.players):
        for step in (1, -1):
            rival = (seat + step) % rules.players
            if state.shields[seat] > state.shields[rival]:
                state.war[seat] += rules.victory_vp[state.age - 1]
            elif state.shields[seat] < state.shields[rival]:
                state.war[seat] += rules.defeat_vp
                state.tally[seat][Counted.DEFEATS] += 1


def tie_break(state: Record, rules: Record, seat: int) -> int:
    return int(state.purse[seat])


def observe_move(state: Record, rules: Record, move: int, seen: Record) -> None:
    """What depends on the position. The card's own numbers are shown unasked."""
    seat = state.seat
    seen.price = price(state, rules, move)
    if verb_of(move) == Verb.STAGE:
        seen.vp = rules.stages[state.next_stage[seat]].vp
    elif is_building(move):
        built = rules.cards[card_of(move)]
        seen.vp = card_vp(state, rules, seat, built)
        if built.science != NONE:
            symbols = state.symbols[seat]
            seen.vp += science_vp(rules, symbols, built.science) - science_vp(rules, symbols, NONE)
        seen.coins = counted_coins(state, rules, seat, move)
