"""What each action can gain now."""

from evenhand.sim.core.records import Bot, Rules, State
from evenhand.sim.games.trajan.bots.card_prices import IMPOSSIBLE, seaport_worth
from evenhand.sim.games.trajan.bots.piece_prices import (
    fading,
    forum_tile_worth,
    legionnaire_worth,
    trajan_tile_worth,
    worker_worth,
)
from evenhand.sim.games.trajan.bots.restrictions import shuns_action, shuns_trajan_tile
from evenhand.sim.games.trajan.bots.vote_prices import votes_worth
from evenhand.sim.games.trajan.rules.constants import (
    ACTIONS,
    CAMP,
    NEEDS,
    NO_PIECE,
    TRAYS,
    WILD_CONSTRUCTION,
    Action,
    PaysFor,
)
from evenhand.sim.games.trajan.rules.construction import can_build, reach_after
from evenhand.sim.games.trajan.rules.markers import lacking, one_of_each, total
from evenhand.sim.games.trajan.rules.military import best_station_vp, can_station, station_vp
from evenhand.sim.games.trajan.rules.scoring import set_gain, tiles_on_slots
from evenhand.sim.games.trajan.rules.senate import can_advance
from evenhand.sim.games.trajan.rules.tiles import stacks_on_offer
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.bits import has, members_of, one_if


@inlined
def _forum_worth(outlook: Record, state: State, bot: Bot) -> float:
    best = 0.0
    for tile in members_of(state.forum_kinds):
        best = max(best, forum_tile_worth(outlook, bot, tile))
    return best


@inlined
def advance_worth(outlook: Record, rules: Rules, bot: Bot, me: Record) -> float:
    if not can_advance(rules, me):
        return IMPOSSIBLE
    number = rules.senate_track[me.senate + 1]
    more_votes = number - rules.senate_track[me.senate]
    return number + votes_worth(outlook, bot, more_votes) + bot.climb * outlook.in_quarter


@inlined
def _province_vp(outlook: Record, state: State, rules: Rules, province: int) -> float:
    """The VP for stationing a legionnaire in a province, or 0 if the seat cannot."""
    vp = station_vp(state, rules, province) + outlook.bonus[PaysFor.LEGIONNAIRES.value]
    return vp * one_if(not has(state.seats[state.seat].provinces | 1 << CAMP, province))


@compiled
def _leader_worth(outlook: Record, state: State, rules: Rules, bot: Bot, place: int) -> float:
    """The worth of having the leader at `place`, for stationing there and one march further."""
    free = rules.borders[place] & ~state.seats[state.seat].provinces
    next_vp = best_station_vp(state, rules, free) + outlook.bonus[PaysFor.LEGIONNAIRES.value]
    further = max(0.0, next_vp) * one_if(free != 0)
    manned = 1.0 if state.seats[state.seat].legionnaires else bot.station_unmanned
    here = bot.station_next * manned * _province_vp(outlook, state, rules, place)
    return (here + bot.march_next * further) * outlook.soon


@inlined
def arrival_worth(outlook: Record, state: State, rules: Rules, bot: Bot, place: int) -> float:
    tile = forum_tile_worth(outlook, bot, state.province_tiles[place] + 0)
    return tile + _leader_worth(outlook, state, rules, bot, place)


@compiled
def march_worth(outlook: Record, state: State, rules: Rules, bot: Bot) -> float:
    here = state.seats[state.seat].leader + 0
    best = IMPOSSIBLE
    for province in members_of(rules.borders[here]):
        best = max(best, arrival_worth(outlook, state, rules, bot, province))
    liking = bot.march * outlook.soon + bot.march_early * outlook.early
    return best + liking - _leader_worth(outlook, state, rules, bot, here)


@inlined
def station_worth(outlook: Record, state: State, rules: Rules, bot: Bot) -> float:
    me = state.seats[state.seat]
    if not can_station(me):
        return IMPOSSIBLE
    liking = (bot.station + bot.favour_military) * outlook.soon
    vp = _province_vp(outlook, state, rules, me.leader + 0) + liking
    return vp - legionnaire_worth(outlook, rules, bot, me.legionnaires - 1)


@inlined
def enlist_worth(outlook: Record, state: State, rules: Rules, bot: Bot) -> float:
    me = state.seats[state.seat]
    if not me.supply:
        return IMPOSSIBLE
    waiting = _province_vp(outlook, state, rules, me.leader + 0) * one_if(me.legionnaires == 0)
    use = bot.enlist_to_station * waiting * outlook.soon
    return use + legionnaire_worth(outlook, rules, bot, me.legionnaires)


