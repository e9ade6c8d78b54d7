"""A real play, whatever kind of file logged it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from evenhand.sim.base.errors import InputError

MAX_PLAYS = 5_000
BG_STATS, BGG, SPREADSHEET = "BG Stats", "BoardGameGeek", "spreadsheet"

# More than one if a date can be read in several ways.
Days = tuple[date, ...]


def check_count(path: Path | str, plays: int) -> None:
    if plays > MAX_PLAYS:
        raise InputError(f"{path}: goes past the limit of {MAX_PLAYS:,} plays of one game")


class SetAside(StrEnum):
    """Why a play is not used."""

    OTHER_GAME = "another game"
    REPEAT = "a second copy of a play"
    DELETED = "deleted in another export"
    IGNORED = "marked to be left out of statistics"
    INCOMPLETE = "marked incomplete"
    EXPANSION = "played with an expansion"
    NO_EXPANSION = "played without an expansion that these rules have"
    TEAMS = "played in teams"
    NO_PLAYERS = "no players listed"
    PLAYER_COUNT = "a player count that the game does not take"
    PLAYER_TWICE = "the same player twice"
    ITEM_TWICE = "the same {dealt} twice"
    NO_RESULT = "no scores and no winner"


class Doubt(StrEnum):
    """What is odd about a play that is used all the same."""

    UNKNOWN_ITEM = "a {dealt} was not recognised, and is taken as unknown"
    SEATS = "the seats do not fit the table, and are taken as unknown"
    ZEROS = "every score is 0, which is taken as no scores"
    PLACEHOLDERS = "scores such as 0 and 1 only show who won, and are not taken as VP"
    BAD_SCORE = "a score is not a number or a sum, and is taken as unknown"
    OUTSIZE_SCORE = "a score is many times any simulated one, and is taken as unknown"
    WINNER = "the winner does not have the top score, and is taken as marked"
    LOOKALIKE = "an earlier play in the file has the same day and scores, and both count"
    FAR_SCORE = "a score is far from the simulated ones, and may be mistyped"


@dataclass(frozen=True)
class Player:
    """One player in a play. None means not known, so a missing score is not zero."""

    # Normalized, and used only to recognise a play that comes twice.
    name: str = field(default="", repr=False)
    seat: int | None = None
    item: str | None = None
    score: float | None = None
    won: bool = False
    # VP by score source, if a score sheet was filled in.
    points: Mapping[str, float] = field(default_factory=dict, compare=False)


@dataclass(frozen=True)
class Play:
    # Where it is in its file, such as "row 7".
    place: str
    days: Days = ()
    players: tuple[Player, ...] = ()
    # Its id in each app or site. Plays that share one are the same play.
    ids: Mapping[str, str] = field(default_factory=dict, repr=False)
    # When it was last changed, as text that sorts.
    edited: str = ""
    # Why it is not used, if it is not.
    aside: SetAside | None = None
    doubts: tuple[Doubt, ...] = ()
    # The expansions that the log names. "" stands for one that the game does not know.
    expansions: tuple[str, ...] = ()
    # Whether a score was written like 5,400, and whether the winner was left to the scores.
    has_thousands_mark: bool = False
    is_won_by_score: bool = False
    # Its file's number, from 1. The file's name is not kept, since it may be a player's.
    file: int = 0
    copy_of: str = ""

    @property
    def where(self) -> str:
        return f"file {self.file}, {self.place}"

    @property
    def scores(self) -> list[float]:
        return sorted(player.score for player in self.players if player.score is not None)

    @property
    def fully_scored(self) -> bool:
        return 0 < len(self.scores) == len(self.players)


class Page(NamedTuple):
    """One page of BoardGameGeek's answer to a query, with the `total` plays on all its pages."""

    user: str
    total: int
    number: int
    ids: set[str]


@dataclass(frozen=True)
class LogFile:
    kind: str
    plays: list[Play]
    # Each notice completes a sentence that starts "File 1".
    notices: list[str] = field(default_factory=list)
    deleted_ids: frozenset[str] = frozenset()
    pages: list[Page] = field(default_factory=list)


@dataclass(frozen=True)
class LoadedPlays:
    """Every play of every file, used or set aside."""

    kinds: list[str]
    plays: list[Play]
    notices: list[str]

    @property
    def used(self) -> list[Play]:
        return [play for play in self.plays if play.aside is None]
