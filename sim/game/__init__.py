"""What a game declares about itself. Everything outside a game's folder works from this.

`Essentials` is what every game must say. The classes after it are optional, a subject each, and
`Game` joins them. `rules` arguments are instances of the game's `schema`.
"""

import inspect
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.base.digests import digest
from evenhand.sim.base.errors import InputError, normalized
from evenhand.sim.base.names import plural
from evenhand.sim.base.reading import read_toml
from evenhand.sim.base.views import Panel
from evenhand.sim.core import records
from evenhand.sim.core.network.features import Fields
from evenhand.sim.jit import REAL, Layout, Record
from evenhand.sim.jit.linking import Generic, Program
from evenhand.sim.schema.model import MAX_VP, Table, dotted

COMPONENTS = "components.toml"
SPELLINGS = "spellings.toml"
POINTS = "vp_"
# The ending of a game that the loop had to stop.
CAPPED = "capped"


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


# What a subject's games show on average, by the names that `counts` gives. With "usual_" in front,
# the same for all seats.
Counts = Mapping[str, float]


@dataclass(frozen=True)
class Relief:
    """A change that lifts one suspected cause of unfairness.

    `about` completes a sentence that starts "If". `evidence` says what a subject's counts show of
    the cause, as in "it has 8.3 turns a game".
    """

    about: str
    changes: Mapping[str, Any]
    evidence: Callable[[Counts], str] = lambda _: ""
    # A change that does as much and could be printed, for a report to suggest.
    remedy: Mapping[str, Any] | None = None


def turns_evidence(counts: Counts) -> str:
    """Against the other seats of the same games, which can be shorter or longer than most."""
    own = counts["turns"]
    usual = counts["usual_turns"] * counts["game_turns"] / counts["usual_game_turns"]
    return f"it gets {own:.2f} turns a game, against {usual:.2f} on average"


@dataclass(frozen=True)
class Step:
    """One move of a game, between copies of the state."""

    before: Record
    move: int
    after: Record
    asked: bool


@dataclass(frozen=True)
class Fitted:
    """Stored rules, as the game takes them today."""

    tree: dict[str, Any]
    # Sentences on what had to give.
    notices: Sequence[str] = ()
    # A setting, such as "goal = 100", without which they do not play as they did.
    misfit: str = ""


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


def _is_list_of_entries(value: object) -> bool:
    return isinstance(value, dict) and any(isinstance(entry, dict) for entry in value.values())


def _entries_sheet(title: str, entries: Mapping[str, Any]) -> Sheet:
    tables = [each if isinstance(each, dict) else {"value": each} for each in entries.values()]
    keys = list(dict.fromkeys(key for table in tables for key in table))
    rows = [[name, *(t.get(k, "") for k in keys)] for name, t in zip(entries, tables, strict=True)]
    return Sheet(title, ["name", *keys], rows)


class Essentials(ABC):
    """What every game must declare."""

    # That of its folder, and that for reports.
    name: str
    title: str
    # What `find_game` takes to find it again.
    address: str
    schema: type[Table]
    player_counts: range
    usual_players: int
    # The noun for what each seat is dealt. Log columns and result tables are named after it.
    # Empty if nothing is dealt.
    dealt: str = ""
    # Whether two seats could be dealt the same item.
    deals_copies: bool = False
    # Score sources and their labels; the seat row has a `vp_` field for each.
    sources: Mapping[str, str]
    # Each script's weights.
    scripts: Mapping[str, Mapping[str, Weight]]
    state_layout: Layout
    moves_layout: Layout

    # Beyond its own modules, the files that importing it read.
    files_read: Collection[Path] = ()
    # For every study to say first.
    notices: Sequence[str] = ()

    @property
    @abstractmethod
    def program(self) -> Program:
        """From `engine.implement`."""

    @abstractmethod
    def dealt_items(self, rules: Any) -> list[str]:
        """Names of what can be dealt, in the engine's order."""

    @abstractmethod
    def pack_rules(self, rules: Any, players: int, baseline: Any | None) -> Record:
        """The engine's rules record. Pieces shared with `baseline` keep their places in it."""

    def dealt_copies(self, rules: Any) -> Mapping[str, int]:
        """How many there are of each of `dealt_items`."""
        return dict.fromkeys(self.dealt_items(rules), 1)

    def most_seats(self, rules: Any) -> int:
        """That there is enough to deal to."""
        return sum(self.dealt_copies(rules).values()) if self.dealt else self.player_counts[-1]

    def verify(self) -> None:  # noqa: B027 (optional)
        """Once it is found: raise an error for whatever it declares wrongly."""

    @cached_property
    def folder(self) -> Path:
        return Path(inspect.getfile(type(self))).parent

    def owns(self, file: str) -> bool:
        return Path(file).is_relative_to(self.folder)

    @cached_property
    def _source_files(self) -> list[Path]:
        package = type(self).__module__.rpartition(".")[0]
        modules = (m for name, m in list(sys.modules.items()) if name.startswith(f"{package}."))
        own = {Path(m.__file__) for m in modules if m.__file__}
        return sorted({*own, *self.files_read, self.components})

    def read_source_digest(self) -> str:
        """Of its code, components, bots and named sets, as they are now, with any line ends."""
        files = [
            *self._source_files,
            *sorted(f for own in ("bots", "with") for f in self.folder.glob(f"{own}/*.toml")),
        ]
        texts = [path.read_bytes().splitlines() for path in files if path.is_file()]
        return digest(texts)

    @cached_property
    def source_digest(self) -> str:
        return self.read_source_digest()

    @property
    def components(self) -> Path:
        return self.folder / COMPONENTS

    def defines(self, function: Generic) -> bool:
        """Whether the game has its own version of one of the engine's optional functions."""
        return function in self.program.bindings


