"""Read a CSV or TSV file into a grid."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from evenhand.sim.base.errors import InputError
from evenhand.sim.base.reading import read_text
from evenhand.sim.tabular.grid import Cell, Grid

_SEPARATORS = ",;\t|"
_SAMPLE_CHARACTERS = 20_000
_DECLARED = re.compile(r'"?sep=(.)', re.IGNORECASE)
_MARKDOWN_RULE = re.compile(r"^ *\| *:?-[-:| ]*$", re.MULTILINE)


def read_delimited(path: Path, is_heading: Callable[[str], bool]) -> Grid:
    text = _MARKDOWN_RULE.sub("", read_text(path))
    return Grid.of("", str(path), _cells(text, _separator(text, is_heading), str(path)))


def _separator(text: str, is_heading: Callable[[str], bool]) -> str:
    """The one that uncovers the most headings: counting would be fooled by `2,0` and titles."""
    declared = _DECLARED.match(text)
    if declared and declared[1] in _SEPARATORS:
        return declared[1]
    lines = text[:_SAMPLE_CHARACTERS].replace('"', "").split("\n")

    def headings(separator: str) -> int:
        split = (line.split(separator) for line in lines if separator in line)
        return max((sum(map(is_heading, fields)) for fields in split), default=-1)

    return max(_SEPARATORS, key=headings)


def _cells(text: str, separator: str, place: str) -> Iterator[Cell]:
    # Strict, or a quote left open in a note would swallow every row below it.
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for fields in reader:
            for column, value in enumerate(fields, start=1):
                if value:
                    yield Cell(place, line, column, value)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{place}, line {line}: check the quotation marks ({error})") from None
