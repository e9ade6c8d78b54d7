"""The part of a game that says what studies may change in its rules."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from evenhand.sim.schema.model import MAX_VP

# Values, by their keys in the rules.
Changes = Mapping[str, Any]
# Means over a subject's games, by the names that `counts` gives. A name with "usual_" in front is
# the mean over all seats.
Counts = Mapping[str, float]


@dataclass(frozen=True)
class Reading:
    """Another way to read an uncertain rule. `about` completes a sentence that starts "If"."""

    about: str
    changes: Changes


@dataclass(frozen=True)
class Counterfactual:
    """A change that removes one suspected cause of unfairness.

    `name` is the cause in a few words, and `about` completes a sentence that starts "If".
    `evidence` says what a subject's counts show of the cause, as in "it has 8.3 turns a game".
    """

    name: str
    about: str
    changes: Changes
    evidence: Callable[[Counts], str] = lambda counts: ""


@dataclass(frozen=True)
class Card:
    """What is printed on a card."""

    # Its cost and that cost's key in the rules, if the cost is one number.
    cost: int | None
    cost_key: str
    # Whether everyone is meant to take it, or nobody.
    is_basic: bool
    # Its other numbers that are not 0, by name.
    numbers: Mapping[str, float]


def turns_evidence(counts: Counts) -> str:
    """Compare a subject's turns with the average seat's, in games of the same length."""
    own = counts["turns"]
    usual = counts["usual_turns"] * counts["game_turns"] / counts["usual_game_turns"]
    return f"it gets {own:.2f} turns a game, against {usual:.2f} on average"


@dataclass(kw_only=True)
class ExperimentsSpec:
    # What `tune` may edit unless told otherwise; * stands for any name.
    knobs: tuple[str, ...] = ()
    # Further keys that a brief's search may edit: rules that a publisher could print otherwise.
    switches: tuple[str, ...] = ()
    # (key) -> the least change worth trying in a number. None leaves that to its name.
    knob_step: Callable[[str], int | None] = lambda key: None
    # (rules, picked item) -> the tables of the rules that say what the item does.
    keys_of: Callable[[Any, str], list[str]] = lambda rules, item: []
    # (key) -> the dealt item, if any, without which a game is the same whatever that key's value.
    confined_to: Callable[[str], str | None] = lambda key: None
    # (rules, players) -> the cards in play, if the game's picks are cards.
    cards: Callable[[Any, int], Mapping[str, Card]] = lambda rules, players: {}
    most_head_start: int = MAX_VP
    # False if neither the rules nor a script read a seat's VP. One game then serves for all grants
    # of VP, and for all starting VP.
    reads_vp: bool = True

    # What a dealt item's edge is split into, and what each part is compared with.
    parts: Mapping[str, str] = field(default_factory=dict)
    # For each part, how to say that no item has anything special in it. It completes "If".
    without_parts: Mapping[str, str] = field(default_factory=dict)
    # The score sources in which a part can show, if it cannot show in all.
    part_sources: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # (rules, dealt item) -> for each part, the changes that make that part of the item ordinary.
    without_each_part: Callable[[Any, str], dict[str, dict[str, Any]]] = lambda rules, item: {}

    # (rules) -> by the name of each suspected cause, the change that removes it.
    counterfactuals: Callable[[Any], dict[str, Counterfactual]] = lambda rules: {}
    # (seat rows) -> named counts for `evidence`: a number for each row, or NaN to leave it out.
    counts: Callable[[NDArray[Any]], dict[str, NDArray[Any]]] = lambda rows: {}
    # (rules) -> by a short name, the readings not in force that a study tries too.
    other_readings: Callable[[Any], dict[str, Reading]] = lambda rules: {}
