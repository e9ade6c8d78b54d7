"""The price of a pick: what it gains when granted or chosen, and the VP that gain as much."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from evenhand.analysis.pricing.edges import VP_COLUMNS
from evenhand.analysis.pricing.effects import effect_sums, effects
from evenhand.analysis.pricing.vp_curve import VP_STEPS, Curve
from evenhand.analysis.stats.sums import Numbers, Sums
from evenhand.analysis.tables import label_rows
from evenhand.sim.driver.experiments import Arm
from evenhand.sim.driver.playing import Rows
from evenhand.sim.scenarios.scenario import Scenario

# In a pilot, a pick is decisive if it wins this share of games, or none.
_DECISIVE = 0.95
# A pick is strong if it takes a seat this part of the way from a fair share to always winning.
# It is low, so that the pilot's few games do not miss such a pick.
_STRONG = 0.2
_TYPICAL_TURNS = 16


class Terms(NamedTuple):
    """An item, less the VP that are `paid` for it, is compared with a grant of `vp`."""

    vp: int = 0
    paid: int = 0


def terms_from_pilot(scenario: Scenario, pilot: Callable[[Arm], Numbers]) -> Terms:
    """Find, by bisection, terms that leave little of a large price to read from the VP curve.

    That curve is flat at its ends, and flatter all along while a strong item is in the supply.
    `pilot` gives an arm's win share in each of a few games.
    """
    step, fair = scenario.game.scale.vp_step, 1 / scenario.players

    def share(arm: Arm) -> float:
        return float(pd.Series(pilot(arm)).mean())

    free = share(Arm(True))
    if free > _DECISIVE or free == 0:
        unit, most = (step if free else -step), scenario.game.experiments.most_head_start // step
        steps = bisect_left(
            range(most), True, key=lambda n: (share(Arm(True, -n * unit)) - fair) * unit <= 0
        )
        return Terms(paid=steps * unit)
    if free > fair + _STRONG * (1 - fair):
        steps = bisect_left(range(VP_STEPS[-1]), free, key=lambda n: share(Arm(vp=n * step)))
        return Terms(vp=steps * step)
    return Terms()


def typical_pick_turns(rows: Rows) -> list[int]:
    """Evenly spaced quantiles of the turns of all picks; if there is none, of the middle turns."""
    turns = rows.picks["turn"][rows.picks["turn"] > 0]
    turns = turns if len(turns) else rows.games["turns"] / 2
    places = (np.arange(_TYPICAL_TURNS) + 0.5) / _TYPICAL_TURNS
    return [max(1, round(float(turn))) for turn in np.quantile(turns, places)]


def _compared_arms(terms: Terms) -> dict[str, tuple[Arm, Arm]]:
    """The arms to compare: `gain` is the item against nothing, and `beyond` against its terms."""
    return {"gain": (Arm(True), Arm()), "beyond": (Arm(True, -terms.paid), Arm(vp=terms.vp))}


def grant_arms(terms: Terms) -> list[Arm]:
    """The different arms that `grant_sums` needs. One that gives nothing need not be played."""
    arms = {arm for pair in _compared_arms(terms).values() for arm in pair}
    return sorted(arms - {Arm()}, reverse=True)


def grant_sums(shares: Numbers, terms: Terms) -> Sums:
    """Sum a grant's effects. The axes of `shares` are game, `grant_arms` and the seat granted."""
    won = dict(zip(grant_arms(terms), shares.sum(axis=2).T, strict=True))
    won[Arm()] = 1  # with no grant, the seats share one win
    gains = {
        name: won[given] - won[other] for name, (given, other) in _compared_arms(terms).items()
    }
    return effect_sums(gains, shares.shape[2])


def nearest_whole_price(sums: Sums, curve: Curve, step: int) -> int:
    """From the `grant_sums` of a pilot: the multiple of `step` that is nearest to `beyond`."""
    beyond = effects(sums)["estimate"].get("beyond", 0)
    return step * round(float(np.interp(beyond, curve.gain, curve.vp)) / step)


def _pick_rows(
    scenario: Scenario, table: pd.DataFrame, experiment: str, timing: str
) -> pd.DataFrame:
    rows = label_rows(table, scenario, "picked")
    rows.insert(3, "experiment", experiment)
    rows.insert(4, "timing", timing)
    return rows


def grant_table(
    scenario: Scenario, item: str, timing: str, sums: Sums, curve: Curve, terms: Terms
) -> pd.DataFrame:
    """The item's row, if measured, from `grant_sums`."""
    table = effects(sums)
    price = curve.price(table.reindex(["beyond"]), above=terms.vp)[VP_COLUMNS].iloc[0] + terms.paid
    row = table.reindex(["gain"]).dropna(how="all").assign(**price).rename({"gain": item})
    return _pick_rows(scenario, row, "grant", timing)


def choice_sums(shares: Numbers, items: Sequence[str]) -> Sums:
    """Sum each branch's win share less the mean of its choice. A lone branch is left out."""
    branches = np.isfinite(shares).sum(axis=1, keepdims=True)
    mean = np.nansum(shares, axis=1, keepdims=True) / np.where(branches > 1, branches, np.nan)
    return effect_sums(dict(zip(items, (shares - mean).T, strict=True)))


def choice_table(scenario: Scenario, timing: str, sums: Sums, curve: Curve) -> pd.DataFrame:
    return _pick_rows(scenario, curve.price(effects(sums)), "choice", timing)


def beside_holders(picks: list[pd.DataFrame], holders: pd.DataFrame) -> pd.DataFrame:
    """The `picked` table: grants and choices, with each pick's rate and its holders' win share."""
    labels = ["players", "bots", "picked", "experiment", "timing"]
    columns = [*labels, "games", "estimate", "low", "high", *VP_COLUMNS]
    table = pd.concat(picks) if picks else pd.DataFrame(columns=columns)
    described = holders.set_index("picked")[["pick_rate", "estimate"]]
    table = table.join(described.rename(columns={"estimate": "holders_win_share"}), on="picked")
    return table.astype({"games": int})
