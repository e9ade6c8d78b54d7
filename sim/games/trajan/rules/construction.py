"""Workers, and the tiles of the construction site."""

from evenhand.sim.core.engine import add_if
from evenhand.sim.core.records import Moves, Rules, State
from evenhand.sim.games.trajan.rules.agenda import plan_action
from evenhand.sim.games.trajan.rules.moves import Verb
from evenhand.sim.jit import Record, inlined
from evenhand.sim.jit.bits import has


@inlined
def can_build(player: Record) -> bool:
    return player.workers > 0 and player.reach != 0


@inlined
def list_construction(player: Record, moves: Moves) -> None:
    add_if(moves, Verb.HIRE.value, player.supply > 0)
    add_if(moves, Verb.BUILD.value, can_build(player))


@inlined
def hire(player: Record, count: int) -> None:
    tokens = min(count, player.supply)
    player.supply -= tokens
    player.workers += tokens


@inlined
def reach_after(rules: Rules, player: Record, space: int) -> int:
    """The spaces where the next worker may go after building on `space`: beside an own worker."""
    beside = rules.neighbours[space] | (player.reach if player.spaces else 0)
    return beside & ~(player.spaces | 1 << space)


@inlined
def build_on(state: State, rules: Rules, player: Record, space: int) -> None:
    player.workers -= 1
    player.reach = reach_after(rules, player, space)
    player.spaces |= 1 << space
    if has(state.tiled_spaces, space):
        state.tiled_spaces ^= 1 << space
        tile = rules.buildings[state.grid[space]]
        player.vp_construction += tile.vp
        player.built[tile.type] += 1
        if player.built[tile.type] == 1:
            plan_action(state, rules.free_action[tile.type])
