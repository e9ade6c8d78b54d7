"""What a log of real plays shows. Each topic gets one answer."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple

from evenhand.analysis.plays.comparison import WITHIN_CHANCE
from evenhand.analysis.plays.seating import SCORE
from evenhand.analysis.subjects import SEATED
from evenhand.analysis.tables import AnyTables, records
from evenhand.sim.game import GameSpec

_SCORE_TABLES = ("scores", "sizes", "dealt_scores", "points")


class Answer(Enum):
    # A gap beyond chance counts, however few the plays. Agreement counts only if they are enough.
    DIFFERS = auto()
    AGREES = auto()
    TOO_FEW = auto()


class Departure(NamedTuple):
    """A logged figure that is further from the simulated one than chance explains."""

    table: str
    name: str | int
    plays: int
    logged: float
    simulated: float
    agreement: str


@dataclass(frozen=True)
class Topic:
    # "score", "seat", or the game's noun for what is dealt.
    subject: str
    answer: Answer
    departures: list[Departure]
    # How many plays record the subject, and how many are needed to detect `gap`.
    plays: int
    needed: int
    gap: float


def _departures(tables: AnyTables, *names: str) -> list[Departure]:
    return [
        Departure(name, row[0], row.plays, row.estimate, row.simulated, row.agreement)
        for name in names
        if name in tables
        for row in records(tables[name])
        if row.agreement != WITHIN_CHANCE
    ]


def _topic(game: GameSpec, tables: AnyTables, need: Any) -> Topic:
    if need.subject != SCORE:
        (kind,) = (kind for kind in SEATED if kind.key(game) == need.subject)
        found = _departures(tables, kind.table)
    else:
        every = _departures(tables, *_SCORE_TABLES)
        # If the mean score is off, most other scores are too, so only the mean is named. The
        # others are so many that, on few plays, one would often be off by luck.
        mean = [each for each in every if (each.table, each.name) == ("scores", SCORE)]
        found = mean or (every if need.enough else [])
    answer = Answer.DIFFERS if found else Answer.AGREES if need.enough else Answer.TOO_FEW
    return Topic(need.subject, answer, found, need.plays, need.needed, need.gap)


def topics(game: GameSpec, tables: AnyTables) -> list[Topic]:
    """A topic for each subject in `needed`, scores first, judged by its largest gap there."""
    needs = records(tables["needed"].drop_duplicates("subject"))
    return [_topic(game, tables, need) for need in needs]
