"""A surrogate model of what edits do, and a beam search of its predictions for small patches.

A patch is a vector with one whole number for each knob. What it leads to is a vector of *cells*:
win shares, and picks' worth in VP. Worth, and the log-odds of winning, are taken to be linear in
the patch, which real games then correct: every patch that is played joins the fit.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from evenhand.analysis.stats.intervals import critical_z
from evenhand.analysis.stats.sums import Numbers

Patch = tuple[int, ...]

# The beam is as wide as this budget of cells per step allows, within the limits of _BEAMS.
_CELLS_A_STEP, _BEAMS = 10_000_000, (12, 300)
# Keeps the logit of a share of 0 or 1 finite.
_EDGE = 0.002
# Patches of several edits lie nearer the answer than single probes do, so they weigh more.
_PATCH_WEIGHT = 2.0
# In widths of the band. An edit must gain _EDIT_COST; the other two costs only break ties.
_EDIT_COST, _STEP_COST, _SPREAD_COST = 0.1, 0.002, 0.05


def edits_in(patch: Patch) -> int:
    return sum(change != 0 for change in patch)


def size_of(patch: Patch) -> tuple[int, int]:
    """A patch's number of edits, and the sum of their sizes."""
    return edits_in(patch), sum(map(abs, patch))


@dataclass(frozen=True)
class Objective:
    """For each cell that must come out fair: its fair value, and how far from it is allowed."""

    fair: Numbers
    allowed: Numbers
    is_share: Numbers
    # Each cell's standard error, in one game at its table.
    spread: Numbers

    def _gaps(self, cells: Numbers) -> Numbers:
        return np.asarray(np.abs(cells - self.fair) / self.allowed)

    def smooth_loss(self, cells: Numbers) -> Numbers:
        """A smooth guide for the search. It grows gently, so no hopeless cell drowns the rest."""
        beyond = np.maximum(self._gaps(cells) - 0.6, 0)
        return np.asarray((beyond * np.minimum(beyond, 1)).sum(axis=-1))

    def cost(self, patch: Patch, cells: Numbers, games: float) -> float:
        """A patch's cost: how far its cells lie outside what is allowed, plus a price per edit.

        Noise is not held against a cell, and an edit must gain more than noise could.
        """
        gaps, noise = self._gaps(cells), self.spread / self.allowed / games**0.5
        edits, steps = size_of(patch)
        each = max(_EDIT_COST, critical_z() * float(np.median(noise)))
        ties = _STEP_COST * steps + _SPREAD_COST * float(np.minimum(gaps, 1).mean())
        return float(np.maximum(gaps - 1 - noise, 0).sum()) + each * edits + ties

    def ranked(self, cells: Mapping[Patch, Numbers], games: float) -> dict[Patch, float]:
        """Each patch's `cost`, the best first. Equals keep their order."""
        costs = {patch: self.cost(patch, own, games) for patch, own in cells.items()}
        return dict(sorted(costs.items(), key=lambda each: each[1]))

    def levels(self, cells: Numbers) -> Numbers:
        """The cells on the scale where edits add up: a share's logit, and a worth unchanged."""
        shares = np.clip(cells, _EDGE, 1 - _EDGE)
        return np.where(self.is_share, np.log(shares / (1 - shares)), cells)

    def cells(self, levels: Numbers) -> Numbers:
        """The inverse of `levels`."""
        return np.where(self.is_share, 0.5 + 0.5 * np.tanh(levels / 2), levels)


@dataclass
class Surrogate:
    objective: Objective
    # Whether raising and lowering a knob may act differently.
    asymmetric: Sequence[bool]
    seen: dict[Patch, Numbers] = field(default_factory=dict)

    def _features(self, patches: Numbers) -> Numbers:
        return np.hstack([patches, np.abs(patches) * np.array(self.asymmetric)])

    def fit(self) -> tuple[Numbers, Numbers]:
        """Fit the baseline's levels and each feature's slopes, by weighted least squares."""
        patches = np.array(list(self.seen))
        levels = self.objective.levels(np.array(list(self.seen.values())))
        weights = np.where((patches != 0).sum(axis=1) == 1, 1.0, _PATCH_WEIGHT)[:, None]
        design = np.hstack([np.ones((len(patches), 1)), self._features(patches)])
        solution = np.linalg.lstsq(design * weights, levels * weights)[0].round(9)
        return solution[0], solution[1:]

    def promising(self, ranges: Sequence[range], most_edits: int, games: float) -> list[Patch]:
        """The patches predicted to be best, best first: a beam search."""
        objective, (base, slopes) = self.objective, self.fit()
        edits = [(knob, by) for knob, span in enumerate(ranges) for by in span if by]
        knobs, steps = np.array(edits)[:, 0], np.zeros((len(edits), len(ranges)), int)
        steps[np.arange(len(edits)), knobs] = [by for _, by in edits]
        effects = self._features(steps) @ slopes
        width = int(np.clip(_CELLS_A_STEP // effects.size, *_BEAMS))
        beam = np.zeros((1, len(ranges)), int)
        predicted: dict[Patch, Numbers] = {}
        for _ in range(min(most_edits, len(set(knobs)))):
            levels = base + self._features(beam) @ slopes
            loss = np.array(
                [objective.smooth_loss(objective.cells(row + effects)) for row in levels]
            )
            loss += 1e-3 * (np.abs(beam).sum(axis=1)[:, None] + np.abs(steps).sum(axis=1))
            loss[beam[:, knobs] != 0] = np.inf
            best = np.argsort(loss, axis=None, kind="stable")[: width * most_edits]
            parents, added = np.unravel_index(best[np.isfinite(loss.ravel()[best])], loss.shape)
            patches = [*dict.fromkeys(map(tuple, (beam[parents] + steps[added]).tolist()))][:width]
            beam = np.array(patches)
            cells = objective.cells(base + self._features(beam) @ slopes)
            predicted |= dict(zip(patches, cells, strict=True))
        return list(objective.ranked(predicted, games))
