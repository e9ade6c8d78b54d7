"""Where a game's sheets and decks sit in its rules, from keys such as `boards.<board>.deck`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Any

from evenhand.sim.base.errors import folded
from evenhand.sim.game import Game
from evenhand.sim.rules.merging import KeyPath, Shape, Tree
from evenhand.sim.rules.model import KeysFrom, dotted


def noun_of(part: str) -> str | None:
    return part[1:-1] if part.startswith("<") else None


def shape_at(game: Game, path: KeyPath) -> Shape:
    return reduce(Shape.child, path, Shape.of(game.schema))


def table_at(tree: Tree, path: KeyPath) -> Tree:
    """The table at `path`, or an empty one if there is none."""
    node: Any = tree
    for name in path:
        node = node.get(name) if isinstance(node, Mapping) else None
    return node if isinstance(node, dict) else {}


@dataclass(frozen=True)
class Pattern:
    parts: KeyPath

    @classmethod
    def of(cls, key: str) -> "Pattern":
        return cls(tuple(key.split(".")))

    @property
    def nouns(self) -> list[str]:
        return [noun for part in self.parts if (noun := noun_of(part))]

    def names_in(self, path: KeyPath) -> list[str]:
        """What the nouns stand for in a path that fits."""
        return [name for part, name in zip(self.parts, path, strict=True) if noun_of(part)]

    def paths(self, tree: Tree) -> list[KeyPath]:
        paths: list[KeyPath] = [()]
        for part in self.parts:
            paths = [
                (*path, name)
                for path in paths
                for name in (table_at(tree, path) if noun_of(part) else [part])
            ]
        return paths

    def fields(self, game: Game) -> dict[str, Shape]:
        """The values of an entry that fit in a cell each."""
        entry = shape_at(game, self.parts)
        shapes = {name: entry.child(name) for name in entry.kind.model_fields}
        return {name: shape for name, shape in shapes.items() if not shape.is_table}


def row_sheets(game: Game) -> dict[str, Pattern]:
    return {title: Pattern.of(key) for title, key in game.row_sheets.items()}


def deck_patterns(game: Game) -> list[Pattern]:
    return [Pattern.of(key) for key in game.deck_keys]


def cards_key(game: Game) -> KeyPath:
    """The table whose entries the decks count."""
    marks = (mark for deck in deck_patterns(game) for mark in shape_at(game, deck.parts).marks)
    return next(((mark.table,) for mark in marks if isinstance(mark, KeysFrom)), ("cards",))


def own_cards(game: Game) -> list[str]:
    """The cards of those decks whose kinds the schema fixes."""
    shapes = (shape_at(game, deck.parts) for deck in deck_patterns(game))
    return list(dict.fromkeys(card for shape in shapes for card in shape.fixed_names({}) or []))


def can_hold(game: Game, deck: KeyPath, card: str) -> bool:
    shape = shape_at(game, deck)
    return card in shape.kind.model_fields if shape.is_model else card not in own_cards(game)


def deck_names(game: Game, tree: Tree) -> dict[str, KeyPath]:
    """Every deck by its heading. A name that another deck shares gives way to the whole key."""
    decks = list(_decks(game, tree))
    short = [folded(name) for name, _ in decks]
    return {name if short.count(folded(name)) == 1 else dotted(path): path for name, path in decks}


def _decks(game: Game, tree: Tree) -> Iterator[tuple[str, KeyPath]]:
    for pattern in deck_patterns(game):
        for path in pattern.paths(tree):
            yield " ".join(pattern.names_in(path)) or dotted(path), path