class Scale:
    """How much work the game is, and how large its scores are."""

    # Per table size, in a study.
    usual_games: int = 100_000
    # Roughly what a scripted seat's game takes, in units of four microseconds. It sizes chunks of
    # work and the default budgets of studies.
    cost: float = 1
    # A winning margin that is neither close nor a rout. Search and training weigh margins by it.
    close_margin: float = 6
    # The VP that count as one small step, in pricing them and in tuning.
    vp_step: int = 1
    most_head_start: int = MAX_VP
    # Rollouts a decision for `search`, and how many scripted games each one adds to a seat's game.
    search_budget: int = 1600
    search_cost: float = 3


class Picks(Essentials):
    """What seats pick in play. A game with picks defines `picked_items` and `most_picks`."""

    # The noun, or nothing. Result tables are named after it.
    picked: str = ""
    # What a grant gives, if it is not simply the item.
    granted: str = ""

    def picked_items(self, rules: Any) -> list[str]:
        """Names of what can be picked, in the engine's order."""
        return []

    def most_picks(self, rules: Any) -> int:
        """The most picks that one game can have. The log has room for no more."""
        return 0

    def copies(self, rules: Any) -> Mapping[str, int]:
        """How many there are of each of `picked_items`."""
        return dict.fromkeys(self.picked_items(rules), 1)

    def keys_of(self, rules: Any, item: str) -> list[str]:
        """The tables of the rules that say what a picked item does."""
        return [dotted([plural(self.picked), item])]

    def offer_size(self, rules: Any) -> int:
        """The most items in view at a pick."""
        return len(self.picked_items(rules))


class Logs(Essentials):
    """What is logged beyond seats, scores and wins."""

    # What the game's code is known by. Stored games are played again only by the same. An author's
    # game has a digest. Ours have a number, raised when a stored bot would play differently.
    behaviour: int = 1
    # The regular ending comes first; the others say what went wrong.
    endings: Mapping[str, str] = {"regular": "the game ran its course"}
    game_row: Layout = records.game_row()

    def upgraded(self, stored: int) -> int:
        """A `behaviour` or an `edition` from a file, as this release would have written it."""
        return stored

    def with_order(self, tree: dict[str, Any]) -> dict[str, Any]:
        """A whole rules tree with its entries' order spelled out, if an edit could change that."""
        return tree

    def fit(self, tree: dict[str, Any]) -> Fitted:
        """Our own games give each new key a default that keeps the old play, and need no more."""
        return Fitted(tree)

    def fill(self, tree: dict[str, Any]) -> Fitted:
        """As `fit`, for a whole rules file. It may be mistyped, so it only gains what it lacks."""
        return Fitted(tree)

    @cached_property
    def seat_row(self) -> Layout:
        return records.seat_row(**{POINTS + source: np.int32 for source in self.sources})

    def seat_columns(self, rules: Any, rows: NDArray[Any]) -> dict[str, NDArray[Any]]:
        """The game's own columns of the seats log, score sources aside."""
        shared = {*(records.seat_row().names or ()), *(POINTS + s for s in self.sources)}
        return {name: rows[name] for name in rows.dtype.names or () if name not in shared}


