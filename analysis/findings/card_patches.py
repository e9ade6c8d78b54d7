"""What a change of costs makes worse, among all that it was not meant to change."""

from typing import NamedTuple

from evenhand.analysis.findings.finding import Contrast, contrasts_of
from evenhand.analysis.findings.picks import pick_findings
from evenhand.analysis.findings.tune import is_worse
from evenhand.analysis.findings.win_shares import share_findings
from evenhand.analysis.tables import AnyTables, records, where

# A game may become this much longer or shorter.
MOST_LENGTH_CHANGE = 0.2


class Harm(NamedTuple):
    # The win shares and cards that are worse.
    worse: list[Contrast]
    # The turns before and after, if the length changes too much at some table size.
    turns: tuple[float, float] | None

    def __bool__(self) -> bool:
        return bool(self.worse or self.turns)


def harm_of(before: AnyTables, after: AnyTables, minds_length: bool = True) -> Harm:
    sides = (share_findings(tables) + pick_findings(tables) for tables in (before, after))
    worse = [each for each in contrasts_of(*sides) if is_worse(*each)]
    lengths = (records(where(tables["length"], measure="turns")) for tables in (before, after))
    for old, new in zip(*lengths, strict=True):
        if minds_length and abs(new.estimate / old.estimate - 1) > MOST_LENGTH_CHANGE:
            return Harm(worse, (old.estimate, new.estimate))
    return Harm(worse, None)


class LeftAlone(NamedTuple):
    """A card that keeps its cost: the costs that were tried, and the harm if one was fair."""

    card: str
    costs: tuple[int, int]
    harm: Harm | None = None
