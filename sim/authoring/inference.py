"""Find out, from games of random moves, what a seat can work out about the values it cannot see.

Shuffling unseen cards is honest only if a seat knows which cards those are, as when all come from
one deck. So each step is set beside a twin that has another move, other luck or other secrets. If
some fields then hold other cards, and the table has no way to tell, nobody knows what they hold.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from itertools import chain, combinations, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.authoring.dry_run import Played, random_games
from evenhand.sim.authoring.fields import NONE, Holds, Marks
from evenhand.sim.authoring.observation_plan import Inferences, Pool, card_fields
from evenhand.sim.authoring.onlooker import Onlooker, copies_in
from evenhand.sim.jit import Record

_GAMES, _MOVES, _STARTS = 200, 600, 80
# For each set of card fields that a step can change.
_REDRAWN_TWINS = 10
# With so many pairs of starts that look alike, those that do not are needless.
_ENOUGH_ALIKE = 30
# Of more fields than this, no part is tried by itself.
_MOST_FIELDS_APART = 8

Counts = NDArray[np.int64]


class Differs(Enum):
    START = auto()
    MOVE = auto()
    LUCK = auto()
    SECRETS = auto()


class Twins(NamedTuple):
    differ_in: Differs
    befores: tuple[Record, Record]
    afters: tuple[Record, Record]
    look_alike: bool


@dataclass
class Survey:
    marks: Marks
    onlooker: Onlooker
    # From the state before, the move and the state after.
    is_secret: Callable[[Record, int, Record], bool]

    def __post_init__(self) -> None:
        self.trials = self.onlooker.trials
        self._steps = [step for game in random_games(self.trials, _GAMES, _MOVES) for step in game]
        self._starts = [self.trials.start(key // 2, _GAMES + key) for key in range(_STARTS)]
        self._states = [*self._starts, *(step.before for step in self._steps)]
        self._twins = [*self._start_twins(), *self._move_twins(), *self._luck_twins()]

    # Twins.

    def _paired(self, differ_in: Differs, step: Played, before: Record, after: Record) -> Twins:
        look_alike = self.onlooker.view(after) == self.onlooker.view(step.after)
        return Twins(differ_in, (step.before, before), (step.after, after), look_alike)

    def _start_twins(self) -> list[Twins]:
        by_view = defaultdict(list)
        for state in self._starts:
            by_view[self.onlooker.view(state)].append(state)
        alike = [pair for states in by_view.values() for pair in pairwise(states)]
        twins = [Twins(Differs.START, pair, pair, True) for pair in alike]
        if len(alike) < _ENOUGH_ALIKE:
            same_deal = zip(self._starts[::2], self._starts[1::2], strict=True)
            twins += [Twins(Differs.START, pair, pair, False) for pair in same_deal]
        return twins

    def _move_twins(self) -> Iterator[Twins]:
        """Only of moves that the table cannot tell apart."""
        for step in self._steps:
            after = self.trials.after(step.before, step.other)
            twins = self._paired(Differs.MOVE, step, step.before, after)
            is_hidden = twins.look_alike and after != step.after
            if is_hidden and self.is_secret(step.before, step.move, step.after):
                yield twins

    def _luck_twins(self) -> Iterator[Twins]:
        for number, step in enumerate(self._steps):
            if np.any(step.before["_luck"] != step.after["_luck"]):
                before = step.before.copy()
                before["_luck"] = self._starts[number % _STARTS]["_luck"]
                yield self._paired(Differs.LUCK, step, before, self.trials.after(before, step.move))

    def add_redrawn_twins(self) -> None:
        """Cards can also come from another secret. The rules must be planned by what is known."""
        covered = [name for fields in card_fields(self.marks) for name in fields]
        by_change, luck = defaultdict(list), random.Random(0)
        for step in self._steps:
            if changed := tuple(n for n in covered if np.any(step.before[n] != step.after[n])):
                by_change[changed].append(step)
        samples = (luck.sample(own, min(len(own), _REDRAWN_TWINS)) for own in by_change.values())
        for key, step in enumerate(chain.from_iterable(samples)):
            rival = (int(step.before["seat"]) + 1) % self.trials.players
            with suppress(Exception):  # an impossible world shows nothing
                world = self.trials.redrawn(step.before, rival, key)
                if step.move in self.trials.moves(world):
                    after = self.trials.after(world, step.move)
                    self._twins.append(self._paired(Differs.SECRETS, step, world, after))

    # Cards.

    def _held(self, states: Sequence[Record], fields: Sequence[str], kinds: int) -> Counts:
        """By state, field, seat and kind. What is nobody's counts as the first seat's."""
        players = self.trials.players
        held = np.zeros((len(states), len(fields), players, kinds), int)
        for number, name in enumerate(fields if states else ()):
            mark = self.marks[name]
            seats = players if mark.is_per_seat else 1
            values = np.array([state[name] for state in states])
            copies = copies_in(mark, values[:, :players] if mark.is_per_seat else values)
            held[:, number, :seats] = copies.reshape(len(states), seats, -1, kinds).sum(axis=2)
        return held

    def _open_fields(self, kinds: int) -> list[str]:
        return [
            n
            for n, m in self.marks.items()
            if m.is_seen() and m.names.axes and len(m.names) == kinds
        ]

    def _untold(self, fields: list[str], kinds: int) -> tuple[Counts, Counts]:
        """How twins differ in kinds of which the table has no sign: in what is held, and gained."""
        twins, shown = self._twins, self._open_fields(kinds)
        before, after, seen = (
            np.array([self._held([pair[side] for pair in pairs], names, kinds) for side in (0, 1)])
            for pairs, names in (
                ([each.befores for each in twins], fields),
                ([each.afters for each in twins], fields),
                ([each.afters for each in twins], shown),
            )
        )
        is_start = np.array([each.differ_in is Differs.START for each in twins], bool)
        before[:, is_start] = 0
        gained = after - before
        # A card that leaves these fields is taken as shown, if the table sees any difference.
        net = gained.sum(axis=(2, 3))
        is_spent = (net <= 0).all(axis=(0, 2)) & [not each.look_alike for each in twins]
        is_told = (seen[0] != seen[1]).any(axis=(1, 2)) | (is_spent[:, None] & (net[0] != net[1]))
        held, gains = (np.where(is_told[:, None, None], 0, a - b) for a, b in (after, gained))
        matter = held.any(axis=(1, 2, 3)) & gains.any(axis=(1, 2, 3))
        return held[matter], gains[matter]

    def _known_pools(self, fields: list[str], kinds: int) -> Iterator[Pool]:
        """The smallest sets of fields whose cards are known, taken together."""
        untold = self._untold(fields, kinds)

        def is_known(places: list[int], axes: tuple[int, ...]) -> bool:
            held, gains = (each[:, places].sum(axes, keepdims=True) for each in untold)
            return not np.any(held.any(axis=(1, 2, 3)) & gains.any(axis=(1, 2, 3)))

        sizes = range(1, len(fields) + 1) if len(fields) <= _MOST_FIELDS_APART else [len(fields)]
        left = set(fields)
        for names in (names for size in sizes for names in combinations(fields, size)):
            places = list(map(fields.index, names))
            if left.issuperset(names) and is_known(places, (1, 2)):
                left.difference_update(names)
                is_own = all(self.marks[name].is_per_seat for name in names)
                yield Pool(names, is_own and is_known(places, (1,)))

    def _arrivals(self, held: Counts) -> Counts:
        """How often each kind is held, but not where all games hold the same, as before a deal."""
        made, counts = np.array([state["_moves"] for state in self._states]), []
        for same_moment in (held[made == moves] for moves in np.unique(made)):
            varies = np.ptp(same_moment, axis=0).any(axis=-1)
            counts.append(same_moment[:, varies].sum(axis=(0, 1)))
        return np.sum(counts, axis=0)  # type: ignore[no-any-return]

    def _fresh_pool(self, fields: list[str], kinds: int) -> Pool:
        """With the open fields that share their stock: they never add to the most copies."""
        each = self._held(self._states, fields, kinds)
        held = each.sum(axis=(1, 2))
        most, shown = held.max(axis=0), []
        for name in self._open_fields(kinds):
            both = held + self._held(self._states, [name], kinds).sum(axis=(1, 2))
            if self.marks[name].holds_cards and np.all(both <= most):
                held = both
                shown.append(name)
        weights = np.maximum(self._arrivals(each), most > 0)
        return Pool((*fields, *shown), weights=tuple(weights.tolist()), most=tuple(most.tolist()))

    def _pools(self, fields: list[str]) -> list[Pool]:
        """A field that was never seen to hold a card may yet take one from any of the others."""
        kinds = len(self.marks[fields[0]].names)
        used = [name for name in fields if self._held(self._states, [name], kinds).any()]
        pools = list(self._known_pools(used, kinds)) if used else []
        left = [name for name in fields if not any(name in pool.fields for pool in pools)]
        if pools and left and set(left).isdisjoint(used):
            joined = (*pools[-1].fields, *left)
            is_own = pools[-1].is_by_seat and all(self.marks[name].is_per_seat for name in left)
            return [*pools[:-1], Pool(joined, is_own)]
        return [*pools, self._fresh_pool(left, kinds)] if left else pools

    # Other values.

    def _may_hide_none(self, name: str) -> bool:
        return any(
            np.any((each.afters[0][name] == NONE) != (each.afters[1][name] == NONE))
            for each in self._twins
            if each.look_alike or each.differ_in is Differs.START
        )

    def _least(self, name: str) -> int:
        values = np.array([state[name] for state in self._states])
        return int(
            np.min(values[:, : self.trials.players] if self.marks[name].is_per_seat else values)
        )

    def inferences(self) -> Inferences:
        covered = {name: mark.holds for name, mark in self.marks.items() if not mark.is_seen()}
        choices = [name for name, holds in covered.items() if holds in (Holds.CHOICE, Holds.SEAT)]
        numbers = [name for name, holds in covered.items() if holds in (Holds.NUMBER, Holds.POINTS)]
        least = {name: NONE for name in choices if self._may_hide_none(name)}
        least |= {name: self._least(name) for name in numbers}
        pools = [pool for fields in card_fields(self.marks) for pool in self._pools(fields)]
        return Inferences(pools, least)
