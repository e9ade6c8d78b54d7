"""What a seat's trays put within reach of its next sowing, and of the one after."""

from typing import NamedTuple

from evenhand.sim.core.records import Rules
from evenhand.sim.games.trajan.bots.sketch import (
    copy_sketch,
    end_of,
    lacked_on,
    markers_on,
    new_sketch,
    sow_tray,
    take_if_complete,
    would_complete,
)
from evenhand.sim.games.trajan.features.fields import NO_TILE
from evenhand.sim.games.trajan.rules.constants import NO_SLOT, TRAYS
from evenhand.sim.jit import INT, Record, compiled, inlined, local, record
from evenhand.sim.jit.bits import has, members_of

_EVERY_TRAY = (1 << TRAYS) - 1
_new_slots = local(record(vp=(INT, TRAYS + 1)))


class Reach(NamedTuple):
    """What one sowing can reach: the sets of trays where it can end, and can complete a tile."""

    trays: int
    with_tile: int
    best_tile_vp: int
    fewest_steps: int
    most_steps: int


@inlined
def lacks_on(sketch: Record, tray: int) -> int:
    """How many markers the tray's tile lacks, or `NO_TILE`."""
    return min(lacked_on(sketch, tray), NO_TILE)


@inlined
def _read_slots(slots: Record, rules: Rules, player: Record) -> None:
    for tray in range(TRAYS):
        slots.vp[tray] = rules.tiles[player.slots[tray]].vp
    slots.vp[NO_SLOT] = 0


@inlined
def _reach(sketch: Record, slots: Record) -> Reach:
    trays, with_tile, best, fewest, most = 0, 0, 0, 1 << 30, 0
    for tray in range(TRAYS):
        steps, target = markers_on(sketch, tray), end_of(sketch, tray)
        completed = target if would_complete(sketch, tray) else NO_SLOT
        trays, with_tile = trays | 1 << target, with_tile | 1 << completed
        best = max(best, slots.vp[completed])
        fewest, most = min(fewest, steps if steps else fewest), max(most, steps)
    return Reach(trays & _EVERY_TRAY, with_tile & _EVERY_TRAY, best, fewest, most)


@inlined
def reach_of(sketch: Record, rules: Rules, player: Record) -> Reach:
    slots = _new_slots()
    _read_slots(slots, rules, player)
    return _reach(sketch, slots)


@inlined
def reach_for(reach: Reach, tray: int) -> int:
    """0 if no sowing ends on the tray, 1 if one does, and 2 if one also completes its tile."""
    return int(has(reach.trays, tray)) + int(has(reach.with_tile, tray))


class TwoTurns(NamedTuple):
    """What two sowings can reach. A set is of the trays on which a sowing ends."""

    # First sowings after which a second can complete a tile, and can end on the same tray.
    before_tile: int
    twice: int
    # Second sowings, and those that complete a tile.
    trays: int
    with_tile: int
    best_tiles_vp: int


@compiled
def two_turns_of(sketch: Record, rules: Rules, player: Record) -> TwoTurns:
    before_tile = twice = trays = with_tile = best = 0
    trial, slots, sources = new_sketch(), _new_slots(), 0
    _read_slots(slots, rules, player)
    for tray in range(TRAYS):
        sources |= int(sketch.trays[tray] != 0) << tray
    for tray in members_of(sources):
        copy_sketch(trial, sketch)
        target = sow_tray(trial, rules, player, tray)
        completes = take_if_complete(trial, target)
        then = _reach(trial, slots)
        before_tile |= int(then.with_tile != 0) << target
        twice |= then.trays & 1 << target
        trays, with_tile = trays | then.trays, with_tile | then.with_tile
        best = max(best, slots.vp[target] * completes + then.best_tile_vp)
    return TwoTurns(before_tile, twice, trays, with_tile, best)
