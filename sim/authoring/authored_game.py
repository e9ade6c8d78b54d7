"""An author's game, read and checked: all that the parts of its `GameSpec` are built from."""

import inspect
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import cache, partial, reduce
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from pydantic import ValidationError

from evenhand.sim.authoring import (
    deck_records,
    digests,
    engine_functions,
    helpers,
    hooks,
    layouts,
    redraw_plan,
    unseeded_chance,
    validation,
)
from evenhand.sim.authoring.card_numbers import CardNumbers
from evenhand.sim.authoring.card_slots import Slots
from evenhand.sim.authoring.components import COPIES, Components
from evenhand.sim.authoring.deck_field import Deck, with_equal_room, without_decks
from evenhand.sim.authoring.declaration import Game
from evenhand.sim.authoring.field_kinds import Points
from evenhand.sim.authoring.fields import StateFields
from evenhand.sim.authoring.limits import LimitsByKey
from evenhand.sim.authoring.move_space import MoveSpace
from evenhand.sim.authoring.observation_plan import (
    ObservationPlan,
    observed_move,
    observed_state,
    observed_view,
)
from evenhand.sim.authoring.redrawing import UNPLANNED
from evenhand.sim.authoring.rules_record import fields_of, fill
from evenhand.sim.authoring.sheet_tables import take_sheets
from evenhand.sim.authoring.source import Source
from evenhand.sim.authoring.tables import entry_labels
from evenhand.sim.base.errors import InputError, unknown
from evenhand.sim.base.import_tracking import tracked_modules
from evenhand.sim.base.names import plural
from evenhand.sim.base.reading import read_toml
from evenhand.sim.base.tracebacks import cause_of
from evenhand.sim.core import engine
from evenhand.sim.game import COMPONENTS
from evenhand.sim.game.faults import error_at_line
from evenhand.sim.jit import INT, Layout, Record, blank, inlined, local, record
from evenhand.sim.jit.linking import AnyFunction, Program
from evenhand.sim.schema.keys import dotted, split_key
from evenhand.sim.schema.model import Table, first_problem
from evenhand.sim.tabular.card_sheets.columns import Holds, count_key_at

_NOT_COMPONENTS = ("game", "complete", "players")
_USUAL_PLAYERS = 4
_COUNTER = record(word=INT, is_per_seat=INT)


