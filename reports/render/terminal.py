"""Show a document in a terminal, within 80 columns."""

import textwrap

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from evenhand.reports.render.document import Cell, Command, Document, FirstScreen, TextTable
from evenhand.sim.base import shell
from evenhand.sim.base.errors import printable

WIDTH = 80
_TONES = {"strong": "bold red", "weak": "bold blue", "undecided": "dim"}
# Not every terminal has the triangles.
_PLAIN_MARKS = str.maketrans("▲▼\xa0", "+- ")


def _text(words: str, style: str = "") -> Text:
    """The words as printable text that Rich will not read as markup."""
    return Text("\n".join(map(printable, words.split("\n"))), style=style)


def _words(cell: Cell) -> str:
    words = cell.text.translate(_PLAIN_MARKS) if cell.tone else cell.text
    if cell.tone == "fair" and words[-1:].isdigit():  # to line up with figures that have a mark
        return f"{words} "
    return words


def _cell(cell: Cell, beside_width: int) -> Text:
    text = _text(_words(cell), _TONES.get(cell.tone, ""))
    if cell.beside:
        second = _words(cell.beside).rjust(beside_width + 1)
        text += _text(second, _TONES.get(cell.beside.tone, ""))
    return text


def _table(text_table: TextTable) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1))
    for index, heading in enumerate(text_table.header):
        table.add_column(
            _text(heading),
            justify="left" if index < text_table.labels else "right",
            overflow="fold",
        )
    rows = text_table.cells()
    width = max((len(_words(c.beside)) for row in rows for c in row if c.beside), default=0)
    for row in rows:
        table.add_row(*(_cell(cell, width) for cell in row))
    return table


def _show_table(console: Console, text_table: TextTable) -> None:
    console.print()
    console.print(_text(text_table.title, "bold"))
    console.print(_table(text_table))
    if text_table.note:
        _show_wrapped(console, text_table.note.translate(_PLAIN_MARKS), "", "", "dim")


def _show_wrapped(console: Console, text: str, first: str, rest: str, style: str = "") -> None:
    lines = textwrap.wrap(
        printable(text),
        console.width,
        initial_indent=first,
        subsequent_indent=rest,
        break_on_hyphens=False,
    )
    console.print(_text("\n".join(lines), style))


def _show_list(console: Console, sentences: list[str], mark: str, style: str = "") -> None:
    if sentences:
        console.print()
    for sentence in sentences:
        _show_wrapped(console, sentence, f"{mark} ", "  ", style)


def _show_command(console: Console, command: Command) -> None:
    """Print a command, broken between words with a shell's line continuations."""
    _show_wrapped(console, f"{command.about}:", "- ", "  ")
    lines = ["   "]
    for word in command.phrases():
        too_long = lines[-1].strip() and len(f"{lines[-1]} {word} \\") > console.width
        if too_long and not shell.IS_WINDOWS:  # Windows shells differ on line continuation
            lines[-1] += " \\"
            lines.append("     ")
        lines[-1] += f" {word}"
    console.print(_text("\n".join(lines)), soft_wrap=True)


def _show_transcript(console: Console, lines: list[str]) -> None:
    for line in lines:
        indent = " " * (len(line) - len(line.lstrip()))
        _show_wrapped(console, line, "", indent + "    ", "" if indent else "bold")


def _show_first_screen(console: Console, screen: FirstScreen) -> None:
    view = screen.views[screen.usual]
    console.print()
    _show_wrapped(console, view.headline, "", "", "bold")
    _show_wrapped(console, view.lead, "", "")
    for number, problem in enumerate(view.problems, 1):
        console.print()
        _show_wrapped(console, problem.title.text, f"{number}. ", "   ", "bold")
        for sentence in filter(None, [problem.why, problem.fix]):
            _show_wrapped(console, sentence, "   ", "   ")
    others = f"Also off: {', '.join(cell.text for cell in view.others)}." if view.others else ""
    for sentence in filter(None, [others, screen.patch, screen.trust]):
        console.print()
        _show_wrapped(console, sentence, "", "")
    for table in filter(None, [*screen.grids, view.picks]):
        _show_table(console, table)


class Screen:
    """The terminal, for a command that asks questions as it goes."""

    def __init__(self) -> None:
        self._console = Console(highlight=False)
        self._console.width = min(self._console.width, WIDTH)

    def open(self, document: Document) -> None:
        show(document, self._console)

    def transcript(self, lines: list[str]) -> None:
        _show_transcript(self._console, lines)

    def say(self, text: str) -> None:
        _show_wrapped(self._console, text, "", "")

    def ask(self, prompt: str) -> str:
        """Read a line from the user. Raises EOFError at the end of the input."""
        return self._console.input(_text(prompt, "bold"))

    def clear(self) -> None:
        self._console.clear()


def show(document: Document, console: Console | None = None) -> None:
    console = console or Console(highlight=False)
    console.width = min(console.width, WIDTH)
    console.print(_text(document.title, "bold"))
    _show_wrapped(console, document.subtitle, "", "", "dim")
    _show_list(console, document.notices, "!", "bold yellow")
    _show_transcript(console, document.transcript)
    if document.first_screen:
        _show_first_screen(console, document.first_screen)
    elif document.answer:
        console.print()
        _show_wrapped(console, document.answer, "", "", "bold")
        _show_list(console, document.rest_of_summary, "-")
    for text_table in document.terminal_tables:
        _show_table(console, text_table)
    # Commands come last, where the eye ends up.
    for part in sorted(document.opening(), key=lambda part: bool(part.commands)):
        console.print()
        console.print(_text(part.heading, "bold"))
        for sentence in part.text:
            _show_wrapped(console, sentence, "- ", "  ")
        for command in part.commands:
            _show_command(console, command)
