"""What a sowing does, and what it leaves within reach of the next turn."""

from evenhand.sim.core.network.features import note, note_if, weigh, weigh_if
from evenhand.sim.core.records import Features, Rules, State
from evenhand.sim.games.trajan.bots.sketch import (
    copy_trays,
    markers_on,
    new_sketch,
    sow_colour,
    sow_tray,
    take_if_complete,
)
from evenhand.sim.games.trajan.features.fields import NO_TILE, Sowing
from evenhand.sim.games.trajan.features.measures import (
    gain_of,
    lead_of,
    penalty,
    place_with,
    rival_of,
)
from evenhand.sim.games.trajan.features.reach import (
    Reach,
    lacks_on,
    reach_for,
    reach_of,
    two_turns_of,
)
from evenhand.sim.games.trajan.rules.agenda import can_repeat
from evenhand.sim.games.trajan.rules.constants import TRAYS
from evenhand.sim.games.trajan.rules.markers import count_of, target_tray, total, tray_after
from evenhand.sim.games.trajan.rules.quarter import quarters_after, steps_in_quarter
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.bits import has, size_of


@inlined
def _note_two_turns(sketch: Record, rules: Rules, me: Record, reach: Reach, seen: Features) -> None:
    then = two_turns_of(sketch, rules, me)
    for tray in range(TRAYS):
        action, effect = rules.action_of_tray[tray], rules.tiles[me.slots[tray]].effect
        note(seen, Sowing.markers, action, markers_on(sketch, tray))
        both = has(reach.with_tile, tray)
        note_if(seen, has(then.before_tile, tray), Sowing.then_tile, action, both)
        note_if(seen, has(then.with_tile & ~reach.with_tile, tray), Sowing.then_effect, effect)
        note_if(seen, has(then.twice, tray), Sowing.twice, action)
        note_if(seen, not has(then.trays | reach.trays, tray), Sowing.then_lacks, action)
    weigh(seen, Sowing.two_tiles, then.best_tiles_vp)
    note(seen, Sowing.ways, size_of(then.before_tile), size_of(then.with_tile))


@compiled
def _note_outcome(sketch: Record, rules: Rules, me: Record, target: int, seen: Features) -> None:
    """Note the trays that a sowing to `target` has left."""
    heaps = empty = 0
    completes, tile = take_if_complete(sketch, target), rules.tiles[me.slots[target]]
    note_if(seen, completes, Sowing.completes, tile.effect)
    weigh_if(seen, completes, Sowing.completed_vp, tile.vp)
    for tray in range(TRAYS):
        markers, lacks = markers_on(sketch, tray), lacks_on(sketch, tray)
        heaps, empty = heaps + markers * (markers - 1) // 2, empty + (markers == 0)
        is_near, tile = lacks < NO_TILE - 1, rules.tiles[me.slots[tray]]
        note_if(seen, is_near, Sowing.tile, tile.effect, lacks)
        weigh_if(seen, is_near, Sowing.tile_vp, tile.vp, lacks)
    reach = reach_of(sketch, rules, me)
    for tray in range(TRAYS):
        action, way = rules.action_of_tray[tray], reach_for(reach, tray)
        note_if(seen, has(reach.trays, tray), Sowing.next_action, action, way)
    weigh(seen, Sowing.next_tile, reach.best_tile_vp)
    weigh(seen, Sowing.heaps, heaps)
    note(seen, Sowing.empty_trays, empty)
    _note_two_turns(sketch, rules, me, reach, seen)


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
def _note_rivals_chance_to_end(state: State, rules: Rules, steps_left: int, seen: Features) -> None:
    """List whether the next seat cannot, can or must end the quarter."""
    seat, fewest, most = state.seat + 0, 1 << 30, 0
    rival = state.seats[rival_of(rules, seat, 0)]
    for tray in range(TRAYS):
        steps = total(rival.trays[tray])
        fewest, most = min(fewest, steps if steps else fewest), max(most, steps)
    ends = int(most >= steps_left) + int(fewest >= steps_left)
    is_short = penalty(state, rules, state.seats[seat]) > 0
    note_if(seen, ends > 0, Sowing.rival_ends, ends, is_short)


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
    else:
        _note_rivals_chance_to_end(state, rules, steps_in_quarter(state, rules) - steps, seen)
    copy_trays(sketch, rules, me)
    _note_outcome(sketch, rules, me, sow_tray(sketch, rules, me, tray), seen)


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
    _note_colour(sketch, tray, markers_on(sketch, tray) + 1, colour, seen)
    _note_outcome(sketch, rules, me, sow_colour(sketch, state, colour), seen)
