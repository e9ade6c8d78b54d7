"""An author's game, read and checked: all that the parts of its `GameSpec` are built from."""

import inspect
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import reduce
from pathlib import Path
from types import ModuleType
from typing import Any

from pydantic import ValidationError

from evenhand.sim.authoring import (
    digests,
    engine_functions,
    helpers,
    hooks,
    layouts,
    redraw_plan,
    unseeded_chance,
    validation,
)
from evenhand.sim.authoring.components import COPIES, Components
from evenhand.sim.authoring.declaration import Game
from evenhand.sim.authoring.field_kinds import Points
from evenhand.sim.authoring.fields import Names
from evenhand.sim.authoring.observation_plan import (
    ObservationPlan,
    observed_move,
    observed_state,
    observed_view,
)
from evenhand.sim.authoring.redrawing import UNPLANNED
from evenhand.sim.authoring.source import Source
from evenhand.sim.base.errors import InputError, unknown
from evenhand.sim.base.import_tracking import tracked_modules
from evenhand.sim.base.names import plural
from evenhand.sim.base.reading import read_toml
from evenhand.sim.base.tracebacks import cause_of
from evenhand.sim.core import engine
from evenhand.sim.game import COMPONENTS
from evenhand.sim.game.faults import error_at_line
from evenhand.sim.jit import INT, Record, blank, inlined, local, record
from evenhand.sim.jit.linking import Program
from evenhand.sim.schema.model import Table, first_problem

_NOT_COMPONENTS = ("game", "complete", "players")
_USUAL_PLAYERS = 4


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
            self.moves = Names.of(options)
        self.state = validation.fields(declared, "state")
        self.points = [name for name, field in self.state.items() if isinstance(field, Points)]
        # Whether nothing in the state is hidden from anybody.
        self.is_open = all(field.is_seen() for field in self.state.values())
        self.state_layout = layouts.state_layout(self.state, self.seats)
        self.observation = self._plan_observation()
        for_redraws = redraw_plan.rules_fields(self.state_layout, self.state, self.seats)
        self._plan_fields = for_redraws | self.observation.rules_fields

        self.source = Source(self.folder, list(self._modules(files_read)), self._seat_fields())
        # The author's functions, keyed by the hook that each implements.
        self.functions = validation.functions(declared, self.source)
        reached = (callee for each in self.functions.values() for callee in self.source.reach(each))
        # Every function of the author's that a game can run.
        self.reached = list(dict.fromkeys(reached))
        self.program = self._program()

        path = self.folder / COMPONENTS
        whole = read_toml(path) if path.exists() else {}
        # The published rules, as components.toml has them, and as an instance of the schema.
        self.tree = {key: value for key, value in whole.items() if key not in _NOT_COMPONENTS}
        validation.check_options(declared, self.tree, self.functions)
        self.item_tables = [plural(noun) for noun in (declared.dealt, declared.picked) if noun]
        home = sys.modules[type(declared).__module__]
        self._components = Components(declared.limits, home, self.item_tables)
        self.published = self._read_published(path)
        self._check_code()

    def _plan_observation(self) -> ObservationPlan:
        declared, seats = self.declared, self.seats
        of_view = validation.fields(declared, "features")
        of_move = validation.fields(declared, "move_features")
        with validation.attribute(declared, "state"):
            if not self.points:
                raise InputError("the state needs a points(...) field, to say who wins")
            first = self.points[0]
            return ObservationPlan(
                observed_view(of_view, seats),
                observed_state(self.state_layout, self.state, first, bool(declared.dealt)),
                observed_move(of_move, self.moves, self.state[first].most, seats, self.is_open),
                seats,
                digests.feature_version(
                    [self.state, of_view, of_move], self.moves, self.player_counts
                ),
            )

    def _program(self) -> Program:
        bindings = dict(engine.implement([engine_functions]).bindings)
        if hooks.on_offer not in self.functions:
            for function in engine.PICKING:
                del bindings[function]
        points = tuple(layouts.word_of(self.state_layout, name) for name in self.points)
        bindings |= self.functions | {
            helpers.point_words: _constant(points),
            engine_functions.move_axes: _constant(tuple(map(len, reversed(self.moves.axes)))),
            engine_functions.is_open: _constant(self.is_open),
            engine_functions.new_state: local(self.state_layout),
            engine_functions.new_view: local(self.observation.groups["view"].layout),
            engine_functions.new_move_view: local(self.observation.groups["move"].layout),
        }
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
            schema = self._components.schema(self.tree, range(1, self.seats + 1))
        except InputError as error:
            if str(error).startswith("limits"):
                raise validation.error_in_class(self.declared, "limits", str(error)) from None
            raise InputError(f"{path}: {error}") from None
        try:
            return schema.model_validate(self.tree)
        except ValidationError as error:
            raise InputError(": ".join([str(path), *first_problem(error)])) from None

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

    def dealt_copies(self, rules: Any) -> dict[str, int]:
        return _copies(rules, self.declared.dealt)

    def picked_copies(self, rules: Any) -> dict[str, int]:
        return _copies(rules, self.declared.picked)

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
        layout = record(
            **self._components.fields_of(rules),
            **dict.fromkeys(["players", "_longest_game", "_picked_items", "_redraws_by_plan"], INT),
            _head_start=(INT, self.seats),
            **self._plan_fields,
        )
        packed = blank(layout)
        self._components.pack(packed, rules)
        packed["players"], packed["_longest_game"] = players, self.declared.longest_game
        packed["_picked_items"] = len(self.picked_copies(rules))
        packed["_redraws_by_plan"] = hooks.redraw not in self.functions
        packed["_head_start"] = [seat.vp for seat in rules.seats.values()]
        packed["_secret_count"] = 0 if self.is_open else UNPLANNED
        self.observation.pack(packed, players, lambda most: self.most(rules, most))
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


def _copies(rules: Any, noun: str) -> dict[str, int]:
    entries = getattr(rules, plural(noun)) if noun else {}
    return {name: max(0, getattr(entry, COPIES, 1)) for name, entry in entries.items()}
