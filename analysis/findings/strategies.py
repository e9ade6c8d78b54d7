"""Which plan might dominate, and which plans are a dealt item's best."""

from typing import Any

import pandas as pd

from evenhand.analysis.stats.intervals import Estimate
from evenhand.analysis.tables import records

# A plan might dominate if clearly most winners follow it, and so many times as many as the next.
_LEAD = 2


def leading_plan(table: pd.DataFrame) -> str | None:
    """The one plan that could dominate, if there is one. The table has the commonest first."""
    first, *others = records(table)
    if first.low > 0.5 and all(first.estimate >= _LEAD * each.estimate for each in others):
        return str(first.plan)
    return None


def best_plans(table: pd.DataFrame) -> list[Any]:
    """The rows of the plans that no other plan clearly beats."""
    rows = records(table)
    wide = [Estimate.of(row).bonferroni(len(rows)) for row in rows]
    return [row for row, own in zip(rows, wide, strict=True) if not wide[0].is_above(own)]
