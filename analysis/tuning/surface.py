"""A response surface: what each knob does to each cell, fitted to all the patches played so far.

Worth, and the log-odds of winning, are taken to be linear in each key, with a bend at its present
value unless it is VP. A key acts much alike at every table size and for every bot, so the fit is
partially pooled: slopes are fitted for each subject, and those are the prior for each table size,
and those in turn for each kind of bot.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from evenhand.analysis.stats.sums import Numbers
from evenhand.analysis.tuning.objective import Objective, Patch

# A slope's prior standard deviation: this part of itself, plus a part of the key's steepest slope
# for any subject. That part is larger for keys other than VP, which can matter at one size alone.
_OWN_SPREAD, _VP_SPREAD, _OTHER_SPREAD = 0.3, 0.1, 0.5
# A slope is clear at so many standard errors. Any other's prior variance is this part of its own.
_CLEAR, _UNCLEAR = 2.5, 0.25
# The surface need only be right near fair, so it may miss by this part of a table's unfairness.
_MISFIT = 0.1
# These make every fit solvable.
_RIDGE, _LEAST_ERROR = 1e-9, 1e-6


class Measured(NamedTuple):
    """Each cell's estimate and its standard error. Both are NaN for a cell that was not played."""

    cells: Numbers
    errors: Numbers


class Slopes(NamedTuple):
    """The fitted levels without a patch. Then, by knob and cell, the change for each step, and
    what is added to that for each step either way."""

    base: Numbers
    linear: Numbers
    bend: Numbers

    def effects(self, patches: Numbers) -> Numbers:
        return np.asarray(patches @ self.linear + np.abs(patches) @ self.bend)

    def only(self, cells: Numbers) -> "Slopes":
        return Slopes(*(each[..., cells] for each in self))


def _centre(x: Numbers, y: Numbers, weights: Numbers) -> tuple[Numbers, Numbers]:
    total = weights.sum() or 1
    return weights @ x / total, weights @ y / total


class _Equations(NamedTuple):
    """The normal equations of weighted least squares, without the intercepts."""

    squares: Numbers
    products: Numbers

    @classmethod
    def of(cls, x: Numbers, y: Numbers, weights: Numbers) -> "_Equations":
        mean_x, mean_y = _centre(x, y, weights)
        weighted = (x - mean_x).T * weights
        return cls(weighted @ (x - mean_x), weighted @ (y - mean_y))

    @classmethod
    def total(cls, parts: Iterable["_Equations"]) -> "_Equations":
        squares, products = zip(*parts, strict=True)
        return cls(np.sum(squares, axis=0), np.sum(products, axis=0))

    def solved(self) -> tuple[Numbers, Numbers]:
        """The slopes, and their variances."""
        ridge = _RIDGE * (np.trace(self.squares) or 1) * np.eye(len(self.products))
        inverse = np.linalg.inv(self.squares + ridge)
        return inverse @ self.products, np.diag(inverse)

    def shrunk_to(self, prior: Numbers, spread: Numbers) -> Numbers:
        """The posterior mean, from a normal prior with these standard deviations."""
        scaled = spread[:, None] * self.squares * spread + np.eye(len(prior))
        rest = spread * (self.products - self.squares @ prior)
        return np.asarray(prior + spread * np.linalg.solve(scaled, rest))


