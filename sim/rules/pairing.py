"""Keep a variant's pieces in the places that they have in the baseline.

Paired games then draw the same pieces for as long as the change does not touch them.
"""

from collections import Counter
from collections.abc import Mapping


def laid_out(counts: Mapping[str, int], baseline: Mapping[str, int] | None = None) -> list[str]:
    """One name for each piece. New pieces take the places of those that are gone."""
    unplaced = Counter(counts)
    places: list[str | None] = []
    for name in Counter(counts if baseline is None else baseline).elements():
        places.append(name if unplaced[name] > 0 else None)
        unplaced[name] -= 1
    newcomers = list(unplaced.elements())
    pieces = [name or (newcomers.pop() if newcomers else None) for name in places] + newcomers
    while None in pieces:
        last = pieces.pop()
        if last is not None:
            pieces[pieces.index(None)] = last
    return [name for name in pieces if name is not None]
