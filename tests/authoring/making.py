"""Games in folders: the examples, and edited copies of them."""

import shutil
from pathlib import Path

from evenhand.studies.new.command import TEMPLATE

EXAMPLES = Path(__file__).parents[2] / "examples" / "games"
PIG, HEARTS, DUEL = EXAMPLES / "pig", EXAMPLES / "hearts", Path(__file__).parent / "duel"
CARDS = TEMPLATE


def edit(path, old, new):
    text = Path(path).read_text("utf-8")
    assert text.count(old) == 1, old
    Path(path).write_text(text.replace(old, new), "utf-8")


def copy_of(game, *edits, name=None):
    """In the working folder. Each edit of its game.py is the old text and the new."""
    folder = Path(shutil.copytree(game, name or game.name, ignore=lambda *_: ["__pycache__"]))
    for old, new in edits:
        edit(folder / "game.py", old, new)
    return folder


def line_of(folder, text):
    lines = (folder / "game.py").read_text("utf-8").splitlines()
    (number,) = (number for number, line in enumerate(lines, 1) if text in line)
    return number
