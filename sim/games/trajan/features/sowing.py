"""What a sowing does, and what it leaves within reach of the next turn."""

from typing import NamedTuple

from evenhand.sim.core.network.features import note, note_if, weigh, weigh_if
from evenhand.sim.core.records import Features, Rules, State
from evenhand.sim.games.trajan.bots.records import SKETCH
from evenhand.sim.games.trajan.bots.sowing_prices import copy_trays, simulate_sowing, wanted_on
from evenhand.sim.games.trajan.features.fields import NO_TILE, Sowing
from evenhand.sim.games.trajan.features.measures import (
    gain_of,
    lead_of,
    penalty,
    place_with,
    rival_of,
)
from evenhand.sim.games.trajan.rules.agenda import can_repeat
from evenhand.sim.games.trajan.rules.constants import NO_PIECE, TRAYS
from evenhand.sim.games.trajan.rules.markers import (
    count_of,
    lacking,
    marker,
    supplies,
    target_tray,
    total,
    tray_after,
)
from evenhand.sim.games.trajan.rules.quarter import quarters_after, steps_in_quarter
from evenhand.sim.jit import Record, compiled, inlined, local
from evenhand.sim.jit.bits import has

new_sketch = local(SKETCH)


class Reach(NamedTuple):
    """What one sowing can reach: the sets of trays where it can end, and can complete a tile."""

    trays: int
    with_tile: int
    best_tile_vp: int
    fewest_steps: int
    most_steps: int


@inlined
def tiled_trays(player: Record) -> int:
    trays = 0
    for tray in range(TRAYS):
        trays |= int(player.slots[tray] != NO_PIECE) << tray
    return trays


@inlined
def lacks_on(sketch: Record, tiled: int, tray: int) -> int:
    """How many markers the tray's tile lacks, or `NO_TILE`."""
    return total(sketch.lacks[tray]) + NO_TILE * (~tiled >> tray & 1)


@inlined
def reach_of(sketch: Record, rules: Rules, player: Record, tiled: int) -> Reach:
    trays, with_tile, best, fewest, most = 0, 0, 0, 1 << 30, 0
    for tray in range(TRAYS):
        markers = sketch.trays[tray]
        steps = total(markers)
        target, sows = target_tray(tray, steps), steps > 0
        completes = (tiled & ~(1 << tray)) >> target & supplies(markers, sketch.lacks[target])
        trays, with_tile = trays | int(sows) << target, with_tile | completes << target
        best = max(best, rules.tiles[player.slots[target]].vp * completes)
        fewest, most = min(fewest, steps if sows else fewest), max(most, steps)
    return Reach(trays, with_tile, best, fewest, most)


@inlined
def reach_for(reach: Reach, tray: int) -> int:
    """0 if no sowing ends on the tray, 1 if one does, and 2 if one also completes its tile."""
    return int(has(reach.trays, tray)) + int(has(reach.with_tile, tray))


@compiled
def _note_outcome(
    sketch: Record, rules: Rules, me: Record, last: int, in_hand: int, seen: Features
) -> None:
    """Drop the markers in hand where they help, and note the trays that result."""
    tiled, heaps, empty = tiled_trays(me), 0, 0
    target = simulate_sowing(sketch, last, in_hand)
    completes, tile = lacks_on(sketch, tiled, target) == 0, rules.tiles[me.slots[target]]
    note_if(seen, completes, Sowing.completes, tile.effect)
    weigh_if(seen, completes, Sowing.completed_vp, tile.vp)
    tiled ^= int(completes) << target
    for tray in range(TRAYS):
        markers, lacks = total(sketch.trays[tray]), lacks_on(sketch, tiled, tray)
        heaps, empty = heaps + markers * (markers - 1) // 2, empty + (markers == 0)
        is_near, tile = lacks < NO_TILE - 1, rules.tiles[me.slots[tray]]
        note_if(seen, is_near, Sowing.tile, tile.effect, lacks)
        weigh_if(seen, is_near, Sowing.tile_vp, tile.vp, lacks)
    reach = reach_of(sketch, rules, me, tiled)
    for tray in range(TRAYS):
        action, way = rules.action_of_tray[tray], reach_for(reach, tray)
        note_if(seen, has(reach.trays, tray), Sowing.next_action, action, way)
    weigh(seen, Sowing.next_tile, reach.best_tile_vp)
    weigh(seen, Sowing.heaps, heaps)
    note(seen, Sowing.empty_trays, empty)


@inlined
def _note_quarters_end(state: State, rules: Rules, seen: Features) -> None:
    seat, rivals_penalty = state.seat + 0, 0
    is_last, own = quarters_after(state, rules) == 0, penalty(state, rules, state.seats[seat])
    for number in range(rules.players - 1):
        rivals_penalty += penalty(state, rules, state.seats[rival_of(rules, seat, number)])
    note(seen, Sowing.ends, is_last, own > 0, place_with(state, rules, seat, 0))
    weigh(seen, Sowing.ends_penalty, rivals_penalty // (rules.players - 1) - own)
    if is_last:
        weigh(seen, Sowing.ends_lead, lead_of(state, rules, seat))


@inlined
def observe_emptying(state: State, rules: Rules, tray: int, seen: Features) -> None:
    me, sketch = state.seats[state.seat], new_sketch()
    steps = total(me.trays[tray])
    action = rules.action_of_tray[target_tray(tray, steps)] + 0
    repeats = can_repeat(me, action) * (1 + has(me.plus_two, action))
    note(seen, Sowing.action, action, repeats)
    note(seen, Sowing.steps, action, steps - 1)
    weigh(seen, Sowing.gain, gain_of(state, rules, me, action), repeats)
    note(seen, Sowing.steps_left, rules.players - 2, steps_in_quarter(state, rules) - steps)
    if steps >= steps_in_quarter(state, rules):
        _note_quarters_end(state, rules, seen)
    copy_trays(sketch, rules, me)
    sketch.trays[tray], sketch.lacks[tray] = 0, wanted_on(rules, me, tray)
    _note_outcome(sketch, rules, me, tray, me.trays[tray], seen)


@inlined
def _note_colour(sketch: Record, tray: int, final_count: int, colour: int, seen: Features) -> None:
    """List whether a later sowing from the tray could carry the marker to a tile that lacks it."""
    nearest, wanted = 0, 0
    for distance in range(TRAYS - 1, 0, -1):
        is_lacked = count_of(sketch.lacks[target_tray(tray, distance)], colour) > 0
        nearest, wanted = distance if is_lacked else nearest, wanted + is_lacked
    note(seen, Sowing.colour_wanted, wanted, count_of(sketch.trays[tray], colour))
    note(seen, Sowing.colour_carried, nearest, 1 + min(1, max(-1, final_count - nearest)))


@inlined
def observe_drop(state: State, rules: Rules, colour: int, seen: Features) -> None:
    me, sketch, tray = state.seats[state.seat], new_sketch(), tray_after(state.tray + 0)
    copy_trays(sketch, rules, me)
    helps = count_of(sketch.lacks[tray], colour) > 0
    spare = count_of(state.in_hand, colour) - 1
    note(seen, Sowing.colour, spare, total(sketch.lacks[tray]), helps)
    _note_colour(sketch, tray, total(sketch.trays[tray]) + 1, colour, seen)
    sketch.trays[tray] += marker(colour)
    sketch.lacks[tray] = lacking(marker(colour), sketch.lacks[tray])
    _note_outcome(sketch, rules, me, tray, state.in_hand - marker(colour), seen)
