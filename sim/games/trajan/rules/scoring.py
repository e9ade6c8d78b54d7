"""Final scoring, with unused wilds placed for the best total."""

from evenhand.sim.core.records import Rules, State
from evenhand.sim.games.trajan.rules.constants import (
    FIRST_NEED,
    MAX_SET,
    MAX_TYPES,
    NEEDS,
    NO_PIECE,
    TRAYS,
    WILD_COMMODITY,
    WILD_CONSTRUCTION,
    WILD_DEMAND,
    PaysFor,
)
from evenhand.sim.games.trajan.rules.senate import position
from evenhand.sim.jit import INT, Record, compiled, inlined, local, record
from evenhand.sim.jit.bits import has, members_of, size_of

_totals = local(record(by_wilds=(INT, MAX_TYPES * MAX_SET + 1)))


@inlined
def tiles_on_slots(player: Record) -> int:
    tiles = 0
    for slot in range(TRAYS):
        tiles += player.slots[slot] != NO_PIECE
    return tiles


@inlined
def leftovers_vp(rules: Rules, player: Record) -> int:
    return (
        player.hand_size * rules.card_vp
        + player.workers * rules.worker_vp
        + player.legionnaires * rules.legionnaire_vp
        + tiles_on_slots(player) * rules.trajan_tile_vp
    )


@inlined
def set_vp(rules: Rules, tiles: int) -> int:
    return rules.set_vp[min(tiles, rules.largest_set)]


@inlined
def set_gain(rules: Rules, tiles: int) -> int:
    """The VP that one more tile adds to a set of `tiles`."""
    return set_vp(rules, tiles + 1) - set_vp(rules, tiles)


@inlined
def _plain_sets_vp(rules: Rules, player: Record) -> int:
    vp = 0
    for kind in range(rules.type_count):
        vp += set_vp(rules, player.built[kind])
    return vp


@compiled
def sets_vp(rules: Rules, player: Record) -> int:
    """The VP of the construction sets, with the wilds placed best: a knapsack over tile types."""
    wilds = min(player.held[WILD_CONSTRUCTION], rules.type_count * rules.largest_set)
    if not wilds:
        return _plain_sets_vp(rules, player)
    best = _totals().by_wilds
    for spent in range(wilds + 1):
        best[spent] = 0
    for kind in range(rules.type_count):
        for spent in range(wilds, -1, -1):
            vp = 0
            for here in range(min(spent, rules.largest_set) + 1):
                vp = max(vp, best[spent - here] + set_vp(rules, player.built[kind] + here))
            best[spent] = vp
    return int(best[wilds])


@inlined
def payout(tile: Record, count: int, is_yellow: bool) -> int:
    """What a bonus tile pays for `count` things. The grey side is rounded up."""
    return count * tile.yellow if is_yellow else -(-count * tile.grey // tile.grey_per)


@inlined
def counted_by(player: Record, tile: Record) -> int:
    """How many of the things that a bonus tile pays for the player has."""
    if tile.pays_for < NEEDS:
        return int(player.held[FIRST_NEED + tile.pays_for] > 0)
    if tile.pays_for == PaysFor.CARDS:
        cards = 0
        for kind in members_of(tile.cards):
            cards += player.display[kind]
        return cards
    if tile.pays_for == PaysFor.WORKERS:
        return size_of(player.spaces)
    return size_of(player.provinces if tile.pays_for == PaysFor.LEGIONNAIRES else player.yellow)


@compiled
def bonus_for_one(rules: Rules, player: Record, pays_for: int) -> int:
    """What the player's bonus tiles would pay for a single thing of the kind `pays_for`."""
    vp = 0
    for number in members_of(player.yellow | player.grey):
        tile = rules.bonus_tiles[number]
        if tile.pays_for == pays_for:
            vp += payout(tile, 1, has(player.yellow, number))
    return vp


@inlined
def _wild_demands_vp(rules: Rules, player: Record) -> int:
    """The bonus VP of wild demands, each standing for the best need that is not held yet."""
    vp = placed = 0
    for _ in range(min(NEEDS, player.held[WILD_DEMAND])):
        best = best_need = 0
        for need in range(NEEDS):
            if not player.held[FIRST_NEED + need] and not has(placed, need):
                gain = bonus_for_one(rules, player, need)
                best, best_need = (gain, need) if gain > best else (best, best_need)
        vp += best
        placed |= 1 << best_need
    return vp


@compiled
def bonus_vp(rules: Rules, player: Record) -> int:
    vp = _wild_demands_vp(rules, player) if rules.wild_demand_bonus else 0
    vp += player.held[WILD_COMMODITY] * player.best_card_bonus
    for number in members_of(player.yellow | player.grey):
        tile = rules.bonus_tiles[number]
        vp += payout(tile, counted_by(player, tile), has(player.yellow, number))
    return vp


@compiled
def score(state: State, rules: Rules, seat: int) -> int:
    player = state.seats[seat]
    actions = player.vp_ships + player.vp_provinces + player.vp_senate + player.vp_construction
    in_play = actions + player.vp_trajan_tiles + player.vp_demands + player.vp_seat
    return in_play + sets_vp(rules, player) + bonus_vp(rules, player) + leftovers_vp(rules, player)


@inlined
def tie_break(state: State, rules: Rules, seat: int) -> int:
    return position(state.seats[seat])
