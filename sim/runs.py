"""Run folders: run.json, and one Parquet file for each table and chunk."""

import hashlib
import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import BaseModel, Field, ValidationError

from evenhand import __version__
from evenhand.sim.bots import Bot
from evenhand.sim.errors import InputError, unknown
from evenhand.sim.files import as_path, make_folder, read_text, replacing, similar_path, write_text
from evenhand.sim.logs import TABLES, Chunk, vocabularies
from evenhand.sim.rules.model import first_problem
from evenhand.sim.rules.ruleset import load_rules
from evenhand.sim.runner import chunk_size, chunks
from evenhand.sim.scenario import MAX_GAMES, MAX_SEED, Fixed, Scenario

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 1
MANIFEST = "run.json"
PAGE = "report.html"
# Stamped on every chunk file, to tell it from another run's.
_STAMP = b"evenhand"


class Manifest(BaseModel):
    format: int
    game: str
    release: str
    behaviour: int
    players: int
    # A digest of all that decides the games, repeated in every chunk file.
    stamp: str
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)]
    games: Annotated[int, Field(ge=1, le=MAX_GAMES)]
    games_done: Annotated[int, Field(ge=0)]
    chunk_games: Annotated[int, Field(ge=1)]
    deal: list[Fixed]
    bots: list[Bot]
    rules: dict[str, Any]


@dataclass(frozen=True)
class Run:
    """A run folder, opened. `tables` loads whole logs into pandas; `scan` does not load them."""

    folder: Path
    manifest: Manifest
    scenario: Scenario

    @property
    def games(self) -> int:
        """How many games have been played."""
        return self.manifest.games_done

    @property
    def tables(self) -> Mapping[str, "pd.DataFrame"]:
        return _Tables(self)

    def scan(self, table: str) -> pl.LazyFrame:
        """One of `games`, `seats` and `picks`, as a polars query."""
        if table not in TABLES:
            raise InputError(unknown("table", table, TABLES))
        paths = [self._checked_path(table, games) for games in self.ranges()]
        return pl.scan_parquet(paths, glob=False) if paths else pl.LazyFrame()

    def ranges(self) -> Iterator[range]:
        return chunks(self.games, self.manifest.chunk_games)

    def range_of(self, game: int) -> range:
        """The chunk that holds a game."""
        start = game - game % self.manifest.chunk_games
        return range(start, min(start + self.manifest.chunk_games, self.games))

    def _path(self, table: str, games: range) -> Path:
        return self.folder / table / f"{games.start:012d}-{games.stop - 1:012d}.parquet"

    def _checked_path(self, table: str, games: range) -> Path:
        path = self._path(table, games)
        try:
            stamp = (pq.read_metadata(path).metadata or {}).get(_STAMP)
        except FileNotFoundError:
            raise InputError(f"{path} is missing from the run") from None
        except (OSError, pa.ArrowException):
            raise InputError(f"{path} is damaged or cut short") from None
        if stamp != self._stamp(table, games):
            raise InputError(f"{path} does not belong here: it holds other games")
        return path

    def _stamp(self, table: str, games: range) -> bytes:
        return f"{self.manifest.stamp} {table} {games.start} {games.stop}".encode()

    def read_chunk(self, games: range) -> Chunk:
        frames, names = [], vocabularies(self.scenario)
        for table in TABLES:
            path = self._checked_path(table, games)
            try:
                frame = pl.read_parquet(path, glob=False)
                frames.append(
                    frame.cast({c: pl.Enum(names[c]) for c in frame.columns if c in names})
                )
            except (OSError, pl.exceptions.PolarsError, pl.exceptions.PanicException):
                raise InputError(f"{path} is damaged") from None
        return Chunk(*frames)

    def write_chunk(self, games: range, chunk: Chunk) -> None:
        for table, frame in zip(TABLES, chunk, strict=True):
            text = frame.with_columns(pl.col(pl.Enum).cast(pl.String))
            stamp = {_STAMP.decode(): self._stamp(table, games).decode()}
            with replacing(self._path(table, games)) as draft:
                text.write_parquet(draft, compression="zstd", compression_level=1, metadata=stamp)

    def record_progress(self, games_done: int) -> None:
        self.manifest.games_done = games_done
        write_text(self.folder / MANIFEST, self.manifest.model_dump_json(indent=1) + "\n")

    def finish(self, games: int) -> None:
        """End the run at `games`, which may be fewer than were planned."""
        self.manifest.games = games
        self.record_progress(games)

    def drop_unrecorded(self) -> None:
        """Delete chunks that workers wrote beyond the recorded games. No worker may be running."""
        for table in TABLES:
            kept = {self._path(table, chunk) for chunk in self.ranges()}
            for surplus in set((self.folder / table).glob("*.parquet")) - kept:
                surplus.unlink()

    def check_playable(self) -> None:
        """Refuse to play this run's games again if this release would play them differently."""
        if self.manifest.behaviour != self.scenario.game.behaviour:
            raise InputError(
                f"{self.folder} was played by behaviour version {self.manifest.behaviour}, and "
                f"this release has {self.scenario.game.behaviour}; use evenhand "
                f"{self.manifest.release}"
            )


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


