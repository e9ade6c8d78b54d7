"""A group-sequential design: look at the games after each round, and stop if more would not help.

Each look spends a share of the error rate, so its intervals are *repeated confidence intervals*
(Jennison and Turnbull): those of all looks hold together, whatever decides when to stop.
"""

from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
import pandas as pd
import polars as pl

from evenhand.analysis.stats.intervals import FAIR, STRONG, UNDECIDED, WEAK, critical_z, half_widths
from evenhand.analysis.stats.sums import Numbers, Sums

# Another round is played if the rest of the games are expected to give so many more verdicts.
_WORTH_A_ROUND = 0.25
_LOOK = "look"


class Look(NamedTuple):
    # The share of the most games that have been played, and the share of the error rate spent.
    played: float
    error: float

    def games(self, most: int) -> int:
        return max(1, round(most * self.played))


Looks = Sequence[Look]
AT_ONCE = (Look(1, 1),)
# Little is spent early, so the last intervals are under 2% wider than those of a single look.
IN_ROUNDS = (Look(0.25, 0.04), Look(0.5, 0.08), Look(1, 0.88))


def at_look(sums: Sums, look: Look) -> Sums:
    """The sums, marked with their look, so that every verdict from them allows for it."""
    return {**sums, _LOOK: pl.DataFrame([look], list(Look._fields), orient="row")}


def look_of(sums: Sums) -> Look:
    return Look(*sums[_LOOK].row(0)) if _LOOK in sums else AT_ONCE[0]


def _margins(table: pd.DataFrame) -> Numbers:
    return np.asarray((table["simultaneous_high"] - table["simultaneous_low"]) / 2)


def _chances(table: pd.DataFrame, band: tuple[float, float], look: Look) -> dict[str, Numbers]:
    """Each row's chance of each verdict at the last look: its predictive power."""
    rows, last = len(table), IN_ROUNDS[-1]
    narrowing = critical_z(rows / last.error) / critical_z(rows / look.error) * look.played**0.5
    margin = _margins(table) * narrowing
    drift = half_widths(table).to_numpy() / critical_z() * (1 - look.played) ** 0.5

    @np.errstate(invalid="ignore", divide="ignore")
    def ends_below(limit: Numbers) -> Numbers:
        scores = (limit - table["estimate"].to_numpy()) / drift
        return np.array([NormalDist().cdf(score) for score in scores])

    floor, ceiling = band
    return {
        WEAK: ends_below(floor - margin),
        FAIR: np.maximum(0, ends_below(ceiling - margin) - ends_below(floor + margin)),
        STRONG: 1 - ends_below(ceiling + margin),
    }


def expected_verdicts(
    table: pd.DataFrame, band: tuple[float, float], look: Look, known: Numbers | None = None
) -> float:
    """How many more verdicts the rest of the games should give, other than those `known`."""
    is_open = table["verdict"].to_numpy() == UNDECIDED
    chances = _chances(table, band, look).items()
    return sum(float(np.nansum(own * is_open * (known != verdict))) for verdict, own in chances)


def is_worth_a_round(verdicts: float) -> bool:
    return verdicts >= _WORTH_A_ROUND


def is_too_rough(table: pd.DataFrame, band: tuple[float, float]) -> bool:
    """Whether any interval is too wide to quote: over half as wide as the band."""
    return not (_margins(table) <= (band[1] - band[0]) / 4).all()
