"""Rivals that matter to a dealt item by more than their own strength."""

from typing import NamedTuple

import pandas as pd

from evenhand.analysis.stats.intervals import Estimate
from evenhand.analysis.tables import records, where
from evenhand.analysis.tables.matchups import ANYWHERE


class Matchup(NamedTuple):
    item: str
    rival: str
    # The item's win share with this rival, less what their two strengths predict.
    size: Estimate


def clear_matchups(table: pd.DataFrame, players: int) -> dict[str, list[Matchup]]:
    """The clear matchups by the rival's place, largest first. Two players have no left or right."""
    own = where(table, players=players, residual_clear=True)
    if players == 2:
        own = where(own, place=ANYWHERE)
    return {
        str(place): [
            Matchup(r.dealt, r.rival, Estimate(r.residual, r.residual_low, r.residual_high))
            for r in records(rows.sort_values("residual", key=abs, ascending=False))
        ]
        for place, rows in own.groupby("place", sort=False)
    }
