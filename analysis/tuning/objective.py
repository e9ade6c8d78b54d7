"""How good a patch is: what it leaves unfair, and a price for each edit.

A patch is a vector with one whole number for each knob. What it leads to is a vector of *cells*:
win shares and picks' worth in VP, each at one table size with one kind of bot.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from evenhand.analysis.stats.intervals import critical_z
from evenhand.analysis.stats.sums import Numbers

Patch = tuple[int, ...]

# A search aims inside the band by this part of it, so that another run agrees with the verdict.
ALLOWANCE = 0.2
# Keeps the logit of a share of 0 or 1 finite.
_EDGE = 0.002
# In widths of the narrowed band: what an edit must gain, and the weight of the mean gap in a tie.
_EDIT_COST, _SPREAD_COST = 0.1, 0.05
# Each of an edit's first steps has a price too. Later ones only break ties, so that a very large
# lead can still be taken back.
_FIRST_STEPS, _STEP_COST, _LATER_STEP_COST = 6, 0.025, 0.002


def turned(patch: Patch, changes: Mapping[int, int]) -> Patch:
    """The patch with other changes for the knobs in these places."""
    return tuple(changes.get(place, by) for place, by in enumerate(patch))


def edits_in(patch: Patch) -> int:
    return sum(change != 0 for change in patch)


def size_of(patch: Patch) -> tuple[int, int]:
    """A patch's number of edits, and the sum of their sizes."""
    return edits_in(patch), sum(map(abs, patch))


def step_costs(changes: Numbers | Patch) -> Numbers:
    steps = np.abs(changes)
    return np.asarray(_STEP_COST * np.minimum(steps, _FIRST_STEPS) + _LATER_STEP_COST * steps)


@dataclass(frozen=True)
class Objective:
    """For each cell that must come out fair: its fair value, and the band's reach either way."""

    fair: Numbers
    band: Numbers
    is_share: Numbers
    # Each cell's standard error in the games that will confirm a patch.
    error: Numbers

    def only(self, cells: Numbers) -> "Objective":
        return Objective(*(each[cells] for each in vars(self).values()))

    @property
    def _allowed(self) -> Numbers:
        return self.band * (1 - ALLOWANCE)

    def _gaps(self, cells: Numbers) -> Numbers:
        return np.asarray(np.abs(cells - self.fair) / self._allowed)

    def costs(self, cells: Numbers, edits: int, for_steps: Numbers) -> Numbers:
        """How far the cells lie outside what is allowed, plus a price for each edit.

        What lies outside the band itself counts twice. Half a standard error is not held against
        a cell, and an edit must gain more than noise could.
        """
        gaps, noise = self._gaps(cells), self.error / self._allowed
        beyond = np.maximum(gaps - noise / 2 - 1, 0)
        unfair = beyond + np.maximum(beyond - ALLOWANCE / (1 - ALLOWANCE), 0)
        each = max(_EDIT_COST, critical_z() * float(np.median(noise)))
        ties = _SPREAD_COST * np.minimum(gaps, 1).mean(axis=-1)
        return np.asarray(unfair.sum(axis=-1) + each * edits + for_steps + ties).round(9)

    def ranked(self, cells: Mapping[Patch, Numbers]) -> dict[Patch, float]:
        """Each patch's cost, the best first. Equals keep their order."""
        costs = {
            patch: float(self.costs(own, edits_in(patch), step_costs(patch).sum()))
            for patch, own in cells.items()
        }
        return dict(sorted(costs.items(), key=lambda each: each[1]))

    def levels(self, cells: Numbers) -> Numbers:
        """The cells on the scale where edits add up: a share's logit, and a worth unchanged."""
        shares = np.clip(cells, _EDGE, 1 - _EDGE)
        return np.where(self.is_share, np.log(shares / (1 - shares)), cells)

    def level_errors(self, cells: Numbers, errors: Numbers) -> Numbers:
        """The cells' standard errors on that scale, by the delta method."""
        shares = np.clip(cells, _EDGE, 1 - _EDGE)
        return np.where(self.is_share, errors / (shares * (1 - shares)), errors)

    def cells(self, levels: Numbers) -> Numbers:
        """The inverse of `levels`."""
        return np.where(self.is_share, 0.5 + 0.5 * np.tanh(levels / 2), levels)
