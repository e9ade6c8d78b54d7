"""What a game declares about itself. Everything outside a game's folder works from this."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from evenhand.sim.core.jit import Layout, Record
from evenhand.sim.errors import folded
from evenhand.sim.files import read_toml
from evenhand.sim.rules.model import Table

COMPONENTS = "components.toml"
SPELLINGS = "spellings.toml"


@dataclass(frozen=True)
class Weight:
    """One number of a bot's script. `step` is a change that matters; 0 keeps it from training."""

    default: float
    step: float
    about: str


@dataclass(frozen=True)
class Habit:
    label: str
    people: float | None = None


@dataclass(frozen=True)
class Reading:
    """Another way to read an uncertain rule. `about` completes a sentence that starts "If"."""

    about: str
    changes: Mapping[str, Any]


@dataclass(frozen=True)
class Step:
    """One move of a game, between copies of the state."""

    before: Record
    move: int
    after: Record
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


class Game(ABC):
    """A game's folder has a `game.py` whose `GAME` is an instance of a subclass.

    `rules` arguments are instances of the game's `schema`.
    """

    name: str
    title: str
    # Raised whenever rules or bots play differently, which the signature test notices.
    behaviour: int
    schema: type[Table]
    player_counts: range
    usual_players: int
    # Per table size, in a study.
    usual_games: int
    # Roughly what the first compile takes, for its progress bar.
    compile_seconds: float
    # Roughly what a scripted seat's game takes, in units of four microseconds. It sizes chunks of
    # work and the default budgets of studies.
    cost: float = 1
    # A winning margin that is neither close nor a rout. Search and training weigh margins by it.
    close_margin: float = 6
    # Rollouts a decision for `search`, and how many scripted games each one adds to a seat's game.
    search_budget: int = 1600
    search_cost: float = 3
    # Nouns for what each seat is dealt and what it picks in play. Log columns and result tables
    # are named after them.
    dealt: str
    picked: str
    # A dealt item within a sentence, where its name alone would not read as one.
    dealt_phrase: str = "{}"
    # What a grant gives, if it is not simply the item.
    granted: str = ""
    # Score sources and their labels; the seat row has a `vp_` field for each.
    sources: Mapping[str, str]
    # The regular ending comes first; the others say what went wrong.
    endings: Mapping[str, str]

    # What a dealt item's edge is split into, and what each part is compared with.
    parts: Mapping[str, str]
    # For workbooks, as keys in which <noun> stands for any name: the sheets that list one entry
    # to a row, and the tables that count cards. A deck goes by its <noun>, or else by its key.
    row_sheets: Mapping[str, str]
    deck_keys: tuple[str, ...]
    # What `tune` may edit unless told otherwise; * stands for any name.
    knobs: tuple[str, ...]

    state_layout: Layout
    moves_layout: Layout
    bot_layout: Layout
    game_row: Layout
    seat_row: Layout

    # Each script's weights; the restrictions that a bot file may name, in bit order; and the
    # bots whose verdicts a study compares.
    scripts: Mapping[str, Mapping[str, Weight]]
    restrictions: Mapping[str, str]
    panel: tuple[str, ...]
    # Restrictions that make a bot ignore a part of the game, and that part, as in "the senate".
    neglects: Mapping[str, str]
    # Columns of the seats log that show how a bot plays, and where people's figures come from.
    habits: Mapping[str, Habit]
    habits_note: str

    # For logs of real plays: the game's BoardGameGeek id and its titles elsewhere; whether people
    # note what they were dealt, and what only an expansion deals; and the score source behind
    # each row of its BG Stats score sheet.
    bgg_id: int | None = None
    other_titles: tuple[str, ...] = ()
    dealt_is_logged: bool = False
    expansion_items: tuple[str, ...] = ()
    score_sheet_rows: Mapping[str, str] = {}

    @property
    def folder(self) -> Path:
        return Path(inspect.getfile(type(self))).parent

    @property
    def components(self) -> Path:
        return self.folder / COMPONENTS

    @cached_property
    def aliases(self) -> dict[str, str]:
        """Other spellings, folded, and the name that each stands for."""
        path = self.folder / SPELLINGS
        spellings = read_toml(path) if path.exists() else {}
        return {folded(other): name for name, others in spellings.items() for other in others}

    @abstractmethod
    def bind_engine(self) -> None:
        """Call `engine.implement` with the game's compiled functions."""

    @abstractmethod
    def dealt_items(self, rules: Any) -> list[str]:
        """Names of what can be dealt, in the engine's order."""

    @abstractmethod
    def picked_items(self, rules: Any) -> list[str]:
        """Names of what can be picked, in the engine's order."""

    @abstractmethod
    def in_the_box(self, rules: Any) -> list[str]:
        """The `picked_items` of which there is at least one."""

    @abstractmethod
    def without_each_part(self, rules: Any, item: str) -> dict[str, dict[str, Any]]:
        """For each of `parts`, the settings that make that part of a dealt item ordinary."""

    @abstractmethod
    def most_picks(self, rules: Any) -> int:
        """The most picks that one game can have."""

    @abstractmethod
    def offer_size(self, rules: Any) -> int:
        """The most items in view at a pick."""

    @abstractmethod
    def pack_rules(self, rules: Any, players: int, baseline: Any | None) -> Record:
        """The engine's rules record. Pieces shared with `baseline` keep their places in it."""

    @abstractmethod
    def pack_bot(
        self, bot: Record, script: str, weights: Mapping[str, float], packed_rules: Record
    ) -> None:
        """Fill in the game's own part of a bot record."""

    @abstractmethod
    def seat_columns(self, rules: Any, rows: NDArray[Any]) -> dict[str, NDArray[Any]]:
        """The game's own columns of the seats log, score sources aside."""

    @abstractmethod
    def narrate(self, rules: Any, players: int, steps: Iterable[Step]) -> Iterator[tuple[int, str]]:
        """Tell a game, as (turn, line) pairs. Setup is turn 0."""

    @abstractmethod
    def describe(self, rules: Any) -> list[Sheet]:
        """The components, for the `rules` command."""

    @abstractmethod
    def rulings(self, rules: Any) -> list[str]:
        """Sentences on the readings in force that a report must disclose."""

    @abstractmethod
    def other_readings(self, rules: Any) -> dict[str, Reading]:
        """By a short name, the readings not in force that a study tries too."""
