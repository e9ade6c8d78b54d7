"""The senate track, elections, and the bonus tiles that they award."""

from evenhand.sim.core.records import Rules, State
from evenhand.sim.games.trajan.rules.constants import MAX_PLAYERS, MAX_SENATE, OPEN_BONUS_TILES
from evenhand.sim.games.trajan.rules.draw_piles import draw
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.bits import has, lowest, members_of

# More than any disc's height within a quarter.
_HEIGHTS = MAX_PLAYERS * (MAX_SENATE + 1)
_POSITIONS = _HEIGHTS * (MAX_SENATE + 1)


@inlined
def can_advance(rules: Rules, player: Record) -> bool:
    return player.senate < rules.senate_top


@inlined
def _put_on_top(state: State, player: Record) -> None:
    player.height = state.arrivals
    state.arrivals += 1


@inlined
def advance(state: State, rules: Rules, player: Record) -> None:
    player.senate += 1
    player.vp_senate += rules.senate_track[player.senate]
    _put_on_top(state, player)


@inlined
def votes(rules: Rules, player: Record) -> int:
    return rules.senate_track[player.senate] + player.tile_votes


@inlined
def position(player: Record) -> int:
    """A disc's rank on the senate track: by its space, and then by its height in the stack."""
    return player.senate * _HEIGHTS + player.height


@inlined
def _standing(rules: Rules, player: Record) -> int:
    return votes(rules, player) * _POSITIONS + position(player)


@inlined
def hold_election(state: State, rules: Rules) -> None:
    """Fill in `state.ranking`, the consul first."""
    for seat in range(rules.players):
        own, rank = _standing(rules, state.seats[seat]), 0
        for rival in range(rules.players):
            rank += _standing(rules, state.seats[rival]) > own
        state.ranking[rank] = seat


@inlined
def return_discs(state: State, rules: Rules) -> None:
    state.arrivals = 0
    for rank in range(rules.players - 1, -1, -1):
        player = state.seats[state.ranking[rank]]
        player.senate = 0
        _put_on_top(state, player)


@compiled
def _bonus_rate(rules: Rules, player: Record, pays_for: int) -> float:
    rate = 0.0
    for number in members_of(player.yellow | player.grey):
        tile = rules.bonus_tiles[number]
        if tile.pays_for == pays_for:
            rate += tile.yellow if has(player.yellow, number) else tile.grey / tile.grey_per
    return rate


@inlined
def gain_bonus_tile(rules: Rules, player: Record, number: int, is_yellow: bool) -> None:
    tile = rules.bonus_tiles[number]
    player.yellow |= int(is_yellow) << number
    player.grey |= int(not is_yellow) << number
    player.bonus_rates[tile.pays_for] = _bonus_rate(rules, player, tile.pays_for)
    for kind in members_of(tile.cards):
        player.card_bonus[kind] += tile.yellow if is_yellow else tile.grey
        player.best_card_bonus = max(player.best_card_bonus, player.card_bonus[kind])


@inlined
def award_bonus_tiles(state: State, rules: Rules, chosen: int) -> None:
    others = state.open_bonus & ~(1 << chosen)
    gain_bonus_tile(rules, state.seats[state.ranking[0]], chosen, True)
    if others:
        gain_bonus_tile(rules, state.seats[state.ranking[1]], lowest(others), False)
    state.open_bonus = 0


@inlined
def open_bonus_tiles(state: State) -> None:
    for _ in range(min(OPEN_BONUS_TILES, state.bonus_bag.size)):
        state.open_bonus |= 1 << draw(state.bonus_bag)
