"""The script of `standard` and the styles: put a value on every move, and play the best."""

import math
from typing import NamedTuple

from evenhand.sim.architects.bots.outlook import Outlook, survey
from evenhand.sim.architects.bots.prices import card_prices, finishing_worth, rival_prices, stage_of
from evenhand.sim.architects.bots.token_prices import shield_price, token_guess, token_price
from evenhand.sim.architects.layout import CENTRE, GOLD, MAX_COST, NO_CARD, Phase
from evenhand.sim.architects.moves import Action, action_of, cards_of, gold_of, target_of
from evenhand.sim.architects.payments import shortfalls
from evenhand.sim.architects.table import left_deck, right_deck, seat_after, top_seen_by
from evenhand.sim.architects.tally import without
from evenhand.sim.core.bits import lowest, size_of, without_lowest
from evenhand.sim.core.jit import Record, compiled, inlined
from evenhand.sim.core.lanes import Lanes, lane, lanes, larger, total

# Trades and builds are valued among themselves; this lifts them above passing and plain draws.
_OBLIGATION = 30.0
_DECKS_IN_REACH = 3


class Rival(NamedTuple):
    """What the next seat can get from its three decks."""

    own: float  # its left deck, which with two players is the mover's right
    shared: float  # the mover's left deck
    centre: float


@inlined
def _mean(prices: Lanes, deck: Record) -> float:
    mean: float = total(prices * lanes(deck.left)) * (1 / max(1, deck.size))
    return mean


@inlined
def _top_price(prices: Lanes, deck: Record) -> float:
    return float(lane(prices, deck.top)) if deck.size else -math.inf


@inlined
def _best_after_uncovering(prices: Lanes, deck: Record, fallback: float) -> float:
    """The expected better of `fallback` and the card under the deck's top."""
    better = larger(prices, fallback)
    beneath = total(better * lanes(deck.left)) - lane(better, deck.top)
    return float(beneath * (1 / (deck.size - 1))) if deck.size > 1 else fallback


@inlined
def _best_deck(
    state: Record, rules: Record, bot: Record, outlook: Outlook, moves: Record
) -> tuple[int, float]:
    """The best listed TAKE and its value: the card, less what the next seat is then left with."""
    weights, clock, decks = bot.weights, bot.clocks[outlook.clock], state.decks
    left, right, following = (
        left_deck(state),
        right_deck(state, rules),
        seat_after(rules, state.seat),
    )
    token = token_guess(state, clock)
    theirs = rival_prices(state, rules, bot, clock, following, token)
    rival = Rival(
        _top_price(theirs, decks[following]),
        _top_price(theirs, decks[left]),
        clock.rival_centre + weights.rival_look * (state.cat == following),
    )
    untouched = max(rival.own, rival.shared, rival.centre)
    left_gift = _best_after_uncovering(theirs, decks[left], max(rival.own, rival.centre))
    right_gift = untouched
    if right == following:
        right_gift = _best_after_uncovering(theirs, decks[right], max(rival.shared, rival.centre))

    mine = card_prices(state, rules, bot, outlook, token)
    left_value = lane(mine, decks[left].top) - clock.deny * (left_gift - untouched)
    right_value = (
        lane(mine, decks[right].top) - clock.deny * (right_gift - untouched) + weights.right
    )
    seen = top_seen_by(state, state.seat, CENTRE)
    if seen == NO_CARD:
        centre_value = _mean(mine, decks[CENTRE]) + (weights.blind + clock.centre)
    else:
        left_to_rival = lane(theirs, seen) - clock.rival_centre
        centre_value = lane(mine, seen) + (weights.cat_leaves * left_to_rival + clock.centre)
    if state.phase == Phase.TURN_CARD and moves.count == _DECKS_IN_REACH:
        # The usual case, spared the loop below. All three are listed, in this order.
        side = int(right_value > left_value)
        side_value = max(left_value, right_value)
        return moves.list[max(side, 2 * (centre_value > side_value))], max(side_value, centre_value)

    best, best_value = 0, -math.inf
    for index in range(moves.count):
        move = moves.list[index]
        if action_of(move) == Action.TAKE:
            deck = target_of(move)
            value = lane(mine, decks[deck].top) + weights.far_deck
            value = left_value if deck == left else value
            value = right_value if deck == right else value
            value = centre_value if deck == CENTRE else value
            best = move if value > best_value else best
            best_value = max(value, best_value)
    return best, best_value


