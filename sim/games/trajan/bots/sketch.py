"""A working copy of a seat's trays, to try sowings on."""

import numpy as np

from evenhand.sim.core.records import Rules, State
from evenhand.sim.games.trajan.rules.constants import NO_PIECE, NO_SLOT, TRAYS
from evenhand.sim.games.trajan.rules.markers import (
    COLOUR_COUNT,
    ONE_OF_EACH,
    any_shared,
    lacking,
    marker,
    target_tray,
    total,
    tray_after,
)
from evenhand.sim.jit import INT, Record, inlined, local, record

# `counts` has a byte for each tray. `lacks` has the markers that each tray's tile still lacks, and
# their total in a seventh byte. `NO_SLOT` never has a tile.
SKETCH = record(counts=INT, trays=(INT, TRAYS), lacks=(INT, TRAYS + 1))
new_sketch = local(SKETCH)

_BYTE_BITS, _BYTE = 8, 0xFF
_TOTAL_AT = _BYTE_BITS * COLOUR_COUNT
_ONE = 1 << _TOTAL_AT
_MARKERS_A_TILE = 2
# The total that a tray without a tile is said to lack. Serving it as if it had one leaves 2.
UNTILED = 4
# Added to some markers, it sets the top bit of the seventh byte and of each colour among them.
_CARRIES = 0x7F * ONE_OF_EACH + 0x80 * _ONE

# By tray and its count: where its sowing ends, and the same if that is another tray, or else
# `NO_SLOT`; and what the sowing adds to `counts`.
_TRAY, _COUNT = np.ogrid[:TRAYS, : _BYTE + 1]
_END = np.where(_COUNT, (_TRAY + _COUNT) % TRAYS, NO_SLOT).astype(np.uint8)
_AIM = np.where(_END == _TRAY, NO_SLOT, _END).astype(np.uint8)
_SPREAD = np.where(_COUNT, 1 << _BYTE_BITS * _END.astype(INT), 0).cumsum(axis=1)


@inlined
def markers_on(sketch: Record, tray: int) -> int:
    return sketch.counts >> _BYTE_BITS * tray & _BYTE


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
    counts = 0
    for tray in range(TRAYS):
        markers, tile = player.trays[tray], player.slots[tray]
        lacks = lacking(markers, rules.tiles[tile].markers)
        sketch.trays[tray] = markers
        sketch.lacks[tray] = UNTILED * _ONE if tile == NO_PIECE else lacks | total(lacks) * _ONE
        counts |= total(markers) << _BYTE_BITS * tray
    sketch.counts, sketch.lacks[NO_SLOT] = counts, UNTILED * _ONE


@inlined
def copy_sketch(copy: Record, sketch: Record) -> None:
    for tray in range(TRAYS):
        copy.trays[tray], copy.lacks[tray] = sketch.trays[tray], sketch.lacks[tray]
    copy.counts, copy.lacks[NO_SLOT] = sketch.counts, UNTILED * _ONE


@inlined
def end_of(sketch: Record, tray: int) -> int:
    """The tray on which a sowing from this one ends, or `NO_SLOT` if it is empty."""
    return int(_END[tray, markers_on(sketch, tray)]) + 0


@inlined
def would_complete(sketch: Record, tray: int) -> bool:
    """Whether the tray's sowing ends on another tray's tile, and has all that the tile lacks.

    Only the last marker falls there, so the tile must lack at most one.
    """
    lacks = sketch.lacks[_AIM[tray, markers_on(sketch, tray)]]
    # Shifted, a 1 falls on its byte's top bit, and a larger total falls beyond them all.
    return lacks << 7 & ~(sketch.trays[tray] + _CARRIES) == 0


@inlined
def _serve(sketch: Record, tray: int, in_hand: int) -> int:
    """Drop a marker that the tray's tile lacks, if one is in hand, and return it."""
    useful = any_shared(sketch.lacks[tray], in_hand)
    sketch.trays[tray] += useful
    sketch.lacks[tray] -= useful + (_ONE if useful else 0)
    return useful


@inlined
def _sow(sketch: Record, last: int, in_hand: int, count: int) -> int:
    """Sow from after tray `last`, and return the target.

    The target gets a useful marker first, and then the other trays in order. Both loops run once
    for each tray on the way, so that the processor can predict the second from the first.
    """
    sketch.counts += _SPREAD[np.uint64(last), np.uint64(count)]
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
def sow_tray(sketch: Record, rules: Rules, player: Record, tray: int) -> int:
    """Empty a tray and sow its markers. Return the target."""
    in_hand, count = sketch.trays[tray], markers_on(sketch, tray)
    lacked = max(_MARKERS_A_TILE, lacked_on(sketch, tray))
    sketch.trays[tray], sketch.lacks[tray] = 0, wanted_on(rules, player, tray) + lacked * _ONE
    sketch.counts &= ~(_BYTE << _BYTE_BITS * tray)
    return _sow(sketch, tray, in_hand, count)


@inlined
def sow_colour(sketch: Record, state: State, colour: int) -> int:
    """Go on with the sowing in progress, dropping that colour first. Return the target."""
    tray = tray_after(state.tray + 0)
    useful = _serve(sketch, tray, marker(colour))
    sketch.trays[tray] += marker(colour) - useful
    sketch.counts += 1 << _BYTE_BITS * tray
    return _sow(sketch, tray, state.in_hand - marker(colour), total(state.in_hand) - 1)


@inlined
def take_if_complete(sketch: Record, tray: int) -> bool:
    """Take the tray's tile away if it lacks nothing, and return whether it did."""
    lacks = sketch.lacks[tray]
    sketch.lacks[tray] = lacks if lacks else UNTILED * _ONE
    return lacks == 0
