"""What a search for patches must make fair, as a vector of cells: see `objective`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from evenhand.analysis.pricing.edges import UNKNOWN
from evenhand.analysis.pricing.pick_verdicts import REACH, VERDICTS
from evenhand.analysis.stats.intervals import FAIR, Estimate, critical_z, half_widths
from evenhand.analysis.stats.sums import Numbers
from evenhand.analysis.subjects import Kind, seated
from evenhand.analysis.tables import AnyTables, Tables, records
from evenhand.analysis.tuning.objective import ALLOWANCE, Objective, Patch, size_of
from evenhand.analysis.tuning.surface import Measured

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
    def of(
        cls, baseline: AnyTables, kinds: Sequence[Kind], tolerance: float, confirming: float = 1
    ) -> "Goal":
        """From the unchanged rules' tables. `confirming` times their games will confirm a patch."""
        rows = _cell_rows(baseline, kinds)
        is_share = np.asarray(rows.index.get_level_values("kind") != Kind.PICKED.value)
        fair = rows.reindex(columns=["fair_share", "median_vp"]).sum(axis=1).to_numpy(float)
        band = np.where(is_share, tolerance * fair, np.maximum(REACH * np.abs(fair), _LEAST_VP))
        error = np.where(
            is_share,
            np.sqrt(np.abs(fair * (1 - fair)) / rows["games"]),
            (half_widths(rows) / critical_z()).fillna(0),
        )
        objective = Objective(fair, band, is_share, error / confirming**0.5)
        return cls(objective, kinds, rows["estimate"], tolerance)

    @property
    def labels(self) -> pd.DataFrame:
        """Each cell's `players`, `bots`, `kind` and `name`."""
        return self.baseline.index.to_frame(index=False)

    @property
    def is_far_off(self) -> bool:
        """Whether any win share is over two thirds of the way from fair to 0 or to 1."""
        is_share = self.objective.is_share
        shares, fair = self.baseline.to_numpy()[is_share], self.objective.fair[is_share]
        return bool(((shares < fair / 3) | (shares > (2 + fair) / 3)).any())

    def measure(self, tables: AnyTables) -> Measured:
        found = {
            (row.players, row.bots, kind.value, str(getattr(row, kind))): Estimate.of(row)
            for kind in self.kinds
            if table_of(kind) in tables
            for row in records(tables[table_of(kind)])
        }
        rows = [found.get(key, UNKNOWN) for key in self.baseline.index]
        cells = np.array([row.value for row in rows], float)
        errors = np.array([row.half_width for row in rows], float) / critical_z()
        # A worth that is known on one side only is taken to be good to the width of the band.
        errors = np.where(np.isnan(errors), self.objective.band, errors)
        return Measured(cells, np.where(np.isnan(cells), np.nan, errors))

    def cells(self, tables: AnyTables) -> Numbers:
        """The cells' estimates in these tables. A cell that was not measured keeps its baseline."""
        cells = self.measure(tables).cells
        return np.where(np.isnan(cells), self.baseline, cells)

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
        """How one patch leaves the cells of one set of bots. Some bots price no picks."""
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
