"""A game's moves as numbers. If its `moves` end in a table, a move is a verb and a card."""

from dataclasses import dataclass
from typing import Any

from evenhand.sim.authoring.fields import MAX_OPTIONS, NONE, Names, Options
from evenhand.sim.authoring.tables import TableOf, entry_label
from evenhand.sim.core.records import MAX_KINDS

MAX_VERBS = 250
_NO_VERBS = Names((("",),))


@dataclass(frozen=True)
class MoveSpace:
    """Verb v with card c is move `v + len(verbs) * (c + 1)`, so a verb alone is its own number.

    Without verbs, a card is its own number. Without a table, all moves count as verbs.
    """

    verbs: Names
    table: str = ""

    @classmethod
    def of(cls, given: Options) -> "MoveSpace":
        if isinstance(given, TableOf):
            return cls(_NO_VERBS, given.name)
        if isinstance(given, tuple) and given[1:] and isinstance(given[-1], TableOf):
            verbs: Any = given[:-1]
            return cls(Names.of(verbs, MAX_VERBS), given[-1].name)
        return cls(Names.of(given))

    @property
    def has_verbs(self) -> bool:
        return self.verbs is not _NO_VERBS

    @property
    def count(self) -> int:
        """Every move's number is below this."""
        return len(self.verbs) * (MAX_KINDS + self.has_verbs if self.table else 1)

    @property
    def most_listed(self) -> int:
        return MAX_OPTIONS if self.table else self.count

    @property
    def groups(self) -> int:
        """The number of options on the first axis, such as buy, play and trash."""
        return len(self.verbs.axes[0])

    def card_of(self, move: int) -> int:
        return move // len(self.verbs) - self.has_verbs if self.table else NONE

    def name(self, rules: Any, move: int) -> str:
        if (card := self.card_of(move)) == NONE:
            return self.verbs.name(move)
        entry = list(getattr(rules, self.table).items())[card]
        return f"{self.verbs.name(move % len(self.verbs))} {entry_label(*entry)}".strip()
