"""Read a CSV or TSV file into a grid."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from evenhand.sim.base.errors import InputError
from evenhand.sim.base.reading import read_text
from evenhand.sim.tabular.grid import Cell, Grid

_SEPARATORS = ",;\t|"
_SAMPLE_CHARACTERS = 20_000
_DECLARED = re.compile(r'"?sep=([,;\t|])', re.IGNORECASE)
_MARKDOWN_RULE = re.compile(r"^ *\| *:?-[-:| ]*$", re.MULTILINE)


def read_delimited(path: Path, meaning: Callable[[str], object]) -> Grid:
    """Read a delimited file. `meaning` recognises headings, which reveal the separator."""
    text, place = _MARKDOWN_RULE.sub("", read_text(path)), str(path)
    separator = _separator(text, meaning)
    if separator in ",;":
        return replace(Grid.of("", place, _cells(text, separator, place)), separator=separator)
    # Between tabs, Excel uses quotes as in a CSV, and other programs leave them as plain text.
    with suppress(InputError):
        grid = Grid.of("", place, _cells(text, separator, place))
        values = (str(cell.value) for row in grid.rows for cell in row.cells.values())
        if not any(separator in value and "\n" in value for value in values):
            return grid
    return Grid.of("", place, _cells(text, separator, place, quote=None))


def _separator(text: str, meaning: Callable[[str], object]) -> str:
    """The separator that gives the most headings. csv.Sniffer is fooled by `2,0` and by titles."""
    if declared := _DECLARED.match(text):
        return declared[1]
    lines = text[:_SAMPLE_CHARACTERS].replace('"', "").split("\n")

    def headings(separator: str) -> int:
        split = (line.split(separator) for line in lines if separator in line)
        return max((len([*filter(meaning, fields)]) for fields in split), default=-1)

    return max(_SEPARATORS, key=headings)


def _cells(text: str, separator: str, place: str, quote: str | None = '"') -> Iterator[Cell]:
    # Strict, or a quote left open in a note would swallow every row below it.
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, quotechar=quote, skipinitialspace=True, strict=True
    )
    line = 1
    try:
        # A cell can span lines, and its address is the one that a spreadsheet shows.
        for row, fields in enumerate(reader, 1):
            yield from (Cell(place, row, n, field) for n, field in enumerate(fields, 1) if field)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{place}, line {line}: check the quotation marks ({error})") from None
