"""Write a document as Markdown, with its charts as pictures beside it."""

import html
import re
from collections.abc import Iterator

from evenhand.reports.render.document import (
    FOOTER,
    Cell,
    Chart,
    Command,
    Document,
    FirstScreen,
    Section,
    TextTable,
)

# Whatever could open markup, a link or a formula. An underscore inside a word cannot.
_MARKUP = re.compile(r"[\\`*\[\]<>|&$~#{]|(?<![^\W_])_|_(?![^\W_])|:(?=[a-z/])|(?<=www)\.|@")
_LIST_MARK = re.compile(r"^(\s*\d*)([-+=.)])(?=[-=\s]|$)")


def generator(command: str) -> str:
    """The comment that marks a file with the command that wrote it."""
    return f"<!-- evenhand {command} -->"


def _inline(words: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", words).replace("\n", "<br>")


def _text(words: str) -> str:
    """Escape text that starts a line, where list marks have a meaning too."""
    return _LIST_MARK.sub(r"\1\\\2", _inline(words.strip()))


def _cell(cell: Cell) -> str:
    return _inline(f"{cell.text} / {cell.beside.text}" if cell.beside else cell.text)


def _table(table: TextTable) -> str:
    def line(cells: list[str]) -> str:
        return f"| {' | '.join(cells)} |"

    rule = ["---" if index < table.labels else "--:" for index in range(len(table.header))]
    rows = [list(map(_cell, row)) for row in table.cells()]
    return "\n".join(map(line, [list(map(_inline, table.header)), rule, *rows]))


def _titled_table(table: TextTable, collapsed: bool) -> Iterator[str]:
    title = html.escape(" ".join(table.title.split()))
    yield (f"<details><summary>{title}</summary>" if collapsed else f"**{_inline(table.title)}**")
    yield _table(table)
    yield _text(table.note)
    if collapsed:
        yield "</details>"


def _command(command: Command) -> Iterator[str]:
    line = " ".join(command.phrases())
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", line))])
    link = f" [step through one]({command.link}), or run" if command.link else ""
    yield f"{_text(command.about)}:{link}"
    yield f"{fence}sh\n{line}\n{fence}"


def _bullets(sentences: list[str]) -> str:
    return "\n".join(f"- {_text(sentence)}" for sentence in sentences)


def _first_screen(screen: FirstScreen) -> Iterator[str]:
    view = screen.views[screen.usual]
    yield f"## {_inline(view.headline)}"
    yield _text(view.lead)
    yield "\n".join(
        f"{number}. **{_inline(each.title.text)}.** {_inline(each.why)} {_inline(each.fix)}"
        for number, each in enumerate(view.problems, 1)
    )
    if view.others:
        yield _text(f"Also off: {', '.join(cell.text for cell in view.others)}.")
    yield from map(_text, [screen.patch, screen.trust])
    for table in filter(None, [*screen.grids, view.picks]):
        yield from _titled_table(table, collapsed=False)


class Markdown:
    """A document as Markdown `text`, and the SVG `pictures` that it links to, by relative path."""

    def __init__(self, document: Document, command: str, folder: str) -> None:
        self._folder, self._usual_size = folder, document.usual_size
        self.pictures: dict[str, bytes] = {}
        self.text = "\n\n".join(filter(None, [generator(command), *self._blocks(document)])) + "\n"

    def _chart(self, chart: Chart) -> Iterator[str]:
        words = re.findall("[a-z0-9]+", chart.caption.lower())[:6]
        path = f"{self._folder}/{len(self.pictures) + 1:02d}-{'-'.join(words)[:50]}.svg"
        self.pictures[path] = chart.svg
        yield f"**{_inline(chart.caption)}**"
        yield f"![{_inline(chart.alt)}]({path})"
        yield _text(chart.note)

    def _body(self, section: Section) -> Iterator[str]:
        yield _bullets(section.bullets)
        yield from map(_text, section.text)
        if self._usual_size in section.by_size:
            yield from self._body(section.by_size[self._usual_size])
        for chart in section.charts:
            yield from self._chart(chart)
        for table in section.text_tables:
            yield from _titled_table(table, section.folds_tables)
        for command in section.commands:
            yield from _command(command)

    def _section(self, section: Section, level: int = 2) -> Iterator[str]:
        yield f"{'#' * level} {_inline(section.heading)}"
        yield _text(section.status)
        yield from self._body(section)
        for part in section.parts:
            yield from self._section(part, level + 1)

    def _blocks(self, document: Document) -> Iterator[str]:
        yield f"# {_inline(document.title)}"
        yield _text(document.subtitle)
        yield from (f"> **{_inline(notice)}**" for notice in document.notices)
        if document.first_screen:
            yield from _first_screen(document.first_screen)
        elif document.answer:
            yield f"**{_inline(document.answer)}**"
            yield _bullets(document.rest_of_summary)
        if document.picture:
            yield from self._chart(document.picture)
        for part in document.opening():
            yield f"### {part.heading}"
            yield _bullets(part.text)
            for command in part.commands:
                yield from _command(command)
        for section in document.sections:
            yield from self._section(section)
        yield FOOTER
