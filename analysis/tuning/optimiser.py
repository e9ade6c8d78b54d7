"""Find the patches that a response surface likes best: a beam search, and then exchanges."""

from collections.abc import Iterable, Sequence

import numpy as np

from evenhand.analysis.stats.sums import Numbers
from evenhand.analysis.tuning.objective import Objective, Patch, edits_in, step_costs
from evenhand.analysis.tuning.surface import Slopes

# The beam is as wide as this budget of cells per step allows, within the limits of _BEAMS.
_CELLS_A_STEP, _BEAMS = 4_000_000, (8, 200)
# The best so many patches of each length are kept, and the best so many of all are improved.
_KEPT, _IMPROVED = 8, 5


class Optimiser:
    """`ranges` has the changes that each knob may make."""

    def __init__(
        self, objective: Objective, slopes: Slopes, ranges: Sequence[range], most_edits: int
    ) -> None:
        self._objective, self._slopes = objective, slopes
        edits = [(knob, by) for knob, span in enumerate(ranges) for by in span if by]
        self._knobs, self._changes = np.array(edits).T
        # Each single edit as a patch, and what it does.
        self._edits = np.zeros((len(edits), len(ranges)), int)
        self._edits[np.arange(len(edits)), self._knobs] = self._changes
        self._effects = slopes.effects(self._edits)
        self._most_edits = min(most_edits, len(set(self._knobs)))

    def _levels(self, patch: Patch) -> Numbers:
        return np.asarray(self._slopes.base + self._slopes.effects(np.array(patch)))

    def _with_each_edit(self, patch: Patch) -> Numbers:
        return self._objective.cells(self._levels(patch) + self._effects)

    def _plus(self, patch: Patch, edit: int) -> Patch:
        return tuple((self._edits[edit] + patch).tolist())

    def _ranked(self, patches: Iterable[Patch]) -> list[Patch]:
        cells = {patch: self._objective.cells(self._levels(patch)) for patch in patches}
        return list(self._objective.ranked(cells))

    def _beam_search(self) -> list[Patch]:
        width = int(np.clip(_CELLS_A_STEP // self._effects.size, *_BEAMS))
        beam, found = [(0,) * self._edits.shape[1]], []
        for _ in range(self._most_edits):
            loss = np.array([self._objective.smooth_loss(self._with_each_edit(p)) for p in beam])
            loss += step_costs(np.array(beam)).sum(axis=1)[:, None] + step_costs(self._changes)
            loss[np.array(beam)[:, self._knobs] != 0] = np.inf
            best = np.argsort(loss.round(9), axis=None, kind="stable")[: width * self._most_edits]
            parents, added = np.unravel_index(best[np.isfinite(loss.ravel()[best])], loss.shape)
            longer = (self._plus(beam[p], edit) for p, edit in zip(parents, added, strict=True))
            beam = list(dict.fromkeys(longer))[:width]
            found += self._ranked(beam)[:_KEPT]
        return found

    def _with_best_edit(self, patch: Patch) -> Patch:
        if edits_in(patch) >= self._most_edits:
            return patch
        costs = self._objective.costs(self._with_each_edit(patch), 1, step_costs(self._changes))
        costs[np.array(patch)[self._knobs] != 0] = np.inf
        return self._plus(patch, int(costs.argmin()))

    def _improved(self, patch: Patch) -> list[Patch]:
        """Drop, add or exchange one edit while that helps. The last patch and its neighbours."""
        while True:
            shorter = [(*patch[:at], 0, *patch[at + 1 :]) for at, by in enumerate(patch) if by]
            near = self._ranked([patch, *shorter, *map(self._with_best_edit, [patch, *shorter])])
            if near[0] == patch:
                return near
            patch = near[0]

    def best_first(self, starts: Sequence[Patch] = ()) -> list[Patch]:
        """Good patches, the best first. `starts` are patches that were good before."""
        found = self._ranked(self._beam_search())
        improved = (
            near for patch in [*found[:_IMPROVED], *starts] for near in self._improved(patch)
        )
        return self._ranked([*found, *improved])
