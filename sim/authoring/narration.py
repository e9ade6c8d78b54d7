"""A declared game's state and moves in words, as one seat sees them, or with None an onlooker."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from evenhand.sim.authoring.components import COPIES
from evenhand.sim.authoring.declaration import Game
from evenhand.sim.authoring.fields import NONE, Holds, Mark, Marks
from evenhand.sim.authoring.hidden_information import Secrecy
from evenhand.sim.authoring.onlooker import copies_in
from evenhand.sim.base.names import counted, label, plain, plural
from evenhand.sim.base.views import Panel, Row, panel, row
from evenhand.sim.game.text import Step
from evenhand.sim.jit import Record
from evenhand.sim.jit.bits import members_of


def _name(mark: Mark, number: int) -> str:
    if number == NONE:
        return "none"
    return mark.names.name(number) if 0 <= number < len(mark.names) else str(number)


def _kinds(mark: Mark, value: Any) -> Counter[int]:
    """The cards of a set or a pile."""
    if mark.holds is Holds.CARDS:
        return Counter(members_of(value))
    return +Counter(dict(enumerate(value)))


def _cards(mark: Mark, kinds: Counter[int]) -> str:
    names = ((_name(mark, kind), copies) for kind, copies in kinds.items())
    return ", ".join(name if copies == 1 else f"{name} ×{copies}" for name, copies in names)


def _one(mark: Mark, value: Any, is_seen: bool) -> str:
    if mark.holds in (Holds.CARDS, Holds.PILE):
        if not is_seen:
            return counted(int(copies_in(mark, value).sum()), "card")
        return _cards(mark, _kinds(mark, value)) or "none"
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
    before, after = _kinds(mark, old), _kinds(mark, new)
    if before.total() > 1 and not after:
        return "none left"
    moved = {"gains": after - before, "loses": before - after}
    return "; ".join(f"{verb} {_cards(mark, kinds)}" for verb, kinds in moved.items() if kinds)


def _whose(name: str, mark: Mark, seat: int | None) -> str:
    own = mark.about.lower().removeprefix("the ") or plain(name)
    return own if seat is None else f"seat {seat + 1}'s {own}"


def _opening(words: str) -> str:
    return words[:1].upper() + words[1:]


def _is_filled(mark: Mark, value: Any, is_seen: bool) -> bool:
    if not is_seen:
        return mark.holds_cards and bool(copies_in(mark, value).any())
    can_be_none = mark.holds in (Holds.CARD, Holds.CHOICE, Holds.SEAT)
    return bool(np.any(np.asarray(value) != (NONE if can_be_none else 0)))


@dataclass(frozen=True)
class Teller:
    marks: Marks
    players: int
    viewer: int | None
    # What each seat is dealt, and the name and values of each that there is.
    noun: str
    items: Sequence[tuple[str, Mapping[str, Any]]]

    def _values(self, state: Record) -> Iterator[tuple[str, Mark, int | None, Any, bool]]:
        for name, mark in self.marks.items():
            for seat in range(self.players) if mark.is_per_seat else [None]:
                value = state[name] if seat is None else state[name][seat]
                yield name, mark, seat, value.tolist(), mark.is_seen(self.viewer in (None, seat))

    def _dealt(self, state: Record, seat: int) -> str:
        name, values = self.items[state["dealt"][seat]]
        about = ", ".join(f"{plain(key)} {str(value).lower()}" for key, value in values.items())
        return f"{label(name)} ({about})" if about else label(name)

    def _given(self, state: Record, seat: int) -> Iterator[Row]:
        """What a seat has that is in no field of the author's."""
        if self.noun:
            yield row(f"Dealt {plain(self.noun)}", words=self._dealt(state, seat))
        if head_start := state["_head_start"][seat]:
            yield row("Starting VP", words=str(head_start))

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
            f"  Seat {seat + 1}'s {each.label[0].lower()}{each.label[1:]}: {each.words}."
            for seat in range(self.players)
            for each in self._given(state, seat)
        ]
        lines += [
            f"  {_opening(_whose(name, mark, seat))}: {_text(mark, value, is_seen)}."
            for name, mark, seat, value, is_seen in self._values(state)
            if _is_filled(mark, value, is_seen)
        ]
        return ["Setup", *lines] if lines else []

    def _rows(self, state: Record, owner: int | None) -> Iterator[Row]:
        if owner is not None:
            yield from self._given(state, owner)
        for name, mark, seat, value, is_seen in self._values(state):
            if seat == owner:
                yield row(mark.about or label(name), words=_text(mark, value, is_seen))

    def panels(self, state: Record) -> list[Panel]:
        seats = [panel(f"Seat {n + 1}", self._rows(state, n), n) for n in range(self.players)]
        return [panel("The table", self._rows(state, None)), *seats]


def _teller(game: Game, rules: Any, players: int, viewer: int | None) -> Teller:
    entries = getattr(rules, plural(game.dealt)) if game.dealt else {}
    dealt = [(name, entry.model_dump(exclude={COPIES})) for name, entry in entries.items()]
    return Teller(game.state, players, viewer, game.dealt, dealt)


def views(game: Game, rules: Any, players: int) -> Callable[[Record, int | None], list[Panel]]:
    return lambda state, viewer: _teller(game, rules, players, viewer).panels(state)


def narrate(
    game: Game,
    secrecy: Secrecy,
    rules: Any,
    players: int,
    steps: Iterable[Step],
    viewer: int | None,
) -> Iterator[tuple[int, str]]:
    teller, onlooker = _teller(game, rules, players, viewer), secrecy.onlooker(rules, players)

    def told(step: Step) -> str:
        changes = teller.changes(step.before, step.after)
        rest = f" ({'; '.join(changes)})." if changes else "."
        step = secrecy.for_author(onlooker, step)
        if viewer not in (None, step.before.seat) and game.is_secret(rules, step):
            return f"Moves in secret{rest}"
        return game.tell(rules, step) or _opening(game.move_name(rules, step.move)) + rest

    heading = None
    for step in steps:
        if heading is None:
            yield from ((0, line) for line in teller.setup(step.before))
        turn, seat = int(step.before["turn"]), int(step.before["seat"])
        if heading != (turn, seat):
            heading = turn, seat
            yield turn, f"Turn {turn}: seat {seat + 1}"
        yield turn, f"  {told(step)}"
