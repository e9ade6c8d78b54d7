"""The commands that the README and the manual show."""

import re
import shlex
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# They set up a machine, or fetch from a website. .ci/run itself runs the first.
OTHER_PROGRAMS = ("make", "source", "pip", "dask", "curl")
_SHOWN = re.compile(r"```sh\n(?P<block>.*?)```|`(?P<span>evenhand [^`]+)`", re.S)
_PLACEHOLDER = re.compile(r"\b[A-Z]{3,}\b")


def lines_of(page):
    """In order, with their comments. A command within a sentence counts if it is whole."""
    for shown in _SHOWN.finditer(page.read_text("utf-8").replace("\\\n", "")):
        if shown["block"]:
            for line in shown["block"].splitlines():
                if line.split()[0] not in OTHER_PROGRAMS:
                    yield from line.split(" && ")
        else:
            line = " ".join(shown["span"].split()).replace("GAME", "architects")
            if re.search("architects|trajan", line) and not _PLACEHOLDER.search(line):
                yield line


def words_of(line):
    """The variables that a line sets, and what follows `evenhand`."""
    words = shlex.split(line, comments=True)
    start = words.index("evenhand")
    return dict(word.split("=") for word in words[:start]), words[start + 1 :]
