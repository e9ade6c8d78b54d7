"""Judge what is picked, such as tokens: each one's worth in VP, against that of the median one."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import polars as pl

from evenhand.analysis.intervals import decide, z_for
from evenhand.analysis.pricing import Curve, effects
from evenhand.analysis.sums import Sums

# A pick is fair if its worth is within this part of the median's, either way.
REACH = 0.5


def band_round(median: float) -> tuple[float, float]:
    return median - REACH * abs(median), median + REACH * abs(median)


def _price(sums: pl.DataFrame, curve: Curve) -> pd.DataFrame:
    vp, paid = sums.select("vp", "paid").row(0)
    table = effects({"effects": sums.drop("item", "vp", "paid")})
    rest = curve.price(table[table.index == "beyond"], above=vp)
    gain = curve.gain_of(vp) + rest[["estimate", "low", "high"]]
    return pd.DataFrame(
        {
            "games": rest["games"],
            "estimate": paid + np.interp(gain["estimate"], curve.gain, curve.vp),
            "low": paid + rest["vp_low"].mask(gain["low"] > curve.gain[-1], curve.vp[-1]),
            "high": paid + rest["vp_high"].mask(gain["high"] < curve.gain[0], curve.vp[0]),
            "win_share_gain": table["estimate"].get("gain"),
        }
    )


def prices(gains: Sums, curve: Curve, items: Sequence[str]) -> pd.DataFrame:
    """In VP: those that each was paid for or played against, and the rest from the curve.

    A worth beyond the curve is given as the curve's end, with no bound on that side.
    """
    rows = {item: _price(gains["gains"].filter(item=item), curve) for item in items}
    return pd.concat(rows).droplevel(1)


def judge_prices(table: pd.DataFrame) -> pd.DataFrame:
    """The simultaneous intervals allow for the error of the median too."""
    worth, median = table["estimate"], float(table["estimate"].median())
    medians_margin = (table["high"].median() - table["low"].median()) / 2
    shared = medians_margin * (worth / (median or 1)).clip(1 - REACH, 1 + REACH)
    factor = z_for(len(table)) / z_for()
    low = worth - factor * np.hypot(worth - table["low"], shared)
    high = worth + factor * np.hypot(table["high"] - worth, shared)
    return table.assign(
        median_vp=median,
        simultaneous_low=low,
        simultaneous_high=high,
        verdict=decide(low.to_numpy(), high.to_numpy(), band_round(median)),
    )


def difference(before: pd.DataFrame, after: pd.DataFrame) -> pd.DataFrame:
    """Of two tables with the same kind of index. Shared luck is ignored, so intervals err wide."""
    before, after = before.align(after, axis=0)
    change = after["estimate"] - before["estimate"]
    down = np.hypot(after["estimate"] - after["low"], before["high"] - before["estimate"])
    up = np.hypot(after["high"] - after["estimate"], before["estimate"] - before["low"])
    table = pd.DataFrame(
        {
            "games": np.fmax(before["games"], after["games"]).astype(int),
            "estimate": change,
            "low": change - down,
            "high": change + up,
            "before": before["estimate"],
            "after": after["estimate"],
        }
    )
    if "verdict" not in after:
        return table
    verdicts = {"verdict_before": before["verdict"], "verdict_after": after["verdict"]}
    return table.assign(**verdicts, verdict=after["verdict"])
