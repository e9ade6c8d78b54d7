"""The part of a game that helps `check` to test it, and to point at the line that is at fault."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from evenhand.sim.base.errors import InputError
from evenhand.sim.base.tracebacks import at_line
from evenhand.sim.jit import Record


@dataclass(kw_only=True)
class ChecksSpec:
    # (rules tree) -> keys, each with a value at one end of its limits.
    extremes: Callable[[Mapping[str, Any]], list[tuple[str, int]]] = lambda tree: []
    # (rules, rules record) -> records under which the engine's `redraw` works in different ways.
    ways_to_redraw: Callable[[Any, Record], list[Record]] = lambda rules, packed: [packed]
    # (function, field, is_stored) -> the file and line at which it reads the field, or sets it.
    find_line: Callable[[str, str, bool], tuple[str, int] | None] = lambda *_: None
    # (function, field) -> whether the function is allowed to read what it did of the field. If so,
    # and a redraw changed its result, the redraw is at fault.
    may_read: Callable[[str, str], bool] = lambda function, field: False
    # For `evenhand.Position`, in an authored game: (rules) -> the state's fields, by name.
    fields: Callable[[Any], Mapping[str, Any]] | None = None

    def blame(
        self, function: str, cause: str, field: str = "", is_stored: bool = False
    ) -> InputError:
        place = self.find_line(function, field, is_stored)
        return at_line(*place, cause) if place else InputError(cause)

    def blame_for_leak(self, function: str, field: str) -> InputError:
        if self.may_read(function, field):
            cause = f"redraw changed what the seat sees of state.{field}"
            return self.blame("redraw", cause, field)
        cause = f"{function} depends on a part of state.{field} that its seat cannot see"
        return self.blame(function, cause, field)
