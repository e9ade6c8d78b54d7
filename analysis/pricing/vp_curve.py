"""Convert win share to VP, by the curve of the win share that granted VP gain."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import polars as pl

from evenhand.analysis.pricing.effects import effect_sums, effects
from evenhand.analysis.stats.intervals import critical_z
from evenhand.analysis.stats.sums import WIN_PARTS, Numbers, Sums
from evenhand.analysis.tables import by_subject, label_rows
from evenhand.sim.scenarios.scenario import Scenario

# The VP granted to learn what a VP is worth: every small number, then ever larger steps. They
# are in units of the game's `vp_step`.
VP_STEPS = (-24, -12, -6, -3, -1, 0, 1, 2, 3, 4, 6, 8, 11, 15, 20, 28, 40)
# Enough of them to read the worth of a pick, for a curve that no report draws.
PRICE_STEPS = (-24, -8, -3, 0, 2, 4, 6, 8, 11, 15, 20, 40)
# Beyond the point where a VP adds less than this much win share, no price can be read.
_FLATTEST_SLOPE = 0.001
# An interval's end and the curve's error at that end depend on each other, so both are iterated.
_REFINEMENTS = 4


def curve_sums(shares: Numbers, vp: Sequence[int] = VP_STEPS, seats: int = 1) -> Sums:
    """Sum the gains and their cross products.

    `shares` has a column for each of `vp`, and each is a total over so many `seats`.
    """
    gains = shares - shares[:, [vp.index(0)]]
    parts, steps = np.nan_to_num(gains * WIN_PARTS).round(), np.array(vp)
    products = {
        "vp": steps.repeat(len(steps)),
        "other": np.tile(steps, len(steps)),
        "yy": np.einsum("gi,gj->ij", parts, parts).ravel(),
    }
    sums = effect_sums(dict(zip(map(str, vp), gains.T, strict=True)), seats)
    return {**sums, "products": pl.DataFrame(products)}


def _gains_by_vp(sums: Sums) -> pd.DataFrame:
    """`effects` of `curve_sums`, by the VP granted."""
    return effects(sums).rename(index=int).sort_index()


def curve_table(scenario: Scenario, sums: Sums, timing: str, turn: int) -> pd.DataFrame:
    """The `vp` table, from `curve_sums`."""
    return label_rows(_gains_by_vp(sums), scenario, "vp").assign(timing=timing, turn=turn)


def _covariance(sums: Sums, vp: Numbers) -> Numbers:
    """The covariance of the mean gains at `vp`, with the extra change of winner of `effects`."""
    steps = vp.astype(int).tolist()
    own = by_subject(sums, "effects", "name", [str(step) for step in steps])
    games, totals = own["games"].iloc[0], own["y"].to_numpy() / WIN_PARTS
    square = sums["products"].to_pandas().pivot(index="vp", columns="other", values="yy")
    products = square.loc[steps, steps].to_numpy() / WIN_PARTS**2 + np.diag(vp != 0)
    if games < 2:
        return np.full(products.shape, np.nan)
    spread = (products - np.outer(totals, totals) / games) * games / (games - 1)
    return np.asarray(spread / own["n"].iloc[0] ** 2)


@dataclass(frozen=True)
class Curve:
    """The win share that a random seat gains from VP granted at one moment."""

    vp: Numbers
    gain: Numbers
    covariance: Numbers

    @classmethod
    def through(cls, sums: Sums) -> "Curve":
        """Build the curve from `curve_sums`, keeping only the points at which it still rises."""
        table = _gains_by_vp(sums)
        gains = dict(zip(table.index, table["estimate"], strict=True))
        above = [vp for vp in gains if vp > 0]
        below = [vp for vp in reversed(gains) if vp < 0]
        kept, flattest = {0: 0.0}, _FLATTEST_SLOPE / min(above, default=1)
        for side in (above, below):
            last = 0
            for vp in side:
                if (gains[vp] - kept[last]) / (vp - last) >= flattest:
                    kept[vp], last = gains[vp], vp
        steps, gain = np.array(sorted(kept.items())).T
        return cls(steps, gain, _covariance(sums, steps))

    def gain_of(self, vp: float) -> float:
        return float(np.interp(vp, self.vp, self.gain))

    def price_of(self, gain: Any) -> Numbers:
        """The VP that give this `gain`, by inverse interpolation; NaN beyond the curve."""
        return np.asarray(np.interp(gain, self.gain, self.vp, left=np.nan, right=np.nan))

    def _margin(self, start: float, ends: Numbers) -> Numbers:
        """The curve's own 95% margin, in win share, on the climb from `start` VP to each end."""
        weights = [
            np.interp(ends, self.vp, step) - np.interp(start, self.vp, step)
            for step in np.eye(len(self.vp))
        ]
        variance = np.einsum("ie,ij,je->e", weights, self.covariance, weights)
        return np.asarray(critical_z() * np.sqrt(np.maximum(variance, 0)))

    def price(self, table: pd.DataFrame, above: float = 0.0) -> pd.DataFrame:
        """Add `vp` and its interval, for effects that were measured from a grant of `above` VP."""
        gain = self.gain_of(above) + table["estimate"].to_numpy(float)
        prices = {"vp": self.price_of(gain)}
        for name, side in (("low", -1), ("high", 1)):
            own = (table[name] - table["estimate"]).to_numpy(float)
            end = self.price_of(gain + own)
            for _ in range(_REFINEMENTS):
                end = self.price_of(gain + side * np.hypot(own, self._margin(above, end)))
            prices[f"vp_{name}"] = end
        return table.assign(**prices)
