"""Judge what is picked, such as tokens: each one's worth in VP, against that of the median one."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import polars as pl

from evenhand.analysis.pricing.effects import effects
from evenhand.analysis.pricing.grants import Terms
from evenhand.analysis.pricing.needs import need_table
from evenhand.analysis.pricing.vp_curve import Curve
from evenhand.analysis.stats.intervals import critical_z, decide, shares
from evenhand.analysis.stats.looks import look_of
from evenhand.analysis.stats.sums import Sums
from evenhand.analysis.tables import by_subject, label_rows
from evenhand.analysis.tables.balance import holders_table
from evenhand.sim.scenarios.scenario import Scenario

# The names of the tables.
VERDICTS, RATES = "picked_verdicts", "picked_rates"
# A pick is fair if its worth is within this part of the median's, either way.
REACH = 0.5


def band_round(median: float) -> tuple[float, float]:
    return median - REACH * abs(median), median + REACH * abs(median)


def gain_sums(by_item: Mapping[str, Sums], terms: Mapping[str, Terms]) -> Sums:
    """Each item's `grant_sums` in one frame, with the terms on which it was played."""
    frames = [
        by_item[item]["effects"].with_columns(
            item=pl.lit(item), vp=pl.lit(vp, pl.Int64), paid=pl.lit(paid, pl.Int64)
        )
        for item, (vp, paid) in terms.items()
    ]
    return {"gains": pl.concat(frames)}


def _price(sums: pl.DataFrame, curve: Curve) -> pd.DataFrame:
    """The prices of items that were played on the same terms."""
    vp, paid = sums.select("vp", "paid").row(0)

    def by_item(effect: str) -> pd.DataFrame:
        own = sums.filter(name=effect).drop("name", "vp", "paid")
        return effects({"effects": own.rename({"item": "name"})})

    rest = curve.price(by_item("beyond"), above=vp)
    gain = curve.gain_of(vp) + rest[["estimate", "low", "high"]]
    return pd.DataFrame(
        {
            "games": rest["games"],
            "estimate": paid + np.interp(gain["estimate"], curve.gain, curve.vp),
            "low": paid + rest["vp_low"].mask(gain["low"] > curve.gain[-1], curve.vp[-1]),
            "high": paid + rest["vp_high"].mask(gain["high"] < curve.gain[0], curve.vp[0]),
            "win_share_gain": by_item("gain")["estimate"],
        },
        rest.index,
    )


def _prices(gains: Sums, curve: Curve, items: Sequence[str]) -> pd.DataFrame:
    """Each item's worth in VP: the VP of its terms, plus the rest as read from the curve.

    A worth beyond the curve is given as the curve's end, with no bound on that side.
    """
    table = pd.concat(_price(own, curve) for own in gains["gains"].partition_by("vp", "paid"))
    return table.loc[[item for item in items if item in table.index]]


def _judged(table: pd.DataFrame, error: float) -> pd.DataFrame:
    """Add verdicts, from simultaneous intervals that allow for the median's error too."""
    worth, median = table["estimate"], float(table["estimate"].median())
    medians_margin = (table["high"].median() - table["low"].median()) / 2
    shared = medians_margin * (worth / (median or 1)).clip(1 - REACH, 1 + REACH)
    factor = critical_z(len(table) / error) / critical_z()
    low = worth - factor * np.hypot(worth - table["low"], shared)
    high = worth + factor * np.hypot(table["high"] - worth, shared)
    return table.assign(
        median_vp=median,
        simultaneous_low=low,
        simultaneous_high=high,
        verdict=decide(low.to_numpy(), high.to_numpy(), band_round(median)),
    )


def verdict_table(scenario: Scenario, games: int, sums: Sums) -> pd.DataFrame:
    """Each pick's worth and verdict, from `curve_sums`, `gain_sums` and `pick_sums`."""
    look = look_of(sums)
    table = _judged(_prices(sums, Curve.through(sums), list(scenario.tokens)), look.error)
    held = holders_table(scenario, sums, look.games(games)).reindex(table.index)
    table = table.assign(in_play=held["taken_in"].fillna(0), pick_rate=held["pick_rate"])
    return label_rows(table, scenario, "picked")


def repriced(
    usual: pd.DataFrame, scenario: Scenario, gains: Sums, curve: Curve, items: Sequence[str]
) -> pd.DataFrame:
    """A `verdict_table`, with new prices and no verdicts for these items."""
    new = label_rows(_prices(gains, curve, items), scenario, "picked")
    return pd.concat([usual[~usual["picked"].isin(items)], new])


def pick_rates(scenario: Scenario, sums: Sums) -> pd.DataFrame:
    """How often each item is taken when in view, from `pick_sums`."""
    return shares(by_subject(sums, "offers", "item", scenario.picked_items))


def token_needs(scenario: Scenario, sums: Sums) -> pd.DataFrame:
    table = need_table(sums, scenario.players, 1)[["estimate", "low", "high"]]
    return label_rows(table.set_axis(["need", "need_low", "need_high"], axis=1), scenario, "picked")


def with_needs(verdicts: pd.DataFrame, needs: pd.DataFrame) -> pd.DataFrame:
    return verdicts.merge(needs.drop(columns="bots"), "left", ["players", "picked"])
