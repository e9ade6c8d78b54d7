"""Games in folders: the examples, and edited copies of them."""

import shutil
from pathlib import Path
from textwrap import dedent, indent

from evenhand.commands.new.command import TEMPLATE

EXAMPLES = Path(__file__).parents[2] / "examples" / "games"
PIG, HEARTS, DUEL = EXAMPLES / "pig", EXAMPLES / "hearts", Path(__file__).parent / "duel"
HIKE = Path(__file__).parent / "hike"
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


_SMALL_GAME = """
import numpy as np
from evenhand.authoring import *
{top}

class Small(Game):
    players = {players}
    moves = {moves}
    state = {{"vp": points(9), {fields}}}
{methods}

def set_up(state, rules):
{set_up}


def list_moves(state, rules, moves):
{list_moves}


def apply_move(state, rules, move):
    seat = state.seat
{apply_move}
    state.over = state.turn == {turns}
    end_turn(state, rules)
"""
_SCRIPT = """

def script(state, rules, bot, moves):
{script}
"""


def small_game(name="small", components="", top="", players=2, moves=3, fields="", turns=2, **code):
    """In the working folder. `code` has bodies by their functions' names, and the `methods`.

    With `script=None` the game has no script.
    """
    bodies = {
        "methods": "",
        "set_up": "pass",
        "list_moves": f"for move in range({moves}):\n    add_move(moves, move)",
        "apply_move": "pass",
        "script": "return moves[0]",
    }
    parts = {key: indent(dedent(body or ""), "    ") for key, body in (bodies | code).items()}
    parts |= {"players": players, "moves": moves, "fields": fields, "turns": turns}
    (folder := Path(name)).mkdir()
    (folder / "components.toml").write_text(components)
    text = _SMALL_GAME + _SCRIPT if parts["script"] else _SMALL_GAME
    (folder / "game.py").write_text(text.format(top=dedent(top), **parts))
    return folder
