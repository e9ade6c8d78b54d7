"""What the whole table knows of a state and of a move. Each seat also knows its private fields."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.authoring.fields import Holds, Mark, Marks, SeenBy
from evenhand.sim.authoring.layouts import GIVEN
from evenhand.sim.authoring.uncompiled_game import Trials
from evenhand.sim.jit import Record


def copies_in(mark: Mark, value: Any) -> NDArray[np.int64]:
    """Cards, or choices, as counts by kind along a last axis."""
    if mark.holds is Holds.PILE:
        return np.asarray(value).clip(0)
    numbers, kinds = np.asarray(value)[..., None], np.arange(len(mark.names))
    return np.asarray(numbers >> kinds & 1 if mark.holds is Holds.CARDS else numbers == kinds, int)


class Onlooker:
    """Sees the fields that all do, and how many cards the others have."""

    def __init__(self, marks: Marks, trials: Trials) -> None:
        self._marks, self.trials = marks, trials
        self._covered = [name for name, mark in marks.items() if not mark.is_seen()]
        self._private = [name for name in self._covered if marks[name].seen_by is SeenBy.OWNER]
        # `play` tells a game from its start at each question.
        self._is_secret = cache(self._find_whether_secret)

    def view(self, state: Record) -> bytes:
        seen = [state[name] for name in (*GIVEN, *self._marks) if name not in self._covered]
        for name in self._covered:
            if self._marks[name].holds_cards:
                seen.append(copies_in(self._marks[name], state[name]).sum(axis=-1))
        return b"".join(each.tobytes() for each in seen)

    def is_secret(self, state: Record, move: int) -> bool:
        """Whether a move sets a private field, or another would look the same and hide otherwise.

        What a field held before must not matter, or keeping quiet would tell that it changed.
        """
        return bool(self._covered) and self._is_secret(state.dtype, state.tobytes(), move)

    def _find_whether_secret(self, layout: Any, contents: bytes, move: int) -> bool:
        trials, state = self.trials, np.frombuffer(contents, layout).copy()[0]
        if trials.sets_any(state, move, self._private):
            return True
        after = trials.after(state, move)
        return any(
            not all(np.array_equal(other[name], after[name]) for name in self._covered)
            and self.view(other) == self.view(after)
            for other in (trials.after(state, each) for each in trials.moves(state))
        )
