"""What every kind of card is worth right now, in VP: to the seat to move, and to the next."""

from evenhand.sim.core.records import Bot, Rules, State
from evenhand.sim.games.architects.bots.ability_prices import (
    find_wants,
    new_wants,
    vp_for_finishing,
)
from evenhand.sim.games.architects.bots.race import Race, lead_of, score_if_finished, within
from evenhand.sim.games.architects.bots.records import MOST_HORNS, MOST_SHIELDS, NO_STAGE, Cat
from evenhand.sim.games.architects.bots.useful_cards import draw_earners, token_buyers, useful_greys
from evenhand.sim.games.architects.rules.battle import horns_to_go
from evenhand.sim.games.architects.rules.constants import (
    FIRST_OTHER,
    FIRST_SYMBOL,
    GOLD,
    MAX_STAGES,
    NOBODY,
    Count,
)
from evenhand.sim.games.architects.rules.multisets import ROW
from evenhand.sim.games.architects.rules.payments import gold_to_spend
from evenhand.sim.games.architects.rules.scoring import score
from evenhand.sim.games.architects.rules.seating import seat_after, seat_before
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.bits import lowest, one_if, size_of
from evenhand.sim.jit.simd import Lanes, lanes, where

_GREYS = ROW
_GREENS = ROW << FIRST_SYMBOL
_BLUES_AND_REDS = -1 << FIRST_OTHER
# The share of a token that a green card brings when it does not buy one.
_SPARE_GREEN = 0.3


@inlined
def _by_colour(greys: Lanes, greens: Lanes, gold: float, others: Lanes) -> Lanes:
    return where(_GREYS, greys, where(_GREENS, greens, where(1 << GOLD, gold, others)))


@inlined
def stage_of(clock: Record, player: Record, number: int) -> Record:
    return clock.stages[player.wonder * MAX_STAGES + number]


@compiled
def finishing_worth(state: State, rules: Rules, bot: Bot) -> float:
    """The worth of ending the game now, which depends on who would win."""
    player, weights = state.seats[state.seat], bot.weights
    if state.finished:  # it ends anyway
        return float(player.plan.vp_left)
    last_stage = rules.wonders[player.wonder].stages[lowest(player.plan.open)]
    draws = size_of(player.tokens & rules.stage_draw_tokens) + last_stage.has_effect
    finishing = player.plan.vp_left + player.vp_if_finished
    lead = (
        lead_of(state, rules, state.seat + 0)
        + finishing
        + weights.win_margin
        + weights.finish_draw * draws
    )
    if rules.extended:
        lead += vp_for_finishing(state, rules)
    if rules.finish_round and state.seat != rules.players - 1:
        lead -= weights.round_doubt
    return weights.win if lead >= 0 else weights.lose


@inlined
def _hurry(bot: Bot, race: Race, player: Record) -> float:
    """How far ahead or behind the seat would be by the time it finished, from -1 to 1."""
    weights = bot.weights
    rival_gain = weights.rival_pace * player.lacking - weights.rival_nearness * race.rival_lacks
    lead = race.lead + weights.hurry_margin - rival_gain
    return max(-1.0, min(1.0, lead * weights.hurry_slope))


@inlined
def _resource_prices(state: State, rules: Rules, bot: Bot, race: Race) -> tuple[Lanes, float]:
    """The prices of the grey cards, and of gold."""
    player, weights, clock = state.seats[state.seat], bot.weights, bot.clocks[race.clock]
    plan, held = player.plan, player.resources
    short = min(player.short_different, player.short_identical)
    after_this = plan.cost_left - min(plan.different_cost, plan.identical_cost)

    # The nearer of the two patterns sets the price. A card for the other one is a spare.
    for_different, for_identical = useful_greys(player)
    is_identical = player.short_identical < player.short_different
    nearer = for_different * (not is_identical) | for_identical * (player.short_identical == short)
    stage = stage_of(clock, player, plan.identical_stage if is_identical else plan.different_stage)
    stage_draws = clock.draw * size_of(player.tokens & rules.stage_draw_tokens)
    row = clock.by_short[within(max(0, short), NO_STAGE)]
    step = row.step + stage.per_resource + row.share * (stage.worth + stage_draws)
    matching = clock.identical * one_if(is_identical & (held != 0))
    step += matching - weights.too_late * max(0, short - race.rival_lacks)
    step += weights.second_stage * (after_this + short - player.lacking)
    step += clock.hurry * _hurry(bot, race, player)

    doubles = player.double_gold - state.double_gold_used > gold_to_spend(player)
    gold = step + row.gold + weights.gold_doubled * one_if(doubles)
    if player.lacking <= 1 + doubles:
        gold = finishing_worth(state, rules, bot) if plan.open else 0.0
        step = gold if player.lacking <= 1 else step
    spare = clock.spare - weights.spare_glut * size_of(held)
    spares = where(held, spare + weights.spare_duplicate, spare)
    return where(nearer, step, where(_GREYS * (after_this > 0), spares, 0)), gold


