"""What progress tokens are worth to the seat to move, in VP."""

from evenhand.sim.core.records import Bot, Rules, State
from evenhand.sim.games.architects.bots.ability_prices import find_wants, new_wants, worth_of
from evenhand.sim.games.architects.bots.card_prices import battle_prices, finishing_worth
from evenhand.sim.games.architects.bots.lookahead import wins_with_token
from evenhand.sim.games.architects.bots.race import Race
from evenhand.sim.games.architects.bots.records import BARE_SHIELD
from evenhand.sim.games.architects.bots.useful_cards import face_up_cards
from evenhand.sim.games.architects.rules.constants import Count
from evenhand.sim.games.architects.rules.payments import gold_to_spend, shortfalls
from evenhand.sim.games.architects.rules.seating import seat_after, seat_before
from evenhand.sim.games.architects.rules.tokens import vp_on_taking
from evenhand.sim.jit import Record, inlined
from evenhand.sim.jit.bits import has, members_of, one_if, size_of
from evenhand.sim.jit.simd import lane


@inlined
def token_guess(state: State, clock: Record) -> float:
    """Roughly what the best token to be had is worth, to anyone."""
    best = clock.blind_guess if state.supply else 0.0
    for token in members_of(state.face_up):
        best = max(best, clock.token_guess[token])
    return best


@inlined
def _paying_help(state: State, rules: Rules, bot: Bot, token: Record) -> float:
    """What doubling gold or ignoring patterns does for the rest of the mover's wonder."""
    player, weights = state.seats[state.seat], bot.weights
    plan, doublings = player.plan, player.double_gold + token.double_gold
    may_mix = player.any_resources + token.any_resources > 0
    short = min(shortfalls(plan, player.resources, gold_to_spend(player), doublings, may_mix))
    saved = min(player.short_different, player.short_identical) - short
    if short <= 0 < saved and player.lacking <= saved:
        return finishing_worth(state, rules, bot)
    doubling = weights.token_double_gold * plan.cost_left + weights.token_gold_held * saved
    mixing = weights.token_any_resources * plan.cost_left + weights.token_greys_held * saved
    worth = doubling * token.double_gold + mixing * token.any_resources
    return float(worth + weights.token_builds * (short <= 0 < saved))


@inlined
def token_price(
    state: State, rules: Rules, bot: Bot, race: Race, shield: float, number: int
) -> float:
    """What a token is worth to the seat to move, given the worth of a shield."""
    player, token, clock = state.seats[state.seat], rules.tokens[number], bot.clocks[race.clock]
    behind = max(0, player.lacking - race.rival_lacks)
    stages_left = rules.wonders[player.wonder].stage_count - size_of(player.built)
    held = size_of(player.tokens & token.copies)
    price = (
        vp_on_taking(player, token)
        + token.vp_if_finished * bot.weights.token_finish / (1 + behind)
        + token.shields * shield
        + clock.token_outlook[number]
        + bot.weights.token_stage_draw * stages_left * one_if(has(rules.stage_draw_tokens, number))
        + bot.weights.token_in_view * size_of(token.draw_cards & face_up_cards(state, rules))
    )
    if stages_left <= 1 and wins_with_token(state, rules, number):
        price += bot.weights.sure_win
    if token.double_gold | token.any_resources:
        price += _paying_help(state, rules, bot, token)
    if has(rules.ability_tokens, number):
        price += worth_of(state, rules, bot, race.clock, token.abilities)
    if token.copies & state.supply & ~(1 << number):
        price += clock.token_set * max(0, token.vp_of_copy[held + 1] - token.vp_of_copy[held])
    return price


@inlined
def shield_price(state: State, rules: Rules, bot: Bot, race: Race) -> float:
    """What a shield on a token is worth to the seat to move."""
    seat, vp = state.seat, rules.military_vp + state.seats[state.seat].vp_per_military
    on_left = battle_prices(state, rules, bot, race, seat, seat_after(rules, seat))
    on_right = battle_prices(state, rules, bot, race, seat, seat_before(rules, seat))
    share, spoils = bot.clocks[race.clock].token_shields, lane(on_left + on_right, BARE_SHIELD)
    price = share * vp * spoils
    if rules.extended:
        wants = new_wants()
        find_wants(state, rules, bot, race.clock, wants)
        for_military = wants.counts[Count.MILITARY.value] + wants.counts[Count.BATTLE_TOKENS.value]
        wanted = wants.counts[Count.SHIELDS.value] + share * spoils * for_military
        price += bot.weights.wants * wanted
    return price


@inlined
def blind_token_price(state: State, bot: Bot, clock: Record) -> float:
    """The worth of taking a token blind: the average guess over the face-down stack."""
    guesses = 0.0
    for token in members_of(state.supply & ~state.face_up):
        guesses += clock.token_guess[token]
    return (
        guesses / state.stack.size + state.seats[state.seat].vp_per_token + bot.weights.token_blind
    )
