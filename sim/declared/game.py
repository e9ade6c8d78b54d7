"""The class that an author's game derives from. It works out what `sim.game.Game` must declare."""

import ast
import hashlib
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cached_property, reduce
from itertools import groupby
from keyword import iskeyword
from typing import Any

from pydantic import ValidationError

from evenhand.sim import game as base
from evenhand.sim.base.errors import InputError, quoted, unknown
from evenhand.sim.base.names import label, plural
from evenhand.sim.base.reading import read_toml
from evenhand.sim.base.views import Panel
from evenhand.sim.core import engine, linking
from evenhand.sim.core.jit import INT, Layout, Record, blank, record
from evenhand.sim.core.live import live
from evenhand.sim.core.network.features import Fields
from evenhand.sim.declared import own, pilot, slips
from evenhand.sim.declared.components import MAX_HEAD_START, SEATS, Components, Limits, is_entries
from evenhand.sim.declared.marks import Mark, Marks, Names, Options, SeenBy
from evenhand.sim.declared.shape import GIVEN, HEAD_START, Shape
from evenhand.sim.declared.source import Source
from evenhand.sim.declared.tools import BLOCK
from evenhand.sim.declared.words import Teller
from evenhand.sim.faults import play_error
from evenhand.sim.rules.keys import leaves, split_key
from evenhand.sim.rules.model import Table, first_problem

SCRIPT, COPIES = "script", "copies"
MAX_LONGEST_GAME = 1_000_000
_NOT_COMPONENTS = ("game", "complete", "players")
_DIGEST_DIGITS = 12
# Of the spread of scores: a close margin, a step in pricing them, and what a spread adds to a win.
_CLOSE, _STEP, _REWARD = 0.6, 1 / 12, 0.2
_MOVES_A_COST, _LEAST_COST = 50, 0.25
_USUAL_PLAYERS, _USUAL_GAMES = 4, 100_000
_PICKS_A_GAME, _KNOB_STEPS = 200, 20
_LEARNING_MOVES, _ADAPTING_MOVES = 60_000_000, 15_000_000


def _digest(*parts: object) -> int:
    return int(hashlib.sha256(repr(parts).encode()).hexdigest()[:_DIGEST_DIGITS], 16)


def _round(number: float) -> int:
    """To one significant digit, and at least 1."""
    return max(1, int(float(f"{number:.1g}")))


