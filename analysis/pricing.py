"""From branched games to effects in win share, and from win share to VP."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from numpy.typing import NDArray

from evenhand.analysis.intervals import means
from evenhand.analysis.sums import WIN_PARTS, Sums
from evenhand.analysis.tables import indexed

Numbers = NDArray[Any]

# The VP granted to learn what a VP is worth: every small number, then ever larger steps.
VP_LADDER = (-24, -12, -6, -3, -1, 0, 1, 2, 3, 4, 6, 8, 11, 15, 20, 28, 40)
# Beyond the point where a VP adds less than this much win share, no price can be read.
_FLATTEST_SLOPE = 0.001
_PRICES = {"vp": "estimate", "vp_low": "low", "vp_high": "high"}


def effect_sums(effects: Mapping[str, Numbers]) -> Sums:
    """Sum named differences of win share: one value a game, NaN where a game gives none."""
    values = np.round(np.array(list(effects.values())) * WIN_PARTS)
    games, y = np.isfinite(values).sum(axis=1).astype(float), np.nansum(values, axis=1)
    sums = {"y": y, "ny": y, "yy": np.nansum(values**2, axis=1), "n": games, "nn": games}
    return {"effects": pl.DataFrame({"name": list(effects), "games": games} | sums)}


def ladder_sums(shares: Numbers) -> Sums:
    """From a column for each step of `VP_LADDER`."""
    gains = shares - shares[:, [VP_LADDER.index(0)]]
    return effect_sums(dict(zip(map(str, VP_LADDER), gains.T, strict=True)))


def against_the_mean(shares: Numbers, names: Sequence[str]) -> dict[str, Numbers]:
    """Each branch of a choice, less the mean of all its branches. A lone branch says nothing."""
    branches = np.isfinite(shares).sum(axis=1, keepdims=True)
    mean = np.nansum(shares, axis=1, keepdims=True) / np.where(branches > 1, branches, np.nan)
    return dict(zip(names, (shares - mean).T, strict=True))


def effects(sums: Sums, order: Sequence[str] | None = None) -> pd.DataFrame:
    own = indexed(sums, "effects", "name", order)
    table = means(own[own["games"] > 0])
    table[["estimate", "low", "high"]] /= WIN_PARTS
    return table


@dataclass(frozen=True)
class Curve:
    """The win share that a random seat gains from VP granted at one moment."""

    vp: Numbers
    gain: Numbers

    @classmethod
    def through(cls, ladder: pd.DataFrame) -> "Curve":
        """From `effects` by VP granted. Only the stretch round 0 that keeps rising is kept."""
        gains = {int(vp): gain for vp, gain in zip(ladder.index, ladder["estimate"], strict=True)}
        kept = {0: 0.0}
        for side in (
            sorted(v for v in gains if v > 0),
            sorted((v for v in gains if v < 0), reverse=True),
        ):
            last = 0
            for vp in side:
                if (gains[vp] - kept[last]) / (vp - last) >= _FLATTEST_SLOPE:
                    kept[vp], last = gains[vp], vp
        return cls(*np.array(sorted(kept.items())).T)

    def gain_of(self, vp: float) -> float:
        return float(np.interp(vp, self.vp, self.gain))

    def price_of(self, gain: Any) -> Numbers:
        """The VP that do as much; NaN beyond the curve."""
        return np.asarray(np.interp(gain, self.gain, self.vp, left=np.nan, right=np.nan))

    def priced_parts(self, table: pd.DataFrame) -> pd.DataFrame:
        """As `priced`, for an edge (the first row) and then what is lost without each part."""
        edge = table["estimate"].iloc[0]
        parts = table.iloc[1:]
        prices = {
            vp: self.price_of(edge) - self.price_of(edge - parts[c]) for vp, c in _PRICES.items()
        }
        return pd.concat([self.priced(table.iloc[:1]), parts.assign(**prices)])

    def priced_shares(self, table: pd.DataFrame) -> pd.DataFrame:
        """As `priced`, for win shares: the head start that would lift a fair share to each."""
        edges = table[list(_PRICES.values())].sub(table["fair_share"], axis=0)
        return table.join(self.priced(edges)[list(_PRICES)])

    def priced(self, table: pd.DataFrame, above: float = 0.0) -> pd.DataFrame:
        """Add `vp` and its interval, for effects that were measured from a grant of `above` VP."""
        start = self.gain_of(above)
        return table.assign(**{vp: self.price_of(start + table[c]) for vp, c in _PRICES.items()})
