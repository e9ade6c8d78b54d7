"""What a search for patches must make fair, as a vector of cells: see `surrogate`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from evenhand.analysis.pricing.pick_verdicts import REACH, VERDICTS
from evenhand.analysis.stats.intervals import FAIR, critical_z, half_widths
from evenhand.analysis.stats.sums import Numbers
from evenhand.analysis.subjects import Kind, seated
from evenhand.analysis.tables import AnyTables, Tables
from evenhand.analysis.tuning.surrogate import Objective, Patch, size_of

# The search aims inside the band by this part of it, so that another run agrees with the verdict.
ALLOWANCE = 0.2
# A pick's band reaches at least this many VP each way, even if the median is 0.
_LEAST_VP = 0.5
_KEY = ["players", "bots", "kind", "name"]


def table_of(kind: Kind) -> str:
    return VERDICTS if kind is Kind.PICKED else kind.table


def _cell_rows(tables: AnyTables, kinds: Sequence[Kind]) -> pd.DataFrame:
    """The rows of these kinds in one table, by table size, bots, kind and name."""
    own = [(kind, tables[table_of(kind)]) for kind in kinds if table_of(kind) in tables]
    rows = [table.assign(kind=kind.value, name=table[kind].astype(str)) for kind, table in own]
    return pd.concat(rows).set_index(_KEY)


class Goal(NamedTuple):
    objective: Objective
    kinds: Sequence[Kind]
    baseline: "pd.Series[float]"
    tolerance: float

    @classmethod
    def of(cls, baseline: AnyTables, games: int, kinds: Sequence[Kind], tolerance: float) -> "Goal":
        """Build the goal from the unchanged rules' tables, which took this many `games`."""
        rows = _cell_rows(baseline, kinds)
        is_share = np.asarray(rows.index.get_level_values("kind") != Kind.PICKED.value)
        fair = rows.reindex(columns=["fair_share", "median_vp"]).sum(axis=1).to_numpy(float)
        band = np.where(is_share, tolerance * fair, np.maximum(REACH * np.abs(fair), _LEAST_VP))
        error = np.where(
            is_share,
            np.sqrt(np.abs(fair * (1 - fair)) / rows["games"]),
            (half_widths(rows) / critical_z()).fillna(0),
        )
        objective = Objective(fair, band * (1 - ALLOWANCE), is_share, error * games**0.5)
        return cls(objective, kinds, rows["estimate"], tolerance)

    @property
    def is_far_off(self) -> bool:
        """Whether any win share is more than halfway from fair to 0 or to 1."""
        is_share = self.objective.is_share
        shares, fair = self.baseline.to_numpy()[is_share], self.objective.fair[is_share]
        return bool(((shares < fair / 2) | (shares > (1 + fair) / 2)).any())

    def cells(self, tables: AnyTables) -> Numbers:
        """The cells' estimates in these tables. A cell that was not measured keeps its baseline."""
        measured = _cell_rows(tables, self.kinds)["estimate"].reindex(self.baseline.index)
        return measured.fillna(self.baseline).to_numpy(float)

    def with_others_imputed(self, cells: Numbers, unchanged: Numbers, bots: str) -> Numbers:
        """`cells`, with all other bots' shares moved as far as those of `bots` are."""
        index, objective = self.baseline.index, self.objective
        moved = pd.Series(objective.levels(cells) - objective.levels(unchanged), index)
        theirs = moved.xs(bots, level="bots").reindex(moved.droplevel("bots").index).fillna(0)
        return objective.cells(objective.levels(unchanged) + theirs.to_numpy())

    def is_met(self, tables: AnyTables) -> bool:
        return bool(self._summary(tables)["all_fair"])

    def patch_tables(self, number: int, patch: Patch, tables: Tables, cost: float | None) -> Tables:
        """One set of bots' tables under a patch, and its row of `patches`.

        `cost` is None for bots that the search did not use.
        """
        edits, total = size_of(patch)
        row = {
            "bots": tables["seats"]["bots"].iloc[0],
            "games": int(tables["seats"]["games"].iloc[0]),
            "edits": edits,
            "total_change": total,
            **self._summary(tables),
            "cost": np.nan if cost is None else cost,
        }
        described = tables | {"patches": pd.DataFrame([row])}
        for table in described.values():
            table.insert(0, "patch", number)
            table["used_in_search"] = cost is not None
        return described

    def _summary(self, tables: AnyTables) -> dict[str, object]:
        """How one patch leaves the cells of one set of bots. Only the main bots price picks."""
        kinds = [kind for kind in self.kinds if table_of(kind) in tables] or seated(tables)
        rows = _cell_rows(tables, kinds).reindex(
            columns=["estimate", "fair_share", "median_vp", "verdict"]
        )
        gaps = (rows["estimate"] - rows["fair_share"]).abs()
        outside = gaps > self.tolerance * rows["fair_share"]
        outside |= (rows["estimate"] - rows["median_vp"]).abs() > REACH * rows["median_vp"].abs()
        excess = gaps - (1 - ALLOWANCE) * self.tolerance * rows["fair_share"]
        return {
            "excess": excess.clip(lower=0).max(),
            "worst": gaps.max(),
            "within_tolerance": not outside.any(),
            "all_fair": bool((rows["verdict"] == FAIR).all()),
        }
