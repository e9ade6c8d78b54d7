"""The script of `standard` and the styles: put a value on every move, and play the best."""

import math

from evenhand.sim.core.records import Bot, Moves, Rules, State
from evenhand.sim.games.architects.bots.ability_choice import best_for_ability
from evenhand.sim.games.architects.bots.card_prices import finishing_worth, stage_of
from evenhand.sim.games.architects.bots.deck_choice import best_deck, harmless_draw
from evenhand.sim.games.architects.bots.greedy import greedy_move
from evenhand.sim.games.architects.bots.race import Race, race_of
from evenhand.sim.games.architects.bots.token_prices import (
    blind_token_price,
    shield_price,
    token_price,
)
from evenhand.sim.games.architects.bots.useful_cards import face_up_cards, greys_wanted
from evenhand.sim.games.architects.rules.constants import MAX_COST, Phase
from evenhand.sim.games.architects.rules.moves import (
    PASS,
    Action,
    action_of,
    cards_of,
    gold_of,
    target_of,
)
from evenhand.sim.games.architects.rules.multisets import without
from evenhand.sim.games.architects.rules.payments import gold_to_spend, shortfalls
from evenhand.sim.jit import compiled, inlined
from evenhand.sim.jit.bits import one_if, size_of

# Trades and builds are valued among themselves; this lifts them above passing and plain draws.
_OBLIGATION = 1e6


@inlined
def _build_value(state: State, rules: Rules, bot: Bot, race: Race, move: int) -> float:
    """The value of a payment: the stage that it buys, and how well the cards kept fit the next."""
    player, weights, number = state.seats[state.seat], bot.weights, target_of(move)
    plan = rules.wonders[player.wonder].plans[player.built | 1 << number]
    if plan.open == 0 and not rules.tokens_force_build:
        worth = finishing_worth(state, rules, bot)
        if worth < 0:
            return worth  # rather pass, if that is allowed
    gold, cards = gold_of(move), cards_of(move)
    kept = without(player.resources, cards)
    gold_kept, may_mix = gold_to_spend(player) - gold, player.any_resources > 0
    short = min(shortfalls(plan, kept, gold_kept, player.double_gold, may_mix))
    unaided = min(shortfalls(plan, kept, gold_kept, 0, False))
    for_different, for_identical = greys_wanted(plan, kept, may_mix)
    in_view = (for_different | for_identical) & face_up_cards(state, rules) != 0
    value = (
        weights.pay_worth * stage_of(bot.clocks[race.clock], player, number).worth
        - weights.pay_progress * max(0, min(short, MAX_COST))
        - weights.pay_fit * max(0, min(unaided, MAX_COST))
        + weights.pay_in_view * one_if(in_view)
        - weights.pay_card * (size_of(cards) + gold)
        - weights.pay_gold * gold
    )
    return _OBLIGATION + value


@compiled
def _best_step(state: State, rules: Rules, bot: Bot, race: Race, moves: Moves) -> tuple[int, float]:
    """The best listed step other than a draw, and its value. Passing is worth 0."""
    best, best_value = 0, -math.inf
    for index in range(moves.count):
        move = moves.list[index]
        action, value = action_of(move), -math.inf
        if action == Action.BUILD:
            value = _build_value(state, rules, bot, race, move)
        elif action == Action.TRADE:
            value = _OBLIGATION - bot.weights.build_first - size_of(cards_of(move))
        elif action == Action.PASS:
            value = 0.0
        best, best_value = move if value > best_value else best, max(best_value, value)
    return best, best_value


@compiled
def _best_token(state: State, rules: Rules, bot: Bot, race: Race, moves: Moves) -> int:
    shield = shield_price(state, rules, bot, race)
    best, best_value = 0, -math.inf
    for index in range(moves.count):
        move = moves.list[index]
        if action_of(move) == Action.TOKEN:
            value = token_price(state, rules, bot, race, shield, target_of(move))
        elif move == PASS:
            value = 0.0
        else:
            value = blind_token_price(state, bot, bot.clocks[race.clock])
        best, best_value = move if value > best_value else best, max(best_value, value)
    return best


@inlined
def _planned(state: State, rules: Rules, bot: Bot, moves: Moves) -> int:
    race, phase = race_of(state, rules), state.phase
    if phase == Phase.TOKEN:
        return _best_token(state, rules, bot, race, moves)
    if phase > Phase.DRAW:
        return best_for_ability(state, rules, bot, race, moves)
    step, step_value = 0, -math.inf
    if phase == Phase.NEXT_STEP:
        step, step_value = _best_step(state, rules, bot, race, moves)
        if state.draws == 0:
            return step
    elif phase == Phase.DRAW and moves.list[moves.count - 1] == PASS:
        step, step_value = PASS, 0.0
    take, take_value = best_deck(state, rules, bot, race, moves)
    if step_value > 0:
        take_value += _OBLIGATION + bot.weights.draw_first
    if take_value > step_value:
        return take
    if step == PASS and bot.weights.free_draw > 0:
        return harmless_draw(state, rules, bot, race, moves)
    return step


@compiled
def _planned_with_abilities(state: State, rules: Rules, bot: Bot, moves: Moves) -> int:
    return _planned(state, rules, bot, moves)


@inlined
def scripted_move(state: State, rules: Rules, bot: Bot, moves: Moves) -> int:
    if bot.is_greedy:
        return greedy_move(state, rules, bot, moves)
    # `_planned` is compiled twice, so that the copy for plain rules has no code for abilities.
    if rules.extended:
        return _planned_with_abilities(state, rules, bot, moves)
    return _planned(state, rules, bot, moves)
