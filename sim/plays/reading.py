"""Read log files of any known kind, and combine their plays."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from evenhand.sim.base.errors import InputError
from evenhand.sim.base.names import counted, label
from evenhand.sim.base.reading import read_text
from evenhand.sim.plays import anonymous
from evenhand.sim.plays.bgg import read_bgg
from evenhand.sim.plays.bgstats import read_bgstats
from evenhand.sim.plays.duplicates import mark_duplicates
from evenhand.sim.plays.fields import TargetGame
from evenhand.sim.plays.missing_pages import missing_pages
from evenhand.sim.plays.model import BG_STATS, LoadedPlays, LogFile, Play, SetAside, check_count
from evenhand.sim.plays.sheet import read_sheets
from evenhand.sim.plays.validation import validated
from evenhand.sim.tabular.reading import WORKBOOKS

MAX_FILES = 1_000
MAX_EXPORT_BYTES = 30_000_000
MAX_ELEMENTS = 1_000_000

_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*\{)')
_XML = re.compile(r"<(?:\?xml|!doctype|plays|html|div|error|message)|^unauthorized", re.IGNORECASE)


def read_plays(target: TargetGame, paths: Sequence[Path]) -> LoadedPlays:
    if not 1 <= len(paths) <= MAX_FILES:
        raise InputError(f"name from 1 to {MAX_FILES:,} files of plays")
    if copies := [path for path in paths if path.name == anonymous.FILE]:
        if len(paths) > 1:
            raise InputError(f"{copies[0]} has no names to find repeats by, so it goes alone")
        return anonymous.read_copy(target, paths[0])
    logs, ours = [], 0
    for path in paths:
        logs.append(_read(target, path))
        ours += sum(play.aside != SetAside.OTHER_GAME for play in logs[-1].plays)
        check_count(path, ours)
    deleted = frozenset().union(*(log.deleted_ids for log in logs))
    plays, notices = [], []
    for number, log in enumerate(logs, start=1):
        for play in log.plays:
            aside = SetAside.DELETED if play.ids.get(BG_STATS) in deleted else play.aside
            plays.append(validated(target.game, replace(play, file=number, aside=aside)))
        remarks = log.notices if log.plays else ["holds no plays", *log.notices]
        notices += [f"File {number} {remark}." for remark in remarks]
    plays = mark_duplicates(plays)
    notices += [*missing_pages(logs), *_expansion_notices(target, plays)]
    return LoadedPlays([log.kind for log in logs], plays, notices)


def _read(target: TargetGame, path: Path) -> LogFile:
    if (suffix := path.suffix.lower()) not in WORKBOOKS:
        text = read_text(path, MAX_EXPORT_BYTES)
        if not text.strip():
            raise InputError(f"{path}: the file is empty")
        if sum(map(text.count, "<{[")) > MAX_ELEMENTS:
            raise InputError(f"{path}: more than the limit of {MAX_ELEMENTS:,} tags or brackets")
        if not _JSON.match(text) and (suffix == ".xml" or _XML.search(text, endpos=300)):
            return read_bgg(target, path, text)
        if _JSON.match(text) or suffix in (".json", ".bgsplay"):
            return read_bgstats(target, path, text)
    return read_sheets(target, path)


def _expansion_notices(target: TargetGame, plays: list[Play]) -> Iterator[str]:
    for name in target.game.plays.expansions:
        if name in target.expansions:
            if count := sum(not play.aside and name not in play.expansions for play in plays):
                yield f"Assumed {label(name)} in {counted(count, 'play')} with no sign of it."
        elif count := sum(p.aside == SetAside.EXPANSION and name in p.expansions for p in plays):
            yield f"Set aside {counted(count, 'play')} with {label(name)}; try --with {name}."