class Game(base.Game):
    """Derive one class from this, in game.py. docs/adding-a-game.md describes each attribute."""

    players: int | range
    moves: Options
    state: Marks
    limits: Limits = {}
    weights: Mapping[str, base.Weight] = {}
    features: Marks = {}
    move_features: Marks = {}
    longest_game: int = 10_000
    # Whether entries are in alphabetical order, and not in that of components.toml.
    _is_alphabetical = False

    picked = ""
    knobs: tuple[str, ...] = (f"{SEATS}.*.vp",)
    compile_seconds = 10
    learned_cost = 15
    learned_search_cost = 30
    search_budget = 200
    search_cost = 15
    least_winning_score = 0
    most_head_start = MAX_HEAD_START
    deals_copies = True

    def move_name(self, rules: Any, move: int) -> str:
        """A move in words. By default its name in `moves`."""
        name = self._move_names[move]
        return f"move {name}" if isinstance(self.moves, int) else name

    def tell(self, rules: Any, step: base.Step) -> str:
        """A move that was made, in words. By default its name, and what changed."""
        return ""

    # What follows from the class.

    @contextmanager
    def _declaring(self, name: str) -> Iterator[Any]:
        if not hasattr(self, name):
            raise slips.in_class(type(self), "", f"the game must declare `{name}`")
        try:
            yield getattr(self, name)
        except InputError as error:
            raise slips.in_class(type(self), name, str(error)) from None

    def verify(self) -> None:
        slips.check_attributes(type(self), Game)
        with self._declaring("longest_game") as moves:
            if type(moves) is not int or not 0 < moves <= MAX_LONGEST_GAME:
                raise InputError(f"this is a number of moves, up to {MAX_LONGEST_GAME:,}")
        with self._declaring("weights") as weights:
            if not all(isinstance(each, base.Weight) for each in dict(weights).values()):
                raise InputError('each weight is a Weight(default, step, "what it means")')
        for name in ("dealt", "picked"):
            with self._declaring(name) as noun:
                if noun and not is_entries(self._tree.get(plural(noun))):
                    raise InputError(f"{base.COMPONENTS} needs a table [{plural(noun)}] of entries")
        with self._declaring("picked") as noun:
            if bool(noun) != (own.on_offer in self.functions):
                raise InputError("a game with picks needs `picked`, on_offer, withdraw and grant")
        with self._declaring("usual_players") as usual:
            if usual not in self.player_counts:
                raise InputError("usual_players must be among `players`")
        packed = self.pack_rules(self._published, self.usual_players, None)
        fields = {"state": self.state_layout, "rules": packed.dtype}
        names = {key: [n for n in each.names or () if n[0] != "_"] for key, each in fields.items()}
        weights = [name for own in self.scripts.values() for name in own]
        slips.check_functions(self.source, self.functions, names | {"bot": weights})

    @cached_property
    def source(self) -> Source:
        return Source(self.folder)

    @cached_property
    def functions(self) -> dict[linking.Generic, Any]:
        return slips.authors_functions(type(self), self.source)

    @cached_property
    def player_counts(self) -> range:  # type: ignore[override]
        with self._declaring("players") as given:
            counts = range(given, given + 1) if type(given) is int else given
            is_span = isinstance(counts, range) and counts and counts.step == 1
            if not (is_span and counts[0] >= 2 and counts[-1] <= engine.MAX_SEATS):
                raise InputError(
                    f"players is a number from 2 to {engine.MAX_SEATS}, or a range of them: "
                    "range(3, 6) is 3 to 5"
                )
        return range(counts.start, counts.stop)

    @cached_property
    def usual_players(self) -> int:  # type: ignore[override]
        return min(self.player_counts, key=lambda count: abs(count - _USUAL_PLAYERS))

    def _marks(self, name: str) -> Marks:
        with self._declaring(name) as marks:
            if not isinstance(marks, Mapping):
                raise InputError(f'{name} is a dict, such as {{"coins": per_seat(number(20))}}')
        for key, mark in marks.items():
            if not isinstance(mark, Mark):
                cause = f"{key} needs a field, such as number(10) or flag(), not {quoted(mark)}"
                raise slips.in_class(type(self), key, cause)
            if key in GIVEN or not key.isidentifier() or iskeyword(key) or key[0] == "_":
                cause = f"choose another name: a plain word that is none of {', '.join(GIVEN)}"
                raise slips.in_class(type(self), key, cause)
        return dict(marks)

    @cached_property
    def _shape(self) -> Shape:
        with self._declaring("moves") as options:
            moves = Names.of(options)
        marks = [self._marks(name) for name in ("state", "features", "move_features")]
        seats, version = self.player_counts[-1], _digest(marks, moves, self.player_counts)
        shape = Shape(marks[0], marks[1], marks[2], moves, seats, bool(self.dealt), version)
        with self._declaring("state"):
            if not shape.points:
                raise InputError("the state needs a points(...) field, to say who wins")
            assert shape.fields
        return shape

    @cached_property
    def program(self) -> linking.Program:
        return linking.Program(self._shape.bindings(self.functions), self.source.code)

    @cached_property
    def behaviour(self) -> int:  # type: ignore[override]
        """A digest of the author's code, so that nobody has to remember to raise it."""
        reached = {f: None for each in self.functions.values() for f in self.source.reach(each)}
        code = [ast.unparse(self.source.guarded(function, True)) for function in reached]
        constants = [linking.constants_of(self.program, function) for function in reached]
        return _digest(code, constants, self._shape.feature_version, self.longest_game)

    @cached_property
    def edition(self) -> int:  # type: ignore[override]
        return _digest(self.behaviour, self._tree)

    @cached_property
    def notices(self) -> list[str]:  # type: ignore[override]
        reached = {f: None for each in self.functions.values() for f in self.source.reach(each)}
        return [
            f"{function.__name__} has a print or a breakpoint on line {line}, which compiled code "
            "skips. To run it, set NUMBA_DISABLE_JIT=1."
            for function in reached
            for line in self.source.debugging_lines(function)
        ][:1]

    @cached_property
    def state_layout(self) -> Layout:  # type: ignore[override]
        return self._shape.state_layout

    @cached_property
    def moves_layout(self) -> Layout:  # type: ignore[override]
        return engine.move_list(len(self._shape.moves) + BLOCK)

    @cached_property
    def seat_row(self) -> Layout:
        return self._shape.seat_row

    @cached_property
    def fields(self) -> Fields:  # type: ignore[override]
        return self._shape.fields

    @cached_property
    def sources(self) -> dict[str, str]:  # type: ignore[override]
        named = {name: self.state[name].about or label(name) for name in self._shape.points}
        return named | {HEAD_START: "Starting VP"}

    @cached_property
    def scripts(self) -> dict[str, Mapping[str, base.Weight]]:  # type: ignore[override]
        return {SCRIPT: self.weights} if own.script in self.functions else {}

    @cached_property
    def endings(self) -> dict[str, str]:  # type: ignore[override]
        capped = f"the game was stopped at its longest_game of {self.longest_game:,} moves"
        return {**base.Game.endings, base.CAPPED: capped}

    def seat_columns(self, rules: Any, rows: Any) -> dict[str, Any]:
        return {}

    # What follows from components.toml.

    @cached_property
    def _tree(self) -> dict[str, Any]:
        tree = read_toml(self.components) if self.components.exists() else {}
        return {key: value for key, value in tree.items() if key not in _NOT_COMPONENTS}

    @cached_property
    def _components(self) -> Components:
        return Components(self.limits, sys.modules[type(self).__module__], self._is_alphabetical)

    @cached_property
    def schema(self) -> type[Table]:  # type: ignore[override]
        try:
            return self._components.schema(self._tree, range(1, self.player_counts[-1] + 1))
        except InputError as error:
            if str(error).startswith("limits"):
                raise slips.in_class(type(self), "limits", str(error)) from None
            raise InputError(f"{self.components}: {error}") from None

    @cached_property
    def _published(self) -> Table:
        try:
            return self.schema.model_validate(self._tree)
        except ValidationError as error:
            raise InputError(": ".join([str(self.components), *first_problem(error)])) from None

    @cached_property
    def row_sheets(self) -> dict[str, str]:  # type: ignore[override]
        nouns = {plural(noun): noun for noun in (self.dealt, self.picked)}
        tables = (key for key, value in self._tree.items() if value and is_entries(value))
        return {key: f"{key}.<{nouns.get(key, 'name')}>" for key in tables if key != SEATS}

    def _copies(self, rules: Any, noun: str) -> dict[str, int]:
        entries = getattr(rules, plural(noun)) if noun else {}
        return {name: max(0, getattr(entry, COPIES, 1)) for name, entry in entries.items()}

    def dealt_items(self, rules: Any) -> list[str]:
        return list(self.dealt_copies(rules))

    def dealt_copies(self, rules: Any) -> dict[str, int]:
        return self._copies(rules, self.dealt)

    def picked_items(self, rules: Any) -> list[str]:
        return list(self.copies(rules))

    def copies(self, rules: Any) -> dict[str, int]:
        return self._copies(rules, self.picked)

    def most_picks(self, rules: Any) -> int:
        return max(_PICKS_A_GAME, sum(self.copies(rules).values())) if self.picked else 0

    def _most(self, rules: Any, most: int | str) -> int:
        if isinstance(most, int):
            return most
        value = reduce(lambda node, key: getattr(node, key, None), most.split("."), rules)
        if type(value) is not int:
            keys = [key for key, each in rules if type(each) is int]
            raise slips.in_class(type(self), "state", unknown("key of the rules", most, keys))
        return max(1, abs(value))

    def pack_rules(self, rules: Any, players: int, baseline: Any | None) -> Record:
        single = dict.fromkeys(["players", "_longest_game", "_picked_items", "_shuffles"], INT)
        layout = record(
            **self._components.fields_of(rules),
            **single,
            _head_start=(INT, self.player_counts[-1]),
            **self._shape.plan_fields,
        )
        packed = blank(layout)
        self._components.pack(packed, rules)
        packed["players"], packed["_longest_game"] = players, self.longest_game
        packed["_picked_items"] = len(self.picked_items(rules))
        packed["_shuffles"] = own.redraw not in self.functions
        packed["_head_start"] = [seat.vp for seat in rules.seats.values()]
        self._shape.plan(packed, players, lambda most: self._most(rules, most))
        return packed

    # What follows from playing it.

    @cached_property
    def _measures(self) -> pilot.Measures:
        packed = self.pack_rules(self._published, self.usual_players, None)
        try:
            return pilot.measure(self, packed, len(self.dealt_items(self._published)))
        except Exception as error:
            raise play_error(self, error, None) from error

    @cached_property
    def cost(self) -> float:  # type: ignore[override]
        return max(_LEAST_COST, self._measures.moves_a_seat / _MOVES_A_COST)

    @cached_property
    def usual_games(self) -> int:  # type: ignore[override]
        return _round(_USUAL_GAMES / max(1, self.cost / 2))

    @cached_property
    def learning_seats(self) -> int:  # type: ignore[override]
        return round(_LEARNING_MOVES / self._measures.moves_a_seat)

    @cached_property
    def adapting_seats(self) -> int:  # type: ignore[override]
        return round(_ADAPTING_MOVES / self._measures.moves_a_seat)

    @cached_property
    def close_margin(self) -> float:  # type: ignore[override]
        return _CLOSE * self._measures.spread

    @cached_property
    def reward_per_vp(self) -> float:  # type: ignore[override]
        return _REWARD / self._measures.spread

    @cached_property
    def vp_step(self) -> int:  # type: ignore[override]
        return _round(_STEP * self._measures.spread)

    def knob_step(self, key: str) -> int:
        """By the largest value that the key has in any entry."""
        first, *_, last = [*split_key(key)] * 2
        alike = (v for k, v in leaves(self._tree) if type(v) is int and split_key(k)[-1] == last)
        return (
            self.vp_step
            if first == SEATS
            else _round(max(map(abs, alike), default=0) / _KNOB_STEPS)
        )

    # For `check`.

    def extremes(self, tree: Mapping[str, Any]) -> list[tuple[str, int]]:
        spans = {typed: span for typed, span in self.limits.items() if isinstance(span, range)}
        numbers = (key for key, value in leaves(tree) if type(value) is int)
        found = (
            (key, spans[typed]) for key in numbers for typed in spans if fnmatchcase(key, typed)
        )
        return [(key, end) for key, span in found for end in (span[0], span[-1])]

    def ways_to_redraw(self, packed_rules: Record) -> list[Record]:
        """By the marks too, since an author's own way could leave something as it was."""
        by_marks = packed_rules.base.copy()[0]
        by_marks["_shuffles"] = True
        return [packed_rules, *[by_marks] * (own.redraw in self.functions)]

    def blame(
        self, function: str, cause: str, field: str = "", is_stored: bool = False
    ) -> InputError:
        if (written := self.functions.get(getattr(own, function))) is None:
            return super().blame(function, cause)
        found, node = self.source.mentions(written, field, is_stored)
        return self.source.error(found, cause, node)

    def blame_for_leak(self, function: str, field: str) -> InputError:
        is_open = field not in self.state or self.state[field].seen_by is SeenBy.ALL
        if field != "_luck" and (is_open or getattr(own, function) not in self.functions):
            return self.blame(
                "redraw", f"redraw changed what the seat sees of state.{field}", field
            )
        return super().blame_for_leak(function, field)

    # Words.

    @cached_property
    def _move_names(self) -> list[str]:
        return self._shape.moves.all()

    def _told(self, rules: Any, step: base.Step, teller: Teller) -> str:
        changes = teller.changes(step.before, step.after)
        if not teller.may_name(step.before, step.after):
            return "Moves" + f" ({'; '.join(changes)})" * bool(changes) + "."
        own = self.tell(rules, replace(step, before=live(step.before), after=live(step.after)))
        name = self.move_name(rules, step.move)
        return own or name[:1].upper() + name[1:] + f" ({'; '.join(changes)})" * bool(changes) + "."

    def narrate(
        self, rules: Any, players: int, steps: Iterable[base.Step], viewer: int | None = None
    ) -> Iterator[tuple[int, str]]:
        teller = Teller(self.state, players, viewer)
        for (turn, seat), each in groupby(steps, lambda s: (s.before["turn"], s.before["seat"])):
            yield int(turn), f"Turn {turn}: seat {seat + 1}"
            for step in each:
                yield int(turn), f"  {self._told(rules, step, teller)}"

    def choices(self, rules: Any, players: int) -> Callable[[Record, int], str]:
        return lambda _state, move: self.move_name(rules, move)

    def views(self, rules: Any, players: int) -> Callable[[Record, int | None], list[Panel]]:
        return lambda state, viewer: Teller(self.state, players, viewer).panels(state)
