"""The script of `standard` and the styles: put a value on every move, and play the best."""

import math
from typing import NamedTuple

from evenhand.sim.core.records import Bot, Moves, Rules, State
from evenhand.sim.games.architects.bots.card_prices import (
    card_prices,
    finishing_worth,
    rival_prices,
    stage_of,
)
from evenhand.sim.games.architects.bots.lookahead import (
    could_harm,
    is_nearly_finished,
    wins_from_deck,
)
from evenhand.sim.games.architects.bots.race import Outlook, score_if_finished, survey
from evenhand.sim.games.architects.bots.token_prices import (
    blind_token_price,
    shield_price,
    token_guess,
    token_price,
)
from evenhand.sim.games.architects.bots.useful_cards import face_up_cards, greys_wanted
from evenhand.sim.games.architects.rules.abilities.agenda import ability_in_hand
from evenhand.sim.games.architects.rules.constants import CENTRE, GOLD, MAX_COST, NO_CARD, Do, Phase
from evenhand.sim.games.architects.rules.moves import (
    PASS,
    Action,
    action_of,
    cards_of,
    gold_of,
    seat_of,
    target_of,
)
from evenhand.sim.games.architects.rules.multisets import without
from evenhand.sim.games.architects.rules.payments import gold_to_spend, shortfalls
from evenhand.sim.games.architects.rules.scoring import score
from evenhand.sim.games.architects.rules.seating import (
    left_deck,
    right_deck,
    seat_after,
    seat_before,
    top_seen_by,
)
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.bits import one_if, size_of
from evenhand.sim.jit.simd import Lanes, lane, lanes, larger, total

# Trades and builds are valued among themselves; this lifts them above passing and plain draws.
_OBLIGATION = 1e6
# For each VP by which a rival leads, harming it is worth this share more.
_LEAD_MATTERS = 0.05


class Values(NamedTuple):
    """What taking from each of the mover's decks is worth."""

    left: float
    right: float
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


@compiled
def _harm_to_next_seat(state: State, rules: Rules, bot: Bot, outlook: Outlook) -> Values:
    """How much each pick lowers the best that the next seat can get, by taking and uncovering."""
    clock, following = bot.clocks[outlook.clock], seat_after(rules, state.seat)
    shared_deck, own_deck = state.decks[left_deck(state)], state.decks[following]
    prices = rival_prices(state, rules, bot, outlook, following)
    shared, own = _top_price(prices, shared_deck), _top_price(prices, own_deck)
    untouched = max(own, shared, clock.rival_centre)
    left = untouched - _best_after_uncovering(prices, shared_deck, max(own, clock.rival_centre))
    right = centre = 0.0
    if following == right_deck(state, rules):
        right = untouched - _best_after_uncovering(
            prices, own_deck, max(shared, clock.rival_centre)
        )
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
def _deck_values(state: State, rules: Rules, bot: Bot, outlook: Outlook, prices: Lanes) -> Values:
    weights, decks = bot.weights, state.decks
    seen = top_seen_by(state, state.seat, CENTRE)
    bias = bot.clocks[outlook.clock].centre
    if seen == NO_CARD:
        centre = _mean(prices, decks[CENTRE]) + (bias + weights.blind)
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
        harm = _harm_to_next_seat(state, rules, bot, outlook)
        return Values(left + harm.left, right + harm.right, centre + harm.centre)
    return Values(left, right, centre)


@inlined
def _best_deck(
    state: State, rules: Rules, bot: Bot, outlook: Outlook, moves: Moves
) -> tuple[int, float]:
    """The best listed TAKE, and its value."""
    token = token_guess(state, bot.clocks[outlook.clock])
    prices = card_prices(state, rules, bot, outlook, token)
    values = _deck_values(state, rules, bot, outlook, prices)
    if state.phase == Phase.TURN_CARD and moves.count == len(values):
        # The usual case, spared the loop below: all three decks are listed, in this order.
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
def _harmless_draw(state: State, rules: Rules, bot: Bot, outlook: Outlook, moves: Moves) -> int:
    """The best TAKE that can do no harm, or else PASS. A price below 0 only ranks a card last."""
    prices = card_prices(state, rules, bot, outlook, token_guess(state, bot.clocks[outlook.clock]))
    best, best_value = PASS, -math.inf
    for index in range(moves.count):
        move = moves.list[index]
        if action_of(move) != Action.TAKE or could_harm(state, rules, target_of(move)):
            continue
        number = target_of(move)
        if number != CENTRE and _threatens(state, rules):  # it could uncover the winning card
            continue
        deck, seen = state.decks[number], top_seen_by(state, state.seat, number)
        value = _mean(prices, deck) if seen == NO_CARD else _top_price(prices, deck)
        best, best_value = move if value > best_value else best, max(best_value, value)
    return best