@compiled
def stack_worth(
    outlook: Record, state: State, rules: Rules, bot: Bot, stack: int, slot: int
) -> float:
    """The worth of putting a stack's top tile on that slot."""
    me, tile = state.seats[state.seat], rules.tiles[state.tops[stack]]
    if shuns_trajan_tile(bot, tile):
        return IMPOSSIBLE
    in_tray = total(tile.markers - lacking(me.trays[slot], tile.markers))
    share = bot.tile_share + bot.tile_share_early * outlook.early + bot.tile_fits * in_tray
    is_double = one_of_each(tile.markers) != tile.markers
    share -= bot.tile_crowding * tiles_on_slots(me) + bot.tile_double * one_if(is_double)
    if tile.effect < NEEDS:
        share *= fading(bot.kept_after, _alike_on_slots(rules, me, tile))
    worth = trajan_tile_worth(outlook, state, rules, bot, tile) - rules.trajan_tile_vp
    return rules.trajan_tile_vp + share * outlook.soon * worth


@inlined
def _alike_on_slots(rules: Rules, me: Record, tile: Record) -> int:
    alike = 0
    for slot in range(TRAYS):
        alike += me.slots[slot] != NO_PIECE and rules.tiles[me.slots[slot]].effect == tile.effect
    return alike


@inlined
def _trajan_worth(outlook: Record, state: State, rules: Rules, bot: Bot) -> float:
    me = state.seats[state.seat]
    best = 0.0
    for stack in members_of(stacks_on_offer(state, me)):
        best = max(best, stack_worth(outlook, state, rules, bot, stack, me.arch + 0))
    return best


@inlined
def _building_worth(outlook: Record, state: State, rules: Rules, bot: Bot, at: int) -> float:
    """The worth of the tile on space `at`. `outlook.actions` must already price its free action."""
    me, tile = state.seats[state.seat], rules.buildings[state.grid[at]]
    built, full_set = me.built[tile.type], rules.set_vp[rules.largest_set] * outlook.soon
    counted = built + me.held[WILD_CONSTRUCTION] * (built > 0)
    worth = tile.vp + set_gain(rules, counted)
    if built == 0:
        free = outlook.actions[rules.free_action[tile.type]]
        worth += bot.free_action * free + bot.set_first * full_set
    elif counted + 1 < rules.largest_set:
        worth += bot.set_further * full_set
    return worth


@compiled
def _best_building(outlook: Record, state: State, rules: Rules, bot: Bot, spaces: int) -> float:
    best = 0.0
    for space in members_of(spaces & state.tiled_spaces):
        best = max(best, _building_worth(outlook, state, rules, bot, space))
    return best


@inlined
def space_worth(outlook: Record, state: State, rules: Rules, bot: Bot, space: int) -> float:
    opened = reach_after(rules, state.seats[state.seat], space) & rules.neighbours[space]
    further = bot.build_next * outlook.soon * _best_building(outlook, state, rules, bot, opened)
    return further + _best_building(outlook, state, rules, bot, 1 << space)


@compiled
def construction_ways(outlook: Record, state: State, rules: Rules, bot: Bot) -> tuple[float, float]:
    """The worth of hiring, and of building."""
    me = state.seats[state.seat]
    best = _best_building(outlook, state, rules, bot, me.reach)
    hire = build = IMPOSSIBLE
    if me.supply:
        use = bot.hire_to_build * best * outlook.soon * one_if(me.workers == 0)
        hire = use + worker_worth(outlook, rules, bot, me.workers)
    if can_build(me):
        liking = (bot.build + bot.favour_construction / 2) * outlook.soon
        build = best + liking + outlook.bonus[PaysFor.WORKERS.value]
        build -= worker_worth(outlook, rules, bot, me.workers - 1)
    return hire, build


@compiled
def action_worth(outlook: Record, state: State, rules: Rules, bot: Bot, action: int) -> float:
    """The worth of doing an action now. Construction needs the other actions priced first."""
    if shuns_action(bot, action):
        return 0.0
    if action == Action.SEAPORT:
        worth = seaport_worth(outlook, state, rules, bot)
    elif action == Action.FORUM:
        worth = _forum_worth(outlook, state, bot)
    elif action == Action.MILITARY:
        worth = max(
            enlist_worth(outlook, state, rules, bot),
            march_worth(outlook, state, rules, bot),
            station_worth(outlook, state, rules, bot),
        )
    elif action == Action.SENATE:
        worth = advance_worth(outlook, rules, bot, state.seats[state.seat])
    elif action == Action.TRAJAN:
        worth = _trajan_worth(outlook, state, rules, bot)
    else:
        worth = max(construction_ways(outlook, state, rules, bot))
    liking = bot.liking[action] * outlook.soon + bot.early_liking[action] * outlook.early
    liking += bot.fresh_liking[action] * outlook.in_quarter
    return float(worth + liking) if worth > 0 else 0.0


@compiled
def price_actions(outlook: Record, state: State, rules: Rules, bot: Bot, wanted: int) -> None:
    """Price the set of actions `wanted`. The others get the worth of a usual action."""
    for action in range(ACTIONS):
        outlook.actions[action] = bot.usual_action
    for action in members_of(wanted):
        outlook.actions[action] = action_worth(outlook, state, rules, bot, action)
