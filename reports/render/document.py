"""What a report says, apart from how it is shown. All text is plain: renderers do the escaping."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from evenhand import __version__
from evenhand.sim.base.shell import shell_word

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FOOTER = f"Made with evenhand {__version__}, which is not affiliated with the game's publisher."


@dataclass(frozen=True)
class Cell:
    text: str
    # A verdict, which renderers may colour. The text never relies on the colour.
    tone: str = ""


Row = list[str | Cell]
# A heading, and the cells below it.
Column = tuple[str, Iterable[str | Cell]]


@dataclass(frozen=True)
class TextTable:
    """A table ready for reading. The first `labels` columns are words, the rest numbers."""

    title: str
    header: list[str]
    rows: Sequence[Sequence[str | Cell]]
    note: str = ""
    labels: int = 1

    @classmethod
    def of(cls, title: str, columns: list[Column], note: str = "", labels: int = 1) -> "TextTable":
        rows = list(zip(*(cells for _, cells in columns), strict=True))
        return cls(title, [heading for heading, _ in columns], rows, note, labels)

    def cells(self) -> list[list[Cell]]:
        return [[Cell(c) if isinstance(c, str) else c for c in row] for row in self.rows]


@dataclass(frozen=True)
class Chart:
    """A chart that is drawn at most once, and only if a page is written."""

    caption: str
    draw: Callable[[], "Figure"]
    wide: bool = False
    # How to read the chart.
    note: str = ""

    @cached_property
    def svg(self) -> bytes:
        from evenhand.reports.render.charts import as_svg

        return as_svg(self.draw)


@dataclass(frozen=True)
class Command:
    """A command line as unquoted words, and what it is for."""

    about: str
    words: list[str]
    # A page that shows an example: its path from the report, and its contents.
    link: str = ""
    page: bytes = field(default=b"", repr=False)

    def phrases(self) -> list[str]:
        """The quoted words, with each flag joined to its value so that no line break parts them."""
        phrases: list[str] = []
        for before, word in zip(["", *self.words], self.words, strict=False):
            is_value = before.startswith("--") and not word.startswith("--")
            phrases.append(f"{phrases.pop()} {shell_word(word)}" if is_value else shell_word(word))
        return phrases


@dataclass(frozen=True)
class Section:
    """A part of a report. By default its tables are collapsed if it has charts."""

    heading: str
    text: list[str] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    text_tables: list[TextTable] = field(default_factory=list)
    commands: list[Command] = field(default_factory=list)
    # A list, which comes before the text.
    bullets: list[str] = field(default_factory=list)
    collapsed: bool | None = None


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    # Warnings that come before everything else.
    notices: list[str] = field(default_factory=list)
    summary: list[str] = field(default_factory=list)
    # The rest of the first screen: what could overturn the summary, what to run next, lesser
    # findings, what was assumed, and one chart.
    caveats: list[str] = field(default_factory=list)
    commands: list[Command] = field(default_factory=list)
    also_found: list[str] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)
    picture: Chart | None = None
    # The seed, the bots and the changed keys, if the subtitle leaves them out.
    conditions: str = ""
    # The tables that the terminal shows. A page shows the sections instead.
    terminal_tables: list[TextTable] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    # Lines to print as they are, such as a replay.
    transcript: list[str] = field(default_factory=list)

    def opening(self) -> list[Section]:
        """The short sections that follow the summary. Their `text` is shown as bullets."""
        parts = [
            Section("What could overturn this", self.caveats),
            Section("Also found", self.also_found),
            Section("What was assumed", self.assumptions),
            Section("Try next", commands=self.commands),
            Section("How it was run", [self.conditions] if self.conditions else []),
        ]
        return [part for part in parts if part.text or part.commands]
