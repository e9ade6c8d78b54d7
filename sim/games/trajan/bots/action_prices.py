"""What each action can gain now."""

import numpy as np

from evenhand.sim.core.records import Bot, Rules, State
from evenhand.sim.games.trajan.bots.card_prices import (
    IMPOSSIBLE,
    best_display,
    best_take,
    draw_worth,
)
from evenhand.sim.games.trajan.bots.piece_prices import (
    forum_tile_worth,
    legionnaire_worth,
    set_worth,
    worker_worth,
)
from evenhand.sim.games.trajan.bots.records import PLACES, Outlook
from evenhand.sim.games.trajan.bots.restrictions import (
    VOTE_TILES,
    shunned_forum_tiles,
    shuns_action,
)
from evenhand.sim.games.trajan.bots.ship_prices import best_shipment
from evenhand.sim.games.trajan.bots.tile_prices import price_effects, price_shares, stack_worth
from evenhand.sim.games.trajan.bots.vote_prices import votes_worth
from evenhand.sim.games.trajan.rules.constants import (
    ACTIONS,
    CAMP,
    WILD_CONSTRUCTION,
    Action,
    PaysFor,
)
from evenhand.sim.games.trajan.rules.construction import can_build, reach_after
from evenhand.sim.games.trajan.rules.forum import votes_on
from evenhand.sim.games.trajan.rules.military import can_station
from evenhand.sim.games.trajan.rules.senate import can_advance
from evenhand.sim.games.trajan.rules.tiles import stacks_on_offer
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.bits import has, members_of, one_if
from evenhand.sim.jit.simd import larger, loader, store, zeros

_load_places, _no_places = loader(PLACES), zeros(np.int16, PLACES)


@inlined
def _seaport_worth(outlook: Outlook, state: State, rules: Rules, bot: Bot) -> float:
    me = state.seats[state.seat]
    cards = max(draw_worth(outlook, state, rules, bot), best_take(outlook, state, bot, me))
    plays = max(best_display(outlook, state, rules, bot), best_shipment(outlook, state, rules, bot))
    return max(cards, plays)


@inlined
def _forum_worth(outlook: Outlook, state: State, bot: Bot) -> float:
    best, tiles = 0.0, state.forum_kinds & ~shunned_forum_tiles(bot)
    for tile in members_of(tiles & ~VOTE_TILES):
        best = max(best, outlook.forum_tiles[tile])
    for tile in members_of(tiles & VOTE_TILES):
        best = max(best, votes_worth(outlook, bot, votes_on(tile)))
    return best


@inlined
def _senate_worth(outlook: Outlook, state: State, rules: Rules, bot: Bot) -> float:
    me = state.seats[state.seat]
    if not can_advance(rules, me):
        return IMPOSSIBLE
    number = rules.senate_track[me.senate + 1]
    more_votes = number - rules.senate_track[me.senate]
    return number + votes_worth(outlook, bot, more_votes) + bot.climb * outlook.in_quarter


@inlined
def _province_vp(state: State, province: int) -> float:
    """The VP for stationing a legionnaire in a province, or 0 if the seat cannot."""
    me = state.seats[state.seat]
    vp = state.station_vp[province] + me.bonus_rates[PaysFor.LEGIONNAIRES.value]
    return vp * one_if(not has(me.provinces | 1 << CAMP, province))


@inlined
def survey_provinces(outlook: Outlook, state: State, rules: Rules, bot: Bot) -> None:
    """Fill in `further_vp` for all places at once, which spares a mispredicted loop for each."""
    me, best = state.seats[state.seat], _no_places()
    for province in range(rules.province_count):
        vp = state.station_vp[province] * (not has(me.provinces, province))
        best = larger(best, _load_places(bot.beside[province]) * vp)
    store(outlook.further_vp, best)


@inlined
def _leader_worth(outlook: Outlook, state: State, rules: Rules, bot: Bot, place: int) -> float:
    """The worth of having the leader at `place`, for stationing there and one march further."""
    me = state.seats[state.seat]
    next_vp = outlook.further_vp[place] + me.bonus_rates[PaysFor.LEGIONNAIRES.value]
    further = max(0.0, next_vp) * one_if(rules.borders[place] & ~me.provinces != 0)
    manned = bot.manned[int(me.legionnaires > 0)]
    here = bot.station_next * manned * _province_vp(state, place)
    return (here + bot.march_next * further) * outlook.soon


@inlined
def arrival_worth(outlook: Outlook, state: State, rules: Rules, bot: Bot, place: int) -> float:
    tile = forum_tile_worth(outlook, bot, state.province_tiles[place] + 0)
    return tile + _leader_worth(outlook, state, rules, bot, place)


@compiled
def march_worth(outlook: Outlook, state: State, rules: Rules, bot: Bot) -> float:
    here = state.seats[state.seat].leader + 0
    best = IMPOSSIBLE
    for province in members_of(rules.borders[here]):
        best = max(best, arrival_worth(outlook, state, rules, bot, province))
    liking = bot.march * outlook.soon + bot.march_early * outlook.early
    return best + liking - _leader_worth(outlook, state, rules, bot, here)


@inlined
def station_worth(outlook: Outlook, state: State, rules: Rules, bot: Bot) -> float:
    """The worth of stationing, which means nothing unless the seat can."""
    me = state.seats[state.seat]
    liking = (bot.station + bot.favour_military) * outlook.soon
    vp = _province_vp(state, me.leader + 0) + liking
    return vp - legionnaire_worth(outlook, rules, bot, max(0, me.legionnaires - 1))


