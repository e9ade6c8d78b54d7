"""Read files of any known kind into one account of their plays."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from evenhand.analysis.plays.bgg import BGG, read_bgg
from evenhand.analysis.plays.bgstats import BG_STATS, read_bgstats
from evenhand.analysis.plays.columns import Headings
from evenhand.analysis.plays.record import Aside, Log, Play
from evenhand.analysis.plays.repeats import once_each
from evenhand.analysis.plays.screening import screened
from evenhand.analysis.plays.sheet import read_sheets
from evenhand.sim.base.errors import InputError
from evenhand.sim.base.names import counted
from evenhand.sim.base.reading import read_text
from evenhand.sim.game import Game
from evenhand.sim.rules.sheets.reading import is_workbook
from evenhand.sim.tabular.delimited import read_delimited

MAX_FILES = 1_000
MAX_EXPORT_BYTES = 30_000_000
MAX_PLAYS = 5_000

_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*\{)')
_XML = re.compile(r"<\?xml|<plays\b|<!doctype|<html", re.IGNORECASE)


@dataclass(frozen=True)
class Account:
    """Every play of every file, used or set aside."""

    kinds: list[str]
    plays: list[Play]
    notices: list[str]

    @property
    def used(self) -> list[Play]:
        return [play for play in self.plays if play.aside is None]


def read_plays(game: Game, items: list[str], paths: Sequence[Path]) -> Account:
    """`items` are the names of what the rules can deal."""
    if not 1 <= len(paths) <= MAX_FILES:
        raise InputError(f"name from 1 to {MAX_FILES:,} files of plays")
    logs, ours = [], 0
    for path in paths:
        logs.append(_read(game, items, path))
        ours += sum(play.aside != Aside.OTHER_GAME for play in logs[-1].plays)
        if ours > MAX_PLAYS:
            raise InputError(f"{path}: goes past the limit of {MAX_PLAYS:,} plays of one game")
    deleted = frozenset().union(*(log.deleted_ids for log in logs))
    plays, notices = [], []
    for number, log in enumerate(logs, start=1):
        for play in log.plays:
            aside = Aside.DELETED if play.ids.get(BG_STATS) in deleted else play.aside
            plays.append(screened(game, replace(play, file=number, aside=aside)))
        remarks = log.notices if log.plays else ["holds no plays", *log.notices]
        notices += [f"File {number} {remark}." for remark in remarks]
    return Account([log.kind for log in logs], once_each(plays), notices + _missing_pages(logs))


def _read(game: Game, items: list[str], path: Path) -> Log:
    headings = Headings(game)
    if is_workbook(path):
        from evenhand.sim.tabular.xlsx import read_xlsx  # openpyxl is slow to import

        return read_sheets(headings, items, path, read_xlsx(path, numbered=True))
    text, suffix = read_text(path, MAX_EXPORT_BYTES), path.suffix.lower()
    if not text.strip():
        raise InputError(f"{path}: the file is empty")
    if _JSON.match(text):
        return read_bgstats(game, items, path, text)
    if suffix == ".xml" or _XML.search(text, endpos=300):
        return read_bgg(game, items, path, text)
    if suffix in (".json", ".bgsplay"):
        return read_bgstats(game, items, path, text)
    grid = read_delimited(path, lambda heading: headings.meaning(heading) is not None)
    return read_sheets(headings, items, path, [grid])


def _missing_pages(logs: list[Log]) -> list[str]:
    stated = max(log.stated_total for log in logs)
    found = len({play.ids.get(BGG) for log in logs if log.kind == BGG for play in log.plays})
    if found >= stated:
        return []
    return [
        f"BoardGameGeek lists {counted(stated, 'play')}, and these pages hold {found:,}: "
        "save the other pages too."
    ]
