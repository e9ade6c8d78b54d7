"""What abilities and medals count."""

from evenhand.sim.core.records import State
from evenhand.sim.games.architects.rules.constants import Count
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.bits import members_of, size_of


@compiled
def count_of(state: State, seat: int, count: Record) -> int:
    player, kind, found = state.seats[seat], count.kind, 1
    if kind == Count.CARDS:
        found = 0
        for card in members_of(count.cards):
            found += player.held[card]
    elif kind == Count.CAT_ICONS:
        found = player.cats
    elif kind == Count.STAGES:
        found = size_of(player.built)
    elif kind == Count.FINISHED:
        found = int(player.plan.open == 0)
    elif kind == Count.TOKENS:
        found = size_of(player.tokens)
    elif kind == Count.MILITARY:
        found = player.military
    elif kind == Count.SHIELDS:
        found = player.shields
    elif kind == Count.CAT:
        found = int(state.cat == seat)
    elif kind == Count.MEDALS:
        found = size_of(player.medals + 0)
    elif kind == Count.BATTLE_TOKENS:
        found = player.battle_tokens + 0
    return found


@compiled
def meets(state: State, seat: int, needs: Record) -> bool:
    for index in range(needs.size):
        need = needs.counts[index]
        if count_of(state, seat, need) < need.least:
            return False
    return True


@inlined
def amount_now(state: State, seat: int, ability: Record) -> int:
    """An ability's `amount` times its `per`; 0 if its limit is used or a need is not met."""
    if state.seats[seat].limits_used & ability.limit:
        return 0
    if ability.needs.size and not meets(state, seat, ability.needs):
        return 0
    amount = ability.amount + 0
    return amount if ability.per.kind == Count.ONE else amount * count_of(state, seat, ability.per)


@inlined
def capped(number: int, most: int) -> int:
    return max(-most, min(most, number))
