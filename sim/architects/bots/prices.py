"""What every kind of card, and a given token, is worth to one seat right now, in VP."""

from evenhand.sim.architects.bots.needs import (
    draw_earners,
    own_shortfalls,
    token_buyers,
    useful_greys,
)
from evenhand.sim.architects.bots.outlook import Outlook, best_rival, lacking, standing
from evenhand.sim.architects.layout import GOLD, NOBODY, UNPAYABLE
from evenhand.sim.architects.scoring import score
from evenhand.sim.architects.table import tokens_remain
from evenhand.sim.architects.tally import ROW, most_different, most_identical
from evenhand.sim.architects.tokens import fixed_vp_from
from evenhand.sim.core.bits import has, lowest, size_of, without_lowest
from evenhand.sim.core.jit import Record, inlined
from evenhand.sim.core.lanes import Lanes, lanes, larger, where

USELESS = -1e9


@inlined
def _felt(lead: float, doubt: float) -> float:
    """From -1 when far behind to 1 when far ahead."""
    return lead / (abs(lead) + abs(doubt) + 1e-3)


@inlined
def stage_worth(
    rules: Record, bot: Record, clock: Record, player: Record, number: int
) -> float:
    draws = size_of(player.tokens & rules.stage_draw_tokens)
    effect = clock.effect * bot.effect_worth[player.wonder, number]
    worth: float = rules.wonders[player.wonder].stages[number].vp + effect + clock.draw * draws
    return worth


@inlined
def _lead_on_finishing(state: Record, rules: Record, outlook: Outlook, seat: int) -> int:
    player = state.seats[seat]
    final: int = score(state, rules, seat) + player.plan.vp_left + player.vp_if_finished
    return final - best_rival(outlook.scores, seat)


@inlined
def finishing_worth(
    state: Record, rules: Record, bot: Record, outlook: Outlook, seat: int
) -> float:
    """Ending the game now: good if that wins it, bad if not."""
    weights, lead = bot.weights, _lead_on_finishing(state, rules, outlook, seat)
    if state.finished:  # it ends anyway
        return float(state.seats[seat].plan.vp_left)
    others_move = rules.finish_round and seat != rules.players - 1
    doubt = weights.round_doubt if others_move else 0.0
    worth: float = weights.win * _felt(lead + weights.win_margin - doubt, weights.win_doubt + doubt)
    return worth


@inlined
def _hurry(state: Record, rules: Record, bot: Record, outlook: Outlook, seat: int) -> float:
    """From -1 to 1: whether the seat would be ahead by the time it finished."""
    weights = bot.weights
    unbuilt = best_rival(outlook.ceilings, seat) - best_rival(outlook.scores, seat)
    rival_gain = weights.rival_pace * lacking(state.seats[seat]) + weights.rival_stages * unbuilt
    return _felt(_lead_on_finishing(state, rules, outlook, seat) - rival_gain, weights.hurry_doubt)


@inlined
def _step_worth(
    bot: Record, clock: Record, worth: float, cost: int, short: int, rival_lacks: int
) -> float:
    """One more resource for a stage of this worth and cost, which is `short` cards away."""
    step = clock.resource + clock.stage_share * worth / cost + bot.weights.two_short * (short == 2)
    step += (clock.complete + clock.complete_share * worth) * (short <= 1)
    in_time: float = max(0.0, 1 - bot.weights.too_late * max(0, short - rival_lacks))
    return float(step * in_time)


@inlined
def _resource_prices(
    state: Record, rules: Record, bot: Record, outlook: Outlook, seat: int
) -> Lanes:
    player, weights, clock = state.seats[seat], bot.weights, bot.clocks[outlook.clock]
    plan, held = player.plan, player.resources
    short_different, short_identical = own_shortfalls(player)
    short = min(short_different, short_identical)
    last_stage = plan.cost_left == min(plan.different_cost, plan.identical_cost)
    rival_lacks = -best_rival(outlook.nearness, seat)
    extra = clock.hurry * _hurry(state, rules, bot, outlook, seat) + weights.last_stage * last_stage

    different = identical = USELESS
    if plan.different_cost < UNPAYABLE:
        worth = stage_worth(rules, bot, clock, player, plan.different_stage)
        different = _step_worth(bot, clock, worth, plan.different_cost, short_different, rival_lacks)
        different += extra - weights.detour * (short_different - short)
    if plan.identical_cost < UNPAYABLE:
        worth = stage_worth(rules, bot, clock, player, plan.identical_stage)
        identical = _step_worth(bot, clock, worth, plan.identical_cost, short_identical, rival_lacks)
        identical += extra - weights.detour * (short_identical - short)
        identical += clock.identical * (held != 0)

    doubles = player.double_gold > player.held[GOLD]
    gold = max(different, identical) + clock.gold * (short > 1) + weights.gold_doubled * doubles
    if last_stage and short <= 1 + doubles:
        gold = finishing_worth(state, rules, bot, outlook, seat)
        if short <= 1:
            different = gold if short_different == short else USELESS
            identical = gold if short_identical == short else USELESS

    for_different, for_identical = useful_greys(player)
    usable = larger(
        where(for_different, different, USELESS), where(for_identical, identical, USELESS)
    )
    useful = for_different * (different > USELESS) | for_identical * (identical > USELESS)
    spare = (clock.spare - weights.spare_glut * size_of(held)) * (not last_stage)
    duplicate = spare + weights.spare_duplicate * (not last_stage)
    greys = where(useful, usable + weights.any_start * (held == 0), where(held, duplicate, spare))
    return where(ROW, greys, where((plan.open != 0) << GOLD, gold, 0))


