"""What the whole table knows of a state and of a move. Each seat also knows its private fields."""

from functools import cache
from typing import Any

import numpy as np

from evenhand.sim.authoring.deck_field import Deck
from evenhand.sim.authoring.fields import NONE, SeenBy, StateFields
from evenhand.sim.authoring.layouts import GIVEN
from evenhand.sim.authoring.move_space import MoveSpace
from evenhand.sim.authoring.uncompiled_game import UncompiledGame
from evenhand.sim.jit import Record


class Onlooker:
    """A viewer who sees the public fields, and how many cards each other field holds."""

    def __init__(self, fields: StateFields, moves: MoveSpace, game: UncompiledGame) -> None:
        self._fields, self._moves, self.game = fields, moves, game
        self._unseen = [name for name, field in fields.items() if not field.is_seen()]
        self._decks = [name for name, field in fields.items() if isinstance(field, Deck)]
        others = (name for name in self._unseen if name not in self._decks)
        self._private = [name for name in others if fields[name].seen_by is SeenBy.OWNER]
        # Cached, since the `play` command narrates the game from its start at each prompt.
        self._is_secret = cache(self._find_whether_secret)

    def view(self, state: Record) -> bytes:
        seen = [state[name] for name in (*GIVEN, *self._fields) if name not in self._unseen]
        for name in self._unseen:
            if name in self._decks:
                seen.append(state[name]["_size"])
            elif self._fields[name].holds_cards:
                seen.append(self._fields[name].counts(state[name]).sum(axis=-1))
        return b"".join(each.tobytes() for each in seen)

    def is_secret(self, state: Record, move: int) -> bool:
        """Whether a move sets a private field, or looks like another but differs in what is hidden.

        A store counts even if it changes nothing, or secrecy itself would reveal a change.
        """
        if state["_waiting"]:
            return True
        return bool(self._unseen) and self._is_secret(state.dtype, state.tobytes(), move)

    def _moves_unseen(self, before: Record, after: Record, card: int) -> bool:
        """Whether a card went from one unseen deck to another, and nothing in view tells which."""
        gains = {}
        for name, field in self._fields.items():
            if field.names.table == self._moves.table:
                gains[name] = (
                    field.counts(after[name])[..., card] - field.counts(before[name])[..., card]
                )
        unseen = [
            gain for name, gain in gains.items() if name in self._decks and name in self._unseen
        ]
        is_shown = any(np.any(gain) for name, gain in gains.items() if name not in self._unseen)
        # A card that is added or removed is seen by all.
        return not is_shown and any(map(np.any, unseen)) and sum(map(np.sum, unseen)) == 0

    def _find_whether_secret(self, layout: Any, contents: bytes, move: int) -> bool:
        game, state = self.game, np.frombuffer(contents, layout).copy()[0]
        if game.sets_any(state, move, self._private):
            return True
        after, card = game.after(state, move), self._moves.card_of(move)
        if card != NONE and self._moves_unseen(state, after, card):
            return True
        return any(
            not all(np.array_equal(other[name], after[name]) for name in self._unseen)
            and self.view(other) == self.view(after)
            for other in (game.after(state, each) for each in game.moves(state))
        )