@inlined
def _build_value(state: Record, rules: Record, bot: Record, outlook: Outlook, move: int) -> float:
    """A payment, by the stage it buys and by how well the cards kept fit the next one."""
    player, weights, number = state.seats[state.seat], bot.weights, target_of(move)
    plan = rules.wonders[player.wonder].plans[player.built | 1 << number]
    if plan.open == 0 and not rules.tokens_force_build:
        worth = finishing_worth(state, rules, bot, outlook)
        if worth < 0:
            return worth  # rather pass, if that is allowed
    gold, cards = gold_of(move), cards_of(move)
    kept = without(player.resources, cards)
    different, identical = shortfalls(player, plan, kept, player.held[GOLD] - gold)
    value: float = (
        weights.pay_worth * stage_of(bot.clocks[outlook.clock], player, number).worth
        - weights.pay_progress * max(0, min(different, identical, MAX_COST))
        - weights.pay_card * (size_of(cards) + gold)
        - weights.pay_gold * gold
    )
    return _OBLIGATION + value


@compiled
def _best_step(
    state: Record, rules: Record, bot: Record, outlook: Outlook, moves: Record
) -> tuple[int, float]:
    """The best listed step other than a draw, and its value. Passing is worth 0."""
    best, best_value = 0, -math.inf
    for index in range(moves.count):
        move = moves.list[index]
        action, value = action_of(move), -math.inf
        if action == Action.BUILD:
            value = _build_value(state, rules, bot, outlook, move)
        elif action == Action.TRADE:
            value = _OBLIGATION - bot.weights.build_first - size_of(cards_of(move))
        elif action == Action.PASS:
            value = 0.0
        if value > best_value:
            best, best_value = move, value
    return best, best_value


@inlined
def _blind_token_price(
    state: Record, rules: Record, bot: Record, outlook: Outlook, shield: float
) -> float:
    prices, tokens = 0.0, state.supply & ~state.face_up
    while tokens:
        prices += token_price(state, rules, bot, outlook, shield, lowest(tokens))
        tokens = without_lowest(tokens)
    return float(prices / state.stack.size + bot.weights.token_blind)


@compiled
def _best_token(state: Record, rules: Record, bot: Record, outlook: Outlook, moves: Record) -> int:
    shield = shield_price(state, rules, bot, outlook)
    best, best_value = 0, -math.inf
    for index in range(moves.count):
        move = moves.list[index]
        if action_of(move) == Action.TOKEN:
            value = token_price(state, rules, bot, outlook, shield, target_of(move))
        else:
            value = _blind_token_price(state, rules, bot, outlook, shield)
        if value > best_value:
            best, best_value = move, value
    return best


@compiled
def _best_search(state: Record, rules: Record, bot: Record, outlook: Outlook, moves: Record) -> int:
    """Which deck to search, or which of the cards seen to keep."""
    token = token_guess(state, bot.clocks[outlook.clock])
    prices = card_prices(state, rules, bot, outlook, token)
    best, best_value = 0, -math.inf
    for index in range(moves.count):
        move = moves.list[index]
        if action_of(move) == Action.KEEP:
            value = lane(prices, target_of(move))
        else:
            deck = state.decks[target_of(move)]
            value = found = _top_price(prices, deck)
            for _card in range(
                min(deck.size, rules.wonders[state.seats[state.seat].wonder].look) - 1
            ):
                found = _best_after_uncovering(prices, deck, found)
            value += bot.weights.search_depth * (found - value)
        if value > best_value:
            best, best_value = move, value
    return best


@compiled
def planned_move(state: Record, rules: Record, bot: Record, moves: Record) -> int:
    outlook, phase = survey(state, rules), state.phase
    if phase == Phase.TOKEN:
        return _best_token(state, rules, bot, outlook, moves)
    if phase in (Phase.SIDE_TO_SEARCH.value, Phase.CARD_TO_KEEP.value):
        return _best_search(state, rules, bot, outlook, moves)
    step, step_value = 0, -math.inf
    if phase == Phase.NEXT_STEP:
        step, step_value = _best_step(state, rules, bot, outlook, moves)
        if state.draws == 0:
            return step
    take, take_value = _best_deck(state, rules, bot, outlook, moves)
    if step_value > 0:
        take_value += _OBLIGATION + bot.weights.draw_first
    return take if take_value > step_value else step