class Bots(Essentials):
    """What there is to bots besides their weights."""

    # The restrictions that a bot file may name, in bit order.
    restrictions: Mapping[str, str] = {}
    # Restrictions that make a bot ignore a part of the game, and that part, as in "the market".
    neglects: Mapping[str, str] = {}
    # The bots whose verdicts a study compares.
    panel: tuple[str, ...] = ()
    # Columns of the seats log that show how a bot plays, and where people's figures come from.
    habits: Mapping[str, Habit] = {"score": Habit("Score")}
    habits_note: str = ""
    # Whether the engine's `redraw` goes by a plan. That takes some work, so it is made at need.
    needs_redraw_plan: bool = False

    def plan_redraws(self, rules: Any, packed: Record, peeks: bool = False) -> None:
        """Add that plan to a rules record. `peeks` is as a bot has it."""

    @cached_property
    def bot_layout(self) -> Layout:
        """Unless a game lays out its own, a field for each weight."""
        return records.bot_layout(**{name: REAL for own in self.scripts.values() for name in own})

    def pack_bot(
        self, bot: Record, script: str, weights: Mapping[str, float], packed_rules: Record
    ) -> None:
        """Fill in the game's own part of a bot record."""
        for name, value in weights.items():
            bot[name] = value


class Learning:
    """For a bot that teaches itself. The game must also define the engine's `observe` functions."""

    # Every field that those functions list.
    fields: Fields | None = None
    # What a VP of lead over the average rival adds to a game's reward, in which a win is 1.
    reward_per_vp: float = 0.01
    # The rounds that a search plays on before the network judges the rest.
    horizon: int = 2
    # How much it tries moves that it does not favour, at first. Long plans need more.
    exploration: float = 0.02
    # How hard it keeps trying moves that it has given up, lest it settle too soon. It costs time.
    revival: float = 0
    # How far a move is judged by what followed it, not by the next guess: TD's lambda.
    foresight: float = 0.7
    # A network learns its chances to win while it still tries poor moves, so they are too modest.
    # They are raised to the power of 1, plus this for each rival up to three.
    modesty: float = 0.035
    # The default for `bots learn`.
    learning_minutes: float = 2
    # The seats of practice in which one network adapts to changed rules; and in which `standard`
    # learns a game that has no script.
    adapting_seats: int = 500_000
    learning_seats: int = 1_500_000
    # It changes with a game that its author can edit, so that a network knows itself to be stale.
    edition: int = 0
    # What a learned bot's game takes, in scripted ones; and what each rollout adds to that.
    learned_cost: float = 3
    learned_search_cost: float = 5


class Studies:
    """What studies may change in the rules."""

    # What `tune` may edit unless told otherwise; * stands for any name.
    knobs: tuple[str, ...] = ()
    # Further keys that a brief's search may edit: rules that a publisher could print otherwise.
    switches: tuple[str, ...] = ()
    # What a dealt item's edge is split into, and what each part is compared with.
    parts: Mapping[str, str] = {}
    # For each part, how to say that all are made ordinary. It completes "If".
    without_parts: Mapping[str, str] = {}
    # For a part that can show in only some score sources, those.
    part_sources: Mapping[str, tuple[str, ...]] = {}
    # False if neither the rules nor a script read a seat's VP. One game then serves for all grants
    # of VP, and for all starting VP.
    reads_vp: bool = True

    def knob_step(self, key: str) -> int | None:
        """The least change worth trying in a number. None leaves that to its name."""
        return None

    def confined_to(self, key: str) -> str | None:
        """The dealt item, if any, without which a game is the same whatever that key's value."""
        return None

    def without_each_part(self, rules: Any, item: str) -> dict[str, dict[str, Any]]:
        """For each of `parts`, the settings that make that part of a dealt item ordinary."""
        return {}

    def reliefs(self, rules: Any) -> dict[str, Relief]:
        """By the name of a suspected cause, the change that lifts it."""
        return {}

    def counts(self, rows: NDArray[Any]) -> dict[str, NDArray[Any]]:
        """For `Relief.evidence`: a number for each seat row, or NaN to leave the row out."""
        return {}

    def other_readings(self, rules: Any) -> dict[str, Reading]:
        """By a short name, the readings not in force that a study tries too."""
        return {}


