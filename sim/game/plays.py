"""The part of a game for reading people's logs of real plays."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(kw_only=True)
class PlaysSpec:
    # The game's BoardGameGeek id, and its titles elsewhere.
    bgg_id: int | None = None
    other_titles: tuple[str, ...] = ()
    # Whether people note what they were dealt, and what only an expansion deals.
    dealt_is_logged: bool = False
    expansion_items: tuple[str, ...] = ()
    # Each expansion, by the name that `--with` takes, and the words that logs call it.
    expansions: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # A play whose top score is lower has placeholders, such as 1 for a win. 0 if any can be real.
    least_winning_score: int = 0
    # The score source behind each row of its BG Stats score sheet.
    score_sheet_rows: Mapping[str, str] = field(default_factory=dict)

    def expansions_in(self, rules: Any) -> list[str]:
        """The expansions in force: those for which the rules have a non-empty table."""
        return [name for name in self.expansions if getattr(rules, name, None)]
