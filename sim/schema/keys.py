"""Dotted keys and values as typed on a command line: TOML, with quotes optional."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import tomlkit

from evenhand.sim.base.errors import InputError, quoted
from evenhand.sim.base.reading import MAX_KEY_PARTS, parse_toml

# The table of changes that hold at some table sizes only, as in `players.5-7.KEY`.
PLAYERS = "players"

# Quotes count only around a whole name, so that the name king's needs none.
QUOTED = r"""(?<![^\s.,;=\[{])(?:"(?:[^"\\]|\\.)*+"|'[^']*+')(?![^\s.,;=@\]}])"""
_PIECE = re.compile(f"{QUOTED}|.", re.DOTALL)
_HAS_QUOTES = re.compile("""["']""")
_SPLITS_A_KEY = re.compile(r"""[."]|(?<!\w)'""")
_SPLITS_AN_OPTION = re.compile(r"""[\s.=,;'"\[\]{}@]""")


class DottedKey(dict[str, Any]):
    """A table that was typed as a dotted key. It can change entries, but not create them."""


def split_at(separators: str, text: str, brackets: bool = False) -> list[str]:
    """Split at any of the separators, except within quotes or, with `brackets`, brackets."""
    parts, depth = [""], 0
    for piece in _PIECE.findall(text):
        if brackets and piece in ("[", "{"):
            depth += 1
        elif brackets and piece in ("]", "}"):
            depth -= 1
        if piece in separators and depth <= 0:
            parts.append("")
        else:
            parts[-1] += piece
    return parts


def unquoted(name: str) -> str:
    name = name.strip()
    if not re.fullmatch(QUOTED, name):
        return name
    value = parse_value(name)
    return value if value != name and value.isprintable() else name[1:-1]


def split_key(key: str) -> list[str]:
    names = split_at(".", key) if _HAS_QUOTES.search(key) else key.split(".")
    if len(names) > MAX_KEY_PARTS or not all(map(str.strip, names)):
        raise InputError(f"{quoted(key)} is not a key; keys are names joined by dots")
    return list(map(unquoted, names))


def dotted(parts: Iterable[object]) -> str:
    """The key that `split_key` takes apart into these."""
    names = map(str, parts)
    return ".".join(toml_text(name) if _SPLITS_A_KEY.search(name) else name for name in names)


def typed_name(name: str) -> str:
    """A name as typed: in quotes if `--set`, `--try` or `--deal` would otherwise split it."""
    return toml_text(name) if _SPLITS_AN_OPTION.search(name) else name


def typed_key(key: str) -> str:
    return ".".join(map(typed_name, split_key(key)))


def toml_text(value: Any) -> str:
    """Any value as strict TOML, on one line."""
    holder = tomlkit.inline_table()
    holder["value"] = value
    return tomlkit.item(holder.item("value")).as_string()


def parse_value(text: str) -> Any:
    """A TOML value, with quotes optional around text and the words of a list."""
    text = text.strip()
    with suppress(ValueError):
        (value,) = parse_toml(f"value = {text}").values()
        return value
    if re.fullmatch(r"\[[^\[]*\]", text):
        return [parse_value(item) for item in split_at(",", text[1:-1]) if item.strip()]
    return text


def split_setting(setting: str) -> tuple[str, str]:
    key, *rest = split_at("=", setting)
    value = "=".join(rest).strip()
    if not key.strip() or not value:
        raise InputError(f"{quoted(setting)} is not of the form KEY=VALUE")
    return key.strip(), value


def nested_change(key: str, value: Any) -> dict[str, Any]:
    """The nested change that sets one key."""
    *tables, last = split_key(key)
    change = DottedKey({last: value})
    for table in reversed(tables):
        change = DottedKey({table: change})
    return change


def leaves(tree: Mapping[str, Any], above: str = "") -> Iterator[tuple[str, Any]]:
    """Every value that is not a table, with its dotted key."""
    for name, value in tree.items():
        key = above + dotted([name])
        if isinstance(value, Mapping):
            yield from leaves(value, f"{key}.")
        else:
            yield key, value


def sizes_in(span: str) -> range:
    """The table sizes of a span such as "7" or "5-7"."""
    first, _, last = span.partition("-")
    return range(int(first), int(last or first) + 1)


def table_at(tree: dict[str, Any], path: Iterable[str]) -> dict[str, Any]:
    """The table at `path`, or an empty one if there is none."""
    for name in path:
        tree = tree[name] if type(tree.get(name)) is dict else {}
    return tree
