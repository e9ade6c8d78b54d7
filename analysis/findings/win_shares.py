"""What is too strong or too weak, and what is still undecided. `--check` reads `problems`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

import pandas as pd

from evenhand.analysis.findings.best_and_worst import ends
from evenhand.analysis.findings.finding import Finding, Pattern, findings_in, patterns
from evenhand.analysis.stats.intervals import FAIR, OFF, STRONG, UNDECIDED, fair_band
from evenhand.analysis.subjects import Kind, seated
from evenhand.analysis.tables import AnyTables, records
from evenhand.sim.game import GameSpec
from evenhand.sim.game.logs import CAPPED

# From this share of games on, an irregular ending is announced. A capped game always is.
FREQUENT_ENDING = 0.01


def _known_as_last(seats: pd.DataFrame) -> list[bool]:
    """A last seat keeps its number where that joins it to more of the same finding."""
    rows = records(seats)
    several = len({row.players for row in rows}) > 1
    # A panel's table has several bots at one size.
    by_bots = len({(row.players, row.seat) for row in rows}) < len(rows)
    by_number = Counter((row.verdict, row.bots * by_bots, row.seat) for row in rows)
    by_place = Counter((row.verdict, row.bots * by_bots) for row in rows if row.seat == row.players)

    def is_last(row: Any) -> bool:
        alike = row.verdict, row.bots * by_bots
        keeps_number = row.verdict in OFF and by_number[*alike, row.seat] >= max(2, by_place[alike])
        return several and row.seat == row.players and not keeps_number

    return list(map(is_last, rows))


def share_findings(tables: AnyTables, prefix: str = "") -> list[Finding]:
    """Every dealt item and seat. With a `prefix`, from the tables whose names start so."""
    own = {kind: tables[prefix + kind.table] for kind in seated(tables, prefix)}
    own[Kind.SEAT] = own[Kind.SEAT].assign(last=_known_as_last(own[Kind.SEAT]))
    return [finding for kind, table in own.items() for finding in findings_in(table, kind)]


def problems(tables: AnyTables) -> list[Pattern]:
    """All that is too strong or too weak: kind by kind, and the largest of each first."""
    found = patterns(finding for finding in share_findings(tables) if finding.is_off)
    return sorted(found, key=lambda problem: list(Kind).index(problem.subject.kind))


def count_undecided(findings: list[Finding]) -> int:
    return sum(finding.verdict == UNDECIDED for finding in findings)


def has_verdict(tables: AnyTables) -> bool:
    """Games too few for any verdict are too few for the lesser findings as well."""
    findings = share_findings(tables)
    return count_undecided(findings) < len(findings)


class State(Enum):
    ALL_FAIR = auto()
    ALL_UNDECIDED = auto()
    # Something is off, and most results are decided, or are not.
    OFF = auto()
    OFF_BUT_MOSTLY_UNDECIDED = auto()
    # Nothing is off, and something is undecided.
    OPEN = auto()


@dataclass(frozen=True)
class Standing:
    """How all the subjects of one kind stand."""

    state: State
    results: int
    undecided: int
    # Undecided, but clearly not exactly fair. To name any other would read as blame.
    to_watch: list[Pattern]


def standing(tables: AnyTables, kind: Kind) -> Standing:
    own = [finding for finding in share_findings(tables) if finding.subject.kind is kind]
    undecided = count_undecided(own)
    if all(finding.verdict == FAIR for finding in own):
        state = State.ALL_FAIR
    elif undecided == len(own):
        state = State.ALL_UNDECIDED
    elif any(finding.is_off for finding in own):
        state = State.OFF_BUT_MOSTLY_UNDECIDED if undecided > len(own) / 2 else State.OFF
    else:
        state = State.OPEN
    near = patterns(each for each in own if each.verdict == UNDECIDED and each.direction)
    return Standing(state, len(own), undecided, near)


def never_dealt(items: Sequence[str], dealt: pd.DataFrame) -> dict[tuple[int, ...], list[str]]:
    """By table sizes, the items that a full --deal left out of every game there."""
    missing: dict[tuple[int, ...], list[str]] = {}
    for item in items:
        played = set(dealt.loc[dealt["dealt"] == item, "players"])
        if sizes := tuple(sorted(set(dealt["players"]) - played)):
            missing.setdefault(sizes, []).append(item)
    return missing


@dataclass(frozen=True)
class FrequentEnding:
    """An irregular ending, at the table size where it was seen most, and at the others."""

    ending: str
    share: float
    games: int
    players: int
    also_at: list[int]


def frequent_endings(game: GameSpec, endings: pd.DataFrame) -> list[FrequentEnding]:
    found = []
    is_capped = (endings["ending"] == CAPPED) & (endings["count"] > 0)
    often = endings[(endings["estimate"] >= FREQUENT_ENDING) | is_capped]
    for ending in list(game.logs.endings)[1:]:
        if rows := records(often[often["ending"] == ending]):
            top = max(rows, key=lambda row: row.estimate)
            others = [row.players for row in rows if row.players != top.players]
            found.append(FrequentEnding(ending, top.estimate, top.games, top.players, others))
    return found


@dataclass(frozen=True)
class Styles:
    """Each style of play, alone among the main bot."""

    too_strong: list[Pattern]
    # Whether one could still be too strong.
    in_doubt: bool
    # At the table size asked for: all, from the highest down, and those that can be called best.
    findings: list[Finding]
    best: list[Finding]


def styles(table: pd.DataFrame, players: int, tolerance: float) -> Styles:
    every = findings_in(table, Kind.BOT)
    own = sorted((each for each in every if each.players == players), key=lambda each: -each.gap)
    return Styles(
        patterns(each for each in every if each.verdict == STRONG),
        any(each.simultaneous.high > fair_band(each.fair, tolerance)[1] for each in every),
        own,
        ends(own).best,
    )


def most_picked(holders: pd.DataFrame) -> list[Finding]:
    """From one table size's `picked_holders`. The findings' sizes are pick rates."""
    rates = holders.assign(
        estimate=holders["pick_rate"], low=holders["pick_rate_low"], high=holders["pick_rate_high"]
    )
    return ends(findings_in(rates, Kind.PICKED)).best
