"""What a shipment can gain, if the best cards are loaded first and the ship sails when best."""

import math

from evenhand.sim.core.records import Bot, Rules, State
from evenhand.sim.games.trajan.bots.card_prices import IMPOSSIBLE, breaks_up, played
from evenhand.sim.games.trajan.bots.records import Outlook
from evenhand.sim.games.trajan.rules.constants import MAX_LOADS, WILD_COMMODITY, Cargo
from evenhand.sim.games.trajan.rules.ships import kinds_that_fit, load_size, ship_vp
from evenhand.sim.jit import INT, REAL, Record, compiled, inlined, local, record
from evenhand.sim.jit.bits import members_of, size_of

_ABOVE_ANY_BONUS = 1 << 16

# A shipment being planned: its loads and their gain, the wilds left, and the best worth so far.
_new_plan = local(record(ship=INT, loads=INT, wilds=INT, gained=REAL, best=REAL))
# The gains of the best loads, in falling order.
_new_ranking = local(record(gains=(REAL, MAX_LOADS)))


@inlined
def _load_gain(outlook: Outlook, bot: Bot, me: Record, ship: int, kind: int, wilds: int) -> float:
    cards = load_size(ship) - wilds
    gain = -wilds * outlook.forum_tiles[WILD_COMMODITY] if wilds else 0.0
    if cards:
        gain += cards * played(outlook, bot, me, kind)
        share = 1.0 if ship == Cargo.DIFFERENT else 0.5 * cards
        gain -= breaks_up(outlook, bot, me, kind) * share
    return gain


@inlined
def _begin(plan: Record, me: Record, ship: int, loads: int) -> None:
    plan.ship, plan.loads, plan.wilds = ship, loads, me.held[WILD_COMMODITY]
    plan.gained, plan.best = 0.0, IMPOSSIBLE


@inlined
def _room(plan: Record, rules: Rules) -> int:
    return rules.ships[plan.ship].capacity - plan.loads


@inlined
def _load(plan: Record, state: State, rules: Rules, bot: Bot, gain: float) -> None:
    plan.loads += 1
    plan.gained += gain
    vp = ship_vp(state, rules, plan.ship, plan.loads)
    plan.best = max(plan.best, plan.gained + bot.ship_share * vp)


@inlined
def _load_alike(
    plan: Record, state: State, rules: Rules, bot: Bot, gain: float, loads: int
) -> None:
    for _ in range(min(loads, _room(plan, rules))):
        _load(plan, state, rules, bot, gain)


@inlined
def _rank(ranking: Record, gain: float) -> None:
    """Insert a gain in its place, without a branch."""
    for place in range(MAX_LOADS):
        other = ranking.gains[place]
        ranking.gains[place], gain = max(other, gain), min(other, gain)


@inlined
def _forget_from(ranking: Record, first: int) -> None:
    for place in range(first, MAX_LOADS):
        ranking.gains[place] = -math.inf


@inlined
def _singles(me: Record, kinds: int) -> int:
    singles = 0
    for kind in members_of(kinds):
        singles |= int(me.hand[kind] == 1) << kind
    return singles


@inlined
def _load_each(
    plan: Record, outlook: Outlook, state: State, rules: Rules, bot: Bot, kinds: int
) -> None:
    """Make a load of each kind, the best first. A single card needs a wild to make a pair."""
    me, ranking = state.seats[state.seat], _new_ranking()
    singles = _singles(me, kinds) if plan.ship == Cargo.PAIRS else 0
    wilds = min(plan.wilds, size_of(singles))
    _forget_from(ranking, 0)
    if wilds > 0:
        for kind in members_of(singles):
            _rank(ranking, _load_gain(outlook, bot, me, plan.ship, kind, 1))
        _forget_from(ranking, wilds)
        plan.wilds -= wilds
    for kind in members_of(kinds ^ singles):
        _rank(ranking, _load_gain(outlook, bot, me, plan.ship, kind, 0))
    for place in range(min(size_of(kinds ^ singles) + wilds, _room(plan, rules))):
        _load(plan, state, rules, bot, ranking.gains[place])


@inlined
def _load_wilds(plan: Record, outlook: Outlook, state: State, rules: Rules, bot: Bot) -> None:
    size = load_size(plan.ship)
    if plan.wilds >= size:
        gain = _load_gain(outlook, bot, state.seats[state.seat], plan.ship, 0, size)
        _load_alike(plan, state, rules, bot, gain, plan.wilds // size)


@inlined
def _best_kind(outlook: Outlook, bot: Bot, me: Record, kinds: int) -> int:
    """The kind whose card gains most on the ship for identical cards."""
    best, best_gain = 0, IMPOSSIBLE
    for kind in members_of(kinds):
        gain = _load_gain(outlook, bot, me, Cargo.IDENTICAL.value, kind, 0)
        best, best_gain = kind if gain > best_gain else best, max(gain, best_gain)
    return best


@inlined
def load_worth(
    outlook: Outlook, state: State, rules: Rules, bot: Bot, kind: int, wilds: int
) -> float:
    """The worth of making this load on the ship that is being loaded, and then the best others."""
    me, ship, plan = state.seats[state.seat], state.ship + 0, _new_plan()
    has_card = wilds < load_size(ship)
    _begin(plan, me, ship, state.loads)
    _load(plan, state, rules, bot, _load_gain(outlook, bot, me, ship, kind, wilds))
    plan.wilds -= wilds
    kinds = kinds_that_fit(me, ship, state.loaded_kinds | int(has_card) << kind)
    if ship != Cargo.IDENTICAL:
        _load_each(plan, outlook, state, rules, bot, kinds)
    elif kinds:
        kind = kind if has_card else _best_kind(outlook, bot, me, kinds)
        gain = _load_gain(outlook, bot, me, ship, kind, 0)
        _load_alike(plan, state, rules, bot, gain, me.hand[kind] - has_card)
    _load_wilds(plan, outlook, state, rules, bot)
    return plan.best


@inlined
def _commonest(me: Record) -> int:
    """The commonest kind in hand. A tie goes to the one that bonus tiles pay most for."""
    best, best_rank = 0, 0
    for kind in members_of(me.hand_kinds):
        rank = me.hand[kind] * _ABOVE_ANY_BONUS + me.card_bonus[kind]
        best, best_rank = kind if rank > best_rank else best, max(rank, best_rank)
    return best


@inlined
def ship_worth(outlook: Outlook, state: State, rules: Rules, bot: Bot, ship: int) -> float:
    me, plan = state.seats[state.seat], _new_plan()
    _begin(plan, me, ship, 0)
    if ship == Cargo.IDENTICAL:
        kind = _commonest(me)
        gain = _load_gain(outlook, bot, me, ship, kind, 0)
        _load_alike(plan, state, rules, bot, gain, me.hand[kind])
    else:
        _load_each(plan, outlook, state, rules, bot, me.hand_kinds)
    _load_wilds(plan, outlook, state, rules, bot)
    return plan.best


@compiled
def best_shipment(outlook: Outlook, state: State, rules: Rules, bot: Bot) -> float:
    """The worth of the best shipment. The loop is unrolled, so each ship gets specialised code."""
    best = max(
        ship_worth(outlook, state, rules, bot, Cargo.IDENTICAL.value),
        ship_worth(outlook, state, rules, bot, Cargo.DIFFERENT.value),
        ship_worth(outlook, state, rules, bot, Cargo.PAIRS.value),
    )
    return best + bot.ship * outlook.soon
