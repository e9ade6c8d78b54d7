"""The part of a game that puts its rules and its games into words."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from evenhand.sim.base.views import Panel
from evenhand.sim.jit import Record

# The first heading of a sheet whose entries have a column of names besides.
KEY = "key"


@dataclass(frozen=True)
class Step:
    """One move of a game, between copies of the state."""

    before: Record
    move: int
    after: Record
    # False if it was the only legal move, and so was played automatically.
    asked: bool


@dataclass(frozen=True)
class Sheet:
    """Components laid out for reading."""

    title: str
    header: list[str]
    rows: list[list[object]]


def settings_sheet(settings: Mapping[str, object]) -> Sheet:
    """Single values and small tables, a line each. Empty tables are left out."""

    def text(value: object) -> str:
        if isinstance(value, Mapping):
            return ", ".join(f"{key}: {part}" for key, part in value.items())
        return ", ".join(map(str, value)) if isinstance(value, list) else str(value).lower()

    rows: list[list[object]] = [[key, text(v)] for key, v in settings.items() if v != {}]
    return Sheet("settings", ["key", "value"], rows)


@dataclass(kw_only=True)
class TextSpec:
    """A viewer is a seat from 0, who is shown only what it can know, or None for an onlooker."""

    # (rules, players, steps, viewer) -> a game as (turn, line) pairs, in which setup is turn 0. It
    # must tell each step before it reads the next.
    narrate: Callable[[Any, int, Iterable[Step], int | None], Iterator[tuple[int, str]]]
    # (rules, players) -> a function that words a legal move in a state, such as "take wood", from
    # what the mover knows.
    choices: Callable[[Any, int], Callable[[Record, int], str]]
    # (rules, players) -> a function that lays out a state for a viewer.
    views: Callable[[Any, int], Callable[[Record, int | None], list[Panel]]]
    # (rules) -> the components, for the `rules` command.
    describe: Callable[[Any], list[Sheet]]
    # (rules, name) -> what a dealt item does, and what a pick does.
    dealt_text: Callable[[Any, str], str]
    picked_text: Callable[[Any, str], str]
    # As `choices`, in a word or two, for the moves that make up an opening. Other moves get "".
    opening: Callable[[Any, int], Callable[[Record, int], str]]
    # A seat's opening is its first so many such moves. The names are for one, and for all.
    opening_moves: int = 1
    opening_names: tuple[str, ...] = ("first move",)

    # (rules) -> sentences on the readings in force that a report must disclose.
    rulings: Callable[[Any], list[str]] = lambda rules: []
    # (rules, key) -> what the key's component does. Reports put it beside a change.
    explain: Callable[[Any, str], str] = lambda rules, key: ""
    # (key, value) -> a change in words, for a key that would not read well by its name.
    tell_change: Callable[[str, Any], str] = lambda key, value: ""
    # (rules) -> keys that have no effect in these rules, and why. A change to one gets a notice.
    idle_keys: Callable[[Any], dict[str, str]] = lambda rules: {}

    # A sentence on each noun for what is dealt or picked, if a reader might not know it.
    glossary: Mapping[str, str] = field(default_factory=dict)
    # A dealt item within a sentence, where its name alone would not read as one.
    dealt_phrase: str = "{}"
    # What a grant gives, if it is not simply the picked item.
    granted: str = ""
    # Headings for a score sheet, by source, where the source's key would not do.
    short_sources: Mapping[str, str] = field(default_factory=dict)
    # For workbooks, as keys in which <noun> stands for any name: the sheets that list one entry
    # to a row, and the tables that count cards. A deck goes by its <noun>, or else by its key.
    # A <noun> at the start stands for the key of any table that has the rest.
    row_sheets: Mapping[str, str] = field(default_factory=dict)
    deck_keys: tuple[str, ...] = ()
