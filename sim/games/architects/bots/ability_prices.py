"""What abilities and medals add to the prices of the seat that decides, in VP."""

import numpy as np

from evenhand.sim.core.records import Bot, Rules, State
from evenhand.sim.games.architects.bots.records import PRICES
from evenhand.sim.games.architects.rules.abilities.counts import amount_now, count_of, meets
from evenhand.sim.games.architects.rules.abilities.owned import ANY_MOMENT, find_owned, new_owned
from evenhand.sim.games.architects.rules.constants import CARD_KINDS, MAX_TOKENS, Count, Do, When
from evenhand.sim.jit import REAL, Record, compiled, inlined, local, record
from evenhand.sim.jit.bits import members_of

_COUNTS = len(Count)
# A seat's *wants*: the VP that one more of each kind of card, or of each other count, would add.
new_wants = local(record(cards=PRICES, counts=(REAL, _COUNTS)))

# By `Count`: about how many well-chosen cards it takes to raise that count by one.
_EFFORT = np.array([0, 1, 1, 3, 8, 2, 2, 1, 1, 3, 1.5])


@inlined
def _want(wants: Record, count: Record, worth: float) -> None:
    wants.counts[count.kind] += worth
    if count.kind == Count.CARDS:
        for kind in members_of(count.cards):
            wants.cards[kind] += worth


@compiled
def _want_goal(state: State, bot: Bot, needs: Record, prize: float, wants: Record) -> None:
    """Add a goal to `wants`: a step is worth `prize` times the rise in the goal's chance."""
    seat, steps = state.seat + 0, 0.0
    for index in range(needs.size):
        need = needs.counts[index]
        steps += max(0, need.least - count_of(state, seat, need)) * _EFFORT[need.kind]
    for index in range(needs.size):
        need = needs.counts[index]
        if count_of(state, seat, need) < need.least:
            rise = _chance(bot, steps - _EFFORT[need.kind]) - _chance(bot, steps)
            _want(wants, need, prize * rise)


@inlined
def _chance(bot: Bot, steps: float) -> float:
    return 1 / (1 + bot.weights.goal_doubt * steps * (1 + steps))


@inlined
def _expected_count(state: State, bot: Bot, clock: int, row: int, ability: Record) -> float:
    prices = bot.abilities[row].at[clock]
    return prices.kept * count_of(state, state.seat + 0, ability.per) + prices.to_come


@compiled
def worth_of(state: State, rules: Rules, bot: Bot, clock: int, span: Record) -> float:
    """What a component's abilities would bring in the rest of the game."""
    worth = 0.0
    for row in range(span.first + 0, span.end + 0):
        ability, chance = rules.abilities[row], 1.0
        if state.seats[state.seat].limits_used & ability.limit:
            continue
        if not meets(state, state.seat + 0, ability.needs):
            chance = 0.0 if ability.when == When.GAINED else bot.weights.need_chance
        count = _expected_count(state, bot, clock, row, ability)
        worth += bot.abilities[row].at[clock].in_all * count * chance
    return worth


@inlined
def _want_firing(state: State, ability: Record, once: float, wants: Record) -> None:
    """Add the worth of one firing to the wants for whatever triggers the ability."""
    worth = once * amount_now(state, state.seat + 0, ability) / ability.amount
    worth = max(worth, 0.0) if ability.optional else worth
    if ability.when == When.TAKE:
        for kind in members_of(ability.cards):
            wants.cards[kind] += worth
    elif ability.when == When.BUILD:
        wants.counts[Count.STAGES.value] += worth
    elif ability.when == When.TOKEN:
        wants.counts[Count.TOKENS.value] += worth
    elif ability.when == When.BATTLE_WON or ability.when == When.BATTLE_LOST:
        wants.counts[Count.MILITARY.value] += worth if ability.when == When.BATTLE_WON else -worth


@inlined
def _want_for_ability(
    state: State, rules: Rules, bot: Bot, clock: int, row: int, copies: int, wants: Record
) -> None:
    ability, prices = rules.abilities[row], bot.abilities[row].at[clock]
    spent = state.seats[state.seat].limits_used & ability.limit & ~rules.turn_limits
    if spent or ability.amount == 0 or ability.when <= When.GAINED:
        return
    _want_firing(state, ability, prices.once * copies, wants)
    worth = prices.in_all * copies
    if ability.needs.size and not meets(state, state.seat + 0, ability.needs):
        prize = worth * _expected_count(state, bot, clock, row, ability)
        _want_goal(state, bot, ability.needs, prize, wants)
    elif ability.per.kind == Count.CARDS:
        for kind in members_of(ability.per.cards):
            wants.cards[kind] += worth * bot.lasting[clock, kind]
    else:
        kept = prices.kept if ability.per.kind == Count.CAT else 1.0
        wants.counts[ability.per.kind] += worth * kept


@inlined
def _want_ability_cards(state: State, rules: Rules, bot: Bot, clock: int, wants: Record) -> None:
    for kind in members_of(rules.ability_cards):
        held = min(state.seats[state.seat].held[kind] + 0, MAX_TOKENS - 2)
        sets = rules.set_vp[kind]
        step, next_step = sets[held + 1] - sets[held], sets[held + 2] - sets[held + 1]
        for_set = step + bot.weights.need_chance * max(0, next_step - step)
        wants.cards[kind] += for_set * bot.lasting[clock, kind]
        wants.cards[kind] += worth_of(state, rules, bot, clock, rules.card_abilities[kind])


@compiled
def find_wants(state: State, rules: Rules, bot: Bot, clock: int, wants: Record) -> None:
    player, owned = state.seats[state.seat], new_owned()
    for kind in range(CARD_KINDS):
        wants.cards[kind] = 0
    for kind in range(_COUNTS):
        wants.counts[kind] = 0
    find_owned(state, rules, state.seat + 0, np.int64(ANY_MOMENT), owned)
    for index in range(owned.size):
        entry = owned.list[index]
        for row in range(entry.first, entry.end):
            _want_for_ability(state, rules, bot, clock, row, entry.copies, wants)
    _want_ability_cards(state, rules, bot, clock, wants)
    for number in members_of(state.medals_left & player.medals_in_reach):
        medal = rules.medals[number]
        prize = medal.vp + worth_of(state, rules, bot, clock, medal.abilities)
        prize = (prize + wants.counts[Count.MEDALS.value]) * bot.weights.medal
        _want_goal(state, bot, medal.needs, prize, wants)


@compiled
def vp_for_finishing(state: State, rules: Rules) -> int:
    """What the seat's abilities would score for its last stage."""
    owned, vp = new_owned(), 0
    find_owned(state, rules, state.seat + 0, np.int64(ANY_MOMENT), owned)
    for index in range(owned.size):
        entry = owned.list[index]
        for row in range(entry.first, entry.end):
            ability, per = rules.abilities[row], rules.abilities[row].per.kind
            if ability.do != Do.VP:
                continue
            if ability.when == When.BUILD:
                vp += amount_now(state, state.seat + 0, ability) * entry.copies
            elif ability.when == When.ALWAYS and (per == Count.STAGES or per == Count.FINISHED):
                vp += ability.amount * entry.copies
    return vp
