"""Where a game's sheets and decks sit in its rules, from keys such as `boards.<board>.deck`."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

from evenhand.sim.base.errors import normalized
from evenhand.sim.game import GameSpec
from evenhand.sim.schema.keys import dotted, table_at
from evenhand.sim.schema.merging import KeyPath, Shape, Tree
from evenhand.sim.schema.model import KeysFrom


def noun_of(part: str) -> str | None:
    return part[1:-1] if part.startswith("<") else None


def shape_at(game: GameSpec, path: KeyPath) -> Shape:
    return reduce(Shape.child, path, Shape.of(game.rules.schema))


def _keys(shape: Shape, key: KeyPath = ()) -> Iterator[KeyPath]:
    """Every key of the schema, with <> for any name."""
    yield key
    for name in shape.kind.model_fields if shape.is_model else ["<>"] * shape.is_table:
        yield from _keys(shape.child(name), (*key, name))


def _paths(tree: Tree, key: KeyPath) -> list[KeyPath]:
    paths: list[KeyPath] = [()]
    for part in key:
        paths = [(*p, n) for p in paths for n in (table_at(tree, p) if "<" in part else [part])]
    return paths


@dataclass(frozen=True)
class Pattern:
    """A noun at the start stands for a whole key: that of any table that has the rest."""

    game: GameSpec
    parts: KeyPath

    @property
    def nouns(self) -> list[str]:
        return [noun for part in self.parts if (noun := noun_of(part))]

    @property
    def keys(self) -> list[KeyPath]:
        if not noun_of(self.parts[0]):
            return [self.parts]
        owners = (k for k in _keys(Shape.of(self.game.rules.schema)) if k[-1:] == self.parts[1:2])
        return [(*key, *self.parts[2:]) for key in owners]

    @property
    def entry(self) -> Shape:
        return shape_at(self.game, self.keys[0])

    @property
    def fields(self) -> dict[str, Shape]:
        """The values of an entry that fit in a cell each. Tables of numbers do, but for decks."""
        entry, decks = self.entry, [deck.parts for deck in deck_patterns(self.game)]
        shapes = {name: entry.child(name) for name in entry.kind.model_fields}
        return {
            name: shape
            for name, shape in shapes.items()
            if (not shape.is_table or is_counts(shape)) and (*self.parts, name) not in decks
        }

    def paths(self, tree: Tree) -> list[KeyPath]:
        return [path for key in self.keys for path in _paths(tree, key)]


def is_counts(shape: Shape) -> bool:
    """Whether it is a table of whole numbers, or of those and of such tables with any names."""
    if not shape.is_model:
        return shape.is_table and shape.child("").kind is int
    parts = map(shape.child, shape.kind.model_fields)
    return all(part.kind is int or (not part.is_model and is_counts(part)) for part in parts)


def row_sheets(game: GameSpec) -> dict[str, Pattern]:
    return {title: Pattern(game, (*key.split("."),)) for title, key in game.text.row_sheets.items()}


def deck_patterns(game: GameSpec) -> list[Pattern]:
    return [Pattern(game, (*key.split("."),)) for key in game.text.deck_keys]


def cards_key(game: GameSpec) -> KeyPath:
    """The table whose entries the decks count."""
    marks = (mark for deck in deck_patterns(game) for mark in deck.entry.marks)
    return next(((mark.table,) for mark in marks if isinstance(mark, KeysFrom)), ("cards",))


def own_cards(game: GameSpec) -> list[str]:
    """The cards of those decks whose kinds the schema fixes."""
    cards = (card for deck in deck_patterns(game) for card in deck.entry.fixed_names({}) or [])
    return list(dict.fromkeys(cards))


def deck_names(game: GameSpec, tree: Tree) -> dict[str, KeyPath]:
    """Every deck by its heading. A name that another deck shares gives way to the whole key."""
    decks = {
        path: " ".join(name for part, name in zip(deck.parts, path, strict=True) if noun_of(part))
        or dotted(path)
        for deck in deck_patterns(game)
        for path in deck.paths(tree)
    }
    short = list(map(normalized, decks.values()))
    return {
        n if short.count(normalized(n)) == 1 else dotted(path): path for path, n in decks.items()
    }
