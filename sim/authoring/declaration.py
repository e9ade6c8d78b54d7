"""What an author's class declares, and the records and program that follow from it."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from keyword import iskeyword
from pathlib import Path
from types import ModuleType
from typing import Any

from evenhand.sim import game as base
from evenhand.sim.authoring import hooks as own
from evenhand.sim.authoring import validation as slips
from evenhand.sim.authoring.code_digest import code_digest, code_of
from evenhand.sim.authoring.components import MAX_HEAD_START, SEATS, Limits
from evenhand.sim.authoring.fields import Mark, Marks, Names, Options
from evenhand.sim.authoring.shape import GIVEN, HEAD_START, Shape
from evenhand.sim.authoring.source import Source, plain_tree
from evenhand.sim.authoring.tools import BLOCK
from evenhand.sim.base.digests import digest_number
from evenhand.sim.base.errors import InputError, quoted
from evenhand.sim.base.names import label
from evenhand.sim.core import engine
from evenhand.sim.core.network.features import Fields
from evenhand.sim.core.records import MAX_SEATS
from evenhand.sim.jit import Layout, linking

SCRIPT = "script"
_USUAL_PLAYERS = 4


class Declaration(base.Game):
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
    learned_cost = 15
    learned_search_cost = 30
    revival = 0.03
    search_budget = 200
    search_cost = 15
    least_winning_score = 0
    most_head_start = MAX_HEAD_START
    deals_copies = True

    @contextmanager
    def _declaring(self, name: str) -> Iterator[Any]:
        if not hasattr(self, name):
            raise slips.in_class(type(self), "", f"the game must declare `{name}`")
        try:
            yield getattr(self, name)
        except InputError as error:
            raise slips.in_class(type(self), name, str(error)) from None

    def _modules(self) -> Iterator[ModuleType]:
        """Those in the game's folder, and any others of the author's that they brought in."""
        package = type(self).__module__.partition(".")[0]
        for name, module in list(sys.modules.items()):
            file = getattr(module, "__dict__", {}).get("__file__") or ""
            is_inside = name.partition(".")[0] == package and self.owns(file)
            if is_inside or (self.files_read and Path(file).resolve() in self.files_read):
                yield module

    @cached_property
    def source(self) -> Source:
        by_seat = ["dealt", *(name for name, mark in self._shape.state.items() if mark.is_per_seat)]
        has_sizes = len(self.player_counts) > 1
        return Source(self.folder, [*self._modules()], by_seat if has_sizes else [])

    @cached_property
    def functions(self) -> dict[linking.Generic, Any]:
        return slips.authors_functions(type(self), self.source)

    @cached_property
    def player_counts(self) -> range:  # type: ignore[override]
        with self._declaring("players") as given:
            counts = range(given, given + 1) if type(given) is int else given
            is_span = isinstance(counts, range) and counts and counts.step == 1
            if not (is_span and counts[0] >= 2 and counts[-1] <= MAX_SEATS):
                raise InputError(
                    f"players is a number from 2 to {MAX_SEATS}, or a range of them: "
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
        seats, version = self.player_counts[-1], digest_number(marks, moves, self.player_counts)
        shape = Shape(marks[0], marks[1], marks[2], moves, seats, bool(self.dealt), version)
        with self._declaring("state"):
            if not shape.points:
                raise InputError("the state needs a points(...) field, to say who wins")
            assert shape.fields
        return shape

    @cached_property
    def program(self) -> linking.Program:
        return linking.Program(self._shape.bindings(self.functions), self.source.code, self._names)

    @cached_property
    def _names(self) -> frozenset[str]:
        """Of the globals and attributes in the author's code."""
        codes = (code_of(plain_tree(self.source.tree(function))) for function in self._reached)
        return frozenset(name for code in codes for name in linking.names_in(code))

    @cached_property
    def _reached(self) -> list[Any]:
        """Every function of the author's that a game can run."""
        return [*{f: None for each in self.functions.values() for f in self.source.reach(each)}]

    @cached_property
    def behaviour(self) -> int:  # type: ignore[override]
        """A digest of the author's code, so that nobody has to remember to raise it."""
        words = {
            key: sorted((name, int(number)) for name, number in choices.__members__.items())
            for key, choices in sorted(self.limits.items())
            if not isinstance(choices, range)
        }
        declared = self._shape.feature_version, self.longest_game, self.dealt, self.picked, words
        return digest_number(code_digest(self.source, self.functions, self._names), declared)

    @cached_property
    def notices(self) -> list[str]:  # type: ignore[override]
        return [
            f"{function.__name__} has a print or a breakpoint on line {line}, which compiled code "
            "skips. To run it, set NUMBA_DISABLE_JIT=1."
            for function in self._reached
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
        return self.short_sources | {HEAD_START: "Starting VP"}

    @cached_property
    def short_sources(self) -> dict[str, str]:  # type: ignore[override]
        return {name: self.state[name].about or label(name) for name in self._shape.points}

    @cached_property
    def scripts(self) -> dict[str, Mapping[str, base.Weight]]:  # type: ignore[override]
        return {SCRIPT: self.weights} if own.script in self.functions else {}

    @cached_property
    def endings(self) -> dict[str, str]:  # type: ignore[override]
        capped = f"the game was stopped at its longest_game of {self.longest_game:,} moves"
        return {**base.Game.endings, base.CAPPED: capped}

    def seat_columns(self, rules: Any, rows: Any) -> dict[str, Any]:
        return {}
