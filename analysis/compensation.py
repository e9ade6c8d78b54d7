"""Solve for the whole starting VP that make the seats fair.

The model only proposes what to play next: each seat's odds grow by a fixed factor with each VP.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Numbers = NDArray[Any]

# Keeps a share of 0 finite.
_EDGE = 0.002
_OFFSETS = np.linspace(0, 1, 20, endpoint=False)


@dataclass(frozen=True)
class Compensator:
    players: int
    # The win share that one more starting VP adds to a fair seat.
    share_per_vp: float

    @property
    def _slope(self) -> float:
        return self.share_per_vp * self.players**2 / (self.players - 1)

    def _exact(self, given: Numbers, shares: Numbers) -> Numbers:
        odds = np.log(np.maximum(shares, _EDGE))
        return np.asarray(given + (odds.mean() - odds) / self._slope)

    def next_try(self, given: Numbers, shares: Numbers) -> Numbers:
        """From the `shares` that came of `given` VP. The seat that needs least gets 0."""
        exact = self._exact(given, shares)
        whole = np.floor(exact - exact.min() + _OFFSETS[:, None])
        odds = np.exp(self._slope * (whole - exact + exact.min()))
        gaps = np.abs(odds / odds.sum(axis=1, keepdims=True) - 1 / self.players).max(axis=1)
        return np.asarray(whole[gaps.argmin()], int)

    def table(self, given: Numbers, seats: pd.DataFrame) -> pd.DataFrame:
        """From the `seats` table under those VP.

        `low` and `high` span the whole number, and the fraction that would be exactly fair.
        """
        ends = [given + (1 / self.players - seats[e]) / self.share_per_vp for e in ("high", "low")]
        return seats[["players", "bots", "seat", "games"]].assign(
            estimate=given,
            low=np.minimum(given, ends[0]),
            high=np.maximum(given, ends[1]),
            win_share=seats["estimate"],
            win_share_low=seats["low"],
            win_share_high=seats["high"],
            verdict=seats["verdict"],
        )
