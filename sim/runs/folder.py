"""Read run folders: run.json, and one Parquet file for each table and chunk."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import polars as pl

from evenhand.sim.base.arguments import check_types
from evenhand.sim.base.errors import InputError, unknown
from evenhand.sim.base.files import as_path
from evenhand.sim.base.shell import resume_line
from evenhand.sim.driver.runner import chunks
from evenhand.sim.registry import GameSource, stored_game
from evenhand.sim.runs.chunk_files import ChunkFile, LostChunk
from evenhand.sim.runs.logs import TABLES, Chunk, Logs, Vocabularies, as_frame, vocabularies
from evenhand.sim.runs.manifest import MANIFEST, SPARE, Manifest, is_unedited, read_manifest
from evenhand.sim.runs.provenance import Provenance, provenance_of, refusal, stored_bots
from evenhand.sim.scenarios.networks import playable_network, read_network
from evenhand.sim.scenarios.scenario import Scenario

if TYPE_CHECKING:
    import pandas as pd

_CHUNK_NAME = re.compile(r"([0-9]{12})-([0-9]{12})\.parquet")


def chunk_games(name: str) -> range | None:
    """The games in a file of that name, if it is named like a chunk."""
    ends = _CHUNK_NAME.fullmatch(name)
    return range(int(ends[1]), int(ends[2]) + 1) if ends else None


def parquet_files(folder: Path) -> Iterator[Path]:
    """Every file that pandas would read as part of a run's tables."""
    for table in TABLES:
        with suppress(FileNotFoundError), os.scandir(folder / table) as entries:
            for name in (entry.name for entry in entries):
                if name.endswith(".parquet") and not name.startswith("."):
                    yield folder / table / name


def chunk_file(folder: Path, stamp: str, table: str, games: range) -> ChunkFile:
    return ChunkFile(
        folder / table / f"{games.start:012d}-{games.stop - 1:012d}.parquet",
        f"{stamp} {table} {games.start} {games.stop}",
        f"`{resume_line(folder)}` plays it again",
    )


def check_belongs(path: Path, stamp: str) -> None:
    """Refuse one of `parquet_files` that the run with this stamp did not write."""
    games = chunk_games(path.name)
    if games is None:
        raise InputError(f"{path} does not belong here; move it away")
    with suppress(LostChunk):  # a power cut can leave an empty one
        chunk_file(path.parent.parent, stamp, path.parent.name, games).footer()


class Fetched(NamedTuple):
    """The bytes of a chunk's files, which can be decoded on any machine."""

    files: list[tuple[ChunkFile, bytes | None]]
    names: Vocabularies

    def logs(self) -> Logs:
        return Logs(*(file.decoded(data, self.names) for file, data in self.files))

    def read(self) -> Chunk:
        return Chunk(*(as_frame(columns, self.names) for columns in self.logs()))

    def lost(self) -> list[Path]:
        """Every file that is missing or damaged. Another run's file is still refused."""
        paths = []
        for file, data in self.files:
            try:
                file.decoded(data, self.names)
            except LostChunk:
                paths.append(file.path)
        return paths


