"""Write a run folder, so that whatever ends the process, it can be read and finished.

A chunk's files appear whole, and only then does run.json count them. Only the one process that
holds the lock writes, and only from one thread.
"""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from pydantic_core import to_json
from rich.filesize import decimal

from evenhand import __version__
from evenhand.sim.base.errors import InputError
from evenhand.sim.base.files import TEMP_FILES, free_bytes, remove, write_bytes, write_lock
from evenhand.sim.base.names import counted
from evenhand.sim.base.shell import resume_line
from evenhand.sim.driver.runner import chunk_size
from evenhand.sim.registry import folder_of
from evenhand.sim.rules.ruleset import stored_form
from evenhand.sim.runs.chunk_files import LostChunk, encoded
from evenhand.sim.runs.folder import Run, check_belongs, open_run, parquet_files
from evenhand.sim.runs.logs import TABLES, Logs, play_logs, vocabularies
from evenhand.sim.runs.manifest import FORMAT, MANIFEST, SPARE, Manifest, read_manifest, stamp_of
from evenhand.sim.runs.provenance import Provenance
from evenhand.sim.scenarios.bots import Bot, with_defaults
from evenhand.sim.scenarios.networks import Network
from evenhand.sim.scenarios.scenario import Scenario

LOCK = ".lock"
_BLOCK_BYTES = 4096
# Left free for run.json, a report, and the error of an estimate from a few games.
_SPARE_BYTES, _SPARE_SHARE = 200_000, 0.02


def run_lock(folder: Path) -> AbstractContextManager[None]:
    return write_lock(folder, folder / LOCK)


def check_free(folder: Path, overwrite: bool) -> None:
    """Refuse a folder whose contents a new run would destroy, except a run's with `overwrite`."""
    if (folder / MANIFEST).exists():
        if not overwrite:
            raise InputError(
                f"{folder} already holds a run; choose another --out, pass --overwrite, or go on "
                f"with `{resume_line(folder)}`"
            )
        stamp = read_manifest(folder).manifest.stamp
        for path in parquet_files(folder):
            check_belongs(path, stamp)
        return
    for table in TABLES:
        if (folder / table).exists():
            raise InputError(
                f"{folder / table} exists and is not part of a run; choose another --out"
            )


def files_of(scenario: Scenario, logs: Logs, stamps: Sequence[str]) -> list[bytes]:
    names = vocabularies(scenario)
    return [encoded(columns, names, stamp) for columns, stamp in zip(logs, stamps, strict=True)]


def bytes_a_game(scenario: Scenario, sample: Logs, chunk_games: int) -> float:
    """The disk space for one game, estimated from a sample, with the files' overhead."""

    def size(logs: Logs) -> int:
        return sum(map(len, files_of(scenario, logs, TABLES)))

    fixed = size(Logs(*({name: values[:1] for name, values in t.items()} for t in sample)))
    each = (size(sample) - fixed) / len(sample.games["game"])
    return each + (fixed + len(TABLES) * _BLOCK_BYTES / 2) / chunk_games


def check_room(folder: Path, games: int, each: float, replaces: bool = False) -> None:
    """Refuse games that would not fit. With `replaces`, the logs now there count as free."""
    free = free_bytes(folder)
    needed = games * each * (1 + _SPARE_SHARE) + _SPARE_BYTES
    if replaces and needed > free:
        free += sum(path.stat().st_size for path in parquet_files(folder))
    if needed > free:
        raise InputError(
            f"the logs of {games:,} games need about {decimal(round(needed))}, and {folder} has "
            f"{decimal(free)} free; make room, play fewer, or use `balance`, which keeps no logs"
        )


def _save(run: Run, **changes: Any) -> Run:
    """Write run.json with these changes. Other keys stay as they are, so that its stamp fits."""
    contents = run.contents | changes
    text = to_json(contents, indent=1) + b"\n"
    write_bytes(run.folder / MANIFEST, text)
    if changes.keys() != {"games_done"}:
        write_bytes(run.folder / SPARE, text)
    return replace(run, manifest=run.manifest.model_copy(update=changes), contents=contents)


def _networks(bots: Sequence[Bot]) -> set[Network]:
    return {network for bot in bots for network in bot.networks}


