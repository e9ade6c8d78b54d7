"""Estimates, confidence intervals and verdicts, from summed moments.

A mean is a ratio estimator. Its standard error is by the delta method, and is cluster-robust with
the game as the cluster. A share has a Wilson score interval, at its effective sample size.
"""

import math
from enum import StrEnum
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from evenhand.analysis.stats.sums import Numbers

CONFIDENCE = 0.95
DEFAULT_TOLERANCE = 0.1


class Verdict(StrEnum):
    FAIR = "fair"
    STRONG = "strong"
    WEAK = "weak"
    UNDECIDED = "undecided"
    # A card that its author marks as not to be judged.
    BASIC = "basic"


FAIR, STRONG, WEAK, UNDECIDED, BASIC = Verdict
OFF = (STRONG, WEAK)

# The spread seen in a handful of games is pulled towards that of independent wins and losses, as
# if this many such games had been seen too. It keeps a run of ties from looking exact.
_PRIOR_GAMES = 2


def critical_z(intervals: float = 1) -> float:
    """The normal quantile at which that many intervals all hold together (Bonferroni)."""
    return NormalDist().inv_cdf(1 - (1 - CONFIDENCE) / 2 / max(1, intervals))


class Estimate(NamedTuple):
    """A value and its interval. An end that could not be measured is NaN."""

    value: float
    low: float
    high: float

    @classmethod
    def around(cls, value: float, margin: float) -> "Estimate":
        return cls(value, value - margin, value + margin)

    @classmethod
    def of(cls, row: Any) -> "Estimate":
        return cls(row.estimate, row.low, row.high)

    @classmethod
    def in_vp(cls, row: Any) -> "Estimate":
        return cls(*(getattr(row, name, math.nan) for name in ("vp", "vp_low", "vp_high")))

    @property
    def margin(self) -> float:
        """The longer side of the interval."""
        sides = (self.value - self.low, self.high - self.value)
        return math.nan if any(map(math.isnan, sides)) else float(max(sides))

    @property
    def half_width(self) -> float:
        return (self.high - self.low) / 2

    def bonferroni(self, count: int) -> "Estimate":
        """Widen a 95% interval, so that this many hold at once (Bonferroni)."""
        value, factor = self.value, critical_z(count) / critical_z()
        return Estimate(value, *(value + (end - value) * factor for end in (self.low, self.high)))

    def negated(self) -> "Estimate":
        return Estimate(-self.value, -self.high, -self.low)

    def side_of(self, value: float) -> int:
        """1 if the interval is wholly above the value, -1 if wholly below, and otherwise 0."""
        return int(self.low > value) - int(self.high < value)

    def is_above(self, other: "Estimate") -> bool:
        return self.low > other.high


def _columns(sums: pd.DataFrame, *names: str) -> list[Numbers]:
    """The named columns as arrays, which are many times quicker than a small frame's columns."""
    return [sums[name].to_numpy(float) for name in names]


@np.errstate(invalid="ignore", divide="ignore")
def _squared_residuals(sums: pd.DataFrame) -> Numbers:
    y, n, yy, ny, nn = _columns(sums, "y", "n", "yy", "ny", "nn")
    return np.asarray(np.maximum(yy - 2 * (y / n) * ny + (y / n) ** 2 * nn, 0))


@np.errstate(invalid="ignore", divide="ignore")
def means(sums: pd.DataFrame) -> pd.DataFrame:
    """Means with normal intervals. One game gives no interval."""
    y, n, games = _columns(sums, "y", "n", "games")
    variance = _squared_residuals(sums) * games / np.where(games > 1, games - 1, np.nan)
    margin = critical_z() * (np.sqrt(variance) / n)
    ends = {"low": y / n - margin, "high": y / n + margin}
    return pd.DataFrame({"games": games.astype(int), "estimate": y / n} | ends, sums.index)


def half_widths(table: pd.DataFrame) -> "pd.Series[float]":
    return (table["high"] - table["low"]) / 2


