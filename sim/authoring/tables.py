"""A table of the rules as the kinds of card in a field or a move."""

from dataclasses import dataclass
from typing import Any

from evenhand.sim.base.errors import InputError, normalized, quoted
from evenhand.sim.base.names import label, plain


@dataclass(frozen=True)
class TableOf:
    name: str


def table(name: str) -> TableOf:
    """The entries of a table of the rules, as options. Card n is `rules.cards[n]`."""
    if not isinstance(name, str):
        raise InputError(f'a table is named in quotes, as in table("cards"), not {quoted(name)}')
    return TableOf(name)


def entry_label(name: str, entry: Any) -> str:
    """An entry's name as its sheet spells it, such as "Town Hall" or, of two Looms, "Loom 2"."""
    key = normalized(name)
    for _, text in entry:
        if isinstance(text, str) and text and f"{key}_".startswith(f"{normalized(text)}_"):
            return text + plain(key[len(normalized(text)) :]).upper()
    return label(name)


def entry_labels(rules: Any, name: str) -> tuple[str, ...]:
    return tuple(entry_label(*each) for each in getattr(rules, name).items())