@inlined
def enlist_worth(outlook: Outlook, state: State, rules: Rules, bot: Bot) -> float:
    me = state.seats[state.seat]
    if not me.supply:
        return IMPOSSIBLE
    waiting = _province_vp(state, me.leader + 0) * one_if(me.legionnaires == 0)
    use = bot.enlist_to_station * waiting * outlook.soon
    return use + legionnaire_worth(outlook, rules, bot, me.legionnaires)


@inlined
def _trajan_worth(outlook: Outlook, state: State, rules: Rules, bot: Bot) -> float:
    me = state.seats[state.seat]
    best = 0.0
    price_effects(outlook, state, rules, bot)
    price_shares(outlook, bot, me)
    for stack in members_of(stacks_on_offer(state, me)):
        best = max(best, stack_worth(outlook, state, rules, bot, stack, me.arch + 0))
    return best


@inlined
def price_types(outlook: Outlook, rules: Rules, bot: Bot, me: Record) -> None:
    """Price each type of construction tile. `outlook.actions` must price their free actions."""
    full_set = rules.set_vp[rules.largest_set] * outlook.soon
    for kind in range(rules.type_count):
        built = me.built[kind]
        counted = built + me.held[WILD_CONSTRUCTION] * (built > 0)
        free = outlook.actions[rules.free_action[kind]]
        first = bot.free_action * free + bot.set_first * full_set
        can_grow = (built > 0) & (counted + 1 < rules.largest_set)
        further = bot.set_further * full_set * one_if(can_grow)
        outlook.set_gain[kind] = set_worth(bot, counted)
        outlook.type_worth[kind] = first * one_if(built == 0) + further


@inlined
def _best_building(outlook: Outlook, state: State, rules: Rules, spaces: int) -> float:
    best = 0.0
    for space in members_of(spaces & state.tiled_spaces):
        tile = rules.buildings[state.grid[space]]
        best = max(best, tile.vp + outlook.set_gain[tile.type] + outlook.type_worth[tile.type])
    return best


@inlined
def space_worth(outlook: Outlook, state: State, rules: Rules, bot: Bot, space: int) -> float:
    opened = reach_after(rules, state.seats[state.seat], space) & rules.neighbours[space]
    further = bot.build_next * outlook.soon * _best_building(outlook, state, rules, opened)
    return further + _best_building(outlook, state, rules, 1 << space)


@compiled
def hire_and_build(outlook: Outlook, state: State, rules: Rules, bot: Bot) -> tuple[float, float]:
    """The worth of hiring, and of building."""
    me = state.seats[state.seat]
    price_types(outlook, rules, bot, me)
    best = _best_building(outlook, state, rules, me.reach)
    hire = build = IMPOSSIBLE
    if me.supply:
        use = bot.hire_to_build * best * outlook.soon * one_if(me.workers == 0)
        hire = use + worker_worth(outlook, rules, bot, me.workers)
    if can_build(me):
        liking = (bot.build + bot.favour_construction / 2) * outlook.soon
        build = best + liking + me.bonus_rates[PaysFor.WORKERS.value]
        build -= worker_worth(outlook, rules, bot, me.workers - 1)
    return hire, build


@inlined
def _military_worth(outlook: Outlook, state: State, rules: Rules, bot: Bot) -> float:
    survey_provinces(outlook, state, rules, bot)
    return max(
        enlist_worth(outlook, state, rules, bot),
        march_worth(outlook, state, rules, bot),
        station_worth(outlook, state, rules, bot) * one_if(can_station(state.seats[state.seat])),
    )


@inlined
def _price(outlook: Outlook, bot: Bot, action: Action, gain: float) -> None:
    """Price an action at its best gain and the bot's liking for it, or at 0 if it gains nothing."""
    at = action.value
    liking = bot.liking[at] * outlook.soon + bot.early_liking[at] * outlook.early
    liking += bot.fresh_liking[at] * outlook.in_quarter
    outlook.actions[at] = (gain + liking) * one_if((gain > 0) & (not shuns_action(bot, at)))


@compiled
def price_actions(outlook: Outlook, state: State, rules: Rules, bot: Bot, wanted: int) -> None:
    """Price the set of actions `wanted`. The others get the worth of a usual action."""
    for action in range(ACTIONS):
        outlook.actions[action] = bot.usual_action
    if has(wanted, Action.SEAPORT.value):
        _price(outlook, bot, Action.SEAPORT, _seaport_worth(outlook, state, rules, bot))
    if has(wanted, Action.FORUM.value):
        _price(outlook, bot, Action.FORUM, _forum_worth(outlook, state, bot))
    if has(wanted, Action.MILITARY.value):
        _price(outlook, bot, Action.MILITARY, _military_worth(outlook, state, rules, bot))
    if has(wanted, Action.SENATE.value):
        _price(outlook, bot, Action.SENATE, _senate_worth(outlook, state, rules, bot))
    if has(wanted, Action.TRAJAN.value):
        _price(outlook, bot, Action.TRAJAN, _trajan_worth(outlook, state, rules, bot))
    if has(wanted, Action.CONSTRUCTION.value):  # last, since it reads the others' prices
        _price(outlook, bot, Action.CONSTRUCTION, max(hire_and_build(outlook, state, rules, bot)))
