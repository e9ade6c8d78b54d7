"""Small card games in the working folder."""

from pathlib import Path
from textwrap import dedent, indent

from tests.authoring.making import EXAMPLES

DOMINION, WONDERS, MARKET = (EXAMPLES / name for name in ("dominion", "seven-wonders", "market"))
SHEET = "name,count,cost\nAnt,2,1\nBee,2,2\nCat,2,3\n"

_GAME = """
from enum import IntEnum
from evenhand.authoring import *

CARDS = table("cards")
Resource = IntEnum("Resource", dict(WOOD=0, STONE=1, IRON_ORE=2, W=0, S=1, SA=2))
{top}

class Small(Game):
    players = {players}
    moves = {moves}
    state = {{"vp": points(9), {fields}}}
    limits = {{{limits}}}
{methods}

def set_up(state, rules):
{set_up}


def list_moves(state, rules, moves):
{list_moves}


def apply_move(state, rules, move):
    seat = state.seat
{apply_move}
{rest}
"""


def card_game(sheet=SHEET, *, name="small", file="cards.csv", components=None, **parts):
    """By default one move ends it, and its code reads each card's cost."""
    bodies = {
        "methods": "",
        "set_up": "state.vp[0] = rules.cards[0].cost",
        "list_moves": "add_move(moves, 0)",
        "apply_move": "state.over = True",
    }
    texts = {"top": "", "players": 2, "moves": "CARDS", "fields": "", "limits": "", "rest": ""}
    texts = {key: dedent(str(parts.pop(key, usual))) for key, usual in texts.items()}
    texts |= {key: indent(dedent(body), "    ") for key, body in (bodies | parts).items()}
    (folder := Path(name)).mkdir()
    if sheet is not None:
        (folder / file).write_text(sheet, "utf-8")
    (folder / "components.toml").write_text(components or f'[sheets]\ncards = "{file}"\n')
    (folder / "game.py").write_text(_GAME.format(**texts))
    return folder
