"""The people's demands, and the tiles that meet them."""

from evenhand.sim.core.records import Rules, State
from evenhand.sim.games.trajan.rules.constants import FIRST_NEED, NEEDS, WILD_DEMAND
from evenhand.sim.jit import Record, inlined


@inlined
def open_demands(state: State, player: Record, need: int) -> int:
    """The demands that a player's kept Trajan tiles do not cover."""
    return max(0, state.demands[need] - player.kept[need])


@inlined
def short_of(state: State, player: Record, need: int) -> int:
    """How many forum tiles the player lacks for one need; negative if it has some to spare."""
    return open_demands(state, player, need) - player.held[FIRST_NEED + need]


@inlined
def unmet_demands(state: State, player: Record) -> int:
    unmet = -player.held[WILD_DEMAND]
    for need in range(NEEDS):
        unmet += max(0, short_of(state, player, need))
    return max(0, unmet)


@inlined
def meet_demands(state: State, rules: Rules, player: Record) -> None:
    unmet = 0
    for need in range(NEEDS):
        demands = open_demands(state, player, need)
        tiles = min(demands, player.held[FIRST_NEED + need])
        player.held[FIRST_NEED + need] -= tiles
        unmet += demands - tiles
    wilds = min(unmet, player.held[WILD_DEMAND])
    player.held[WILD_DEMAND] -= wilds
    player.demands_unmet += unmet - wilds
    player.vp_demands -= rules.demand_penalty[unmet - wilds]
