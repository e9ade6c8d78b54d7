"""Changes to the rules, in words."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from evenhand.reports.common.wording import at_players, plain_vp, toml_value
from evenhand.reports.render.document import TextTable
from evenhand.sim.base.errors import InputError
from evenhand.sim.base.names import label, listed, plain
from evenhand.sim.game import GameSpec
from evenhand.sim.rules.named_sets import about_sets
from evenhand.sim.rules.ruleset import Rules, game_of, load_rules
from evenhand.sim.rules.table_sizes import is_sizes_key
from evenhand.sim.schema.keys import dotted, sizes_in, split_key
from evenhand.sim.schema.merging import says_remove

Changes = Mapping[str, Any]
# A key with more parts than this is described by its effect, as its name alone says little.
_SHALLOW_PARTS = 3


def _by_size(game: GameSpec, key: str) -> tuple[list[int], list[str]]:
    """The table sizes that a key is limited to, if any, and the rest of it."""
    parts = split_key(key)
    if len(parts) > 1 and is_sizes_key(game, parts[0]):
        return list(sizes_in(parts[1])), parts[2:]
    return [], parts


def _entry(table: str, name: str) -> str:
    return f"{plain(table).removesuffix('s')} {name}" if name.isdigit() else label(name)


def change_text(game: GameSpec, key: str, value: Any) -> str:
    """A change in short, such as "cat_vp=3" or "Petra added to the wonders"."""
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


def _value_text(value: Any) -> str:
    if isinstance(value, list):
        return listed([_value_text(each) for each in value]) or "none"
    return plain(str(value))


def _edit_at_all_sizes(game: GameSpec, parts: list[str], before: Any, after: Any) -> str:
    *above, last = parts
    if own := game.text.tell_change(dotted(parts), after):
        return own
    if len(parts) == 3 and (parts[0], last) == ("seats", "vp"):
        return f"seat {parts[1]} starts with {after} VP"
    pairs = (above[start : start + 2] for start in range(0, len(above), 2))
    owners = [plain(own[0]) if len(own) == 1 else _entry(*own) for own in pairs]
    new = f"{after} VP" if last == "vp" else f"{plain_vp(last)} {_value_text(after)}"
    old = "" if before is None else f" instead of {_value_text(before)}"
    if isinstance(after, bool):
        new, old = f"{'with' if after else 'without'} {plain_vp(last)}", ""
    return ": ".join(filter(None, [", ".join(owners), new + old]))


def edit_text(game: GameSpec, key: str, before: Any, after: Any) -> str:
    """An edit in words, without its key, such as "Ephesus, stage 1: 4 VP instead of 3"."""
    if isinstance(after, Mapping) or says_remove(after):
        return change_text(game, key, after)
    sizes, parts = _by_size(game, key)
    where = f"at {at_players(sizes)}, " if sizes else ""
    return where + _edit_at_all_sizes(game, parts, before, after)


def value_in(rules: Rules, key: str) -> Any:
    """The value of `key` in the rules, or None if there is no such key."""
    with suppress(InputError):
        return rules[key]
    return None


def edits_between(rules: Rules, baseline: Rules | None = None) -> list[str]:
    """Each change from `baseline` or the published rules, with what a new component does."""
    game = game_of(rules)
    names, changes = ([], rules.changes(baseline)) if baseline else rules.shortest_form()
    old = baseline or load_rules(game, with_=names)
    said = [f"with {label(name)}" for name in names]
    for key, value in changes.items():
        does, before = _meaning(rules, key, value).rstrip("."), value_in(old, key)
        did = "" if before is None else _meaning(old, key, before).rstrip(".")
        sizes, parts = _by_size(game, key)
        if isinstance(value, Mapping):
            said.append(edit_text(game, key, before, value) + (f" ({does})" if does else ""))
        elif does and did and does != did and not sizes and len(parts) > _SHALLOW_PARTS:
            said.append(f"{_entry(*parts[:2])}: “{does}” instead of “{did}”")
        else:
            said.append(edit_text(game, key, before, value))
    return list(dict.fromkeys(said))


def some_edits(edits: list[str], most: int) -> str:
    """Join the first `most` edits and count the rest: "a; b; and 3 more"."""
    return "; ".join(edits[:most]) + (f"; and {len(edits) - most} more" if edits[most:] else "")


def changes_text(game: GameSpec, changes: Changes, most: int = 8) -> str:
    shown = [change_text(game, *change) for change in list(changes.items())[:most]]
    return ", ".join(shown) + (f" and {len(changes) - most} more" if len(changes) > most else "")


def rules_text(rules: Rules, most: int) -> str:
    """How the rules differ from the published ones, or "" if they do not."""
    names, changes = rules.shortest_form()
    own = changes_text(game_of(rules), changes, most)
    return ", ".join(filter(None, [*(f"with {label(name)}" for name in names), own]))


def _meaning(rules: Rules, key: str, value: Any) -> str:
    game = game_of(rules)
    sizes, parts = _by_size(game, key)
    if says_remove(value) or not parts:
        return ""
    return game.text.explain((rules.at(sizes[0]) if sizes else rules.common).model, dotted(parts))


def changes_tables(title: str, rules: Rules, baseline: Rules | None = None) -> list[TextTable]:
    """Each change from `baseline` or the published rules, and what its component then does."""
    game = game_of(rules)
    names, changes = ([], rules.changes(baseline)) if baseline else rules.shortest_form()
    rows = [[f"With {label(name)}", about_sets(game)[name]] for name in names]
    rows += [[change_text(game, *each), _meaning(rules, *each)] for each in changes.items()]
    if any(meaning for _, meaning in rows):
        return [TextTable(title, ["Change", "What it then does"], rows, labels=2)]
    return [TextTable(title, ["Change"], [row[:1] for row in rows])] if rows else []
