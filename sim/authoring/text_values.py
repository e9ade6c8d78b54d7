"""Text in the rules that stands for numbers: a cost, a set, or the name of an entry.

An author gives a key one of these meanings in `limits`. The rules keep the text, in one spelling,
so that a cell stays one key.
"""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import EnumMeta
from functools import cache
from typing import Any

from evenhand.sim.authoring.fields import MAX_CARDS, NONE, Names
from evenhand.sim.authoring.tables import TableOf
from evenhand.sim.base.errors import InputError, normalized, quoted, unknown

MAX_REFERENCES = 8
_MOST_OF_ONE = 1000
_TOKEN = re.compile(r"\d+|[^\W\d_]+")
_AND = re.compile(r"[,;+&]|\band\b", re.IGNORECASE)
_OR = re.compile(r"[/|]|\bor\b", re.IGNORECASE)
_TIMES = re.compile(r"(?<=\d) ?[x×*](?![^\W\d_])|(?<![^\W\d_])[x×*] ?(?=\d)|[:=]", re.IGNORECASE)
_OTHER_MARK = re.compile(r"[^\w\s-]|-\s*\d")

# (table, name) -> the number of the entry. It raises ValueError for an unknown name.
Find = Callable[[str, str], int]


@cache
def spellings_of(options: Any) -> dict[str, int]:
    """An enum's names, with its aliases, such as `W = 0` beside `WOOD = 0`."""
    return {normalized(name): int(member) for name, member in options.__members__.items()}


class TextValue(ABC):
    def spelled(self, text: str) -> str:
        """The text in its one spelling. It raises ValueError if it means nothing."""
        return text

    @abstractmethod
    def in_code(self, key: str, text: str, find: Find) -> dict[str, Any]:
        """What code reads, by field. The value's own field is `key`."""

    def amounts(self, text: str) -> dict[str, int]:
        """What a bot is told of the value, by name."""
        return {}

    @abstractmethod
    def digest(self) -> object:
        """All that decides what code reads."""


@dataclass(frozen=True)
class _OfOptions(TextValue):
    options: Any

    def __post_init__(self) -> None:
        if not isinstance(self.options, EnumMeta):
            raise InputError(f"this needs an IntEnum of the names, not {quoted(self.options)}")
        Names.of(self.options, MAX_CARDS)  # type: ignore[arg-type]

    def digest(self) -> object:
        return type(self).__name__, sorted(spellings_of(self.options).items())

    @cache  # noqa: B019
    def _name(self, number: int) -> str:
        return normalized(self.options(number).name)

    def _named(self, words: list[str]) -> tuple[list[int], int]:
        """What the first of these words name, and how many words that takes."""
        known = spellings_of(self.options)
        for length in range(len(words), 0, -1):
            name = normalized(" ".join(words[:length]))
            for spelling in (name, name.removesuffix("s"), f"{name}s"):
                if spelling in known:
                    return [known[spelling]], length
        if words[0].isupper() and all(letter.lower() in known for letter in words[0]):
            return [known[letter.lower()] for letter in words[0]], 1
        raise ValueError(unknown("name", words[0], known))

    def _terms(self, text: str) -> Iterator[int | list[int]]:
        """The numbers in the text, and what each name stands for."""
        if mark := _OTHER_MARK.search(text := _TIMES.sub(" ", text)):
            raise ValueError(f"cannot read {quoted(mark[0])}; write a list such as 2 a + b")
        words = _TOKEN.findall(text)
        while words:
            if words[0].isdecimal():
                yield int(words.pop(0)[:9])
            else:
                named, length = self._named(words[:4])
                del words[:length]
                yield named

    @cache  # noqa: B019 (a game's limits last as long as the process, and rules are checked often)
    def _counts(self, text: str) -> Counter[int]:
        counts = Counter[int]()
        for part in _AND.split(text):
            terms = list(self._terms(part))
            if terms == [0]:
                continue
            if terms and isinstance(terms[0], list) and isinstance(terms[-1], int):
                terms.reverse()  # as in "wood 2"
            times: int | None = None
            for term in terms:
                if isinstance(term, list):
                    counts.update(term * min(1 if times is None else times, _MOST_OF_ONE + 1))
                    times = None
                elif times is None:
                    times = term
                else:
                    break
            if times is not None:
                raise ValueError(f"{times} of what? Choose from {', '.join(self._names())}")
        if max(counts.values(), default=0) > _MOST_OF_ONE:
            raise ValueError(f"the limit is {_MOST_OF_ONE:,} of one kind")
        return counts

    def _names(self) -> list[str]:
        return list(map(self._name, range(len(self.options))))

    @cache  # noqa: B019
    def _members(self, text: str) -> list[int]:
        counts = sum(map(self._counts, _OR.split(text)), Counter[int]())
        if max(counts.values(), default=0) > 1:
            raise ValueError(f"{quoted(text)} must have each name at most once")
        return sorted(counts)


