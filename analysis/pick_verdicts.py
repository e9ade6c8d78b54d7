"""Judge what is picked, such as tokens: each one's worth in VP, against that of the median one."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from evenhand.analysis.intervals import decide, z_for
from evenhand.analysis.pricing import Curve, effects
from evenhand.analysis.sums import Sums

# A pick is fair if its worth is within this part of the median's, either way.
REACH = 0.5


def band_round(median: float) -> tuple[float, float]:
    return median - REACH * abs(median), median + REACH * abs(median)


def prices(gains: Sums, curve: Curve, items: Sequence[str]) -> pd.DataFrame:
    """In VP: what was paid for each, and what it gained beyond that.

    A gain beyond the curve is given as the curve's end, with no bound on that side.
    """
    free, rest = (gains["gains"].filter(name=name) for name in ("gain", "beyond"))
    payments = dict(rest.select("item", "paid").iter_rows())
    gain, table = (
        effects({"effects": own.drop("name", "paid").rename({"item": "name"})}, items)
        for own in (free, rest)
    )
    table, paid = curve.price(table), np.array([payments[item] for item in table.index])
    return pd.DataFrame(
        {
            "games": table["games"],
            "estimate": paid + np.interp(table["estimate"], curve.gain, curve.vp),
            "low": paid + table["vp_low"].mask(table["low"] > curve.gain[-1], curve.vp[-1]),
            "high": paid + table["vp_high"].mask(table["high"] < curve.gain[0], curve.vp[0]),
            "win_share_gain": gain["estimate"],
        }
    )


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
