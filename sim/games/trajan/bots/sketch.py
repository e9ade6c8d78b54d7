"""A working copy of a seat's trays, to try sowings on.

Each handful of markers here has its total in a seventh byte, since totals are read very often.
"""

import numpy as np

from evenhand.sim.core.records import Rules
from evenhand.sim.games.trajan.rules.constants import NO_PIECE, NO_SLOT, TRAYS
from evenhand.sim.games.trajan.rules.markers import (
    COLOUR_COUNT,
    ONE_OF_EACH,
    any_shared,
    lacking,
    marker,
    target_tray,
    total,
)
from evenhand.sim.jit import INT, Record, inlined, local, record

# For each tray, its markers and those that its tile still lacks. `NO_SLOT` never has a tile.
SKETCH = record(trays=(INT, TRAYS), lacks=(INT, TRAYS + 1))
new_sketch = local(SKETCH)

_TOTAL_AT = 8 * COLOUR_COUNT
_ONE = 1 << _TOTAL_AT
_BYTE = 0xFF
_MARKERS_A_TILE = 2
# The total that a tray without a tile is said to lack. Serving it as if it had one leaves 2.
UNTILED = 4
# Added to a handful, it sets the top bit of each byte that is not 0.
_CARRIES = 0x7F * (ONE_OF_EACH | _ONE)

_TRAY, _COUNT = np.ogrid[:TRAYS, : _BYTE + 1]
# By tray and its total: where its sowing ends, and the same if that is another tray; or `NO_SLOT`.
_END = np.where(_COUNT, (_TRAY + _COUNT) % TRAYS, NO_SLOT).astype(np.uint8)
_AIM = np.where(_END == _TRAY, NO_SLOT, _END).astype(np.uint8)


@inlined
def _with_total(markers: int) -> int:
    return markers | total(markers) << _TOTAL_AT


@inlined
def markers_on(sketch: Record, tray: int) -> int:
    return sketch.trays[tray] >> _TOTAL_AT & _BYTE


@inlined
def lacked_on(sketch: Record, tray: int) -> int:
    """How many markers the tray's tile lacks, or `UNTILED`."""
    return sketch.lacks[tray] >> _TOTAL_AT & _BYTE


@inlined
def wanted_on(rules: Rules, player: Record, tray: int) -> int:
    """The markers that a tray's tile asks for, or none if its slot is empty."""
    return rules.tiles[player.slots[tray]].markers & -int(player.slots[tray] != NO_PIECE)


@inlined
def copy_trays(sketch: Record, rules: Rules, player: Record) -> None:
    for tray in range(TRAYS):
        markers, tile = player.trays[tray], player.slots[tray]
        lacks = _with_total(lacking(markers, rules.tiles[tile].markers))
        sketch.trays[tray] = _with_total(markers)
        sketch.lacks[tray] = UNTILED * _ONE if tile == NO_PIECE else lacks
    sketch.lacks[NO_SLOT] = UNTILED * _ONE


@inlined
def copy_sketch(copy: Record, sketch: Record) -> None:
    for tray in range(TRAYS):
        copy.trays[tray], copy.lacks[tray] = sketch.trays[tray], sketch.lacks[tray]
    copy.lacks[NO_SLOT] = UNTILED * _ONE


@inlined
def end_of(sketch: Record, tray: int) -> int:
    """The tray on which a sowing from this one ends, or `NO_SLOT` if it is empty."""
    return int(_END[tray, markers_on(sketch, tray)]) + 0


@inlined
def would_complete(sketch: Record, tray: int) -> bool:
    """Whether its sowing ends on another tray, whose tile lacks nothing, or one marker of it."""
    lacks = sketch.lacks[_AIM[tray, markers_on(sketch, tray)]]
    # Shifted, a 1 falls on its byte's top bit, and a larger total falls beyond them all.
    return lacks << 7 & ~(sketch.trays[tray] + _CARRIES) == 0


@inlined
def lift(sketch: Record, rules: Rules, player: Record, tray: int) -> int:
    """Empty a tray, and return its markers."""
    in_hand, lacked = sketch.trays[tray] % _ONE, max(_MARKERS_A_TILE, lacked_on(sketch, tray))
    sketch.trays[tray], sketch.lacks[tray] = 0, wanted_on(rules, player, tray) + lacked * _ONE
    return in_hand


@inlined
def _serve(sketch: Record, tray: int, in_hand: int) -> int:
    """Count one more marker on the tray. Drop and return one that its tile lacks, if in hand."""
    useful = any_shared(sketch.lacks[tray], in_hand)
    sketch.trays[tray] += useful + _ONE
    sketch.lacks[tray] -= useful + (_ONE if useful else 0)
    return useful


@inlined
def drop_on(sketch: Record, tray: int, colour: int) -> None:
    useful = _serve(sketch, tray, marker(colour))
    sketch.trays[tray] += marker(colour) - useful


@inlined
def simulate_sowing(sketch: Record, last: int, in_hand: int) -> int:
    """Sow from after tray `last`, and return the target.

    The target gets a useful marker first, and then the other trays in order. Both loops run once
    for each tray on the way, so that the processor can predict the second from the first.
    """
    count = total(in_hand)
    target = target_tray(last, count)
    in_hand -= _serve(sketch, target, in_hand)
    unserved = 0
    for drop in range(1, count):
        useful = _serve(sketch, target_tray(last, drop), in_hand)
        in_hand -= useful
        unserved |= int(useful == 0) << drop
    for drop in range(1, count):
        spare = any_shared(in_hand, in_hand) & -(unserved >> drop & 1)
        sketch.trays[target_tray(last, drop)] += spare
        in_hand -= spare
    sketch.trays[target] += in_hand
    return target


@inlined
def take_if_complete(sketch: Record, tray: int) -> bool:
    """Take the tray's tile away if it lacks nothing, and return whether it did."""
    lacks = sketch.lacks[tray]
    sketch.lacks[tray] = lacks if lacks else UNTILED * _ONE
    return lacks == 0
