"""Predict what edits do to win shares, and search those predictions for small patches.

A patch is a vector with one whole number for each knob. Log-odds of winning are taken to be linear
in it, which real games then correct: every patch that is played joins the fit.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[Any]
Patch = tuple[int, ...]

_BEAM = 300
# Keeps a share of 0 or 1 finite.
_EDGE = 0.002
# Patches of several edits lie nearer the answer than single probes do, so they weigh more.
_PATCH_WEIGHT = 2.0


def edits_in(patch: Patch) -> int:
    return sum(change != 0 for change in patch)


def size_of(patch: Patch) -> tuple[int, int]:
    """Edits, then total change."""
    return edits_in(patch), sum(map(abs, patch))


@dataclass(frozen=True)
class Goal:
    """For each share that must come out fair: its fair value, and how far from it is allowed."""

    fair: Numbers
    allowed: Numbers

    def excess(self, shares: Numbers) -> Numbers:
        """The worst overshoot along the last axis; negative if all are inside."""
        return np.asarray((np.abs(shares - self.fair) - self.allowed).max(axis=-1))

    def strain(self, shares: Numbers) -> Numbers:
        """A smooth stand-in for `excess`, which also rewards fixing the second-worst share."""
        squares = np.square((shares - self.fair) / self.allowed)
        return np.asarray(np.square(np.maximum(squares - 0.5, 0)).sum(axis=-1))

    def rank(self, patch: Patch, shares: Numbers, grain: float) -> tuple[float, int, int, float]:
        """Best first. Excess is rounded down to `grain`, below which noise would decide."""
        excess = float(self.excess(shares))
        return max(0.0, excess // grain * grain), *size_of(patch), excess


@dataclass
class Model:
    # Whether raising and lowering a knob may act differently.
    lopsided: Sequence[bool]
    seen: dict[Patch, Numbers] = field(default_factory=dict)

    def _features(self, patches: Numbers) -> Numbers:
        return np.hstack([patches, np.abs(patches) * np.array(self.lopsided)])

    def fit(self) -> tuple[Numbers, Numbers]:
        """The baseline's log-odds, and what each feature adds."""
        patches = np.array(list(self.seen))
        shares = np.clip(np.array(list(self.seen.values())), _EDGE, 1 - _EDGE)
        weights = np.where((patches != 0).sum(axis=1) == 1, 1.0, _PATCH_WEIGHT)[:, None]
        design = np.hstack([np.ones((len(patches), 1)), self._features(patches)])
        odds = np.log(shares / (1 - shares))
        solution = np.linalg.lstsq(design * weights, odds * weights)[0].round(9)
        return solution[0], solution[1:]

    def promising(
        self, goal: Goal, ranges: Sequence[range], most_edits: int, grain: float
    ) -> list[list[Patch]]:
        """For each number of edits, the patches predicted to be best, best first: a beam search."""
        base, slopes = self.fit()
        edits = [(knob, by) for knob, span in enumerate(ranges) for by in span if by]
        knobs, steps = (
            np.array([knob for knob, _ in edits]),
            np.zeros((len(edits), len(ranges)), int),
        )
        steps[np.arange(len(edits)), knobs] = [by for _, by in edits]
        effects = (self._features(steps) @ slopes).astype(np.float32)
        beam, found = np.zeros((1, len(ranges)), int), []
        for _ in range(min(most_edits, len(set(knobs)))):
            odds = (base + self._features(beam) @ slopes).astype(np.float32)
            strain = np.array([goal.strain(_shares(row + effects)) for row in odds])
            strain += 1e-3 * (np.abs(beam).sum(axis=1)[:, None] + np.abs(steps).sum(axis=1))
            strain[beam[:, knobs] != 0] = np.inf
            best = np.argsort(strain, axis=None, kind="stable")[: _BEAM * most_edits]
            parents, added = np.unravel_index(best[np.isfinite(strain.ravel()[best])], strain.shape)
            patches = list(dict.fromkeys(map(tuple, (beam[parents] + steps[added]).tolist())))[
                :_BEAM
            ]
            beam = np.array(patches)
            predicted = _shares(base + self._features(beam) @ slopes)
            ranks = {
                p: goal.rank(p, shares, grain) for p, shares in zip(patches, predicted, strict=True)
            }
            found.append(sorted(patches, key=ranks.__getitem__))
        return found

    def predict(self, patches: Sequence[Patch]) -> Numbers:
        base, slopes = self.fit()
        return _shares(base + self._features(np.array(patches)) @ slopes)


def _shares(odds: Numbers) -> Numbers:
    return np.asarray(0.5 + 0.5 * np.tanh(odds / 2))
