"""The commands under `evenhand bots`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated

from evenhand.requests.common import Bots, Count, GameRequest, Place, Players, StudyRequest
from evenhand.requests.fields import Option


@dataclass(frozen=True, kw_only=True)
class ListRequest(GameRequest):
    """List a game's bots, or one bot's weights."""

    command = "bots list"

    bots: Annotated[Bots | None, Option("Show these bots' weights.", "BOTS")] = None


@dataclass(frozen=True, kw_only=True)
class LadderRequest(StudyRequest):
    """Rank bots, and show their habits beside people's."""

    command = "bots ladder"

    players: Annotated[
        Players, Option("Table sizes. Default: the smallest and the usual one.", "N")
    ] = None
    games: Annotated[Count | None, Option("Games for each match.", "N")] = None
    bots: Annotated[
        Bots | None,
        Option(
            "Names or files to rank. Default: all, and search at several budgets.",
            "BOTS",
            names_files=True,
        ),
    ] = None
    against: Annotated[
        Bots | None,
        Option(
            "Whom each faces; a searching bot faces only the last. Default: "
            "random,greedy,standard.",
            "BOTS",
            names_files=True,
        ),
    ] = None
    budgets: Annotated[
        int | str | Sequence[int] | None, Option("Search budgets to try, or none.", "N,N")
    ] = None
    search_games: Annotated[
        Count | None, Option("Games for a searching bot. Default: 2% of --games.", "N")
    ] = None


@dataclass(frozen=True, kw_only=True)
class TrainRequest(StudyRequest):
    """Fit a scripted bot's weights to the rules, and write a bot file."""

    command = "bots train"

    games: Annotated[Count | None, Option("Games to train on at each table size.", "N")] = None
    bots: Annotated[Bots | None, Option("The bot to start from. Default: standard.", "BOT")] = None
    out: Annotated[
        Place | None,
        Option("A .toml file, or a folder for trained.toml. Default: a new one in out/.", "PATH"),
    ] = None


@dataclass(frozen=True, kw_only=True)
class LearnRequest(StudyRequest):
    """Let a bot teach itself the rules, and write a bot file."""

    command = "bots learn"

    minutes: Annotated[
        float | str | None, Option("How long to learn. Default: a few, by the game.", "N")
    ] = None
    games: Annotated[
        Count | None, Option("Or else the games to learn from, which a seed repeats exactly.", "N")
    ] = None
    from_: Annotated[
        Place | None, Option("A learned bot to go on from, such as expert.", "BOT")
    ] = None
    against: Annotated[
        Place | None, Option("A fixed bot to learn to beat. Default: itself.", "BOT")
    ] = None
    out: Annotated[
        Place | None,
        Option("The bot file to write. Default: learned.toml in a new folder in out/.", "FILE"),
    ] = None
    # The learner takes the seats.
    bots: None = field(default=None, init=False)
