"""Find the patches that a response surface likes best, by simulated annealing.

Each step ruins and recreates a patch: it drops a few edits, and adds the best ones back.
"""

import math
import random
from collections.abc import Sequence

import numpy as np

from evenhand.analysis.stats.sums import Numbers
from evenhand.analysis.tuning.objective import Objective, Patch, edits_in, step_costs, turned
from evenhand.analysis.tuning.surface import Slopes

# The steps for each knob and edit, within these limits.
_STEPS, _FEWEST_STEPS, _MOST_STEPS = 1.5, 60, 3000
# The most edits that a step drops, and how often it first forces a random one in.
_MOST_DROPPED, _FORCED = 4, 0.3
# The temperature at the start, as a part of the best cost so far.
_HEAT = 0.03
# So many edits are costed exactly, after a quick least-squares guess at them all.
_SHORTLIST = 40
_KEPT = 30


class Optimiser:
    """`ranges` has the changes that each knob may make."""

    def __init__(
        self, objective: Objective, slopes: Slopes, ranges: Sequence[range], most_edits: int
    ) -> None:
        self._objective, self._slopes, self._ranges = objective, slopes, ranges
        edits = [(knob, by) for knob, span in enumerate(ranges) for by in span if by]
        self._knobs, self._changes = np.array(edits).T
        self._effects = (
            self._changes[:, None] * slopes.linear[self._knobs]
            + np.abs(self._changes)[:, None] * slopes.bend[self._knobs]
        )
        self._fair = objective.levels(objective.fair)
        self._band = objective.levels(objective.fair + objective.band) - self._fair
        self._moves = self._effects / self._band
        self._squares, self._step_costs = self._moves**2, step_costs(self._changes)
        self._free = sorted(set(self._knobs.tolist()))
        self._most_edits = min(most_edits, len(self._free))
        self._costs: dict[Patch, float] = {}
        self._chance = random.Random(0)

    def _levels(self, patch: Patch) -> Numbers:
        return np.asarray(self._slopes.base + self._slopes.effects(np.array(patch)))

    def _cost(self, patch: Patch) -> float:
        if patch not in self._costs:
            cells = self._objective.cells(self._levels(patch))
            self._costs |= self._objective.ranked({patch: cells})
        return self._costs[patch]

    def _shortlist(self, levels: Numbers, patch: Patch) -> Numbers:
        """The edits that look best. The weights make least squares act like the true cost."""
        gaps = (levels - self._fair) / self._band
        weights = np.clip(np.abs(gaps), 0.3, 1) / np.maximum(np.abs(gaps), 1)
        guess = 2 * self._moves @ (weights * gaps) + self._squares @ weights + self._step_costs
        (unused,) = np.nonzero(np.array(patch)[self._knobs] == 0)
        return np.asarray(unused[np.argsort(guess[unused].round(9), kind="stable")[:_SHORTLIST]])

    def _with_best_edit(self, patch: Patch) -> Patch:
        levels = self._levels(patch)
        edits = self._shortlist(levels, patch)
        cells = self._objective.cells(levels + self._effects[edits])
        best = edits[self._objective.costs(cells, 1, self._step_costs[edits]).argmin()]
        return turned(patch, {int(self._knobs[best]): int(self._changes[best])})

    def _recreated(self, patch: Patch) -> Patch:
        while edits_in(patch) < self._most_edits:
            longer = self._with_best_edit(patch)
            if self._cost(longer) >= self._cost(patch):
                break
            patch = longer
        return patch

    def _ruined(self, patch: Patch) -> Patch:
        chance, edited = self._chance, [knob for knob, by in enumerate(patch) if by]
        dropped = chance.sample(edited, min(len(edited), chance.randint(1, _MOST_DROPPED)))
        patch = turned(patch, dict.fromkeys(dropped, 0))
        if chance.random() < _FORCED:
            knob = chance.choice(self._free)
            ways = [by for by in (-1, 1) if by in self._ranges[knob]]
            patch = turned(patch, {knob: chance.choice(ways)})
        return patch

    def _anneal(self, patch: Patch, steps: int) -> None:
        patch = self._recreated(patch)
        best = self._cost(patch)
        for step in range(steps):
            other, heat = self._recreated(self._ruined(patch)), _HEAT * best * (1 - step / steps)
            if self._cost(other) <= self._cost(patch) - heat * math.log(1 - self._chance.random()):
                patch, best = other, min(best, self._cost(other))

    def _best(self, count: int) -> list[Patch]:
        return sorted(self._costs, key=self._costs.__getitem__)[:count]

    def best_first(self, starts: Sequence[Patch]) -> list[Patch]:
        """Good patches, the best first. Half the steps are shared among `starts`."""
        steps = int(
            np.clip(_STEPS * len(self._free) * self._most_edits, _FEWEST_STEPS, _MOST_STEPS)
        )
        for start in starts:
            self._anneal(start, steps // (2 * len(starts)))
        self._anneal(self._best(1)[0], steps // 2)
        return self._best(_KEPT)
