"""The versions of a game that `compare` is given, and the games that are stored for each."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from evenhand.analysis.tables import Tables, records
from evenhand.result import Result
from evenhand.sim.base.errors import InputError, normalized
from evenhand.sim.base.files import as_path
from evenhand.sim.base.names import number_repeats
from evenhand.sim.base.reading import file_title
from evenhand.sim.game import GameSpec
from evenhand.sim.rules.ruleset import Rules, load_rules, published
from evenhand.sim.runs.folder import Run, open_run
from evenhand.sim.runs.manifest import MANIFEST
from evenhand.sim.runs.provenance import Provenance
from evenhand.study.options import as_list
from evenhand.study.study_record import holds_record, read_record

PUBLISHED = "published"
MAX_VERSIONS = 12

Source: TypeAlias = str | os.PathLike[str] | Rules | Mapping[str, Any] | Run | Result


class Stored(NamedTuple):
    """The games that are kept for one table size."""

    bots_label: str
    # None if the study did not record it.
    bots_digest: str | None
    games: int


@dataclass(frozen=True)
class Version:
    name: str
    rules: Rules
    # The word `published`, or a folder; None for a file, or for rules that came as an object.
    place: str | Path | None = None
    # The stored games by table size. Their results are in `run`, or else in a study's `tables`.
    stored: dict[int, Stored] = field(default_factory=dict)
    run: Run | None = None
    tables: Tables = field(default_factory=dict)
    # Why its stored games are not comparable, if they are not.
    why_unused: str = ""


def _why_unused(provenance: Provenance, has_deal: bool) -> str:
    if has_deal:
        return "were played with --deal"
    return f"were played {provenance.mismatch}" if provenance.mismatch else ""


def _in_run(game: GameSpec, folder: Path) -> Version:
    run = open_run(folder, game)
    run.check_listing()
    table = run.scenario
    why_unused = _why_unused(run.provenance, bool(table.deal or table.gifts))
    games = Stored(table.bots_label, table.bots_digest, run.games)
    stored = {table.players: games} if run.games else {}
    return Version(folder.resolve().name, table.rules, folder, stored, run, why_unused=why_unused)


def _in_study(game: GameSpec, folder: Path) -> Version:
    provenance, has_deal, bots, tables = read_record(folder, game)
    stored = {
        row.players: Stored(row.bots, bots.get(row.players), row.games)
        for row in records(tables["seats"])
    }
    why_unused = _why_unused(provenance, has_deal)
    return Version(
        folder.resolve().name, provenance.rules, folder, stored, None, tables, why_unused
    )


def _in_folder(game: GameSpec, folder: Path) -> Version:
    if (folder / MANIFEST).is_file():
        return _in_run(game, folder)
    if holds_record(folder):
        return _in_study(game, folder)
    raise InputError(
        f"{folder} holds neither a run nor a study that `balance` wrote with its rules; give its "
        "rules file instead"
    )


def _read(game: GameSpec, source: Source, number: int) -> Version | Path:
    if isinstance(source, Rules | Mapping):
        return Version(f"version {number}", load_rules(game, source))
    if isinstance(source, Result):
        if not source.files.keys() & {"run", "report"}:
            raise InputError("this result has no folder to compare")
        return source.files.get("run") or source.files["report"].parent
    if isinstance(source, str) and normalized(source) == PUBLISHED:
        return Version(PUBLISHED, published(game), PUBLISHED)
    path = source.folder if isinstance(source, Run) else as_path(source)
    if path.is_dir():
        return path
    return Version(file_title(path), load_rules(game, path))


def _respelled(tree: Any, others: list[Any]) -> Any:
    """`tree`, with each name spelled as in the first of `others` that has it."""
    if not isinstance(tree, dict):
        return tree
    tables = [other for other in others if isinstance(other, dict)]
    spellings = {normalized(name): name for table in reversed(tables) for name in table}
    names = {name: spellings.get(normalized(name), name) for name in tree}
    return {new: _respelled(tree[old], [t.get(new) for t in tables]) for old, new in names.items()}


def _spelled_alike(game: GameSpec, versions: list[Version]) -> Iterator[Version]:
    """Make `angkor_wat` and "Angkor Wat" one name. Versions with stored games keep theirs."""
    trees = [each.rules.to_dict() for each in sorted(versions, key=lambda each: not each.stored)]
    for version in versions:
        tree = _respelled(own := version.rules.to_dict(), trees)
        is_kept = version.stored or tree == own
        whole = tree | {"complete": True}
        yield version if is_kept else replace(version, rules=load_rules(game, whole))


def read_sources(game: GameSpec, sources: Iterable[Any]) -> list[Version | Path]:
    """Each source as a version, or as a folder to read later: values that a checkpoint can hold."""
    given = as_list(sources)
    if not 2 <= len(given) <= MAX_VERSIONS:
        raise InputError(
            f"give 2 to {MAX_VERSIONS} versions to compare, not {len(given)}; `{PUBLISHED}` names "
            "the game as it is sold"
        )
    return [_read(game, source, number) for number, source in enumerate(given, 1)]


def versions_of(game: GameSpec, sources: list[Version | Path]) -> list[Version]:
    """The versions, with folders read, spellings matched and repeated names numbered."""
    versions = [_in_folder(game, each) if isinstance(each, Path) else each for each in sources]
    versions = list(_spelled_alike(game, versions))
    names = number_repeats([version.name for version in versions])
    return [replace(each, name=name) for each, name in zip(versions, names, strict=True)]
