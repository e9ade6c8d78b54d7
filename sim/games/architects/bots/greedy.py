"""The baseline bot: fixed values, a few bonuses, and no thought for rivals or the clock.

Other bots' strength is quoted against it, so it must keep playing the same games. It
puts no price on invented abilities or medals, and declines no ability.
"""

import math

from evenhand.sim.core.records import Bot, Moves, Rules, State
from evenhand.sim.games.architects.bots.useful_cards import draw_earners, token_buyers, useful_greys
from evenhand.sim.games.architects.rules.abilities.agenda import current_ability
from evenhand.sim.games.architects.rules.constants import NO_CARD, Do
from evenhand.sim.games.architects.rules.moves import (
    Action,
    action_of,
    cards_of,
    gold_of,
    seat_of,
    target_of,
)
from evenhand.sim.games.architects.rules.seating import top_seen_by
from evenhand.sim.jit import compiled, inlined
from evenhand.sim.jit.bits import has, size_of
from evenhand.sim.jit.simd import Lanes, lane, lanes, total, where

# The bot trades first, then builds, then draws, and passes last.
_TRADE, _BUILD, _PASS = 2e6, 1e6, -1e6
_GOLD_COSTS = 10.0


@inlined
def _prices(state: State, rules: Rules, bot: Bot) -> Lanes:
    player, weights = state.seats[state.seat], bot.greedy
    for_different, for_identical = useful_greys(player)
    return (
        lanes(weights.prices)
        + where(for_different | for_identical, weights.usable, 0)
        + where(token_buyers(rules, player), weights.buys_token, 0)
        + where(draw_earners(state, rules, player), weights.draw, 0)
    )


@inlined
def _token_rank(rules: Rules, bot: Bot, number: int) -> float:
    token, weights = rules.tokens[number], bot.greedy
    return (
        token.vp
        + token.vp_of_copy[0]
        + token.vp_if_finished / 2
        + weights.token_card_draw * (token.draw_cards != 0)
        + weights.token_stage_draw * has(rules.stage_draw_tokens, number)
        + weights.token_double_gold * token.double_gold
        + weights.token_any_resources * token.any_resources
        + weights.token_shield * token.shields
        + weights.token_counting * (token.vp_per_cat + token.vp_per_military + token.vp_per_token)
    )


@inlined
def _value(state: State, rules: Rules, bot: Bot, prices: Lanes, move: int) -> float:
    action, target = action_of(move), target_of(move)
    value = _PASS
    if action in (Action.TAKE.value, Action.SEARCH.value):
        top = top_seen_by(state, state.seat, target)
        if top == NO_CARD:  # the bot does not count cards, and assumes a full centre deck
            value = total(prices * lanes(rules.centre.left)) / max(1, rules.centre.size)
        else:
            value = lane(prices, top)
    elif action == Action.KEEP:
        value = lane(prices, target)
    elif action == Action.BUILD:
        value = _BUILD - _GOLD_COSTS * gold_of(move) - size_of(cards_of(move))
    elif action == Action.TRADE:
        value = _TRADE - size_of(cards_of(move))
    elif action == Action.TOKEN:
        value = _token_rank(rules, bot, target)
    elif action == Action.USE:
        value = 0.0
    elif action == Action.CHOOSE:
        loses = seat_of(move) == state.seat or current_ability(state, rules).do == Do.GIVE
        value = lane(prices, target) * (-1 if loses else 1)
    return value


@compiled
def greedy_move(state: State, rules: Rules, bot: Bot, moves: Moves) -> int:
    prices = _prices(state, rules, bot)
    best = moves.list[0]
    best_value = -math.inf
    for index in range(moves.count):
        value = _value(state, rules, bot, prices, moves.list[index])
        if value > best_value:
            best, best_value = moves.list[index], value
    return best
