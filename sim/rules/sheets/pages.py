"""Lay complete rules out as the sheets of a workbook."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from evenhand.sim.game import Game
from evenhand.sim.rules.merging import KeyPath, Shape, Tree
from evenhand.sim.rules.model import dotted
from evenhand.sim.rules.sheets.naming import written, written_in_list
from evenhand.sim.rules.sheets.patterns import (
    Pattern,
    cards_key,
    deck_names,
    noun_of,
    own_cards,
    row_sheets,
    shape_at,
    table_at,
)
from evenhand.sim.rules.sheets.settings import COMPLETE, GAME
from evenhand.sim.rules.sheets.words import CARD, DECKS_SHEET, KEY, SETTINGS_SHEET, VALUE
from evenhand.sim.tabular.grid import Value


@dataclass(frozen=True)
class Column:
    """Text columns hold names and lists, which a spreadsheet must not take for numbers or dates."""

    heading: str
    is_text: bool = False
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Page:
    """The first `labels` columns say what a row is about."""

    title: str
    how_to: str
    columns: list[Column]
    rows: list[list[Value]]
    labels: int = 1
    has_totals: bool = False


def pages(game: Game, tree: Tree, published: Tree) -> list[Page]:
    entries = (_entries(game, tree, published, *sheet) for sheet in row_sheets(game).items())
    decks = [_decks(game, tree)] if game.deck_keys else []
    return [*decks, *entries, _settings(game, tree)]


def _decks(game: Game, tree: Tree) -> Page:
    decks = deck_names(game, tree)
    columns = [Column(written(name, [], {})) for name in decks]
    rows = [
        [written(card, [], {}), *(table_at(tree, deck).get(card) for deck in decks.values())]
        for card in [*table_at(tree, cards_key(game)), *own_cards(game)]
    ]
    how_to = "How many of each card each deck holds. An empty cell is 0."
    return Page(DECKS_SHEET, how_to, [Column(CARD, is_text=True), *columns], rows, has_totals=True)


def _entries(game: Game, tree: Tree, published: Tree, title: str, pattern: Pattern) -> Page:
    fields, entry = pattern.fields(game), shape_at(game, pattern.parts)
    columns = [Column(noun, is_text=True) for noun in pattern.nouns]
    columns += [Column(name, bool(shape.item), _choices(shape)) for name, shape in fields.items()]
    rows = [
        [
            *_labels(game, published, pattern, path),
            *(_field(entry, name, table_at(tree, path)[name]) for name in fields),
        ]
        for path in pattern.paths(tree)
    ]
    how_to = f"One {pattern.nouns[-1]} to a row: edit, add or delete rows."
    if any(shape.item for shape in fields.values()):
        how_to += " Put commas between the items of a list."
    return Page(title, how_to, columns, rows, labels=len(pattern.nouns))


def _labels(game: Game, published: Tree, pattern: Pattern, path: KeyPath) -> Iterator[Value]:
    for depth, (part, name) in enumerate(zip(pattern.parts, path, strict=True)):
        if not noun_of(part):
            continue
        if name.isdecimal() and shape_at(game, path[:depth]).fixed_names({}):
            yield int(name)
        else:
            yield written(name, table_at(published, path[:depth]), game.aliases)


def _choices(shape: Shape) -> tuple[str, ...]:
    return ("TRUE", "FALSE") if shape.kind is bool else tuple(shape.choices)


def _field(entry: Shape, name: str, value: Any) -> Value:
    """Optional zeros stay empty, so that what an entry does stands out."""
    is_blank = not value and name not in entry.required() and value == entry.default(name)
    return None if is_blank else _cell_value(value)


def _cell_value(value: Value | list[Any]) -> Value:
    if isinstance(value, list):
        return ", ".join(written_in_list(str(item)) for item in value)
    return value


def _settings(game: Game, tree: Tree) -> Page:
    elsewhere = set(deck_names(game, tree).values())
    for pattern in row_sheets(game).values():
        elsewhere.update(pattern.paths(tree))
    rows: list[list[Value]] = [[GAME, game.name], [COMPLETE, True]]
    rows += _other_values(tree, (), elsewhere)
    how_to = "Everything else. While complete is TRUE, what you delete from any sheet is gone."
    return Page(SETTINGS_SHEET, how_to, [Column(KEY, is_text=True), Column(VALUE)], rows)


def _other_values(table: Tree, path: KeyPath, elsewhere: set[KeyPath]) -> Iterator[list[Value]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _other_values(value, (*path, name), elsewhere)
        elif path not in elsewhere:
            yield [dotted((*path, name)), _cell_value(value)]
