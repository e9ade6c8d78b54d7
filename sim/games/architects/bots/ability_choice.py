"""What the planner does with an ability that leaves it a choice."""

import math

from evenhand.sim.core.records import Bot, Moves, Rules, State
from evenhand.sim.games.architects.bots.card_prices import card_prices
from evenhand.sim.games.architects.bots.deck_choice import (
    best_after_uncovering,
    mean_price,
    top_price,
)
from evenhand.sim.games.architects.bots.race import Race
from evenhand.sim.games.architects.bots.token_prices import token_guess
from evenhand.sim.games.architects.rules.abilities.agenda import current_ability
from evenhand.sim.games.architects.rules.constants import GOLD, NO_CARD, Do
from evenhand.sim.games.architects.rules.moves import Action, action_of, seat_of, target_of
from evenhand.sim.games.architects.rules.scoring import score
from evenhand.sim.games.architects.rules.seating import seat_after, seat_before, top_seen_by
from evenhand.sim.jit import compiled, inlined
from evenhand.sim.jit.simd import Lanes, lane, larger

# For each VP by which a rival leads, harming it is worth this share more.
_LEAD_MATTERS = 0.05


@inlined
def _search_value(state: State, rules: Rules, bot: Bot, prices: Lanes, number: int) -> float:
    deck, seen = state.decks[number], top_seen_by(state, state.seat, number)
    value = found = mean_price(prices, deck) if seen == NO_CARD else top_price(prices, deck)
    for _card in range(min(deck.size, current_ability(state, rules).look + 0) - 1):
        if seen == NO_CARD:
            found = mean_price(larger(prices, found), deck)
        else:
            found = best_after_uncovering(prices, deck, found)
    return float(value + bot.weights.search_depth * (found - value))


@inlined
def _moving_value(state: State, rules: Rules, bot: Bot, own: float, move: int) -> float:
    """The value of stealing, giving or discarding a card whose price to the seat is `own`."""
    effect, other, card = current_ability(state, rules).do, seat_of(move), target_of(move)
    if other == state.seat:
        return -own
    # A rival's gain or loss matters less at a larger table, and more if that rival leads.
    lead = score(state, rules, other) - score(state, rules, state.seat + 0)
    rivalry = (1 + max(-0.5, min(0.5, _LEAD_MATTERS * lead))) / (rules.players - 1)
    theirs = bot.weights.ability_card * (1.2 if card == GOLD else 0.7)
    if card > GOLD:
        theirs = rules.cards[card].vp + theirs * rules.cards[card].shields
    harm = rivalry * theirs
    if effect == Do.STEAL:
        return own + harm
    return -own - harm if effect == Do.GIVE else harm


@inlined
def _use_value(state: State, rules: Rules, bot: Bot, clock: int) -> float:
    ability, shields = current_ability(state, rules), state.seats[state.seat].shields
    if ability.do != Do.HORNS:
        return float(bot.abilities[state.agenda[state.waiting - 1].ability].at[clock].once)
    left, right = seat_after(rules, state.seat), seat_before(rules, state.seat)
    lead = 2 * shields - state.seats[left].shields - state.seats[right].shields
    return float(ability.amount * (lead - 0.5))


@compiled
def best_for_ability(state: State, rules: Rules, bot: Bot, race: Race, moves: Moves) -> int:
    """The best move for an ability: a deck to search, a card to keep or move, or use or decline."""
    token = token_guess(state, bot.clocks[race.clock])
    prices = card_prices(state, rules, bot, race, token)
    best, best_value = 0, -math.inf
    for index in range(moves.count):
        move = moves.list[index]
        action, value = action_of(move), 0.0
        if action == Action.KEEP:
            value = lane(prices, target_of(move))
        elif action == Action.SEARCH:
            value = _search_value(state, rules, bot, prices, target_of(move))
        elif action == Action.CHOOSE:
            value = _moving_value(state, rules, bot, float(lane(prices, target_of(move))), move)
        elif action == Action.USE:
            value = _use_value(state, rules, bot, race.clock)
        best, best_value = move if value > best_value else best, max(best_value, value)
    return best
