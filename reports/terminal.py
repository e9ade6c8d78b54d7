"""Show a document in a terminal, within 80 columns."""

import textwrap

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from evenhand.reports.document import Document, Grid
from evenhand.sim.errors import printable

WIDTH = 80
_TONES = {"strong": "bold red", "weak": "bold blue", "undecided": "dim"}


def _text(words: str, style: str = "") -> Text:
    """Text, never markup."""
    return Text("\n".join(map(printable, words.split("\n"))), style=style)


def _table(grid: Grid) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1))
    for index, heading in enumerate(grid.header):
        table.add_column(
            _text(heading), justify="left" if index < grid.labels else "right", overflow="fold"
        )
    for row in grid.cells():
        table.add_row(*(_text(cell.text, _TONES.get(cell.tone, "")) for cell in row))
    return table


def _show_grid(console: Console, grid: Grid) -> None:
    console.print()
    console.print(_text(grid.title, "bold"))
    console.print(_table(grid))
    if grid.note:
        console.print(_text(grid.note, "dim"))


def _show_list(console: Console, sentences: list[str], mark: str, style: str = "") -> None:
    if sentences:
        console.print()
        table = Table.grid(padding=(0, 1))
        table.add_column()
        table.add_column(overflow="fold")
        for sentence in sentences:
            table.add_row(_text(mark, style), _text(sentence, style))
        console.print(table)


def show(document: Document, console: Console | None = None) -> None:
    console = console or Console(highlight=False)
    console.width = min(console.width, WIDTH)
    console.print(_text(document.title, "bold"))
    console.print(_text(document.subtitle, "dim"))
    _show_list(console, document.notices, "!", "bold yellow")
    for line in document.transcript:
        indent = " " * (len(line) - len(line.lstrip()))
        for part in textwrap.wrap(line, console.width, subsequent_indent=indent + "    ") or [""]:
            console.print(_text(part, "" if indent else "bold"))
    _show_list(console, document.summary, "-")
    for grid in document.headline:
        _show_grid(console, grid)
