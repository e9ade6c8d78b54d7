"""The commands that the README and the manual show."""

import re
import shlex
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# They set up a machine, or fetch from a website. .ci/run itself runs the first.
OTHER_PROGRAMS = ("make", "source", "pip", "dask", "curl")
_SHOWN = re.compile(r"```sh\n(?P<block>.*?)```|`(?P<span>evenhand [^`]+)`", re.S)


def blocks_of(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.S)


def lines_of(page):
    """In order, with their comments. A command within a sentence counts if it names a game."""
    for shown in _SHOWN.finditer(page.read_text("utf-8").replace("\\\n", "")):
        if shown["block"]:
            for line in shown["block"].splitlines():
                if line.split()[0] not in OTHER_PROGRAMS:
                    yield line
        else:
            line = " ".join(shown["span"].split())
            if re.search("architects|trajan", line):
                yield line


def words_of(line):
    """The variables that a line sets, and what follows `evenhand`."""
    words = shlex.split(line, comments=True)
    start = words.index("evenhand")
    return dict(word.split("=") for word in words[:start]), words[start + 1 :]
