"""What each move does at once, as far as the mover can know."""

from enum import IntEnum

from evenhand.sim.core.network.features import note, weigh
from evenhand.sim.core.records import Features, Rules, State
from evenhand.sim.games.trajan.bots.sketch import wanted_on
from evenhand.sim.games.trajan.features import measures
from evenhand.sim.games.trajan.features.fields import Act
from evenhand.sim.games.trajan.features.sowing import observe_drop, observe_emptying
from evenhand.sim.games.trajan.rules.agenda import repeats_of
from evenhand.sim.games.trajan.rules.constants import (
    ACTIONS,
    FIRST_NEED,
    NEEDS,
    NO_PIECE,
    ONE_VOTE,
    PILES,
    TRAYS,
    Action,
    Effect,
)
from evenhand.sim.games.trajan.rules.construction import reach_after
from evenhand.sim.games.trajan.rules.demands import short_of
from evenhand.sim.games.trajan.rules.forum import votes_on
from evenhand.sim.games.trajan.rules.markers import (
    any_shared,
    count_of,
    holds,
    lacking,
    target_tray,
    total,
)
from evenhand.sim.games.trajan.rules.moves import Verb, detail_of, target_of, verb_of
from evenhand.sim.games.trajan.rules.scoring import bonus_for_one
from evenhand.sim.games.trajan.rules.seaport import top_card
from evenhand.sim.games.trajan.rules.setup import tray_to_fill
from evenhand.sim.games.trajan.rules.ships import ship_vp
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.bits import has, lowest, size_of


class Use(IntEnum):
    """What a move does with a card."""

    TAKE = 0
    DISCARD = 1
    LAY_DOWN = 2
    LOAD = 3


@compiled
def _note_card(me: Record, kind: int, use: int, seen: Features) -> None:
    note(seen, Act.card, use, me.hand[kind], me.display[kind] > 0)
    weigh(seen, Act.card_bonus, me.card_bonus[kind], use)


@inlined
def _note_seaport(state: State, rules: Rules, me: Record, move: int, seen: Features) -> None:
    verb, target = verb_of(move), target_of(move)
    if verb == Verb.DISCARD:
        _note_card(me, target, Use.DISCARD.value + 0, seen)
    elif verb == Verb.TAKE or verb == Verb.TAKE_FROM:
        for pile in range(PILES):
            if state.piles[pile].size and (verb == Verb.TAKE or pile == target):
                _note_card(me, top_card(state.piles[pile]), Use.TAKE.value + 0, seen)
    elif verb == Verb.LAY_DOWN:
        _note_card(me, target, Use.LAY_DOWN.value + 0, seen)
    elif verb == Verb.SHIP:
        weigh(seen, Act.vp, measures.gain_of(state, rules, me, Action.SEAPORT.value + 0))
    elif verb == Verb.BOARD:
        loads = measures.loads_for(rules, me, measures.hand_of(me), target)
        note(seen, Act.ship, target, loads, has(state.grey_ships, target))
        weigh(seen, Act.vp, ship_vp(state, rules, target, loads))
    elif verb == Verb.LOAD:
        ship, loads = state.ship + 0, state.loads
        note(seen, Act.load, ship, detail_of(move), loads)
        gain = ship_vp(state, rules, ship, loads + 1) - ship_vp(state, rules, ship, loads)
        weigh(seen, Act.vp, gain)
        if detail_of(move) == 0:
            _note_card(me, target, Use.LOAD.value + 0, seen)


@inlined
def _note_votes(state: State, rules: Rules, more: int, seen: Features) -> None:
    before = measures.place_with(state, rules, state.seat + 0, 0)
    after = measures.place_with(state, rules, state.seat + 0, more)
    weigh(seen, Act.votes, more)
    note(seen, Act.place_gained, before, after)


@compiled
def _note_forum_tile(state: State, rules: Rules, me: Record, tile: int, seen: Features) -> None:
    note(seen, Act.forum_tile, tile)
    if tile < ACTIONS:
        scores = measures.gain_of(state, rules, me, tile) > 0
        note(seen, Act.extra_tile, me.held[tile], has(me.plus_two, tile), scores)
    elif tile < FIRST_NEED + NEEDS:
        need, wanting = tile - FIRST_NEED, 0
        short = short_of(state, me, need)
        for number in range(rules.players - 1):
            rival = state.seats[measures.rival_of(rules, state.seat + 0, number)]
            wanting += short_of(state, rival, need) > 0
        note(seen, Act.need, short + 2, me.kept[need] + me.held[tile], state.demands[need] > 0)
        note(seen, Act.need_left, state.forum[tile] - 1, wanting)
        weigh(seen, Act.need_bonus, bonus_for_one(rules, me, need), short == 0)
    elif tile >= ONE_VOTE:
        _note_votes(state, rules, votes_on(tile), seen)


@inlined
def _note_march(state: State, rules: Rules, me: Record, province: int, seen: Features) -> None:
    leaders = armed = False
    for number in range(rules.players - 1):
        rival = state.seats[measures.rival_of(rules, state.seat + 0, number)]
        leaders |= rival.leader == province
        armed |= rival.leader == province and rival.legionnaires > 0
    weigh(seen, Act.province_vp, measures.province_vp(state, me, province), me.legionnaires)
    weigh(seen, Act.beyond_vp, measures.best_province_vp(state, me, rules.borders[province]))
    note(seen, Act.leaders_there, leaders, armed)
    if state.province_tiles[province] != NO_PIECE:
        _note_forum_tile(state, rules, me, state.province_tiles[province] + 0, seen)


