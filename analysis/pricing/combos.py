"""Interactions: what two things are worth together, beyond the sum of what each is worth alone.

Win share saturates, which would fake an interaction, so all is put in VP first. Each game is
branched for the grants and for a short ladder of VP, and a grant's price is read off that ladder.

A gamble is worth more to a seat that is behind than to one ahead, so any second gift would seem to
spoil it. So the items of a pair are paid for in VP, which keeps the seat about level in every arm.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
import pandas as pd
import polars as pl

from evenhand.analysis.stats.intervals import critical_z
from evenhand.analysis.stats.sums import WIN_PARTS, Numbers, Sums
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import label_rows
from evenhand.sim.scenarios.scenario import Scenario

# An experiment's number, and within it the number of the seat's dealt item, or 0 for all.
Key = tuple[int, int]

# An interaction under this many VP steps is never clear: interpolating the ladder errs as much.
_LEAST_STEPS = 0.5
# A pair is played again if it is this many standard errors from 0.
_SUSPECT = 2.0
# It is given up once its chance to end up clear is below this.
_LEAST_CHANCE = 0.1
_LEAST_GAMES, _NUDGE, _EDGE = 30, 1e-4, 1e-3
_PAIR = ["first", "second", "kind"]
_probit = np.vectorize(NormalDist().inv_cdf, otypes=[float])


def branch_sums(branches: Mapping[Key, Numbers]) -> Sums:
    """Sum the cross products of win shares, given with a row per game and a column per arm."""
    columns: dict[str, list[Numbers]] = {"experiment": [], "dealt": [], "cell": [], "yy": []}
    for (experiment, dealt), shares in branches.items():
        parts = np.round(shares[np.isfinite(shares[:, 0])] * WIN_PARTS)
        terms = np.column_stack([np.ones(len(parts)), parts])
        products = np.einsum("gi,gj->ij", terms, terms).ravel()
        cells = np.arange(len(products))
        own = np.full_like(cells, experiment), np.full_like(cells, dealt), cells, products
        for column, values in zip(columns.values(), own, strict=True):
            column.append(values)
    return {"branches": pl.DataFrame({n: np.concatenate(each) for n, each in columns.items()})}


@dataclass(frozen=True)
class Arms:
    """The mean win share of each arm, and the covariance of those means."""

    games: int
    means: Numbers
    covariance: Numbers

    @property
    def open_side(self) -> int:
        """1 if the last arm all but always wins, and -1 if it all but never does."""
        return int(self.means[-1] > 1 - 2 * _EDGE) - int(self.means[-1] < 2 * _EDGE)

    def measure(self, value_of: Callable[[Numbers], float]) -> tuple[float, float]:
        """A smooth function of the means, and its standard error by the delta method."""
        nudges = _NUDGE * np.eye(len(self.means))
        slopes = [value_of(self.means + n) - value_of(self.means - n) for n in nudges]
        gradient = np.array(slopes) / (2 * _NUDGE)
        return value_of(self.means), float(np.sqrt(gradient @ self.covariance @ gradient))


def _arms_in(sums: Sums) -> dict[Key, Arms]:
    """The `Arms` of each experiment and dealt item that has enough games."""
    found = {}
    for (experiment, dealt), own in sums["branches"].group_by("experiment", "dealt"):
        products = own.sort("cell")["yy"].to_numpy()
        square = products.reshape(round(len(products) ** 0.5), -1)
        if (games := square[0, 0]) >= _LEAST_GAMES:
            means = square[0, 1:] / games / WIN_PARTS
            spread = square[1:, 1:] / games / WIN_PARTS**2 - np.outer(means, means)
            # One more change of winner in each arm, so that a few games cannot look exact.
            spread += np.eye(len(means)) / games
            found[int(experiment), int(dealt)] = Arms(int(games), means, spread / (games - 1))
    return dict(sorted(found.items()))


def _in_vp(means: Numbers, ladder: Numbers) -> Numbers:
    """Price the later arms on the ladder's arms, which come first, by probit interpolation."""
    rungs, rest = np.split(_probit(np.clip(means, _EDGE, 1 - _EDGE)), [len(ladder)])
    if (np.diff(rungs) <= 0).any():
        return np.full(len(rest), np.nan)
    step = np.clip(np.searchsorted(rungs, rest), 1, len(rungs) - 1)
    slopes = np.diff(ladder) / np.diff(rungs)
    return np.asarray(ladder[step] + (rest - rungs[step]) * slopes[step - 1])


