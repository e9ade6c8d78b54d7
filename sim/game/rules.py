"""The part of a game that plays it: its schema, its engine, and what it deals and picks."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from evenhand.sim.jit import Layout, Record
from evenhand.sim.jit.linking import Program
from evenhand.sim.schema.model import Table
from evenhand.sim.tabular.card_sheets.reading import CardSheet

Tree = dict[str, Any]


@dataclass(frozen=True)
class Fitted:
    """Stored rules, as the game takes them today."""

    tree: Tree
    # Sentences on what had to be changed.
    notices: Sequence[str] = ()
    # A setting, such as "goal = 100", without which they do not play as they did.
    misfit: str = ""


@dataclass(kw_only=True)
class RulesSpec:
    # The model that components.toml, and every change to it, is checked against.
    schema: type[Table]
    player_counts: range
    usual_players: int
    # From `engine.implement`.
    program: Program
    state_layout: Layout
    moves_layout: Layout
    # (rules, players, baseline rules or None) -> the record that the engine reads. Pieces that are
    # shared with the baseline keep their places in it.
    pack: Callable[[Any, int, Any | None], Record]
    # The version of the game's code, which a stored game must match to be replayed. An authored
    # game has a digest. A built-in one has a number, raised when a stored bot would play otherwise.
    behaviour: int

    # The nouns for what each seat is dealt, and for what seats pick in play, if anything is. Log
    # columns and result tables are named after them.
    dealt: str = ""
    picked: str = ""
    # (rules) -> how many there are of each item, by name, in the engine's order.
    dealt_copies: Callable[[Any], Mapping[str, int]] = lambda rules: {}
    picked_copies: Callable[[Any], Mapping[str, int]] = lambda rules: {}
    # Whether two seats could be dealt the same item.
    deals_copies: bool = False
    # Whether the picks are cards, which are bought or drafted. They are judged by need, not worth.
    picks_are_cards: bool = False
    # Whether the engine's `withdraw` and `grant` can give a pick away.
    can_grant: bool = True

    # If every move is a number below some small limit and has a name, that limit.
    named_moves: int = 0

    # The rest is for a game whose author can edit its schema. Our own games list each new
    # key in their migrations.toml, and need none of it.

    # The published rules, if they are more than components.toml, and the sheets that they are from.
    components: Tree | None = None
    sheets: Mapping[str, CardSheet] = field(default_factory=dict)
    # (key) -> whether it is a cell of a sheet that has no effect on play.
    is_note: Callable[[str], bool] = lambda key: False
    # Fits stored rules to today's schema.
    fit: Callable[[Tree], Fitted] = Fitted
    # Fits a whole rules file. It only adds missing keys, since an unknown one may be a typo.
    fill: Callable[[Tree], Fitted] = Fitted
    # Spells out the order of a whole tree's entries, if an edit could change it.
    with_order: Callable[[Tree], Tree] = lambda tree: tree
    # For `sim.migrations`: today's `behaviour` and `edition`, by the values that 0.2 stored.
    former_digests: Callable[[], Mapping[int, int]] = dict

    def dealt_items(self, rules: Any) -> list[str]:
        return list(self.dealt_copies(rules))

    def picked_items(self, rules: Any) -> list[str]:
        return list(self.picked_copies(rules))

    def most_seats(self, rules: Any) -> int:
        """How many seats there is enough to deal to."""
        return sum(self.dealt_copies(rules).values()) if self.dealt else self.player_counts[-1]