@inlined
def _build_value(state: State, rules: Rules, bot: Bot, outlook: Outlook, move: int) -> float:
    """A payment, by the stage it buys and by how well the cards kept fit the next one."""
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
    value: float = (
        weights.pay_worth * stage_of(bot.clocks[outlook.clock], player, number).worth
        - weights.pay_progress * max(0, min(short, MAX_COST))
        - weights.pay_fit * max(0, min(unaided, MAX_COST))
        + weights.pay_in_view * one_if(in_view)
        - weights.pay_card * (size_of(cards) + gold)
        - weights.pay_gold * gold
    )
    return _OBLIGATION + value


@compiled
def _best_step(
    state: State, rules: Rules, bot: Bot, outlook: Outlook, moves: Moves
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
        best, best_value = move if value > best_value else best, max(best_value, value)
    return best, best_value


@compiled
def _best_token(state: State, rules: Rules, bot: Bot, outlook: Outlook, moves: Moves) -> int:
    shield = shield_price(state, rules, bot, outlook)
    best, best_value = 0, -math.inf
    for index in range(moves.count):
        move = moves.list[index]
        if action_of(move) == Action.TOKEN:
            value = token_price(state, rules, bot, outlook, shield, target_of(move))
        elif move == PASS:
            value = 0.0
        else:
            value = blind_token_price(state, bot, bot.clocks[outlook.clock])
        best, best_value = move if value > best_value else best, max(best_value, value)
    return best


@inlined
def _search_value(state: State, rules: Rules, bot: Bot, prices: Lanes, number: int) -> float:
    deck, seen = state.decks[number], top_seen_by(state, state.seat, number)
    value = found = _mean(prices, deck) if seen == NO_CARD else _top_price(prices, deck)
    for _card in range(min(deck.size, ability_in_hand(state, rules).look + 0) - 1):
        if seen == NO_CARD:
            found = _mean(larger(prices, found), deck)
        else:
            found = _best_after_uncovering(prices, deck, found)
    return float(value + bot.weights.search_depth * (found - value))


@inlined
def _moving_value(state: State, rules: Rules, bot: Bot, own: float, move: int) -> float:
    """Stealing, giving or discarding a card whose price to the seat is `own`."""
    deed, other, card = ability_in_hand(state, rules).do, seat_of(move), target_of(move)
    if other == state.seat:
        return -own
    # A rival's gain or loss matters less at a larger table, and more if that rival leads.
    lead = score(state, rules, other) - score(state, rules, state.seat + 0)
    rivalry = (1 + max(-0.5, min(0.5, _LEAD_MATTERS * lead))) / (rules.players - 1)
    theirs = bot.weights.ability_card * (1.2 if card == GOLD else 0.7)
    if card > GOLD:
        theirs = rules.cards[card].vp + theirs * rules.cards[card].shields
    harm: float = rivalry * theirs
    return own + harm if deed == Do.STEAL else -own - harm if deed == Do.GIVE else harm


@inlined
def _use_value(state: State, rules: Rules, bot: Bot, clock: int) -> float:
    ability, shields = ability_in_hand(state, rules), state.seats[state.seat].shields
    if ability.do != Do.HORNS:
        return float(bot.abilities[state.agenda[state.waiting - 1].ability].at[clock].once)
    left, right = seat_after(rules, state.seat), seat_before(rules, state.seat)
    lead = 2 * shields - state.seats[left].shields - state.seats[right].shields
    return float(ability.amount * (lead - 0.5))


@compiled
def _best_for_ability(state: State, rules: Rules, bot: Bot, outlook: Outlook, moves: Moves) -> int:
    """Which deck to search, which card to keep or move, or whether to use an ability at all."""
    token = token_guess(state, bot.clocks[outlook.clock])
    prices = card_prices(state, rules, bot, outlook, token)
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
            value = _use_value(state, rules, bot, outlook.clock)
        best, best_value = move if value > best_value else best, max(best_value, value)
    return best


@inlined
def _planned(state: State, rules: Rules, bot: Bot, moves: Moves) -> int:
    outlook, phase = survey(state, rules), state.phase
    if phase == Phase.TOKEN:
        return _best_token(state, rules, bot, outlook, moves)
    if phase > Phase.DRAW:
        return _best_for_ability(state, rules, bot, outlook, moves)
    step, step_value = 0, -math.inf
    if phase == Phase.NEXT_STEP:
        step, step_value = _best_step(state, rules, bot, outlook, moves)
        if state.draws == 0:
            return step
    elif phase == Phase.DRAW and moves.list[moves.count - 1] == PASS:
        step, step_value = PASS, 0.0
    take, take_value = _best_deck(state, rules, bot, outlook, moves)
    if step_value > 0:
        take_value += _OBLIGATION + bot.weights.draw_first
    if take_value > step_value:
        return take
    if step == PASS and bot.weights.free_draw > 0:
        return _harmless_draw(state, rules, bot, outlook, moves)
    return step


@compiled
def _planned_with_abilities(state: State, rules: Rules, bot: Bot, moves: Moves) -> int:
    return _planned(state, rules, bot, moves)


@inlined
def planned_move(state: State, rules: Rules, bot: Bot, moves: Moves) -> int:
    """In two copies, so that the one for plain rules has no code for abilities in its way."""
    if rules.eventful:
        return _planned_with_abilities(state, rules, bot, moves)
    return _planned(state, rules, bot, moves)
