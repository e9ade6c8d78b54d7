"""Forum tiles: in the forum, and in a player's hands."""

from evenhand.sim.core.records import Rules, State
from evenhand.sim.games.trajan.rules.constants import FORUM_KINDS, ONE_VOTE
from evenhand.sim.games.trajan.rules.draw_piles import draw
from evenhand.sim.jit import Record, compiled, inlined


@inlined
def votes_on(tile: int) -> int:
    return tile - ONE_VOTE + 1


@inlined
def gain_forum_tile(player: Record, tile: int) -> None:
    if tile >= ONE_VOTE:
        player.tile_votes += votes_on(tile)
    else:
        player.held[tile] += 1


@inlined
def take_forum_tile(state: State, player: Record, tile: int) -> None:
    state.forum[tile] -= 1
    state.forum_kinds ^= int(state.forum[tile] == 0) << tile
    gain_forum_tile(player, tile)


@inlined
def clear_forum(state: State) -> None:
    state.forum_kinds = 0
    for tile in range(FORUM_KINDS):
        state.forum[tile] = 0


@inlined
def _lay_out(state: State, bag: Record, count: int) -> None:
    for _ in range(min(count, bag.size)):
        tile = draw(bag)
        state.forum[tile] += 1
        state.forum_kinds |= 1 << tile


@compiled
def fill_forum(state: State, rules: Rules) -> None:
    _lay_out(state, state.forum_bag, rules.forum_size)
    _lay_out(state, state.extra_bag, rules.forum_extra_actions)
