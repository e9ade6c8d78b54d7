"""Changes to the rules, in words."""

from collections.abc import Mapping
from typing import Any

from evenhand.reports.render.document import TextTable
from evenhand.reports.words import at_players, toml_value
from evenhand.sim.base.names import label, plain
from evenhand.sim.game import Game
from evenhand.sim.registry import find_game
from evenhand.sim.rules.keys import dotted, split_key
from evenhand.sim.rules.merging import says_remove
from evenhand.sim.rules.named_sets import about_sets
from evenhand.sim.rules.ruleset import Rules
from evenhand.sim.rules.table_sizes import is_sizes_key, sizes_in

Changes = Mapping[str, Any]


def _by_size(game: Game, key: str) -> tuple[list[int], list[str]]:
    """The table sizes that a key is limited to, if any, and the rest of it."""
    parts = split_key(key)
    if len(parts) > 1 and is_sizes_key(game, parts[0]):
        return list(sizes_in(parts[1])), parts[2:]
    return [], parts


def _entry(table: str, name: str) -> str:
    return f"{plain(table).removesuffix('s')} {name}" if name.isdigit() else label(name)


def change_text(game: Game, key: str, value: Any) -> str:
    """As "cat_vp=3", or "Petra added to the wonders"."""
    is_new = isinstance(value, Mapping)
    if not (is_new or says_remove(value)):
        return f"{key}={toml_value(value)}"
    sizes, parts = _by_size(game, key)
    where = f" at {at_players(sizes)}" if sizes else ""
    if len(parts) < 2:
        return f"{plain(parts[0]) if parts else 'all'} {'changed' if is_new else 'undone'}{where}"
    *above, table, name = parts
    owners = [_entry(*pair) for pair in zip(above[::2], above[1::2], strict=False)]
    place = " of ".join([f"the {plain(table)}", *reversed(owners)])
    return f"{_entry(table, name)} {'added to' if is_new else 'removed from'} {place}{where}"


def changes_text(game: Game, changes: Changes, most: int = 8) -> str:
    shown = [change_text(game, *change) for change in list(changes.items())[:most]]
    return ", ".join(shown) + (f" and {len(changes) - most} more" if len(changes) > most else "")


def rules_text(rules: Rules, most: int) -> str:
    """How they differ from the published rules, if they do."""
    names, changes = rules.in_brief()
    own = changes_text(find_game(rules.game), changes, most)
    return ", ".join(filter(None, [*(f"with {label(name)}" for name in names), own]))


def _meaning(rules: Rules, key: str, value: Any) -> str:
    game = find_game(rules.game)
    sizes, parts = _by_size(game, key)
    if says_remove(value) or not parts:
        return ""
    return game.explain((rules.at(sizes[0]) if sizes else rules.common).model, dotted(parts))


def changes_tables(title: str, rules: Rules, baseline: Rules | None = None) -> list[TextTable]:
    """Each change from `baseline` or the published rules, and what its component then does."""
    game = find_game(rules.game)
    names, changes = ([], rules.changes(baseline)) if baseline else rules.in_brief()
    rows = [[f"With {label(name)}", about_sets(game)[name]] for name in names]
    rows += [[change_text(game, *each), _meaning(rules, *each)] for each in changes.items()]
    header = ["Change", "What it then does"][: 2 if any(row[1] for row in rows) else 1]
    table = TextTable(title, header, [[*row[: len(header)]] for row in rows], labels=len(header))
    return [table] if rows else []
