"""Names in cells. One in double quotes is taken to the letter, so that any name can be written."""

import json
import re
from collections.abc import Iterable, Mapping

from evenhand.sim.rules.merging import find_name
from evenhand.sim.rules.sheets.words import word_in
from evenhand.sim.tabular.grid import Cell, tidied

QUOTED = r'"(?:[^"\\]|\\.)*+"'
_MARKDOWN = re.compile(r"(`|\*\*)(.+)\1")
_LIST_MARKS = re.compile(r'[,;"\[\]]')


def _verbatim(text: str) -> str | None:
    try:
        return str(json.loads(text)) if re.fullmatch(QUOTED, text.strip()) else None
    except ValueError:
        return None


def bare(text: str) -> str:
    """The name without its quotes or backticks."""
    marked = _MARKDOWN.fullmatch(tidied(text))
    return _verbatim(text) or (marked[2].strip() if marked else tidied(text))


def name_in(cell: Cell) -> str:
    return bare(as_typed(cell))


def as_typed(cell: Cell) -> str:
    """The text of a cell that is about to be used."""
    if cell.flaw:
        raise cell.refuse(cell.flaw)
    return cell.value if isinstance(cell.value, str) else cell.text


def own_name(text: str, usual: Iterable[str], aliases: Mapping[str, str]) -> str:
    """The name that a row gives its entry: one of the `usual` ones if it spells one."""
    return _verbatim(text) or find_name(bare(text), usual, aliases) or bare(text)


def written(name: str, usual: Iterable[str], aliases: Mapping[str, str]) -> str:
    """What to put in a cell so that it reads as this name."""
    plain = own_name(name, usual, aliases) == name and not word_in(name)
    return name if plain else json.dumps(name, ensure_ascii=False)


def written_in_list(name: str) -> str:
    plain = bare(name) == name and not _LIST_MARKS.search(name)
    return name if plain else json.dumps(name, ensure_ascii=False)
