"""Which deck the planner takes a card from."""

import math
from typing import NamedTuple

from evenhand.sim.core.records import Bot, Moves, Rules, State
from evenhand.sim.games.architects.bots.card_prices import card_prices, rival_prices
from evenhand.sim.games.architects.bots.lookahead import (
    could_harm,
    is_nearly_finished,
    wins_from_deck,
)
from evenhand.sim.games.architects.bots.race import Race, score_if_finished
from evenhand.sim.games.architects.bots.token_prices import token_guess
from evenhand.sim.games.architects.rules.constants import CENTRE, NO_CARD, Phase
from evenhand.sim.games.architects.rules.moves import PASS, Action, action_of, target_of
from evenhand.sim.games.architects.rules.scoring import score
from evenhand.sim.games.architects.rules.seating import (
    left_deck,
    right_deck,
    seat_after,
    top_seen_by,
)
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.simd import Lanes, lane, lanes, larger, total


class Values(NamedTuple):
    """What taking from each of the mover's decks is worth."""

    left: float
    right: float
    centre: float


@inlined
def mean_price(prices: Lanes, deck: Record) -> float:
    return total(prices * lanes(deck.left)) * (1 / max(1, deck.size))


@inlined
def top_price(prices: Lanes, deck: Record) -> float:
    return float(lane(prices, deck.top)) if deck.size else -math.inf


@inlined
def best_after_uncovering(prices: Lanes, deck: Record, fallback: float) -> float:
    """The expected price of the card under the deck's top, or of `fallback` where that is more."""
    better = larger(prices, fallback)
    beneath = total(better * lanes(deck.left)) - lane(better, deck.top)
    return float(beneath * (1 / (deck.size - 1))) if deck.size > 1 else fallback


@compiled
def _harm_to_next_seat(state: State, rules: Rules, bot: Bot, race: Race) -> Values:
    """How much each pick lowers the best that the next seat can get, by taking and uncovering."""
    clock, following = bot.clocks[race.clock], seat_after(rules, state.seat)
    shared_deck, own_deck = state.decks[left_deck(state)], state.decks[following]
    prices = rival_prices(state, rules, bot, race, following)
    shared, own = top_price(prices, shared_deck), top_price(prices, own_deck)
    untouched = max(own, shared, clock.rival_centre)
    left = untouched - best_after_uncovering(prices, shared_deck, max(own, clock.rival_centre))
    right = centre = 0.0
    if following == right_deck(state, rules):
        otherwise = max(shared, clock.rival_centre)
        right = untouched - best_after_uncovering(prices, own_deck, otherwise)
    seen = top_seen_by(state, state.seat, CENTRE)
    if seen != NO_CARD:
        centre = bot.weights.cat_leaves * (lane(prices, seen) - clock.rival_centre)
    return Values(clock.deny * left, clock.deny * right, centre)


@inlined
def _threatens(state: State, rules: Rules) -> bool:
    """Whether the next seat could finish with one card, and end up ahead of the mover."""
    following = seat_after(rules, state.seat)
    if state.seats[following].lacking > 1:
        return False
    return score_if_finished(state, rules, following) >= score(state, rules, state.seat)


@inlined
def _deck_values(state: State, rules: Rules, bot: Bot, race: Race, prices: Lanes) -> Values:
    weights, decks = bot.weights, state.decks
    seen = top_seen_by(state, state.seat, CENTRE)
    bias = bot.clocks[race.clock].centre
    if seen == NO_CARD:
        centre = mean_price(prices, decks[CENTRE]) + (bias + weights.blind)
    else:
        centre = lane(prices, seen) + bias
    left = float(lane(prices, decks[left_deck(state)].top))
    right = lane(prices, decks[right_deck(state, rules)].top) + weights.right
    if is_nearly_finished(state.seats[state.seat]):
        left += weights.sure_win * wins_from_deck(state, rules, left_deck(state))
        right += weights.sure_win * wins_from_deck(state, rules, right_deck(state, rules))
        centre += weights.sure_win * wins_from_deck(state, rules, CENTRE)
    # Thinking about the next seat is slow, and seldom overturns a clear choice.
    close = abs(left - max(right, centre)) < weights.close_call
    if close or _threatens(state, rules):
        harm = _harm_to_next_seat(state, rules, bot, race)
        return Values(left + harm.left, right + harm.right, centre + harm.centre)
    return Values(left, right, centre)


@inlined
def best_deck(state: State, rules: Rules, bot: Bot, race: Race, moves: Moves) -> tuple[int, float]:
    """The best listed TAKE, and its value."""
    token = token_guess(state, bot.clocks[race.clock])
    prices = card_prices(state, rules, bot, race, token)
    values = _deck_values(state, rules, bot, race, prices)
    if state.phase == Phase.TURN_CARD and moves.count == len(values):
        # The usual case needs no loop: all three decks are listed, in this order.
        side, side_value = int(values.right > values.left), max(values.left, values.right)
        index = max(side, 2 * (values.centre > side_value))
        return moves.list[index], max(side_value, values.centre)
    best, best_value = 0, -math.inf
    for index in range(moves.count):
        move = moves.list[index]
        if action_of(move) == Action.TAKE:
            deck = target_of(move)
            value = lane(prices, state.decks[deck].top) + bot.weights.far_deck
            value = values.left if deck == left_deck(state) else value
            value = values.right if deck == right_deck(state, rules) else value
            value = values.centre if deck == CENTRE else value
            best = move if value > best_value else best
            best_value = max(value, best_value)
    return best, best_value


@compiled
def harmless_draw(state: State, rules: Rules, bot: Bot, race: Race, moves: Moves) -> int:
    """The best TAKE that can do no harm, even one with a price below 0, or else PASS."""
    prices = card_prices(state, rules, bot, race, token_guess(state, bot.clocks[race.clock]))
    best, best_value = PASS, -math.inf
    for index in range(moves.count):
        move = moves.list[index]
        if action_of(move) != Action.TAKE or could_harm(state, rules, target_of(move)):
            continue
        number = target_of(move)
        if number != CENTRE and _threatens(state, rules):  # it could uncover the winning card
            continue
        deck, seen = state.decks[number], top_seen_by(state, state.seat, number)
        value = mean_price(prices, deck) if seen == NO_CARD else top_price(prices, deck)
        best, best_value = move if value > best_value else best, max(best_value, value)
    return best