@inlined
def _green_prices(rules: Rules, clock: Record, player: Record, token: float) -> Lanes:
    return where(token_buyers(rules, player), clock.token * token, clock.green * token)


@inlined
def battle_prices(state: State, rules: Rules, bot: Bot, race: Race, seat: int, rival: int) -> Lanes:
    """What each red card would do for a seat against one neighbour, in military tokens."""
    shields = within(state.seats[seat].shields, MOST_SHIELDS)
    front = bot.fronts[shields, within(state.seats[rival].shields, MOST_SHIELDS)]
    horns = within(max(0, horns_to_go(state, rules)), MOST_HORNS)
    return lanes(bot.battles[front, horns, bot.clocks[race.clock].battle_clock].of_cards)


@inlined
def _wanted(state: State, rules: Rules, bot: Bot, clock: int, spoils: Lanes) -> Lanes:
    """What abilities and medals add to each card, through all the counts that it raises."""
    wants = new_wants()
    find_wants(state, rules, bot, clock, wants)
    player, counts = state.seats[state.seat], wants.counts
    for_different, for_identical = useful_greys(player)
    short = max(1, min(player.short_different, player.short_identical))
    for_finishing = counts[Count.FINISHED.value] / (1 + player.lacking)
    step = counts[Count.STAGES.value] / (1 + short) + for_finishing
    token = counts[Count.TOKENS.value] * (state.supply != 0)
    cat = counts[Count.CAT.value] * (state.cat != state.seat)
    return (
        lanes(wants.cards)
        + where(for_different | for_identical | 1 << GOLD, step, 0)
        + where(token_buyers(rules, player), token, where(_GREENS, token * _SPARE_GREEN, 0))
        + lanes(bot.cats) * (counts[Count.CAT_ICONS.value] + cat)
        + lanes(bot.shields) * counts[Count.SHIELDS.value]
        + where(_BLUES_AND_REDS, spoils, 0)
        * (counts[Count.MILITARY.value] + counts[Count.BATTLE_TOKENS.value])
    )


@inlined
def card_prices(state: State, rules: Rules, bot: Bot, race: Race, token: float) -> Lanes:
    """The mover's prices, given what a token is worth."""
    player, clock = state.seats[state.seat], bot.clocks[race.clock]
    greys, gold = _resource_prices(state, rules, bot, race)
    greens = _green_prices(rules, clock, player, token + player.vp_per_token * (state.supply != 0))
    on_left = battle_prices(state, rules, bot, race, state.seat, seat_after(rules, state.seat))
    on_right = battle_prices(state, rules, bot, race, state.seat, seat_before(rules, state.seat))
    others = (on_left + on_right) * (rules.military_vp + player.vp_per_military)
    others += lanes(bot.cats) * player.vp_per_cat
    holder = Cat.MINE.value if state.cat == state.seat else (state.cat != NOBODY) * Cat.RIVAL.value
    draws = where(draw_earners(state, rules, player), clock.draw, 0)
    settled = lanes(clock.prices[holder].of_cards) + draws
    prices = settled + _by_colour(greys, greens, gold, others)
    if rules.extended:
        prices += _wanted(state, rules, bot, race.clock, on_left + on_right) * bot.weights.wants
    return prices


@inlined
def rival_prices(state: State, rules: Rules, bot: Bot, race: Race, seat: int) -> Lanes:
    """Rougher prices for another seat."""
    player, clock = state.seats[seat], bot.clocks[race.clock]
    for_different, for_identical = useful_greys(player)
    short = min(player.short_different, player.short_identical)
    step = clock.by_short[within(max(0, short), NO_STAGE)].rival_step
    if player.lacking == 1:
        wins = score_if_finished(state, rules, seat) >= score(state, rules, state.seat)
        step += bot.weights.rival_wins * (1 if wins else -1)
    facing = battle_prices(state, rules, bot, race, seat, state.seat)
    reds = facing * (clock.rival_battle * rules.military_vp)
    resources = where(for_different | for_identical | 1 << GOLD, step, 0)
    bonus = where(token_buyers(rules, player) | player.draw_cards, clock.rival_bonus, 0)
    return lanes(clock.rival_prices) + bonus + where(_BLUES_AND_REDS, reds, resources)
