"""An authored game's states and moves in words, as one seat or an onlooker sees them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from evenhand.sim.authoring.authored_game import AuthoredGame
from evenhand.sim.authoring.components import COPIES
from evenhand.sim.authoring.deck_field import Deck
from evenhand.sim.authoring.declaration import Game
from evenhand.sim.authoring.fields import StateField, StateFields
from evenhand.sim.authoring.hidden_information import HiddenInformation
from evenhand.sim.base.errors import normalized
from evenhand.sim.base.names import label, plain, plural
from evenhand.sim.base.views import Panel, Row, panel, row
from evenhand.sim.game.text import Step
from evenhand.sim.jit import Record


class _Shown(NamedTuple):
    """A shared field, or one seat's part of a per-seat field, as a viewer is shown it."""

    name: str
    field: StateField
    seat: int | None
    value: Any
    is_seen: bool

    def owner_and_name(self) -> str:
        name = self.field.about.lower().removeprefix("the ") or plain(self.name)
        return name if self.seat is None else f"seat {self.seat + 1}'s {name}"

    def text(self) -> str:
        to_text = self.field.text if self.is_seen else self.field.hidden_text
        return " | ".join(map(to_text, self.value)) if self.field.length else to_text(self.value)

    def change_from(self, old: Any) -> str:
        if (self.is_seen or isinstance(self.field, Deck)) and not self.field.length:
            return self.field.change_text(old, self.value)
        return self.text()

    def is_empty(self) -> bool:
        if isinstance(self.field, Deck):
            return not (any(self.value) if self.field.length else self.value)
        if self.is_seen:
            return bool(np.all(np.asarray(self.value) == self.field.empty))
        return not (self.field.holds_cards and self.field.counts(self.value).any())


def _capitalized(words: str) -> str:
    return words[:1].upper() + words[1:]


@dataclass(frozen=True)
class _StateText:
    game: Game
    fields: StateFields
    rules: Any
    players: int
    viewer: int | None

    def _shown(self, state: Record) -> Iterator[_Shown]:
        viewers = range(self.players) if self.viewer is None else [self.viewer]
        for name, field in self.fields.items():
            if field.is_bookkeeping:
                continue
            for seat in range(self.players) if field.is_per_seat else [None]:
                value = state[name] if seat is None else state[name][seat]
                is_seen = field.is_seen(is_own=self.viewer in (None, seat))
                yield _Shown(name, field, seat, field.as_known(value, viewers), is_seen)

    def _dealt(self, state: Record, seat: int) -> str:
        entries = getattr(self.rules, plural(self.game.dealt))
        name = list(entries)[state["dealt"][seat]]
        values = entries[name].model_dump(exclude={COPIES})
        values = {
            key: value for key, value in values.items() if normalized(str(value)) not in ("", name)
        }
        about = ", ".join(f"{plain(key)} {str(value).lower()}" for key, value in values.items())
        return f"{label(name)} ({about})" if about else label(name)

    def _given(self, state: Record, seat: int) -> Iterator[tuple[str, str]]:
        """The name and text of what the engine gives a seat: its dealt item and starting VP."""
        if self.game.dealt:
            yield f"dealt {plain(self.game.dealt)}", self._dealt(state, seat)
        if head_start := state["_head_start"][seat]:
            yield "starting VP", str(head_start)

    def changes(self, before: Record, after: Record) -> list[str]:
        return [
            f"{new.owner_and_name()}: {new.change_from(old.value)}"
            for old, new in zip(self._shown(before), self._shown(after), strict=True)
            if old.value != new.value and old.text() != new.text()
        ]

    def setup(self, state: Record) -> list[str]:
        """Lines that describe everything that does not start empty."""
        lines = [
            f"  Seat {seat + 1}'s {name}: {text}."
            for seat in range(self.players)
            for name, text in self._given(state, seat)
        ]
        for shown in self._shown(state):
            if not shown.is_empty():
                lines.append(f"  {_capitalized(shown.owner_and_name())}: {shown.text()}.")
        return ["Setup", *lines] if lines else []

    def _rows(self, state: Record, seat: int | None) -> Iterator[Row]:
        if seat is not None:
            for name, text in self._given(state, seat):
                yield row(_capitalized(name), words=text)
        for shown in self._shown(state):
            if shown.seat == seat:
                yield row(shown.field.about or label(shown.name), words=shown.text())

    def panels(self, state: Record) -> list[Panel]:
        seats = [panel(f"Seat {n + 1}", self._rows(state, n), n) for n in range(self.players)]
        return [panel("The table", self._rows(state, None)), *seats]


def views(
    game: AuthoredGame, rules: Any, players: int
) -> Callable[[Record, int | None], list[Panel]]:
    text = partial(_StateText, game.declared, game.fields(rules), rules, players)
    return lambda state, viewer: text(viewer).panels(state)


def narrate(
    authored: AuthoredGame,
    hidden: HiddenInformation,
    rules: Any,
    players: int,
    steps: Iterable[Step],
    viewer: int | None,
) -> Iterator[tuple[int, str]]:
    game, onlooker = authored.declared, hidden.onlooker(rules, players)
    text = _StateText(game, authored.fields(rules), rules, players, viewer)

    def told(step: Step) -> str:
        changes = text.changes(step.before, step.after)
        rest = f" ({'; '.join(changes)})." if changes else "."
        step = hidden.for_author(onlooker, step)
        if viewer not in (None, step.before.seat) and game.is_secret(rules, step):
            return f"Moves in secret{rest}"
        return game.tell(rules, step) or _capitalized(game.move_name(rules, step.move)) + rest

    def told_at_once(step: Step) -> Iterator[str]:
        """Nothing changes until the last seat has chosen, and only the changes show what it was."""
        if viewer in (None, int(step.before["seat"])):
            yield f"Chooses: {game.move_name(rules, step.move)}."
        else:
            yield "Chooses in secret."
        if int(step.before["_waiting"]).bit_count() == 1:
            yield "All have chosen."
            yield from (
                f"  {_capitalized(each)}." for each in text.changes(step.before, step.after)
            )

    heading = None
    for step in steps:
        if heading is None:
            yield from ((0, line) for line in text.setup(step.before))
        turn, seat = int(step.before["turn"]), int(step.before["seat"])
        if heading != (turn, seat):
            heading = turn, seat
            yield turn, f"Turn {turn}: seat {seat + 1}"
        for line in told_at_once(step) if step.before["_waiting"] else [told(step)]:
            yield turn, f"  {line}"
