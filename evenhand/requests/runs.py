"""The commands that store games, or show stored ones."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Annotated, Any

from evenhand.requests.common import (
    Bots,
    Count,
    GameFolder,
    Games,
    OutputOptions,
    Overwrite,
    Place,
    Precision,
    StudyRequest,
    TableOptions,
    TableSize,
    Tolerance,
    WorkerOptions,
)
from evenhand.requests.fields import Option

if TYPE_CHECKING:
    from evenhand.result import RunSource


@dataclass(frozen=True, kw_only=True)
class SimulateRequest(StudyRequest):
    """Play games into a run folder of Parquet logs."""

    command = "simulate"

    players: TableSize = None
    games: Games = None
    precision: Precision = None
    tolerance: Tolerance = None


@dataclass(frozen=True)
class ResumeRequest(WorkerOptions):
    """Finish a study, training or run that was stopped, or extend a run."""

    command = "resume"

    run: Annotated["RunSource", Option("The --out of the command that stopped.", "OUT")]
    _: KW_ONLY
    games: Annotated[
        Count | None, Option("A run's games in all. Default: as first planned.", "N")
    ] = None
    precision: Precision = None
    tolerance: Tolerance = None
    game: GameFolder = None


@dataclass(frozen=True)
class ReportRequest(WorkerOptions, OutputOptions):
    """Analyse run folders, and write a report."""

    command = "report"

    runs: Annotated[
        "Sequence[RunSource | Iterable[RunSource]]",
        Option("Folders from simulate.", "RUN...", repeats=True),
    ]
    _: KW_ONLY
    tolerance: Tolerance = None
    out: Annotated[
        Place | None,
        Option("Where to write. Default: a single run's own folder, or a new one in out/.", "DIR"),
    ] = None
    game: GameFolder = None

    if TYPE_CHECKING:
        # Type checkers cannot see that the positional field `runs` takes any number of values.
        def __init__(self, *runs: Any, **options: Any) -> None: ...


@dataclass(frozen=True)
class ReplayRequest(TableOptions):
    """Show one game, move by move: by its number, or found by what happens in it."""

    command = "replay"

    run: Annotated["RunSource", Option("A folder from simulate or play, or a game.", "RUN")]
    number: Annotated[int | str | None, Option("A game's number, from 0.", "[N]")] = None
    _: KW_ONLY
    find: Annotated[
        str | Sequence[str] | None,
        Option(
            "blowout, closest, longest or shortest; a winner, as seat=1 or as in --deal; "
            "loser=NAME; ending=NAME.",
            "WHAT",
            repeats=True,
        ),
    ] = None
    why: Annotated[bool, Option("Show how each bot ranked its options, and expert's view.")] = False
    html: Annotated[
        Place | None, Option("Also write a page that steps through the game.", "FILE")
    ] = None
    overwrite: Overwrite = False
    players: TableSize = None
    games: Annotated[Count | None, Option("How many games --find looks through.", "N")] = None
    game: GameFolder = None


@dataclass(frozen=True)
class PlayRequest(TableOptions, OutputOptions):
    """Play a game yourself against bots, with hints."""

    command = "play"

    game: Annotated[Place, Option("A game, or a saved one's folder.", "GAME")]
    _: KW_ONLY
    game_folder: GameFolder = None
    players: TableSize = None
    seat: Annotated[
        int | str | Iterable[int] | None, Option("The seats that people take. Default: 1.", "N,N")
    ] = None
    bots: Annotated[
        Bots | None,
        Option("One for all other seats, or one for each, in order. Default: standard.", "BOTS"),
    ] = None
    cluster: None = field(default=None, init=False)
