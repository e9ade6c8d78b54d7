"""The records of a declared game, and the program that joins its functions to the engine's."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from evenhand.sim.authoring import engine_functions as adapters
from evenhand.sim.authoring import fields as marks
from evenhand.sim.authoring import helpers as tools
from evenhand.sim.authoring import hooks as own
from evenhand.sim.authoring import observation_plan as plans
from evenhand.sim.authoring.fields import Holds, Mark, Marks, Names, as_fields
from evenhand.sim.authoring.observation import SIGHT
from evenhand.sim.authoring.redrawing import SECRET, STOCK, UNPLANNED
from evenhand.sim.base.errors import InputError
from evenhand.sim.core import engine, records
from evenhand.sim.core.network.features import Fields
from evenhand.sim.core.rng import STREAM
from evenhand.sim.game.logs import POINTS
from evenhand.sim.jit import INT, Layout, Record, inlined, local, record
from evenhand.sim.jit.linking import AnyFunction

# Every state has these, besides the author's fields.
GIVEN = ("seat", "turn", "over", "dealt")
HEAD_START = "seat"
# With more moves than this, a bot learns them by their axes alone.
_MOST_MOVES_APART = 2000
_USUAL_TURNS = 50


def _constant(value: Any) -> Callable[[], Any]:
    @inlined
    def given() -> Any:
        return value

    return given


@dataclass(frozen=True, eq=False)
class Shape:
    state: Marks
    features: Marks
    move_features: Marks
    moves: Names
    seats: int
    deals: bool
    feature_version: int

    @cached_property
    def points(self) -> list[str]:
        return [name for name, mark in self.state.items() if mark.holds is Holds.POINTS]

    @cached_property
    def is_open(self) -> bool:
        return all(mark.is_seen() for mark in self.state.values())

    @cached_property
    def state_layout(self) -> Layout:
        single = dict.fromkeys(["seat", "turn", "over", "_capped", "_moves", "_empty_seats"], INT)
        each = {"dealt": (INT, self.seats), "_head_start": (INT, self.seats)}
        return record(
            **single, **each, _luck=(STREAM, self.seats), **as_fields(self.state, self.seats)
        )

    @cached_property
    def moves_layout(self) -> Layout:
        return engine.move_list(len(self.moves) + tools.BLOCK)

    @cached_property
    def seat_row(self) -> Layout:
        """`_sources` lies over the `vp_` fields, for code that does not know their names."""
        names = [POINTS + name for name in (*self.points, HEAD_START)]
        row: Any = records.seat_row(**dict.fromkeys(names, np.int32))
        both = {**row.fields, "_sources": ((np.int32, len(names)), row.fields[names[0]][1])}
        formats, offsets = zip(*both.values(), strict=True)
        parts: Any = {"names": [*both], "formats": formats, "offsets": offsets}
        layout: Layout = np.dtype(parts | {"itemsize": row.itemsize}, align=True)
        return layout

    @cached_property
    def _seers(self) -> dict[str, plans.Seer]:
        fields, sizes = Fields(self.feature_version), marks.choice(self.seats + 1)
        view = {"_seat": sizes, "_players": sizes, **self.features}
        dealt = {"dealt": marks.per_seat(marks.choice(marks.MAX_CARDS))} if self.deals else {}
        state = {"seat": marks.player(), "turn": marks.number(_USUAL_TURNS), **dealt, **self.state}
        axes = [Names((axis,)) for axis in reversed(self.moves.axes)]
        move = {f"_{n}": Mark(Holds.CHOICE, names=own) for n, own in enumerate([self.moves, *axes])}
        gain = marks.number(self.state[self.points[0]].most)
        tried = {"_upshot": marks.choice(adapters.Upshot), "_gain": gain}
        move_layout = record(**as_fields({**move, **tried, **self.move_features}, self.seats))
        move |= {**(tried if self.is_open else {}), **self.move_features}
        if len(axes) == 1 or len(self.moves) > _MOST_MOVES_APART:
            del move["_0"]
        plus = {self.points[0]: plans.word_of(self.state_layout, "_head_start")}
        return {
            "view": plans.Seer(
                fields, "view", record(**as_fields(view, self.seats)), view, self.seats
            ),
            "state": plans.Seer(fields, "state", self.state_layout, state, self.seats, plus),
            "move": plans.Seer(fields, "move", move_layout, move, self.seats),
        }

    @cached_property
    def fields(self) -> Fields:
        try:
            view, state, move = (seer.features() for seer in self._seers.values())
        except ValueError:
            raise InputError("the state has too many values for a bot to learn") from None
        if max(view + state, move) >= records.MAX_FEATURES:
            raise InputError(
                f"a seat sees {max(view + state, move):,} values and cards, and the limit is "
                f"{records.MAX_FEATURES - 1:,}; mark those that do not matter as hidden"
            )
        return self._seers["state"].fields

    @cached_property
    def plan_fields(self) -> dict[str, Any]:
        """Those of the rules record that `plan` and `plan_secrets` fill in."""
        secrets = plans.room_for_secrets(self.state_layout, self.state, self.seats)
        pools = sum(map(len, plans.card_fields(self.state)))
        fields: dict[str, Any] = {"_secrets": (SECRET, secrets + 1), "_stocks": (STOCK, pools + 1)}
        fields |= {"_secret_count": INT, "_peeks": INT}
        for name, seer in self._seers.items():
            fields |= {f"_{name}_sights": (SIGHT, seer.room()), f"_{name}_count": INT}
        return fields

    def plan(self, packed: Record, players: int, most_of: plans.Most) -> None:
        packed["_secret_count"] = 0 if self.is_open else UNPLANNED
        for name, seer in self._seers.items():
            found = seer.sights(players, most_of)
            packed[f"_{name}_sights"][: len(found)], packed[f"_{name}_count"] = found, len(found)

    def plan_secrets(self, packed: Record, most_of: plans.Most, known: plans.Inferences) -> None:
        found = plans.secrets(self.state_layout, self.state, int(packed["players"]), most_of, known)
        packed["_secrets"][: len(found)], packed["_secret_count"] = found, len(found)
        for stock, pool in zip(packed["_stocks"], known.pools, strict=False):
            kinds = len(pool.most)
            stock["weights"][:kinds], stock["most"][:kinds] = pool.weights, pool.most

    def bindings(
        self, authors: Mapping[AnyFunction, AnyFunction]
    ) -> dict[AnyFunction, AnyFunction]:
        skipped = () if own.on_offer in authors else engine.PICKING
        firsts = tuple(plans.word_of(self.state_layout, name) for name in self.points)
        return {
            **{
                f: own
                for f, own in engine.implement([adapters]).bindings.items()
                if f not in skipped
            },
            **authors,
            tools.point_words: _constant(firsts),
            adapters.move_axes: _constant(tuple(map(len, reversed(self.moves.axes)))),
            adapters.is_open: _constant(self.is_open),
            adapters.new_state: local(self.state_layout),
            adapters.new_view: local(self._seers["view"].layout),
            adapters.new_move_view: local(self._seers["move"].layout),
        }