@dataclass(frozen=True)
class Run:
    """A run folder, opened. `tables` loads whole logs into pandas; `scan` does not load them."""

    folder: Path
    manifest: Manifest
    scenario: Scenario
    # run.json as it stands in the file, which its stamp was made from.
    contents: dict[str, Any] = field(repr=False)
    provenance: Provenance = field(repr=False)
    notices: tuple[str, ...] = ()

    @property
    def games(self) -> int:
        """How many games have been played."""
        return self.manifest.games_done

    @property
    def tables(self) -> Mapping[str, "pd.DataFrame"]:
        return _Tables(self)

    @check_types
    def scan(self, table: str) -> pl.LazyFrame:
        """One of `games`, `seats` and `picks`, as a polars query.

        Each file is first read through once, since polars would not notice damage.
        """
        if table not in TABLES:
            raise InputError(unknown("table", table, TABLES))
        self.check_listing()
        files = [self._file(table, games) for games in self.ranges()]
        for file in files:
            file.decoded(file.fetch(), {})
        return pl.scan_parquet([f.path for f in files], glob=False) if files else pl.LazyFrame()

    def ranges(self) -> Iterator[range]:
        return chunks(self.games, self.manifest.chunk_games)

    def range_of(self, game: int) -> range:
        """The chunk that holds a game."""
        start = game - game % self.manifest.chunk_games
        return range(start, min(start + self.manifest.chunk_games, self.games))

    def _file(self, table: str, games: range) -> ChunkFile:
        return chunk_file(self.folder, self.manifest.stamp, table, games)

    def files(self, games: range) -> list[ChunkFile]:
        """A chunk's file for each of `TABLES`."""
        return [self._file(table, games) for table in TABLES]

    def fetch(self, games: range) -> Fetched:
        files = [(file, file.fetch()) for file in self.files(games)]
        return Fetched(files, vocabularies(self.scenario))

    def holds(self, games: range) -> bool:
        """Whether these games are exactly one of the chunks that run.json counts."""
        return games.start < self.games and self.range_of(games.start) == games

    def leftovers(self) -> Iterator[Path]:
        """Files of this run's games that run.json does not count. Any others are refused."""
        for path in parquet_files(self.folder):
            games = chunk_games(path.name)
            if games is None or not self.holds(games):
                check_belongs(path, self.manifest.stamp)
                yield path

    def check_listing(self) -> None:
        """Refuse files that pandas would read along with the run's, and that we would not."""
        for path in self.leftovers():
            # An unfinished run may be in the middle of a write, and its report says as much.
            if self.games >= self.manifest.games:
                raise InputError(
                    f"{path} is not among the run's {self.games:,} games; "
                    f"`{resume_line(self.folder)}` removes it"
                )

    def check_playable(self) -> None:
        """Refuse to play this run's games again if they would go differently."""
        if mismatch := self.provenance.mismatch:
            why = refusal(self.scenario.game, mismatch, self.manifest.release)
            raise InputError(f"{self.folder} {why}. `report` still reads it")


class _Tables(Mapping[str, "pd.DataFrame"]):
    def __init__(self, run: Run) -> None:
        self._run = run

    def __getitem__(self, table: str) -> "pd.DataFrame":
        if table not in TABLES:
            raise KeyError(table)
        return self._run.scan(table).collect().to_pandas()

    def __iter__(self) -> Iterator[str]:
        return iter(TABLES)

    def __len__(self) -> int:
        return len(TABLES)


def _count_games(run: Run) -> Run:
    """Count the games from the files, since the spare copy of run.json is not kept up to date."""
    stored = [chunk_games(path.name) for path in parquet_files(run.folder)]
    whole = [games.stop for games, n in Counter(stored).items() if games and n == len(TABLES)]
    done = {"games_done": min(run.manifest.games, max([run.games, *whole]))}
    notice = f"{run.folder / MANIFEST} was damaged, so the run was read from its spare copy."
    manifest = run.manifest.model_copy(update=done)
    return replace(run, manifest=manifest, contents=run.contents | done, notices=(notice,))


def with_networks(scenario: Scenario, folder: Path, is_playable: bool = True) -> Scenario:
    """Load the bots' networks, which run.json only names, from their files in `folder`."""
    reader = playable_network if is_playable else read_network
    read = cache(partial(reader, scenario.game, folder))
    bots = [replace(bot, networks=list(map(read, bot.networks))) for bot in scenario.bots]
    return replace(scenario, bots=bots)


@check_types
def open_run(folder: str | os.PathLike[str], game: GameSource | None = None) -> Run:
    """Open a run, to read its logs.

    Args:
        folder: A folder that `simulate` wrote.
        game: The game's own folder, if it is not installed. A run never names code to run.
    """
    path = as_path(folder)
    manifest, contents, is_spare = read_manifest(path)
    try:
        found = stored_game(manifest.game, game)
        played = provenance_of(found, contents)
        scenario = Scenario(
            played.rules,
            manifest.players,
            stored_bots(found, manifest.bots),
            manifest.seed,
            manifest.deal,
            gifts=manifest.gifts,
        )
    except InputError as error:
        raise InputError(f"{path / MANIFEST}: {error}") from None
    scenario = with_networks(scenario, path, not played.mismatch)
    if not is_unedited(contents, scenario):
        remedy = f", or copy {SPARE} over it" if (path / SPARE).is_file() else ""
        raise InputError(
            f"{path / MANIFEST} was edited, and no longer describes the games in the logs; undo "
            f"the edit{remedy}"
        )
    run = Run(path, manifest, scenario, contents, played)
    return _count_games(run) if is_spare else run
