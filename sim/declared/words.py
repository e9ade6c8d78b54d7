"""A declared game's state and moves in words, as one seat sees them, or with None an onlooker."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from evenhand.sim.base.names import counted, label, plain
from evenhand.sim.base.views import Panel, panel, row
from evenhand.sim.core.bits import members_of
from evenhand.sim.core.jit import Record
from evenhand.sim.declared.marks import NONE, Holds, Mark, Marks, SeenBy


def _name(mark: Mark, number: int) -> str:
    names = mark.names.all()
    return "none" if number == NONE else names[number] if 0 <= number < len(names) else str(number)


def _kinds(mark: Mark, value: Any) -> list[int]:
    """The cards of a set or a pile."""
    if mark.holds is Holds.CARDS:
        return members_of(value)
    return [kind for kind, count in enumerate(value) for _ in range(min(count, 100))]


def _one(mark: Mark, value: Any, is_seen: bool) -> str:
    if mark.holds in (Holds.CARDS, Holds.PILE):
        kinds = _kinds(mark, value)
        if not is_seen:
            return counted(len(kinds), "card")
        return ", ".join(_name(mark, kind) for kind in kinds) or "none"
    if not is_seen:
        return "none" if mark.holds is Holds.CARD and value == NONE else "hidden"
    if mark.holds is Holds.SEAT:
        return "nobody" if value == NONE else f"seat {value + 1}"
    if mark.holds is Holds.FLAG:
        return "yes" if value else "no"
    return _name(mark, value) if mark.holds in (Holds.CARD, Holds.CHOICE) else str(value)


def _text(mark: Mark, value: Any, is_seen: bool) -> str:
    return " | ".join(_one(mark, each, is_seen) for each in (value if mark.length else [value]))


def _change(mark: Mark, old: Any, new: Any, is_seen: bool) -> str:
    """Of cards in view, only those that came or went."""
    if mark.holds not in (Holds.CARDS, Holds.PILE) or mark.length or not is_seen:
        return _text(mark, new, is_seen)
    before, after = Counter(_kinds(mark, old)), Counter(_kinds(mark, new))
    if before.total() > 1 and not after:
        return "none left"
    moved = {"gains": after - before, "loses": before - after}
    named = {verb: [_name(mark, kind) for kind in own.elements()] for verb, own in moved.items()}
    return "; ".join(f"{verb} {', '.join(names)}" for verb, names in named.items() if names)


def _whose(name: str, mark: Mark, seat: int | None) -> str:
    own = mark.about.lower().removeprefix("the ") or plain(name)
    return own if seat is None else f"seat {seat + 1}'s {own}"


def _opening(words: str) -> str:
    return words[:1].upper() + words[1:]


def _is_filled(mark: Mark, value: Any) -> bool:
    can_be_none = mark.holds in (Holds.CARD, Holds.CHOICE, Holds.SEAT)
    return bool(np.any(np.asarray(value) != (NONE if can_be_none else 0)))


@dataclass(frozen=True)
class Teller:
    marks: Marks
    players: int
    viewer: int | None

    def _values(self, state: Record) -> Iterator[tuple[str, Mark, int | None, Any, bool]]:
        for name, mark in self.marks.items():
            for seat in range(self.players) if mark.is_per_seat else [None]:
                is_own = mark.seen_by is SeenBy.OWNER and self.viewer in (None, seat)
                value = state[name] if seat is None else state[name][seat]
                yield name, mark, seat, value.tolist(), mark.seen_by is SeenBy.ALL or is_own

    def changes(self, before: Record, after: Record) -> list[str]:
        said = []
        for (name, mark, seat, old, is_seen), (*_, new, _) in zip(
            self._values(before), self._values(after), strict=True
        ):
            if old != new and _text(mark, old, is_seen) != _text(mark, new, is_seen):
                said.append(f"{_whose(name, mark, seat)}: {_change(mark, old, new, is_seen)}")
        return said

    def setup(self, state: Record) -> list[str]:
        """All that does not start empty."""
        lines = [
            f"  {_opening(_whose(name, mark, seat))}: {_text(mark, value, is_seen)}."
            for name, mark, seat, value, is_seen in self._values(state)
            if _is_filled(mark, value)
        ]
        return ["Setup", *lines] * bool(lines)

    def panels(self, state: Record) -> list[Panel]:
        values = list(self._values(state))
        return [
            panel(
                "The table" if owner is None else f"Seat {owner + 1}",
                (
                    row(mark.about or label(name), words=_text(mark, value, is_seen))
                    for name, mark, seat, value, is_seen in values
                    if seat == owner
                ),
                owner,
            )
            for owner in (None, *range(self.players))
        ]
