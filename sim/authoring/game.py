"""The class that an author's game derives from: how it is verified, checked and told."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import groupby
from typing import Any

from more_itertools import spy

from evenhand.sim import game as base
from evenhand.sim.authoring import hooks as own
from evenhand.sim.authoring import outside_luck
from evenhand.sim.authoring import validation as slips
from evenhand.sim.authoring.components import COPIES, is_entries
from evenhand.sim.authoring.knowing import Onlooker
from evenhand.sim.authoring.secrecy import Secrecy
from evenhand.sim.authoring.words import Teller
from evenhand.sim.base.errors import InputError
from evenhand.sim.base.names import plural
from evenhand.sim.base.views import Panel
from evenhand.sim.jit import Record
from evenhand.sim.schema.keys import leaves

MAX_LONGEST_GAME = 1_000_000


class Game(Secrecy):
    """Derive one class from this, in game.py. docs/reference/authoring.md has each attribute."""

    def move_name(self, rules: Any, move: int) -> str:
        """A move in words. By default its name in `moves`."""
        name = self._move_names[move]
        return f"move {name}" if isinstance(self.moves, int) else name

    def tell(self, rules: Any, step: base.Step) -> str:
        """A move that was made, in words. By default its name, and what changed."""
        return ""

    def verify(self) -> None:
        slips.check_attributes(type(self), Game)
        tree, functions = self._tree, self.functions
        with self._declaring("longest_game") as moves:
            if type(moves) is not int or not 0 < moves <= MAX_LONGEST_GAME:
                raise InputError(f"this is a number of moves, up to {MAX_LONGEST_GAME:,}")
        with self._declaring("weights") as weights:
            if not all(isinstance(each, base.Weight) for each in dict(weights).values()):
                raise InputError('each weight is a Weight(default, step, "what it means")')
        for name in ("dealt", "picked"):
            with self._declaring(name) as noun:
                if noun and not is_entries(tree.get(plural(noun))):
                    raise InputError(f"{base.COMPONENTS} needs a table [{plural(noun)}] of entries")
        with self._declaring("picked") as noun:
            if bool(noun) != (own.on_offer in functions):
                raise InputError("a game with picks needs `picked`, on_offer, withdraw and grant")
        with self._declaring("usual_players") as usual:
            if usual not in self.player_counts:
                raise InputError("usual_players must be among `players`")
        packed = self.pack_rules(self._published, self.usual_players, None)
        fields = {"state": self.state_layout, "rules": packed.dtype}
        names = {key: [n for n in each.names or () if n[0] != "_"] for key, each in fields.items()}
        weights = [name for own in self.scripts.values() for name in own]
        outside_luck.refuse(self.source.modules, self._reached)
        for function in self._reached:
            self.source.check(function, names | {"bot": weights})

    # For `check`.

    def extremes(self, tree: Mapping[str, Any]) -> list[tuple[str, int]]:
        spans = {typed: span for typed, span in self.limits.items() if isinstance(span, range)}
        numbers = (key for key, value in leaves(tree) if type(value) is int)
        found = (
            (key, spans[typed]) for key in numbers for typed in spans if fnmatchcase(key, typed)
        )
        return [(key, end) for key, span in found for end in (span[0], span[-1])]

    def blame(
        self, function: str, cause: str, field: str = "", is_stored: bool = False
    ) -> InputError:
        if (written := self.functions.get(getattr(own, function))) is None:
            return super().blame(function, cause)
        found, node = self.source.mentions(written, field, is_stored)
        return self.source.error(found, cause, node)

    def blame_for_leak(self, function: str, field: str) -> InputError:
        is_open = field not in self.state or self.state[field].is_seen()
        if field != "_luck" and (is_open or getattr(own, function) not in self.functions):
            return self.blame(
                "redraw", f"redraw changed what the seat sees of state.{field}", field
            )
        return super().blame_for_leak(function, field)

    # Words.

    @cached_property
    def _move_names(self) -> list[str]:
        return self._shape.moves.all()

    def _teller(self, rules: Any, players: int, viewer: int | None) -> Teller:
        entries = getattr(rules, plural(self.dealt)) if self.dealt else {}
        dealt = [(name, entry.model_dump(exclude={COPIES})) for name, entry in entries.items()]
        return Teller(self.state, players, viewer, self.dealt, dealt)

    def _told(self, rules: Any, step: base.Step, teller: Teller, onlooker: Onlooker) -> str:
        changes = teller.changes(step.before, step.after)
        rest = f" ({'; '.join(changes)})." if changes else "."
        step = self._for_author(onlooker, step)
        if teller.viewer not in (None, step.before.seat) and self.is_secret(rules, step):
            return f"Moves in secret{rest}"
        name = self.move_name(rules, step.move)
        return self.tell(rules, step) or name[:1].upper() + name[1:] + rest

    def narrate(
        self, rules: Any, players: int, steps: Iterable[base.Step], viewer: int | None = None
    ) -> Iterator[tuple[int, str]]:
        teller, onlooker = self._teller(rules, players, viewer), self._onlooker(rules, players)
        first, steps = spy(steps)
        for step in first:
            yield from ((0, line) for line in teller.setup(step.before))
        for (turn, seat), each in groupby(steps, lambda s: (s.before["turn"], s.before["seat"])):
            yield int(turn), f"Turn {turn}: seat {seat + 1}"
            for step in each:
                yield int(turn), f"  {self._told(rules, step, teller, onlooker)}"

    def choices(self, rules: Any, players: int) -> Callable[[Record, int], str]:
        return lambda _state, move: self.move_name(rules, move)

    def views(self, rules: Any, players: int) -> Callable[[Record, int | None], list[Panel]]:
        return lambda state, viewer: self._teller(rules, players, viewer).panels(state)
