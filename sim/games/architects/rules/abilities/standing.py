"""Standing abilities, which always hold. They are added up again whenever a count may change."""

import numpy as np

from evenhand.sim.core.records import Rules, State
from evenhand.sim.games.architects.rules.abilities.counts import amount_now, capped
from evenhand.sim.games.architects.rules.abilities.owned import find_owned, new_owned
from evenhand.sim.games.architects.rules.constants import (
    FAMILY,
    FIRST_OTHER,
    MAX_COST,
    MAX_STAGES,
    MAX_STANDING,
    MAX_TOKENS,
    UNPAYABLE,
    Do,
    Origin,
    When,
)
from evenhand.sim.games.architects.rules.multisets import with_only
from evenhand.sim.games.architects.rules.payments import note_shortfalls
from evenhand.sim.jit import INT, Record, compiled, inlined, local, record
from evenhand.sim.jit.bits import has, members_of

# More uses of `double_gold` or `any_resources` than one turn could need.
_MOST_USES = MAX_STAGES * MAX_COST
_ORIGINS = len(Origin)

_SUMS = record(of=(INT, len(Do)), vp=(INT, _ORIGINS), produced=(INT, FIRST_OTHER), limits=INT)
_new_sums, _NO_SUMS = local(record(sums=_SUMS)), np.zeros(1, _SUMS)


@inlined
def _add_up(
    state: State, rules: Rules, seat: int, owned: Record, shields: bool, sums: Record
) -> None:
    """Add up the standing abilities that give shields, or else all the other standing abilities."""
    for index in range(owned.size):
        entry = owned.list[index]
        for row in range(entry.first, entry.end):
            ability = rules.abilities[row]
            if ability.when != When.ALWAYS or (ability.do == Do.SHIELDS) != shields:
                continue
            # Copies of a card share a limit.
            amount = amount_now(state, seat, ability) * (1 if ability.limit else entry.copies)
            sums.of[ability.do] += amount
            if ability.do == Do.VP:
                sums.vp[ability.origin] += amount
            elif ability.do == Do.PRODUCE:
                sums.produced[ability.card] += amount
            elif amount:
                sums.limits |= ability.limit


@inlined
def _set_shields(player: Record, standing_shields: int) -> None:
    total = player.shields - player.shield_debt - player.standing.shields + standing_shields
    player.standing.shields = standing_shields
    player.shields, player.shield_debt = max(0, total), max(0, -total)


@inlined
def _set_vp(player: Record, rules: Rules, sums: Record) -> None:
    for kind in members_of(rules.ability_cards):
        sums.vp[Origin.CARD.value] += rules.set_vp[kind, min(player.held[kind], MAX_TOKENS)]
    for origin in range(_ORIGINS):
        vp = capped(sums.vp[origin], MAX_STANDING)
        player.vp += vp - player.standing.vp[origin]
        player.standing.vp[origin] = vp


@inlined
def _set_discount(player: Record, rules: Rules, discount: int) -> None:
    wonder, plan = rules.wonders[player.wonder], player.plan
    player.standing.discount = discount
    player.plan = wonder.plans[player.built]
    if plan.different_cost < UNPAYABLE:
        plan.different_cost = max(1, plan.different_cost - discount)
    if plan.identical_cost < UNPAYABLE:
        plan.identical_cost = max(1, plan.identical_cost - discount)
    for number in range(MAX_STAGES):
        if not has(player.built, number):
            plan.cost_left -= max(0, min(discount, wonder.stages[number].cost - 1))


@inlined
def _set_help_with_payments(player: Record, rules: Rules, sums: Record) -> None:
    """Update a seat's discount, doubled gold, ignored patterns and produced resources."""
    standing = player.standing
    double_gold = min(sums.of[Do.DOUBLE_GOLD.value], _MOST_USES)
    any_resources = min(sums.of[Do.ANY_RESOURCES.value], _MOST_USES)
    player.double_gold += double_gold - standing.double_gold
    player.any_resources += any_resources - standing.any_resources
    standing.double_gold, standing.any_resources = double_gold, any_resources
    standing.discount_limits = sums.limits
    if sums.of[Do.DISCOUNT.value] or standing.discount:
        _set_discount(player, rules, min(sums.of[Do.DISCOUNT.value], MAX_COST))
    for kind in range(FIRST_OTHER):
        if sums.produced[kind] or standing.produced[kind]:
            produced = standing.produced[kind] = min(sums.produced[kind], MAX_COST)
            if kind < FAMILY:
                player.resources = with_only(player.resources, kind, player.held[kind] + produced)
    note_shortfalls(player)


@compiled
def _refresh_seat(state: State, rules: Rules, seat: int) -> None:
    player, owned, scratch = state.seats[seat], new_owned(), _new_sums()
    find_owned(state, rules, seat, 1 << When.ALWAYS.value, owned)
    scratch.sums = _NO_SUMS[0]
    sums = scratch.sums
    for step in range(2):  # shields first, since the others may count them
        _add_up(state, rules, seat, owned, step == 0, sums)
        _set_shields(player, capped(sums.of[Do.SHIELDS.value], MAX_STANDING))
    _set_vp(player, rules, sums)
    _set_help_with_payments(player, rules, sums)
    player.standing.sees_centre = sums.of[Do.SEE_CENTRE.value] > 0
    player.standing.keeps_horned = sums.of[Do.KEEP_HORNED.value] > 0


@compiled
def refresh(state: State, rules: Rules) -> None:
    for seat in range(rules.players):
        if has(state.seats[seat].triggers + 0, When.ALWAYS.value):
            _refresh_seat(state, rules, seat)