class Words(Essentials):
    """How the rules and a game are shown."""

    # A dealt item within a sentence, where its name alone would not read as one.
    dealt_phrase: str = "{}"
    # For a score sheet, where a source's key would not do as its heading.
    short_sources: Mapping[str, str] = {}
    # For workbooks, as keys in which <noun> stands for any name: the sheets that list one entry
    # to a row, and the tables that count cards. A deck goes by its <noun>, or else by its key.
    # A <noun> at the start stands for the key of any table that has the rest.
    row_sheets: Mapping[str, str] = {}
    deck_keys: tuple[str, ...] = ()

    @cached_property
    def aliases(self) -> dict[str, str]:
        """Other spellings, folded, and the name that each stands for."""
        path = self.folder / SPELLINGS
        spellings = read_toml(path) if path.exists() else {}
        return {normalized(other): name for name, others in spellings.items() for other in others}

    def describe(self, rules: Any) -> list[Sheet]:
        """The components, for the `rules` command."""
        tree = rules.model_dump()
        lists = [key for key, value in tree.items() if _is_list_of_entries(value)]
        sheets = [_entries_sheet(key, tree.pop(key)) for key in lists]
        return [sheet for sheet in (settings_sheet(tree), *sheets) if sheet.rows]

    def rulings(self, rules: Any) -> list[str]:
        """Sentences on the readings in force that a report must disclose."""
        return []

    def explain(self, rules: Any, key: str) -> str:
        """What the component that a key belongs to does. Reports put it beside a change."""
        return ""

    def tell_change(self, key: str, value: Any) -> str:
        """A changed key in words, for one that would not read well by its name."""
        return ""

    def idle_keys(self, rules: Any) -> dict[str, str]:
        """Keys that have no effect in these rules, and why. A change to one gets a notice."""
        return {}

    @abstractmethod
    def narrate(
        self, rules: Any, players: int, steps: Iterable[Step], viewer: int | None = None
    ) -> Iterator[tuple[int, str]]:
        """Tell a game, as (turn, line) pairs. Setup is turn 0.

        Tell each step before reading the next. With a `viewer`, a seat from 0, leave out all that
        it cannot know.
        """

    @abstractmethod
    def choices(self, rules: Any, players: int) -> Callable[[Record, int], str]:
        """What words a legal move in a state, such as "take wood", from what the mover knows."""

    @abstractmethod
    def views(self, rules: Any, players: int) -> Callable[[Record, int | None], list[Panel]]:
        """What lays out a state as a seat sees it, or with None as an onlooker does."""


class RealPlays:
    """For logs of real plays."""

    # The game's BoardGameGeek id, and its titles elsewhere.
    bgg_id: int | None = None
    other_titles: tuple[str, ...] = ()
    # Whether people note what they were dealt, and what only an expansion deals.
    dealt_is_logged: bool = False
    expansion_items: tuple[str, ...] = ()
    # Each expansion, by the name that `--with` takes, and the words that logs call it.
    expansions: Mapping[str, tuple[str, ...]] = {}
    # A play whose top score is lower has placeholders, such as 1 for a win. 0 if any can be real.
    least_winning_score: int = 8
    # The score source behind each row of its BG Stats score sheet.
    score_sheet_rows: Mapping[str, str] = {}

    def expansions_in(self, rules: Any) -> list[str]:
        """Those that are in force: by default, each that has entries in a table of its name."""
        return [name for name in self.expansions if getattr(rules, name, None)]


class Checks(Essentials):
    """What `check` can ask of a game."""

    def extremes(self, tree: Mapping[str, Any]) -> list[tuple[str, int]]:
        """Keys of these rules, each with a value at one end of its limits."""
        return []

    def ways_to_redraw(self, rules: Any, packed: Record) -> list[Record]:
        """Rules records under which the engine's `redraw` hides things in different ways."""
        return [packed]

    def blame(
        self, function: str, cause: str, field: str = "", is_stored: bool = False
    ) -> InputError:
        """An error that names the line at which a function reads a field, or sets it, if it can."""
        return InputError(f"{self.title}: {cause}")

    def blame_for_leak(self, function: str, field: str) -> InputError:
        cause = f"{function} depends on a part of state.{field} that its seat cannot see"
        return self.blame(function, cause, field)


class Game(Checks, Scale, Picks, Logs, Bots, Learning, Studies, Words, RealPlays):
    """A game's folder has a `game.py` with one subclass."""
