"""Where a game's sheets and decks sit in its rules, from keys such as `boards.<board>.deck`."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

from evenhand.sim.base.errors import normalized
from evenhand.sim.game import GameSpec
from evenhand.sim.schema.keys import dotted, table_at
from evenhand.sim.schema.merging import KeyPath, KeySpec, Tree
from evenhand.sim.schema.model import KeysFrom


def noun_of(part: str) -> str | None:
    """The noun in a placeholder such as `<board>`, or None for a plain name."""
    return part[1:-1] if part.startswith("<") else None


def spec_at(game: GameSpec, path: KeyPath) -> KeySpec:
    return reduce(KeySpec.child, path, KeySpec.of(game.rules.schema))


def _keys(spec: KeySpec, key: KeyPath = ()) -> Iterator[KeyPath]:
    """Every key of the schema, with <> for any name."""
    yield key
    if spec.is_table:
        for name in spec.kind.model_fields if spec.is_model else ["<>"]:
            yield from _keys(spec.child(name), (*key, name))


def _paths(tree: Tree, key: KeyPath) -> list[KeyPath]:
    paths: list[KeyPath] = [()]
    for part in key:
        paths = [(*p, n) for p in paths for n in (table_at(tree, p) if "<" in part else [part])]
    return paths


@dataclass(frozen=True)
class Pattern:
    """A key with placeholders.

    One at the start stands for a whole key: that of any table that has the rest of the pattern.
    """

    game: GameSpec
    parts: KeyPath

    @property
    def nouns(self) -> list[str]:
        return [noun for part in self.parts if (noun := noun_of(part))]

    @property
    def keys(self) -> list[KeyPath]:
        if not noun_of(self.parts[0]):
            return [self.parts]
        owners = (k for k in _keys(KeySpec.of(self.game.rules.schema)) if k[-1:] == self.parts[1:2])
        return [(*key, *self.parts[2:]) for key in owners]

    @property
    def is_required(self) -> bool:
        return self.parts[0] in spec_at(self.game, ()).required()

    @property
    def entry(self) -> KeySpec:
        return spec_at(self.game, self.keys[0])

    @property
    def fields(self) -> dict[str, KeySpec]:
        """An entry's fields that fit in a cell: values, lists, and counts other than decks."""
        entry, decks = self.entry, [deck.parts for deck in deck_patterns(self.game)]
        specs = {name: entry.child(name) for name in entry.kind.model_fields}
        return {
            name: spec
            for name, spec in specs.items()
            if (not spec.is_table or is_counts(spec)) and (*self.parts, name) not in decks
        }

    def paths(self, tree: Tree) -> list[KeyPath]:
        return [path for key in self.keys for path in _paths(tree, key)]


def is_counts(spec: KeySpec) -> bool:
    """Whether a key holds a table of whole numbers, which may include named tables of them."""
    if not spec.is_model:
        return spec.is_table and spec.child("").kind is int
    parts = map(spec.child, spec.kind.model_fields)
    return all(part.kind is int or (not part.is_model and is_counts(part)) for part in parts)


def row_sheets(game: GameSpec) -> dict[str, Pattern]:
    return {title: Pattern(game, (*key.split("."),)) for title, key in game.text.row_sheets.items()}


def deck_patterns(game: GameSpec) -> list[Pattern]:
    return [Pattern(game, (*key.split("."),)) for key in game.text.deck_keys]


def cards_key(game: GameSpec) -> KeyPath:
    """The table whose entries the decks count."""
    annotations = (
        annotation for deck in deck_patterns(game) for annotation in deck.entry.annotations
    )
    return next(
        ((annotation.table,) for annotation in annotations if isinstance(annotation, KeysFrom)),
        ("cards",),
    )


def own_cards(game: GameSpec) -> list[str]:
    """The cards of those decks whose kinds the schema fixes."""
    cards = (card for deck in deck_patterns(game) for card in deck.entry.fixed_names({}) or [])
    return list(dict.fromkeys(cards))


def deck_names(game: GameSpec, tree: Tree) -> dict[str, KeyPath]:
    """Every deck's key, by its heading: a short name, or the whole key if that name is shared."""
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