def wilson(share: Numbers, size: Numbers, z: float) -> tuple[Numbers, Numbers]:
    pull = z * z / size
    centre = (share + pull / 2) / (1 + pull)
    reach = np.sqrt(pull * share * (1 - share) + pull * pull / 4) / (1 + pull)
    return np.clip(centre - reach, 0, share), np.clip(centre + reach, share, 1)


def effective_size(sums: pd.DataFrame, parts: int) -> Numbers:
    """The effective sample size: the number of rows, divided by the design effect."""
    y, rows, games = _columns(sums, "y", "n", "games")
    share = y / rows / parts
    spread = share * (1 - share)
    seen = _squared_residuals(sums) / parts**2
    with np.errstate(invalid="ignore", divide="ignore"):
        design_effect = (seen / (rows * spread) * games + _PRIOR_GAMES) / (games + _PRIOR_GAMES)
    return np.asarray(np.where(spread > 0, rows / design_effect, games))


@np.errstate(invalid="ignore", divide="ignore")
def _share_columns(sums: pd.DataFrame, parts: int, size: Numbers) -> dict[str, Numbers]:
    y, rows, games = _columns(sums, "y", "n", "games")
    low, high = wilson(share := y / rows / parts, size, critical_z())
    return {"games": games.astype(int), "estimate": share, "low": low, "high": high}


def shares(sums: pd.DataFrame, parts: int = 1) -> pd.DataFrame:
    """Shares with Wilson intervals. `y` counts in `parts` of one."""
    return pd.DataFrame(_share_columns(sums, parts, effective_size(sums, parts)), sums.index)


def fair_band(fair: float, tolerance: float) -> tuple[float, float]:
    return fair * (1 - tolerance), fair * (1 + tolerance)


def decide(low: Numbers, high: Numbers, band: tuple[float, float]) -> Numbers:
    """Every verdict is decided here, from simultaneous intervals.

    Fair is an equivalence test (TOST, two one-sided tests): the interval lies inside the band.
    Strong and weak are minimum-effect tests: it lies wholly outside.
    """
    floor, ceiling = band
    cases = [low > ceiling, high < floor, (low >= floor) & (high <= ceiling)]
    return np.select(cases, [STRONG.value, WEAK.value, FAIR.value], UNDECIDED.value)


def judge(
    sums: pd.DataFrame, parts: int, fair: float, tolerance: float, rows: int = 0, error: float = 1
) -> pd.DataFrame:
    """`shares`, each with a verdict that rests on intervals that hold for the whole table.

    `rows` is that table's length, if `sums` holds only some of its rows. `error` is the share of
    the error rate that these intervals may spend.
    """
    columns = _share_columns(sums, parts, size := effective_size(sums, parts))
    low, high = wilson(columns["estimate"], size, critical_z((rows or len(sums)) / error))
    verdicts = {
        "fair_share": fair,
        "simultaneous_low": low,
        "simultaneous_high": high,
        "verdict": decide(low, high, fair_band(fair, tolerance)),
    }
    return pd.DataFrame(columns | verdicts, sums.index)


def difference(before: pd.DataFrame, after: pd.DataFrame) -> pd.DataFrame:
    """The change in each row. The two tables are treated as independent, which errs wide."""
    before, after = before.align(after, axis=0)
    change = after["estimate"] - before["estimate"]
    down = np.hypot(after["estimate"] - after["low"], before["high"] - before["estimate"])
    up = np.hypot(after["high"] - after["estimate"], before["estimate"] - before["low"])
    games = np.fmax(before["games"], after["games"]).astype(int)
    table = pd.DataFrame({"games": games, "estimate": change})
    table = table.assign(low=change - down, high=change + up)
    table = table.assign(before=before["estimate"], after=after["estimate"])
    if "verdict" not in after:
        return table
    verdicts = {"verdict_before": before["verdict"], "verdict_after": after["verdict"]}
    return table.assign(**verdicts, verdict=after["verdict"])
