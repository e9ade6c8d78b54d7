"""Which dealt items and seats are too strong or too weak, and what is still undecided."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from evenhand.analysis.findings.finding import (
    Finding,
    Pattern,
    count_undecided,
    findings_in,
    patterns,
)
from evenhand.analysis.stats.intervals import OFF, UNDECIDED
from evenhand.analysis.subjects import Kind, seated
from evenhand.analysis.tables import AnyTables, records, where


def _known_as_last(seats: pd.DataFrame) -> list[bool]:
    """For each row, whether to call it "the last seat". A seat keeps its number instead if
    that groups it with as many findings of the same verdict."""
    rows = records(seats)
    several_sizes = seats["players"].nunique() > 1
    # A panel's table has several bots at one size, whose findings are counted apart.
    is_panel = seats.duplicated(["players", "seat"]).any()

    def group(row: Any) -> tuple[str, str]:
        return row.verdict, row.bots if is_panel else ""

    by_number = Counter((group(row), row.seat) for row in rows)
    as_last = Counter(group(row) for row in rows if row.seat == row.players)

    def keeps_number(row: Any) -> bool:
        return row.verdict in OFF and by_number[group(row), row.seat] >= max(2, as_last[group(row)])

    return [several_sizes and row.seat == row.players and not keeps_number(row) for row in rows]


def share_findings(tables: AnyTables, prefix: str = "") -> list[Finding]:
    """A finding for every dealt item and seat, from the tables whose names have this `prefix`."""
    own = {kind: tables[prefix + kind.table] for kind in seated(tables, prefix)}
    own[Kind.SEAT] = own[Kind.SEAT].assign(last=_known_as_last(own[Kind.SEAT]))
    return [finding for kind, table in own.items() for finding in findings_in(table, kind)]


@dataclass(frozen=True)
class Standing:
    """How all the subjects of one kind stand."""

    results: int
    undecided: int
    any_off: bool
    # Undecided subjects that are clearly not exactly fair. Naming others would read as blame.
    to_watch: list[Pattern]

    @property
    def is_mostly_undecided(self) -> bool:
        return self.undecided > self.results / 2


def standing(shares: list[Finding], kind: Kind) -> Standing:
    own = [finding for finding in shares if finding.subject.kind is kind]
    near = patterns(each for each in own if each.verdict == UNDECIDED and each.direction)
    return Standing(len(own), count_undecided(own), any(each.is_off for each in own), near)


def never_dealt(items: Sequence[str], dealt: pd.DataFrame) -> dict[tuple[int, ...], list[str]]:
    """The items that a full --deal left out of every game, keyed by the table sizes affected."""
    missing: dict[tuple[int, ...], list[str]] = {}
    for item in items:
        played = set(where(dealt, dealt=item)["players"])
        if sizes := tuple(sorted(set(dealt["players"]) - played)):
            missing.setdefault(sizes, []).append(item)
    return missing


def gaps_to_fair(table: pd.DataFrame) -> pd.DataFrame:
    """Each row's estimate and interval, less its fair share."""
    return table[["estimate", "low", "high"]].sub(table["fair_share"], axis=0)
