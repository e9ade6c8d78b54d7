"""The leader, legionnaires and provinces."""

from evenhand.sim.core.engine import add_if
from evenhand.sim.core.records import Moves, Rules, State
from evenhand.sim.games.trajan.rules.constants import CAMP, NO_PIECE
from evenhand.sim.games.trajan.rules.draw_piles import draw
from evenhand.sim.games.trajan.rules.forum import gain_forum_tile
from evenhand.sim.games.trajan.rules.moves import Verb
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.bits import has, members_of


@inlined
def can_station(player: Record) -> bool:
    is_free = not has(player.provinces | 1 << CAMP, player.leader + 0)
    return is_free & (player.legionnaires > 0)


@inlined
def list_military(rules: Rules, player: Record, moves: Moves) -> None:
    add_if(moves, Verb.ENLIST.value, player.supply > 0)
    add_if(moves, Verb.MARCH.value, rules.borders[player.leader] != 0)
    add_if(moves, Verb.STATION.value, can_station(player))


@inlined
def enlist(player: Record, count: int) -> None:
    tokens = min(count, player.supply)
    player.supply -= tokens
    player.legionnaires += tokens


@inlined
def march_to(state: State, player: Record, province: int) -> None:
    player.leader = province
    if state.province_tiles[province] != NO_PIECE:
        gain_forum_tile(player, state.province_tiles[province] + 0)
        state.province_tiles[province] = NO_PIECE


@inlined
def best_station_vp(state: State, provinces: int) -> int:
    best = 0
    for province in members_of(provinces):
        best = max(best, state.station_vp[province])
    return best


@inlined
def station(state: State, rules: Rules, player: Record) -> None:
    province = player.leader + 0
    player.vp_provinces += state.station_vp[province]
    player.legionnaires -= 1
    player.provinces |= 1 << province
    state.stationed[province] += 1
    state.station_vp[province] = max(0, state.station_vp[province] - rules.rival_penalty)


@compiled
def supply_provinces(state: State, rules: Rules) -> None:
    """Put a forum tile on each province that has no tile, leader or legionnaire."""
    visited = 0
    for seat in range(rules.players):
        visited |= 1 << (state.seats[seat].leader + 0) | state.seats[seat].provinces
    for province in range(rules.province_count):
        is_empty = state.province_tiles[province] == NO_PIECE and not has(visited, province)
        if is_empty and state.forum_bag.size:
            state.province_tiles[province] = draw(state.forum_bag)