def create_run(folder: Path, scenario: Scenario, games: int, overwrite: bool) -> Run:
    _claim(folder, overwrite)
    manifest = Manifest(
        format=FORMAT,
        game=scenario.game.name,
        release=__version__,
        behaviour=scenario.game.behaviour,
        players=scenario.players,
        stamp="",
        seed=scenario.seed,
        games=games,
        games_done=0,
        chunk_games=chunk_size(scenario),
        deal=list(scenario.deal),
        bots=list(scenario.bots),
        rules=scenario.rules.to_dict(),
    )
    settings = manifest.model_dump_json(exclude={"release", "games", "chunk_games"})
    manifest.stamp = hashlib.sha256(settings.encode()).hexdigest()[:16]
    run = Run(folder, manifest, scenario)
    run.record_progress(0)
    return run


def check_free(folder: Path, overwrite: bool) -> None:
    """Refuse a folder whose contents a new run would destroy, unless they are a run's and asked."""
    if (folder / MANIFEST).exists():
        if not overwrite:
            raise InputError(
                f"{folder} already holds a run; choose another --out, or pass --overwrite"
            )
        _read_manifest(folder)
        return
    for table in TABLES:
        if (folder / table).exists():
            raise InputError(
                f"{folder / table} exists and is not part of a run; choose another --out"
            )


def _claim(folder: Path, overwrite: bool) -> None:
    check_free(folder, overwrite)
    make_folder(folder)
    replaces = (folder / MANIFEST).exists()
    for table in TABLES:
        try:
            (folder / table).mkdir(exist_ok=replaces)
        except FileExistsError:
            raise InputError(f"{folder} is being written by another run") from None
        for stale in (folder / table).glob("*.parquet"):
            stale.unlink()


def _read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not folder.exists():
        raise InputError(f"{folder}: no such run folder{similar_path(folder)}")
    if not path.is_file():
        nearby = [folder.parent / MANIFEST, *sorted(folder.glob(f"*/{MANIFEST}"))]
        runs = [other.parent for other in nearby if other.is_file()]
        hint = f"; did you mean {runs[0]}?" if runs else "; `evenhand simulate` makes one"
        raise InputError(f"{folder} is not a run folder (it has no {MANIFEST}){hint}")
    try:
        contents = json.loads(read_text(path))
        if isinstance(contents, dict) and contents.get("format") in range(FORMAT + 1, 1000):
            release = contents.get("release")
            raise InputError(f"{folder} is in a newer format; it needs evenhand {release} or later")
        return Manifest.model_validate(contents)
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{path} is damaged: {error}") from None
    except ValidationError as error:
        problem = " ".join(first_problem(error)).strip()
        raise InputError(f"{path} does not describe a run: {problem}") from None


def open_run(folder: str | os.PathLike[str]) -> Run:
    """Open a folder that `simulate` wrote."""
    path = as_path(folder)
    manifest = _read_manifest(path)
    try:
        rules = load_rules(manifest.game, manifest.rules | {"complete": True})
        scenario = Scenario(rules, manifest.players, manifest.bots, manifest.seed, manifest.deal)
    except InputError as error:
        raise InputError(f"{path / MANIFEST}: {error}") from None
    return Run(path, manifest, scenario)
