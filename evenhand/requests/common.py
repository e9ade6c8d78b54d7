"""The options that several commands share."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, TypeAlias

from evenhand.requests.fields import Option, Request

# Types that are named in quotes are looked up in study/public.py.
if TYPE_CHECKING:
    from evenhand.sim.registry import GameSource
    from evenhand.sim.rules.ruleset import RulesSource, Settings

# Plain type aliases. A field that uses one adds its own `Option`.
Count: TypeAlias = int | float | str
Names: TypeAlias = str | Iterable[str] | None
Place: TypeAlias = str | os.PathLike[str]
Players: TypeAlias = int | str | Iterable[int] | None
Bots: TypeAlias = Place | Sequence[Place]
Deal: TypeAlias = str | Sequence[str] | Mapping[str, str | Sequence[str]] | None

# Whole options, each a type with its help. A field uses one as it is: `games: Games = None`.
Games = Annotated[Count | None, Option("Games for each table size: 50000, 250k or 1M.", "N")]
TableSize = Annotated[Players, Option("The table size.", "N")]
Precision = Annotated[
    float | str | None,
    Option("Play until intervals are ± this many percentage points, or --games is reached.", "PP"),
]
Tolerance = Annotated[
    float | str | None, Option("How far from the fair share is still fair. Default: 10%.", "PART")
]
GameFolder = Annotated[
    "GameSource | None", Option("The game's folder, if it is your own.", "DIR", flag="--game")
]
Overwrite = Annotated[bool, Option("Replace what an earlier command wrote there.")]
Progress = Annotated[bool, Option("Show the time left on standard error.", python_only=True)]


@dataclass(frozen=True)
class GameRequest(Request):
    game: Annotated["GameSource", Option("A game such as architects, or its folder.", "GAME")]


@dataclass(frozen=True, kw_only=True)
class RulesOptions(Request):
    with_: Annotated[
        Names,
        Option("Changes that ship with the game, before --rules and --set.", "NAME", repeats=True),
    ] = None
    rules: Annotated[
        "RulesSource",
        Option(
            "All the rules or some changes (.toml, .xlsx), or a deck table (.csv).",
            "FILE",
            names_files=True,
        ),
    ] = None
    set: Annotated[
        "Settings", Option("Change one key, after --rules.", "KEY=VALUE", repeats=True)
    ] = None


@dataclass(frozen=True, kw_only=True)
class WorkerOptions(Request):
    """They say where the work is done, and change no result."""

    workers: Annotated[int | str | None, Option("Threads. Default: one for each core.", "N")] = None
    cluster: Annotated[
        str | None, Option("Play on a Dask scheduler's workers, or start some: local.", "ADDRESS")
    ] = None
    progress: Progress = True


@dataclass(frozen=True, kw_only=True)
class TableOptions(RulesOptions, WorkerOptions):
    """All that decides which games are played."""

    players: Annotated[Players, Option("Table sizes: 4, 2-7 or 2,4.", "N")] = None
    bots: Annotated[
        Bots | None,
        Option(
            "A name or file for all seats, or one for each. Default: standard.",
            "BOTS",
            names_files=True,
        ),
    ] = None
    deal: Annotated[
        Deal,
        Option(
            "Deal these in every game: wonder=giza,rhodes. giza@1 fixes the seat too. "
            "token=science gives a seat one from the start.",
            "WHAT=A,B",
            repeats=True,
        ),
    ] = None
    seed: Annotated[
        int | str | None, Option("Repeat a study exactly. Default: a new seed.", "N")
    ] = None


@dataclass(frozen=True, kw_only=True)
class OutputOptions(Request):
    out: Annotated[
        Place | None, Option("Where to write. Default: a new folder in out/.", "DIR")
    ] = None
    overwrite: Overwrite = False


@dataclass(frozen=True, kw_only=True)
class StudyRequest(GameRequest, TableOptions, OutputOptions):
    """A command that plays games and writes its answer to `out`."""
