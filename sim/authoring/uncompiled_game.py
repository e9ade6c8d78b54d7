"""Play an authored game uncompiled, on copies of its state, to learn things about it."""

from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np

from evenhand.sim.core import engine
from evenhand.sim.game.rules import RulesSpec
from evenhand.sim.jit import Layout, Record, blank
from evenhand.sim.jit.interpreted import proxy
from evenhand.sim.jit.linking import AnyFunction, Linker


class UncompiledGame:
    def __init__(self, spec: RulesSpec, rules: Any, players: int) -> None:
        self.players, self.packed = players, spec.pack(rules, players, None)
        self._rules, self._state_layout = proxy(self.packed), spec.state_layout
        self._items = max(1, len(spec.dealt_items(rules)))
        # Link as if for compiling, so that an author's prints and breakpoints are skipped.
        self._link = Linker(spec.program, lambda copy, _: copy).link
        self._room = spec.moves_layout["list"].shape[0]

    def _run(self, function: AnyFunction, state: Record, *further: object) -> object:
        with np.errstate(over="ignore"):
            return self._link(function)(proxy(state), self._rules, *further)

    def deal(self, number: int) -> list[int]:
        """One of the ways to deal an item to each seat."""
        return [(number + seat) % self._items for seat in range(self.players)]

    def start(self, dealt: list[int], key: int) -> Record:
        state = blank(self._state_layout)
        self._run(engine.set_up, state, dealt, np.uint64(key))
        return state

    def moves(self, state: Record) -> list[int]:
        # A plain list is far faster to fill than a record, and there can be thousands of moves.
        moves = SimpleNamespace(count=0, list=[0] * self._room)
        self._run(engine.list_moves, state, moves)
        listed: list[int] = moves.list[: moves.count]
        if len(set(listed)) < len(listed):
            raise RuntimeError("list_moves listed a move twice")
        return listed

    def after(self, state: Record, move: int) -> Record:
        self._run(engine.apply_move, after := state.copy(), move)
        return after

    def redrawn(self, state: Record, seat: int, key: int) -> Record:
        self._run(engine.redraw, world := state.copy(), seat, np.uint64(key))
        return world

    def scores(self, state: Record) -> list[object]:
        return [self._run(engine.score, state, seat) for seat in range(self.players)]

    def ending(self, state: Record, row_layout: Layout) -> int:
        self._run(engine.log_game, state, proxy(row := blank(row_layout)))
        return int(row["ending"])

    def sets_any(self, state: Record, move: int, fields: Sequence[str]) -> bool:
        """Whether a move stores anything in these arrays, even what was there already."""
        watched = proxy(after := state.copy())
        for name in fields:
            getattr(watched, name).flags.writeable = False
        try:
            self._run(engine.apply_move, watched, move)
        except ValueError:
            return True
        return any(np.any(state[name] != after[name]) for name in fields)