class AuthoredGame:
    def __init__(self, declared: Game, files_read: Collection[Path]) -> None:
        """`files_read` are the files outside the game's folder that its import read."""
        validation.check_spelling(declared)
        self.declared = declared
        self.folder = Path(inspect.getfile(type(declared))).parent
        self.player_counts = validation.player_counts(declared)
        if not hasattr(declared, "usual_players"):
            declared.usual_players = min(self.player_counts, key=lambda n: abs(n - _USUAL_PLAYERS))
        self.seats = self.player_counts[-1]

        with validation.attribute(declared, "moves") as options:
            self.moves = MoveSpace.of(options)
        self.endings = validation.endings(declared)
        self.state = with_equal_room(validation.fields(declared, "state"))
        self.points = [name for name, field in self.state.items() if isinstance(field, Points)]
        self.counters = validation.counters(declared, self.state)
        self.state_layout = layouts.state_layout(self.state, self.seats)

        self.source = Source(self.folder, list(self._modules(files_read)), self._seat_fields())
        # The author's functions, keyed by the hook that each implements.
        self.functions = validation.functions(declared, self.source)
        reached = (callee for each in self.functions.values() for callee in self.source.reach(each))
        # Every function of the author's that a game can run.
        self.reached = list(dict.fromkeys(reached))
        self.is_simultaneous = hooks.apply_moves in self.functions
        # Whether nothing is hidden from anybody, and whether what is hidden needs a redraw plan.
        self.is_open = not self.is_simultaneous and all(f.is_seen() for f in self.state.values())
        self.needs_plan = not all(field.is_seen() for field in without_decks(self.state).values())

        self._read_components()
        self.taking_verbs = validation.taking_verbs(declared, self.moves, self.functions)
        self._plan_observation()
        for_redraws = redraw_plan.rules_fields(
            self.state_layout, without_decks(self.state), self.seats
        )
        self._plan_fields = for_redraws | self.observation.rules_fields
        self.program = self._program()
        self._check_code()

    def _read_components(self) -> None:
        declared, path = self.declared, self.folder / COMPONENTS
        whole, limits = read_toml(path) if path.exists() else {}, LimitsByKey(declared.limits)
        # components.toml with its sheets read. `tree` is the part of it that the schema has.
        self.sheets = take_sheets(whole, path, limits, self.source.keys_read(self.reached))
        self.whole_tree = whole
        self.tree = {key: value for key, value in whole.items() if key not in _NOT_COMPONENTS}
        validation.check_options(declared, self.tree)
        self.item_tables = [plural(noun) for noun in (declared.dealt, declared.picked) if noun]
        as_sets = declared.dealt, declared.picked if hooks.on_offer in self.functions else ""
        self.components = Components(
            limits,
            sys.modules[type(declared).__module__],
            self.item_tables,
            [plural(noun) for noun in as_sets if noun],
            {table: sheet.format for table, sheet in self.sheets.items()},
        )
        self.published = self._read_published(path)

    def _plan_observation(self) -> None:
        declared, seats = self.declared, self.seats
        state, of_view, of_move = (
            {name: field for name, field in fields.items() if not field.is_bookkeeping}
            for fields in (
                self.state,
                validation.features(declared, "features"),
                validation.features(declared, "move_features"),
            )
        )
        every = {"state": self.state, "features": of_view, "move_features": of_move}
        tables = validation.tables_used(declared, every, self.moves, self.tree)
        slots = Slots(self.published, tables)
        with validation.attribute(declared, "state"):
            if not self.points:
                raise InputError("the state needs a points(...) field, to say who wins")
            first, most_gain = self.points[0], self.state[self.points[0]].most
            groups = {
                "view": observed_view(of_view, seats),
                "state": observed_state(self.state_layout, state, first, bool(declared.dealt)),
                "move": observed_move(of_move, self.moves.verbs, most_gain, seats, self.is_open),
            }
            version = digests.feature_version(
                [state, of_view, of_move], self.moves, self.player_counts, self.is_simultaneous
            )
            # Stored networks of other games count all seats to the left.
            both_ways = bool(tables) or self.is_simultaneous
            self.observation = ObservationPlan(groups, slots, seats, both_ways, version)
            amounts = partial(self.components.amounts, self.moves.table)
            self._numbers = CardNumbers(
                self.moves, self.published, amounts, slots, self.observation
            )

    def _program(self) -> Program:
        bindings, moves = dict(engine.implement([engine_functions]).bindings), self.moves
        if not self.declared.picked:
            for function in engine.PICKING:
                del bindings[function]
        points = tuple(layouts.word_of(self.state_layout, name) for name in self.points)
        cards = sum(deck["room"] for deck in self._decks(self.published, self.seats))
        constants: dict[AnyFunction, Any] = {
            helpers.point_words: points,
            helpers.move_numbers: (moves.count, len(moves.verbs), int(moves.has_verbs)),
            helpers.ending_count: len(self.endings),
            engine_functions.move_axes: tuple(map(len, reversed(moves.verbs.axes))),
            engine_functions.moves_have_cards: bool(moves.table),
            engine_functions.has_takes: bool(self.taking_verbs),
            engine_functions.taking_verbs: self.taking_verbs or (False,),
            engine_functions.is_open: self.is_open,
            engine_functions.is_simultaneous: self.is_simultaneous,
        }
        working_space: dict[AnyFunction, Layout] = {
            engine_functions.new_state: self.state_layout,
            engine_functions.new_view: self.observation.groups["view"].layout,
            engine_functions.new_move_view: self.observation.groups["move"].layout,
            engine_functions.new_move_flags: record(list=(np.uint8, moves.count)),
            deck_records.new_places: record(list=(INT, max(1, cards))),
        }
        bindings |= self.functions
        bindings |= {function: _constant(value) for function, value in constants.items()}
        bindings |= {function: local(layout) for function, layout in working_space.items()}
        return Program(bindings, self.source.code, self.source.names_used(self.reached))

    def _modules(self, files_read: Collection[Path]) -> Iterator[ModuleType]:
        """The modules in the game's folder, and the author's other modules that they import."""
        package = type(self.declared).__module__.partition(".")[0]
        for name, module in list(sys.modules.items()):
            file = getattr(module, "__dict__", {}).get("__file__") or ""
            is_inside = name.partition(".")[0] == package and Path(file).is_relative_to(self.folder)
            if is_inside or (name in tracked_modules and Path(file).resolve() in files_read):
                yield module

    def _seat_fields(self) -> list[str]:
        """The names of the per-seat fields, or none if the game has only one table size."""
        if len(self.player_counts) == 1:
            return []
        return ["dealt", *(name for name, field in self.state.items() if field.is_per_seat)]

    def _read_published(self, path: Path) -> Table:
        try:
            schema = self.components.schema(self.tree, range(1, self.seats + 1))
        except InputError as error:
            if str(error).startswith("limits"):
                raise validation.error_in_class(self.declared, "limits", str(error)) from None
            raise InputError(f"{path}: {error}") from None
        try:
            return schema.model_validate(self.tree)
        except ValidationError as error:
            key, problem = first_problem(error)
            cells = {
                dotted(at): cell for each in self.sheets.values() for at, cell in each.places()
            }
            files = {table: str(sheet.file) for table, sheet in self.sheets.items()}
            raise InputError(f"{(cells | files).get(key, path)}: {key}: {problem}") from None

    def _check_code(self) -> None:
        packed = self.pack(self.published, self.declared.usual_players)
        records = {"state": self.state_layout, "rules": packed.dtype}
        fields = {
            key: [n for n in each.names or () if n[0] != "_"] for key, each in records.items()
        }
        fields["bot"] = list(self.declared.weights) if hooks.script in self.functions else []
        unseeded_chance.refuse(self.source.modules, self.reached)
        for function in self.reached:
            self.source.check(function, fields)

    def _copies(self, rules: Any, noun: str, players: int = 0) -> dict[str, int]:
        """If a sheet counts copies by table size, those for `players`, or else the most at any."""
        entries, sheet = getattr(rules, plural(noun)) if noun else {}, self.sheets.get(plural(noun))
        keys = sheet.format.counting_keys() if sheet else [COPIES]
        if sheet and players and not sheet.format.count_key:
            keys = [count_key_at(keys, players)]
        return {
            name: max(0, *(getattr(entry, key, 1) for key in keys))
            for name, entry in entries.items()
        }

    def dealt_copies(self, rules: Any) -> dict[str, int]:
        return self._copies(rules, self.declared.dealt)

    def picked_copies(self, rules: Any, players: int = 0) -> dict[str, int]:
        return self._copies(rules, self.declared.picked, players)

    def is_note(self, key: str) -> bool:
        """Whether a key is a cell in a column that the code does not read."""
        table, *_, column = (*split_key(key), "")[:3]
        return table in self.sheets and self.sheets[table].format.holds.get(column) is Holds.NOTES

    def fields(self, rules: Any) -> StateFields:
        """The state's fields, with the names that their cards have in these rules."""
        labels = cache(partial(entry_labels, rules))
        return {name: field.named(labels) for name, field in self.state.items()}

    def _decks(self, rules: Any, players: int) -> list[dict[str, int]]:
        """What `set_up_decks` needs to know of each deck."""
        decks = {name: field for name, field in self.state.items() if isinstance(field, Deck)}
        options, found = [field.names for field in decks.values()], []
        for value in layouts.values_in(self.state_layout, decks, players):
            names, deck = value.field.names, decks[value.name]
            viewers = [seat for seat in range(players) if deck.is_seen(seat == value.seats_on)]
            found.append(
                {
                    "word": value.word + value.stride * value.seats_on,
                    "room": deck.room,
                    "viewers": sum(map(deck_records.seat_mask, viewers)),
                    "kinds": len(getattr(rules, names.table)) if names.table else len(names),
                    "options": options.index(names),
                }
            )
        return found

    def most(self, rules: Any, most: int | str) -> int:
        """A field's `most`, which can be a key of the rules, as a number."""
        if isinstance(most, int):
            return most
        value = reduce(lambda node, key: getattr(node, key, None), most.split("."), rules)
        if type(value) is not int:
            keys = [key for key, each in rules if type(each) is int]
            cause = unknown("key of the rules", most, keys)
            raise validation.error_in_class(self.declared, "state", cause)
        return max(1, abs(value))

    def pack(self, rules: Any, players: int) -> Record:
        """The record that the game's code reads as `rules`."""
        values, decks = self.components.in_code(rules, players), self._decks(rules, self.seats)
        layout = record(
            **fields_of(values),
            **dict.fromkeys(["players", "_longest_game", "_picked_items", "_redraws_by_plan"], INT),
            _head_start=(INT, self.seats),
            _decks=(deck_records.DECK_START, len(decks)),
            _counters=(_COUNTER, len(self.counters)),
            **self._numbers.rules_fields(rules),
            **self._plan_fields,
        )
        packed = blank(layout)
        fill(packed, values)
        for own, deck in zip(packed["_decks"], decks, strict=True):
            fill(own, deck)
        for own, name in zip(packed["_counters"], self.counters, strict=True):
            own["word"] = layouts.word_of(self.state_layout, name)
            own["is_per_seat"] = self.state[name].is_per_seat
        self._numbers.pack(packed, rules)
        packed["players"], packed["_longest_game"] = players, self.declared.longest_game
        packed["_picked_items"] = len(self.picked_copies(rules))
        packed["_redraws_by_plan"] = hooks.redraw not in self.functions
        packed["_head_start"] = [seat.vp for seat in rules.seats.values()]
        packed["_secret_count"] = UNPLANNED if self.needs_plan else 0
        self.observation.pack(packed, rules, players, lambda most: self.most(rules, most))
        return packed

    @contextmanager
    def naming_lines(self) -> Iterator[None]:
        """Turn an error in uncompiled play into one that names the author's line."""
        try:
            yield
        except InputError:
            raise
        except Exception as error:
            cause = cause_of(error)
            at_line = error_at_line(self.folder, self.program, error, cause)
            raise at_line or InputError(f"{self.declared.title}: {cause}") from error


def _constant(value: Any) -> Callable[[], Any]:
    @inlined
    def given() -> Any:
        return value

    return given
