"""What a report says, apart from how it is shown. All text is plain: renderers do the escaping."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from evenhand import __version__
from evenhand.sim.base.shell import shell_word

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FOOTER = f"Made with evenhand {__version__}, which is not affiliated with the game's publisher."
_FIGURE = re.compile(r"[-+]?\d")
_MOST_COMMANDS = 3


@dataclass(frozen=True)
class Cell:
    text: str
    # A verdict, which renderers may colour. The text never relies on the colour.
    tone: str = ""
    # The anchor of the section that it names, if the page has one; and what that thing is.
    link: str = ""
    about: str = ""
    # The same figure at the other level of play.
    beside: "Cell | None" = None
    # The length of a bar that shows the figure, from 0 to 1.
    bar: float | None = None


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
    # So many rows at the end sum up the others, and stay there when the table is sorted.
    footers: int = 0

    @classmethod
    def of(cls, title: str, columns: list[Column], note: str = "", labels: int = 1) -> "TextTable":
        rows = list(zip(*(cells for _, cells in columns), strict=True))
        return cls(title, [heading for heading, _ in columns], rows, note, labels)

    def cells(self) -> list[list[Cell]]:
        return [[Cell(c) if isinstance(c, str) else c for c in row] for row in self.rows]

    def is_numeric(self, column: int) -> bool:
        texts = [row[column].text for row in self.cells()]
        return any(map(_FIGURE.match, texts)) and (
            column >= self.labels or all(map(_FIGURE.match, texts))
        )


@dataclass(frozen=True)
class Chart:
    """A chart that is drawn at most once, and only if a page is written."""

    caption: str
    draw: Callable[[], "Figure"]
    wide: bool = False
    # How to read the chart.
    note: str = ""
    # What it shows, for a reader who cannot see it.
    in_words: str = ""

    @property
    def alt(self) -> str:
        return f"{self.caption}. {self.in_words or self.note}".strip()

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
    # Its address within the page.
    anchor: str = ""
    # Contents for each table size, which follow the text. A page shows one size at a time.
    by_size: Mapping[int, "Section"] = field(default_factory=dict)
    # Sections within it, which come last. One with a `status` is folded down to that line.
    parts: list["Section"] = field(default_factory=list)
    status: str = ""

    @property
    def folds_tables(self) -> bool:
        return bool(self.charts) if self.collapsed is None else self.collapsed

    def with_all_within(self) -> Iterator["Section"]:
        yield self
        for section in [*self.by_size.values(), *self.parts]:
            yield from section.with_all_within()


@dataclass(frozen=True)
class Callout:
    """One of the largest problems."""

    title: Cell
    why: str
    fix: str


@dataclass(frozen=True)
class View:
    """The answer at one table size."""

    headline: str
    lead: str
    problems: list[Callout]
    # The names of any further problems.
    others: list[Cell]
    picks: TextTable | None


@dataclass(frozen=True)
class FirstScreen:
    views: Mapping[int, View]
    usual: int
    # Tables with a column for each table size.
    grids: list[TextTable]
    trust: str
    # A change for all table sizes at once, if one was sought.
    patch: str = ""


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
    # The tables that the terminal shows. A page shows the sections instead.
    terminal_tables: list[TextTable] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    # Lines to print as they are, such as a replay.
    transcript: list[str] = field(default_factory=list)
    # The answer in a line, if that is not the summary's first sentence.
    headline: str = ""
    # Pages and the terminal show this in place of the summary and of the sentences that follow it.
    first_screen: FirstScreen | None = None

    @property
    def answer(self) -> str:
        return self.headline or next(iter(self.summary), "")

    @property
    def rest_of_summary(self) -> list[str]:
        return [sentence for sentence in self.summary if sentence != self.answer]

    @property
    def usual_size(self) -> int:
        return self.first_screen.usual if self.first_screen else 0

    def every_section(self) -> Iterator[Section]:
        for section in self.sections:
            yield from section.with_all_within()

    def opening(self) -> list[Section]:
        """The short sections that follow the summary. Their `text` is shown as bullets."""
        next_steps = Section("Try next", commands=self.commands[:_MOST_COMMANDS])
        if self.first_screen:
            return [next_steps] if self.commands else []
        parts = [
            Section("What could overturn this", self.caveats),
            Section("Also found", self.also_found),
            Section("What was assumed", self.assumptions),
            next_steps,
        ]
        return [part for part in parts if part.text or part.commands]
