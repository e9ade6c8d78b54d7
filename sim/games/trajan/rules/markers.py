"""A handful of markers as one integer, with a byte for the count of each colour.

One operation then works on all six colours at once (SIMD within a register).
"""

import numpy as np

from evenhand.sim.games.trajan.rules.constants import COLOURS, TRAYS
from evenhand.sim.jit import inlined

COLOUR_COUNT = len(COLOURS)
_BYTE_BITS = 8
_BYTE = 0xFF
ONE_OF_EACH = sum(1 << _BYTE_BITS * colour for colour in range(COLOUR_COUNT))
# Each byte's top bit. Set before a subtraction, it stays set unless that byte went below zero.
_GUARDS = 0x80 * ONE_OF_EACH
_LAST_BYTE_AT = _BYTE_BITS * (COLOUR_COUNT - 1)
# `_TRAY_AT[n]` is n % TRAYS. Looking it up is quicker than dividing.
_TRAY_AT = (np.arange(TRAYS + _BYTE) % TRAYS).astype(np.uint8)


@inlined
def marker(colour: int) -> int:
    return 1 << _BYTE_BITS * colour


@inlined
def colour_at(bit: int) -> int:
    """The colour whose count holds that bit."""
    return bit // _BYTE_BITS


@inlined
def count_of(markers: int, colour: int) -> int:
    return (markers >> _BYTE_BITS * colour) & _BYTE


@inlined
def total(markers: int) -> int:
    return (markers * ONE_OF_EACH >> _LAST_BYTE_AT) & _BYTE


@inlined
def holds(markers: int, wanted: int) -> bool:
    return ((markers | _GUARDS) - wanted) & _GUARDS == _GUARDS


@inlined
def lacking(markers: int, wanted: int) -> int:
    """The markers in `wanted` that `markers` lacks."""
    difference = (wanted | _GUARDS) - markers
    positive = difference & _GUARDS
    return difference & (positive - (positive >> _BYTE_BITS - 1))


@inlined
def one_of_each(markers: int) -> int:
    """One marker of each colour in `markers`."""
    return ((markers + (_GUARDS - ONE_OF_EACH)) & _GUARDS) >> (_BYTE_BITS - 1)


@inlined
def any_shared(markers: int, others: int) -> int:
    """One marker of a colour that both handfuls have, or 0."""
    colours = one_of_each(markers) & one_of_each(others)
    return colours & -colours


@inlined
def tray_after(tray: int) -> int:
    return tray + 1 if tray < TRAYS - 1 else 0


@inlined
def target_tray(tray: int, drops: int) -> int:
    return int(_TRAY_AT[np.uint64(tray + drops)]) + 0


def letters(markers: int) -> str:
    """The markers as letters, such as "BBG". It is not compiled."""
    counts = int(markers).to_bytes(COLOUR_COUNT, "little")
    return "".join(letter * count for letter, count in zip(COLOURS, counts, strict=True))


def from_letters(text: str) -> int:
    return sum(1 << _BYTE_BITS * COLOURS.index(letter) for letter in text)
