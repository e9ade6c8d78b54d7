"""Quantities that several features are made from, such as what an action would score at once."""

from typing import NamedTuple

from evenhand.sim.core.records import Rules, State
from evenhand.sim.games.trajan.rules.constants import (
    FIRST_NEED,
    NEEDS,
    SHIPS,
    WILD_COMMODITY,
    WILD_CONSTRUCTION,
    WILD_DEMAND,
    Action,
    Cargo,
    PaysFor,
)
from evenhand.sim.games.trajan.rules.construction import can_build
from evenhand.sim.games.trajan.rules.demands import short_of, unmet_demands
from evenhand.sim.games.trajan.rules.military import best_station_vp, can_station
from evenhand.sim.games.trajan.rules.scoring import counted_by, payout, score, set_gain
from evenhand.sim.games.trajan.rules.senate import can_advance, position, votes
from evenhand.sim.games.trajan.rules.ships import ship_vp
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.bits import has, members_of, size_of


class Hand(NamedTuple):
    most_alike: int
    pairs: int
    kinds: int
    # What the player's bonus tiles would pay if the whole hand were displayed.
    bonus: int


@inlined
def rival_of(rules: Rules, seat: int, number: int) -> int:
    """Rivals are numbered from 0, in the order in which they play after the seat."""
    rival = seat + 1 + number
    return int(rival - rules.players if rival >= rules.players else rival)


@compiled
def lead_of(state: State, rules: Rules, seat: int) -> int:
    best = -(1 << 62)
    for number in range(rules.players - 1):
        best = max(best, score(state, rules, rival_of(rules, seat, number)))
    return score(state, rules, seat) - best


@inlined
def penalty(state: State, rules: Rules, player: Record) -> int:
    """The VP that a player would lose, were the quarter to end now."""
    return rules.demand_penalty[unmet_demands(state, player)]


@inlined
def would_use(state: State, player: Record, tile: int) -> bool:
    """Whether a forum tile would meet a demand that is showing."""
    if tile == WILD_DEMAND:
        return unmet_demands(state, player) > 0
    return (
        FIRST_NEED <= tile < FIRST_NEED + NEEDS and short_of(state, player, tile - FIRST_NEED) > 0
    )


@compiled
def place_with(state: State, rules: Rules, seat: int, more_votes: int) -> int:
    """The seat's place, from 0, in an election held now."""
    player, place = state.seats[seat], 0
    for number in range(rules.players - 1):
        rival = state.seats[rival_of(rules, seat, number)]
        gap = votes(rules, player) + more_votes - votes(rules, rival)
        place += gap < 0 or (gap == 0 and position(player) < position(rival))
    return place


@inlined
def open_bonus_vp(state: State, rules: Rules, player: Record, best: bool) -> int:
    """The better open bonus tile's yellow VP now if `best`, or else the worse one's grey VP."""
    vp = -1
    for number in members_of(state.open_bonus):
        own = bonus_tile_vp(rules, player, number, best)
        vp = own if vp < 0 or (own > vp) == best else vp
    return max(0, vp)


@compiled
def bonus_tile_vp(rules: Rules, player: Record, number: int, is_yellow: bool) -> int:
    tile = rules.bonus_tiles[number]
    itself = is_yellow and tile.pays_for == PaysFor.YELLOW_TILES
    return payout(tile, counted_by(player, tile) + itself, is_yellow)


@compiled
def hand_of(player: Record) -> Hand:
    most, pairs, bonus = 0, 0, 0
    for kind in members_of(player.hand_kinds):
        cards = player.hand[kind] + 0
        most, pairs = max(most, cards), pairs + (cards > 1)
        bonus += cards * player.card_bonus[kind]
    return Hand(most, pairs, size_of(player.hand_kinds), bonus)


@inlined
def loads_for(rules: Rules, player: Record, hand: Hand, ship: int) -> int:
    wilds = player.held[WILD_COMMODITY] + 0
    loads = hand.pairs + min(wilds, hand.kinds - hand.pairs)
    if ship != Cargo.PAIRS:
        loads = wilds + (hand.most_alike if ship == Cargo.IDENTICAL else hand.kinds)
    return int(min(loads, rules.ships[ship].capacity))


@inlined
def shipping_vp(state: State, rules: Rules, player: Record, hand: Hand, ship: int) -> int:
    return ship_vp(state, rules, ship, loads_for(rules, player, hand, ship))


@inlined
def province_vp(state: State, player: Record, province: int) -> int:
    return 0 if has(player.provinces, province) else state.station_vp[province] + 0


@compiled
def best_province_vp(state: State, player: Record, provinces: int) -> int:
    return best_station_vp(state, provinces & ~player.provinces)


@inlined
def building_vp(state: State, rules: Rules, player: Record, space: int) -> int:
    """A tile's VP, with what it adds to a set. The space must have its tile."""
    tile = rules.buildings[state.grid[space]]
    held = player.built[tile.type] + 0
    held += player.held[WILD_CONSTRUCTION] * (held > 0)
    return tile.vp + set_gain(rules, held)


@compiled
def best_building_vp(state: State, rules: Rules, player: Record, spaces: int) -> int:
    best = 0
    for space in members_of(spaces & state.tiled_spaces):
        best = max(best, building_vp(state, rules, player, space))
    return best


@compiled
def gain_of(state: State, rules: Rules, player: Record, action: int) -> int:
    """The most VP that the action scores or saves at once."""
    vp = 0
    if action == Action.SEAPORT:
        hand = hand_of(player)
        for ship in range(SHIPS):
            vp = max(vp, shipping_vp(state, rules, player, hand, ship))
    elif action == Action.FORUM:
        unmet, useful = unmet_demands(state, player), state.forum[WILD_DEMAND] > 0
        for need in range(NEEDS):
            useful |= state.forum[FIRST_NEED + need] > 0 and short_of(state, player, need) > 0
        vp = rules.demand_penalty[unmet] - rules.demand_penalty[max(0, unmet - useful)]
    elif action == Action.MILITARY and can_station(player):
        vp = state.station_vp[player.leader] + 0
    elif action == Action.SENATE and can_advance(rules, player):
        vp = rules.senate_track[player.senate + 1]
    elif action == Action.CONSTRUCTION and can_build(player):
        vp = best_building_vp(state, rules, player, player.reach)
    return vp
