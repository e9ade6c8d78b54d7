"""Lay complete rules out as the sheets of a workbook."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from evenhand.sim.game import GameSpec
from evenhand.sim.rules.sheets.cells import cell_value, write_name
from evenhand.sim.rules.sheets.patterns import (
    Pattern,
    cards_key,
    deck_names,
    noun_of,
    own_cards,
    row_sheets,
    spec_at,
)
from evenhand.sim.rules.sheets.settings import COMPLETE, GAME
from evenhand.sim.schema.keys import dotted, table_at
from evenhand.sim.schema.merging import KeyPath, KeySpec, Tree
from evenhand.sim.tabular.grid import Value
from evenhand.sim.tabular.words import CARD, KEY, SETTINGS, VALUE


@dataclass(frozen=True)
class Column:
    """A sheet's column. `is_text` keeps a spreadsheet from reading it as numbers or dates."""

    heading: str
    is_text: bool = False
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Layout:
    """One sheet of a workbook. The first `labels` columns say what a row is about."""

    title: str
    how_to: str
    columns: list[Column]
    rows: list[list[Value]]
    labels: int = 1
    has_totals: bool = False


def sheet_layouts(game: GameSpec, tree: Tree, published: Tree) -> list[Layout]:
    entries = (_entries(game, tree, published, *sheet) for sheet in row_sheets(game).items())
    decks = [_decks(game, tree)] if game.text.deck_keys else []
    return [*decks, *entries, _settings(game, tree)]


def _decks(game: GameSpec, tree: Tree) -> Layout:
    decks = deck_names(game, tree)
    columns = [Column(write_name(name)) for name in decks]
    rows = [
        [write_name(card), *(table_at(tree, deck).get(card) for deck in decks.values())]
        for card in [*table_at(tree, cards_key(game)), *own_cards(game)]
    ]
    how_to = "How many of each card each deck holds. An empty cell is 0."
    return Layout("decks", how_to, [Column(CARD, is_text=True), *columns], rows, has_totals=True)


def _entries(game: GameSpec, tree: Tree, published: Tree, title: str, pattern: Pattern) -> Layout:
    fields, entry = pattern.fields, pattern.entry
    columns = [Column(noun, is_text=True) for noun in pattern.nouns]
    columns += [Column(name, bool(s.item) or s.is_table, _choices(s)) for name, s in fields.items()]
    rows = [
        [
            *_labels(game, published, pattern, path),
            *(_field(entry, name, table_at(tree, path)[name]) for name in fields),
        ]
        for path in pattern.paths(tree)
    ]
    how_to = f"One {pattern.nouns[-1]} to a row: edit, add or delete rows."
    if any(spec.item for spec in fields.values()):
        how_to += " Put commas between the items of a list."
    for name in (name for name, spec in fields.items() if spec.is_table):
        how_to += f" Write {name} as NAME = 3, OTHER = 1."
    if noun := noun_of(pattern.parts[0]):
        examples = (".".join(key[:-2]).replace("<>", "NAME") for key in pattern.keys)
        how_to += f" The {noun} is a key: {', '.join(examples)}."
    return Layout(title, how_to, columns, rows, labels=len(pattern.nouns))


def _labels(game: GameSpec, published: Tree, pattern: Pattern, path: KeyPath) -> Iterator[Value]:
    start = len(path) - len(pattern.parts) + 1
    if noun_of(pattern.parts[0]):
        yield dotted(path[:start])
    for depth, (part, name) in enumerate(zip(pattern.parts[1:], path[start:], strict=True), start):
        if not noun_of(part):
            continue
        if name.isdecimal() and spec_at(game, path[:depth]).fixed_names({}):
            yield int(name)
        else:
            yield write_name(name, table_at(published, path[:depth]), game.aliases)


def _choices(spec: KeySpec) -> tuple[str, ...]:
    return ("TRUE", "FALSE") if spec.kind is bool else tuple(filter(None, spec.choices))


def _field(entry: KeySpec, name: str, value: Any) -> Value:
    """A field's cell. Most defaults are left empty, so that what an entry does stands out."""
    if (spec := entry.child(name)).is_model:
        value = {key: part for key, part in value.items() if part != spec.default(key)}
    is_usual = name not in entry.required() and value in (entry.default(name), {})
    return None if is_usual and (not value or isinstance(value, str)) else cell_value(value)


def _settings(game: GameSpec, tree: Tree) -> Layout:
    elsewhere = set(deck_names(game, tree).values())
    for pattern in row_sheets(game).values():
        fields = pattern.fields
        elsewhere.update((*path, name) for path in pattern.paths(tree) for name in fields)
    rows: list[list[Value]] = [[GAME, game.name], [COMPLETE, True]]
    rows += _other_values(tree, (), elsewhere)
    how_to = (
        "Everything else. While complete is TRUE, what you delete from any sheet is gone. "
        f"For one table size, start a key with players.{game.rules.player_counts[-1]}."
    )
    return Layout(SETTINGS, how_to, [Column(KEY, is_text=True), Column(VALUE)], rows)


def _other_values(table: Tree, path: KeyPath, elsewhere: set[KeyPath]) -> Iterator[list[Value]]:
    for name, value in table.items():
        here = (*path, name)
        if here in elsewhere:
            continue
        if isinstance(value, dict):
            yield from _other_values(value, here, elsewhere)
        else:
            yield [dotted(here), cell_value(value)]
