"""Keep a variant's pieces in the places that they have in the baseline.

Paired games then draw the same pieces for as long as the change does not touch them.
"""

from collections import Counter
from collections.abc import Mapping

Counts = Mapping[str, int]


def placed(counts: Counts, baseline: Counts) -> list[str | None]:
    """One name for each piece. New ones take the places of those that are gone; None is a gap."""
    unplaced = Counter(counts)
    places: list[str | None] = []
    for name in Counter(baseline).elements():
        places.append(name if unplaced[name] > 0 else None)
        unplaced[name] -= 1
    newcomers = list(unplaced.elements())
    return [name or (newcomers.pop() if newcomers else None) for name in places] + newcomers


def laid_out(counts: Counts, baseline: Counts) -> list[str]:
    """As `placed`, with the last pieces moved into the gaps."""
    pieces = placed(counts, baseline)
    while None in pieces:
        last = pieces.pop()
        if last is not None:
            pieces[pieces.index(None)] = last
    return [name for name in pieces if name is not None]
