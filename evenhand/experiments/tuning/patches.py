"""The patches that some knobs can make: their rules, and which of them to probe."""

import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from evenhand.analysis.stats.sums import Numbers
from evenhand.analysis.tuning.objective import Patch, turned
from evenhand.sim.base.errors import InputError
from evenhand.sim.rules.knobs import Knob, knob_settings, picks_of, sizes_moved
from evenhand.sim.rules.ruleset import Rules, change_rules
from evenhand.sim.scenarios.bots import Bot
from evenhand.sim.scenarios.scenario import Scenario


def under(base: Scenario, rules: Rules) -> Scenario:
    return replace(base, rules=rules, baseline=base.rules)


def played_by(bots: Sequence[Bot], tables: Sequence[Scenario]) -> list[Scenario]:
    return [replace(table, bots=list(bots)) for table in tables]


@dataclass
class Patches:
    # The baseline at each table size.
    scenarios: Sequence[Scenario]
    knobs: Sequence[Knob]

    def __post_init__(self) -> None:
        self.nothing: Patch = (0,) * len(self.knobs)
        self.places = range(len(self.knobs))
        self._baseline = self.scenarios[0].rules
        # A key at all sizes and the same key at one size are two knobs, with one effect.
        self._keys = [(knob.inner, knob.other) for knob in self.knobs]
        self._rules: dict[Patch, Rules] = {}

    def edits(self, patch: Patch) -> dict[str, object]:
        return knob_settings(self._baseline, self.knobs, patch)

    def rules(self, patch: Patch) -> Rules:
        if patch not in self._rules:
            self._rules[patch] = change_rules(self._baseline, set=self.edits(patch))
        return self._rules[patch]

    @cached_property
    def one_for_each_key(self) -> list[Knob]:
        return list(dict(zip(self._keys, self.knobs, strict=True)).values())

    @cached_property
    def moves(self) -> dict[int, Numbers]:
        """By table size: whether each knob moves the key of each of `one_for_each_key`."""
        keys = list(dict.fromkeys(self._keys))
        moves = {each.players: np.zeros((len(self.knobs), len(keys))) for each in self.scenarios}
        for place, knob in enumerate(self.knobs):
            for players in sizes_moved(self._baseline, knob.key, moves):
                moves[players][place, keys.index(self._keys[place])] = 1
        return moves

    def _overrides_itself(self, patch: Patch) -> bool:
        """Whether one edit hides another. Only a number at all sizes adds to one at some."""
        for moves in self.moves.values():
            edited = [
                (key, knob.other is None and knob.key == key)
                for (key, _), knob, by, moved in zip(
                    self._keys, self.knobs, patch, moves, strict=True
                )
                if by and moved.any()
            ]
            if len(set(edited)) < len(edited):
                return True
        return False

    def is_valid(self, patch: Patch) -> bool:
        """Edits that are each allowed can still clash, as by overfilling a deck."""
        try:
            for base in self.scenarios:
                under(base, self.rules(patch))
        except InputError:
            return False
        return not self._overrides_itself(patch)

    def _at(self, players: int, places: Collection[int]) -> list[int]:
        """Of the knobs in these places, one for each key that can move at this table size."""
        moving = (at for at in sorted(places, reverse=True) if self.moves[players][at].any())
        return sorted({self._keys[at]: at for at in moving}.values())

    @cached_property
    def _edits_a_pick(self) -> list[bool]:
        return [bool(picks_of(self._baseline, [knob.key])) for knob in self.knobs]

    def to_picks(self, patch: Patch) -> Patch:
        """The part of the patch that edits picks."""
        return tuple(by * is_kept for by, is_kept in zip(patch, self._edits_a_pick, strict=True))

    def _is_plain_vp(self, place: int) -> bool:
        """Whether it is VP that are not a pick's. Each edit to a pick needs pricing games."""
        return self.knobs[place].is_vp and not self._edits_a_pick[place]

    def single_probes(self, players: int, places: Collection[int]) -> list[Patch]:
        """Patches that each turn one of the knobs that `joint_probes` leaves alone."""
        probes = [
            turned(self.nothing, {place: by})
            for place in self._at(players, places)
            if not self._is_plain_vp(place)
            for by in self.knobs[place].probes[-1 if self.knobs[place].is_vp else 0 :]
        ]
        return list(filter(self.is_valid, probes))

    def _probe_levels(self, place: int, centre: Patch) -> list[int]:
        """A knob's lower and higher change. Around a patch, they are only a step from its own."""
        knob = self.knobs[place]
        if not any(centre):
            return [min(0, *knob.probes), max(0, *knob.probes)]
        near = [centre[place] - 1, centre[place] + 1]
        return [
            by
            if by in knob.changes and self.is_valid(turned(centre, {place: by}))
            else centre[place]
            for by in near
        ]

    def joint_probes(self, players: int, places: Collection[int], centre: Patch) -> list[Patch]:
        """Copies of `centre` with every VP knob turned up or down, by a Hadamard matrix's rows.

        In such a two-level fractional factorial design, every game measures every knob.
        """
        levels = {
            place: self._probe_levels(place, centre)
            for place in filter(self._is_plain_vp, self._at(players, places))
        }
        for place, own in levels.items():
            random.Random(place).shuffle(own)  # or the first row would turn them all down
        probes = []
        for row in range(1 << len(levels).bit_length()) if levels else ():
            columns = enumerate(levels.items(), 1)
            changes = {at: own[(row & column).bit_count() % 2] for column, (at, own) in columns}
            probes.append(turned(centre, changes))
        return list(filter(self.is_valid, probes))

    def has_switch(self, patch: Patch) -> bool:
        return any(
            by and knob.other is not None for knob, by in zip(self.knobs, patch, strict=True)
        )
