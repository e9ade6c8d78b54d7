"""Dotted keys, and `KEY=VALUE` as typed on a command line."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from typing import Any

from evenhand.sim.base.errors import InputError, quoted
from evenhand.sim.rules.model import dotted

_PART = re.compile(r"""\s*(?:"([^"]+)"|'([^']+)'|([^.]+?))\s*(?:\.(?=.)|$)""")
# A name in quotes may have an equals sign in it.
_SETTING = re.compile(r"""((?:(?<![^.\s])(?:"[^"]*"|'[^']*')|[^=])*+)(=?)(.*)""", re.DOTALL)
_NEEDS_QUOTES = re.compile(r"""[\s.=,;'"\[\]{}]""")
_MAX_DEPTH = 12


class Route(dict[str, Any]):
    """A table that only spells out a dotted key. It can reach entries, but not create them."""


def split_key(key: str) -> list[str]:
    matches = list(_PART.finditer(key))
    if not 0 < len(matches) <= _MAX_DEPTH or "".join(match[0] for match in matches) != key:
        raise InputError(f"{quoted(key)} is not a key; keys are names joined by dots")
    return [match[1] or match[2] or match[3] for match in matches]


def typed_key(key: str) -> str:
    """With quotes round any name that `--set` or `--try` would otherwise split."""

    def typed(name: str) -> str:
        quote = "'" if '"' in name else '"'
        return quote + name + quote if _NEEDS_QUOTES.search(name) and quote not in name else name

    return ".".join(map(typed, split_key(key)))


def parse_value(text: str) -> Any:
    """A TOML value, with quotes optional around text and the words of a list."""
    text = text.strip()
    try:
        (value,) = tomllib.loads(f"value = {text}").values()
    except (ValueError, RecursionError):
        if text.startswith("[") and text.endswith("]") and text.count("[") == 1:
            return [parse_value(item) for item in text[1:-1].split(",") if item.strip()]
        return text
    return value


def split_setting(setting: str) -> tuple[str, str]:
    key, equals, value = _SETTING.findall(setting)[0]
    if not equals or not key.strip() or not value.strip():
        raise InputError(f"{quoted(setting)} is not of the form KEY=VALUE")
    return key.strip(), value.strip()


def route_to(key: str, value: Any) -> dict[str, Any]:
    """The nested change that sets one key."""
    *tables, last = split_key(key)
    change = Route({last: value})
    for table in reversed(tables):
        change = Route({table: change})
    return change


def leaves(tree: Mapping[str, Any], above: tuple[str, ...] = ()) -> Iterator[tuple[str, Any]]:
    """Every value that is not a table, with its dotted key."""
    for name, value in tree.items():
        if isinstance(value, Mapping):
            yield from leaves(value, (*above, name))
        else:
            yield dotted((*above, name)), value
