"""Infer, from games of random moves, what a seat can work out about the values it cannot see.

Shuffling the unseen cards is honest only if a seat knows which cards those are, as when all come
from one deck. To find that out, each step is paired with a copy that has another move, other luck
or other hidden values. If the two leave different cards in some fields, and an onlooker cannot tell
which of them happened, then nobody knows what those fields hold.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, combinations, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.authoring.dry_run import RandomStep, random_games
from evenhand.sim.authoring.fields import NONE, StateFields
from evenhand.sim.authoring.onlooker import Onlooker
from evenhand.sim.authoring.redraw_plan import Knowledge, Pool, hidden_card_fields
from evenhand.sim.jit import Record

_GAMES, _MOVES, _STARTS = 200, 600, 80
# How many steps `add_redrawn_pairs` samples for each set of card fields that steps change.
_REDRAWN_PAIRS = 10
# With this many pairs of starts that look alike, the pairs that look different are not needed.
_ENOUGH_ALIKE = 30
# With more card fields than this, subsets of them are not tried.
_MOST_FIELDS_APART = 8

Counts = NDArray[np.int64]


class Pair(NamedTuple):
    """Two ways that one step could go, or two starts of a game."""

    befores: tuple[Record, Record]
    afters: tuple[Record, Record]
    # Whether an onlooker sees the same after both.
    look_alike: bool
    is_start: bool = False


@dataclass
class Inference:
    fields: StateFields
    onlooker: Onlooker
    # (state before, move, state after) -> whether the move is secret.
    is_secret: Callable[[Record, int, Record], bool]

    def __post_init__(self) -> None:
        self.game = self.onlooker.game
        self._steps = [step for steps in random_games(self.game, _GAMES, _MOVES) for step in steps]
        self._starts = [
            self.game.start(self.game.deal(key // 2), _GAMES + key) for key in range(_STARTS)
        ]
        self._states = [*self._starts, *(step.before for step in self._steps)]
        self._pairs = [*self._start_pairs(), *self._move_pairs(), *self._luck_pairs()]

    # Making the pairs.

    def _paired(self, step: RandomStep, before: Record, after: Record) -> Pair:
        look_alike = self.onlooker.view(after) == self.onlooker.view(step.after)
        return Pair((step.before, before), (step.after, after), look_alike)

    def _start_pairs(self) -> list[Pair]:
        by_view = defaultdict(list)
        for state in self._starts:
            by_view[self.onlooker.view(state)].append(state)
        alike = [two for states in by_view.values() for two in pairwise(states)]
        pairs = [Pair(two, two, True, is_start=True) for two in alike]
        if len(alike) < _ENOUGH_ALIKE:
            same_deal = zip(self._starts[::2], self._starts[1::2], strict=True)
            pairs += [Pair(two, two, False, is_start=True) for two in same_deal]
        return pairs

    def _move_pairs(self) -> Iterator[Pair]:
        """Pairs of moves from one state that an onlooker cannot tell apart."""
        for step in self._steps:
            after = self.game.after(step.before, step.other)
            pair = self._paired(step, step.before, after)
            is_hidden = pair.look_alike and after != step.after
            if is_hidden and self.is_secret(step.before, step.move, step.after):
                yield pair

    def _luck_pairs(self) -> Iterator[Pair]:
        for number, step in enumerate(self._steps):
            if np.any(step.before["_luck"] != step.after["_luck"]):
                before = step.before.copy()
                before["_luck"] = self._starts[number % _STARTS]["_luck"]
                yield self._paired(step, before, self.game.after(before, step.move))

    def add_redrawn_pairs(self) -> None:
        """Pair steps with copies whose hidden values were redrawn, since those values can decide
        which cards arrive. The rules record must hold a redraw plan, made from `knowledge`.
        """
        unseen = [name for fields in hidden_card_fields(self.fields) for name in fields]
        by_change, sampler = defaultdict(list), random.Random(0)
        for step in self._steps:
            if changed := tuple(n for n in unseen if np.any(step.before[n] != step.after[n])):
                by_change[changed].append(step)
        samples = (sampler.sample(own, min(len(own), _REDRAWN_PAIRS)) for own in by_change.values())
        for key, step in enumerate(chain.from_iterable(samples)):
            rival = (int(step.before["seat"]) + 1) % self.game.players
            with suppress(Exception):  # an impossible world shows nothing
                world = self.game.redrawn(step.before, rival, key)
                if step.move in self.game.moves(world):
                    after = self.game.after(world, step.move)
                    self._pairs.append(self._paired(step, world, after))

    # Cards.

    def _held(self, states: Sequence[Record], fields: Sequence[str], kinds: int) -> Counts:
        """Card counts by state, field, seat and kind. A shared field counts as seat 0's."""
        players = self.game.players
        held = np.zeros((len(states), len(fields), players, kinds), int)
        for number, name in enumerate(fields if states else ()):
            field = self.fields[name]
            seats = players if field.is_per_seat else 1
            values = np.array([state[name] for state in states])
            copies = field.counts(values[:, :players] if field.is_per_seat else values)
            held[:, number, :seats] = copies.reshape(len(states), seats, -1, kinds).sum(axis=2)
        return held

    def _open_fields(self, kinds: int) -> list[str]:
        seen = {name: field for name, field in self.fields.items() if field.is_seen()}
        return [name for name, each in seen.items() if each.names.axes and len(each.names) == kinds]

    def _unseen_differences(self, fields: list[str], kinds: int) -> tuple[Counts, Counts]:
        """How the sides of each pair differ in the cards that these fields hold, and in those that
        they gained, leaving out the kinds of card of which an onlooker gets any sign.
        """
        pairs = self._pairs

        def held_in(states: list[tuple[Record, Record]], names: list[str]) -> Counts:
            """As `_held`, with a first axis for the two sides of a pair."""
            return np.array(
                [self._held([two[side] for two in states], names, kinds) for side in (0, 1)]
            )

        before = held_in([pair.befores for pair in pairs], fields)
        after = held_in([pair.afters for pair in pairs], fields)
        seen = held_in([pair.afters for pair in pairs], self._open_fields(kinds))
        is_start = np.array([each.is_start for each in pairs], bool)
        before[:, is_start] = 0
        gained = after - before
        # A card that leaves these fields is taken as shown, if the table sees any difference.
        net = gained.sum(axis=(2, 3))
        is_spent = (net <= 0).all(axis=(0, 2)) & [not each.look_alike for each in pairs]
        is_told = (seen[0] != seen[1]).any(axis=(1, 2)) | (is_spent[:, None] & (net[0] != net[1]))
        held, gains = (np.where(is_told[:, None, None], 0, a - b) for a, b in (after, gained))
        matter = held.any(axis=(1, 2, 3)) & gains.any(axis=(1, 2, 3))
        return held[matter], gains[matter]

    def _known_pools(self, fields: list[str], kinds: int) -> Iterator[Pool]:
        """The smallest sets of fields whose cards are known, taken together."""
        differences = self._unseen_differences(fields, kinds)

        def is_known(places: list[int], axes: tuple[int, ...]) -> bool:
            held, gains = (each[:, places].sum(axes, keepdims=True) for each in differences)
            return not np.any(held.any(axis=(1, 2, 3)) & gains.any(axis=(1, 2, 3)))

        sizes = range(1, len(fields) + 1) if len(fields) <= _MOST_FIELDS_APART else [len(fields)]
        left = set(fields)
        for names in (names for size in sizes for names in combinations(fields, size)):
            places = list(map(fields.index, names))
            if left.issuperset(names) and is_known(places, (1, 2)):
                left.difference_update(names)
                is_own = all(self.fields[name].is_per_seat for name in names)
                yield Pool(names, is_own and is_known(places, (1,)))

    def _arrivals(self, held: Counts) -> Counts:
        """How often each kind is held, ignoring places that are alike in all games at a move."""
        made, counts = np.array([state["_moves"] for state in self._states]), []
        for same_moment in (held[made == moves] for moves in np.unique(made)):
            varies = np.ptp(same_moment, axis=0).any(axis=-1)
            counts.append(same_moment[:, varies].sum(axis=(0, 1)))
        return np.asarray(np.sum(counts, axis=0))

    def _fresh_pool(self, fields: list[str], kinds: int) -> Pool:
        """The pool for cards that no seat can work out, which are drawn from a stock. A visible
        field shares that stock if counting it never raises the most copies of a kind.
        """
        each = self._held(self._states, fields, kinds)
        held = each.sum(axis=(1, 2))
        most, shown = held.max(axis=0), []
        for name in self._open_fields(kinds):
            both = held + self._held(self._states, [name], kinds).sum(axis=(1, 2))
            if self.fields[name].holds_cards and np.all(both <= most):
                held = both
                shown.append(name)
        weights = np.maximum(self._arrivals(each), most > 0)
        return Pool((*fields, *shown), weights=tuple(weights.tolist()), most=tuple(most.tolist()))

    def _pools(self, fields: list[str]) -> list[Pool]:
        """Split fields into pools. A field never seen to hold a card joins the last pool."""
        kinds = len(self.fields[fields[0]].names)
        used = [name for name in fields if self._held(self._states, [name], kinds).any()]
        pools = list(self._known_pools(used, kinds)) if used else []
        left = [name for name in fields if not any(name in pool.fields for pool in pools)]
        if pools and left and set(left).isdisjoint(used):
            joined = (*pools[-1].fields, *left)
            is_own = pools[-1].is_by_seat and all(self.fields[name].is_per_seat for name in left)
            return [*pools[:-1], Pool(joined, is_own)]
        return [*pools, self._fresh_pool(left, kinds)] if left else pools

    # Other values.

    def _may_hide_none(self, name: str) -> bool:
        return any(
            np.any((each.afters[0][name] == NONE) != (each.afters[1][name] == NONE))
            for each in self._pairs
            if each.look_alike or each.is_start
        )

    def _least(self, name: str) -> int:
        values = np.array([state[name] for state in self._states])
        return int(
            np.min(values[:, : self.game.players] if self.fields[name].is_per_seat else values)
        )

    def knowledge(self) -> Knowledge:
        least = {}
        for name, field in self.fields.items():
            if field.is_seen() or field.holds_cards:
                continue
            if field.empty != NONE:
                least[name] = self._least(name)
            elif self._may_hide_none(name):
                least[name] = NONE
        pools = [pool for fields in hidden_card_fields(self.fields) for pool in self._pools(fields)]
        return Knowledge(pools, least)
