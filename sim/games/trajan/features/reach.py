"""What a seat's trays put within reach of its next sowing, and of the one after."""

from typing import NamedTuple

from evenhand.sim.core.records import Rules
from evenhand.sim.games.trajan.bots.records import SKETCH
from evenhand.sim.games.trajan.bots.sowing_prices import simulate_sowing, wanted_on
from evenhand.sim.games.trajan.features.fields import NO_TILE
from evenhand.sim.games.trajan.rules.constants import NO_PIECE, TRAYS
from evenhand.sim.games.trajan.rules.markers import supplies, target_tray, total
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
def two_turns_of(sketch: Record, rules: Rules, player: Record, tiled: int) -> TwoTurns:
    before_tile = twice = trays = with_tile = best = 0
    trial = new_sketch()
    for tray in range(TRAYS):
        if not sketch.trays[tray]:
            continue
        for each in range(TRAYS):
            trial.trays[each], trial.lacks[each] = sketch.trays[each], sketch.lacks[each]
        trial.trays[tray], trial.lacks[tray] = 0, wanted_on(rules, player, tray)
        target = simulate_sowing(trial, tray, sketch.trays[tray])
        completes = int(lacks_on(trial, tiled, target) == 0)
        then = reach_of(trial, rules, player, tiled ^ completes << target)
        before_tile |= int(then.with_tile != 0) << target
        twice |= then.trays & 1 << target
        trays, with_tile = trays | then.trays, with_tile | then.with_tile
        best = max(best, rules.tiles[player.slots[target]].vp * completes + then.best_tile_vp)
    return TwoTurns(before_tile, twice, trays, with_tile, best)
