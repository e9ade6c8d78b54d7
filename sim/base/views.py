"""A game's table as plain shapes, which a page can draw and a terminal can list."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

Shape = Literal["card", "tile", "disc"]
Colour = Literal[
    "plain", "dark", "grey", "yellow", "green", "blue", "red", "orange", "pink", "white", "purple"
]


class Piece(NamedTuple):
    text: str
    colour: Colour = "plain"
    shape: Shape = "tile"
    # An outline only: a place that is empty, or something that is not there yet.
    faint: bool = False
    # What the piece does, if its name does not say.
    about: str = ""


class Row(NamedTuple):
    label: str
    pieces: tuple[Piece, ...] = ()
    # The row in words, for pieces that would not make sense as a list.
    words: str = ""
    # Boxed rows stand side by side, as trays or decks do.
    boxed: bool = False


class Panel(NamedTuple):
    title: str
    rows: tuple[Row, ...]
    # The owner's seat, from 0, or None for a panel that belongs to nobody.
    seat: int | None = None


def row(label: str, pieces: Iterable[Piece] = (), words: str = "", boxed: bool = False) -> Row:
    return Row(label, tuple(pieces), words, boxed)


def panel(title: str, rows: Iterable[Row], seat: int | None = None) -> Panel:
    """Make a panel, leaving out empty rows unless they are boxed."""
    return Panel(title, tuple(r for r in rows if r.pieces or r.words or r.boxed), seat)