@dataclass
class Surface:
    objective: Objective
    # A row for each cell, with its `players`, `bots`, `kind` and `name`.
    labels: pd.DataFrame
    # By table size: whether each knob moves each key there. Several knobs can move one key.
    moves: Mapping[int, Numbers]
    # For each key: whether it is VP, and whether raising and lowering it may act differently.
    is_vp: Numbers
    bends: Numbers
    _patches: list[Patch] = field(default_factory=list)
    _blocks: list[str] = field(default_factory=list)
    _levels: list[Numbers] = field(default_factory=list)
    _errors: list[Numbers] = field(default_factory=list)

    def add(self, patch: Patch, measured: Measured, block: str = "") -> None:
        """The patches of a named block count only against each other, and so only for slopes."""
        self._blocks.append(block)
        self._patches.append(patch)
        self._levels.append(self.objective.levels(measured.cells))
        self._errors.append(np.maximum(self.objective.level_errors(*measured), _LEAST_ERROR))

    def forget(self, block: str) -> None:
        kept = [place for place, name in enumerate(self._blocks) if name != block]
        self._patches = [self._patches[place] for place in kept]
        self._blocks = [self._blocks[place] for place in kept]
        self._levels = [self._levels[place] for place in kept]
        self._errors = [self._errors[place] for place in kept]

    def _groups(self, *columns: str) -> list[Sequence[int]]:
        groups: dict[Hashable, list[int]] = {}
        for cell, key in enumerate(self.labels[list(columns)].itertuples(index=False)):
            groups.setdefault(key, []).append(cell)
        return list(groups.values())

    def _weights(self) -> Numbers:
        """The weight of each cell of each patch played."""
        levels, variances = np.array(self._levels), np.array(self._errors) ** 2
        gaps = np.nan_to_num(levels - self.objective.levels(self.objective.fair))
        for table in self._groups("players", "bots"):
            if shares := [cell for cell in table if self.objective.is_share[cell]]:
                unfairness = (gaps[:, shares] ** 2).mean(axis=1, keepdims=True)
                variances[:, shares] += _MISFIT**2 * unfairness
        return np.where(np.isnan(levels), 0, np.nan_to_num(1 / variances))

    def _features(self, players: int) -> Numbers:
        patches, moves = np.array(self._patches), self.moves[players]
        return np.hstack([patches @ moves, np.abs(patches) @ moves[:, self.bends]])

    def _by_subject(self, equations: Sequence[_Equations]) -> Numbers:
        """For each cell, its subject's slopes.

        A key that clearly moves no subject of a kind has its slopes shrunk, or the optimiser would
        use their noise.
        """
        slopes = np.zeros((len(equations), len(equations[0].products)))
        variances, spreads = np.zeros_like(slopes), np.zeros_like(slopes)
        subjects = [
            (cells, _Equations.total(equations[cell] for cell in cells))
            for cells in self._groups("kind", "name")
        ]
        for cells, together in subjects:
            slopes[cells], variances[cells] = together.solved()
        for cells in self._groups("kind"):
            signal = (slopes[cells] ** 2 - _CLEAR**2 * variances[cells]).max(axis=0)
            spreads[cells] = np.sqrt(np.maximum(signal, _UNCLEAR * variances[cells].min(axis=0)))
        for cells, together in subjects:
            slopes[cells] = together.shrunk_to(np.zeros(slopes.shape[1]), spreads[cells[0]])
        return slopes

    def _pooled(self, equations: Sequence[_Equations]) -> Numbers:
        """Each cell's slopes."""
        slopes = self._by_subject(equations)
        part = np.where(self.is_vp, _VP_SPREAD, _OTHER_SPREAD)
        spreads = _OWN_SPREAD * np.abs(slopes)
        for cells in self._groups("kind"):
            spreads[cells] += np.append(part, part[self.bends]) * np.abs(slopes[cells]).max(axis=0)
        for more in (["players"], ["players", "bots"]):
            for cells in self._groups("kind", "name", *more):
                together = _Equations.total(equations[cell] for cell in cells)
                slopes[cells] = together.shrunk_to(slopes[cells[0]], spreads[cells[0]])
        return slopes

    def fit(self) -> Slopes:
        sizes, weights = self.labels["players"].tolist(), self._weights()
        levels = np.nan_to_num(np.array(self._levels))
        features = {players: self._features(players) for players in set(sizes)}
        blocks = [np.array(self._blocks) == name for name in sorted(set(self._blocks))]
        centres, equations = [], []
        for cell, players in enumerate(sizes):
            samples = [(features[players][b], levels[b, cell], weights[b, cell]) for b in blocks]
            centres.append(_centre(*samples[0]))
            equations.append(_Equations.total(_Equations.of(*each) for each in samples))
        slopes, keys = self._pooled(equations), len(self.bends)
        base = [y - x @ own for (x, y), own in zip(centres, slopes, strict=True)]
        moves = [self.moves[players] for players in sizes]
        linear = [move @ own[:keys] for move, own in zip(moves, slopes, strict=True)]
        bend = [move[:, self.bends] @ own[keys:] for move, own in zip(moves, slopes, strict=True)]
        # Rounding hides the last digits, which differ between processors.
        return Slopes(*(np.array(each).T.round(6) for each in (base, linear, bend)))

    def expected(self, slopes: Slopes, patch: Patch) -> Numbers:
        """The cells under a patch. Its own games count as far as they contradict the surface.

        The weight is that of the positive-part James-Stein estimator.
        """
        fitted = slopes.base + slopes.effects(np.array(patch))
        played = enumerate(zip(self._patches, self._blocks, strict=True))
        own = [place for place, each in played if each == (patch, "")]
        if not own:
            return self.objective.cells(fitted)
        weights = np.nan_to_num(np.array([self._errors[place] for place in own]) ** -2)
        misses = np.nan_to_num(np.array([self._levels[place] for place in own]) - fitted)
        weight = weights.sum(axis=0)
        miss = (weights * misses).sum(axis=0) / np.where(weight > 0, weight, 1)
        surprise = (weight * miss**2).sum() / max(1, np.count_nonzero(weight))
        return self.objective.cells(fitted + miss * (1 - 1 / max(surprise, 1)))
