"""What every kind of card is worth right now, in VP: to the seat to move, and to the next."""

from evenhand.sim.architects.bots.layout import NO_STAGE, Cat
from evenhand.sim.architects.bots.needs import draw_earners, token_buyers, useful_greys
from evenhand.sim.architects.bots.outlook import (
    Outlook,
    battle_factor,
    score_if_finished,
    standing,
    within,
)
from evenhand.sim.architects.layout import FIRST_SYMBOL, GOLD, MAX_ICONS, MAX_STAGES, NOBODY
from evenhand.sim.architects.scoring import score
from evenhand.sim.architects.tally import ROW
from evenhand.sim.core.bits import size_of
from evenhand.sim.core.jit import Record, inlined
from evenhand.sim.core.lanes import Lanes, lanes, where

_GREYS = ROW
_GREENS = ROW << FIRST_SYMBOL


@inlined
def _by_colour(greys: Lanes, greens: Lanes, gold: float, others: Lanes) -> Lanes:
    return where(_GREYS, greys, where(_GREENS, greens, where(1 << GOLD, gold, others)))


@inlined
def _felt(lead: float, doubt: float) -> float:
    """From -1 when far behind to 1 when far ahead; half of that at a lead of `doubt`."""
    return lead / (abs(lead) + abs(doubt) + 1e-3)


@inlined
def stage_of(clock: Record, player: Record, number: int) -> Record:
    return clock.stages[player.wonder * MAX_STAGES + number]


@inlined
def finishing_worth(state: Record, rules: Record, bot: Record, outlook: Outlook) -> float:
    """Ending the game now: good if that wins it, bad if not."""
    weights = bot.weights
    if state.finished:  # it ends anyway
        return float(state.seats[state.seat].plan.vp_left)
    others_move = rules.finish_round and state.seat != rules.players - 1
    doubt = weights.round_doubt if others_move else 0.0
    lead = outlook.lead + weights.win_margin - doubt
    worth: float = weights.win * _felt(lead, weights.win_doubt + doubt)
    return worth


@inlined
def _hurry(bot: Record, outlook: Outlook, player: Record) -> float:
    """From -1 to 1: whether the seat would be ahead by the time it finished."""
    weights = bot.weights
    rival_gain = weights.rival_pace * player.lacking - weights.rival_nearness * outlook.rival_lacks
    lead: float = outlook.lead + weights.hurry_margin - rival_gain
    return max(-1.0, min(1.0, lead * weights.hurry_slope))


@inlined
def _resource_prices(
    state: Record, rules: Record, bot: Record, outlook: Outlook
) -> tuple[Lanes, float]:
    """The prices of the grey cards, and of gold."""
    player, weights, clock = state.seats[state.seat], bot.weights, bot.clocks[outlook.clock]
    plan, held = player.plan, player.resources
    short = min(player.short_different, player.short_identical)
    more_stages = plan.cost_left > min(plan.different_cost, plan.identical_cost)

    # The nearer of the two patterns sets the price. A card for the other one is a detour.
    for_different, for_identical = useful_greys(player)
    is_identical = player.short_identical < player.short_different
    nearer = for_different * (not is_identical) | for_identical * (player.short_identical == short)
    stage = stage_of(clock, player, plan.identical_stage if is_identical else plan.different_stage)
    stage_draws = clock.draw * size_of(player.tokens & rules.stage_draw_tokens)
    row = clock.by_short[within(max(0, short), NO_STAGE)]
    step = row.step + stage.per_resource + row.share * (stage.worth + stage_draws)
    step += clock.identical * (is_identical & (held != 0)) + clock.hurry * _hurry(
        bot, outlook, player
    )
    step -= weights.too_late * max(0, short - outlook.rival_lacks)

    doubles = player.double_gold > player.held[GOLD]
    gold = step + row.gold + weights.gold_doubled * doubles
    if player.lacking <= 1 + doubles:
        gold = finishing_worth(state, rules, bot, outlook) if plan.open else 0.0
        step = gold if player.lacking <= 1 else step
    spare = clock.spare - weights.spare_glut * size_of(held)
    spares = where(held, spare + weights.spare_duplicate, spare)
    spares += where(for_different | for_identical, weights.detour, 0)
    return where(nearer, step, where(_GREYS * more_stages, spares, 0)), gold


@inlined
def _green_prices(rules: Record, clock: Record, player: Record, token: float) -> Lanes:
    share = clock.second_green if player.symbols else clock.first_green
    return where(token_buyers(rules, player), clock.token * token, share * token)


@inlined
def _red_prices(state: Record, rules: Record, bot: Record, clock: Record) -> Lanes:
    fronts, shields = standing(state, rules, bot), lanes(bot.shields)
    to_sound = within(max(0, rules.conflict_tokens - state.horns), MAX_ICONS + 1)
    arming = shields * (fronts.soon_gain * battle_factor(state, rules, bot, clock))
    arming += lanes(bot.horns) * (clock.horn * (fronts.soon + fronts.soon_gain))
    fighting = shields * fronts.now_gain + clock.battle_now * fronts.now * (to_sound > 0)
    lasting = lanes(bot.lasting_shields) * (clock.later_battles * fronts.later_gain)
    return where(bot.battle_cards[to_sound], fighting, arming) + lasting


@inlined
def card_prices(state: Record, rules: Record, bot: Record, outlook: Outlook, token: float) -> Lanes:
    """The mover's prices, given what a token is worth."""
    player, clock = state.seats[state.seat], bot.clocks[outlook.clock]
    greys, gold = _resource_prices(state, rules, bot, outlook)
    greens = _green_prices(rules, clock, player, token + player.vp_per_token * (state.supply != 0))
    others = _red_prices(state, rules, bot, clock) + lanes(bot.cats) * player.vp_per_cat
    holder = Cat.MINE.value if state.cat == state.seat else (state.cat != NOBODY) * Cat.RIVAL.value
    draws = where(draw_earners(state, rules, player), clock.draw, 0)
    return lanes(clock.prices[holder].of_cards) + draws + _by_colour(greys, greens, gold, others)


@inlined
def rival_prices(
    state: Record, rules: Record, bot: Record, clock: Record, seat: int, token: float
) -> Lanes:
    """Rougher prices for another seat."""
    player = state.seats[seat]
    for_different, for_identical = useful_greys(player)
    short = min(player.short_different, player.short_identical)
    step = clock.by_short[within(max(0, short), NO_STAGE)].rival_step
    if player.lacking == 1:
        wins = score_if_finished(state, rules, seat) >= score(state, rules, state.seat)
        step += bot.weights.rival_wins * (1 if wins else -1)
    greys = where(for_different | for_identical, step, clock.spare)
    greens = _green_prices(rules, clock, player, token)
    prices = _by_colour(greys, greens, step + clock.gold, lanes(clock.rival_prices))
    return prices + where(player.draw_cards, clock.draw, 0)
