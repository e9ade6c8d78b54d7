"""What a search for patches must make fair, as a vector of cells."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from evenhand.analysis.findings.picks import VERDICTS
from evenhand.analysis.intervals import FAIR, z_for
from evenhand.analysis.nouns import Kind, seated
from evenhand.analysis.patches import Goal, Numbers
from evenhand.analysis.pick_verdicts import REACH
from evenhand.analysis.tables import AnyTables

# This part of the tolerance is kept in hand, so that another run agrees with the verdict.
ALLOWANCE = 0.2
# A band is never narrower than this, even round a median of nothing.
_LEAST_VP = 0.5
_KEY = ["players", "bots", "kind", "name"]


def table_of(kind: Kind) -> str:
    return VERDICTS if kind is Kind.PICKED else kind.table


def cell_rows(tables: AnyTables, kinds: Sequence[Kind]) -> pd.DataFrame:
    """The rows of these kinds in one table, by table size, bots, kind and name."""
    own = [(kind, tables[table_of(kind)]) for kind in kinds if table_of(kind) in tables]
    rows = [table.assign(kind=kind.value, name=table[kind].astype(str)) for kind, table in own]
    return pd.concat(rows).set_index(_KEY)


class Aim(NamedTuple):
    goal: Goal
    kinds: Sequence[Kind]
    baseline: "pd.Series[float]"

    @classmethod
    def of(cls, baseline: AnyTables, games: int, kinds: Sequence[Kind], tolerance: float) -> "Aim":
        """From the unchanged rules' tables, which took so many `games`."""
        rows = cell_rows(baseline, kinds)
        is_share = np.asarray(rows.index.get_level_values("kind") != Kind.PICKED.value)
        fair = rows.reindex(columns=["fair_share", "median_vp"]).sum(axis=1).to_numpy(float)
        band = np.where(is_share, tolerance * fair, np.maximum(REACH * np.abs(fair), _LEAST_VP))
        error = np.where(
            is_share,
            np.sqrt(np.abs(fair * (1 - fair)) / rows["games"]),
            ((rows["high"] - rows["low"]) / 2 / z_for()).fillna(0),
        )
        goal = Goal(fair, band * (1 - ALLOWANCE), is_share, error * games**0.5)
        return cls(goal, kinds, rows["estimate"])

    @property
    def is_far_off(self) -> bool:
        """Whether any win share is half as far from fair as it could be."""
        shares, fair = (
            self.baseline.to_numpy()[self.goal.is_share],
            self.goal.fair[self.goal.is_share],
        )
        return bool(((shares < fair / 2) | (shares > (1 + fair) / 2)).any())

    def cells(self, tables: AnyTables) -> Numbers:
        """What was not measured counts as unchanged."""
        measured = cell_rows(tables, self.kinds)["estimate"].reindex(self.baseline.index)
        return measured.fillna(self.baseline).to_numpy(float)

    def borrowed(self, cells: Numbers, unchanged: Numbers, bots: str) -> Numbers:
        """`cells`, with all other bots' shares moved as far as those of `bots` are."""
        index, goal = self.baseline.index, self.goal
        moved = pd.Series(goal.levels(cells) - goal.levels(unchanged), index)
        theirs = moved.xs(bots, level="bots").reindex(moved.droplevel("bots").index).fillna(0)
        return goal.cells(goal.levels(unchanged) + theirs.to_numpy())

    def summary(self, tables: AnyTables, tolerance: float) -> dict[str, object]:
        """How one patch leaves the cells of one set of bots. Only the main bots price picks."""
        kinds = [kind for kind in self.kinds if table_of(kind) in tables] or seated(tables)
        rows = cell_rows(tables, kinds).reindex(
            columns=["estimate", "fair_share", "median_vp", "verdict"]
        )
        gaps = (rows["estimate"] - rows["fair_share"]).abs()
        outside = gaps > tolerance * rows["fair_share"]
        outside |= (rows["estimate"] - rows["median_vp"]).abs() > REACH * rows["median_vp"].abs()
        excess = gaps - (1 - ALLOWANCE) * tolerance * rows["fair_share"]
        return {
            "excess": excess.clip(lower=0).max(),
            "worst": gaps.max(),
            "within_tolerance": not outside.any(),
            "all_fair": bool((rows["verdict"] == FAIR).all()),
        }