def create_run(folder: Path, scenario: Scenario, games: int, precision: float | None) -> Run:
    """Start a run, in place of any that is there. Hold the lock, and call `check_free` first."""
    manifest = Manifest(
        format=FORMAT,
        game=scenario.game.name,
        release=__version__,
        behaviour=scenario.game.rules.behaviour,
        players=scenario.players,
        stamp="",
        seed=scenario.seed,
        games=games,
        precision=precision,
        games_done=0,
        chunk_games=chunk_size(scenario),
        deal=list(scenario.deal),
        gifts=list(scenario.gifts),
        bots=[with_defaults(scenario.game, bot) for bot in scenario.bots],
        rules=stored_form(scenario.rules),
    )
    earlier = read_manifest(folder).manifest.bots if (folder / MANIFEST).exists() else []
    for stale in [*parquet_files(folder), *(folder / n.file_name for n in _networks(earlier))]:
        remove(stale)
    for network in _networks(scenario.bots):
        write_bytes(folder / network.file_name, network.data)
    contents = manifest.model_dump(mode="json", exclude=None if scenario.gifts else {"gifts"})
    played = Provenance(scenario.rules, manifest.behaviour, "")
    return _save(Run(folder, manifest, scenario, contents, played), stamp=stamp_of(contents))


def _stored_columns(run: Run, table: int) -> list[str] | None:
    for games in run.ranges():
        with suppress(LostChunk):
            return list(run.files(games)[table].footer().schema.names)
    return None


def columns_of(run: Run) -> list[list[str]]:
    """The columns to write in each table: those that it already has. This runs the engine."""
    columns = []
    for table, written in enumerate(play_logs(run.scenario, range(0))):
        own = _stored_columns(run, table) or list(written)
        if not set(own) <= set(written):
            raise InputError(
                f"{run.folder} has other columns than this release writes; use evenhand "
                f"{run.manifest.release}"
            )
        columns.append(own)
    return columns


def check_extensible(run: Run) -> None:
    """Refuse to extend a run if a stored chunk now plays differently, which digests can miss."""
    columns = columns_of(run)
    for games in run.ranges():
        with suppress(LostChunk):
            stored, again = run.fetch(games).logs(), play_logs(run.scenario, games).only(columns)
            tables = zip(stored, again, strict=True)
            if all(np.array_equal(old[name], new[name]) for old, new in tables for name in old):
                return
            raise InputError(
                f"{run.folder}: its games do not play as logged, so more cannot be added; use "
                f"evenhand {run.manifest.release}, with the game as it was"
            )


def _tidy(run: Run) -> None:
    """Delete what a write that was cut short left behind."""
    for folder in (run.folder, *(run.folder / table for table in TABLES)):
        for temp in folder.glob(TEMP_FILES):
            temp.unlink()
    for path in list(run.leftovers()):
        remove(path)


class Recorder:
    """Adds to a run whose lock is held. `run` is always what run.json says."""

    def __init__(self, run: Run) -> None:
        self.run = run

    def plan(self, games: int, precision: float | None) -> None:
        self.run = _save(self.run, games=games, precision=precision)

    def add(self, games: range, files: Sequence[bytes]) -> None:
        """Write a chunk: the next one, a longer version of the last, or one that was lost."""
        before = self.run
        for file, data in zip(before.files(games), files, strict=True):
            write_bytes(file.path, data)
        if games.stop > before.games:
            self.run = _save(before, games_done=games.stop)
            if games.start < before.games:
                for shorter in before.files(before.range_of(games.start)):
                    remove(shorter.path)


@contextmanager
def recording(run: Run) -> Iterator[Recorder]:
    """Yield a `Recorder`. An error that ends the block gets a note on how to resume the run."""
    _tidy(run)
    try:
        for table in TABLES:
            (run.folder / table).mkdir(exist_ok=True)
        yield Recorder(run)
    except BaseException as error:
        with suppress(OSError, InputError):
            run = open_run(run.folder, run.scenario.game)
            error.add_note(
                f"{run.folder} keeps {counted(run.games, 'game')}; go on with "
                f"`{resume_line(run.folder, folder_of(run.scenario.game))}`"
            )
            _tidy(run)
        raise