@inlined
def _note_building(state: State, rules: Rules, me: Record, space: int, seen: Features) -> None:
    beyond = reach_after(rules, me, space)
    weigh(seen, Act.building_beyond, measures.best_building_vp(state, rules, me, beyond))
    note(seen, Act.buildings_beside, size_of(beyond & state.tiled_spaces))
    if has(state.tiled_spaces, space):
        kind = rules.buildings[state.grid[space]].type
        weigh(seen, Act.vp, measures.building_vp(state, rules, me, space))
        note(seen, Act.building, rules.free_action[kind], me.built[kind])
        if me.built[kind] == 0:
            weigh(
                seen, Act.free_gain, measures.gain_of(state, rules, me, rules.free_action[kind] + 0)
            )


@inlined
def _note_tile(rules: Rules, me: Record, tile: Record, slot: int, seen: Features) -> None:
    """List the features of putting a Trajan tile on that slot."""
    lacks = lacking(me.trays[slot], tile.markers)
    owned = me.kept[tile.effect] + 0 if tile.effect < NEEDS else 0
    owned += size_of(me.plus_two) * (tile.effect == Effect.PLUS_TWO)
    passing, landing, shared = 0, False, 0
    for distance in range(1, TRAYS):
        tray = target_tray(slot, TRAYS - distance)
        markers, wanted = me.trays[tray], wanted_on(rules, me, tray)
        passing += total(markers) >= distance and any_shared(markers, lacks) != 0
        landing |= total(markers) == distance and holds(markers, lacks)
        shared += any_shared(wanted, tile.markers) != 0
        owned += wanted != 0 and rules.tiles[me.slots[tray]].effect == tile.effect
    note(seen, Act.tile_effect, tile.effect, tile.amount)
    note(seen, Act.tile_owned, tile.effect, owned)
    weigh(seen, Act.tile_vp, tile.vp, total(lacks))
    note(seen, Act.tile_fit, total(lacks), passing, landing)
    note(seen, Act.tile_shares, shared)


@inlined
def _note_bonus_tile(state: State, rules: Rules, me: Record, number: int, seen: Features) -> None:
    tile, others = rules.bonus_tiles[number], state.open_bonus & ~(1 << number)
    note(seen, Act.bonus_tile, tile.pays_for, 0)
    weigh(seen, Act.bonus_vp, measures.bonus_tile_vp(rules, me, number, True), 0)
    if others:
        vice_consul = state.seats[state.ranking[1]]
        note(seen, Act.bonus_tile, rules.bonus_tiles[lowest(others)].pays_for, 1)
        weigh(
            seen, Act.bonus_vp, measures.bonus_tile_vp(rules, vice_consul, lowest(others), False), 1
        )


@inlined
def _note_first_marker(state: State, rules: Rules, me: Record, colour: int, seen: Features) -> None:
    tray = tray_to_fill(state, rules)
    before = me.trays[target_tray(tray, TRAYS - 1)]
    further = me.trays[target_tray(tray, TRAYS - 2)]
    alike = count_of(me.trays[tray], colour)
    note(seen, Act.first_marker, alike, count_of(before, colour), count_of(further, colour))


@compiled
def observe_move(state: State, rules: Rules, move: int, seen: Features) -> None:
    me, verb, target = state.seats[state.seat], verb_of(move), target_of(move)
    if verb == Verb.EMPTY_TRAY:
        return observe_emptying(state, rules, target, seen)
    if verb == Verb.DROP:
        return observe_drop(state, rules, target, seen)
    note(seen, Act.verb, verb)
    if verb == Verb.USE_EFFECT and rules.tiles[state.completed].effect == Effect.PLUS_TWO:
        note(seen, Act.marker, target, me.held[target])
    elif verb == Verb.SPEND:
        action = state.action + 0
        note(seen, Act.spend, action, target != action, has(me.plus_two, action))
        gain = measures.gain_of(state, rules, me, action) * repeats_of(me, rules, action)
        weigh(seen, Act.spend_gain, gain)
    elif verb == Verb.FORUM_TILE:
        _note_forum_tile(state, rules, me, target, seen)
    elif verb == Verb.MARCH_TO:
        _note_march(state, rules, me, target, seen)
    elif verb == Verb.STATION or verb == Verb.ADVANCE or verb == Verb.BUILD:
        weigh(seen, Act.vp, measures.gain_of(state, rules, me, state.action + 0))
    elif verb == Verb.BUILD_ON:
        _note_building(state, rules, me, target, seen)
    elif verb == Verb.TRAJAN_TILE or verb == Verb.FIRST_TILE:
        slot = me.arch + 0 if verb == Verb.TRAJAN_TILE else state.setup_step
        _note_tile(rules, me, rules.tiles[state.tops[target]], slot, seen)
    elif verb == Verb.BONUS_TILE:
        _note_bonus_tile(state, rules, me, target, seen)
    elif verb == Verb.FIRST_MARKER:
        _note_first_marker(state, rules, me, target, seen)
    else:
        _note_seaport(state, rules, me, move, seen)
    return None
