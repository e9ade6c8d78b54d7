"""One position of an authored game, to set up and play by hand in a test."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from evenhand.sim.authoring.fields import StateField
from evenhand.sim.authoring.uncompiled_game import UncompiledGame
from evenhand.sim.base.errors import InputError, unknown
from evenhand.sim.game.faults import play_error
from evenhand.sim.registry import GameSource, find_game
from evenhand.sim.rules.ruleset import RulesSource, Settings, load_rules
from evenhand.sim.scenarios.scenario import check_players
from evenhand.sim.schema.merging import find_name

# A field's name, and then its seat and its place in a row, if it has those.
Place = str | tuple[Any, ...]
_GIVEN = ("seat", "turn", "over")


class Position:
    """A game just after `set_up`. `position["hand", 0]` reads or sets a field, by cards' names.

    `deal` names what each seat is dealt. It runs uncompiled, so it starts at once.
    """

    def __init__(
        self,
        game: GameSource,
        players: int | None = None,
        *,
        deal: Sequence[str] = (),
        rules: RulesSource = None,
        set: Settings = None,
        seed: int = 0,
    ) -> None:
        self._game = spec = find_game(game)
        if spec.checks.fields is None:
            raise InputError(f"{spec.title} is not written with evenhand.authoring")
        self._players = players = players or len(deal) or spec.rules.usual_players
        check_players(spec, players)
        self._rules = model = load_rules(spec, rules, set).at(players).model
        self._fields: dict[str, StateField] = dict(spec.checks.fields(model))
        self._uncompiled = UncompiledGame(spec.rules, model, players)
        self._state = self._run(self._uncompiled.start, self._dealt(deal), seed)

    def _dealt(self, deal: Sequence[str]) -> list[int]:
        items = self._game.rules.dealt_items(self._rules)
        named = [items.index(_named(self._game.rules.dealt, name, items)) for name in deal]
        others = [item for item in range(len(items)) if item not in named]
        return [*named, *others, *[0] * self._players][: self._players]

    def _run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return function(*arguments)
        except Exception as error:
            raise play_error(self._game, error) from error

    def _find(self, place: Place) -> tuple[str, tuple[Any, ...]]:
        name, *indexes = place if isinstance(place, tuple) else [place]
        if name not in (*_GIVEN, *self._fields):
            raise InputError(unknown("field", name, [*_GIVEN, *self._fields]))
        field = self._fields.get(name)
        if field and len(indexes) != field.is_per_seat + bool(field.length):
            parts = [repr(name)]
            if field.is_per_seat:
                parts.append("seat")
            if field.length:
                parts.append("place")
            raise InputError(f"write this as position[{', '.join(parts)}]")
        if field and field.is_per_seat and indexes[0] not in range(self._players):
            raise InputError(f"there is no seat {indexes[0]}: they count from 0")
        return name, tuple(indexes)

    def __getitem__(self, place: Place) -> Any:
        name, indexes = self._find(place)
        if name in _GIVEN:
            return int(self._state[name])
        field = self._fields[name]
        return field.plain(field.as_known(self._state[name][indexes], None))

    def __setitem__(self, place: Place, value: Any) -> None:
        name, indexes = self._find(place)
        if name in self._fields:
            value = self._fields[name].parsed(value, self._state[name][indexes])
        whole = np.array(self._state[name])
        whole[indexes] = value
        self._state[name] = whole

    def _legal(self) -> dict[str, int]:
        moves = [] if self._state["over"] else self._run(self._uncompiled.moves, self._state)
        words = self._game.text.choices(self._rules, self._players)
        return {words(self._state, move): move for move in moves}

    def moves(self) -> list[str]:
        """The names of the legal moves."""
        return list(self._legal())

    def play(self, *moves: str) -> None:
        """Play these moves by name, even where only one is legal. An illegal one is an error."""
        for name in moves:
            if not (legal := self._legal()):
                raise InputError(f"the game is over, so {name!r} cannot be played")
            if not (found := find_name(name, legal, {})):
                seat = self._state["seat"]
                raise InputError(f"{name!r} is not legal for seat {seat}: {', '.join(legal)}")
            self._state = self._run(self._uncompiled.after, self._state, legal[found])

    def scores(self) -> list[int]:
        scores: list[int] = self._run(self._uncompiled.scores, self._state)
        return scores

    def ending(self) -> str | None:
        """How the game ended, or None if it has not."""
        if not self._state["over"]:
            return None
        return list(self._game.logs.endings)[
            self._uncompiled.ending(self._state, self._game.logs.game_row)
        ]


def _named(noun: str, name: str, valid: list[str]) -> str:
    if not (found := find_name(name, valid, {})):
        raise InputError(unknown(noun or "name", name, valid))
    return found
