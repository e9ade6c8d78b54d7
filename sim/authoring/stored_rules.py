"""Rules that were stored under an earlier draft of components.toml, fitted to today's."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from typing import Any

from pydantic import ValidationError

from evenhand.sim.authoring.components import COPIES, is_entries
from evenhand.sim.authoring.rules_record import SEATS
from evenhand.sim.game.rules import Fitted
from evenhand.sim.schema.keys import PLAYERS, dotted, sizes_in, table_at, toml_text
from evenhand.sim.schema.model import ORDER, Table

Tree = dict[str, Any]
Key = tuple[str, ...]


def _orders(tree: Tree, above: Key) -> Iterator[tuple[str, list[str]]]:
    for name, value in tree.items():
        key = (*above, name)
        if isinstance(value, dict) and key not in ((SEATS,), (ORDER,), (PLAYERS,)):
            if len(value) > 1 and is_entries(value):
                yield dotted(key), list(value)
            yield from _orders(value, key)


def entry_orders(tree: Tree) -> dict[str, list[str]]:
    """The names in each table of entries, in the order that the tree has them."""
    return dict(_orders(tree, ()))


def with_order(tree: Tree) -> Tree:
    return tree | {ORDER: entry_orders(tree) | tree.get(ORDER, {})}


def _usual_value(usual: Tree, key: Key) -> Any:
    """The published value of a key. For a removed entry, its table's first entry stands in."""
    node: Any = usual
    for name in key:
        node = node[name] if name in node else next(iter(node.values()))
    return deepcopy(node)


def _problems(schema: type[Table], tree: Tree) -> dict[Key, str]:
    """By key, pydantic's word for what is wrong with it."""
    try:
        schema.model_validate({name: own for name, own in tree.items() if name != PLAYERS})
    except ValidationError as error:
        return {
            tuple(part for part in each["loc"] if isinstance(part, str)): each["type"]
            for each in error.errors()
        }
    return {}


def _fit_copies(tree: Tree, usual: Tree, tables: Iterable[str]) -> str:
    """Add or drop `copies` to suit today's tables. Returns a setting that cannot be kept."""
    for table in tables:
        has_copies = any(COPIES in entry for entry in usual.get(table, {}).values())
        for name, entry in tree.get(table, {}).items():
            if has_copies:
                entry.setdefault(COPIES, 1)
            elif (copies := entry.pop(COPIES, 1)) != 1:
                return f"{dotted([table, name, COPIES])} = {copies}"
    return ""


def _drop_from_sections(tree: Tree, key: Key) -> None:
    for section in tree.get(PLAYERS, {}).values():
        table_at(section, key[:-1]).pop(key[-1], None)


def _fit_sizes(tree: Tree, usual: Tree, sizes: range) -> None:
    """Leave out the seats and table sizes that the game has dropped."""
    sections = tree.pop(PLAYERS, {})
    for span, section in sections.items():
        if left := [size for size in sizes_in(span) if size in sizes]:
            tree.setdefault(PLAYERS, {})[f"{left[0]}-{left[-1]}"] = section
    for seat in tree.get(SEATS, {}).keys() - usual[SEATS].keys():
        del tree[SEATS][seat]
        _drop_from_sections(tree, (SEATS, seat))


def _gained(name: str) -> str:
    return f"These rules lack the key {name}, so it is taken as the game has it now."


def fill(tree: Tree, published: Table) -> Fitted:
    schema, usual = type(published), published.model_dump()
    needed = (name for name, field in schema.model_fields.items() if field.is_required())
    lacking = {name: usual[name] for name in needed if name not in tree}
    notices = list(map(_gained, lacking))
    as_listed = {} if ORDER in tree else entry_orders(tree)
    for key, names in entry_orders(usual).items():
        listed = [name for name in as_listed.get(key, ()) if name in names]
        if listed != sorted(listed, key=names.index):
            notices.append(
                f"The {key} are played in the order of components.toml, which these rules do not "
                f"list them in. For another order, set {ORDER}.{key}."
            )
    return Fitted(tree | lacking, notices)


def fit(stored: Tree, published: Table, item_tables: Iterable[str], sizes: range) -> Fitted:
    """Fit stored rules to the schema. Added and dropped keys are harmless; a lost value is not."""
    schema, usual = type(published), published.model_dump()
    tree, notices = deepcopy(stored), {}
    _fit_sizes(tree, usual, sizes)
    misfit = _fit_copies(tree, usual, item_tables)
    for key, problem in _problems(schema, tree).items():
        table, name = table_at(tree, key[:-1]), key[-1]
        if problem == "extra_forbidden":
            del table[name]
            _drop_from_sections(tree, key)
            notices[key[0], name] = f"These rules have the key {name}, which the game has dropped."
        elif problem == "missing":
            table[name] = _usual_value(usual, key)
            notices[key[0], name] = _gained(name)
        elif problem != "too_long":
            was, table[name] = f"{dotted(key)} = {toml_text(table[name])}", _usual_value(usual, key)
            _drop_from_sections(tree, key)
            notices[dotted(key), name] = (
                f"The game has since ruled out {was}, which these rules had; today's "
                f"{toml_text(table[name])} stands in for it."
            )
            misfit = misfit or was
    return Fitted(tree, list(notices.values()), misfit)