class SetOf(_OfOptions):
    def spelled(self, text: str) -> str:
        return " ".join(map(self._name, self._members(text)))

    def in_code(self, key: str, text: str, find: Find) -> dict[str, Any]:
        return {key: sum(1 << member for member in self._members(text))}

    def amounts(self, text: str) -> dict[str, int]:
        return dict.fromkeys(map(self._name, self._members(text)), 1)


@dataclass(frozen=True)
class CountsOf(_OfOptions):
    choice: str = ""

    def digest(self) -> object:
        return super().digest(), self.choice

    @cache  # noqa: B019
    def _read(self, text: str) -> tuple[Counter[int], list[int]]:
        """The counts, and the options to choose one of."""
        if not _OR.search(text):
            return self._counts(text), []
        if not self.choice:
            raise ValueError(f"{quoted(text)} is a choice, and the game takes none here")
        if any(self._counts(part).total() != 1 for part in _OR.split(text)):
            raise ValueError(f"{quoted(text)} must be a choice of single things, such as a/b")
        return Counter(), self._members(text)

    def spelled(self, text: str) -> str:
        counts, choice = self._read(text)
        if choice:
            return "/".join(map(self._name, choice))
        terms = ((counts[number], self._name(number)) for number in sorted(counts))
        return " + ".join(name if count == 1 else f"{count} {name}" for count, name in terms)

    def in_code(self, key: str, text: str, find: Find) -> dict[str, Any]:
        counts, choice = self._read(text)
        fields: dict[str, Any] = {key: [counts[number] for number in range(len(self.options))]}
        if self.choice:
            fields[self.choice] = sum(1 << member for member in choice)
        return fields

    def amounts(self, text: str) -> dict[str, int]:
        counts, choice = self._read(text)
        chosen = {f"or {self._name(member)}": 1 for member in choice}
        return {self._name(number): count for number, count in counts.items()} | chosen

    def column_keys(self, key: str) -> list[dict[str, int]]:
        """The ways to head one column for each option: `cost_wood`, `wood_cost` or `wood`."""
        spellings = spellings_of(self.options).items()
        forms = (f"{key}_{{}}", f"{{}}_{key}", "{}")
        return [{form.format(name): number for name, number in spellings} for form in forms]


@dataclass(frozen=True)
class EntryOf(TextValue):
    table: str
    is_several: bool

    def digest(self) -> object:
        return type(self).__name__, self.table, self.is_several

    def in_code(self, key: str, text: str, find: Find) -> dict[str, Any]:
        if not self.is_several:
            return {key: find(self.table, text) if text else NONE}
        try:
            found = [find(self.table, text)] if text else []
        except ValueError:  # it is not one name with a comma or an "and" in it
            found = [find(self.table, name) for name in _names_in(text)]
        if len(found) > MAX_REFERENCES:
            raise ValueError(f"the limit is {MAX_REFERENCES} names")
        return {key: found + [NONE] * (MAX_REFERENCES - len(found))}


def _names_in(text: str) -> list[str]:
    return [name.strip() for name in re.split(r"[/|,;+]| or ", text) if name.strip()]


def _table_name(table: TableOf) -> str:
    if not isinstance(table, TableOf):
        raise InputError(f'this needs a table, such as table("cards"), not {quoted(table)}')
    return table.name


def counts_of(options: Any, choice: str = "") -> TextValue:
    """Text such as "2 wood + ore", as a count of each option. With `choice`, text such as
    "wood/ore" goes into a set of that name.
    """
    return CountsOf(options, choice)


def set_of(options: Any) -> TextValue:
    """Text such as "left right" or "red/blue", as a set."""
    return SetOf(options)


def entry_of(table: TableOf) -> TextValue:
    """The name of one of a table's entries, as its number. No name is `NONE`."""
    return EntryOf(_table_name(table), is_several=False)


def entries_of(table: TableOf) -> TextValue:
    """Several such names, as a list of numbers that is filled up with `NONE`."""
    return EntryOf(_table_name(table), is_several=True)
