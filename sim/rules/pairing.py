"""Keep a variant's pieces in the places that they have in the baseline.

Paired games then draw the same pieces for as long as the change does not touch them.
"""

from collections import Counter
from collections.abc import Mapping

Counts = Mapping[str, int]


def aligned_with_gaps(counts: Counts, baseline: Counts) -> list[str | None]:
    """One name for each piece. New ones take the places of those that are gone; None is a gap."""
    unplaced = Counter(counts)
    places: list[str | None] = []
    for name in Counter(baseline).elements():
        places.append(name if unplaced[name] > 0 else None)
        unplaced[name] -= 1
    new = list(unplaced.elements())
    for place, piece in enumerate(places):
        if piece is None and new:
            places[place] = new.pop()
    return [*places, *new]


def aligned(counts: Counts, baseline: Counts) -> list[str]:
    """As `aligned_with_gaps`, with the last pieces moved into the gaps."""
    pieces = aligned_with_gaps(counts, baseline)
    while None in pieces:
        last = pieces.pop()
        if last is not None:
            pieces[pieces.index(None)] = last
    return [name for name in pieces if name is not None]
