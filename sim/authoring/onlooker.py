"""What the whole table knows of a state and of a move. Each seat also knows its private fields."""

from functools import cache
from typing import Any

import numpy as np

from evenhand.sim.authoring.fields import SeenBy, StateFields
from evenhand.sim.authoring.layouts import GIVEN
from evenhand.sim.authoring.uncompiled_game import UncompiledGame
from evenhand.sim.jit import Record


class Onlooker:
    """A viewer who sees the public fields, and how many cards each other field holds."""

    def __init__(self, fields: StateFields, game: UncompiledGame) -> None:
        self._fields, self.game = fields, game
        self._unseen = [name for name, field in fields.items() if not field.is_seen()]
        self._private = [name for name in self._unseen if fields[name].seen_by is SeenBy.OWNER]
        # Cached, since the `play` command narrates the game from its start at each prompt.
        self._is_secret = cache(self._find_whether_secret)

    def view(self, state: Record) -> bytes:
        seen = [state[name] for name in (*GIVEN, *self._fields) if name not in self._unseen]
        for name in self._unseen:
            if self._fields[name].holds_cards:
                seen.append(self._fields[name].counts(state[name]).sum(axis=-1))
        return b"".join(each.tobytes() for each in seen)

    def is_secret(self, state: Record, move: int) -> bool:
        """Whether a move sets a private field, or looks like another but differs in what is hidden.

        A store counts even if it changes nothing, or secrecy itself would reveal a change.
        """
        return bool(self._unseen) and self._is_secret(state.dtype, state.tobytes(), move)

    def _find_whether_secret(self, layout: Any, contents: bytes, move: int) -> bool:
        game, state = self.game, np.frombuffer(contents, layout).copy()[0]
        if game.sets_any(state, move, self._private):
            return True
        after = game.after(state, move)
        return any(
            not all(np.array_equal(other[name], after[name]) for name in self._unseen)
            and self.view(other) == self.view(after)
            for other in (game.after(state, each) for each in game.moves(state))
        )
