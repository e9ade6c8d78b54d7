"""Write a document as Markdown, with its charts as pictures beside it."""

import html
import re
from collections.abc import Iterator

from evenhand.reports.render.document import FOOTER, Chart, Command, Document, Section, TextTable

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


def _table(table: TextTable) -> str:
    def line(cells: list[str]) -> str:
        return f"| {' | '.join(cells)} |"

    rule = ["---" if index < table.labels else "--:" for index in range(len(table.header))]
    rows = [[_inline(cell.text) for cell in row] for row in table.cells()]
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


class Markdown:
    """A document as Markdown `text`, and the SVG `pictures` that it links to, by relative path."""

    def __init__(self, document: Document, command: str, folder: str) -> None:
        self._folder = folder
        self.pictures: dict[str, bytes] = {}
        self.text = "\n\n".join(filter(None, [generator(command), *self._blocks(document)])) + "\n"

    def _chart(self, chart: Chart) -> Iterator[str]:
        words = re.findall("[a-z0-9]+", chart.caption.lower())[:6]
        path = f"{self._folder}/{len(self.pictures) + 1:02d}-{'-'.join(words)[:50]}.svg"
        self.pictures[path] = chart.svg
        yield f"**{_inline(chart.caption)}**"
        yield f"![{_inline(chart.caption)}]({path})"
        yield _text(chart.note)

    def _section(self, section: Section) -> Iterator[str]:
        yield f"## {_inline(section.heading)}"
        yield _bullets(section.bullets)
        yield from map(_text, section.text)
        for chart in section.charts:
            yield from self._chart(chart)
        for command in section.commands:
            yield from _command(command)
        for table in section.text_tables:
            yield from _titled_table(table, collapsed=section.collapsed or bool(section.charts))

    def _blocks(self, document: Document) -> Iterator[str]:
        yield f"# {_inline(document.title)}"
        yield _text(document.subtitle)
        yield from (f"> **{_inline(notice)}**" for notice in document.notices)
        yield _bullets(document.summary)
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
