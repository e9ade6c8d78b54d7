"""One deal of Hearts, by OpenSpiel's default rules. It has no script, so its bot teaches itself.

Each player passes three cards to the left, across or to the right, or nobody passes. The two of
clubs leads. Follow suit if you can; the highest card of the suit led takes the trick and leads the
next. Penalty cards may not be thrown on the first trick, and hearts may not be led until one has
been played, unless there is no other card to play.
"""

from evenhand.authoring import (
    NONE,
    Game,
    Record,
    Step,
    add_moves,
    card,
    cards,
    choice,
    end_turn,
    has,
    number,
    per_seat,
    player,
    points,
    private,
    roll,
    size_of,
    some_of,
)

# A card's number is its rank times four, plus its suit.
RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "jack", "queen", "king", "ace"]
SUITS = ["of clubs", "of diamonds", "of hearts", "of spades"]
DECK = (RANKS, SUITS)
SEATS, HAND = 4, 13

ALL_CARDS = (1 << 52) - 1
CLUBS = sum(1 << (4 * rank) for rank in range(HAND))
HEARTS = CLUBS << 2
TWO_OF_CLUBS = 1 << 0
QUEEN_OF_SPADES = 1 << (4 * 10 + 3)
PENALTY_CARDS = HEARTS | QUEEN_OF_SPADES


class Hearts(Game):
    players = SEATS
    moves = DECK
    state = {
        "left": points(26, "Points not lost"),
        "hand": private(cards(DECK)),
        "passing": private(cards(DECK)),
        # The seats to the left that cards go. Once they have gone, it is "nowhere" too.
        "pass_to": choice(["nowhere", "left", "across", "right"]),
        "played": cards(DECK),
        "trick": cards(DECK),
        "suit_led": choice(["clubs", "diamonds", "hearts", "spades"]),
        "best_card": card(DECK),
        "best_seat": player(),
        "penalty_cards": per_seat(number(14)),
    }
    # A match is many deals, so nobody would let a moon be shot in the hope of winning this one.
    plays_for_points = True
    limits = {"cards_passed": range(1, HAND + 1)}

    def is_secret(self, rules: Record, step: Step) -> bool:
        return bool(step.before.pass_to)


def set_up(state: Record, rules: Record) -> None:
    state.pass_to = roll(state, SEATS) - 1
    deck = ALL_CARDS
    for seat in range(SEATS):
        state.hand[seat] = some_of(state, deck, HAND)
        deck &= ~state.hand[seat]
        state.left[seat] = penalty(rules, PENALTY_CARDS)
    state.suit_led = state.best_card = state.best_seat = NONE
    if not state.pass_to:
        start_play(state)


def start_play(state: Record) -> None:
    for seat in range(SEATS):
        if state.hand[seat] & TWO_OF_CLUBS:
            state.seat = seat


def penalty(rules: Record, taken: int) -> int:
    queen = rules.queen_of_spades if taken & QUEEN_OF_SPADES else 0
    return rules.heart * size_of(taken & HEARTS) + queen


def preferring(hand: int, wanted: int) -> int:
    """The wanted cards of a hand, or all of it if it has none."""
    return hand & wanted if hand & wanted else hand


def list_moves(state: Record, rules: Record, moves: Record) -> None:
    hand = state.hand[state.seat]
    if state.pass_to:
        legal = hand
    elif state.trick:
        allowed = hand if state.played else preferring(hand, ~PENALTY_CARDS)
        legal = preferring(allowed, CLUBS << state.suit_led)
    elif not state.played:
        legal = TWO_OF_CLUBS
    else:
        legal = hand if state.played & PENALTY_CARDS else preferring(hand, ~HEARTS)
    add_moves(moves, legal)


def apply_move(state: Record, rules: Record, move: int) -> None:
    state.hand[state.seat] &= ~(1 << move)
    if state.pass_to:
        pass_card(state, rules, move)
    else:
        play_card(state, rules, move)


def pass_card(state: Record, rules: Record, chosen: int) -> None:
    state.passing[state.seat] |= 1 << chosen
    if size_of(state.passing[state.seat]) < rules.cards_passed:
        return
    end_turn(state, rules)
    if state.seat == 0:
        for seat in range(SEATS):
            state.hand[(seat + state.pass_to) % SEATS] |= state.passing[seat]
            state.passing[seat] = 0
        state.pass_to = 0
        start_play(state)


def play_card(state: Record, rules: Record, chosen: int) -> None:
    if not state.trick:
        state.suit_led = chosen % 4
    state.trick |= 1 << chosen
    if has(CLUBS << state.suit_led, chosen) and chosen > state.best_card:
        state.best_card, state.best_seat = chosen, state.seat
    end_turn(state, rules)
    if size_of(state.trick) == SEATS:
        take_trick(state, rules)


def take_trick(state: Record, rules: Record) -> None:
    taker = state.seat = state.best_seat
    state.left[taker] -= penalty(rules, state.trick)
    state.penalty_cards[taker] += size_of(state.trick & PENALTY_CARDS)
    state.played |= state.trick
    state.trick = 0
    state.suit_led = state.best_card = state.best_seat = NONE
    state.over = state.played == ALL_CARDS
    if state.over:
        score_the_moon(state, rules)


def score_the_moon(state: Record, rules: Record) -> None:
    for shooter in range(SEATS):
        if state.penalty_cards[shooter] == size_of(PENALTY_CARDS):
            for seat in range(SEATS):
                state.left[seat] = penalty(rules, PENALTY_CARDS) - rules.moon * (seat != shooter)