def _pair_interaction(arms: Arms, ladder: Numbers) -> tuple[float, float]:
    """A pair's interaction and its error. The arms after the ladder are each item, then both."""
    return arms.measure(lambda means: float(_in_vp(means, ladder) @ [-1, -1, 1]))


def _dealt_interactions(by_dealt: list[Arms], ladder: Numbers) -> list[tuple[float, float]]:
    """One item's price with each dealt item, less its average price with all of them."""
    measured = [arms.measure(lambda means: float(_in_vp(means, ladder)[0])) for arms in by_dealt]
    values, errors = np.array(measured).T
    known = np.isfinite(values + errors)
    if known.sum() < 2:
        return [(np.nan, np.nan)] * len(by_dealt)
    weights = np.eye(len(values))[:, known] - 1 / known.sum()
    apart = np.where(known, weights @ values[known], np.nan)
    return list(zip(apart, np.sqrt(weights**2 @ errors[known] ** 2), strict=True))


def interaction_table(
    scenario: Scenario, ladders: Mapping[tuple[str, ...], Sequence[int]], sums: Sums
) -> pd.DataFrame:
    """The interactions that could be measured, from `branch_sums`.

    `ladders` maps each experiment's one or two picks to its ladder of VP.
    """
    measured, rows = _arms_in(sums), []
    for number, (items, rungs) in enumerate(ladders.items()):
        own = {
            dealt: arms for (experiment, dealt), arms in measured.items() if experiment == number
        }
        ladder = np.array(rungs)
        if len(items) > 1:
            for arms in own.values():
                found = _pair_interaction(arms, ladder)
                rows.append((*items, Kind.PICKED.value, arms.games, *found, arms.open_side))
        elif own:
            apart = _dealt_interactions(list(own.values()), ladder)
            for (dealt, arms), found in zip(own.items(), apart, strict=True):
                pair = items[0], scenario.dealt_items[dealt], Kind.DEALT.value
                rows.append((*pair, arms.games, *found, arms.open_side))
    table = pd.DataFrame(rows, columns=[*_PAIR, "games", "estimate", "error", "open_side"])
    table = table.astype({"estimate": float, "error": float}).set_index(_PAIR).dropna()
    margin, side = critical_z() * table.pop("error"), table.pop("open_side")
    return table.assign(
        low=(table["estimate"] - margin).mask(side < 0),
        high=(table["estimate"] + margin).mask(side > 0),
    )


def _margins(table: pd.DataFrame) -> "pd.Series[float]":
    return (table["high"] - table["estimate"]).fillna(table["estimate"] - table["low"])


def suspects(screened: pd.DataFrame, step: int) -> pd.Index:
    size = screened["estimate"].abs()
    errors = size * critical_z() / _margins(screened)
    return screened.index[(errors > _SUSPECT) & (size > _LEAST_STEPS * step)]


def _as_suspected(screened: pd.DataFrame, fresh: pd.DataFrame) -> "pd.Series[float]":
    """The fresh estimates, counted in the direction that screening suggested."""
    return fresh["estimate"].where(
        screened["estimate"].reindex(fresh.index) > 0, -fresh["estimate"]
    )


def may_be_clear(screened: pd.DataFrame, fresh: pd.DataFrame, step: int, played: float) -> bool:
    """Whether to go on after this share of the fresh games, by each suspect's predictive power.

    Giving up can only lose a finding, so it spends none of the error rate.
    """
    chosen = suspects(screened, step)
    fresh = fresh[fresh.index.isin(chosen)]
    errors = _as_suspected(screened, fresh) * critical_z() / _margins(fresh)
    scores = (errors - critical_z(len(chosen)) * played**0.5) / (1 - played) ** 0.5
    return fresh.empty or bool((scores > NormalDist().inv_cdf(_LEAST_CHANCE)).any())


def combo_table(scenario: Scenario, screened: pd.DataFrame, fresh: pd.DataFrame) -> pd.DataFrame:
    """The screened table, with fresh figures for the suspects. Only those can be clear."""
    step = scenario.game.scale.vp_step
    chosen = suspects(screened, step)
    fresh = fresh[fresh.index.isin(chosen)]
    margin = _margins(fresh) * critical_z(len(chosen)) / critical_z()
    clear = _as_suspected(screened, fresh) > np.maximum(margin, _LEAST_STEPS * step)
    rest = screened.drop(chosen).assign(confirmed=False, clear=False)
    table = pd.concat([rest, fresh.assign(confirmed=True, clear=clear)]) if len(fresh) else rest
    table = table.loc[screened.index.intersection(table.index, sort=False)]
    return label_rows(table.reset_index(["second", "kind"]), scenario, "first")
