"""What progress tokens are worth to the seat to move, in VP."""

from evenhand.sim.architects.bots.outlook import Outlook, battle_factor, standing
from evenhand.sim.architects.layout import GOLD, UNPAYABLE
from evenhand.sim.architects.tally import most_different, most_identical
from evenhand.sim.architects.tokens import vp_on_taking
from evenhand.sim.core.bits import has, lowest, size_of, without_lowest
from evenhand.sim.core.jit import Record, inlined


@inlined
def token_guess(state: Record, clock: Record) -> float:
    """Roughly what the best token to be had is worth, to anyone."""
    best: float = clock.blind_guess if state.stack.size else 0.0
    tokens = state.face_up
    while tokens:
        best = max(best, clock.token_guess[lowest(tokens)])
        tokens = without_lowest(tokens)
    return best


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
    behind = max(0, player.lacking - outlook.rival_lacks)
    held = size_of(player.tokens & token.copies)
    price: float = (
        vp_on_taking(player, token)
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
    clock, fronts = bot.clocks[outlook.clock], standing(state, rules, bot)
    gain = fronts.soon_gain * battle_factor(state, rules, bot, clock)
    price: float = clock.token_shields * (gain + clock.later_battles * fronts.later_gain)
    return price
