"""What a sowing does, and what it leaves within reach of the next turn."""

from typing import NamedTuple

from evenhand.sim.core.bits import has
from evenhand.sim.core.jit import Record, compiled, inlined, local
from evenhand.sim.core.network.features import note, weigh
from evenhand.sim.games.trajan.agenda import can_repeat
from evenhand.sim.games.trajan.bots.layout import SKETCH
from evenhand.sim.games.trajan.bots.mancala import sow_in_mind, wanted_on
from evenhand.sim.games.trajan.features.fields import NO_TILE, Sowing
from evenhand.sim.games.trajan.features.gains import (
    gain_of,
    lead_of,
    penalty,
    place_with,
    quarters_after,
    rival_of,
    steps_in_quarter,
)
from evenhand.sim.games.trajan.layout import ACTIONS, NO_PIECE, TRAYS
from evenhand.sim.games.trajan.markers import (
    count_of,
    holds,
    lacking,
    marker,
    target_tray,
    total,
    tray_after,
)

new_sketch = local(SKETCH)


class Reach(NamedTuple):
    """What one sowing can do: its sets of actions, with and without completing a tile."""

    actions: int
    with_tile: int
    best_tile_vp: int
    fewest_steps: int
    most_steps: int


@inlined
def draw_sketch(sketch: Record, rules: Record, player: Record) -> None:
    for tray in range(TRAYS):
        sketch.trays[tray] = player.trays[tray]
        sketch.lacks[tray] = lacking(player.trays[tray], wanted_on(rules, player, tray))


@inlined
def lacks_on(sketch: Record, player: Record, tray: int, gone: int) -> int:
    """The markers that the tray's tile lacks, or `NO_TILE`. That on tray `gone` is completed."""
    is_there = (player.slots[tray] != NO_PIECE) & (tray != gone)
    return total(sketch.lacks[tray]) if is_there else NO_TILE


@compiled
def reach_of(sketch: Record, rules: Record, player: Record, gone: int) -> Reach:
    actions, with_tile, best, fewest, most = 0, 0, 0, 1 << 30, 0
    for tray in range(TRAYS):
        markers = sketch.trays[tray]
        steps = total(markers)
        target, sows = target_tray(tray, steps), steps > 0
        lacks = lacks_on(sketch, player, target, gone)
        completes = (target != tray) & (lacks <= 1) & holds(markers, sketch.lacks[target])
        actions |= int(sows) << (rules.action_of_tray[target] + 0)
        with_tile |= int(completes) << (rules.action_of_tray[target] + 0)
        best = max(best, rules.tiles[player.slots[target]].vp * completes)
        fewest, most = min(fewest, steps if sows else fewest), max(most, steps)
    return Reach(actions, with_tile, best, fewest, most)


@inlined
def reach_for(reach: Reach, action: int) -> int:
    """0 out of reach, 1 within it, and 2 with a tile completed too."""
    return int(has(reach.actions, action)) + int(has(reach.with_tile, action))


@compiled
def _note_outcome(
    sketch: Record, rules: Record, me: Record, last: int, in_hand: int, seen: Record
) -> None:
    """Drop the markers in hand where they help, and note the trays that result."""
    target = sow_in_mind(sketch, last, in_hand)
    gone, heaps, empty = target if lacks_on(sketch, me, target, -1) == 0 else -1, 0, 0
    if gone >= 0:
        note(seen, Sowing.completes, rules.tiles[me.slots[gone]].effect)
        weigh(seen, Sowing.completed_vp, rules.tiles[me.slots[gone]].vp)
    for tray in range(TRAYS):
        markers, lacks = total(sketch.trays[tray]), lacks_on(sketch, me, tray, gone)
        heaps, empty = heaps + markers * (markers - 1) // 2, empty + (markers == 0)
        if lacks < NO_TILE - 1:
            note(seen, Sowing.tile, rules.tiles[me.slots[tray]].effect, lacks)
            weigh(seen, Sowing.tile_vp, rules.tiles[me.slots[tray]].vp, lacks)
    reach = reach_of(sketch, rules, me, gone)
    for action in range(ACTIONS):
        if has(reach.actions, action):
            note(seen, Sowing.next_action, action, reach_for(reach, action))
    weigh(seen, Sowing.next_tile, reach.best_tile_vp)
    weigh(seen, Sowing.heaps, heaps)
    note(seen, Sowing.empty_trays, empty)


@inlined
def _note_quarters_end(state: Record, rules: Record, seen: Record) -> None:
    seat, rivals_penalty = state.seat + 0, 0
    is_last, own = quarters_after(state, rules) == 0, penalty(state, rules, state.seats[seat])
    for number in range(rules.players - 1):
        rivals_penalty += penalty(state, rules, state.seats[rival_of(rules, seat, number)])
    note(seen, Sowing.ends, is_last, own > 0, place_with(state, rules, seat, 0))
    weigh(seen, Sowing.ends_penalty, rivals_penalty // (rules.players - 1) - own)
    if is_last:
        weigh(seen, Sowing.ends_lead, lead_of(state, rules, seat))


@inlined
def observe_emptying(state: Record, rules: Record, tray: int, seen: Record) -> None:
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
    draw_sketch(sketch, rules, me)
    sketch.trays[tray], sketch.lacks[tray] = 0, wanted_on(rules, me, tray)
    _note_outcome(sketch, rules, me, tray, me.trays[tray], seen)


@inlined
def _note_colour(sketch: Record, tray: int, final_count: int, colour: int, seen: Record) -> None:
    """Whether a later sowing from the tray could carry the marker to a tile that lacks it."""
    nearest, wanted = 0, 0
    for distance in range(TRAYS - 1, 0, -1):
        if count_of(sketch.lacks[target_tray(tray, distance)], colour):
            nearest, wanted = distance, wanted + 1
    note(seen, Sowing.colour_wanted, wanted, count_of(sketch.trays[tray], colour))
    note(seen, Sowing.colour_carried, nearest, 1 + min(1, max(-1, final_count - nearest)))


@inlined
def observe_drop(state: Record, rules: Record, colour: int, seen: Record) -> None:
    me, sketch, tray = state.seats[state.seat], new_sketch(), tray_after(state.tray + 0)
    draw_sketch(sketch, rules, me)
    helps = count_of(sketch.lacks[tray], colour) > 0
    spare = count_of(state.in_hand, colour) - 1
    note(seen, Sowing.colour, spare, total(sketch.lacks[tray]), helps)
    _note_colour(sketch, tray, total(sketch.trays[tray]) + 1, colour, seen)
    sketch.trays[tray] += marker(colour)
    sketch.lacks[tray] = lacking(marker(colour), sketch.lacks[tray])
    _note_outcome(sketch, rules, me, tray, state.in_hand - marker(colour), seen)