@inlined
def token_guess(state: Record, bot: Record, outlook: Outlook) -> float:
    """Roughly what the best token to be had is worth, to anyone."""
    clock = bot.clocks[outlook.clock]
    best: float = clock.blind_guess if state.stack.size else 0.0
    tokens = state.face_up
    while tokens:
        best = max(best, clock.token_guess[lowest(tokens)])
        tokens = without_lowest(tokens)
    return best


@inlined
def _green_prices(
    state: Record, rules: Record, clock: Record, player: Record, token: float
) -> Lanes:
    token += player.vp_per_token * tokens_remain(state)
    share = clock.second_green if player.symbols else clock.first_green
    return where(token_buyers(rules, player), clock.token, where(rules.green_cards, share, 0)) * token


@inlined
def _cat_prices(state: Record, rules: Record, bot: Record, clock: Record, seat: int) -> Lanes:
    share = clock.cat + clock.cat_from_rival * (state.cat != NOBODY)
    cat = (share * rules.cat_vp + clock.cat_look) * (state.cat != seat)
    icons = lanes(bot.cats) * (state.seats[seat].vp_per_cat + clock.cat_icon)
    return icons + where(bot.cat_cards, cat, 0)


@inlined
def _battle_factor(state: Record, rules: Record, clock: Record) -> float:
    """How much the next battle counts, by how near it is."""
    far = (rules.conflict_tokens - 1 - state.horns) / max(1, rules.conflict_tokens - 1)
    factor: float = clock.battle_near + (clock.battle_far - clock.battle_near) * max(0.0, far)
    return factor


@inlined
def _red_prices(state: Record, rules: Record, bot: Record, clock: Record, seat: int) -> Lanes:
    fronts, to_sound = standing(state, rules, bot, seat), rules.conflict_tokens - state.horns
    shields = lanes(bot.shields)
    gain = fronts.soon_gain * _battle_factor(state, rules, clock)
    arming = shields * (gain if to_sound > 0 else fronts.now_gain)
    arming += lanes(bot.horns) * (clock.horn * (fronts.soon + fronts.soon_gain) * (to_sound > 0))
    fighting = shields * fronts.now_gain + (clock.battle_now * fronts.now)
    starters = bot.battle_cards[min(max(0, to_sound), len(bot.battle_cards) - 1)]
    lasting = lanes(bot.lasting_shields) * (clock.later_battles * fronts.later_gain)
    return where(starters, fighting, arming) + lasting


@inlined
def card_prices(
    state: Record, rules: Record, bot: Record, outlook: Outlook, seat: int, token: float
) -> Lanes:
    player, clock = state.seats[seat], bot.clocks[outlook.clock]
    return (
        lanes(bot.fixed_price)
        + _resource_prices(state, rules, bot, outlook, seat)
        + _green_prices(state, rules, clock, player, token)
        + _cat_prices(state, rules, bot, clock, seat)
        + _red_prices(state, rules, bot, clock, seat)
        + where(draw_earners(state, rules, player), clock.draw, 0)
    )


@inlined
def _building_help(rules: Record, bot: Record, player: Record, number: int) -> float:
    """What a token does for the rest of a seat's wonder."""
    token, weights, plan = rules.tokens[number], bot.weights, player.plan
    stages_left = rules.wonders[player.wonder].stage_count - size_of(player.built)
    held = player.resources
    fitting = most_different(held) if plan.different_cost < UNPAYABLE else most_identical(held)
    doubling = weights.token_double_gold * plan.cost_left
    doubling += weights.token_gold_held * (player.held[GOLD] > 0)
    mixing = weights.token_any_resources * plan.cost_left
    mixing += weights.token_greys_held * (size_of(held) - fitting)
    worth: float = (
        weights.token_stage_draw * stages_left * has(rules.stage_draw_tokens, number)
        + doubling * token.double_gold
        + mixing * token.any_resources
    )
    return worth


@inlined
def token_price(
    state: Record, rules: Record, bot: Record, outlook: Outlook, shield: float, number: int
) -> float:
    """What a token is worth to the seat to move, given what a shield is."""
    player, token, clock = state.seats[state.seat], rules.tokens[number], bot.clocks[outlook.clock]
    behind = max(0, lacking(player) + outlook.nearness.best)
    held = size_of(player.tokens & token.copies)
    price: float = (
        fixed_vp_from(player, token)
        + token.vp_per_cat * player.cats
        + token.vp_per_military * player.military
        + token.vp_if_finished * bot.weights.token_finish / (1 + behind)
        + token.shields * shield
        + clock.token_outlook[number]
        + _building_help(rules, bot, player, number)
    )
    if token.copies & state.supply & ~(1 << number):
        price += clock.token_set * max(0, token.vp_of_copy[held + 1] - token.vp_of_copy[held])
    return price


@inlined
def shield_price(state: Record, rules: Record, bot: Record, outlook: Outlook) -> float:
    """What a shield on a token is worth to the seat to move."""
    clock, fronts = bot.clocks[outlook.clock], standing(state, rules, bot, state.seat)
    gain = fronts.soon_gain * _battle_factor(state, rules, clock)
    price: float = clock.token_shields * (gain + clock.later_battles * fronts.later_gain)
    return price
